"""Scene memory: the bytes that strips take in the vertex buffer, and the blocks that the tiles' lists take.

Past the end of the vertex buffer, later vertices are lost, as on a console. Out of blocks, a console cross-links its
lists and may hang. That is not modelled: here a tile's list ends where it was refused a block.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from dcinspect.core.jit import Record, i64, inlined, kernel
from dcinspect.core.layout import read_only
from dcinspect.core.pvr2 import header
from dcinspect.core.pvr2.header import CONTROL, get
from dcinspect.core.pvr2.registers import PARAMETER_BYTES, Registers
from dcinspect.core.pvr2.ta import (
    LISTS,
    STRIP,
    TILE_ROWS,
    Box,
    Parsed,
    clip_allows,
    find_strips,
    is_vertex,
    list_row,
    on_grid,
    parse,
    tile_columns,
    vertex_tile,
)

PIECE_HEADER_BYTES, BARE_VERTEX_BYTES = 12, 16
BLOCK_ENTRIES = 31
SHARED_TRIANGLES = 16
"""How many lone triangles one entry can name."""
NEVER_LOST = np.iinfo(np.int32).max

_TILE_LIST = np.dtype(
    [(name, "i4") for name in ("entries", "blocks", "lost_from", "shared", "shared_size")] + [("shared_end", "i8")],
    align=True,
)
_TOTALS = np.dtype([("bytes", "i8"), ("pieces", "i8"), ("blocks", "i8"), ("block_limit", "i8"), ("lost_from", "i8")])


@dataclass(frozen=True, eq=False)
class Usage:
    """What a scene asks for, which may be more than there is."""

    parameter_bytes: int
    pieces: int
    overflow_blocks: int
    block_limit: int
    user_clip: Box
    """As the scene leaves it."""
    entries: np.ndarray
    """The length of each tile's lists, (list, row, column)."""
    lost_from: np.ndarray
    """For each of those, the first record that it loses to an overflow, or NEVER_LOST."""

    @property
    def parameters_overflowed(self) -> bool:
        return self.parameter_bytes > PARAMETER_BYTES

    @property
    def blocks_overflowed(self) -> bool:
        return self.overflow_blocks > self.block_limit

    @property
    def overflowed(self) -> bool:
        return self.parameters_overflowed or self.blocks_overflowed

    @property
    def first_lost_record(self) -> int | None:
        return int(self.lost_from.min()) if self.overflowed else None

    @property
    def extra_blocks(self) -> np.ndarray:
        """The overflow blocks of each tile's lists, (list, row, column)."""
        return np.maximum(self.entries - 1, 0) // BLOCK_ENTRIES


def measure(ta: np.ndarray, registers: Registers) -> Usage:
    return measure_parsed(parse(ta, registers), registers)


def measure_parsed(parsed: Parsed, registers: Registers) -> Usage:
    lists = np.zeros((len(LISTS), TILE_ROWS, tile_columns(registers)), _TILE_LIST)
    lists["lost_from"] = NEVER_LOST
    totals = np.array([(0, 0, 0, lists.size * registers.overflow_sets, NEVER_LOST)], _TOTALS)
    _store_strips(parsed.ta, parsed.ta.view(np.float32), parsed.strips, lists, totals)
    size, pieces, blocks, limit, lost_from = totals[0].item()
    return Usage(
        size,
        pieces,
        blocks,
        limit,
        parsed.user_clip,
        lists["entries"].copy(),
        np.minimum(lists["lost_from"], lost_from),
    )


def measure_each(ta: np.ndarray, stops: list[int], clips: list[Box], columns: int) -> tuple[np.ndarray, np.ndarray]:
    """Only `parameter_bytes` and `overflow_blocks`, of scenes that lie end to end and have as many tile columns."""
    records, starts, totals = read_only(ta), np.array([0, *stops]), np.zeros(len(stops), _TOTALS)
    room = np.empty(np.diff(starts).max(), STRIP), np.empty((len(LISTS), TILE_ROWS, columns), _TILE_LIST)
    _store_scenes(records, records.view(np.float32), starts, np.array(clips, np.uint8), *room, totals)
    return totals["bytes"], totals["blocks"]


@inlined
def _vertex_bytes(control: int) -> int:
    if not get(header.TEXTURED, control):
        return BARE_VERTEX_BYTES
    return BARE_VERTEX_BYTES + 8 + 4 * get(header.OFFSET_COLOR, control) - 4 * get(header.SHORT_UV, control)


@inlined
def _add_entry(tile_list: Record, totals: Record, size: int, lone: bool, record: int) -> None:
    """Lists a piece that is about to be stored. `record` completes its first triangle."""
    follows = tile_list.shared_end == totals.bytes and tile_list.shared_size == size
    if lone and follows and 0 < tile_list.shared < SHARED_TRIANGLES:
        tile_list.shared += 1
    else:
        if tile_list.entries == (tile_list.blocks + 1) * BLOCK_ENTRIES:
            totals.blocks += 1
            tile_list.blocks += 1
            if totals.blocks > totals.block_limit:
                tile_list.lost_from = min(tile_list.lost_from, record)
        tile_list.entries += 1
        tile_list.shared = lone
    tile_list.shared_size, tile_list.shared_end = size, totals.bytes + size


@kernel
def _store_strips(ta: np.ndarray, values: np.ndarray, strips: np.ndarray, lists: np.ndarray, out: np.ndarray) -> None:
    totals, columns = out[0], lists.shape[2]
    for index in range(len(strips)):
        strip = strips[index]
        if not strip.modelled:
            continue
        vertex_bytes = _vertex_bytes(i64(ta[strip.header, CONTROL]))
        tiles = lists[list_row(strip.list)]
        start, left_over = i64(strip.first), i64(strip.triangle_count)
        while left_over > 0:
            vertices = min(left_over, strip.piece_triangles) + 2
            room = PARAMETER_BYTES - totals.bytes - PIECE_HEADER_BYTES
            left, top, right, bottom = columns, TILE_ROWS, -1, -1
            record, third, first_lost = start, start, NEVER_LOST
            for vertex in range(vertices):
                while not is_vertex(ta, record):
                    record += 1
                column, row = vertex_tile(values, record, columns)
                left, top, right, bottom = min(left, column), min(top, row), max(right, column), max(bottom, row)
                third = record if vertex == 2 else third
                start = record if vertex == vertices - 2 else start  # pieces share two vertices
                first_lost = min(first_lost, record) if (vertex + 1) * vertex_bytes > room else first_lost
                record += 1
            left, top, right, bottom = on_grid((left, top, right, bottom), columns)
            size, listed = PIECE_HEADER_BYTES + vertices * vertex_bytes, False
            for row in range(top, bottom + 1):
                for column in range(left, right + 1):
                    if clip_allows(strip, column, row):
                        _add_entry(tiles[np.uint32(row), np.uint32(column)], totals, size, vertices == 3, third)
                        listed = True
            if listed:
                totals.bytes += size
                totals.pieces += 1
                totals.lost_from = min(totals.lost_from, first_lost)
            left_over -= vertices - 2


@kernel
def _store_scenes(
    ta: np.ndarray,
    values: np.ndarray,
    starts: np.ndarray,
    clips: np.ndarray,
    strips: np.ndarray,
    lists: np.ndarray,
    totals: np.ndarray,
) -> None:
    for scene in range(len(totals)):
        for tile_list in lists.flat:
            tile_list.entries = tile_list.blocks = tile_list.shared = 0
        start, stop = starts[scene], starts[scene + 1]
        count = find_strips(ta[start:stop], clips[scene], strips)
        _store_strips(ta[start:stop], values[start:stop], strips[:count], lists, totals[scene:])
