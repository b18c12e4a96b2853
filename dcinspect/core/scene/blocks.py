"""The rlBegin blocks that shapes and solids are made of."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from dcinspect.core import gl
from dcinspect.core.errors import InputError
from dcinspect.core.scene.colors import color_bytes
from dcinspect.core.scene.recording import current, direct, emit, emit_run
from dcinspect.core.scene.structs import Numbers
from dcinspect.core.trace import op
from dcinspect.core.trace.trace import Chunk

TOP_LEFT, BOTTOM_LEFT, BOTTOM_RIGHT, TOP_RIGHT = range(4)
ANTICLOCKWISE = (TOP_LEFT, BOTTOM_LEFT, BOTTOM_RIGHT, TOP_RIGHT)


@contextmanager
def block(mode: int) -> Iterator[None]:
    emit("rlBegin", mode)
    yield
    emit("rlEnd")


@contextmanager
def textured_quads(texture: int) -> Iterator[None]:
    emit("rlSetTexture", texture)
    with block(gl.QUADS):
        yield
    emit("rlSetTexture", 0)


def set_color(color: Numbers) -> None:
    emit("rlColor4ub", *color_bytes(color))


def add_vertices(points: Iterable[Numbers]) -> None:
    for point in points:
        coordinates = tuple(point)
        emit("rlVertex2f" if len(coordinates) == 2 else "rlVertex3f", *coordinates)


def add_textured(texcoords: Sequence[Numbers], points: Sequence[Numbers]) -> None:
    """At most a quad's worth."""
    values = [value for pair in zip(texcoords, points, strict=True) for part in pair for value in part]
    vertex = "rlVertex2f" if len(values) == 4 * len(points) else "rlVertex3f"
    emit_run(("rlTexCoord2f", vertex) * len(points), *values)


def draw_plain(mode: int, color: Numbers, *groups: Iterable[Numbers]) -> None:
    """An untextured block that sets the colour again before each group of vertices."""
    with block(mode):
        for points in groups:
            set_color(color)
            add_vertices(points)


def add_patch_quad(points: Sequence[Numbers], corners: Sequence[int] = ANTICLOCKWISE) -> None:
    """Vertices that take their texture from the corners of the shapes' white patch."""
    patch = current().state.shapes_corners
    add_textured([patch[corner] for corner in corners], points)


def draw_patch_quads(color: Numbers, quads: Iterable[tuple[Sequence[Numbers], Sequence[int]]]) -> None:
    """A block of quads on the white patch, each with its points and their corners of the patch."""
    with textured_quads(current().state.shapes_texture):
        for points, corners in quads:
            set_color(color)
            add_patch_quad(points, corners)


def strip_triangles(points: Sequence[Numbers]) -> list[Numbers]:
    """A strip as separate triangles, each starting with its newest point."""
    return [points[index - back] for index in range(2, len(points)) for back in ((0, 2, 1), (0, 1, 2))[index % 2]]


@direct
def rlVertices(positions: Any, texcoords: Any = None, colors: Any = None) -> None:
    """The rlColor4ub, rlTexCoord2f and rlVertex calls of whole arrays, far faster than a loop. raylib lacks it.

    `positions` has a last axis of 2 or 3. `texcoords` and `colors` (RGBA bytes) are broadcast to its other axes. A
    colour that all of a polygon's vertices share, as from the shape (polygons, 1, 4), is set once for the polygon.
    """
    positions = np.atleast_2d(np.asarray(positions, np.float32))
    if not positions.size:
        return
    if positions.shape[-1] not in (2, 3):
        raise InputError(f"rlVertices: positions must have a last axis of 2 or 3, not the shape {positions.shape}")
    shape, ops = positions.shape[:-1], [op.rlVertex2f if positions.shape[-1] == 2 else op.rlVertex3f]
    words = positions.view(np.uint32)
    if texcoords is not None:
        ops, words = [op.rlTexCoord2f, *ops], _prefixed(np.asarray(texcoords, np.float32).view(np.uint32), 2, words)
    if colors is not None:
        rgba = np.atleast_2d(np.asarray(colors).astype(np.uint8))
        if rgba.shape[-2] == 1:
            ops, words = ops * shape[-1], words.reshape(*shape[:-1], 1, -1)
        ops, words = [op.rlColor4ub, *ops], _prefixed(rgba, 4, words)
    opcodes = np.tile(np.array(ops, np.uint16), words.size // words.shape[-1])
    recording = current()
    sites = np.full(len(opcodes) if recording.site else 0, recording.site, np.uint32)
    recording.builder.extend(Chunk(opcodes, words.ravel(), sites))


def _prefixed(arguments: np.ndarray, width: int, words: np.ndarray) -> np.ndarray:
    return np.concatenate([np.broadcast_to(arguments, (*words.shape[:-1], width)), words], axis=-1)
