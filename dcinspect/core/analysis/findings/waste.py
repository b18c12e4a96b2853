"""Advice on work that leaves no mark, or that another list would do more cheaply. These rules render the frame."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import takewhile

import numpy as np

from dcinspect.core.analysis.findings.evidence import (
    WORTH_SAYING_MS,
    grouped,
    header_values,
    in_pass,
    mesh_strips,
)
from dcinspect.core.analysis.findings.finding import ADVICE, Fault, rule
from dcinspect.core.analysis.places import place, places_of
from dcinspect.core.frame.frame import Frame
from dcinspect.core.frame.render_pass import RenderPass
from dcinspect.core.gldc.events import Event
from dcinspect.core.pvr2 import header
from dcinspect.core.pvr2.history import Fragment, Outcome
from dcinspect.core.pvr2.registers import HEIGHT, WIDTH
from dcinspect.core.pvr2.scene import RenderOptions
from dcinspect.core.pvr2.triangles import Fate
from dcinspect.core.words import plural

_MOST_HISTORIES = 3
_BEFORE_PIXELS = {
    Fate.CULLED: ("it faces away and is culled", "Check its winding, or skip it."),
    Fate.SMALL: ("it is too small to draw", "Skip it at this distance."),
    Fate.OFF_SCREEN: ("it is off screen", "Cull it against the view before drawing: GLdc does not."),
    Fate.USER_CLIP: ("it is outside the scissor", "Skip it."),
}
_REASONS = (
    ("it is behind the near plane", "Cull it against the view before drawing: GLdc does not."),
    ("its list has too few records for GLdc to send", "Draw at least three vertices."),
    ("it covers no pixel's centre", "Skip it, or make it larger."),
    ("it fails the depth test", "Skip it while it is hidden, or check its depth and the depth function."),
    ("its alpha is too low to show", "Skip it while it is transparent."),
    ("it is covered", "Skip it while it is hidden."),
    *_BEFORE_PIXELS.values(),
)
_NEAR_CLIPPED, _NOT_SENT, _NO_SAMPLE, _DEPTH, _ALPHA, _COVERED = range(6)
_OTHER_RULES = -1


def _by_submission(frame: Frame, render_pass: RenderPass, values: np.ndarray) -> np.ndarray:
    """The sum of a value of each triangle."""
    return np.bincount(render_pass.triangle_submissions, values, len(frame.submissions))


@rule("opaque-in-translucent", ADVICE)
def opaque_in_translucent(frame: Frame) -> Iterator[Fault]:
    """TR draws whose alpha is always 255 (move to OP), or only 0 and 255 (move to PT)."""
    table = frame.submissions.table
    factors = header_values(frame, header.SOURCE_FACTOR), header_values(frame, header.DESTINATION_FACTOR)
    blended = (table["list"] == header.TR) & (factors[0] == header.SRC_ALPHA) & (factors[1] == header.INV_SRC_ALPHA)
    for render_pass in frame.passes:
        if not (blended & in_pass(frame, render_pass.index)).any():
            continue
        counts, pixel_ms = render_pass.scene.statistics.triangles, frame.cost.pixel_ms(render_pass)
        solid, binary = (
            _by_submission(frame, render_pass, ~counts[name]) == 0 for name in ("always_solid", "solid_or_clear")
        )
        # OP and PT shade only what shows, and OP spares the background too. A cut-out's holes are still shaded.
        spared = np.where(
            solid[render_pass.triangle_submissions], counts["shaded"], counts["contributed"] - counts["visible"]
        )
        savings = _by_submission(frame, render_pass, spared * pixel_ms)
        movable = np.flatnonzero(blended & binary & (_by_submission(frame, render_pass, counts["shaded"]) > 0))
        names, places = places_of(frame, table["first_call"][movable])
        for group in grouped(np.arange(len(movable)), places, solid[movable].astype(int)):
            draws = movable[group]
            if savings[draws].sum() >= WORTH_SAYING_MS:
                alpha, advice = (
                    "always 255",
                    "Call rlDisableColorBlend() around it, so that it goes to the opaque list.",
                )
                if not solid[draws[0]]:
                    alpha, advice = (
                        "only 0 or 255",
                        "Turn blending off and GL_ALPHA_TEST on, for the punch-through list.",
                    )
                message = f"{names[places[group[0]]]} is in the translucent list, though its alpha is {alpha}."
                advice += f" {_order_warning(render_pass, draws)}"
                yield Fault(message, advice, table["first_call"][draws], draws, saving_ms=float(savings[draws].sum()))


def _leaves_no_pixel(frame: Frame, render_pass: RenderPass) -> np.ndarray:
    """A mask of submissions. One that is on top nowhere may still show through another, or hide one by its depth."""
    scene, counts = render_pass.scene, render_pass.scene.statistics.triangles
    unseen = in_pass(frame, render_pass.index) & (_by_submission(frame, render_pass, counts["visible"]) == 0)
    reached = counts["covered"] > counts["failed_depth"]
    suspects = unseen[render_pass.triangle_submissions] & reached
    if suspects.any():
        hidden = unseen[render_pass.record_submission[scene.strips["last"]]]
        changed = (scene.render(RenderOptions(hidden=hidden)).image != render_pass.image).any(axis=2)
        summed = np.pad(changed.cumsum(axis=0, dtype=np.int32).cumsum(axis=1), ((1, 0), (1, 0)))
        corners = _corners(render_pass, np.flatnonzero(suspects))
        (left, top), (right, bottom) = (
            np.floor(corners.min(axis=1)).astype(int).T,
            np.ceil(corners.max(axis=1)).astype(int).T,
        )
        matters = summed[bottom, right] - summed[top, right] - summed[bottom, left] + summed[top, left] > 0
        unseen[render_pass.triangle_submissions[suspects][matters]] = False
    return unseen


def _corners(render_pass: RenderPass, triangles: np.ndarray) -> np.ndarray:
    """(n, 3, 2), in pixels and within the screen."""
    corners = render_pass.ta[render_pass.scene.triangles["records"][triangles], header.X : header.Y + 1].view(
        np.float32
    )
    return np.clip(corners / (2 if render_pass.registers.fsaa else 1, 1), 0, (WIDTH, HEIGHT))


def _reasons(frame: Frame, render_pass: RenderPass) -> np.ndarray:
    """For each submission, an index into _REASONS: how far its best triangle got."""
    counts, fates = render_pass.scene.statistics.triangles, render_pass.scene.triangles["fate"]

    def any_triangle(mask: np.ndarray) -> np.ndarray:
        return _by_submission(frame, render_pass, mask) > 0

    events = frame.events.table
    short = np.isin(np.arange(len(frame.submissions)), events["first"][events["kind"] == Event.SHORT_LIST])
    passed, drawn = counts["covered"] > counts["failed_depth"], fates == Fate.DRAWN
    cases = [
        (any_triangle(passed & ((counts["shaded"] == 0) | (counts["contributed"] > 0))), _COVERED),
        (any_triangle(passed), _ALPHA),
        (any_triangle(counts["covered"] > 0), _DEPTH),
        *(
            (any_triangle(fates == fate) & ~any_triangle(drawn), _COVERED + 1 + n)
            for n, fate in enumerate(_BEFORE_PIXELS)
        ),
        (any_triangle(drawn), _NO_SAMPLE),
        (any_triangle(~drawn), _OTHER_RULES),
        (short, _NOT_SENT),
        (frame.submissions.table["record_count"] < 3, _OTHER_RULES),
    ]
    return np.select([mask for mask, _ in cases], [reason for _, reason in cases], _NEAR_CLIPPED)


def _history_within(render_pass: RenderPass, submission: int) -> tuple[int, int, int, list[Fragment]]:
    """The submission's largest triangle, the x and y of its middle, and that pixel's history."""
    own = np.flatnonzero(render_pass.triangle_submissions == submission)
    largest = own[render_pass.scene.statistics.triangles["covered"][own].argmax()]
    middle = _corners(render_pass, largest[None])[0].mean(axis=0)
    x, y = np.minimum(middle, (WIDTH - 1, HEIGHT - 1)).astype(int).tolist()
    return int(largest), x, y, render_pass.scene.history(x, y)


def _order_warning(render_pass: RenderPass, draws: np.ndarray) -> str:
    """What leaving the translucent list does to the order. It looks for an example at one pixel."""
    largest, _, _, fragments = _history_within(render_pass, draws[0])
    for fragment in reversed(list(takewhile(lambda each: each.triangle != largest, fragments))):
        is_under = fragment.list == header.TR and fragment.fate is Outcome.DRAWN
        if is_under and render_pass.triangle_submissions[fragment.triangle] not in draws:
            under = place(render_pass.frame.call(render_pass.triangle_calls[fragment.triangle]))
            return f"{under} lies under it and would then be drawn after it: move that too, or keep it behind by depth."
    return "It is then drawn before everything that stays translucent."


def _hidden_by(frame: Frame, render_pass: RenderPass, submission: int) -> str:
    """Who is in front, at the middle of the submission's largest triangle."""
    largest, x, y, fragments = _history_within(render_pass, submission)
    for fragment in fragments:
        if fragment.triangle == largest:
            other = render_pass.picture.ids[y, x] if fragment.fate is Outcome.DRAWN else fragment.covered_by
            if other is not None and other >= 0:
                return f", behind {place(frame.call(render_pass.triangle_calls[other]))}"
    return ""


@rule("invisible-draw", ADVICE)
def invisible_draw(frame: Frame) -> Iterator[Fault]:
    """A submission that leaves no pixel, and why."""
    table, histories = frame.submissions.table, 0
    for render_pass in frame.passes:
        why = _reasons(frame, render_pass)
        unseen = np.flatnonzero(_leaves_no_pixel(frame, render_pass) & (why != _OTHER_RULES) & ~mesh_strips(frame))
        if not len(unseen):
            continue
        names, places = places_of(frame, table["first_call"][unseen])
        spent = frame.cost.submission_ms + _by_submission(frame, render_pass, frame.cost.triangle_ms(render_pass))
        groups = sorted(
            grouped(np.arange(len(unseen)), places, why[unseen]), key=lambda group: -spent[unseen[group]].sum()
        )
        for group in groups:
            draws, (reason, advice) = unseen[group], _REASONS[why[unseen[group[0]]]]
            if why[draws[0]] in (_DEPTH, _COVERED) and (histories := histories + 1) <= _MOST_HISTORIES:
                reason += _hidden_by(frame, render_pass, draws[0])
            message = f"{names[places[group[0]]]} leaves no pixel in {plural(len(draws), 'submission')}: {reason}."
            yield Fault(message, advice, table["first_call"][draws], draws, saving_ms=float(spent[draws].sum()))
