import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from dcinspect.cli.main import run


class Result(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Run a command line in this process, in the test's own folder."""
    monkeypatch.chdir(tmp_path)

    def run_command(*arguments):
        return Result(run([str(argument) for argument in arguments]), *capsys.readouterr())

    return run_command


@pytest.fixture
def python():
    """Start Python in the checkout, with its output piped."""

    def start(*arguments):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen([sys.executable, *arguments], cwd=Path(__file__).parents[2], text=True, **pipes)

    return start
