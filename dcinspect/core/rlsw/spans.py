"""Fills a trapezoid, eight fragments at a time: depth test, colour, texture, fog, alpha test, blend and mask.

As in rlsw, perspective is exact at every 16th pixel of a span and linear between them. So is the mip level.
"""

from typing import Any

import numpy as np

from dcinspect.core import gl
from dcinspect.core.jit import Record, inlined, inner
from dcinspect.core.layout import BYTE_MAX, HALF, ONE, ZERO, f32, i64
from dcinspect.core.rlsw.canvas import LANES, PITCH, depth_address, id_address, read_colors, write_colors
from dcinspect.core.rlsw.color import apply_fog, apply_texture, blend
from dcinspect.core.rlsw.context import ALL_CHANNELS, BAND, COLOR_CHANNELS, DISTANCE, LEFT, RIGHT, Q, U, V
from dcinspect.core.rlsw.reciprocal import reciprocal
from dcinspect.core.rlsw.sampling import Filtering, choose_filtering, sample
from dcinspect.core.simd import (
    F32x8,
    I32x8,
    U32x8,
    Vector,
    bits_of,
    convert,
    count_bits,
    lane_of,
    load,
    maximum,
    minimum,
    select,
    splat,
    store,
)  # fmt: skip

AFFINE_BLOCK = 16
STEPS = np.arange(LANES, dtype=np.float32)
_IF_LESS, _IF_EQUAL, _IF_GREATER = gl.LESS - gl.NEVER, gl.EQUAL - gl.NEVER, gl.GREATER - gl.NEVER
Ramp = tuple[Vector, Vector, Vector]
"""The values at the start of a block, their step, and each fragment's distance from that start."""


@inlined
def _passes(comparison: int, value: Vector, reference: Vector) -> Vector:
    """A comparison's low bits say which outcomes pass."""
    not_less = select(value == reference, splat(I32x8, _IF_EQUAL), _IF_GREATER)
    return select(value < reference, _IF_LESS, not_less) & comparison != 0


@inlined
def _value(ramp: Ramp, lane: int) -> Vector:
    return ramp[2] * lane_of(ramp[1], lane) + lane_of(ramp[0], lane)


@inlined
def _channel(ramp: Ramp, channel: int) -> Vector:
    return convert(U32x8, minimum(maximum(_value(ramp, channel), ZERO), BYTE_MAX) + HALF) << 8 * channel


@inlined
def _shade(shape: Record, style: Record, ramp: Ramp, filtering: Filtering) -> Vector:
    if shape.flat:
        colors = splat(U32x8, shape.color)
    else:
        colors = _channel(ramp, 0) | _channel(ramp, 1) | _channel(ramp, 2) | _channel(ramp, 3)
    if style.texture:
        texels = sample(style, filtering, _value(ramp, U), _value(ramp, V))
        is_white = shape.flat and shape.color == ALL_CHANNELS and style.environment == gl.MODULATE
        colors = texels if is_white else apply_texture(style, texels, colors)
    return apply_fog(style.fog, colors, _value(ramp, DISTANCE)) if style.fogged else colors


@inlined
def _write(canvas: int, pixel: int, rgb565: bool, shape: Record, style: Record, colors: Vector, live: Vector) -> None:
    before, showing = read_colors(canvas, pixel, rgb565), live
    if style.blend:
        colors, shows = blend(style, colors, before)
        showing = live & shows
    if style.write_mask != ALL_CHANNELS:
        colors = before ^ (before ^ colors) & style.write_mask
    write_colors(canvas, pixel, rgb565, select(live, colors, before))
    if style.write_mask & COLOR_CHANNELS:
        ids = id_address(canvas, pixel)
        store(ids, 0, select(showing, shape.primitive, load(I32x8, ids, 0)))


@inlined
def column_of(edge: Record, row: Any, box: np.ndarray) -> int:
    column = edge.x + (row - edge.y) * edge.slope
    return min(i64(np.ceil(column)), box[RIGHT]) if column > box[LEFT] else i64(box[LEFT])


@inlined
def _block(shape: Record, values: Vector, reach: Any, fast: bool) -> tuple[Vector, Vector, Any]:
    """The true values at a block's start, their step toward those `reach` pixels on, and w there."""
    further = values + load(F32x8, shape.across, 0) * reach
    near_w, far_w = reciprocal(lane_of(values, Q), fast), reciprocal(lane_of(further, Q), fast)
    start = values * near_w
    return start, (further * far_w - start) * reciprocal(reach, fast), (near_w + far_w) * HALF


@inner
def fill_trapezoid(context: Record, canvas: int, band: int, piece: Record) -> tuple[int, int, int]:
    """Its rows in one band. Returns the affine blocks set up, the fragments shaded and those written."""
    shape = context.shapes[piece.shape]
    style, fast, rgb565 = context.styles[shape.style], context.switches.fast_rcp, context.switches.rgb565
    sampler, across, down = style.sampler, load(F32x8, shape.across, 0), load(F32x8, shape.down, 0)
    filtering = (0, sampler.mag_filter == gl.LINEAR, 0)
    filter_varies = style.texture != 0 and sampler.min_filter != sampler.mag_filter
    blocks = shaded = written = 0
    for row in range(max(piece.top, band * BAND), min(piece.bottom, (band + 1) * BAND)):
        x, right = column_of(piece.left, f32(row), style.box), column_of(piece.right, f32(row), style.box)
        row_values = load(F32x8, shape.origin, 0) + down * (f32(row) - shape.y)
        row_depth, row_start = shape.z + shape.z_down * (f32(row) - shape.y), (row - band * BAND) * PITCH
        while x < right:
            start, step, w, length = row_values + across * (f32(x) - shape.x), across, ONE, right - x
            if shape.perspective:
                start, step, w = _block(shape, start, f32(max(min(length - 1, AFFINE_BLOCK), 1)), fast)
                length, blocks = min(length, AFFINE_BLOCK), blocks + 1
            if filter_varies:
                middle = start + step * (f32(length) * HALF)
                filtering = choose_filtering(sampler, step, (down - middle * lane_of(down, Q)) * w)
            for offset in range(0, length, LANES):
                steps, pixel = load(F32x8, STEPS, 0) + f32(offset), row_start + x + offset
                live, depths = steps < f32(length), (steps + (f32(x) - shape.x)) * shape.z_across + row_depth
                stored = load(F32x8, depth_address(canvas, pixel), 0)
                if style.depth_func != gl.ALWAYS:
                    live &= _passes(style.depth_func, depths, stored)
                    if bits_of(live) == 0:
                        continue
                colors = _shade(shape, style, (start, step, steps), filtering)
                shaded += count_bits(bits_of(live))
                if style.alpha_func != gl.ALWAYS:
                    live &= _passes(style.alpha_func, convert(F32x8, colors >> 24), splat(F32x8, style.alpha_reference))
                if style.depth_write:
                    store(depth_address(canvas, pixel), 0, select(live, depths, stored))
                _write(canvas, pixel, rgb565, shape, style, colors, live)
                written += count_bits(bits_of(live))
            x += length
    return blocks, shaded, written
