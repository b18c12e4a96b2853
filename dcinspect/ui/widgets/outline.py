"""A tree shown as a lazy table. Qt's own tree view visits every row at each reset; this folds with arrays."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent

from dcinspect.ui.widgets.table import INDENT, Column, Row, Table, as_cell


@dataclass(frozen=True, eq=False)
class Tree:
    """Nodes in the order that they are listed, each followed by its descendants."""

    depth: np.ndarray
    stop: np.ndarray
    """The node after each node's last descendant."""
    key: np.ndarray
    """Names a node from frame to frame, so that it stays open or closed."""
    is_open: np.ndarray
    """Before the user says otherwise."""
    row: Callable[[int], Row]
    listed: np.ndarray | None = None
    """A mask of the nodes to list, where not all are."""


def stops_of(depth: np.ndarray) -> np.ndarray:
    """`Tree.stop` for a shallow tree."""
    stop = np.empty(len(depth), np.int64)
    for level in range(int(depth.max(initial=0)) + 1):
        no_deeper = np.flatnonzero(depth <= level)
        here = depth[no_deeper] == level
        stop[no_deeper[here]] = np.append(no_deeper[1:], len(depth))[: len(here)][here]
    return stop


class Outline(Table):
    node_chosen = Signal(int)

    def __init__(self, name: str, columns: Sequence[Column]) -> None:
        super().__init__(name, columns)
        nothing = np.zeros(0, np.int32)
        self.tree = Tree(nothing, nothing, nothing, nothing.astype(bool), lambda node: ())
        self.nodes: np.ndarray = nothing
        """The node in each row."""
        self._open = self.tree.is_open
        self._toggled: dict[int, bool] = {}
        self.chosen.connect(lambda row: self.node_chosen.emit(int(self.nodes[row])))
        self.doubleClicked.connect(self._toggle_at)

    @property
    def current_node(self) -> int | None:
        index = self.currentIndex()
        return int(self.nodes[index.row()]) if index.isValid() else None

    def set_tree(self, tree: Tree) -> None:
        self.tree = tree
        self._fold(self._as_the_user_left_it())

    def forget_folds(self) -> None:
        self._toggled.clear()

    def reveal(self, node: int | None) -> None:
        """Move to a node, opening what hides it until the next `reveal`."""
        is_open = self._as_the_user_left_it()
        if node is not None:
            is_open[:node] |= self.tree.stop[:node] > node
        if not np.array_equal(is_open, self._open):
            self._fold(is_open)
        self._move_to_node(node)

    def is_open(self, node: int) -> bool:
        return bool(self._as_the_user_left_it()[node])

    def set_open(self, node: int, is_open: bool) -> None:
        if self.tree.stop[node] > node + 1:
            current = self.current_node
            self._toggled[int(self.tree.key[node])] = self._open[node] = is_open
            self._fold(self._open)
            if current is not None:
                self._move_to_node(node if node < current < self.tree.stop[node] else current, scroll=False)

    def _move_to_node(self, node: int | None, scroll: bool = True) -> None:
        position = self.verticalScrollBar().value()
        row = -1 if node is None else int(np.searchsorted(self.nodes, node))
        self.move_to(row if 0 <= row < len(self.nodes) and self.nodes[row] == node else None)
        if not scroll:
            self.verticalScrollBar().setValue(position)

    def _as_the_user_left_it(self) -> np.ndarray:
        is_open = self.tree.is_open.copy()
        for state in set(self._toggled.values()):
            is_open[np.isin(self.tree.key, [key for key, value in self._toggled.items() if value == state])] = state
        return is_open

    def _fold(self, is_open: np.ndarray) -> None:
        # A node is hidden while an earlier closed node reaches past it.
        reach = np.maximum.accumulate(np.where(is_open, 0, self.tree.stop))
        visible = np.ones(len(reach), bool) if self.tree.listed is None else self.tree.listed.copy()
        visible[1:] &= reach[:-1] <= np.arange(1, len(reach))
        self._open, self.nodes = is_open, np.flatnonzero(visible)
        self.set_rows(len(self.nodes), self._row)

    def _row(self, row: int) -> Row:
        node = int(self.nodes[row])
        first, *rest = self.tree.row(node)
        is_open = bool(self._open[node]) if self.tree.stop[node] > node + 1 else None
        return [as_cell(first)._replace(depth=int(self.tree.depth[node]), is_open=is_open), *rest]

    def _toggle_at(self, index: QModelIndex) -> None:
        node = int(self.nodes[index.row()])
        self.set_open(node, not self._open[node])

    def _on_arrow(self, event: Any) -> QModelIndex | None:
        index = self.indexAt(event.position().toPoint())
        if not index.isValid() or index.column():
            return None
        cell = self.rows.cells(index.row())[0]
        across = event.position().x() - self.visualRect(index).left()
        return index if cell.is_open is not None and across < INDENT * (cell.depth + 1) + 4 else None

    def mousePressEvent(self, event: Any) -> None:
        if (index := self._on_arrow(event)) is None:
            super().mousePressEvent(event)
        else:
            self._toggle_at(index)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        node, key = self.current_node, event.key()
        if node is not None and key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.set_open(node, not self._open[node])
        elif node is not None and key in (Qt.Key.Key_Plus, Qt.Key.Key_Minus):
            self.set_open(node, key == Qt.Key.Key_Plus)
        else:
            super().keyPressEvent(event)
