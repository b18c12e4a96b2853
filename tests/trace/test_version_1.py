"""The files in data/ were written by the first release. They must always open, so never write them again."""

import pytest

from dcinspect.core.annotations import Annotations, Selection
from dcinspect.core.opening import read_trace
from dcinspect.core.trace.call import Call
from dcinspect.core.trace.capture_file import read_capture


@pytest.mark.parametrize("extension", [".dccap", ".jsonl"])
def test_the_calls_are_there(squares, extension):
    trace = read_trace(squares.with_suffix(extension))
    assert (trace.frame_count, trace.prologue, trace.call_count, trace.info.profile) == (4, 1, 110, "fork")
    assert trace.read(Call(trace, 3).args[-1])[-3:].tolist() == [252, 252, 255]
    vertex = Call(trace, 15)
    assert (str(vertex), vertex.helper, str(vertex.source)) == (
        "rlVertex2f(100, 100)",
        "DrawTexture",
        "draw at main.c:2",
    )
    assert "DrawTexture(square" in trace.info.sources["main.c"]


def test_the_switches_and_annotations_are_there(squares):
    saved = read_capture(squares)
    assert (saved.switches.fixes, saved.switches.free_ram) == ({"pt_blend": False}, 1 << 20)
    assert saved.annotations == Annotations(1, Selection(7, 0, (120, 180)), frozenset({0, 2}), {2: "Three squares"})
