"""A trace of only the GL calls that the fork's batcher made."""

import pytest

from dcinspect.core import gl
from dcinspect.core.opening import capture_of
from dcinspect.core.trace.arguments import Pointer
from dcinspect.core.trace.builder import TraceBuilder

ARRAYS = (gl.VERTEX_ARRAY, gl.TEXTURE_COORD_ARRAY, gl.COLOR_ARRAY)


class Batches(TraceBuilder):
    def __init__(self):
        super().__init__()
        self.call("glKosInit")
        self.call("glGenTextures", 2, [1, 2])

    def batch(self, count=12, mode=gl.QUADS, bind=None, stride=24):
        if bind:
            self.call("glEnable", gl.TEXTURE_2D)
            self.call("glBindTexture", gl.TEXTURE_2D, bind)
        for array in ARRAYS:
            self.call("glEnableClientState", array)
        self.call("glDisableClientState", gl.NORMAL_ARRAY)
        blob = self.blob(bytes(stride * count)).blob
        self.call("glVertexPointer", 3, gl.FLOAT, stride, Pointer(blob))
        self.call("glTexCoordPointer", 2, gl.FLOAT, stride, Pointer(blob, 12))
        self.call("glColorPointer", gl.BGRA, gl.UNSIGNED_BYTE, stride, Pointer(blob, 20))
        self.call("glDrawArrays", mode, 0, count)
        for array in reversed(ARRAYS):
            self.call("glDisableClientState", array)

    def frame(self, profile="fork"):
        self.call("glKosSwapBuffers")
        return capture_of(self.finish(), profile=profile)[0]


@pytest.mark.parametrize("profile", ["fork", "stock"])
def test_each_batch_gets_a_cause_that_is_marked_as_inferred(profile):
    trace = Batches()
    trace.batch(bind=1)
    trace.batch(bind=2)
    trace.batch(4080, gl.TRIANGLES)
    trace.batch(mode=gl.TRIANGLES)
    trace.call("glPushMatrix")
    trace.batch()
    trace.call("glEnable", gl.DEPTH_TEST)
    trace.batch()
    trace.call("glDisable", gl.TEXTURE_2D)
    trace.call("glBindTexture", gl.TEXTURE_2D, 0)
    trace.call("glBegin", gl.LINES)
    trace.call("glEnd")
    trace.batch()
    frame = trace.frame(profile)
    reasons = ["texture", "mode", "capacity", "matrix", "state", "uncaptured", "explicit"]
    assert [flush.reason for flush in frame.flushes] == reasons
    assert all(flush.inferred for flush in frame.flushes)
    assert frame.flushes[0].detail == "texture 1 to 2 (inferred)"
    assert [submission.flush.index for submission in frame.submissions] == list(range(7))
    assert (frame.flushes[3].call.name, frame.counters["flushes"]) == ("glPushMatrix", 0)


def test_a_games_own_arrays_are_not_batches():
    trace = Batches()
    trace.batch(stride=32)
    frame = trace.frame()
    assert len(frame.flushes) == 0 and frame.submissions[0].flush is None
