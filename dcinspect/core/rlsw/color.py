"""OpenGL's arithmetic on vectors of eight colour words, rounded to the nearest of 255 levels."""

import numpy as np

from dcinspect.core import gl
from dcinspect.core.jit import Record, inlined, inner
from dcinspect.core.layout import ONE, ZERO, f32
from dcinspect.core.pvr2.color import add
from dcinspect.core.rlsw.context import ALPHA_CHANNEL, COLOR_CHANNELS
from dcinspect.core.simd import F32x8, I32x8, U16x16, U32x8, Vector, convert, floor, maximum, minimum, splat, view

FULL = 256
"""The weight with which `lerp` gives its second colour."""
_LOG2_E, _LEAST_POWER = f32(np.log2(np.e)), f32(-32)
_POWER_TERMS = (f32(0.695), f32(0.228), f32(0.077))
"""A cubic for 2**x - 1 between 0 and 1, within 1/4000."""


@inlined
def _halves(colors: Vector) -> tuple[Vector, Vector]:
    """Red and blue, and green and alpha, in lanes of 16 bits."""
    return view(U16x16, colors) & 255, view(U16x16, colors) >> 8


@inlined
def _over_255(low: Vector, high: Vector) -> Vector:
    low, high = low + 128, high + 128
    return view(U32x8, low + (low >> 8) >> 8 | high + (high >> 8) & 0xFF00)


@inlined
def multiply(first: Vector, second: Vector) -> Vector:
    (first_low, first_high), (second_low, second_high) = _halves(first), _halves(second)
    return _over_255(first_low * second_low, first_high * second_high)


@inlined
def mix_by_alpha(source: Vector, destination: Vector) -> Vector:
    alpha = view(U16x16, source >> 24 | source >> 24 << 16)
    (source_low, source_high), (low, high) = _halves(source), _halves(destination)
    return _over_255(source_low * alpha + low * (255 - alpha), source_high * alpha + high * (255 - alpha))


@inlined
def lerp(first: Vector, second: Vector, weight: Vector) -> Vector:
    taken = view(U16x16, weight | weight << 16)
    (first_low, first_high), (second_low, second_high), kept = _halves(first), _halves(second), FULL - taken
    low, high = first_low * kept + second_low * taken + 128, first_high * kept + second_high * taken + 128
    return view(U32x8, low >> 8 | high & 0xFF00)


@inlined
def apply_texture(style: Record, texels: Vector, colors: Vector) -> Vector:
    if style.environment == gl.MODULATE:
        return multiply(texels, colors)
    if style.environment == gl.DECAL:
        return mix_by_alpha(texels, colors) & COLOR_CHANNELS | colors & ALPHA_CHANNEL
    return texels & style.sampler.channels | colors & ~splat(U32x8, style.sampler.channels)


@inlined
def _decay(exponent: Vector) -> Vector:
    """exp(-x), for x that is not negative."""
    power = minimum(maximum(exponent * -_LOG2_E, _LEAST_POWER), ZERO)
    whole = floor(power)
    part = power - whole
    mantissa = ONE + part * (_POWER_TERMS[0] + part * (_POWER_TERMS[1] + part * _POWER_TERMS[2]))
    return view(F32x8, view(I32x8, mantissa) + (convert(I32x8, whole) << 23))


@inlined
def apply_fog(fog: Record, colors: Vector, eye_z: Vector) -> Vector:
    visible = abs(eye_z) * fog.scale + fog.offset
    if fog.mode != gl.LINEAR:
        visible = _decay(visible * visible if fog.mode == gl.EXP2 else visible)
    weight = convert(U32x8, (ONE - minimum(maximum(visible, ZERO), ONE)) * (fog.strength * f32(FULL)) + f32(0.5))
    return lerp(colors, splat(U32x8, fog.color), weight) & COLOR_CHANNELS | colors & ALPHA_CHANNEL


@inner
def _factor(kind: int, source: Vector, destination: Vector) -> Vector:
    """Each odd enumerant is the inverse of the one before it."""
    if kind <= gl.ONE:
        plain = splat(U32x8, 0)
    elif kind == gl.SRC_ALPHA_SATURATE:
        plain = minimum(source >> 24, ~destination >> 24) * 0x010101 | ALPHA_CHANNEL
    else:
        plain = source if kind < gl.DST_ALPHA else destination
        if gl.SRC_ALPHA <= kind < gl.DST_COLOR:
            plain = (plain >> 24) * 0x01010101
    return ~plain if kind & 1 else plain


@inlined
def blends_by_alpha(style: Record) -> bool:
    return style.source_factor == gl.SRC_ALPHA and style.destination_factor == gl.ONE_MINUS_SRC_ALPHA


@inlined
def blend(style: Record, source: Vector, destination: Vector) -> tuple[Vector, Vector]:
    """The result, and the lanes in which the source shows."""
    if blends_by_alpha(style):
        return mix_by_alpha(source, destination), source >> 24 != 0
    added = multiply(source, _factor(style.source_factor, source, destination))
    kept = _factor(style.destination_factor, source, destination)
    return add(added, multiply(destination, kept)), (added | ~kept) & COLOR_CHANNELS != 0
