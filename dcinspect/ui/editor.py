"""What-if edits of the selection, with undo and redo. The edits themselves live in the capture."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from dcinspect.core.annotations import Edit
from dcinspect.ui.edit_targets import selected_calls
from dcinspect.ui.shown import Shown

if TYPE_CHECKING:
    from dcinspect.ui.model import ViewModel

Edits = tuple[Edit, ...]
MOST_RANGES = 500


def edits_of_selection(shown: Shown) -> list[Edit]:
    """The edits that reach the selected call."""
    call = -1 if shown.selection is None else shown.selection.call
    return [edit for edit in shown.frame.edits if edit.first_call <= call <= edit.last_call]


class Editor(QObject):
    said = Signal(str)
    """Why nothing happened."""

    def __init__(self, model: ViewModel) -> None:
        super().__init__(model)
        self._model = model
        self.undone: list[Edits] = []
        self.done: list[Edits] = []
        """The edits before each change."""
        self._waiting: list[Callable[[Shown], None]] = []
        model.changed.connect(self._run_waiting)

    def forget(self) -> None:
        self.done, self.undone, self._waiting = [], [], []

    def toggle(self, action: str) -> None:
        """Hide or solo the selection, or take that back."""

        def run(shown: Shown) -> None:
            if made := [edit for edit in edits_of_selection(shown) if edit.action == action]:
                self.remove(*made)
            else:
                self._add(shown, action)

        self._when_shown(run)

    def set_field(self, name: str, value: int | None) -> None:
        """Set a field of the selection's header. None gives it back the game's value."""

        def run(shown: Shown) -> None:
            if value is None:
                self.remove(*(edit for edit in edits_of_selection(shown) if edit.field == name))
            else:
                self._add(shown, "header", name, value)

        self._when_shown(run)

    def remove(self, *edits: Edit) -> None:
        gone = set(edits)
        self._change(tuple(edit for edit in self._model.edits if edit not in gone))

    def restore_frame(self) -> None:
        self.remove(*(edit for edit in self._model.edits if edit.frame == self._model.number))

    def undo(self) -> None:
        self._move(self.done, self.undone)

    def redo(self) -> None:
        self._move(self.undone, self.done)

    def _move(self, source: list[Edits], target: list[Edits]) -> None:
        """It goes to the frame that changes, so that the change is seen."""
        if source:
            before, after = self._model.edits, source.pop()
            target.append(before)
            self._apply(after)
            if (frames := {edit.frame for edit in set(before) ^ set(after)}) and self._model.number not in frames:
                self._model.go_to(min(frames))

    def _add(self, shown: Shown, action: str, name: str = "", value: int = 0) -> None:
        ranges, number = selected_calls(shown), shown.frame.number
        if not ranges:
            self.said.emit("Select something that is drawn first.")
        elif len(ranges) > MOST_RANGES:
            self.said.emit(f"The selection is scattered over more than {MOST_RANGES} places. Select less.")
        else:
            replaced = {(number, first, last, action, name) for first, last in ranges}
            kept = (
                e for e in self._model.edits if (e.frame, e.first_call, e.last_call, e.action, e.field) not in replaced
            )
            self._change((*kept, *(Edit(number, first, last, action, name, value) for first, last in ranges)))

    def _change(self, edits: Edits) -> None:
        if edits != self._model.edits:
            self.done.append(self._model.edits)
            self.undone.clear()
            self._apply(edits)

    def _apply(self, edits: Edits) -> None:
        """A reloaded file may have fewer frames than the edits name."""
        self._model.set_edits(*(edit for edit in edits if edit.frame < self._model.frame_count))

    def _when_shown(self, run: Callable[[Shown], None]) -> None:
        """A key pressed just after a click means what was clicked, which may still be on its way."""
        self._waiting.append(run)
        self._run_waiting()

    def _run_waiting(self) -> None:
        model = self._model
        if model.shown is None:
            self._waiting.clear()
        elif self._waiting and not (model.worker.has("select") or model.worker.has("frame")):
            self._waiting.pop(0)(model.shown)
            self._run_waiting()
