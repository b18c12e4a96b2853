"""The edges of triangles, as one-pixel lines. They are a drawing aid: the console draws no lines."""

from __future__ import annotations

import numpy as np

from dcinspect.core.jit import inner, kernel
from dcinspect.core.pvr2.header import X, Y, Z
from dcinspect.core.pvr2.registers import HEIGHT, WIDTH
from dcinspect.core.pvr2.scene import Picture, Scene

_DEPTH_SLACK = 0.999


def edges(scene: Scene, triangles: np.ndarray, picture: Picture) -> tuple[np.ndarray, np.ndarray]:
    """For each pixel, the triangle with an edge there or -1: first those in sight, then those behind a surface."""
    corners = scene.ta[scene.triangles["records"][triangles]][..., [X, Y, Z]].view(np.float32).astype(np.float64)
    corners[..., 0] /= 2 if scene.registers.fsaa else 1
    found = np.full((2, HEIGHT, WIDTH), -1, np.int32)
    ids, depth = np.array(picture.ids, np.int32, order="C"), np.array(picture.depth, np.float32, order="C")
    _draw_edges(np.ascontiguousarray(corners), triangles.astype(np.int32), ids, depth, found)
    return found[0], found[1]


@inner
def _within(start: float, change: float, size: int, low: float, high: float) -> tuple[float, float]:
    """Narrows a part of a line to where one coordinate is from 0 to `size`."""
    if change == 0:
        return (low, high) if 0 <= start <= size else (1.0, 0.0)
    first, second = -start / change, (size - start) / change
    return max(low, min(first, second)), min(high, max(first, second))


@inner
def _in_sight(triangle: int, x: int, y: int, z: float, ids: np.ndarray, depth: np.ndarray) -> bool:
    """A line's pixel may be just outside its triangle, so the neighbours count too."""
    for row in range(max(y - 1, 0), min(y + 2, HEIGHT)):
        for column in range(max(x - 1, 0), min(x + 2, WIDTH)):
            if ids[row, column] == triangle or z >= _DEPTH_SLACK * depth[row, column]:
                return True
    return False


@kernel
def _draw_edges(
    corners: np.ndarray, triangles: np.ndarray, ids: np.ndarray, depth: np.ndarray, found: np.ndarray
) -> None:
    for index in range(len(triangles)):
        for corner in range(3):
            start, end = corners[index, corner], corners[index, (corner + 1) % 3]
            across, down, nearer = end[0] - start[0], end[1] - start[1], end[2] - start[2]
            low, high = _within(start[0], across, WIDTH, 0.0, 1.0)
            low, high = _within(start[1], down, HEIGHT, low, high)
            if not low <= high:
                continue
            steps = int(min(max(abs(across), abs(down)) * (high - low), WIDTH)) + 1
            for step in range(steps + 1):
                share = low + (high - low) * step / steps
                x = min(max(int(start[0] + across * share), 0), WIDTH - 1)
                y = min(max(int(start[1] + down * share), 0), HEIGHT - 1)
                hidden = not _in_sight(triangles[index], x, y, start[2] + nearer * share, ids, depth)
                found[int(hidden), y, x] = triangles[index]
