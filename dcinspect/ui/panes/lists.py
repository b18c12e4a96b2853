"""The Lists pane: what the tile accelerator was sent, by pass, list, header and strip."""

from __future__ import annotations

from enum import IntEnum

import numpy as np

from dcinspect.core.frame.frame import Frame
from dcinspect.core.frame.primitive import Primitive
from dcinspect.core.frame.render_pass import RenderPass
from dcinspect.core.pvr2 import header
from dcinspect.core.words import plural
from dcinspect.ui import scopes, theme
from dcinspect.ui.edit_controls import offer_edits
from dcinspect.ui.model import Change, ViewModel
from dcinspect.ui.panes.base import Pane
from dcinspect.ui.panes.frame import LIST_WORDS
from dcinspect.ui.shown import Shown, pass_name
from dcinspect.ui.widgets.outline import Outline, Tree, stops_of
from dcinspect.ui.widgets.table import Cell, Column, Row


class Level(IntEnum):
    PASS = 0
    LIST = 1
    HEADER = 2
    STRIP = 3


_SCOPES = {Level.LIST: scopes.list_scope, Level.HEADER: scopes.header_scope, Level.STRIP: scopes.strip_scope}
_NODE = np.dtype([(name, "i4") for name in ("level", "render_pass", "list", "number", "record", "triangles")])
"""`number` counts a header within its list, or a strip within its pass."""
_SHORT_LIST = 6
_COLUMNS = (
    Column("Pass, list, header, strip"),
    Column("Hdr", 5, True, "Polygon headers"),
    Column("Tri", 6, True, "Triangles, after near clipping and before culling"),
)


def _pass_nodes(render_pass: RenderPass) -> np.ndarray:
    strips, headers = render_pass.scene.strips, render_pass.header_records
    nodes = np.zeros(len(headers) + len(strips), _NODE)
    header_nodes, strip_nodes = nodes[: len(headers)], nodes[len(headers) :]
    lists = header.get(header.LIST, render_pass.ta[headers, header.CONTROL])
    header_nodes["level"], header_nodes["record"], header_nodes["list"] = Level.HEADER, headers, lists
    for number in header.LIST_NAMES:
        header_nodes["number"][lists == number] = np.arange(np.count_nonzero(lists == number))
    strip_nodes["level"], strip_nodes["record"], strip_nodes["list"] = Level.STRIP, strips["first"], strips["list"]
    strip_nodes["number"], strip_nodes["triangles"] = np.arange(len(strips)), strips["triangle_count"]
    nodes = nodes.take(np.argsort(nodes["record"], kind="stable"))
    starts = np.flatnonzero(np.diff(nodes["list"], prepend=-1))
    parents = np.zeros(1 + len(starts), _NODE)
    parents["level"][1:], parents["list"][1:] = Level.LIST, nodes["list"][starts]
    nodes = np.insert(nodes, [0, *starts], parents)
    nodes["render_pass"] = render_pass.index
    return nodes


class Listing:
    """A frame's tree. The worker makes it."""

    def __init__(self, frame: Frame) -> None:
        self.frame = frame
        self.nodes = nodes = np.concatenate([_pass_nodes(render_pass) for render_pass in frame.passes])
        level = nodes["level"]
        self._triangles_before = np.append(0, np.cumsum(nodes["triangles"]))
        self._headers_before = np.append(0, np.cumsum(level == Level.HEADER))
        from_last = len(frame.passes) - nodes["render_pass"].astype(np.int64)
        key = ((from_last * 8 + nodes["list"]) * len(Level) + level << 32) + nodes["number"]
        stop = stops_of(level)
        # A long list starts closed, unless it is the last, so that all the lists are in view.
        short = self._headers_before[stop] - self._headers_before[:-1] <= _SHORT_LIST
        is_open = (level == Level.PASS) | ((level == Level.LIST) & (short | (stop == len(nodes))))
        self.tree = Tree(level, stop, key, is_open, self._row)
        # These are cached, and would otherwise be made on the window's thread for the first row.
        _ = frame.call(frame.first_call).groups, [render_pass.strip_calls for render_pass in frame.passes]

    def _row(self, node: int) -> Row:
        stop = self.tree.stop[node]
        headers = int(self._headers_before[stop] - self._headers_before[node])
        triangles = int(self._triangles_before[stop] - self._triangles_before[node])
        return self._label(node), headers if self.nodes["level"][node] < Level.HEADER else "", triangles

    def _label(self, node: int) -> Cell:
        level, pass_index, list_number, number, record, _ = self.nodes[node].item()
        render_pass = self.frame.passes[pass_index]
        if level == Level.PASS:
            return Cell(pass_name(render_pass))
        if level == Level.LIST:
            name = header.LIST_NAMES.get(list_number)
            return Cell(f"{name}  {LIST_WORDS[name]}", theme.LIST_COLORS[name]) if name else Cell("In no list")
        if level == Level.HEADER:
            submission = self.frame.submissions[render_pass.record_submission[record]]
            call = submission.first_call
            texture = f", texture {submission.texture}" if submission.texture else ""
            text = f"{number}  {call.helper or submission.mode}{texture}"
            return Cell(text, tip=f"Header {text}\n{submission.header_reason}")
        call, count = self.frame.call(render_pass.strip_calls[number]), render_pass.scene.strips["vertex_count"][number]
        return Cell(f"Strip {number}, {call.helper or call.name}", tip=f"{plural(count, 'vertex')}, from {call}")

    def primitive(self, node: int) -> Primitive | None:
        """The first triangle under a node."""
        if not len(drawn := np.flatnonzero(self.nodes["triangles"][node : self.tree.stop[node]])):
            return None
        strip = self.nodes[node + drawn[0]]
        render_pass = self.frame.passes[strip["render_pass"]]
        return render_pass.primitive(render_pass.scene.strips["first_triangle"][strip["number"]])

    def node_of(self, primitive: Primitive, level: Level) -> int:
        """The node at `level` that holds a primitive."""
        nodes = self.nodes
        strips = (nodes["level"] == Level.STRIP) & (nodes["render_pass"] == primitive.render_pass.index)
        strip = np.flatnonzero(strips)[primitive.strip]
        return int(np.flatnonzero(nodes["level"][: strip + 1] <= level)[-1])


class ListsPane(Pane):
    watches = Change.FRAME | Change.SELECTION

    def __init__(self, model: ViewModel) -> None:
        super().__init__(model)
        self.listing: Listing | None = None
        self.outline = Outline("Lists", _COLUMNS)
        self.body.addWidget(self.outline)
        offer_edits(self.outline, model)
        self.outline.node_chosen.connect(self._choose)

    def refresh(self, shown: Shown, change: Change) -> None:
        if change & Change.FRAME:
            self.ask(lambda progress: Listing(shown.frame), self._take)
        else:
            self._follow()

    def _take(self, listing: Listing) -> None:
        self.listing = listing
        self.outline.set_tree(listing.tree)
        self._follow()

    def _follow(self) -> None:
        shown = self.listing and self.shown_with(self.listing.frame)
        if self.listing and shown and self.model.chooser is not self:
            level = next((level for level, scope in _SCOPES.items() if scope is shown.scope), Level.HEADER)
            node = None
            if shown.primitive is not None:
                node = self.listing.node_of(shown.primitive, min(level, Level.HEADER))
                # A header may have thousands of strips, which would push all else out of view.
                if level == Level.STRIP and self.outline.is_open(node):
                    node = self.listing.node_of(shown.primitive, level)
            self.outline.reveal(node)

    def _choose(self, node: int) -> None:
        if (listing := self.listing) is None:
            return
        level, pass_index = listing.nodes[["level", "render_pass"]][node].item()
        if level == Level.PASS:
            self.model.set_pass(pass_index, by=self)
        else:
            self.model.select(lambda frame: listing.primitive(node), _SCOPES[level], by=self)
