"""The Cost pane: both chips' estimated time against a frame's, and where it goes."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabWidget

from dcinspect.core.analysis.cost import FrameCost, Share
from dcinspect.core.analysis.cost_table import FRAME_MS
from dcinspect.core.annotations import Selection
from dcinspect.core.frame.frame import Frame
from dcinspect.core.frame.primitive import Primitive
from dcinspect.core.frame.render_pass import RenderPass
from dcinspect.core.words import milliseconds
from dcinspect.ui import theme
from dcinspect.ui.edit_controls import offer_edits
from dcinspect.ui.model import Change, ViewModel
from dcinspect.ui.panes.base import Pane
from dcinspect.ui.panes.cost_coefficients import Coefficients
from dcinspect.ui.panes.cost_tiles import TileMap
from dcinspect.ui.scopes import FoundScope
from dcinspect.ui.shown import Shown
from dcinspect.ui.text import plain_label
from dcinspect.ui.widgets.bar_chart import Bar, BarChart
from dcinspect.ui.widgets.table import Cell, Column, Row, Table

SITES, REASONS, TILES, COEFFICIENTS = range(4)
_FIGURES = (
    Column("Submissions", 8, True),
    Column("Triangles", 8, True),
    Column("SH4 (est.)", 9, True, "A submission's time is shared evenly among its triangles"),
    Column("PowerVR2 (est.)", 9, True, "The triangles' own work. It does not sum to the frame's: stages overlap"),
)
_CAVEAT = "Not checked on a console. The chips work side by side. The game's own code is left out."


class CostPane(Pane):
    watches = Change.FRAME | Change.PASS | Change.THEME

    def __init__(self, model: ViewModel) -> None:
        super().__init__(model)
        self.cost: FrameCost | None = None
        self.chart = BarChart("Estimated time")
        self.chart.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.chart.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        caveat = plain_label(_CAVEAT, wrap=True, dim=True, shrink=True)
        caveat.setContentsMargins(6, 0, 6, 6)
        self.sites = Table("Estimates by call site", (Column("Call site"), *_FIGURES))
        self.reasons = Table("Estimates by flush reason", (Column("What ended the batch"), *_FIGURES))
        self.tiles, self.coefficients = TileMap(), Coefficients(model)
        self.tabs = QTabWidget(documentMode=True)
        pages = (self.sites, self.reasons, self.tiles, self.coefficients)
        for page, title in zip(pages, ("By call site", "By flush reason", "By tile", "Coefficients"), strict=True):
            self.tabs.addTab(page, title)
        for widget in (self.chart, caveat, self.tabs):
            self.body.addWidget(widget, int(widget is self.tabs))
        offer_edits(self.sites, model)
        self.sites.chosen.connect(self._choose_site)
        self.reasons.chosen.connect(self._choose_reason)
        self.tiles.view.picked.connect(model.pick)

    def refresh(self, shown: Shown, change: Change) -> None:
        self.ask(lambda progress: _estimated(shown.frame), partial(self._take, shown.render_pass))

    def _take(self, render_pass: RenderPass, cost: FrameCost) -> None:
        is_new, self.cost = cost is not self.cost, cost
        self.tiles.set_pass(render_pass, cost)
        if not is_new:
            return
        self.chart.set_bars(
            [
                _bar("SH4 (estimate)", cost.sh4_ms),
                _bar("PowerVR2 (estimate)", cost.pvr_ms),
                Bar("A frame at 60 Hz", FRAME_MS, theme.NEUTRAL_COLOR, f"{FRAME_MS:.1f} ms"),
            ]
        )
        self.sites.set_rows(len(cost.by_call_site), lambda row: _row(cost.by_call_site[row], {}))
        self.reasons.set_rows(
            len(cost.by_flush_reason), lambda row: _row(cost.by_flush_reason[row], theme.REASON_COLORS)
        )
        self.coefficients.set_costs(cost.costs)

    def _choose_site(self, row: int) -> None:
        if cost := self.cost:
            self._select(cost.frame, cost.by_call_site[row], cost.triangles_from)

    def _choose_reason(self, row: int) -> None:
        if cost := self.cost:
            self._select(cost.frame, cost.by_flush_reason[row], cost.triangles_flushed_by)

    def _select(self, frame: Frame, share: Share, triangles: Callable[[str, RenderPass], np.ndarray]) -> None:
        def first(_: Frame) -> Primitive | Selection:
            found = ((each, triangles(share.name, each)) for each in frame.passes)
            call = Selection(max(share.call - frame.first_call, 0))
            return next((each.primitive(own[0]) for each, own in found if len(own)), call)

        if self.shown_with(frame):
            self.model.select(first, FoundScope(frame, partial(triangles, share.name)), by=self)


def _estimated(frame: Frame) -> FrameCost:
    cost = frame.cost
    cost.sh4_ms, cost.passes, cost.by_call_site, cost.by_flush_reason  # noqa: B018 (cached for the window's thread)
    for render_pass in frame.passes:
        render_pass.image  # noqa: B018 (likewise)
    return cost


def _bar(name: str, time_ms: float) -> Bar:
    is_over = time_ms > FRAME_MS
    color = theme.SEVERITY_COLORS["error"] if is_over else theme.SERIES_COLORS[0]
    return Bar(name, time_ms, color, f"{'Over: ' * is_over}{milliseconds(time_ms)}, {time_ms / FRAME_MS:.0%}")


def _row(share: Share, colors: dict[str, str]) -> Row:
    name = Cell(share.name, colors.get(share.name, ""))
    return name, share.submissions, share.triangles, milliseconds(share.sh4_ms), milliseconds(share.pvr_ms)
