import threading

import pytest

from dcinspect.core.errors import Cancelled, InputError
from dcinspect.ui.worker import Lane, Worker


@pytest.fixture
def worker(qtbot):
    worker = Worker()
    yield worker
    worker.stop()


class Gate:
    """Work that runs until it is let through, or cancelled."""

    def __init__(self):
        self.entered, self.passed = threading.Event(), threading.Event()

    def __call__(self, progress):
        self.entered.set()
        while not self.passed.wait(0.002):
            progress(1, 4)
        return "first"


@pytest.mark.parametrize(("late", "expected"), [(False, [9]), (True, ["first", 9])])
def test_only_the_newest_waiting_request_runs(qtbot, worker, late, expected):
    gate, ran, results = Gate(), [], []
    worker.submit("key", lambda progress: gate(lambda *steps: None), results.append, late=late)
    gate.entered.wait()
    for number in range(10):
        worker.submit("key", lambda progress, n=number: ran.append(n) or n, results.append, late=late)
    gate.passed.set()
    qtbot.waitUntil(lambda: worker.idle)
    assert (ran, results) == ([9], expected)


def test_a_long_job_is_stopped_for_a_newer_one(qtbot, worker):
    gate, results = Gate(), []
    worker.submit("key", gate, results.append, late=True, failed=results.append)
    gate.entered.wait()
    worker.submit("key", lambda progress: "second", results.append)
    qtbot.waitUntil(lambda: worker.idle)
    assert results == ["second"]


def test_cancel_stops_only_what_the_user_waits_for(qtbot, worker):
    waited, quiet, results = Gate(), Gate(), []
    worker.submit("waited", waited, results.append, lane=Lane.FILE, label="Opening", failed=results.append)
    worker.submit("quiet", quiet, results.append)
    waited.entered.wait()
    worker.cancel()
    quiet.passed.set()
    qtbot.waitUntil(lambda: worker.idle)
    assert [type(result) for result in results] == [Cancelled, str]


def test_bad_input_and_faults_are_told_apart(qtbot, worker):
    def refuse(progress):
        raise InputError("bad")

    refused, crashed = [], []
    worker.refused.connect(refused.append)
    worker.crashed.connect(crashed.append)
    worker.submit(1, refuse, print)
    worker.submit(2, lambda progress: 1 / 0, print)
    qtbot.waitUntil(lambda: worker.idle)
    assert [type(error) for error in (*refused, *crashed)] == [InputError, ZeroDivisionError]


def test_stopping_cancels_work_but_still_writes_notes(worker):
    gate, written = Gate(), []
    worker.submit("long", gate, print)
    for number in range(20):
        worker.submit(number, lambda progress, n=number: written.append(n), print, lane=Lane.NOTES)
    gate.entered.wait()
    worker.stop()
    assert written == list(range(20))
