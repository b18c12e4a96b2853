"""The SH4ZAM pane: how far the switch moves this frame's vertices, and the operations in each tier of the plan."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QSplitter

from dcinspect.core.analysis.sh4zam import TIERS, Drift, Operations, count_operations, vertex_drift
from dcinspect.core.progress import Progress
from dcinspect.core.trace.trace import Trace
from dcinspect.ui import theme
from dcinspect.ui.model import Change, ViewModel
from dcinspect.ui.panes.base import Pane
from dcinspect.ui.shown import Shown
from dcinspect.ui.widgets.frame_graph import FrameGraph, Series
from dcinspect.ui.widgets.report import Report, ReportView, Span, Text
from dcinspect.ui.worker import Lane


class Sh4zamPane(Pane):
    watches = Change.FRAME | Change.THEME

    def __init__(self, model: ViewModel) -> None:
        super().__init__(model)
        self.drift, self.tiers = ReportView("Drift"), ReportView("Operations by tier")
        self.graph = FrameGraph("Operations of the chosen tier", model)
        self._trace: Trace | None = None
        self._operations: Operations | None = None
        self._tier, self._number = "matrix_stack", 0
        splitter = QSplitter()
        for widget in (self.drift, self.tiers, self.graph):
            splitter.addWidget(widget)
        splitter.setSizes([3000, 4000, 3000])
        self.body.addWidget(splitter)
        self.drift.followed.connect(lambda call: model.select_calls(int(call), int(call)))
        self.tiers.followed.connect(self._choose)

    def refresh(self, shown: Shown, change: Change) -> None:
        trace, self._number = shown.frame.capture.trace, shown.frame.number
        self.ask(partial(_drift_report, shown), self.drift.set_report, key="drift")
        if trace is not self._trace or not (self._operations or self.model.worker.has((self, "counts"))):
            self._trace, self._operations = trace, None
            self.tiers.setPlainText("Counting…")
            self.graph.set_series([])
            self.ask(partial(count_operations, trace), self._keep, key="counts", lane=Lane.BACKGROUND)
        self._show_tiers()

    def _keep(self, operations: Operations) -> None:
        self._operations = operations
        self._show_tiers()

    def _choose(self, tier: str) -> None:
        self._tier = tier
        self._show_tiers()

    def _show_tiers(self) -> None:
        if (operations := self._operations) is None:
            return
        rows: list[list[Text]] = [[Span(title, dim=True) for title in ("Tier", "Would speed up", "This frame", "Most")]]
        for name, tier in TIERS.items():
            counts = operations.counts[name]
            figures: list[Text] = [f"{counts[self._number]:,}", f"{counts.max():,}"]
            if not operations.is_known(name):
                figures = [Span("not recorded", dim=True, tip="Only a scene script shows raymath's calls."), ""]
            title = Span(tier.title, bold=name == self._tier, link=name, tip="Click to graph it over all frames.")
            rows.append([tier.number, title, *figures])
        report = Report()
        report.table(rows, right=(2, 3))
        if self._trace and self._trace.info.symbols:
            report.heading("shz_* symbols in the program")
            report.paragraph(", ".join(self._trace.info.symbols))
        self.tiers.set_report(report)
        self.graph.set_series([Series(operations.counts[self._tier], theme.colors().text)])


def _drift_report(shown: Shown, progress: Progress) -> Report:
    capture, report = shown.frame.capture, Report()
    report.heading("sh4zam on against off (estimate)")
    if reason := capture.why_inapplicable("sh4zam"):
        report.paragraph(reason)
        return report
    report.facts(_facts(vertex_drift(capture, shown.frame.number, progress), shown))
    report.paragraph(Span("fsca and fsrra are modelled by their precision, not bit for bit.", dim=True))
    return report


def _facts(drift: Drift, shown: Shown) -> list[tuple[str, Text]]:
    facts: list[tuple[str, Text]] = [("Largest drift", Span(f"{drift.pixels:.3g} pixels", bold=True))]
    if drift.call is not None:
        call = shown.frame.calls[drift.call]
        name = f"{call.helper or call.name}, {call.source}" if call.source else call.helper or call.name
        facts.append(("Drawn by", Span(name, link=str(drift.call))))
    facts.append(("Colour change", f"up to {drift.color_levels} of 255"))
    unmatched = f", and {drift.unmatched:,} that have no partner" if drift.unmatched else ""
    return [*facts, ("Vertices", f"{drift.compared:,} on the screen{unmatched}")]
