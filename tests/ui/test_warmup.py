import subprocess
import sys

import pytest

from dcinspect.core.errors import Cancelled
from dcinspect.ui import warmup


@pytest.fixture
def children(monkeypatch, tmp_path):
    """Stands a line of Python in for the compilers, and gives the processes that were started."""
    monkeypatch.setattr(warmup, "cache_folder", lambda: tmp_path)
    started = []

    def run(code):
        def start(part):
            started.append(subprocess.Popen([sys.executable, "-c", code]))
            return started[-1]

        monkeypatch.setattr(warmup, "_start", start)
        return started

    return run


@pytest.mark.parametrize(("code", "needed_again"), [("pass", False), ("exit(1)", True)])
def test_it_is_skipped_only_once_every_part_has_compiled(children, code, needed_again):
    children(code)
    assert warmup.is_needed()
    warmup.compile_kernels(lambda done, total: None)
    assert warmup.is_needed() == needed_again


def test_cancelling_ends_the_children(children):
    def cancel(done, total):
        raise Cancelled

    started = children("import time; time.sleep(600)")
    with pytest.raises(Cancelled):
        warmup.compile_kernels(cancel)
    assert started and all(child.poll() is not None for child in started)


@pytest.mark.parametrize("part", warmup.PARTS)
def test_each_part_runs(part):
    assert warmup.PARTS[part]() is None
