"""The Budgets pane: the vertex buffer, the tile bins and texture memory against their limits, now and in each frame."""

from __future__ import annotations

from bisect import bisect_right

import numpy as np

from dcinspect.core.analysis.colors import FAULT_COLOR
from dcinspect.core.analysis.limits import faulty_frames, limits
from dcinspect.core.words import frame_spans
from dcinspect.ui import theme
from dcinspect.ui.model import Change, ViewModel
from dcinspect.ui.panes.base import Pane
from dcinspect.ui.shown import Shown
from dcinspect.ui.widgets.boxes import column, split
from dcinspect.ui.widgets.frame_graph import FrameGraph, Series
from dcinspect.ui.widgets.meters import Meters
from dcinspect.ui.widgets.report import Report, ReportView, Span

_COLORS = theme.SERIES_COLORS[:3]
_NEXT = "next"


class BudgetsPane(Pane):
    watches = Change.FRAME | Change.COUNTERS | Change.THEME

    def __init__(self, model: ViewModel) -> None:
        super().__init__(model)
        self._faulty: list[int] = []
        self.meters, self.verdict = Meters("Use of the console's memory", _COLORS), ReportView("Faults")
        self.verdict.document().setDocumentMargin(4)
        self.verdict.setMinimumHeight(1)
        self.verdict.viewport().setAutoFillBackground(False)
        self.graph = FrameGraph("Share of each limit over all frames", model)
        self.graph.getAxis("left").tickStrings = lambda values, *_: [f"{value:,.0f}%" for value in values]
        self.graph.setToolTip("The share of each limit in each frame. The dashed line is the limit.")
        left = column(self.meters, self.verdict, stretch=self.verdict)
        self.body.addWidget(split(left, self.graph, (self.fontMetrics().horizontalAdvance("0" * 64), 0)))
        self.verdict.followed.connect(self._follow)

    def refresh(self, shown: Shown, change: Change) -> None:
        counters, before = self.model.counters, [limit.most for limit in self.meters.limits]
        self.meters.set_limits(now := limits(shown.frame))
        if change & Change.COUNTERS or before != [limit.most for limit in now]:
            self._faulty = faulty_frames(shown.frame, counters)
            shares = [100 * counters[limit.counter] / limit.most for limit in now if counters]
            line = Series(np.full(self.model.frame_count, 100), FAULT_COLOR, dashed=True)
            self.graph.set_series([*map(Series, shares, _COLORS), line])
            self.model.scan_counters()
        self.verdict.set_report(self._report(shown))

    def _report(self, shown: Shown) -> Report:
        report, counted = Report(), len(self.model.counters.get("crashes", ()))
        here: list[str | Span] = []
        for fault in shown.faults:
            link = str(fault.call) if fault.call >= shown.frame.first_call else ""
            here += [", " if here else "", Span(fault.kind, link=link, tip=f"{fault.text}\nClick to show the call.")]
        if here:
            report.paragraph([Span("This frame fails on a console: ", bold=True, warning=True), *here])
        so_far = "" if counted == self.model.frame_count else f" ({counted:,} frames counted so far)"
        if self._faulty:
            where = Span(f"A console fails in {frame_spans(self._faulty, 3)}{so_far}. ", warning=True)
            others = self._faulty != [shown.frame.number]
            report.paragraph([where, Span("Go to the next" if others else "", link=_NEXT)])
        elif not shown.faults:
            report.paragraph(Span(f"No frame overflows or would crash{so_far}.", dim=True))
        return report

    def _follow(self, link: str) -> None:
        if link != _NEXT:
            self.model.show_call(int(link))
        elif self._faulty:
            self.model.go_to(self._faulty[bisect_right(self._faulty, self.model.number) % len(self._faulty)])
