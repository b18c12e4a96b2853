"""The tile renderer's outer loops: threads take tiles, and each tile draws its three lists and is written out."""

from __future__ import annotations

import math
import weakref
from collections import defaultdict, deque
from typing import NamedTuple

import numpy as np

from dcinspect.core.jit import Record, i64, inlined, inner, kernel
from dcinspect.core.pvr2 import header
from dcinspect.core.pvr2.color import ALPHA
from dcinspect.core.pvr2.fog import density_of, table_of
from dcinspect.core.pvr2.header import ISP, get
from dcinspect.core.pvr2.isp import DEPTH_BITS, cover, test_depth
from dcinspect.core.pvr2.lists import blend_as_sent, blend_sorted, shade_slots
from dcinspect.core.pvr2.notes import measure_set, note_coverage
from dcinspect.core.pvr2.registers import HEIGHT, TILE, WIDTH, Registers
from dcinspect.core.pvr2.setup import set_up_group
from dcinspect.core.pvr2.ta import LISTS, TILE_ROWS, tile_columns
from dcinspect.core.pvr2.tile import (
    BLOCK_X,
    BLOCK_Y,
    BLOCKS,
    CAPACITY,
    DEPTH,
    GROUP,
    IDS,
    LANES,
    LAYERS,
    NOTE,
    SET_VECTORS,
    SETTINGS,
    list_blocks,
    own_tile,
    single_pixel,
)
from dcinspect.core.simd import F32x8, I32x8, U8x32, U32x4, U32x8, convert, load, shuffler, splat, store, view
from dcinspect.core.threads import run_on_all_cores, take_ticket

PUNCH_THROUGH_CHUNK = 20
"""The console sorts a tile's punch-through triangles this many at a time."""
TILES_A_TICKET = 2
_spare_memory: dict[int, deque[np.ndarray]] = defaultdict(lambda: deque(maxlen=2))
_upper_row, _lower_row = shuffler(0, 1, 2, 3, 8, 9, 10, 11), shuffler(4, 5, 6, 7, 12, 13, 14, 15)
_as_rgb = shuffler(*(4 * pixel + channel for pixel in range(LANES) for channel in (2, 1, 0)))


class Job(NamedTuple):
    """What to draw."""

    ta: np.ndarray
    triangles: np.ndarray
    starts: np.ndarray
    entries: np.ndarray
    """With `starts`, the tiles' lists: see Bins."""
    drawn: np.ndarray
    """Which triangles to draw. Each must have a header, with a sheet if it is textured."""
    sheets: np.ndarray


class Output(NamedTuple):
    """At the width of the tile grid, which FSAA doubles."""

    image: np.ndarray
    layers: np.ndarray
    """int32 (layer, y, x). The depths are the bits of floats."""
    notes: np.ndarray
    """One for each of the job's entries, if all layers were asked for."""

    def screen_image(self) -> np.ndarray:
        if self.image.shape[1] == WIDTH:
            return self.image
        return (self.image[:, ::2].astype(np.uint16) + self.image[:, 1::2] >> 1).astype(np.uint8)

    def screen_layer(self, layer: int) -> np.ndarray:
        return np.ascontiguousarray(self.layers[layer, :, :: self.image.shape[1] // WIDTH])


def render(job: Job, registers: Registers, layers: int, pixel: tuple[int, int] | None = None) -> Output:
    """Draws the screen, or only `pixel`, which leaves the rest of the output undefined."""
    columns = tile_columns(registers)
    shape = HEIGHT, columns * TILE
    output = Output(
        _recycled(3 * math.prod(shape)).reshape(*shape, 3),
        _recycled(4 * layers * math.prod(shape)).view(np.int32).reshape(layers, *shape),
        np.zeros(len(job.entries) if layers == LAYERS else 0, NOTE),
    )
    settings = _settings(registers, layers, single_pixel(*pixel) if pixel else 255)
    first = pixel[1] // TILE * columns + pixel[0] // TILE if pixel else 0
    tickets = np.zeros(1, np.int64)

    def work() -> None:
        tile = own_tile()
        tile["settings"] = settings
        _render_tiles(tile, job, output, tickets, first, first + 1 if pixel else columns * TILE_ROWS)

    run_on_all_cores(work)
    return output


def _recycled(size: int) -> np.ndarray:
    """Bytes that come back for another picture once no array uses them. Fresh pages cost as much as a light scene."""
    spares = _spare_memory[size]
    try:
        memory = spares.pop()
    except IndexError:
        memory = np.empty(size, np.uint8)
    lent = np.frombuffer(memory.data, np.uint8)  # the base of every view that is made of it
    weakref.finalize(lent, spares.append, memory)
    return lent


def background_depth(registers: Registers) -> float:
    """The register as the depth buffer holds it: 19 bits, and none below 2^-20."""
    depth = float(np.float32(registers.bg_depth))
    if not math.isfinite(depth):
        return depth
    unit = 2.0 ** (math.frexp(max(depth, 0.25))[1] - DEPTH_BITS)
    return math.floor(depth / unit) * unit


def _settings(registers: Registers, layers: int, window: np.ndarray | int) -> np.ndarray:
    settings = np.zeros(1, SETTINGS)
    for name, value in {
        "fog_table": table_of(registers),
        "fog_density": density_of(registers),
        "fog_color": registers.fog_color,
        "bg_color": registers.bg_color | ALPHA,
        "bg_depth": background_depth(registers),
        "pt_alpha_ref": registers.pt_alpha_ref & 255,
        "autosort": registers.autosort,
        "keeps_depth": layers > DEPTH,
        "inspecting": layers == LAYERS,
        "window": window,
    }.items():
        settings[name] = value
    return settings


@inlined
def _clear(tile: Record, layers: int) -> None:
    settings, left, top = tile.settings, tile.left + 0.5, tile.top + 0.5
    colors, depths = splat(U32x8, settings.bg_color), splat(F32x8, settings.bg_depth)
    for block in range(BLOCKS):
        store(tile.color, block, colors)
        store(tile.layers, IDS * BLOCKS + block, splat(I32x8, -1))
        store(tile.layers, DEPTH * BLOCKS + block, depths)
        store(tile.x, block, convert(F32x8, load(I32x8, BLOCK_X, block)) + left)
        store(tile.y, block, convert(F32x8, load(I32x8, BLOCK_Y, block)) + top)
    for index in range((DEPTH + 1) * BLOCKS, layers * BLOCKS):
        store(tile.layers, index, splat(I32x8, 0))


@inner
def _fill_slots(tile: Record, job: Job, start: int, stop: int) -> tuple[int, int]:
    """Gives a slot to each drawn triangle. Returns how many, and how many up to the last one that tests depth."""
    slots = testing = i64(0)
    for entry in range(start, stop):
        index = np.uint32(job.entries[np.uint32(entry)])
        if not job.drawn[index]:
            continue
        triangle, slot = job.triangles[index], tile.slots[np.uint32(slots)]
        record = np.uint32(triangle.header)
        store(slot.words, 0, load(U32x4, job.ta, 2 * record))
        for corner in range(3):
            store(slot.corners, corner, load(U32x8, job.ta, np.uint32(triangle.records[corner])))
        tile.triangle[np.uint32(slots)], slot.number, slot.entry, slot.sheet = index, slots, entry, job.sheets[record]
        slots += 1
        if get(header.DEPTH_COMPARE, i64(slot.words[ISP])) != header.ALWAYS:
            testing = slots
    return slots, testing


@inner
def _resolve(tile: Record, slots: int, testing: int, sorts: bool) -> int:
    """Finds each slot's coverage, and runs the depth test on the first `testing`. Returns the blocks tested."""
    tested = 0
    for part in range(SET_VECTORS):
        store(tile.open, part, splat(U8x32, 255))
        tile.share[part] = 0xFFFFFFFF
    for index in range((slots + GROUP - 1) // GROUP):
        set_up_group(tile, index, GROUP * index < testing)
    for number in range(slots):
        cover(tile, tile.slots[number])
    for number in range(testing):
        slot = tile.slots[number]
        tested += list_blocks(tile, slot)
        if tile.settings.inspecting:
            note_coverage(tile, slot)
        test_depth(tile, slot, sorts)
        if tile.settings.inspecting:
            tile.notes[number].passed_depth = measure_set(slot.coverage)[0]
    return tested


@inner
def _draw_slots(tile: Record, slots: int, testing: int, list_type: int, sorts: bool) -> None:
    tested = _resolve(tile, slots, testing, sorts)
    share = CAPACITY // slots if sorts and tested > CAPACITY else BLOCKS  # as many blocks as the queue is sure to hold
    for first in range(0, BLOCKS, share):
        for part in range(SET_VECTORS if share < BLOCKS else 0):
            low, high = min(max(first - 32 * part, 0), 32), min(max(first + share - 32 * part, 0), 32)
            tile.share[part] = (1 << high) - (1 << low)
        shade_slots(tile, slots, list_type, sorts)
        if sorts:
            blend_sorted(tile, slots, list_type == header.PT)
        elif list_type == header.TR:
            blend_as_sent(tile, slots)


@inlined
def _write_out(tile: Record, output: Output) -> None:
    per_row = output.image.shape[1] // LANES
    for layer in range(-1, len(output.layers)):
        for pair in range(BLOCKS // 2):
            block = pair + (pair & ~3)  # and the block to its right, four further on
            place = (tile.top + (block >> 2)) * per_row + (tile.left >> 3) + (block & 3)
            if layer < 0:
                left, right = load(U32x8, tile.color, block), load(U32x8, tile.color, block + 4)
                upper, lower = view(U8x32, _upper_row(left, right)), view(U8x32, _lower_row(left, right))
                store(output.image, place, _as_rgb(upper, upper))
                store(output.image, place + per_row, _as_rgb(lower, lower))
            else:
                block, place = block + layer * BLOCKS, place + layer * HEIGHT * per_row
                left, right = load(U32x8, tile.layers, block), load(U32x8, tile.layers, block + 4)
                store(output.layers, place, _upper_row(left, right))
                store(output.layers, place + per_row, _lower_row(left, right))


@kernel
def _render_tiles(tiles: np.ndarray, job: Job, output: Output, tickets: np.ndarray, first: int, stop: int) -> None:
    tile, columns = tiles[0], output.image.shape[1] // TILE
    settings = tile.settings
    for _ in range(first, stop, TILES_A_TICKET):
        start = first + TILES_A_TICKET * take_ticket(tickets)
        for number in range(start, min(start + TILES_A_TICKET, stop)):
            tile.left, tile.top = number % columns * TILE, number // columns * TILE
            _clear(tile, len(output.layers))
            for row in range(len(LISTS)):
                list_type, end = LISTS[row], i64(job.starts[number * len(LISTS) + row + 1])
                sorts = list_type == header.PT or (list_type == header.TR and settings.autosort)
                queues_all = list_type == header.TR and not sorts
                batch = PUNCH_THROUGH_CHUNK if list_type == header.PT else CAPACITY // (BLOCKS if queues_all else 1)
                for entry in range(i64(job.starts[number * len(LISTS) + row]), end, batch):
                    slots, testing = _fill_slots(tile, job, entry, min(entry + batch, end))
                    if settings.keeps_depth or not queues_all or entry + batch < end:
                        testing = slots
                    if slots:
                        _draw_slots(tile, slots, testing, list_type, sorts)
                    for slot in range(slots if settings.inspecting else 0):
                        output.notes[tile.slots[slot].entry] = tile.notes[slot]
            _write_out(tile, output)
