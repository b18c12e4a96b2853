"""raylib's 2D shapes with straight sides: pixels, lines, rectangles and triangles.

Filled quads are textured with the white patch of the font, as raylib's are; the rest is untextured.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import chain, pairwise

from dcinspect.core import gl
from dcinspect.core.scene import blocks
from dcinspect.core.scene.recording import current, emit, helper
from dcinspect.core.scene.sprites import corners_of, turned_corners
from dcinspect.core.scene.structs import Numbers, Vector2

_CURVE_SEGMENTS = 24


def whole(*numbers: float) -> tuple[int, ...]:
    """What C makes of numbers passed for int parameters."""
    return tuple(map(int, numbers))


@helper
def DrawRectanglePro(rec: Numbers, origin: Numbers, rotation: float, color: Numbers) -> None:
    with blocks.textured_quads(current().state.shapes_texture):
        emit("rlNormal3f", 0, 0, 1)
        blocks.set_color(color)
        blocks.add_patch_quad(turned_corners(rec, origin, rotation))


@helper
def DrawRectangleRec(rec: Numbers, color: Numbers) -> None:
    DrawRectanglePro(rec, (0, 0), 0, color)


@helper
def DrawRectangleV(position: Numbers, size: Numbers, color: Numbers) -> None:
    DrawRectangleRec((*position, *size), color)


@helper
def DrawRectangle(posX: int, posY: int, width: int, height: int, color: Numbers) -> None:
    DrawRectangleRec(whole(posX, posY, width, height), color)


@helper
def DrawPixelV(position: Numbers, color: Numbers) -> None:
    DrawRectangleV(position, (1, 1), color)


@helper
def DrawPixel(posX: int, posY: int, color: Numbers) -> None:
    DrawRectangle(posX, posY, 1, 1, color)


@helper
def DrawRectangleGradientEx(rec: Numbers, col1: Numbers, col2: Numbers, col3: Numbers, col4: Numbers) -> None:
    """The colours go anticlockwise from the top left."""
    points = turned_corners(rec, (0, 0), 0)
    with blocks.textured_quads(current().state.shapes_texture):
        emit("rlNormal3f", 0, 0, 1)
        for corner, color in zip(blocks.ANTICLOCKWISE, (col1, col2, col3, col4), strict=True):
            blocks.set_color(color)
            blocks.add_patch_quad([points[corner]], [corner])


@helper
def DrawRectangleGradientV(posX: int, posY: int, width: int, height: int, top: Numbers, bottom: Numbers) -> None:
    DrawRectangleGradientEx(whole(posX, posY, width, height), top, bottom, bottom, top)


@helper
def DrawRectangleGradientH(posX: int, posY: int, width: int, height: int, left: Numbers, right: Numbers) -> None:
    DrawRectangleGradientEx(whole(posX, posY, width, height), left, left, right, right)


@helper
def DrawRectangleLines(posX: int, posY: int, width: int, height: int, color: Numbers) -> None:
    """Each side overshoots by half a pixel. Only the camera's zoom counts in that, not the scene's own matrices."""
    x, y, width, height = whole(posX, posY, width, height)
    top_left, *others = (Vector2(*corner) for corner in corners_of(x, y, x + width, y + height))
    overshoot = 0.5 / (current().state.zoom or math.nan)
    sides = pairwise([top_left, *reversed(others), top_left])
    directions = (Vector2(overshoot, 0), Vector2(0, overshoot), Vector2(-overshoot, 0), Vector2(0, -overshoot))
    ends = [(start - along, end + along) for (start, end), along in zip(sides, directions, strict=True)]
    blocks.draw_plain(gl.LINES, color, chain(*ends))


@helper
def DrawRectangleLinesEx(rec: Numbers, lineThick: float, color: Numbers) -> None:
    x, y, width, height = rec
    thick = min(width, height) / 2 if lineThick > min(width, height) else lineThick
    for top in (y, y + height - thick):
        DrawRectangleRec((x, top, width, thick), color)
    for left in (x, x + width - thick):
        DrawRectangleRec((left, y + thick, thick, height - 2 * thick), color)


@helper
def DrawLineV(startPos: Numbers, endPos: Numbers, color: Numbers) -> None:
    blocks.draw_plain(gl.LINES, color, (startPos, endPos))


@helper
def DrawLine(startPosX: int, startPosY: int, endPosX: int, endPosY: int, color: Numbers) -> None:
    DrawLineV(whole(startPosX, startPosY), whole(endPosX, endPosY), color)


@helper
def DrawLineStrip(points: Sequence[Numbers], pointCount: int, color: Numbers) -> None:
    if pointCount >= 2:
        blocks.draw_plain(gl.LINES, color, chain(*pairwise(points[:pointCount])))


def _aside(along: Vector2, thick: float) -> Vector2:
    return Vector2(-along.y, along.x) * (thick / 2 / (math.hypot(*along) or math.nan))


@helper
def DrawLineEx(startPos: Numbers, endPos: Numbers, thick: float, color: Numbers) -> None:
    start, end = Vector2(*startPos), Vector2(*endPos)
    along = end - start
    if any(along) and thick > 0:
        aside = _aside(along, thick)
        DrawTriangleStrip([start - aside, start + aside, end - aside, end + aside], 4, color)


@helper
def DrawLineBezier(startPos: Numbers, endPos: Numbers, thick: float, color: Numbers) -> None:
    """Even steps across, and a cubic ease up or down."""
    (x, y), (width, height) = startPos, Vector2(*endPos) - startPos
    shares = [step / _CURVE_SEGMENTS for step in range(_CURVE_SEGMENTS + 1)]
    path = [Vector2(x + width * t, y + height * (4 * t**3 if t < 0.5 else 1 - 4 * (1 - t) ** 3)) for t in shares]
    asides = [_aside(end - start, thick) for start, end in pairwise(path)]
    strip = [point + aside * side for point, aside in zip(path, asides[:1] + asides, strict=True) for side in (-1, 1)]
    DrawTriangleStrip(strip, len(strip), color)


@helper
def DrawTriangle(v1: Numbers, v2: Numbers, v3: Numbers, color: Numbers) -> None:
    """A quad with its second point twice. The points must go anticlockwise."""
    blocks.draw_patch_quads(color, [((v1, v2, v2, v3), blocks.ANTICLOCKWISE)])


@helper
def DrawTriangleLines(v1: Numbers, v2: Numbers, v3: Numbers, color: Numbers) -> None:
    DrawLineStrip([v1, v2, v3, v1], 4, color)


@helper
def DrawTriangleFan(points: Sequence[Numbers], pointCount: int, color: Numbers) -> None:
    if pointCount >= 3:
        with blocks.textured_quads(current().state.shapes_texture):
            blocks.set_color(color)
            for first, second in pairwise(points[1:pointCount]):
                blocks.add_patch_quad((points[0], first, second, second))


@helper
def DrawTriangleStrip(points: Sequence[Numbers], pointCount: int, color: Numbers) -> None:
    if pointCount >= 3:
        blocks.draw_plain(gl.TRIANGLES, color, blocks.strip_triangles(points[:pointCount]))


def CheckCollisionRecs(rec1: Numbers, rec2: Numbers) -> bool:
    (x1, y1, width1, height1), (x2, y2, width2, height2) = rec1, rec2
    return x1 < x2 + width2 and x2 < x1 + width1 and y1 < y2 + height2 and y2 < y1 + height1


def CheckCollisionPointRec(point: Numbers, rec: Numbers) -> bool:
    (point_x, point_y), (x, y, width, height) = point, rec
    return x <= point_x < x + width and y <= point_y < y + height
