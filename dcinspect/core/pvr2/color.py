"""The console's 8-bit colour arithmetic and its blender, on vectors of eight ARGB words.

The second accumulation buffer is not modelled: a header's two bits for it are ignored.
"""

from __future__ import annotations

from dcinspect.core.jit import inlined, inner
from dcinspect.core.pvr2 import header
from dcinspect.core.simd import U8x32, U16x16, U32x8, Vector, add_saturated, select, shuffler, splat, view

ALPHA, RGB = 0xFF000000, 0x00FFFFFF
FULL = 256
"""The weight that keeps a channel as it is."""
FACTOR_BITS = 6
ADDITIVE = header.SRC_ALPHA << 3 | header.ONE
BY_ALPHA, REPLACE = header.SRC_ALPHA << 3 | header.INV_SRC_ALPHA, header.ONE << 3 | header.ZERO
"""Pairs of blend factors, as the top bits of the TSP word have them."""
_EACH_HALF = 0x00010001
_second_of_each_pair = shuffler(*(half | 1 for half in range(16)))


@inlined
def factors_of(tsp: int) -> int:
    return tsp >> header.DESTINATION_FACTOR.shift


@inlined
def weigh(colors: Vector, blue_red: Vector, green_alpha: Vector) -> Vector:
    """(channel * weight) >> 8. Each vector of weights has two of 16 bits in a lane."""
    pairs = view(U16x16, colors)
    low, high = (pairs & 255) * view(U16x16, blue_red), (pairs >> 8) * view(U16x16, green_alpha)
    return view(U32x8, low >> 8 | high & 0xFF00)


@inlined
def add(first: Vector, second: Vector) -> Vector:
    return view(U32x8, add_saturated(view(U8x32, first), view(U8x32, second)))


@inlined
def _as_weights(pairs: Vector) -> Vector:
    """255 weighs 256, and any other value weighs itself."""
    values = view(U16x16, pairs)
    return view(U32x8, values + (values + 1 >> 8))


@inlined
def modulate(texels: Vector, colors: Vector) -> Vector:
    """Each channel's product >> 8. An alpha of 255 leaves the other alpha as it is."""
    solid = colors >> 24 == 255
    green_alpha = (colors >> 8 & 0x00FF00FF) + select(solid, splat(U32x8, 1 << 16), 0)
    product = weigh(texels, colors & 0x00FF00FF, green_alpha)
    return select(texels >> 24 == 255, product & RGB | colors & ALPHA, product)


@inlined
def _alpha_weights(colors: Vector) -> Vector:
    pairs = view(U16x16, colors) >> 8
    return _as_weights(view(U32x8, _second_of_each_pair(pairs, pairs)))


@inlined
def weigh_by_alpha(colors: Vector) -> Vector:
    weights = _alpha_weights(colors)
    return weigh(colors, weights, weights)


@inlined
def mix_by_alpha(source: Vector, destination: Vector) -> Vector:
    inverse = FULL * _EACH_HALF - _alpha_weights(source)
    return weigh_by_alpha(source) + weigh(destination, inverse, inverse)


@inlined
def _weights(factor: Vector, other: Vector, source: Vector, destination: Vector) -> tuple[Vector, Vector]:
    alpha = select(factor < header.DST_ALPHA, source, destination) >> 24
    channels = select(factor < header.OTHER_COLOR, 0, select(factor < header.SRC_ALPHA, other, alpha * 0x01010101))
    blue_red, green_alpha = _as_weights(channels & 0x00FF00FF), _as_weights(channels >> 8 & 0x00FF00FF)
    inverse, full = factor & 1 == 1, FULL * _EACH_HALF
    return select(inverse, full - blue_red, blue_red), select(inverse, full - green_alpha, green_alpha)


@inner
def blend(source: Vector, destination: Vector, factors: Vector) -> tuple[Vector, Vector]:
    """The result under each lane's factors, and a value that is zero where the source adds and hides nothing."""
    low, high = _weights(factors >> 3, destination, source, destination)
    added = weigh(source, low, high)
    low, high = _weights(factors & 7, source, source, destination)
    effect = added & RGB | low ^ FULL * _EACH_HALF | (high ^ FULL) & 0xFFFF
    return add(added, weigh(destination, low, high)), effect
