"""The Edits pane: every what-if edit of the capture, to go to, remove, undo and redo."""

from __future__ import annotations

from PySide6.QtGui import QKeySequence, Qt

from dcinspect.core.annotations import Edit
from dcinspect.core.words import plural
from dcinspect.ui.edit_targets import edit_words, edited_draw
from dcinspect.ui.model import Change, ViewModel
from dcinspect.ui.panes.base import Pane
from dcinspect.ui.shown import Shown
from dcinspect.ui.text import plain_label
from dcinspect.ui.widgets.controls import tool_button
from dcinspect.ui.widgets.table import Cell, Column, Row, Table

_COLUMNS = (
    Column("Frame", 7, True),
    Column("Draw"),
    Column("Edit"),
    Column("Calls", 16, tip="Their places among the frame's calls"),
)
_HOW = "No edits. Select a draw, then press H to hide it or S to solo it, or click a header value in Primitive."


class EditsPane(Pane):
    watches = Change.CAPTURE | Change.FRAME

    def __init__(self, model: ViewModel) -> None:
        super().__init__(model)
        self._edits: list[Edit] = []
        self._wanted: Edit | None = None
        editor = model.editor
        self.summary = plain_label(dim=True, shrink=True)
        self.undo = tool_button("Undo", "Take back the last change (Ctrl+Z).", editor.undo)
        self.redo = tool_button("Redo", "Make it again (Ctrl+Shift+Z).", editor.redo)
        self.remove = tool_button("Remove", "Remove the selected edits (Delete).", self._remove)
        self.clear = tool_button("Remove all", "Remove the edits of every frame.", lambda: editor.remove(*model.edits))
        self.table = Table("Edits", _COLUMNS)
        self.add_bar(self.summary, self.undo, self.redo, self.remove, self.clear).setStretch(0, 1)
        self.body.addWidget(self.table)
        self.setFocusProxy(self.table)
        action = self.table.addAction("Remove", QKeySequence(QKeySequence.StandardKey.Delete))
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action.triggered.connect(self._remove)
        self.table.chosen.connect(self._choose)
        self.table.selectionModel().selectionChanged.connect(self._enable_remove)

    def refresh(self, shown: Shown, change: Change) -> None:
        self._select_wanted(shown)
        if not change & Change.CAPTURE or self.model.capture is None:
            return
        edits, trace = sorted(self.model.edits, key=lambda edit: edit.frame), self.model.capture.trace
        self.summary.setText(f"{plural(len(edits), 'edit')}. Saving a capture keeps edits." if edits else _HOW)
        self.undo.setEnabled(bool(self.model.editor.done))
        self.redo.setEnabled(bool(self.model.editor.undone))
        self.clear.setEnabled(bool(edits))

        def take(rows: list[Row]) -> None:
            self._edits = edits
            self.table.set_rows(len(rows), rows.__getitem__)
            self._enable_remove()

        self.ask(lambda progress: [_row(edit, edited_draw(trace, edit)) for edit in edits], take)

    def _enable_remove(self) -> None:
        self.remove.setEnabled(self.table.selectionModel().hasSelection())

    def _remove(self) -> None:
        self.model.editor.remove(*(self._edits[index.row()] for index in self.table.selectionModel().selectedRows()))

    def _choose(self, row: int) -> None:
        self._wanted = self._edits[row]
        self.model.go_to(self._wanted.frame)
        if self.model.shown is not None:
            self._select_wanted(self.model.shown)

    def _select_wanted(self, shown: Shown) -> None:
        if (edit := self._wanted) is not None and shown.frame.number == self.model.number:
            self._wanted = None
            if edit.frame == shown.frame.number:
                self.model.select_calls(edit.first_call, edit.last_call)


def _row(edit: Edit, draw: str) -> Row:
    calls = str(edit.first_call) + f" to {edit.last_call}" * (edit.last_call != edit.first_call)
    return str(edit.frame), draw, edit_words(edit), Cell(calls, dim=True)
