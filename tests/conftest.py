"""What every test gets: Qt without a display, and user folders that are not the user's."""

import os
import shutil
import sys
import time
from pathlib import Path

import numpy as np
import platformdirs
import pytest

from dcinspect.cli.qt_system import go_offscreen

SHARED = Path(__file__).parent.parent.parent / "shared"

go_offscreen()
# Compiled kernels are named by a hash of their source, so the tests can share them with the app and start it warm.
os.environ.setdefault("DCINSPECT_CACHE", platformdirs.user_cache_dir("dcinspect", appauthor=False))


@pytest.fixture(autouse=True)
def user_folders(tmp_path_factory, monkeypatch):
    """Give each test empty folders for settings, recent files and recovery data."""
    home = tmp_path_factory.mktemp("user")
    for kind in ("config", "data", "state", "cache"):
        folder = home / kind
        monkeypatch.setenv(f"XDG_{kind.upper()}_HOME", str(folder))
        # Windows does not read those variables.
        monkeypatch.setattr(platformdirs, f"user_{kind}_path", lambda *_, to=folder, **__: to / "dcinspect")
        monkeypatch.setattr(platformdirs, f"user_{kind}_dir", lambda *_, to=folder, **__: str(to / "dcinspect"))
    if qt := sys.modules.get("PySide6.QtCore"):
        for form in (qt.QSettings.Format.NativeFormat, qt.QSettings.Format.IniFormat):
            qt.QSettings.setPath(form, qt.QSettings.Scope.UserScope, str(home / "config"))
    return home


@pytest.fixture(scope="session")
def shared():
    """The folder of reference data beside the checkout."""
    if not (SHARED / "reference").is_dir():
        pytest.skip("the reference data is not beside this checkout")
    return SHARED


@pytest.fixture
def fuzz_seeds():
    """`for seed in fuzz_seeds(200)` counts to 200, and then on until DCINSPECT_FUZZ_SECONDS have passed."""

    def seeds(least):
        end, seed = time.monotonic() + float(os.environ.get("DCINSPECT_FUZZ_SECONDS", 0)), 0
        while seed < least or time.monotonic() < end:
            yield seed
            seed += 1

    return seeds


@pytest.fixture
def mutate():
    """`mutate(data, seed)` gives the bytes with a few small changes."""

    def mutated(data, seed):
        rng, data = np.random.default_rng(seed), bytearray(data)
        for _ in range(rng.integers(1, 4)):
            start, source, length = (int(rng.integers(limit)) for limit in (len(data) or 1, len(data) or 1, 12))
            pieces = (rng.bytes(1), b"", data[source : source + length], b"\xff" * 4, b"-1", b"null", b"[]", b"9" * 20)
            piece = pieces[rng.integers(len(pieces))]
            data[start : start + (len(piece) if rng.random() < 0.6 else length)] = piece
        return bytes(data)

    return mutated


@pytest.fixture
def squares(tmp_path):
    """A copy of the version 1 capture: frames of one, two and three textured squares. Its call log is beside it."""
    for name in ("version-1.dccap", "version-1.jsonl"):
        shutil.copy(Path(__file__).parent / "trace" / "data" / name, tmp_path)
    return tmp_path / "version-1.dccap"
