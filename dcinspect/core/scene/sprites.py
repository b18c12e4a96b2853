"""raylib's textured quads: sprites, nine-patches and billboards."""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import pairwise

from dcinspect.core import gl
from dcinspect.core.scene.blocks import add_textured, block, set_color, textured_quads
from dcinspect.core.scene.colors import color_bytes
from dcinspect.core.scene.raymath.vectors import Vector3CrossProduct, Vector3Normalize, Vector3RotateByAxisAngle, unit
from dcinspect.core.scene.recording import emit, emit_run, helper
from dcinspect.core.scene.structs import Camera3D, Numbers, Texture2D, Vector3

NPATCH_NINE_PATCH, NPATCH_THREE_PATCH_VERTICAL, NPATCH_THREE_PATCH_HORIZONTAL = range(3)
Point = tuple[float, float]
_NO_OFFSET = (0, 0)
_SPRITE_START = ("rlSetTexture", "rlBegin", "rlColor4ub", "rlNormal3f")


@dataclass
class NPatchInfo:
    source: Numbers
    left: int
    top: int
    right: int
    bottom: int
    layout: int = NPATCH_NINE_PATCH


def corners_of(left: float, top: float, right: float, bottom: float) -> list[Point]:
    """Anticlockwise on the screen, from the top left."""
    return [(left, top), (left, bottom), (right, bottom), (right, top)]


def turned_corners(rectangle: Numbers, origin: Numbers, degrees: float) -> list[Point]:
    """The corners of a rectangle whose point `origin` is at its position, and which is turned about that."""
    (x, y, width, height), (origin_x, origin_y) = rectangle, origin
    if not degrees:
        return corners_of(x - origin_x, y - origin_y, x - origin_x + width, y - origin_y + height)
    sine, cosine = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
    offsets = corners_of(-origin_x, -origin_y, width - origin_x, height - origin_y)
    return [(x + dx * cosine - dy * sine, y + dx * sine + dy * cosine) for dx, dy in offsets]


def texcoords_of(texture: Texture2D, source: Numbers) -> list[Point]:
    x, y, width, height = source
    return corners_of(x / texture.width, y / texture.height, (x + width) / texture.width, (y + height) / texture.height)


@helper
def DrawTexturePro(
    texture: Texture2D, source: Numbers, dest: Numbers, origin: Numbers, rotation: float, tint: Numbers
) -> None:
    """A negative width or height in `source` mirrors the picture."""
    if not texture.id:
        return
    (u, v, across, down), (x, y, width, height) = source, dest
    emit_run(_SPRITE_START, texture.id, gl.QUADS, *color_bytes(tint), 0, 0, 1)
    add_textured(
        texcoords_of(texture, (u - min(across, 0), v - min(down, 0), across, down)),
        turned_corners((x, y, abs(width), abs(height)), origin, rotation),
    )
    emit_run(("rlEnd", "rlSetTexture"), 0)


@helper
def DrawTextureEx(texture: Texture2D, position: Numbers, rotation: float, scale: float, tint: Numbers) -> None:
    dest = (*position, texture.width * scale, texture.height * scale)
    DrawTexturePro(texture, (0, 0, texture.width, texture.height), dest, _NO_OFFSET, rotation, tint)


@helper
def DrawTextureV(texture: Texture2D, position: Numbers, tint: Numbers) -> None:
    DrawTextureEx(texture, position, 0, 1, tint)


@helper
def DrawTexture(texture: Texture2D, posX: int, posY: int, tint: Numbers) -> None:
    DrawTextureEx(texture, (int(posX), int(posY)), 0, 1, tint)


@helper
def DrawTextureRec(texture: Texture2D, source: Numbers, position: Numbers, tint: Numbers) -> None:
    _, _, width, height = source
    DrawTexturePro(texture, source, (*position, width, height), _NO_OFFSET, 0, tint)


def place(position: Numbers, origin: Numbers, degrees: float) -> None:
    """Push a matrix that puts `origin` at `position` and turns about it."""
    origin_x, origin_y = origin
    emit("rlPushMatrix")
    emit("rlTranslatef", *position, 0)
    emit("rlRotatef", degrees, 0, 0, 1)
    emit("rlTranslatef", -origin_x, -origin_y, 0)


def _bands(start: float, length: float, size: float, borders: Point | None) -> list[tuple[Point, Point]]:
    """A patch's slices along one axis: their two edges, each as (place on the screen, place in the source)."""
    start -= min(length, 0)
    if borders is None:
        return [((0, start), (length, start + length))]
    size = size if size >= 1 else 0
    first, last = borders
    has_middle = size > first + last
    if not has_middle:
        first = size * first / ((first + last) or 1)
        last = size - first
    edges = [(0, start), (first, start + first), (size - last, start + length - last), (size, start + length)]
    return list(pairwise(edges))[:: 1 if has_middle else 2]


@helper
def DrawTextureNPatch(
    texture: Texture2D, nPatchInfo: NPatchInfo, dest: Numbers, origin: Numbers, rotation: float, tint: Numbers
) -> None:
    if not texture.id:
        return
    info, (u, v, across, down), (x, y, width, height) = nPatchInfo, nPatchInfo.source, dest
    columns = _bands(u, across, width, None if info.layout == NPATCH_THREE_PATCH_VERTICAL else (info.left, info.right))
    rows = _bands(v, down, height, None if info.layout == NPATCH_THREE_PATCH_HORIZONTAL else (info.top, info.bottom))
    emit("rlSetTexture", texture.id)
    place((x, y), origin, rotation)
    with block(gl.QUADS):
        set_color(tint)
        emit("rlNormal3f", 0, 0, 1)
        for top, bottom in rows:
            for left, right in columns:
                corners = ((left, bottom), (right, bottom), (right, top), (left, top))
                add_textured(
                    [(column[1] / texture.width, row[1] / texture.height) for column, row in corners],
                    [(column[0], row[0]) for column, row in corners],
                )
    emit("rlPopMatrix")
    emit("rlSetTexture", 0)


@helper
def DrawBillboardPro(
    camera: Camera3D,
    texture: Texture2D,
    source: Numbers,
    position: Numbers,
    up: Numbers,
    size: Numbers,
    origin: Numbers,
    rotation: float,
    tint: Numbers,
) -> None:
    """A negative size mirrors the picture and the origin, and keeps the quad facing the camera."""
    (u, v, across, down), (width, height), (origin_x, origin_y) = source, size, origin
    if width < 0:
        u, across, origin_x = u + width, -across, -origin_x
    if height < 0:
        v, down, origin_y = v + height, -down, -origin_y
    right = unit(Vector3CrossProduct(camera.up, Vector3(*camera.position) - camera.target)) * abs(width)
    upward = Vector3(*up) * abs(height)
    first = -(Vector3Normalize(right) * origin_x + Vector3Normalize(upward) * origin_y)
    points = [first, first + right, first + right + upward, first + upward]
    if rotation:
        axis = Vector3CrossProduct(right, upward)
        points = [Vector3RotateByAxisAngle(point, axis, math.radians(rotation)) for point in points]
    top_left, *others = texcoords_of(texture, (u, v, across, down))
    with textured_quads(texture.id):
        set_color(tint)
        add_textured([*others, top_left], [point + position for point in points])


@helper
def DrawBillboardRec(
    camera: Camera3D, texture: Texture2D, source: Numbers, position: Numbers, size: Numbers, tint: Numbers
) -> None:
    DrawBillboardPro(camera, texture, source, position, (0, 1, 0), size, [side / 2 for side in size], 0, tint)


@helper
def DrawBillboard(camera: Camera3D, texture: Texture2D, position: Numbers, scale: float, tint: Numbers) -> None:
    size = (scale * texture.width / texture.height, scale)
    DrawBillboardRec(camera, texture, (0, 0, texture.width, texture.height), position, size, tint)
