"""Fictional listings and brokers, for `--demo` and for benchmarks."""

from matchai.demo.generator import generate
from matchai.demo.photos import routes

__all__ = ["generate", "routes"]
