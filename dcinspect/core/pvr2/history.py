"""Pixel history: the renderer runs on one pixel, and its notes are put in the console's order."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from dcinspect.core.pvr2 import header
from dcinspect.core.pvr2.header import CONTROL, ISP, get
from dcinspect.core.pvr2.registers import HEIGHT, TILE, WIDTH
from dcinspect.core.pvr2.renderer import PUNCH_THROUGH_CHUNK, background_depth
from dcinspect.core.pvr2.ta import LISTS, clip_allows, list_row, tile_columns
from dcinspect.core.pvr2.tile import LAYERS
from dcinspect.core.pvr2.triangles import Bins, Fate

if TYPE_CHECKING:
    from dcinspect.core.pvr2.scene import RenderOptions, Scene

Color = tuple[int, int, int, int]
"""Red, green, blue and alpha."""
BACKGROUND = -1


class Outcome(StrEnum):
    DRAWN = "drawn"
    CULLED = "culled"
    SMALL = "too small"
    USER_CLIP = "user clip"
    OVERFLOW = "lost to overflow"
    DEPTH = "depth"
    COVERED = "covered"
    """It passed the depth test, but another fragment was shaded in its place."""
    ALPHA = "alpha"
    """It failed the alpha test, and so was blended with alpha 0."""
    AVERAGED = "averaged"
    """Not a fragment: the last step under FSAA, which joins the two samples."""


@dataclass(frozen=True)
class Fragment:
    """A fragment that the console never shades has no `texel`, `shaded`, `fogged` or `source`."""

    triangle: int
    """Its index in the scene's triangles, or BACKGROUND."""
    list: int
    fate: Outcome
    depth: float
    color: Color
    """What the tile holds afterwards. The last fragment's is the pixel's colour."""
    stored_depth: float | None = None
    """What its depth was tested against."""
    covered_by: int | None = None
    """The triangle that covered it, or that wrote the depth it failed against. That may be BACKGROUND."""
    texel: Color | None = None
    shaded: Color | None = None
    fogged: Color | None = None
    source: Color | None = None
    """What entered the blender, after the trilinear fade and the alpha test."""
    sample: int = 0
    """1 for the right of FSAA's two samples."""


class _Hit(NamedTuple):
    """A triangle whose edges hold the sample."""

    triangle: int
    list: int
    note: Any
    dropped: Outcome | None
    chunk: int


def history(scene: Scene, x: int, y: int, options: RenderOptions) -> list[Fragment]:
    """The background and then every fragment at a pixel. Outside the screen there are none."""
    if not (0 <= x < WIDTH and 0 <= y < HEIGHT):
        return []
    if not scene.registers.fsaa:
        return _sample_history(scene, x, y, options)
    left, right = (_sample_history(scene, 2 * x + sample, y, options) for sample in (0, 1))
    red, green, blue, alpha = (a + b >> 1 for a, b in zip(left[-1].color, right[-1].color, strict=True))
    mean = Fragment(BACKGROUND, header.OP, Outcome.AVERAGED, right[-1].depth, (red, green, blue, alpha))
    return [*left, *(replace(fragment, sample=1) for fragment in right), mean]


def _rgba(argb: int) -> Color:
    blue, green, red, alpha = int(argb).to_bytes(4, "little")
    return red, green, blue, alpha


def _hits(scene: Scene, x: int, y: int, options: RenderOptions) -> Iterator[_Hit]:
    triangles, bins, column, row = scene.triangles, scene.bins, x // TILE, y // TILE
    first_list = (row * tile_columns(scene.registers) + column) * len(LISTS)
    drawn, notes = scene.drawn(options), scene.draw(options, LAYERS, (x, y)).notes
    start, stop = bins.starts[[first_list, first_list + len(LISTS)]]
    for entry in (start + np.flatnonzero(notes["covered"][start:stop])).tolist():
        triangle = int(bins.triangles[entry])
        list_type = int(triangles["list"][triangle])
        place = entry - int(bins.starts[first_list + list_row(list_type)])
        yield _Hit(triangle, list_type, notes[entry], None, place // PUNCH_THROUGH_CHUNK)

    # Triangles that never reach this tile's depth test are drawn on their own, to learn which hold the sample.
    left, top, right, bottom = triangles["tiles"].T
    dropped = (left <= column) & (column <= right) & (top <= row) & (row <= bottom) & scene.shown(options)
    dropped &= np.isin(triangles["fate"], (Fate.DRAWN, Fate.CULLED, Fate.SMALL, Fate.USER_CLIP, Fate.OVERFLOW))
    listed = bins.triangles[start:stop]
    dropped[listed[drawn[listed]]] = False
    others = np.flatnonzero(dropped).astype(np.int32)
    starts = np.where(np.arange(len(bins.starts)) > first_list, len(others), 0).astype(np.int32)
    notes = scene.draw_bins(Bins(starts, others), dropped, LAYERS, (x, y)).notes
    for entry in np.flatnonzero(notes["covered"]).tolist():
        triangle = int(others[entry])
        list_type = int(triangles["list"][triangle])
        earlier = listed[(listed < triangle) & (triangles["list"][listed] == list_type)]
        reason = _why_dropped(scene, triangle, column, row)
        yield _Hit(triangle, list_type, notes[entry], reason, len(earlier) // PUNCH_THROUGH_CHUNK)


def _why_dropped(scene: Scene, index: int, column: int, row: int) -> Outcome:
    triangle = scene.triangles[index]
    if not clip_allows(scene.strips[triangle["strip"]], column, row):
        return Outcome.USER_CLIP
    if triangle["records"][2] >= scene.usage.lost_from[list_row(triangle["list"]), row, column]:
        return Outcome.OVERFLOW
    return Outcome.SMALL if triangle["fate"] == Fate.SMALL else Outcome.CULLED


def _order(hit: _Hit, autosort: bool) -> tuple[float, ...]:
    depth = float(np.nan_to_num(hit.note["depth"]))  # A NaN would leave the others unsorted.
    if hit.list == header.PT:
        return list_row(hit.list), hit.chunk, -depth, -hit.triangle
    return list_row(hit.list), depth if autosort and hit.list == header.TR else 0, hit.triangle


def _sample_history(scene: Scene, x: int, y: int, options: RenderOptions) -> list[Fragment]:
    autosort = bool(scene.registers.autosort)
    hits = sorted(_hits(scene, x, y, options), key=lambda hit: _order(hit, autosort))
    opaque = next((h.triangle for h in hits if h.list == header.OP and not h.dropped and h.note["blended"]), None)
    color, depth = (*_rgba(scene.registers.bg_color)[:3], 255), background_depth(scene.registers)
    fate = Outcome.DRAWN if opaque is None else Outcome.COVERED
    fragments = [Fragment(BACKGROUND, header.OP, fate, depth, color, covered_by=opaque)]
    writers, punched = {depth: BACKGROUND}, None
    for triangle, list_type, note, dropped, _ in hits:
        words, depth = scene.ta[scene.triangles["header"][triangle]], float(note["depth"])
        details: dict[str, Any] = {} if dropped else {"stored_depth": float(note["stored_depth"])}
        if dropped:
            fate = dropped
        elif not note["passed_depth"]:
            fate, details["covered_by"] = Outcome.DEPTH, writers.get(details["stored_depth"])
        elif not note["blended"]:
            fate, details["covered_by"] = Outcome.COVERED, opaque if list_type == header.OP else punched
        else:
            fate = Outcome.ALPHA if list_type == header.PT and not note["solid"] else Outcome.DRAWN
            color = _rgba(note["result"])
            details |= {stage: _rgba(note[stage]) for stage in ("shaded", "fogged", "source")}
            details["texel"] = _rgba(note["texel"]) if get(header.TEXTURED, words[CONTROL]) else None
        if list_type == header.PT:
            if fate == Outcome.DRAWN:
                writers[depth] = punched = triangle
        elif fate in (Outcome.DRAWN, Outcome.COVERED) and not (autosort and list_type == header.TR):
            writers |= {} if get(header.NO_DEPTH_WRITE, words[ISP]) else {depth: triangle}
        fragments.append(Fragment(triangle, list_type, fate, depth, color, **details))
    return fragments
