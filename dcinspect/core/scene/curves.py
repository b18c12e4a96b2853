"""raylib's round 2D shapes: circles, rings, ellipses, regular polygons and rounded rectangles. Angles are degrees."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

from dcinspect.core import gl
from dcinspect.core.scene import blocks
from dcinspect.core.scene.blocks import ANTICLOCKWISE, BOTTOM_LEFT, BOTTOM_RIGHT, TOP_LEFT, TOP_RIGHT
from dcinspect.core.scene.recording import helper
from dcinspect.core.scene.shapes import DrawRectangleLinesEx, DrawRectangleRec, whole
from dcinspect.core.scene.sprites import Point, corners_of
from dcinspect.core.scene.structs import Numbers

Quad = tuple[Sequence[Numbers], Sequence[int]]
CIRCLE_SEGMENTS = 36
_TOLERANCE = 0.5
"""How far a chord may be from its arc, in pixels, where the caller leaves the number of segments open."""
_SMALLEST_RADIUS = 0.1
_CLOCKWISE = (TOP_LEFT, TOP_RIGHT, BOTTOM_RIGHT, BOTTOM_LEFT)
_ODD_SLICE = (TOP_LEFT, BOTTOM_RIGHT, BOTTOM_LEFT, TOP_RIGHT)
_RING_SLICE = (BOTTOM_LEFT, TOP_LEFT, TOP_RIGHT, BOTTOM_RIGHT)
_FRAME_SLICE = (BOTTOM_LEFT, TOP_LEFT, BOTTOM_RIGHT, TOP_RIGHT)


def arc(center: Numbers, radii: Point, start: float, end: float, segments: int) -> list[Point]:
    """The `segments` + 1 points along part of an ellipse."""
    x, y = center
    angles = (math.radians(start + (end - start) * step / max(segments, 1)) for step in range(segments + 1))
    return [(x + math.cos(angle) * radii[0], y + math.sin(angle) * radii[1]) for angle in angles]


def _smooth_segments(radius: float) -> int:
    """Segments for a whole circle, or 0 for one too small to tell."""
    cosine = 2 * (1 - _TOLERANCE / radius) ** 2 - 1
    return math.ceil(math.tau / math.acos(cosine)) if cosine < 1 else 0


def _sector(center: Numbers, radius: float, start: float, end: float, segments: int) -> list[Point]:
    """An arc with at least one segment for each quarter turn; fewer asks for a smooth one."""
    radius, (start, end) = radius if radius > 0 else _SMALLEST_RADIUS, sorted((start, end))
    fewest = math.ceil((end - start) / 90)
    if segments < fewest:
        segments = int((end - start) * _smooth_segments(radius) / 360) or fewest
    return arc(center, (radius, radius), start, end, segments)


def _slices(center: Numbers, rim: list[Point]) -> Iterator[Quad]:
    """A fan with two segments to a quad. An odd one is a quad with the centre twice."""
    for first in range(0, len(rim) - 2, 2):
        yield (center, rim[first + 2], rim[first + 1], rim[first]), _CLOCKWISE
    if len(rim) % 2 == 0:
        yield (center, rim[-1], rim[-2], center), _ODD_SLICE


@helper
def DrawCircleSector(
    center: Numbers, radius: float, startAngle: float, endAngle: float, segments: int, color: Numbers
) -> None:
    blocks.draw_patch_quads(color, _slices(center, _sector(center, radius, startAngle, endAngle, segments)))


@helper
def DrawCircleSectorLines(
    center: Numbers, radius: float, startAngle: float, endAngle: float, segments: int, color: Numbers
) -> None:
    rim = _sector(center, radius, startAngle, endAngle, segments)
    blocks.draw_plain(gl.LINES, color, (center, rim[0]), *pairwise(rim), (center, rim[-1]))


@helper
def DrawCircleV(center: Numbers, radius: float, color: Numbers) -> None:
    DrawCircleSector(center, radius, 0, 360, CIRCLE_SEGMENTS, color)


@helper
def DrawCircle(centerX: int, centerY: int, radius: float, color: Numbers) -> None:
    DrawCircleV(whole(centerX, centerY), radius, color)


def _outline(center: Numbers, radii: Point) -> Iterator[tuple[Point, Point]]:
    return pairwise(arc(center, radii, 0, 360, CIRCLE_SEGMENTS))


@helper
def DrawCircleGradient(centerX: int, centerY: int, radius: float, inner: Numbers, outer: Numbers) -> None:
    center = whole(centerX, centerY)
    with blocks.block(gl.TRIANGLES):
        for start, end in _outline(center, (radius, radius)):
            for color, point in ((inner, center), (outer, end), (outer, start)):
                blocks.set_color(color)
                blocks.add_vertices([point])


@helper
def DrawCircleLinesV(center: Numbers, radius: float, color: Numbers) -> None:
    blocks.draw_plain(gl.LINES, color, chain(*_outline(center, (radius, radius))))


@helper
def DrawCircleLines(centerX: int, centerY: int, radius: float, color: Numbers) -> None:
    DrawCircleLinesV(whole(centerX, centerY), radius, color)


@helper
def DrawEllipse(centerX: int, centerY: int, radiusH: float, radiusV: float, color: Numbers) -> None:
    center = whole(centerX, centerY)
    blocks.draw_plain(
        gl.TRIANGLES, color, *((center, end, start) for start, end in _outline(center, (radiusH, radiusV)))
    )


@helper
def DrawEllipseLines(centerX: int, centerY: int, radiusH: float, radiusV: float, color: Numbers) -> None:
    chords = _outline(whole(centerX, centerY), (radiusH, radiusV))
    blocks.draw_plain(gl.LINES, color, *((end, start) for start, end in chords))


def _band(outer: list[Point], inner: list[Point], corners: Sequence[int]) -> Iterator[Quad]:
    for step in range(len(outer) - 1):
        yield (outer[step], inner[step], inner[step + 1], outer[step + 1]), corners


def _rims(center: Numbers, radii: Point, start: float, end: float, segments: int) -> tuple[list[Point], list[Point]]:
    outer = _sector(center, max(radii), start, end, segments)
    return outer, arc(center, (min(radii), min(radii)), min(start, end), max(start, end), len(outer) - 1)


@helper
def DrawRing(
    center: Numbers,
    innerRadius: float,
    outerRadius: float,
    startAngle: float,
    endAngle: float,
    segments: int,
    color: Numbers,
) -> None:
    if startAngle != endAngle:
        outer, inner = _rims(center, (innerRadius, outerRadius), startAngle, endAngle, segments)
        is_hollow = min(innerRadius, outerRadius) > 0
        blocks.draw_patch_quads(color, _band(outer, inner, _RING_SLICE) if is_hollow else _slices(center, outer))


@helper
def DrawRingLines(
    center: Numbers,
    innerRadius: float,
    outerRadius: float,
    startAngle: float,
    endAngle: float,
    segments: int,
    color: Numbers,
) -> None:
    if startAngle == endAngle:
        return
    if min(innerRadius, outerRadius) <= 0:
        DrawCircleSectorLines(center, max(innerRadius, outerRadius), startAngle, endAngle, segments, color)
        return
    outer, inner = _rims(center, (innerRadius, outerRadius), startAngle, endAngle, segments)
    chords = [outside + inside for outside, inside in zip(pairwise(outer), pairwise(inner), strict=True)]
    blocks.draw_plain(gl.LINES, color, (outer[0], inner[0]), *chords, (outer[-1], inner[-1]))


def _polygon(center: Numbers, sides: int, radius: float, rotation: float) -> list[Point]:
    return arc(center, (radius, radius), rotation, rotation + 360, max(sides, 3))


@helper
def DrawPoly(center: Numbers, sides: int, radius: float, rotation: float, color: Numbers) -> None:
    edges = pairwise(_polygon(center, sides, radius, rotation))
    blocks.draw_patch_quads(color, (((center, end, start, center), ANTICLOCKWISE) for start, end in edges))


@helper
def DrawPolyLines(center: Numbers, sides: int, radius: float, rotation: float, color: Numbers) -> None:
    blocks.draw_plain(gl.LINES, color, *pairwise(_polygon(center, sides, radius, rotation)))


@helper
def DrawPolyLinesEx(
    center: Numbers, sides: int, radius: float, rotation: float, lineThick: float, color: Numbers
) -> None:
    # raylib converts the half angle to radians twice, so the frame is a little thicker than the geometry would give.
    hole = radius - lineThick * math.cos(math.radians(math.pi / max(sides, 3)))
    outer, inner = (_polygon(center, sides, size, rotation) for size in (radius, hole))
    blocks.draw_patch_quads(color, _band(outer, inner, _FRAME_SLICE))


def _corner_arcs(rec: Numbers, inset: float, radius: float, segments: int) -> list[tuple[Point, list[Point]]]:
    """Each corner's centre and arc, clockwise from the top left."""
    x, y, width, height = rec
    left, top, right, bottom = x + inset, y + inset, x + width - inset, y + height - inset
    centers = {180: (left, top), 270: (right, top), 0: (right, bottom), 90: (left, bottom)}
    return [(at, arc(at, (radius, radius), angle, angle + 90, segments)) for angle, at in centers.items()]


@helper
def DrawRectangleRounded(rec: Numbers, roundness: float, segments: int, color: Numbers) -> None:
    """Four fans, then the top, right, bottom, left and middle rectangles."""
    x, y, width, height = rec
    if roundness <= 0 or min(width, height) < 1:
        DrawRectangleRec(rec, color)
        return
    radius = min(width, height) * min(roundness, 1) / 2
    if segments < 4:
        segments = _smooth_segments(radius) // 4 or 4
    rounded = _corner_arcs(rec, radius, radius, segments)
    (left, top), _, (right, bottom), _ = (center for center, _ in rounded)
    fans = [_slices(center, rim) for center, rim in rounded]
    rectangles = (
        corners_of(left, y, right, top),
        [(x + width, top), (right, top), (right, bottom), (x + width, bottom)],
        corners_of(left, bottom, right, y + height),
        corners_of(x, top, left, bottom),
        corners_of(left, top, right, bottom),
    )
    blocks.draw_patch_quads(color, chain(*fans, ((points, ANTICLOCKWISE) for points in rectangles)))


@helper
def DrawRectangleRoundedLinesEx(
    rec: Numbers, roundness: float, segments: int, lineThick: float, color: Numbers
) -> None:
    """The frame lies outside the rectangle: its corners first, then its sides. Up to a pixel thick, it is lines."""
    (x, y, width, height), thick = rec, max(lineThick, 0)
    radius = min(width, height) * min(roundness, 1) / 2
    if roundness <= 0:
        DrawRectangleLinesEx((x - thick, y - thick, width + 2 * thick, height + 2 * thick), thick, color)
    if radius <= 0:
        return
    if segments < 4:
        segments = _smooth_segments(radius) // 2 or 4
    outer, inner = ([rim for _, rim in _corner_arcs(rec, radius, size, segments)] for size in (radius + thick, radius))
    outer_sides, inner_sides = (
        [[rim[-1], after[0]] for rim, after in pairwise(rims + rims[:1])] for rims in (outer, inner)
    )
    if thick <= 1:
        blocks.draw_plain(gl.LINES, color, *chain(*map(pairwise, outer)), *outer_sides)
        return
    bands = zip(outer + outer_sides, inner + inner_sides, strict=True)
    blocks.draw_patch_quads(color, chain(*(_band(outside, inside, ANTICLOCKWISE) for outside, inside in bands)))


@helper
def DrawRectangleRoundedLines(rec: Numbers, roundness: float, segments: int, color: Numbers) -> None:
    DrawRectangleRoundedLinesEx(rec, roundness, segments, 1, color)
