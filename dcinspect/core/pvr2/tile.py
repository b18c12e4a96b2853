"""The working memory of one thread, which renders one tile at a time.

A tile's 32x32 pixels are 128 blocks of 4x2, and a block is one vector. A set of pixels is 128 bytes, a bit for each
lane. The triangles of a list take numbered slots, in groups of four that are set up together.
"""

from __future__ import annotations

import threading

import numpy as np

from dcinspect.core.jit import Record, i64, inlined, inner
from dcinspect.core.pvr2.registers import FOG_ENTRIES, TILE
from dcinspect.core.simd import Kind, U8x32, U32x8, Vector, bits_of, count_bits, load, select, shuffler, splat, store

LANES, BLOCKS = 8, 128
SET_VECTORS = BLOCKS // 32
GROUP = 4
CAPACITY = 32768
"""Of slots and of queued blocks. The vertex buffer holds at most 28,086 triangles."""

_block, _lane = np.arange(BLOCKS, dtype=np.int32)[:, None], np.arange(LANES, dtype=np.int32)
BLOCK_X = (_block & 3) * 8 + (_block & 4) + (_lane & 3)
BLOCK_Y = (_block >> 2 & ~1) + (_lane >> 2)
LANE_NUMBERS = _lane
_SET_BITS = (
    np.array([np.resize([n for n in range(8) if byte >> n & 1], 8) for byte in range(256)], np.uint8)
    .view("<i8")[:, 0]
    .copy()
)
_EIGHT_BYTES = Kind(i64, 1)

IDS, DEPTH, SURFACE_DEPTH, COVERED, SHADED = range(5)
LAYERS = 5
"""What a render can give for each pixel besides its colour. It is asked for the first one, two or all."""

SETTINGS = np.dtype(
    [
        ("fog_table", "u4", FOG_ENTRIES + LANES),
        ("fog_density", "f4"),
        ("fog_color", "u4"),
        ("bg_color", "u4"),
        ("bg_depth", "f4"),
        ("pt_alpha_ref", "u4"),
        ("autosort", "?"),
        ("keeps_depth", "?"),  # the depth buffer is wanted, even where no later triangle tests it
        ("inspecting", "?"),  # takes notes, and so shades all that the console would
        ("window", "u1", BLOCKS),  # the pixels of each tile that are drawn
    ],
    align=True,
)

NOTE = np.dtype(
    [(name, "i4") for name in ("covered", "rows", "passed_depth", "runs", "blended", "clear", "solid", "visible")]
    + [(name, "u4") for name in ("texel", "shaded", "fogged", "source", "result")]
    + [("depth", "f4"), ("stored_depth", "f4")]
)
"""What one triangle did in one tile: counts of pixels, and the values at one of them. See notes.py."""

_SLOT = np.dtype(
    [
        ("coverage", "u1", BLOCKS),
        ("corners", "u4", (3, 8)),  # their records
        ("blocks", "u1", BLOCKS + LANES),  # the first `count` are those that `list_blocks` found
        ("sheet", "i8"),  # the address of the decoded texture
        ("words", "u4", 4),  # of its header
        ("number", "u4"),
        ("entry", "u4"),  # in the tiles' lists
        ("count", "u4"),
        ("first", "u4"),  # where its blocks' colours start in `colors`
        ("padding", "u1", 16),  # to whole vectors
    ]
)

_GROUP = np.dtype(
    [
        ("first_row", "i4", GROUP),
        ("last_row", "i4", GROUP),
        ("crossing", "f4", (3, GROUP)),  # for each edge, the first column past it in the tile's first row
        ("slope", "f4", (3, GROUP)),  # and its step for each row
        ("flip", "u4", (3, GROUP)),  # all ones if the inside is to its left
        ("depth", "i4", (3, GROUP)),  # coefficient
        ("depth_unit", "f4", GROUP),
        ("terms", "f4", (3, 3, GROUP)),  # coefficient, corner: what an attribute of 1 adds to its plane
        ("inverse", "f4", GROUP),  # of the determinant
        ("w_plane", "f4", (3, GROUP)),
    ]
)

_VECTORS = (BLOCKS, LANES)
_TILE = np.dtype(
    [
        ("color", "u4", _VECTORS),
        ("layers", "i4", (LAYERS, *_VECTORS)),
        ("x", "f4", _VECTORS),  # of each sample, on the screen
        ("y", "f4", _VECTORS),
        ("open", "u1", BLOCKS),  # the pixels that are still to be shaded
        ("share", "u4", 2 * LANES),  # a bit for each block that is listed at all, in the first four words
        # A vector for each block of the slot that is being shaded.
        ("vertex_colors", "u4", _VECTORS),
        ("addresses", "u4", _VECTORS),
        ("fractions", "u4", _VECTORS),
        ("fog_amounts", "u4", _VECTORS),
        ("fades", "u4", _VECTORS),
        ("planes", "f4", (4, 4)),  # coefficient, attribute
        ("colors", "u4", (CAPACITY, LANES)),  # the queue of shaded blocks
        ("latest", "i4", BLOCKS),  # each block's latest place in the queue, or -1
        ("links", [("before", "i4"), ("slot", "u2"), ("mask", "u2")], CAPACITY),  # to the block's place before
        ("stack", "u4", (CAPACITY, 3, LANES)),  # one block's fragments, being sorted
        ("triangle", "i4", CAPACITY),  # by slot
        ("slots", _SLOT, CAPACITY),
        ("groups", _GROUP, CAPACITY // GROUP),
        ("notes", NOTE, CAPACITY),
        ("settings", SETTINGS),
        ("left", "i4"),
        ("top", "i4"),
    ],
    align=True,
)
_ALIGNMENT = 64
_own = threading.local()
_neighbours = shuffler(1, 0, 3, 2, 5, 4, 7, 6)


def own_tile() -> np.ndarray:
    """This thread's tile, as an array of one record. Most of it is never touched, and so takes no memory."""
    if not hasattr(_own, "tile"):
        memory = np.zeros(_TILE.itemsize + _ALIGNMENT, np.uint8)
        _own.tile = memory[-memory.ctypes.data % _ALIGNMENT :][: _TILE.itemsize].view(_TILE)
    return _own.tile


@inlined
def swap_layout(rows: Vector) -> Vector:
    """Eight rows of 32 pixel bits to the bytes of their blocks, or back."""
    other = _neighbours(rows, rows)
    upper = rows & 0x0F0F0F0F | (other & 0x0F0F0F0F) << 4
    lower = other >> 4 & 0x0F0F0F0F | rows & 0xF0F0F0F0
    return select(load(U32x8, LANE_NUMBERS, 0) & 1 == 0, upper, lower)


def single_pixel(x: int, y: int) -> np.ndarray:
    """The set of one pixel, in the tile that holds it."""
    return np.packbits((x % TILE == BLOCK_X) & (y % TILE == BLOCK_Y), bitorder="little")


@inlined
def _narrow(tile: Record, slot: Record, part: int) -> int:
    live = load(U8x32, slot.coverage, part) & load(U8x32, tile.open, part)
    store(slot.coverage, part, live)
    return bits_of(live != 0) & tile.share[part]


@inner
def list_blocks(tile: Record, slot: Record) -> int:
    """Narrows a slot's coverage to the open pixels, and lists the blocks that it has left. Returns how many."""
    low = _narrow(tile, slot, 0) | _narrow(tile, slot, 1) << 32
    high, count = _narrow(tile, slot, 2) | _narrow(tile, slot, 3) << 32, i64(0)
    if low | high:
        for eighth in range(BLOCKS // 8):
            byte = (low if eighth < 8 else high) >> 8 * (eighth & 7) & 255
            store(
                slot.blocks.ctypes.data + count, 0, splat(_EIGHT_BYTES, _SET_BITS[byte] + eighth * 0x0808080808080808)
            )
            count += count_bits(byte)
    slot.count = count
    return count
