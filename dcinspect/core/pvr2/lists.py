"""The order in which each list's fragments reach the tile, once their depth has been tested.

An opaque polygon's blend factors apply against stale tile contents on a console. Here those contents are zero.
"""

from __future__ import annotations

import numpy as np

from dcinspect.core.jit import Record, i64, inlined, inner
from dcinspect.core.pvr2 import header
from dcinspect.core.pvr2.color import ALPHA, BY_ALPHA, FACTOR_BITS, REPLACE, RGB, blend, factors_of, mix_by_alpha
from dcinspect.core.pvr2.isp import depth_at, depth_plane
from dcinspect.core.pvr2.notes import measure_set, note_blend
from dcinspect.core.pvr2.tile import BLOCKS, DEPTH, IDS, list_blocks
from dcinspect.core.pvr2.tsp import shade
from dcinspect.core.simd import (
    F32x8,
    I32x8,
    U32x8,
    Vector,
    bits_of,
    gather,
    load,
    mask_of,
    select,
    splat,
    store,
    view,
)

_FACTORS, _LIVE, _SLOT_SHIFT = (1 << FACTOR_BITS) - 1, 1 << FACTOR_BITS, FACTOR_BITS + 1
"""A fragment's key is its slot, whether its lane is live, and its blend factors."""
_DEPTH, _KEY, _COLOR = range(3)
_GAPS = (4071, 1577, 701, 301, 132, 57, 23, 10, 4, 1)
"""Of the Shell sort."""


@inlined
def _put(memory: np.ndarray, index: int, mask: int, values: Vector) -> None:
    store(memory, index, select(mask_of(mask), view(U32x8, values), load(U32x8, memory, index)))


@inlined
def _blend_block(tile: Record, block: int, keys: Vector, mask: int, source: Vector) -> int:
    """Blends a block's live lanes into the tile. Returns those in which the source shows."""
    destination = load(U32x8, tile.color, block)
    if bits_of(keys & _FACTORS != BY_ALPHA) & mask:
        result, effect = blend(source, destination, keys & _FACTORS)
    else:
        result, effect = mix_by_alpha(source, destination), source >> 24
    store(tile.color, block, select(mask_of(mask), result, destination))
    visible = mask & bits_of(effect != 0)
    if tile.settings.inspecting:
        note_blend(tile, block, keys >> _SLOT_SHIFT, mask, visible, source, result)
    return visible


@inlined
def _write_opaque(tile: Record, slot: int, count: int, factors: int) -> None:
    ids, inspecting = splat(I32x8, tile.triangle[slot]), tile.settings.inspecting
    for index in range(count):
        block = i64(tile.blocks[index])
        mask, source = i64(tile.live[block]), load(U32x8, tile.colors, index)
        result = source if factors == REPLACE else blend(source, splat(U32x8, 0), splat(U32x8, factors))[0]
        _put(tile.color, block, mask, result)
        _put(tile.layers, IDS * BLOCKS + block, mask, ids)
        tile.open[block] &= ~mask
        if inspecting:
            note_blend(tile, block, splat(U32x8, slot), mask, mask, source, result)


@inlined
def _enqueue(tile: Record, slot: int, count: int, factors: int, queued: int, closes: bool) -> int:
    """Queues the blocks in hand. Unless inspecting, it leaves out clear fragments, and lets solid ones close pixels."""
    shortens, key = not tile.settings.inspecting, slot << _SLOT_SHIFT | _LIVE | factors
    for index in range(count):
        block = i64(tile.blocks[index])
        mask, source = i64(tile.live[block]), load(U32x8, tile.colors, index)
        if shortens and factors == BY_ALPHA:
            mask &= ~bits_of(source >> 24 == 0)
            if closes:
                tile.open[block] &= ~(mask & bits_of(source >> 24 == 255))
        elif shortens and closes and factors == REPLACE:
            tile.open[block] &= ~mask
        fragment = tile.queue[queued]
        fragment.key, fragment.block, fragment.mask = key, block, mask
        store(tile.queue_colors, queued, source)
        queued += mask != 0
    return queued


@inner
def shade_slots(tile: Record, slots: int, ta: np.ndarray, list_type: int, sorts: bool) -> int:
    """Shades the open pixels of each slot, the last first, so that hidden ones cost nothing. Returns the queue's size.

    Opaque fragments go straight to the tile, and the others into the queue.
    """
    queued = i64(0)
    for slot in range(slots - 1, -1, -1):
        count = list_blocks(tile, slot)
        if not count:
            continue
        shade(tile, slot, count, ta)
        if tile.settings.inspecting:
            tile.notes[slot].runs += measure_set(tile.live)[2]
        factors = factors_of(i64(tile.groups[slot >> 2].tsp[slot & 3]))
        if list_type == header.OP:
            _write_opaque(tile, slot, count, factors)
            continue
        if list_type == header.PT:
            for index in range(count):
                colors = load(U32x8, tile.colors, index)
                passed = colors >> 24 >= tile.settings.pt_alpha_ref
                store(tile.colors, index, select(passed, colors | ALPHA, colors & RGB))
        queued = _enqueue(tile, slot, count, factors, queued, not sorts)
    return queued


@inner
def blend_as_sent(tile: Record, queued: int) -> None:
    for place in range(queued - 1, -1, -1):
        fragment = tile.queue[place]
        block, source = i64(fragment.block), load(U32x8, tile.queue_colors, place)
        visible = _blend_block(tile, block, splat(U32x8, fragment.key), i64(fragment.mask), source)
        _put(tile.layers, IDS * BLOCKS + block, visible, splat(I32x8, tile.triangle[fragment.key >> _SLOT_SHIFT]))


@inlined
def _stack_block(tile: Record, block: int) -> int:
    """Copies a block's queued fragments to the stack, the latest slot first. Returns how many."""
    count, place = i64(0), i64(tile.latest[block])
    while place >= 0:
        fragment = tile.queue[place]
        keys = splat(U32x8, fragment.key)
        store(tile.stack, 3 * count + _DEPTH, depth_at(depth_plane(tile, fragment.key >> _SLOT_SHIFT), block))
        store(tile.stack, 3 * count + _KEY, select(mask_of(fragment.mask), keys, keys ^ _LIVE))
        store(tile.stack, 3 * count + _COLOR, load(U32x8, tile.queue_colors, place))
        count, place = count + 1, i64(fragment.before)
    return count


@inlined
def _exchange(stack: np.ndarray, first: int, second: int, mask: Vector) -> None:
    for field in range(3):
        a, b = load(U32x8, stack, 3 * first + field), load(U32x8, stack, 3 * second + field)
        store(stack, 3 * first + field, select(mask, b, a))
        store(stack, 3 * second + field, select(mask, a, b))


@inlined
def _sort_stack(stack: np.ndarray, count: int) -> None:
    """Sorts each lane on its own: the nearest first, and of two as near, the later."""
    for gap in _GAPS:
        for newest in range(gap, count if gap == 1 or 3 * gap < count else 0):
            later = newest
            while later >= gap:
                earlier = later - gap
                depth, other = load(F32x8, stack, 3 * later + _DEPTH), load(F32x8, stack, 3 * earlier + _DEPTH)
                sent_later = load(I32x8, stack, 3 * later + _KEY) > load(I32x8, stack, 3 * earlier + _KEY)
                misplaced = (depth > other) | (depth == other) & sent_later
                if not bits_of(misplaced):
                    break
                _exchange(stack, earlier, later, misplaced)
                later = earlier


@inner
def blend_sorted(tile: Record, queued: int, punches: bool) -> None:
    """Blends each pixel from far to near, or for punch-through from near to far until a fragment is solid."""
    for block in range(BLOCKS):
        tile.latest[block] = -1
    for place in range(queued - 1, -1, -1):
        fragment = tile.queue[place]
        fragment.before, tile.latest[fragment.block] = tile.latest[fragment.block], place
    for block in range(BLOCKS):
        count = _stack_block(tile, block)
        if not count:
            continue
        _sort_stack(tile.stack, count)
        waiting, shown, shown_slots = 255, 0, splat(U32x8, 0)
        for step in range(count):
            layer = 3 * (step if punches else count - 1 - step)
            keys, source = load(U32x8, tile.stack, layer + _KEY), load(U32x8, tile.stack, layer + _COLOR)
            mask = bits_of(keys & _LIVE != 0) & waiting
            visible = _blend_block(tile, block, keys, mask, source)
            shown, shown_slots = shown | visible, select(mask_of(visible), keys >> _SLOT_SHIFT, shown_slots)
            if punches:
                solid = mask & bits_of(source >> 24 == 255)
                _put(tile.layers, DEPTH * BLOCKS + block, solid, load(U32x8, tile.stack, layer + _DEPTH))
                waiting &= ~solid
        _put(tile.layers, IDS * BLOCKS + block, shown, gather(U32x8, tile.triangle, shown_slots))
