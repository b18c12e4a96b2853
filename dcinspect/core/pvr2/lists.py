"""The order in which each list's fragments reach the tile, once their depth has been tested.

An opaque polygon's blend factors apply against stale tile contents on a console. Here those contents are zero.
"""

from __future__ import annotations

import numpy as np

from dcinspect.core.jit import Record, i64, inlined, inner
from dcinspect.core.pvr2 import header
from dcinspect.core.pvr2.color import (
    ADDITIVE,
    ALPHA,
    BY_ALPHA,
    FACTOR_BITS,
    REPLACE,
    RGB,
    add,
    blend,
    factors_of,
    mix_by_alpha,
    weigh_by_alpha,
)
from dcinspect.core.pvr2.header import ARGB, TSP
from dcinspect.core.pvr2.isp import depth_at, depth_plane
from dcinspect.core.pvr2.notes import measure_set, note_blend
from dcinspect.core.pvr2.sorting import STACK_COLOR, STACK_DEPTH, STACK_KEY, sort_stack
from dcinspect.core.pvr2.tile import BLOCKS, DEPTH, IDS, SET_VECTORS, list_blocks
from dcinspect.core.pvr2.tsp import shade
from dcinspect.core.simd import (
    F32x8,
    I32x8,
    U32x8,
    Vector,
    bits_of,
    gather,
    lane_of,
    load,
    mask_of,
    select,
    splat,
    store,
    view,
)

_FACTORS, _LIVE, _SLOT_SHIFT = (1 << FACTOR_BITS) - 1, 1 << FACTOR_BITS, FACTOR_BITS + 1
"""A fragment's key is its slot, whether its lane is live, and its blend factors."""
_FADES = header.bits(header.USE_ALPHA, 1) | header.bits(header.SHADING, header.MODULATE_ALPHA)
"""With these bits, the vertex alpha scales the fragment's."""


@inlined
def _put(memory: np.ndarray, index: int, mask: int, values: Vector) -> None:
    store(memory, index, select(mask_of(mask), view(U32x8, values), load(U32x8, memory, index)))


@inlined
def _blend_block(tile: Record, block: int, keys: Vector, mask: int, source: Vector) -> int:
    """Blends a block's live lanes into the tile. Returns those in which the source shows."""
    destination = load(U32x8, tile.color, block)
    if not bits_of(keys & _FACTORS != BY_ALPHA) & mask:
        result, effect = mix_by_alpha(source, destination), source >> 24
    elif not bits_of(keys & _FACTORS != ADDITIVE) & mask:
        added = weigh_by_alpha(source)
        result, effect = add(added, destination), added & RGB
    else:
        result, effect = blend(source, destination, keys & _FACTORS)
    store(tile.color, block, select(mask_of(mask), result, destination))
    visible = mask & bits_of(effect != 0)
    if tile.settings.inspecting:
        note_blend(tile, block, keys >> _SLOT_SHIFT, mask, visible, source, result)
    return visible


@inlined
def _key_of(slot: Record) -> int:
    return i64(slot.number) << _SLOT_SHIFT | _LIVE | factors_of(i64(slot.words[TSP]))


@inner
def _write_opaque(tile: Record, slot: Record) -> None:
    ids, factors = splat(I32x8, tile.triangle[slot.number]), _key_of(slot) & _FACTORS
    if factors != REPLACE or tile.settings.inspecting:
        for index in range(i64(slot.count)):
            block, source = i64(slot.blocks[index]), load(U32x8, tile.colors, index)
            mask, result = i64(slot.coverage[block]), blend(source, splat(U32x8, 0), splat(U32x8, factors))[0]
            store(tile.colors, index, result)
            if tile.settings.inspecting:
                note_blend(tile, block, splat(U32x8, slot.number), mask, mask, source, result)
    for index in range(i64(slot.count)):
        block = i64(slot.blocks[index])
        mask = i64(slot.coverage[block])
        _put(tile.color, block, mask, load(U32x8, tile.colors, index))
        _put(tile.layers, IDS * BLOCKS + block, mask, ids)
    _close_covered(tile, slot)


@inlined
def _close_covered(tile: Record, slot: Record) -> None:
    for part in range(SET_VECTORS):
        store(tile.open, part, load(U32x8, tile.open, part) & ~load(U32x8, slot.coverage, part))


@inner
def _close_hidden(tile: Record, slot: Record) -> None:
    """Closes the pixels in which a translucent slot leaves nothing of what was drawn before."""
    factors, first = _key_of(slot) & _FACTORS, i64(slot.first)
    if factors == REPLACE:
        _close_covered(tile, slot)
    faded = slot.corners[2, ARGB] < ALPHA and slot.words[TSP] & _FADES == _FADES  # so hardly worth a look
    for index in range(i64(slot.count) if factors == BY_ALPHA and not faded else 0):
        block = i64(slot.blocks[index])
        tile.open[block] &= ~(slot.coverage[block] & bits_of(load(U32x8, tile.colors, first + index) >> 24 == 255))


@inner
def shade_slots(tile: Record, slots: int, list_type: int, sorts: bool) -> None:
    """Shades the open pixels of each slot, the last first, so that hidden ones cost nothing.

    Opaque fragments go straight to the tile, and the others wait in the queue.
    """
    queued = i64(0)
    for number in range(slots - 1, -1, -1):
        slot = tile.slots[number]
        count, slot.first = list_blocks(tile, slot), queued
        if not count:
            continue
        shade(tile, slot)
        if tile.settings.inspecting:
            tile.notes[number].runs = measure_set(slot.coverage)[2]
        if list_type == header.OP:
            _write_opaque(tile, slot)
            continue
        if list_type == header.PT:
            for index in range(queued, queued + count):
                colors = load(U32x8, tile.colors, index)
                passed = colors >> 24 >= tile.settings.pt_alpha_ref
                store(tile.colors, index, select(passed, colors | ALPHA, colors & RGB))
        elif not (sorts or tile.settings.inspecting):
            _close_hidden(tile, slot)
        queued += count


@inner
def blend_as_sent(tile: Record, slots: int) -> None:
    for number in range(slots):
        slot, ids = tile.slots[number], splat(U32x8, tile.triangle[number])
        key, first, count = _key_of(slot), i64(slot.first), i64(slot.count)
        if key & _FACTORS == BY_ALPHA and not tile.settings.inspecting:  # the usual case, where alpha 0 masks a lane
            for index in range(count):
                block = i64(slot.blocks[index])
                source = select(mask_of(slot.coverage[block]), load(U32x8, tile.colors, first + index), 0)
                store(tile.color, block, mix_by_alpha(source, load(U32x8, tile.color, block)))
                place = IDS * BLOCKS + block
                store(tile.layers, place, select(source >> 24 == 0, load(U32x8, tile.layers, place), ids))
            continue
        for index in range(count):
            block, source = i64(slot.blocks[index]), load(U32x8, tile.colors, first + index)
            visible = _blend_block(tile, block, splat(U32x8, key), i64(slot.coverage[block]), source)
            _put(tile.layers, IDS * BLOCKS + block, visible, ids)


@inlined
def _link_blocks(tile: Record, slots: int) -> None:
    """Chains each block's places in the queue. Unless inspecting, it leaves out fragments that can do nothing.

    The slots are first sorted by one depth each, which leaves most chains nearly in order.
    """
    count = i64(0)
    for number in range(slots - 1, -1, -1):
        slot = tile.slots[number]
        if slot.count:
            depth = lane_of(depth_at(depth_plane(tile, slot), i64(slot.blocks[slot.count // 2])), 0)
            store(tile.stack, 3 * count + STACK_DEPTH, splat(F32x8, depth))
            store(tile.stack, 3 * count + STACK_KEY, splat(I32x8, number))
            count += 1
    sort_stack(tile.stack, count)
    tile.latest[:] = -1
    for rank in range(count - 1, -1, -1):
        number = i64(tile.stack[rank, STACK_KEY, 0])
        slot = tile.slots[number]
        spared = 255 if tile.settings.inspecting or _key_of(slot) & _FACTORS != BY_ALPHA else 0
        for index in range(i64(slot.count)):
            block, place = i64(slot.blocks[index]), slot.first + index
            link, before = tile.links[place], tile.latest[block]
            mask = slot.coverage[block] & (spared | bits_of(load(U32x8, tile.colors, place) >> 24 != 0))
            link.before, link.slot, link.mask = before, number, mask
            tile.latest[block] = place if mask else before


@inlined
def _stack_block(tile: Record, block: int) -> int:
    """Copies a block's queued fragments to the stack. Returns how many."""
    count, place = i64(0), i64(tile.latest[block])
    while place >= 0:
        link = tile.links[place]
        slot = tile.slots[link.slot]
        keys = splat(U32x8, _key_of(slot))
        store(tile.stack, 3 * count + STACK_DEPTH, depth_at(depth_plane(tile, slot), block))
        store(tile.stack, 3 * count + STACK_KEY, select(mask_of(link.mask), keys, keys ^ _LIVE))
        store(tile.stack, 3 * count + STACK_COLOR, load(U32x8, tile.colors, place))
        count, place = count + 1, i64(link.before)
    return count


@inner
def blend_sorted(tile: Record, slots: int, punches: bool) -> None:
    """Blends each pixel from far to near, or for punch-through from near to far until a fragment is solid."""
    _link_blocks(tile, slots)
    for block in range(BLOCKS):
        count = _stack_block(tile, block)
        if not count:
            continue
        sort_stack(tile.stack, count)
        waiting, shown, shown_slots = 255, 0, splat(U32x8, 0)
        for step in range(count):
            layer = 3 * (step if punches else count - 1 - step)
            keys, source = load(U32x8, tile.stack, layer + STACK_KEY), load(U32x8, tile.stack, layer + STACK_COLOR)
            mask = bits_of(keys & _LIVE != 0) & waiting
            visible = _blend_block(tile, block, keys, mask, source)
            shown, shown_slots = shown | visible, select(mask_of(visible), keys >> _SLOT_SHIFT, shown_slots)
            if punches:
                solid = mask & bits_of(source >> 24 == 255)
                _put(tile.layers, DEPTH * BLOCKS + block, solid, load(U32x8, tile.stack, layer + STACK_DEPTH))
                waiting &= ~solid
        _put(tile.layers, IDS * BLOCKS + block, shown, gather(U32x8, tile.triangle, shown_slots))
