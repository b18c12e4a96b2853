"""run.py, with a stand-in for pip that counts its runs and can fail."""

import runpy
import shutil
import sys
import venv
from pathlib import Path

import pytest

from dcinspect.cli import qt_system

ROOT = Path(__file__).parents[2]


@pytest.fixture
def checkout(tmp_path):
    shutil.copy(ROOT / "run.py", tmp_path)
    (tmp_path / "pyproject.toml").write_text("first")
    return tmp_path


def prepare(checkout, pip_exit=0):
    """Whether it installed."""
    function = runpy.run_path(str(checkout / "run.py"))["prepare"]
    function.__globals__["find_pip"] = lambda: [sys.executable, "-c", f"raise SystemExit({pip_exit})"]
    return function(qt_system)


def test_it_installs_again_only_when_pyproject_changes(checkout):
    assert [prepare(checkout), prepare(checkout)] == [True, False]
    (checkout / ".venv" / "kept").touch()
    (checkout / "pyproject.toml").write_text("second")
    assert [prepare(checkout), prepare(checkout)] == [True, False]
    assert (checkout / ".venv" / "kept").exists()


def test_an_install_that_was_cut_short_starts_afresh(checkout):
    with pytest.raises(SystemExit, match="2"):
        prepare(checkout, pip_exit=1)
    (checkout / ".venv" / "half").mkdir()
    assert prepare(checkout)
    assert not (checkout / ".venv" / "half").exists()


def test_an_environment_that_the_user_made_is_never_cleared(checkout):
    (checkout / ".venv").mkdir()
    (checkout / ".venv" / "mine").touch()
    with pytest.raises(SystemExit, match="2"):
        prepare(checkout)
    venv.create(checkout / ".venv", symlinks=sys.platform != "win32")
    assert prepare(checkout)
    assert (checkout / ".venv" / "mine").exists()
