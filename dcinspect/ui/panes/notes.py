"""The Notes pane: the frames with a bookmark or a note, and this frame's note."""

from __future__ import annotations

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QSplitter

from dcinspect.ui.model import Change, ViewModel
from dcinspect.ui.panes.base import Pane
from dcinspect.ui.shown import Shown
from dcinspect.ui.widgets.table import Cell, Column, Row, Table


class NotesPane(Pane):
    watches = Change.CURSOR | Change.NOTES
    pause_ms = 0

    def __init__(self, model: ViewModel) -> None:
        super().__init__(model)
        self._frames: list[int] = []
        self._editing = 0
        self.table = Table("Bookmarks and notes", (Column("Frame", 7, True), Column("Bookmarks and notes")))
        self.editor = QPlainTextEdit(tabChangesFocus=True)
        self.editor.setAccessibleName("This frame's note")
        self.editor.setFrameShape(QFrame.Shape.NoFrame)
        splitter = QSplitter(childrenCollapsible=False)
        splitter.addWidget(self.table)
        splitter.addWidget(self.editor)
        splitter.setSizes([2000, 3000])
        self.body.addWidget(splitter)
        self.setFocusProxy(self.editor)
        self.table.chosen.connect(lambda row: model.go_to(self._frames[row]))
        self.editor.textChanged.connect(lambda: model.set_note(self._editing, self.editor.toPlainText()))

    def refresh(self, shown: Shown, change: Change) -> None:
        model = self.model
        if change & Change.NOTES:
            self._frames = sorted({*model.bookmarks, *model.notes})
            self.table.set_rows(len(self._frames), self._row)
        self.table.move_to(self._frames.index(model.number) if model.number in self._frames else None)
        note = model.notes.get(model.number, "")
        if model.number != self._editing or note != self.editor.toPlainText():
            with QSignalBlocker(self.editor):
                self.editor.setPlainText(note)
        self._editing = model.number
        self.editor.setPlaceholderText(f"Write a note on frame {model.number}. It is saved with the capture.")

    def _row(self, row: int) -> Row:
        number = self._frames[row]
        note, marked = self.model.notes.get(number, ""), number in self.model.bookmarks
        return str(number), Cell(("★ " if marked else "") + (note or "Bookmark"), dim=not note)
