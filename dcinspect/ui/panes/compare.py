"""The Compare pane: two pictures, the primitive that wins a pixel on each, their counters and their draws in line."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSpinBox, QSplitter, QTabWidget

from dcinspect.core.analysis.compare import Comparison
from dcinspect.core.analysis.compare_draws import Alignment
from dcinspect.core.analysis.compare_sides import Screenshot, Side
from dcinspect.core.annotations import Selection
from dcinspect.core.capture import Capture
from dcinspect.core.frame.frame import Frame
from dcinspect.core.progress import Progress
from dcinspect.core.words import plural
from dcinspect.ui.model import Change, ViewModel, scan_a_while
from dcinspect.ui.panes.base import Pane
from dcinspect.ui.panes.compare_counters import CounterChanges
from dcinspect.ui.panes.compare_pictures import Pictures
from dcinspect.ui.panes.compare_side import SideButton
from dcinspect.ui.shown import Shown
from dcinspect.ui.sides import SideChoice
from dcinspect.ui.text import plain_label, tooltip
from dcinspect.ui.widgets.controls import tool_button
from dcinspect.ui.widgets.report import Report, ReportView, Span, Text
from dcinspect.ui.widgets.table import Cell, Column, Row, Table
from dcinspect.ui.worker import Lane

PIXEL, COUNTERS, DRAWS = range(3)
_DRAW_COLUMNS = (
    Column("A", 5, numeric=True, tip="The draw's number on this side. A batch stands beside each draw that it merges."),
    Column("B", 5, numeric=True),
    Column("Drawn by", 18),
    Column("What differs, from A to B"),
)


class ComparePane(Pane):
    watches = Change.FRAME | Change.SIDES | Change.SELECTION
    pause_ms = 30

    def __init__(self, model: ViewModel) -> None:
        super().__init__(model)
        self.comparison: Comparison | None = None
        self._tolerance: int | None = None
        self._scanned_from: tuple[object, ...] = ()
        self.sides = [SideButton(model, index) for index in range(2)]
        self.pictures, self.summary = Pictures(), plain_label(shrink=True)
        self.tolerance = QSpinBox(maximum=254, prefix="\N{PLUS-MINUS SIGN}")
        self.tolerance.setKeyboardTracking(False)
        self.tolerance.setAccessibleName("Tolerance")
        self.tolerance.setToolTip(
            tooltip("The levels, of 255, by which a channel may differ and still count as equal.")
        )
        self.pixel, self.counters = ReportView("The pixel on each side"), CounterChanges(model)
        self.draws = Table("Draws that differ", _DRAW_COLUMNS)
        self.tabs = QTabWidget(documentMode=True)
        for widget, title in ((self.pixel, "Pixel"), (self.counters, "Counters"), (self.draws, "Draws")):
            self.tabs.addTab(widget, title)
        self._lay_out()
        self.pictures.picked.connect(self._pick)
        self.tolerance.valueChanged.connect(self._set_tolerance)
        self.tabs.currentChanged.connect(self._fill_tab)
        self.draws.chosen.connect(self._select_draw)

    def _lay_out(self) -> None:
        swap = tool_button("Swap", "Swap A and B.", lambda: self.model.compare(*reversed(self.model.sides)))
        self.add_bar(self.sides[0], swap, self.sides[1])
        pictures = self.pictures
        self.add_bar(pictures.modes, pictures.wipe, pictures.flip, self.summary, self.tolerance).setStretch(3, 1)
        splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        splitter.addWidget(pictures)
        splitter.addWidget(self.tabs)
        splitter.setSizes([5600, 4400])
        self.body.addWidget(splitter, 1)
        self.setFocusProxy(pictures.views[0])

    def refresh(self, shown: Shown, change: Change) -> None:
        if change & Change.SIDES:
            self._tolerance = None
        if change & (Change.FRAME | Change.SIDES):
            for button in self.sides:
                button.follow(shown.frame.capture)
            self._compare(shown.frame)
        elif self.tabs.currentIndex() == PIXEL:
            self._fill_tab()
        self.pictures.mark(self.model.pixel)

    def _compare(self, frame: Frame) -> None:
        work = partial(_drawn, self.model.sides, frame, self._tolerance)
        self.ask(work, self._show, label="Comparing", late=True)

    def fail(self, error: Exception) -> None:
        """The side buttons stay in reach, so that another side can be chosen."""
        self.invalidate()
        self.comparison = None
        self.pictures.set_comparison(None)
        self.tabs.setEnabled(False)
        for view in self.pictures.views:
            view.set_image(None)
        self.summary.setText(str(error) or "Cancelled.")
        self.summary.setToolTip(tooltip(str(error)))

    def _set_tolerance(self, levels: int) -> None:
        self._tolerance = levels
        if self.model.shown is not None:
            self._compare(self.model.shown.frame)

    def _show(self, comparison: Comparison) -> None:
        self.comparison, changed = comparison, comparison.changed_pixels
        self.pictures.set_comparison(comparison)
        self.tabs.setEnabled(True)
        with QSignalBlocker(self.tolerance):
            self.tolerance.setValue(comparison.tolerance)
        text = f"{plural(changed, 'pixel differs')} ({changed / comparison.differing.size:.2%})"
        self.summary.setText(f" {text if changed else 'No pixel differs'}")
        self.summary.setToolTip("")
        self.counters.set_changes(comparison.counters)
        for tab, has_rows, why in (
            (COUNTERS, bool(comparison.counters), "Only the PowerVR2 view has counters. Choose it on both sides."),
            (DRAWS, comparison.a.view is not None and comparison.b.view is not None, "A picture has no draws."),
        ):
            self.tabs.setTabEnabled(tab, has_rows)
            self.tabs.setTabToolTip(tab, "" if has_rows else why)
        self._fill_tab()

    def _fill_tab(self) -> None:
        comparison, tab, pixel = self.comparison, self.tabs.currentIndex(), self.model.pixel
        if comparison is None:
            return
        if tab == PIXEL:
            self.ask(lambda progress: _describe_pixel(comparison, pixel), self.pixel.set_report, key="tab")
        elif tab == DRAWS:
            self.ask(lambda progress: _aligned(comparison), self._show_draws, key="tab")
        elif isinstance(comparison.a, Side) and isinstance(comparison.b, Side):
            self._scan([comparison.a.frame.capture, comparison.b.frame.capture])

    def _scan(self, captures: list[Capture]) -> None:
        """Extend both sides' graphs by a moment's work, again and again until they are whole."""
        source = tuple((each.trace, each.switches, each.annotations.edits) for each in captures)
        if source != self._scanned_from:
            self._scanned_from = source
            self.model.worker.drop((self, "scan"))
            self.counters.set_scanned(({}, {}))
        reached = [len(next(iter(counters.values()), ())) for counters in self.counters.scanned]
        if reached == list(map(len, captures)) or self.model.worker.has((self, "scan")):
            return

        def work(progress: Progress) -> list[dict[str, np.ndarray]]:
            return [scan_a_while(capture, count, progress) for capture, count in zip(captures, reached, strict=True)]

        def done(scanned: list[dict[str, np.ndarray]]) -> None:
            self.counters.set_scanned(scanned)
            if self.tabs.currentIndex() == COUNTERS:
                self._scan(captures)

        self.ask(work, done, key="scan", lane=Lane.BACKGROUND)

    def _show_draws(self, draws: Alignment) -> None:
        self._aligned = draws
        if len(draws.differing):
            self.draws.set_rows(len(draws.differing), partial(_draw_row, draws))
        else:
            self.draws.set_rows(1, lambda row: ("", "", "", Cell(f"None of {len(draws):,} draws differs.", dim=True)))

    def _select_draw(self, row: int) -> None:
        draws, shown = self._aligned, self.model.shown
        if shown is not None and row < len(draws.differing):
            call = draws.call(draws.differing[row])
            if call.trace is shown.frame.capture.trace and call.frame == shown.frame.number:
                position = call.index - shown.frame.first_call
                self.model.select_calls(position, position, by=self)

    def _pick(self, x: int, y: int) -> None:
        """The window selects the winner on the first side that is its own frame and has one."""
        sides = (self.comparison.a, self.comparison.b) if self.comparison else ()
        self.tabs.setCurrentIndex(PIXEL)
        self.model.select(lambda frame: _winner(sides, frame, x, y), by=self, pixel=(x, y))


def _drawn(choices: tuple[SideChoice, ...], frame: Frame, tolerance: int | None, progress: Progress) -> Comparison:
    a, b = (choice.side(frame, progress) for choice in choices)
    comparison = Comparison(a, b, tolerance)
    comparison.difference_map, comparison.counters  # noqa: B018 (cached here, so that the window only reads them)
    return comparison


def _aligned(comparison: Comparison) -> Alignment:
    comparison.draws.differing  # noqa: B018 (as above)
    return comparison.draws


def _draw_row(draws: Alignment, row: int) -> Row:
    line = draws.differing[row]
    call, numbers = draws.call(line), [draw if draw >= 0 else "" for draw in draws.pairs[line].tolist()]
    return *numbers, Cell(call.helper or call.name, tip=str(call.source or call)), draws.describe(line)


def _winner(sides: tuple[Side | Screenshot, ...], frame: Frame, x: int, y: int) -> Selection | None:
    for side in sides:
        is_own = isinstance(side, Side) and side.frame.capture.trace is frame.capture.trace
        if isinstance(side, Side) and is_own and side.frame.number == frame.number and (found := side.pick(x, y)):
            primitive = side.console_primitive(x, y)
            return replace(
                primitive.selection if primitive else Selection(found.call.index - frame.first_call), pixel=(x, y)
            )
    return None


def _describe_pixel(comparison: Comparison, pixel: tuple[int, int] | None) -> Report:
    report = Report()
    if pixel is None:
        report.paragraph(Span("Click a pixel to see the primitive that wins it on each side.", dim=True))
        return report
    a, b = comparison.a.facts(*pixel), comparison.b.facts(*pixel)
    rows: list[list[Text]] = [[Span(f"{pixel[0]}, {pixel[1]}", bold=True), Span("A", bold=True), Span("B", bold=True)]]
    for name in a | b:
        differs = name in a and name in b and a[name] != b[name]
        rows.append([Span(name, dim=True), *(Span(facts.get(name, ""), bold=differs) for facts in (a, b))])
    report.table(rows)
    return report
