"""The Calls pane: the frame's calls, grouped by the raylib function that made them, with a search."""

from __future__ import annotations

import numpy as np
from PySide6.QtWidgets import QLineEdit

from dcinspect.core.frame.frame import Frame
from dcinspect.core.trace import op
from dcinspect.core.trace.arguments import enum_name
from dcinspect.core.trace.callers import callers_of
from dcinspect.core.trace.table import CALLS, Kind
from dcinspect.core.words import plural
from dcinspect.ui import scopes, theme
from dcinspect.ui.edit_controls import offer_edits
from dcinspect.ui.model import Change, ViewModel
from dcinspect.ui.panes.base import Pane
from dcinspect.ui.shown import Shown
from dcinspect.ui.text import plain_label
from dcinspect.ui.widgets.outline import Outline, Tree
from dcinspect.ui.widgets.table import Cell, Column, Row

_COLUMNS = (
    Column("Call"),
    Column("Effect", 11, tip="The batches that it flushed, and the errors that it raised"),
    Column("#", 6, True, "Its place among the frame's calls"),
)
_TAKES_ENUM = np.array([bool(spec.parameters) and spec.parameters[0].kind is Kind.ENUM for spec in CALLS])


def _inside(starts: np.ndarray, stops: np.ndarray, count: int) -> np.ndarray:
    """How many of the ranges, whose stops are excluded, hold each of `count` places."""
    return np.cumsum(np.bincount(starts, minlength=count + 1) - np.bincount(stops, minlength=count + 1))[:count]


def _search(frame: Frame, text: str) -> np.ndarray:
    """A mask of the calls with `text` in their name, their group's name or an enum that is their first argument."""
    chunk, groups, strings = frame.calls.chunk, frame.calls.groups, frame.capture.trace.strings
    found = np.array([text in spec.name.lower() and spec.opcode not in (op.push, op.pop) for spec in CALLS])[chunk.ops]
    names = [name for name in np.unique(groups["name"]) if 0 <= name < len(strings) and text in strings[name].lower()]
    found[groups["start"][np.isin(groups["name"], names)]] = True
    with_enum = np.flatnonzero(_TAKES_ENUM[chunk.ops])
    enums = chunk.args[chunk.starts[with_enum]]
    named = [value for value in np.unique(enums).tolist() if text in enum_name(value).lower()]
    found[with_enum[np.isin(enums, named)]] = True
    return found


class Listing:
    """A frame's calls as a tree: a node for each, under a heading for each calling function. The worker makes it."""

    def __init__(self, frame: Frame, search: str) -> None:
        self.frame = frame
        groups, ops = frame.calls.groups, frame.calls.chunk.ops
        nodes = np.arange(len(ops))
        stop = nodes + 1
        stop[groups["start"]] = groups["stop"] + 1
        listed, is_open = ops != op.pop, np.zeros(len(ops), bool)
        self.matches: int | None = None
        if search:
            found = _search(frame, search)
            found_before = np.append(0, np.cumsum(found))
            is_open = found_before[stop] > found_before[nodes + 1]
            listed &= is_open | (_inside(nodes[found], stop[found], len(ops)) > 0)
            self.matches = int(found_before[-1])
        depth = _inside(groups["start"] + 1, groups["stop"] + 1, len(ops))
        self._headings, self._functions = callers_of(frame.calls.chunk, groups, frame.capture.trace.sites)
        self._starts, self._stops = nodes, stop
        self.tree = Tree(depth, stop, nodes, is_open, self._row, listed)
        if self._functions:
            self._add_headings(bool(search))
        self._flushed = frame.flushes.table["call"] - frame.first_call
        self._erred = frame.gl_errors.table["call"] - frame.first_call
        self._noted = frame.events.table["call"] - frame.first_call

    def _add_headings(self, searching: bool) -> None:
        tree, starts = self.tree, self._headings
        assert tree.listed is not None
        self._starts = np.insert(self._starts, starts, starts)
        self._stops = np.insert(self._stops, starts, np.append(starts[1:], len(tree.depth)))
        self.tree = Tree(
            np.insert(tree.depth + 1, starts, 0),
            self._stops + np.searchsorted(starts, self._stops),
            np.insert(tree.key, starts, -1 - np.arange(len(starts))),
            np.insert(tree.is_open, starts, searching),
            self._row,
            np.insert(tree.listed, starts, np.logical_or.reduceat(tree.listed, starts)),
        )

    def node_of(self, call: int) -> int:
        return call + int(np.searchsorted(self._headings, call, "right"))

    def calls_of(self, node: int) -> range:
        return range(self._starts[node], self._stops[node])

    def _row(self, node: int) -> Row:
        calls, key = self.calls_of(node), int(self.tree.key[node])
        call = self.frame.calls[calls.start]
        if key < 0:
            text = f"{self._functions[-1 - key]}()"
        else:
            text = str(call.args[0]) if call.spec.opcode == op.push else str(call)
        return (
            Cell(text, tip=f"{text}\n{call.source or ''}".strip()),
            self._effect(calls.start, calls.stop),
            Cell(str(calls.start), dim=True),
        )

    def _effect(self, start: int, stop: int) -> Cell:
        frame = self.frame
        flushes, errors, events = (
            np.flatnonzero((calls >= start) & (calls < stop)) for calls in (self._flushed, self._erred, self._noted)
        )
        if crash := next((event for index in events[:64] if (event := frame.events[index]).would_crash), None):
            return Cell("⚠ crash", tip=crash.message)
        if len(errors):
            error = frame.gl_errors[errors[0]]
            return Cell("⚠ GL error", tip=f"{error.call.name} raises {error.name}. {error.detail}")
        if len(flushes) == 1:
            flush = frame.flushes[flushes[0]]
            tip = f"Flushes {plural(flush.vertex_count, 'vertex')}: {flush.detail}"
            return Cell(flush.reason, theme.REASON_COLORS[flush.reason], tip)
        return Cell(f"{len(flushes):,} flushes" if len(flushes) else "")


class CallsPane(Pane):
    watches = Change.FRAME | Change.SELECTION

    def __init__(self, model: ViewModel) -> None:
        super().__init__(model)
        self.listing: Listing | None = None
        self.search = QLineEdit(placeholderText="Find a function, call or enum", clearButtonEnabled=True)
        self.search.setAccessibleName("Find a call")
        self.count = plain_label(dim=True)
        self.outline = Outline("Calls", _COLUMNS)
        self.add_bar(self.search, self.count)
        self.body.addWidget(self.outline)
        self.setFocusProxy(self.search)
        self.search.textChanged.connect(self._search_again)
        self.search.returnPressed.connect(self.outline.setFocus)
        offer_edits(self.outline, model)
        self.outline.node_chosen.connect(self._choose)

    def refresh(self, shown: Shown, change: Change) -> None:
        if change & Change.FRAME:
            self._list(shown.frame)
        else:
            self._follow()

    def _search_again(self) -> None:
        self.outline.forget_folds()
        if self.model.shown is not None:
            self._list(self.model.shown.frame)

    def _list(self, frame: Frame) -> None:
        search = self.search.text().strip().lower()
        self.ask(lambda progress: Listing(frame, search), self._take)

    def _take(self, listing: Listing) -> None:
        self.listing = listing
        self.outline.set_tree(listing.tree)
        total, matches = len(listing.frame.calls), listing.matches
        self.count.setText(plural(total, "call") if matches is None else plural(matches, "match"))
        self._follow()

    def _follow(self) -> None:
        shown = self.listing and self.shown_with(self.listing.frame)
        if self.listing and shown and self.model.chooser is not self:
            selection, scope = shown.selection, shown.scope
            call = -1 if selection is None else scope.start if isinstance(scope, scopes.CallScope) else selection.call
            self.outline.reveal(self.listing.node_of(call) if 0 <= call < len(shown.frame.calls) else None)

    def _choose(self, node: int) -> None:
        if self.listing is not None:
            calls = self.listing.calls_of(node)
            self.model.select_calls(calls[0], calls[-1], by=self)
