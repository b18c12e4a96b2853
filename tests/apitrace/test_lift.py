"""Lifting raylib's GL calls to rlgl's."""

import numpy as np
import pytest

from dcinspect.core import gl
from dcinspect.core.opening import capture_of
from dcinspect.core.trace import lift
from dcinspect.core.trace.builder import TraceBuilder
from tests.apitrace.recording import Recording, calls_of

IDENTITY = tuple(np.eye(4).ravel().tolist())
FLUSH, SWAP = ("rlDrawRenderBatchActive",), ("glKosSwapBuffers",)
ON, OFF, UNBIND = ("glEnable", gl.TEXTURE_2D), ("glDisable", gl.TEXTURE_2D), ("glBindTexture", gl.TEXTURE_2D, 0)
BIND = ("glBindTexture", gl.TEXTURE_2D, 1)
RESET = [("glLoadIdentity",), ("glMultMatrixf", IDENTITY)]
LIFTED_RESET = [("rlLoadIdentity",), ("rlMultMatrixf", IDENTITY)]
POSITIONS = ("glVertexPointer", 3, gl.FLOAT, 0, bytes(36))
ARRAYS = [("glEnableClientState", gl.VERTEX_ARRAY), ("glEnableClientState", gl.COLOR_ARRAY)]
STRIP = [("glBegin", gl.TRIANGLE_STRIP), ("glColor4ub", 1, 2, 3, 4), ("glVertex2f", 1.0, 2.0), ("glEnd",)]

# What each raylib function does in GL, and in rlgl
FRAME = {
    "BeginDrawing": (RESET, LIFTED_RESET),
    "ClearBackground": (
        [("glClearColor", 245 / 255, 0.0, 1.0, 1.0), ("glClear", 0x4100)],
        [("rlClearColor", 245, 0, 255, 255), ("rlClearScreenBuffers",)],
    ),
    "BeginMode3D": (
        [("glMatrixMode", gl.PROJECTION), ("glPushMatrix",), ("glMatrixMode", gl.MODELVIEW), *RESET],
        [FLUSH, ("rlMatrixMode", gl.PROJECTION), ("rlPushMatrix",), ("rlMatrixMode", gl.MODELVIEW), *LIFTED_RESET],
    ),
    "DrawMesh": (
        [
            *(ON, BIND, *ARRAYS, ("glPushMatrix",), POSITIONS, ("glColorPointer", 4, gl.UNSIGNED_BYTE, 0, bytes(12))),
            *(("glDrawElements", gl.TRIANGLES, 3, gl.UNSIGNED_SHORT, bytes(6)), ("glPopMatrix",)),
            *(("glDisableClientState", gl.VERTEX_ARRAY), OFF, UNBIND),
        ],
        [
            *(("rlEnableTexture", 1), *ARRAYS, ("rlPushMatrix",), POSITIONS),
            ("glColorPointer", gl.BGRA, gl.UNSIGNED_BYTE, 0, bytes(12)),
            *(("rlDrawVertexArrayElements", 0, 3, bytes(6)), ("rlPopMatrix",)),
            *(("glDisableClientState", gl.VERTEX_ARRAY), ("rlDisableTexture",)),
        ],
    ),
    "the game's own strip": (STRIP, STRIP),
    "BeginScissorMode": (
        [("glEnable", gl.SCISSOR_TEST), ("glScissor", 1, 2, 3, 4)],
        [FLUSH, ("rlEnableScissorTest",), ("rlScissor", 1, 2, 3, 4)],
    ),
    "DrawTexture": (
        [ON, BIND, ("glBegin", gl.QUADS), ("glVertex2f", 1.0, 2.0), ("glEnd",), OFF, UNBIND],
        [("rlSetTexture", 1), ("rlBegin", gl.QUADS), ("rlVertex2f", 1, 2), ("rlEnd",), ("rlSetTexture", 0)],
    ),
    "EndMode2D": (RESET, [FLUSH, *LIFTED_RESET]),
}
GL_FRAME = [call for calls, _ in FRAME.values() for call in calls]
LIFTED_FRAME = [*(call for _, calls in FRAME.values() for call in calls), FLUSH, SWAP]


@pytest.mark.parametrize("swaps_recorded", [True, False])
def test_a_raylib_recording_is_lifted_with_or_without_its_swaps(read, start_raylib, swaps_recorded):
    rec = Recording().window() if swaps_recorded else Recording()
    start_raylib(rec)
    for _ in range(3):
        for call in GL_FRAME:
            rec.call(*call)
        if swaps_recorded:
            rec.swap()
    trace = read(rec)
    assert calls_of(trace, ())[-3 * len(LIFTED_FRAME) :] == 3 * LIFTED_FRAME
    assert trace.frame_count == 3
    assert any("rlgl calls are inferred" in note for note in trace.info.notes)
    assert any("frames are inferred" in note for note in trace.info.notes) != swaps_recorded


def test_an_inferred_frame_ends_before_the_texture_work_that_follows_it(read, start_raylib):
    rec = Recording()
    start_raylib(rec)
    for call in [*GL_FRAME, BIND, *GL_FRAME, ("glDeleteTextures", 1, (1,))]:
        rec.call(*call)
    trace = read(rec)
    expected = [*LIFTED_FRAME, BIND, *LIFTED_FRAME, ("glDeleteTextures", 1, (1,))]
    assert calls_of(trace, ())[-len(expected) :] == expected
    assert trace.frame_count == 2 and not trace.info.unfinished


def test_the_batcher_switch_applies_to_a_lifted_recording(rec, read, start_raylib):
    start_raylib(rec)
    for _ in range(5):
        quad = [("glVertex2f", x, y) for x, y in ((0.0, 0.0), (0.0, 9.0), (9.0, 9.0), (9.0, 0.0))]
        for call in (ON, BIND, ("glBegin", gl.QUADS), *quad, ("glEnd",), OFF, UNBIND):
            rec.call(*call)
    rec.swap()
    capture = capture_of(read(rec))
    assert len(capture[0].submissions) == 1
    assert len(capture.with_fixes(batcher=False)[0].submissions) == 5


def test_start_up_becomes_that_of_the_dreamcasts_raylib(rec, ported, start_raylib):
    start_raylib(rec)
    calls = ported()
    assert ("rlOrtho", 0, 640, 480, 0, -1, 1) in calls
    font = (gl.RGBA, 128, 128, 0, gl.RGBA, gl.UNSIGNED_BYTE, b"\xff\0\0\0\xff\xff\xff\xff" * 8192)
    assert ("glTexImage2D", gl.TEXTURE_2D, 0, *font) in calls


def test_another_programs_calls_are_not_lifted(rec, ported):
    for call in GL_FRAME:
        rec.call(*call)
    assert not any(call[0].startswith("rl") for call in ported())


@pytest.mark.parametrize("step", [1, 2, 7])
def test_the_result_does_not_depend_on_where_the_calls_are_cut(step):
    builder = TraceBuilder()
    for call in [*GL_FRAME, SWAP] * 2:
        builder.call(*call)
    calls, lifter = builder.snapshot().chunk(0), lift.Lifter(builder)
    for start in range(0, len(calls.ops), step):
        builder.extend(lifter.feed(calls.cut(start, min(start + step, len(calls.ops)))))
    builder.extend(lifter.finish())
    assert calls_of(builder.finish(), ())[len(calls.ops) :] == 2 * LIFTED_FRAME
