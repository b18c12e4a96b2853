"""What follows from the PowerVR2's three lists, and from how it treats punch-through."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from dcinspect.core.analysis.findings.evidence import differing, grouped, in_pass, scene_with
from dcinspect.core.analysis.findings.finding import ERROR, WARNING, Fault, rule
from dcinspect.core.analysis.places import places_of
from dcinspect.core.frame.frame import Frame
from dcinspect.core.frame.render_pass import RenderPass
from dcinspect.core.pvr2 import header
from dcinspect.core.pvr2.header import ISP, TSP, bits, get
from dcinspect.core.pvr2.scene import RenderOptions
from dcinspect.core.pvr2.ta import LISTS
from dcinspect.core.words import plural

_FACTORS = bits(header.SOURCE_FACTOR, -1) | bits(header.DESTINATION_FACTOR, -1)
_BY_ALPHA = bits(header.SOURCE_FACTOR, header.SRC_ALPHA) | bits(header.DESTINATION_FACTOR, header.INV_SRC_ALPHA)


def _punch_through_draws(frame: Frame, render_pass: RenderPass) -> np.ndarray:
    return np.flatnonzero(in_pass(frame, render_pass.index) & (frame.submissions.table["list"] == header.PT))


@rule("pt-opaque-box", ERROR)
def pt_opaque_box(frame: Frame) -> Iterator[Fault]:
    """Punch-through texels that should vanish are painted: ONE/ZERO blending, or an alpha reference of 0."""
    for render_pass in frame.passes:
        ta, reference = render_pass.ta, render_pass.registers.pt_alpha_ref
        records = render_pass.header_records[
            get(header.LIST, ta[render_pass.header_records, header.CONTROL]) == header.PT
        ]
        unblended = records[ta[records, TSP] & _FACTORS != _BY_ALPHA]
        if not len(unblended) and (reference or not len(records)):
            continue
        mended = ta.copy()
        mended[unblended, TSP] = ta[unblended, TSP] & (0xFFFFFFFF ^ _FACTORS) | _BY_ALPHA
        right = scene_with(render_pass, mended, pt_alpha_ref=max(reference, 1))
        if not (boxes := differing(render_pass.image, right.render().image)).any():
            continue
        triangles = np.flatnonzero(right.statistics.triangles["failed_alpha"])
        if reference:
            cause = "The PowerVR2 blends a failed texel with alpha 0, and these headers do not blend by alpha"
            advice = "Use a GLdc that gives punch-through SRC_ALPHA and INV_SRC_ALPHA."
        else:
            cause = "The alpha reference is 0 and the PowerVR2 tests for >=, so no texel fails"
            advice = "Call glAlphaFunc(GL_GREATER, 0.5f), or any value from 1/255 up."
        yield Fault(
            f"{cause}: {plural(int(boxes.sum()), 'pixel')} that should be clear are painted.",
            advice,
            render_pass.triangle_calls[triangles],
            triangles={render_pass.index: triangles},
            pixels={render_pass.index: boxes},
            fix={"pt_blend": True},
        )


@rule("alpha-reference", WARNING)
def alpha_reference(frame: Frame) -> Iterator[Fault]:
    """Punch-through draws with no glAlphaFunc, or with two references in one scene."""
    table = frame.submissions.table
    for render_pass in frame.passes:
        draws, used = _punch_through_draws(frame, render_pass), render_pass.registers.pt_alpha_ref
        draws = draws[table["alpha_reference"][draws] != used]
        for group in grouped(draws, table["alpha_reference"][draws]):
            asked = table["alpha_reference"][group[0]]
            if asked < 0:
                message = f"Punch-through is drawn before any glAlphaFunc, so it is tested against {used}"
                message += ", taken here as the power-on value." if used == 255 else ", which a later call sets."
                advice = "Call glAlphaFunc(GL_GREATER, 0.5f) at start-up."
            else:
                message = (
                    f"Draws that ask for an alpha reference of {asked} get {used}: the last serves the whole scene."
                )
                advice = "Use one glAlphaFunc value in each scene."
            yield Fault(message, advice, table["first_call"][group], group)


def _would_win(
    render_pass: RenderPass, under: np.ndarray, over: np.ndarray, depths: tuple[np.ndarray, ...]
) -> np.ndarray:
    """Whether each triangle `under` would pass its depth test if it came after the one `over` it."""
    triangles = render_pass.scene.triangles
    isp, punched = render_pass.ta[triangles["header"], ISP], triangles["list"] == header.PT
    compare = np.where(punched, header.GEQUAL, get(header.DEPTH_COMPARE, isp))[under]
    relation = np.select([depths[0] < depths[1], depths[0] > depths[1]], [header.LESS, header.GREATER], header.EQUAL)
    return (compare & relation != 0) | (get(header.NO_DEPTH_WRITE, isp)[over] == 1)


@rule("list-order", WARNING)
def list_order(frame: Frame) -> Iterator[Fault]:
    """A draw shows over a later one only because its list is drawn later."""
    table = frame.submissions.table
    for render_pass in frame.passes:
        lists = table["list"][in_pass(frame, render_pass.index)]
        for position, later in list(enumerate(LISTS))[1:]:
            if (np.maximum.accumulate(lists == later) & np.isin(lists, LISTS[:position])).any():
                yield from _out_of_order(frame, render_pass, position)


def _out_of_order(frame: Frame, render_pass: RenderPass, position: int) -> Iterator[Fault]:
    scene, before, upto = (
        render_pass.scene,
        RenderOptions(lists=LISTS[:position]),
        RenderOptions(lists=LISTS[: position + 1]),
    )
    lower, upper, order = scene.render(before), scene.render(upto), render_pass.triangle_submissions
    mask = (lower.ids >= 0) & (upper.ids != lower.ids) & (upper.ids == render_pass.picture.ids)
    mask &= differing(lower.image, upper.image)
    mask[mask] = order[lower.ids[mask]] > order[upper.ids[mask]]
    if not mask.any():
        return
    under, over = lower.ids[mask], upper.ids[mask]
    depths = scene.inspect(before).surface_depth[mask], scene.statistics.surface_depth[mask]
    # In call order the later draw would cover the other, or else fail behind it and not show through it.
    changes = _would_win(render_pass, under, over, depths) | ~scene.statistics.triangles["solid_or_clear"][over]
    pixels, under, over = np.flatnonzero(mask)[changes], under[changes], over[changes]
    calls = render_pass.triangle_calls
    names, places = places_of(frame, calls[np.concatenate([over, under])])
    for group in grouped(np.arange(len(pixels)), places[: len(pixels)], places[len(pixels) :]):
        first, area = group[0], np.zeros(mask.shape, bool)
        area.flat[pixels[group]] = True
        lists = [header.LIST_NAMES[scene.triangles["list"][side[first]]] for side in (over, under)]
        yield Fault(
            f"{names[places[first]]} ({lists[0]}) is called before {names[places[len(pixels) + first]]} ({lists[1]})"
            f" but drawn after it, which changes {plural(len(group), 'pixel')} from desktop GL's picture.",
            "Draw opaque, then alpha-tested, then blended geometry, or put both draws in the same list.",
            [calls[over[first]], calls[under[first]]],
            triangles={render_pass.index: np.concatenate([over[group], under[group]])},
            pixels={render_pass.index: area},
        )
