"""The tile accelerator's parser: records to strips, each with the header, list and user clip in effect.

Every record is 32 bytes and every vertex has a packed colour, as GLdc sends them. Sprites and modifier volumes are
not modelled: their strips are listed, take no memory and draw nothing. Other colour types are read as packed.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from dcinspect.core.jit import Record, i64, inlined, kernel
from dcinspect.core.pvr2 import header
from dcinspect.core.pvr2.header import CONTROL, get
from dcinspect.core.pvr2.registers import HEIGHT, TILE, WIDTH, Registers

TILE_ROWS = HEIGHT // TILE
LISTS = tuple(header.LIST_NAMES)
"""Tables with a row for each list have them in this order, the one in which they are drawn."""
_TILE_SHIFT = TILE.bit_length() - 1
NO_LIST = 7
PIECE_TRIANGLES = (1, 2, 4, 6)
"""By the header's strip length."""

STRIP = np.dtype(
    [
        ("first", "i4"),
        ("last", "i4"),
        ("vertex_count", "i4"),
        ("header", "i4"),
        ("first_triangle", "i4"),
        ("triangle_count", "i4"),
        ("list", "u1"),
        ("modelled", "?"),
        ("piece_triangles", "u1"),
        ("clip_mode", "u1"),
        ("clip", "u1", 4),
    ],
    align=True,
)
"""`first`, `last` and `header` are record numbers. Without a header, `header` is -1 and `list` is NO_LIST."""

Box = tuple[int, int, int, int]
"""Left, top, right and bottom, in tiles and inclusive."""


class Parsed(NamedTuple):
    ta: np.ndarray
    strips: np.ndarray
    user_clip: Box
    """As the scene leaves it."""


def tile_columns(registers: Registers) -> int:
    return WIDTH // TILE * (2 if registers.fsaa else 1)


def parse(ta: np.ndarray, registers: Registers) -> Parsed:
    records = np.ascontiguousarray(ta, np.uint32).reshape(-1, 8).view()
    records.flags.writeable = False  # so that kernels see one type of array
    strips, clip = np.empty(len(records), STRIP), np.array(registers.user_clip, np.uint8)
    count = find_strips(records, clip, strips)
    left, top, right, bottom = clip.tolist()
    found = strips[:count].view(np.uint8).copy().view(STRIP)  # numpy would copy records a field at a time
    return Parsed(records, found, (left, top, right, bottom))


@inlined
def is_vertex(ta: np.ndarray, record: int) -> bool:
    return get(header.TYPE, i64(ta[np.uint32(record), CONTROL])) == header.VERTEX


@inlined
def list_row(list_type: int) -> int:
    """A list's place in LISTS."""
    return 0 if list_type == header.OP else 1 if list_type == header.PT else 2


@kernel
def find_strips(ta: np.ndarray, clip: np.ndarray, strips: np.ndarray) -> int:
    count = triangles = strip_length = clip_mode = 0
    current, list_type, polygon, strip_open = -1, NO_LIST, False, False
    for record in range(len(ta)):
        control = i64(ta[record, CONTROL])
        kind = get(header.TYPE, control)
        if kind == header.VERTEX:
            if not strip_open:
                strip = strips[count]
                strip.first, strip.first_triangle, strip.vertex_count, strip.triangle_count = record, triangles, 0, 0
                strip.header, strip.list, strip.modelled = current, list_type, polygon and list_type in LISTS
                strip.piece_triangles, strip.clip_mode = PIECE_TRIANGLES[strip_length], clip_mode
                for side in range(4):
                    strip.clip[side] = clip[side]
                count += 1
            strip = strips[count - 1]
            strip.last = record
            strip.vertex_count += 1
            if strip.vertex_count >= 3:
                strip.triangle_count += 1
                triangles += 1
            strip_open = not get(header.END_OF_STRIP, control)
        elif not strip_open or current < 0:  # inside a strip, the console ignores all but vertices
            strip_open = False
            if kind == header.END_OF_LIST:
                current, list_type = -1, NO_LIST
            elif kind == header.USER_CLIP:
                for side in range(4):
                    clip[side] = ta[record, 4 + side] & (15 if side & 1 else 63)
            elif kind in (header.POLYGON, header.SPRITE):
                if current < 0:
                    list_type = get(header.LIST, control)
                current, polygon = record, kind == header.POLYGON
                if get(header.STRIP_LENGTH_VALID, control):
                    strip_length, clip_mode = get(header.STRIP_LENGTH, control), get(header.CLIP_MODE, control)
    return count


@inlined
def _tile_of(coordinate: float, tiles: int) -> int:
    """-1 before the grid and `tiles` past it. NaN counts as past it."""
    held = coordinate if coordinate < tiles * TILE else tiles * TILE
    return math.floor(held if held > -1 else -1.0) >> _TILE_SHIFT


@inlined
def vertex_tile(values: np.ndarray, record: int, columns: int) -> tuple[int, int]:
    """The column and row of a vertex. `values` is the records as floats."""
    vertex = values[np.uint32(record)]
    return _tile_of(vertex[header.X], columns), _tile_of(vertex[header.Y], TILE_ROWS)


@inlined
def on_grid(box: Box, columns: int) -> Box:
    return max(box[0], 0), max(box[1], 0), min(box[2], columns - 1), min(box[3], TILE_ROWS - 1)


@inlined
def clip_allows(strip: Record, column: int, row: int) -> bool:
    """Whether the user clip lets a strip into a tile."""
    mode, clip = strip["clip_mode"], strip["clip"]
    if mode == header.CLIP_OFF:
        return True
    inside = clip[0] <= column <= clip[2] and clip[1] <= row <= clip[3]
    return mode == (header.CLIP_INSIDE if inside else header.CLIP_OUTSIDE)
