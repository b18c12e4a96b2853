"""The Fog pane: the table as a curve, the picked pixel on it, this frame's requests, and what early writes can do."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

import numpy as np

from dcinspect.core.analysis import fog, overlays
from dcinspect.core.analysis.overlays import Key, Overlay, Subject
from dcinspect.core.frame.frame import Frame
from dcinspect.core.frame.render_pass import RenderPass
from dcinspect.core.gldc.journal import FogEntry, FogStep
from dcinspect.core.progress import Progress
from dcinspect.core.pvr2.fog import density_of
from dcinspect.core.pvr2.registers import HEIGHT, WIDTH
from dcinspect.core.words import plural
from dcinspect.ui import theme
from dcinspect.ui.model import Change, ViewModel
from dcinspect.ui.panes.base import Pane
from dcinspect.ui.shown import Shown
from dcinspect.ui.widgets.boxes import column, split
from dcinspect.ui.widgets.controls import Chooser
from dcinspect.ui.widgets.fog_curve import Curve, FogCurve
from dcinspect.ui.widgets.image_view import ImageView
from dcinspect.ui.widgets.picture_notes import Legend
from dcinspect.ui.widgets.report import Report, ReportView, Span, Text
from dcinspect.ui.widgets.table import Cell, Column, Row, Table
from dcinspect.ui.worker import Lane

AMOUNT, PICTURE, WORST_CASE, BEFORE, CHANGED = VIEWS = (
    "Fog amount",
    "Picture",
    "Scene before: worst case",
    "Scene before: as meant",
    "Scene before: pixels that can change",
)
_FATE_COLORS = {
    FogStep.APPLIED: theme.REASON_COLORS["matrix"],
    FogStep.WRITTEN: theme.REASON_COLORS["texture"],
    FogStep.LOST: theme.REASON_COLORS["state"],
    FogStep.QUEUED: theme.NEUTRAL_COLOR,
}
_WHITE = np.full(3, 255, np.uint8)
_RACE_KEYS = [Key(theme.SERIES_COLORS[0], "as meant"), Key(theme.SERIES_COLORS[1], "written early (dashed)")]
_COLUMNS = (
    Column("Call", 6, numeric=True, tip="Where the request was made, counted from the frame's first call."),
    Column("Request", 33),
    Column("What became of it"),
)


class _Content(NamedTuple):
    render_pass: RenderPass
    overlay: Overlay | None
    curve: Curve
    point: fog.PixelFog | None
    facts: list[tuple[str, Text]]


class FogPane(Pane):
    watches = Change.FRAME | Change.PASS | Change.SELECTION | Change.THEME

    def __init__(self, model: ViewModel) -> None:
        super().__init__(model)
        self.content: _Content | None = None
        self.race: fog.Race | None = None
        self._hazard: Text = ""
        self._requests: list[FogEntry] = []
        self._listed: Frame | None = None
        self.chooser = Chooser("Picture", "What the picture shows.", VIEWS[:2])
        self.view, self.legend, self.curve = ImageView("The fog's picture"), Legend(), FogCurve()
        self.report, self.table = ReportView("Fog registers"), Table("Fog requests", _COLUMNS)
        self.report.document().setDocumentMargin(3)
        self.add_bar(self.chooser, None)
        upper = split(column(self.view, self.legend, stretch=self.view), self.curve, (1, 1))
        lower = split(self.report, self.table, (1, 1), vertical=True)
        self.body.addWidget(split(upper, lower, (3, 2), vertical=True), 1)
        self.chooser.activated.connect(self._change_view)
        self.view.picked.connect(self._pick)
        self.report.followed.connect(self._show_worst_case)
        self.table.chosen.connect(self._select_request)

    def refresh(self, shown: Shown, change: Change) -> None:
        frame = shown.frame
        if change & Change.THEME:
            self.curve.retheme()
        if change & Change.FRAME:
            self._listed = frame
            self._requests = requests = fog.request_fates(frame)
            self.table.set_rows(len(requests), lambda row: _request_row(frame, requests[row]))
            if not fog.early_writes(frame):
                self.race, self._hazard = None, ""
            self.ask(partial(_race_in, frame), self._take_race, key="race", lane=Lane.BACKGROUND)
        self._ask_for_content(shown)

    def _ask_for_content(self, shown: Shown) -> None:
        with_overlay = self.chooser.currentText() == AMOUNT
        self.ask(partial(_describe, shown.render_pass, self.model.pixel, with_overlay), self._take_content)

    def _take_content(self, content: _Content) -> None:
        self.content = content
        self._show()

    def _take_race(self, found: tuple[fog.Race | None, Text]) -> None:
        self.race, self._hazard = found
        current, names = self.chooser.currentIndex(), VIEWS if self.race else VIEWS[:2]
        self.chooser.set_items(names, current if current < len(names) else VIEWS.index(PICTURE))
        self._show()

    def _change_view(self) -> None:
        if self.model.shown is not None:
            self._ask_for_content(self.model.shown)

    def _show_worst_case(self) -> None:
        self.chooser.setCurrentText(WORST_CASE)
        self._show()

    def _show(self) -> None:
        content, race, choice, shown = self.content, self.race, self.chooser.currentText(), self.model.shown
        if content is None or shown is None:
            return
        report = Report()
        if self._hazard:
            report.paragraph(self._hazard)
        report.facts(content.facts + ([] if self._requests else [("Requests", "None in this frame.")]))
        self.report.set_report(report)
        self.table.setVisible(bool(self._requests))
        self.legend.set_overlay(overlay := content.overlay if choice == AMOUNT else None)
        if race is not None and choice in VIEWS[2:]:
            pictures = {WORST_CASE: race.image, BEFORE: race.victim.image}
            self.view.set_image(pictures[choice] if choice in pictures else race.changed[..., None] * _WHITE)
            self.view.set_marks(None)
            self.legend.set_keys("Curves:", _RACE_KEYS)
            farthest = 1.15 * max(fog.reach(race.registers), fog.reach(race.victim.registers))
            self.curve.set_curves(fog.curve(race.victim.registers, farthest), fog.curve(race.registers, farthest), None)
        else:
            self.view.set_image(overlay.image if overlay else content.render_pass.image)
            self.view.set_marks(self.model.pixel)
            self.curve.set_curves(content.curve, None, content.point)

    def _pick(self, x: int, y: int) -> None:
        if self.chooser.currentText() in VIEWS[:2] and (shown := self.model.shown) is not None:
            self.model.select(lambda frame: shown.render_pass.pick(x, y), pixel=(x, y))

    def _select_request(self, row: int) -> None:
        if self._listed is not None and self.shown_with(self._listed):
            self.model.show_call(self._requests[row].request)


def _scene_words(render_pass: RenderPass) -> str:
    return "the screen" if render_pass.target is None else f"pass {render_pass.index}"


def _request_row(frame: Frame, entry: FogEntry) -> Row:
    at, scene = f"call {entry.call - frame.first_call:,}", _scene_words(frame.passes[entry.render_pass])
    fate = {
        FogStep.APPLIED: f"Queued; applied at {at}, for {scene}",
        FogStep.LOST: f"Queued; lost at {at}, to a later request",
        FogStep.WRITTEN: "Written at once" + (", changing nothing" if entry.before[:3] == entry.after[:3] else ""),
        FogStep.QUEUED: "Queued",
    }[entry.step]
    request = str(frame.call(entry.request))
    shorter = Cell(request.removeprefix("glKosQueueFog"), tip=request)
    return entry.request - frame.first_call, shorter, Cell(fate, _FATE_COLORS[entry.step])


def _describe(render_pass: RenderPass, pixel: tuple[int, int] | None, with_overlay: bool, _: Progress) -> _Content:
    registers, fogged = render_pass.registers, fog.fogged_triangles(render_pass)
    point = fog.pixel_fog(render_pass, *pixel) if pixel else None
    farthest = 1.15 * max(fog.reach(registers), point.distance if point and point.fogged else 0)
    color, far = registers.fog_color & 0xFFFFFF, density_of(registers)
    values: list[str | Span] = [
        Span(f"RGB {', '.join(map(str, color.to_bytes(3, 'big')))}", swatch=f"#{color:06x}"),
        f"; density {far:.4g} ",
        Span(f"(0x{registers.fog_density:04X})", dim=True, tip="The distance at which the table ends."),
        f"; fog is on for {np.count_nonzero(fogged):,} of {plural(len(fogged), 'triangle')}",
    ]
    if fogged.any() and not registers.fog_table.any():
        values.append(Span(", but the table is all zeros", warning=True))
    facts: list[tuple[str, Text]] = [(_scene_words(render_pass).removeprefix("the ").capitalize(), values)]
    overlay = overlays.fog(Subject(render_pass, render_pass.picture)) if with_overlay else None
    facts.append(("Pixel", _pixel_words(pixel, point)))
    return _Content(render_pass, overlay, fog.curve(registers, farthest), point, facts)


def _pixel_words(pixel: tuple[int, int] | None, point: fog.PixelFog | None) -> Text:
    if pixel is None:
        return Span("Click the picture to mark a pixel on the curve.", dim=True)
    if point is None:
        return f"{pixel[0]}, {pixel[1]} is the background, which is never fogged."
    amount = f"takes {point.share:.0%} of the fog colour" if point.fogged else "is drawn with fog off"
    return f"{pixel[0]}, {pixel[1]} is at distance {point.distance:.4g}, and {amount}."


def _race_in(frame: Frame, progress: Progress) -> tuple[fog.Race | None, Text]:
    race = fog.worst_race(frame, progress)
    if race is None:
        unknown = fog.early_writes(frame) and frame.capture.trace.prologue
        return None, "Fog is written at once, but the frame before is not in this saved range." if unknown else ""
    victim, count = race.victim, int(np.count_nonzero(race.changed))
    scene = _scene_words(victim) if victim.frame is frame else f"frame {victim.frame.number}"
    cause = f"call {race.call - frame.first_call:,} writes the registers while {scene} may still be rendering."
    effect = f"{plural(count, 'pixel')} ({count / (WIDTH * HEIGHT):.1%}) would change" if count else "no pixel changes"
    limit = f" {plural(race.untried, 'earlier write')} not tried." if race.untried else ""
    text = f"{cause} If all of it is drawn with them, {effect}.{limit} "
    return race, [Span("Worst case: ", bold=True, warning=count > 0), text, Span("Show", link="show")]
