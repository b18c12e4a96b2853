#!/usr/bin/env python3
"""Run dcinspect from a checkout, with nothing installed but Python 3.11 or later.

    python run.py [ARGUMENTS]        open the app on its demo, or pass ARGUMENTS to `dcinspect`
    python run.py test [ARGUMENTS]   run the tests, and pass ARGUMENTS to pytest
    python run.py benchmark [NAMES]  measure its speed; `--help` lists the names

The first run makes `.venv` beside this file and installs the dependencies there.
"""

import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OURS = ENVIRONMENT / "made-by-run.py"
"""Marks an environment that this script made, and may therefore clear."""
INSTALLED = ENVIRONMENT / "dcinspect-installed"
"""A hash of what was installed. It is empty while pip runs, and stays so if pip is cut short."""


def say(message):
    print(f"run.py: {message}", file=sys.stderr, flush=True)


def stop(message):
    say(message)
    sys.exit(2)


def text_of(path):
    return path.read_text(encoding="utf-8") if path.is_file() else None


def succeeds(*command):
    try:
        return subprocess.run(command, capture_output=True).returncode == 0
    except OSError:
        return False


def find_pip():
    """The command that installs into the environment. Debian's Python makes environments without a pip."""
    if succeeds(PYTHON, "-m", "pip", "--version") or succeeds(PYTHON, "-m", "ensurepip"):
        return [PYTHON, "-m", "pip", "install", "--disable-pip-version-check"]
    if importlib.util.find_spec("pip") and succeeds(sys.executable, "-m", "pip", "--python", PYTHON, "--version"):
        return [sys.executable, "-m", "pip", "--python", PYTHON, "install", "--disable-pip-version-check"]
    return ["uv", "pip", "install", "--python", PYTHON] if shutil.which("uv") else None


def get_pip(qt_system):
    if pip := find_pip():
        return pip
    version = "{}.{}".format(*sys.version_info)
    missing = [qt_system.Library("ensurepip", f"python{version}-venv", "python3-pip", "python-pip")]
    qt_system.install(missing)
    return find_pip() or stop(qt_system.advice(missing, "This Python cannot install packages"))


def make_environment():
    """Start afresh, since half an installation cannot be trusted. One that the user made is used as it is."""
    if ENVIRONMENT.exists() and any(ENVIRONMENT.iterdir()) and not OURS.exists():
        if not succeeds(PYTHON, "-c", "import sys; sys.exit(sys.version_info < (3, 11))"):
            stop(f"{ENVIRONMENT} is not a working environment of Python 3.11 or later; remove it and run this again")
        return
    say(f"making {ENVIRONMENT}")
    ENVIRONMENT.mkdir(exist_ok=True)
    OURS.touch()
    for entry in set(ENVIRONMENT.iterdir()) - {OURS}:
        if entry.is_dir() and not entry.is_symlink():
            shutil.rmtree(entry)
        else:
            entry.unlink()
    venv.create(ENVIRONMENT, symlinks=os.name != "nt")


def prepare(qt_system):
    """Install the dependencies, unless those of this pyproject.toml are there. Return whether it did."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    installed = text_of(INSTALLED)
    works = succeeds(PYTHON, "-c", "")
    if installed == wanted and works:
        return False
    if not (installed and works):
        make_environment()
    pip = get_pip(qt_system)
    INSTALLED.write_text("", encoding="utf-8")
    say("installing the dependencies, which takes a few minutes the first time")
    if subprocess.run([*pip, "--quiet", "--editable", ".[test]"], cwd=ROOT, stdout=sys.stderr).returncode:
        stop("the dependencies did not install; mend what pip reports above, and run this again")
    INSTALLED.write_text(wanted, encoding="utf-8")
    return True


def hand_over(command):
    if os.name != "nt":
        os.execv(PYTHON, command)
    return subprocess.run(command).returncode


def main(arguments):
    from dcinspect.cli import qt_system

    testing = arguments[:1] == ["test"]
    if prepare(qt_system) or testing or not arguments:
        platform = None if testing else qt_system.platform()
        qt_system.install(qt_system.missing_libraries(platform))
    if arguments[:1] == ["benchmark"]:
        os.chdir(ROOT)
        return hand_over([PYTHON, "-m", "benchmarks", *arguments[1:]])
    if not testing:
        return hand_over([PYTHON, "-P", "-m", "dcinspect", *arguments])
    if missing := qt_system.missing_libraries(None):
        stop(qt_system.advice(missing))
    os.chdir(ROOT)
    return hand_over([PYTHON, "-m", "pytest", *arguments[1:]])


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036 (this runs before pip can say so)
        stop(f"dcinspect needs Python 3.11 or later, and this is {sys.version.split()[0]}")
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        stop(error)
