"""The Flushes pane: each batch and what ended it; or each of GLdc's submissions and why it needed a header."""

from __future__ import annotations

import numpy as np
from PySide6.QtWidgets import QStackedWidget

from dcinspect.core.annotations import Selection
from dcinspect.core.frame.frame import Frame
from dcinspect.core.frame.log_rows import Submission
from dcinspect.core.frame.primitive import Primitive
from dcinspect.core.rlgl.reasons import REASONS
from dcinspect.core.trace.table import CALLS
from dcinspect.core.words import plural
from dcinspect.ui import scopes, theme
from dcinspect.ui.edit_controls import offer_edits
from dcinspect.ui.model import Change, ViewModel
from dcinspect.ui.panes.base import Pane
from dcinspect.ui.shown import Shown
from dcinspect.ui.text import plain_label
from dcinspect.ui.widgets.bar_chart import Bar, BarChart
from dcinspect.ui.widgets.controls import Chooser
from dcinspect.ui.widgets.table import Cell, Column, Row, Table

_MOST_BARS = 6
_FILTER_TIP = "Click to list only these."


class Batches:
    """A row for each flush. `causes` has, for each row, an index into `cause_names`."""

    columns = (Column("#", 4, True), Column("Reason", 11), Column("Verts", 5, True, "Vertices"), Column("Caused by"))

    def __init__(self, frame: Frame) -> None:
        self.frame, self.causes, self.cause_names = frame, frame.flushes.table["reason"], REASONS
        self.submissions = frame.flushes.table["submission"]
        vertices = frame.flushes.table["vertex_count"]
        self.summary = f"{len(vertices):,}, averaging {vertices.mean():,.0f} vertices"
        counts = np.bincount(self.causes, minlength=len(REASONS)).tolist()
        self.bars = [
            Bar(reason, count, theme.REASON_COLORS[reason], tip=_FILTER_TIP)
            for reason, count in zip(REASONS, counts, strict=True)
            if count
        ]

    def row(self, index: int) -> Row:
        flush = self.frame.flushes[index]
        call, brief = flush.call, flush.detail.removeprefix("texture ").replace(" to ", "→")
        text = f"{call.helper}: {brief}" if call.helper else brief
        cause = Cell(text, tip=f"{call.helper or call.name}: {flush.detail}\n{call}\n{call.source or ''}".strip())
        return (
            Cell(str(index), dim=True),
            Cell(flush.reason, theme.REASON_COLORS[flush.reason]),
            flush.vertex_count,
            cause,
        )


class Submissions:
    """A row for each submission, whose cause is the call that made it need a header."""

    columns = (Column("#", 4, True), Column("List", 6), Column("Verts", 5, True, "Vertices"), Column("Header"))
    cause_names = (*(spec.name for spec in CALLS), "an earlier frame", "first in its list", "no new header")

    def __init__(self, frame: Frame) -> None:
        self.frame, table = frame, frame.submissions.table
        self.submissions = np.arange(len(table))
        earlier, first, shared = range(len(CALLS), len(self.cause_names))
        calls = table["header_call"] - frame.first_call
        self.causes = np.select(
            [~table["new_header"], table["list_was_empty"], calls < 0],
            [shared, first, earlier],
            frame.calls.chunk.ops.take(calls, mode="clip").astype(np.intp),
        )
        self.summary = f"{len(table):,}, with {plural(int(table['new_header'].sum()), 'header')}"
        counts = np.bincount(self.causes)
        self.bars = [
            Bar(self.cause_names[cause], int(counts[cause]), theme.NEUTRAL_COLOR, tip=_FILTER_TIP)
            for cause in np.argsort(-counts, kind="stable")[:_MOST_BARS]
            if counts[cause]
        ]

    def row(self, index: int) -> Row:
        submission = self.frame.submissions[index]
        kind = Cell(submission.list, theme.LIST_COLORS[submission.list], submission.list_reason)
        why = Cell(submission.header_reason, dim=not submission.new_header)
        return Cell(str(index), dim=True), kind, submission.vertex_count, why


_KINDS = (Batches, Submissions)


def _first_of(submission: Submission) -> Primitive | Selection:
    return submission.primitive or Selection(max(submission.first_call.index - submission.frame.first_call, 0))


class FlushesPane(Pane):
    watches = Change.FRAME | Change.SELECTION

    def __init__(self, model: ViewModel) -> None:
        super().__init__(model)
        self.listing: Batches | Submissions | None = None
        self._listed = np.zeros(0, np.intp)
        self._wanted = 0
        tip = "rlgl's batches, or all that reached GLdc. A frame with no batch shows its submissions."
        self.kind = Chooser("Rows", tip, ("Batches", "Submissions"))
        self.summary = plain_label(dim=True, shrink=True)
        self.chart = BarChart("Chart by reason")
        self._tables = QStackedWidget()
        for kind in _KINDS:
            table = Table(kind.__name__, kind.columns)
            table.chosen.connect(self._choose)
            offer_edits(table, model)
            self._tables.addWidget(table)
        self.add_bar(self.kind, self.summary).setStretch(1, 1)
        self.body.addWidget(self.chart)
        self.body.addWidget(self._tables)
        self.kind.activated.connect(self._set_kind)
        self.chart.choice_changed.connect(self._fill)

    @property
    def table(self) -> Table:
        table = self._tables.currentWidget()
        assert isinstance(table, Table)
        return table

    def refresh(self, shown: Shown, change: Change) -> None:
        if change & Change.FRAME:
            self._list(shown.frame)
        else:
            self._follow()

    def _set_kind(self, index: int) -> None:
        self._wanted = index
        if self.model.shown is not None:
            self._list(self.model.shown.frame)

    def _list(self, frame: Frame) -> None:
        kind = _KINDS[self._wanted] if len(frame.flushes) else Submissions
        self.ask(lambda progress: kind(frame), self._take)

    def _take(self, listing: Batches | Submissions) -> None:
        self.listing = listing
        self.kind.setCurrentIndex(_KINDS.index(type(listing)))
        self.kind.setEnabled(len(listing.frame.flushes) > 0)
        self._tables.setCurrentIndex(self.kind.currentIndex())
        self.setFocusProxy(self.table)
        self.summary.setText(listing.summary)
        self.chart.set_bars(listing.bars)
        self._fill()
        if not len(listing.causes):
            self.say("This frame draws nothing, so it has no batches and no submissions.")

    def _fill(self) -> None:
        if (listing := self.listing) is not None:
            listed = np.arange(len(listing.causes))
            if self.chart.choice is not None:
                listed = listed[listing.causes == listing.cause_names.index(self.chart.choice)]
            self._listed = listed
            self.table.set_rows(len(listed), lambda row: listing.row(int(listed[row])))
            self._follow()

    def _follow(self) -> None:
        shown = self.listing and self.shown_with(self.listing.frame)
        if self.listing and shown and self.model.chooser is not self:
            submission = shown.primitive.submission.index if shown.primitive else None
            rows = np.flatnonzero(self.listing.submissions[self._listed] == submission)
            self.table.move_to(int(rows[0]) if len(rows) else None)

    def _choose(self, row: int) -> None:
        if (listing := self.listing) is not None:
            index = listing.submissions[self._listed[row]]
            submission = listing.frame.submissions[index] if index >= 0 else None
            self.model.select(lambda frame: submission and _first_of(submission), scopes.draw_scope, by=self)
