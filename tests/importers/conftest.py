import io
import os
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from subprocess import CompletedProcess
from unittest.mock import patch

import pytest

from matchai.cli import main
from tests.support.product import Site


class QuickSite(Site):
    """Runs each command in this process, since starting Python takes longer than most imports do."""

    def run(self, *arguments, fails=False, input="", **options):
        if options:
            return super().run(*arguments, fails=fails, input=input, **options)
        argv = ["matchai", *map(str, arguments)]
        stdin, stdout, stderr = (
            io.TextIOWrapper(io.BytesIO(data), "utf-8") for data in (input.encode(), b"", b"")
        )
        with (
            chdir(self.folder),
            patch.dict(os.environ, self.variables, clear=True),
            patch.multiple(sys, argv=argv, stdin=stdin),
            redirect_stdout(stdout),
            redirect_stderr(stderr),
            pytest.raises(SystemExit) as ending,
        ):
            main()
        if isinstance(code := ending.value.code, str):
            print(code, file=stderr)
        stdout.seek(0)
        stderr.seek(0)
        done = CompletedProcess(argv, int(bool(code)), stdout.read(), stderr.read())
        assert bool(code) == fails, done.stdout + done.stderr
        return done


@pytest.fixture
def site(tmp_path):
    return QuickSite(tmp_path)


@pytest.fixture
def site_on_each_database(site_on_each_database):
    quick = QuickSite(site_on_each_database.folder)
    quick.variables = site_on_each_database.variables
    return quick
