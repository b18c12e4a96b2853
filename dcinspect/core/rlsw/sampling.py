"""Texture sampling for eight fragments, with `rlsw_pot_wrap`'s bit mask beside the general wrap.

GL_CLAMP clamps to the edge, as rlsw does: there is no border colour.
"""

from typing import Any

import numpy as np

from dcinspect.core import gl
from dcinspect.core.jit import Record, inlined, inner
from dcinspect.core.layout import HALF, ONE, ZERO, f32, i64
from dcinspect.core.rlsw.color import FULL, lerp
from dcinspect.core.rlsw.context import MASKED, U, V
from dcinspect.core.simd import (
    U32x8,
    Vector,
    bits_of,
    convert,
    floor,
    gather,
    gather_pairs,
    lane_of,
    maximum,
    minimum,
    select,
    splat,
)

Filtering = tuple[int, bool, int]
"""A mip level, whether it is filtered linearly, and the weight of the next level."""
TEXEL_BYTES = 4


@inlined
def _wrapped(coordinate: Vector, mode: int) -> Vector:
    """The general path, which gives a coordinate from 0 to 1."""
    if mode == gl.REPEAT:
        return coordinate - floor(coordinate)
    if mode == gl.CLAMP:
        return minimum(maximum(coordinate, ZERO), ONE)
    return abs(coordinate - floor(coordinate * HALF + HALF) * (ONE + ONE))


@inlined
def nearest_texel(coordinate: Vector, size: int, mode: int) -> Vector:
    """The mask needs no floor, but its cast rounds toward zero: below 0 it takes the next texel."""
    if mode == MASKED:
        return convert(U32x8, coordinate * f32(size)) & size - 1
    return minimum(convert(U32x8, _wrapped(coordinate, mode) * f32(size)), size - 1)


@inlined
def _neighbours(coordinate: Vector, size: int, mode: int) -> tuple[Vector, Vector, Vector]:
    """Two indices below `size`, whatever the coordinate, and the weight of the second. -1 is the largest unsigned."""
    position = (coordinate if mode == MASKED else _wrapped(coordinate, mode)) * f32(size) - HALF
    whole = floor(position)
    first, weight = convert(U32x8, whole), convert(U32x8, (position - whole) * f32(FULL) + HALF)
    if mode == MASKED:
        return first & size - 1, first + 1 & size - 1, weight
    if mode == gl.REPEAT:
        return minimum(first, size - 1), select(first + 1 < size, first + 1, 0), weight
    return select(first < size, first, 0), minimum(first + 1, size - 1), weight


@inlined
def _sample_level(style: Record, level: int, linear: bool, u: Vector, v: Vector) -> Vector:
    sampler, address = style.sampler, style.address
    width, height, across, down = i64(sampler.width), i64(sampler.height), i64(sampler.wrap[0]), i64(sampler.wrap[1])
    for _ in range(level):
        address, width, height = address + TEXEL_BYTES * width * height, max(width >> 1, 1), max(height >> 1, 1)
    if not linear:
        return gather(U32x8, address, nearest_texel(v, height, down) * width + nearest_texel(u, width, across))
    (left, right, sideways), (upper, lower, downward) = _neighbours(u, width, across), _neighbours(v, height, down)
    upper, lower = upper * width, lower * width
    if bits_of(right != left + 1) == 0:
        above, below = gather_pairs(address, upper + left), gather_pairs(address, lower + left)
    else:
        above = gather(U32x8, address, upper + left), gather(U32x8, address, upper + right)
        below = gather(U32x8, address, lower + left), gather(U32x8, address, lower + right)
    return lerp(lerp(above[0], above[1], sideways), lerp(below[0], below[1], sideways), downward)


@inlined
def sample(style: Record, filtering: Filtering, u: Vector, v: Vector) -> Vector:
    level, linear, weight = filtering
    texels = _sample_level(style, level, linear, u, v)
    if weight:
        texels = lerp(texels, _sample_level(style, level + 1, linear, u, v), splat(U32x8, weight))
    return texels


@inlined
def _squared_step(sampler: Record, step: Vector) -> Any:
    u, v = lane_of(step, U) * f32(sampler.width), lane_of(step, V) * f32(sampler.height)
    return u * u + v * v


@inner
def choose_filtering(sampler: Record, across: Vector, down: Vector) -> Filtering:
    """From how the values change over one pixel. The odd filters are the linear ones."""
    squared, linear = max(_squared_step(sampler, across), _squared_step(sampler, down)), sampler.min_filter & 1 == 1
    if not squared > ONE:
        return 0, sampler.mag_filter == gl.LINEAR, 0
    if sampler.min_filter <= gl.LINEAR:
        return 0, linear, 0
    detail = min(np.log2(squared) * HALF, f32(sampler.levels - 1))
    if sampler.min_filter <= gl.LINEAR_MIPMAP_NEAREST:
        return i64(detail + HALF), linear, 0
    return i64(detail), linear, i64((detail - np.floor(detail)) * f32(FULL))
