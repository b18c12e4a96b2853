"""How GLdc turns each primitive mode into strips (the `gen*` functions of draw.c)."""

import numpy as np

from dcinspect.core import gl
from dcinspect.core.jit import inlined, inner
from dcinspect.core.layout import ONE


@inner
def polygon_mode(count: int) -> int:
    return gl.LINES if count == 2 else gl.TRIANGLES if count == 3 else gl.QUADS if count == 4 else gl.TRIANGLE_FAN


@inner
def record_count(mode: int, count: int) -> int:
    """The records that `count` vertices become. GLdc stops unless this is positive."""
    if mode == gl.TRIANGLES or mode == gl.QUADS or mode == gl.TRIANGLE_STRIP:
        return count
    if mode == gl.POINTS or mode == gl.LINE_LOOP:
        return 4 * count
    if mode == gl.LINES:
        return count // 2 * 4
    if mode == gl.LINE_STRIP:
        return 4 * (count - 1)
    if mode == gl.TRIANGLE_FAN:
        return 3 * (count - 2)
    return (count - 2) // 2 * 4 if mode == gl.QUAD_STRIP else 0


@inner
def leftover_count(mode: int, count: int) -> int:
    """The vertices that complete no primitive."""
    if mode == gl.TRIANGLE_STRIP:
        return count if count < 3 else 0
    return count % 3 if mode == gl.TRIANGLES else count % 4 if mode == gl.QUADS else count % 2 * (mode == gl.LINES)


@inlined
def source_of(mode: int, record: int, count: int) -> tuple[int, bool]:
    """Which vertex a record is made from, and whether it ends a strip."""
    quad, corner = record >> 2, record & 3
    if mode == gl.QUADS:
        return (record ^ 1 if corner >= 2 and record | 3 < count else record), corner == 3
    if mode == gl.TRIANGLES:
        return record, record % 3 == 2
    if mode == gl.TRIANGLE_STRIP:
        return record, record == count - 1
    if mode == gl.TRIANGLE_FAN:
        return (record // 3 + record % 3 if record % 3 else 0), record % 3 == 2
    if mode == gl.QUAD_STRIP:
        return 2 * quad + (corner ^ 2), corner == 3
    if mode == gl.POINTS:
        return quad, corner == 3
    # A line's records are its end, its start, its end and its start. An odd GL_LINES drops its first vertex, and a
    # loop's closing segment comes first.
    end = 2 * quad + 1 + count % 2 if mode == gl.LINES else quad + 1 if mode == gl.LINE_STRIP else quad
    return (end - (corner & 1)) % count, corner == 3


@inner
def widen_points(records: np.ndarray, half: float) -> None:
    """Before the divide, so that perspective shrinks them."""
    for index in range(len(records)):
        records[index].x += -half if index & 1 else half
        records[index].y += half if index & 2 else -half


@inner
def widen_lines(records: np.ndarray, half: float) -> None:
    """Before the divide, so that perspective thins them. A line of no length gives NaN."""
    for first in range(0, len(records), 4):
        dx, dy = records[first + 1].x - records[first].x, records[first + 1].y - records[first].y
        scale = ONE / np.sqrt(dx * dx + dy * dy) * half
        for corner in range(4):
            records[first + corner].x += -dy * scale if corner < 2 else dy * scale
            records[first + corner].y += dx * scale if corner < 2 else -dx * scale
