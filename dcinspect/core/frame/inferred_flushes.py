"""The flushes of a frame that holds only GL calls, in which the fork's batcher has already formed its batches.

A batch is known by the exact calls that submit it. Its cause is a guess from the call that comes next: a flush for a
call that makes no GL call, or for rlDrawRenderBatchActive just before a matrix call, is put down to that next call.
"""

from __future__ import annotations

import numpy as np

from dcinspect.core import gl
from dcinspect.core.rlgl import reasons
from dcinspect.core.rlgl.batcher import CAPACITY, FLUSH
from dcinspect.core.trace import op
from dcinspect.core.trace.trace import Chunk

_BEFORE = (op.glDisableClientState, op.glVertexPointer, op.glTexCoordPointer, op.glColorPointer)
_AFTER = (op.glDisableClientState,) * 3
_COLOR_LAYOUT = [gl.BGRA, gl.UNSIGNED_BYTE, 24]
_BATCH_START = (op.glBindTexture, op.glEnableClientState, op.glDisableClientState, *_BEFORE)
_LONGEST_START = 10
_MATRIX_CALLS = range(op.glLoadIdentity, op.glFrustum + 1)
_EXPLICIT_CALLS = (op.glKosSwapBuffers, op.glClear, op.glClearColor, op.glMatrixMode)


def _batches(calls: Chunk, submissions: np.ndarray, first_call: int) -> np.ndarray:
    """The submissions that are batches."""
    draws = submissions["call"].astype(np.int64) - first_call
    is_batch = np.isin(submissions["mode"], (gl.QUADS, gl.TRIANGLES))
    for distance, opcode in enumerate((*_BEFORE, op.glDrawArrays, *_AFTER), -len(_BEFORE)):
        is_batch &= calls.ops.take(draws + distance, mode="clip") == opcode
    found = np.flatnonzero(is_batch)
    colors = calls.args[calls.starts[draws[found] - 1, None] + np.arange(len(_COLOR_LAYOUT))]
    return found[(colors == _COLOR_LAYOUT).all(axis=1)]


def _next_call(calls: Chunk, draw: int) -> int:
    """The first call after a batch that is no part of its own unbinding, or of setting up another batch."""
    first = draw + len(_AFTER) + 1
    for call in range(first, min(first + _LONGEST_START, len(calls.ops))):
        switches_texturing = calls.ops[call] in (op.glEnable, op.glDisable) and calls.words(call)[0] == gl.TEXTURE_2D
        if not switches_texturing and calls.ops[call] not in _BATCH_START:
            return call
    return min(first, len(calls.ops) - 1)


def _between_batches(batch: np.record, following: np.record) -> tuple[int, int, int]:
    for reason, column in ((reasons.TEXTURE, "bound_texture"), (reasons.MODE, "mode")):
        if batch[column] != following[column]:
            return reason, batch[column], following[column]
    return reasons.CAPACITY if batch["vertex_count"] >= CAPACITY else reasons.EXPLICIT, 0, 0


def _by_call(calls: Chunk, call: int) -> tuple[int, int, int]:
    opcode = int(calls.ops[call])
    if opcode == op.glBegin:
        return reasons.UNCAPTURED, 0, calls.words(call)[0]
    if opcode in _MATRIX_CALLS:
        return reasons.MATRIX, 0, 0
    return reasons.EXPLICIT if opcode in _EXPLICIT_CALLS else reasons.STATE, 0, 0


def infer_flushes(calls: Chunk, submissions: np.ndarray, first_call: int) -> np.ndarray:
    """Rows as the batcher logs them. `first_call` is the number of the frame's first call in the trace."""
    is_gl_level = not (calls.ops == op.rlBegin).any()
    batches = _batches(calls, submissions, first_call).tolist() if is_gl_level else []
    by_call = {int(submissions["call"][index]) - first_call: index for index in batches}
    flushes = np.zeros(len(by_call), FLUSH)
    for row, (draw, index) in enumerate(by_call.items()):
        batch, cause = submissions[index], _next_call(calls, draw)
        following = by_call.get(cause)
        reason, before, after = (
            _by_call(calls, cause) if following is None else _between_batches(batch, submissions[following])
        )
        flushes[row] = reason, first_call + cause, batch["vertex_count"], index, before, after
    return flushes
