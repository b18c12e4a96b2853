"""Clipping in homogeneous space, and the perspective divide.

The side planes lie well outside the viewport, whose own edges are then cut exactly, in pixels.
"""

from typing import Any

import numpy as np

from dcinspect.core.jit import Record, inlined, inner
from dcinspect.core.layout import HALF, ONE, ZERO, f32
from dcinspect.core.rlsw.context import DIVIDE, MAX_CORNERS, MAX_VERTICES, W, Z
from dcinspect.core.rlsw.reciprocal import counted_reciprocal
from dcinspect.core.simd import F32x4, F32x8, Vector, bits_of, floor, lane_of, load, maximum, minimum, shuffler, store

PLANES = 6
NOT_FINITE = 1 << PLANES
"""A vertex is outside this too if any coordinate is NaN or infinite."""
_SIGNS = np.array([1, -1, 1, -1, 1, -1, 0, 0], np.float32)
_REACHES = np.array([1, 1, 4, 4, 4, 4, 0, 0], np.float32)
_by_plane = shuffler(2, 2, 0, 0, 1, 1, 3, 3)
_LARGEST, _FARTHEST, _SUBPIXELS = f32(1e30), f32(1e6), f32(256)


@inlined
def _distances(vertex: Record) -> Vector:
    """From each plane, positive inside."""
    clip = load(F32x4, vertex.clip, 0)
    return _by_plane(clip, clip) * load(F32x8, _SIGNS, 0) + load(F32x8, _REACHES, 0) * lane_of(clip, W)


@inner
def project(context: Record, vertex: Record) -> None:
    """x and y snap to 1/256 of a pixel, so that edges meant to lie on pixel centres do."""
    derived, inverse = context.derived, counted_reciprocal(context, vertex.clip[W], DIVIDE)
    window = load(F32x4, vertex.clip, 0) * inverse * load(F32x4, derived.window_scale, 0)
    window = minimum(maximum(window + load(F32x4, derived.window_offset, 0), -_FARTHEST), _FARTHEST)
    store(vertex.window, 0, floor(window * _SUBPIXELS + HALF) * (ONE / _SUBPIXELS))
    vertex.window[Z], vertex.window[W] = lane_of(window, Z), inverse


@inlined
def classify(context: Record, vertex: Record) -> None:
    finite = bits_of(abs(load(F32x4, vertex.clip, 0)) < _LARGEST) == 0b1111
    vertex.outside = bits_of(_distances(vertex) < ZERO) if finite else NOT_FINITE
    if vertex.outside == 0:
        project(context, vertex)


@inner
def _cut_edge(made: Record, inside: Record, outside: Record, plane: int) -> None:
    """Always from the inside out, so that two polygons cut a shared edge alike."""
    near, far = lane_of(_distances(inside), plane), lane_of(_distances(outside), plane)
    share: Any = near / (near - far)
    clip, values = load(F32x4, inside.clip, 0), load(F32x8, inside.values, 0)
    store(made.clip, 0, clip + (load(F32x4, outside.clip, 0) - clip) * share)
    store(made.values, 0, values + (load(F32x8, outside.values, 0) - values) * share)
    made.outside = NOT_FINITE - 1


@inner
def clip_corners(context: Record, count: int) -> int:
    """Clip the polygon, or the line, in `context.corners[0]`, and return how many corners it then has."""
    corners, kept, vertices, free = context.corners[0], context.corners[1], context.vertices, MAX_VERTICES
    for plane in range(PLANES):
        total = 0
        for index in range(count):
            here, there = vertices[corners[index]], vertices[corners[(index + 1) % count]]
            here_in, there_in = lane_of(_distances(here), plane) >= ZERO, lane_of(_distances(there), plane) >= ZERO
            if total + 2 > MAX_CORNERS or free == MAX_VERTICES + 2 * MAX_CORNERS:
                return 0
            if here_in:
                kept[total], total = corners[index], total + 1
            if here_in != there_in and not (count == 2 and index == 1):
                _cut_edge(vertices[free], here if here_in else there, there if here_in else here, plane)
                kept[total], total, free = free, total + 1, free + 1
        count = total
        for index in range(count):
            corners[index] = kept[index]
    for index in range(count):
        if vertices[corners[index]].outside:
            project(context, vertices[corners[index]])
    return count
