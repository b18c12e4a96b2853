"""raylib's 3D primitives, all untextured. DrawGrid is the Dreamcast port's, with its misplaced rlEnd."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise

import numpy as np

from dcinspect.core import gl
from dcinspect.core.scene import blocks
from dcinspect.core.scene.curves import CIRCLE_SEGMENTS, arc
from dcinspect.core.scene.raymath.vectors import Vector3CrossProduct, Vector3Normalize, Vector3Perpendicular
from dcinspect.core.scene.recording import emit, helper
from dcinspect.core.scene.structs import BoundingBox, Numbers, Ray, Vector3

# A box's corner is named by three signs, for x, y and z.
_BOX_FACES = {
    (0, 0, 1): "--+ +-+ -++ +++ -++ +-+",
    (0, 0, -1): "--- -+- +-- ++- +-- -+-",
    (0, 1, 0): "-+- -++ +++ ++- -+- +++",
    (0, -1, 0): "--- +-+ --+ +-- +-+ ---",
    (1, 0, 0): "+-- ++- +++ +-+ +-- +++",
    (-1, 0, 0): "--- -++ -+- --+ -++ ---",
}
_BOX_EDGES = "--+ +-+ +-+ +++ +++ -++ -++ --+ --- +-- +-- ++- ++- -+- -+- --- -++ -+- +++ ++- --+ --- +-+ +--"
_RAY_LENGTH = 10000

Cells = Sequence[tuple[int, int]]
"""The points that each cell of a grid sends, as (row, column) steps from its first corner."""
_SPHERE_FACES = ((0, 0), (1, 1), (1, 0), (0, 0), (0, 1), (1, 1))
_SPHERE_WIRES = ((0, 0), (1, 1), (1, 1), (1, 0), (1, 0), (0, 0))
_CYLINDER_FACES = ((0, 0), (0, 1), (1, 1), (1, 0), (0, 0), (1, 1))
_CYLINDER_WIRES = ((0, 0), (0, 1), (0, 1), (1, 1), (1, 1), (1, 0), (1, 0), (0, 0))
_TUBE_FACES = ((0, 0), (0, 1), (1, 0), (0, 1), (1, 1), (1, 0))
_TUBE_FACES_REVERSED = ((0, 0), (1, 0), (0, 1), (0, 1), (1, 0), (1, 1))
_TUBE_WIRES = ((0, 0), (0, 1), (0, 0), (1, 0), (1, 0), (1, 1))
_DOME_WIRES = ((0, 0), (0, 1), (0, 1), (1, 0), (0, 0), (1, 0), (0, 1), (1, 1), (1, 0), (1, 1))
_WAIST_WIRES = ((0, 0), (1, 0), (0, 1), (1, 1), (0, 1), (1, 0))
_LID = ((1, 0), (0, 0), (0, 1))
_BASE = ((1, 0), (0, 1), (0, 0))
_UPRIGHT = np.array([(1, 0, 0), (0, 0, 1), (0, 1, 0)])


@contextmanager
def _moved(position: Numbers, scale: Numbers | None = None) -> Iterator[None]:
    emit("rlPushMatrix")
    emit("rlTranslatef", *position)
    if scale is not None:
        emit("rlScalef", *scale)
    yield
    emit("rlPopMatrix")


def _draw(mode: int, color: Numbers, *parts: np.ndarray) -> None:
    with blocks.block(mode):
        blocks.set_color(color)
        for points in parts:
            blocks.rlVertices(points)


def _lathe(profile: Sequence[tuple[float, float]], slices: int, axes: np.ndarray, cells: Cells) -> np.ndarray:
    """Turn (radius, height) points about the last of three axes, from the second towards the first."""
    radius, height = np.array(profile, np.float64).T[:, :, None, None]
    angles = np.linspace(0, math.tau, slices + 1)[:, None]
    grid = radius * (np.sin(angles) * axes[0] + np.cos(angles) * axes[1]) + height * axes[2]
    rows = len(profile) - 1
    return np.stack([grid[row : row + rows, column : column + slices] for row, column in cells], axis=2)


@helper
def DrawLine3D(startPos: Numbers, endPos: Numbers, color: Numbers) -> None:
    blocks.draw_plain(gl.LINES, color, (startPos, endPos))


@helper
def DrawPoint3D(position: Numbers, color: Numbers) -> None:
    with _moved(position):
        DrawLine3D((0, 0, 0), (0, 0, 0.1), color)


@helper
def DrawRay(ray: Ray, color: Numbers) -> None:
    blocks.draw_plain(gl.LINES, color, (), (ray.position, Vector3(*ray.direction) * _RAY_LENGTH + ray.position))


@helper
def DrawCircle3D(center: Numbers, radius: float, rotationAxis: Numbers, rotationAngle: float, color: Numbers) -> None:
    rim = [(x, y, 0) for x, y in arc((0, 0), (radius, radius), 90, -270, CIRCLE_SEGMENTS)]
    with _moved(center):
        emit("rlRotatef", rotationAngle, *rotationAxis)
        blocks.draw_plain(gl.LINES, color, *pairwise(rim))


@helper
def DrawTriangle3D(v1: Numbers, v2: Numbers, v3: Numbers, color: Numbers) -> None:
    blocks.draw_plain(gl.TRIANGLES, color, (v1, v2, v3))


@helper
def DrawTriangleStrip3D(points: Sequence[Numbers], pointCount: int, color: Numbers) -> None:
    if pointCount >= 3:
        blocks.draw_plain(gl.TRIANGLES, color, blocks.strip_triangles(points[:pointCount]))


def _box_corners(names: str, size: Numbers) -> list[Numbers]:
    return [
        [side / (2 if sign == "+" else -2) for sign, side in zip(name, size, strict=True)] for name in names.split()
    ]


@helper
def DrawCubeV(position: Numbers, size: Numbers, color: Numbers) -> None:
    with _moved(position), blocks.block(gl.TRIANGLES):
        blocks.set_color(color)
        for normal, corners in _BOX_FACES.items():
            emit("rlNormal3f", *normal)
            blocks.add_vertices(_box_corners(corners, size))


@helper
def DrawCube(position: Numbers, width: float, height: float, length: float, color: Numbers) -> None:
    DrawCubeV(position, (width, height, length), color)


@helper
def DrawCubeWiresV(position: Numbers, size: Numbers, color: Numbers) -> None:
    with _moved(position):
        blocks.draw_plain(gl.LINES, color, _box_corners(_BOX_EDGES, size))


@helper
def DrawCubeWires(position: Numbers, width: float, height: float, length: float, color: Numbers) -> None:
    DrawCubeWiresV(position, (width, height, length), color)


@helper
def DrawBoundingBox(box: BoundingBox, color: Numbers) -> None:
    size = Vector3(*map(abs, Vector3(*box.max) - box.min))
    DrawCubeWiresV(size / 2 + box.min, size, color)


def _meridian(start: float, end: float, segments: int, radius: float = 1) -> list[tuple[float, float]]:
    return arc((0, 0), (radius, radius), start, end, segments)


@helper
def DrawSphereEx(centerPos: Numbers, radius: float, rings: int, slices: int, color: Numbers) -> None:
    with _moved(centerPos, [radius] * 3):
        _draw(gl.TRIANGLES, color, _lathe(_meridian(90, -90, rings + 1), slices, _UPRIGHT[[1, 0, 2]], _SPHERE_FACES))


@helper
def DrawSphere(centerPos: Numbers, radius: float, color: Numbers) -> None:
    DrawSphereEx(centerPos, radius, 16, 16, color)


@helper
def DrawSphereWires(centerPos: Numbers, radius: float, rings: int, slices: int, color: Numbers) -> None:
    """raylib's goes one ring past the top."""
    profile = _meridian(-90, 90 + 180 / (rings + 1), rings + 2)
    with _moved(centerPos, [radius] * 3):
        _draw(gl.LINES, color, _lathe(profile, slices, _UPRIGHT, _SPHERE_WIRES))


@helper
def DrawCylinder(
    position: Numbers, radiusTop: float, radiusBottom: float, height: float, sides: int, color: Numbers
) -> None:
    bottom, top = (radiusBottom, 0), (radiusTop, height)
    parts: list[tuple[Sequence[tuple[float, float]], Cells]] = [((bottom, top), _CYLINDER_FACES)] * (radiusTop > 0)
    parts += [((top if radiusTop > 0 else bottom, (0, height)), _LID), ((bottom, (0, 0)), _BASE)]
    with _moved(position):
        _draw(gl.TRIANGLES, color, *(_lathe(profile, max(sides, 3), _UPRIGHT, cells) for profile, cells in parts))


@helper
def DrawCylinderWires(
    position: Numbers, radiusTop: float, radiusBottom: float, height: float, sides: int, color: Numbers
) -> None:
    profile = ((radiusBottom, 0), (radiusTop, height))
    with _moved(position):
        _draw(gl.LINES, color, _lathe(profile, max(sides, 3), _UPRIGHT, _CYLINDER_WIRES))


def _axes_along(direction: Vector3, last: Numbers) -> np.ndarray:
    first = Vector3Normalize(Vector3Perpendicular(direction))
    return np.array([first, Vector3Normalize(Vector3CrossProduct(first, direction)), last], np.float64)


@helper
def DrawCylinderEx(
    startPos: Numbers, endPos: Numbers, startRadius: float, endRadius: float, sides: int, color: Numbers
) -> None:
    direction, start, end = Vector3(*endPos) - startPos, (startRadius, 0), (endRadius, 1)
    if any(direction):
        axes = _axes_along(direction, direction)
        parts = [
            _lathe(profile, max(sides, 3), axes, cells)
            for profile, cells, is_drawn in (
                ((start, (0, 0)), _BASE, startRadius > 0),
                ((start, end), _TUBE_FACES, True),
                ((end, (0, 1)), _LID, endRadius > 0),
            )
            if is_drawn
        ]
        _draw(gl.TRIANGLES, color, np.concatenate(parts, axis=2) + tuple(startPos))


@helper
def DrawCylinderWiresEx(
    startPos: Numbers, endPos: Numbers, startRadius: float, endRadius: float, sides: int, color: Numbers
) -> None:
    direction, profile = Vector3(*endPos) - startPos, ((startRadius, 0), (endRadius, 1))
    if any(direction):
        wires = _lathe(profile, max(sides, 3), _axes_along(direction, direction), _TUBE_WIRES)
        _draw(gl.LINES, color, wires + tuple(startPos))


def _capsule(ends: tuple[Numbers, Numbers], radius: float, slices: int, rings: int, cells: Sequence[Cells]) -> list:
    """The dome at the end, the dome at the start and, if those are apart, the tube between them."""
    span = Vector3(*ends[1]) - ends[0]
    direction, length = span if any(span) else Vector3(0, 1, 0), math.hypot(*span)
    axes, dome = _axes_along(direction, Vector3Normalize(direction)), _meridian(0, 90, rings, radius)
    profiles = [[(out, length + up) for out, up in dome], [(out, -up) for out, up in dome]]
    profiles += [[(radius, 0), (radius, length)]] * any(span)
    return [
        _lathe(part, max(slices, 3), axes, kind) + tuple(ends[0]) for part, kind in zip(profiles, cells, strict=False)
    ]


@helper
def DrawCapsule(startPos: Numbers, endPos: Numbers, radius: float, slices: int, rings: int, color: Numbers) -> None:
    cells = (_TUBE_FACES, _TUBE_FACES_REVERSED, _TUBE_FACES)
    _draw(gl.TRIANGLES, color, *_capsule((startPos, endPos), radius, slices, rings, cells))


@helper
def DrawCapsuleWires(
    startPos: Numbers, endPos: Numbers, radius: float, slices: int, rings: int, color: Numbers
) -> None:
    cells = (_DOME_WIRES, _DOME_WIRES, _WAIST_WIRES)
    _draw(gl.LINES, color, *_capsule((startPos, endPos), radius, slices, rings, cells))


@helper
def DrawPlane(centerPos: Numbers, size: Numbers, color: Numbers) -> None:
    width, length = size
    with _moved(centerPos, (width, 1, length)), blocks.block(gl.QUADS):
        blocks.set_color(color)
        emit("rlNormal3f", 0, 1, 0)
        blocks.add_vertices([(-0.5, 0, -0.5), (-0.5, 0, 0.5), (0.5, 0, 0.5), (0.5, 0, -0.5)])


@helper
def DrawGrid(slices: int, spacing: float) -> None:
    """Quads that face down, with one rlBegin and an rlEnd after each."""
    half = slices // 2
    edge = half * spacing
    emit("rlBegin", gl.QUADS)
    for strip in range(-half, half):
        pale = 0.75 if strip else 0.5
        for _ in range(4):
            emit("rlColor3f", 1, pale, pale)
        left, right = strip * spacing, (strip + 1) * spacing
        blocks.add_vertices([(left, 0, -edge), (right, 0, -edge), (right, 0, edge), (left, 0, edge)])
        emit("rlEnd")
