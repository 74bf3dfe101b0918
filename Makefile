PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench resilience docs lock

run: .venv/installed
	$(BIN)/matchai serve --demo $(ARGS)

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses 2 --dist loadgroup $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-dev
	$(BIN)/python -m bench $(ARGS)

docs: .venv/installed-dev
	$(BIN)/python scripts/reference.py

resilience: .venv/installed-dev
	$(BIN)/python -m scripts.resilience $(ARGS)

# The lock holds versions only, so that it works with any package index.
lock:
	$(BIN)/uv pip compile --quiet --universal --all-extras --no-header --no-annotate --python-version 3.15 \
		--no-emit-package matchai pyproject.toml -o requirements.lock

.venv/installed: pyproject.toml requirements.lock
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint requirements.lock --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/python -m pip install --quiet --constraint requirements.lock --editable ".[dev]"
	touch $@
