"""The view model: the capture, frame, pass, selection, switches and view options that every pane observes.

Its methods record what the user wants and return at once. `shown` follows when the worker has made it.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from enum import Flag, auto
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from dcinspect.core.annotations import Annotations, Edit, Selection
from dcinspect.core.capture import Capture
from dcinspect.core.errors import Cancelled
from dcinspect.core.frame.frame import Frame
from dcinspect.core.frame.primitive import Primitive
from dcinspect.core.progress import Progress
from dcinspect.core.switches import Switches
from dcinspect.ui import scopes
from dcinspect.ui.editor import Editor
from dcinspect.ui.settings import Settings
from dcinspect.ui.shown import SCREEN, Request, Shown, ViewOptions, selection_in, show
from dcinspect.ui.sides import AT_FIRST, SideChoice
from dcinspect.ui.survey import Survey
from dcinspect.ui.worker import Lane, Worker

_SCAN_SECONDS = 0.3


class Change(Flag):
    CAPTURE = auto()
    """Another trace, or other switches or edits."""
    CURSOR = auto()
    """`number`, which runs ahead of the frame that is shown."""
    FRAME = auto()
    PASS = auto()
    SELECTION = auto()
    """The shown selection, its primitive or the pixel."""
    PICTURE = auto()
    """Anything in `shown`."""
    OPTIONS = auto()
    NOTES = auto()
    """Notes, bookmarks or edits."""
    COUNTERS = auto()
    THEME = auto()
    SIDES = auto()
    """What Compare compares."""
    FINDINGS = auto()
    """The search of the whole trace, in `survey`."""


SHOWN = Change.FRAME | Change.PASS | Change.SELECTION | Change.PICTURE


class ViewModel(QObject):
    changed = Signal(object)
    """Carries a `Change`."""
    pane_wanted = Signal(str)
    """Emit a pane's title to bring that pane to the front."""
    png_wanted = Signal(object, str)
    """Emit pixels and the end of a file's name to have the user save them."""

    def __init__(self, worker: Worker, settings: Settings, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.worker, self.settings = worker, settings
        self.capture: Capture | None = None
        self.number = 0
        self.pass_index: int | None = None
        self.selection: Selection | None = None
        """As it was made, in the frame `_selected_in`. Panes read `shown.selection`."""
        self._selected_in = 0
        self.scope: scopes.Scope = scopes.strip_scope
        self.chooser: object = None
        """The pane that made the selection in this frame, which need not move its own cursor to it."""
        self.pixel: tuple[int, int] | None = None
        self.options = ViewOptions()
        self.sides = AT_FIRST
        """A and B in the Compare pane."""
        self.bookmarks: frozenset[int] = frozenset()
        self.notes: dict[int, str] = {}
        self.counters: dict[str, np.ndarray] = {}
        """Each counter over the frames that `scan_counters` has reached."""
        self.shown: Shown | None = None
        self.why_empty = "No file is open. Choose File > Open, or drop a trace, capture or model here."
        self._asked: Request | None = None
        self._steps = 0
        self._scan_failed = False
        self.editor = Editor(self)
        self.survey = Survey(worker, self)
        self.survey.changed.connect(lambda: self.changed.emit(Change.FINDINGS))

    @property
    def frame_count(self) -> int:
        return 0 if self.capture is None else len(self.capture)

    @property
    def edits(self) -> tuple[Edit, ...]:
        return () if self.capture is None else self.capture.annotations.edits

    @property
    def written(self) -> Annotations:
        """The user's own work, which must not be lost: notes, bookmarks and edits."""
        return Annotations(bookmarks=self.bookmarks, notes=self.notes, edits=self.edits)

    @property
    def annotations(self) -> Annotations:
        """What to save. Notes of frames that a reloaded file no longer has go on its last frame."""
        last, notes = self.frame_count - 1, dict(self.notes)
        for number in sorted(number for number in self.notes if number > last):
            notes[last] = f"{notes.get(last, '')}\n(frame {number}) {notes.pop(number)}".lstrip()
        shown, selection = self.shown, self.selection
        if self._selected_in != self.number:
            selection = shown.selection if shown and shown.frame.number == self.number else None
        bookmarks = frozenset(min(each, last) for each in self.bookmarks)
        edits = tuple(edit for edit in self.edits if edit.frame <= last)
        return Annotations(self.number, selection, bookmarks, notes, edits)

    def open(self, capture: Capture) -> None:
        annotations = capture.annotations
        self.number = self._selected_in = annotations.frame
        self.selection = annotations.selection
        self.bookmarks, self.notes = annotations.bookmarks, dict(annotations.notes)
        self.pass_index, self.scope, self.shown = None, scopes.strip_scope, None
        self.pixel = self.selection.pixel if self.selection else None
        self.sides, self.why_empty = AT_FIRST, "Replaying…"
        self.editor.forget()
        self.replace_capture(capture)
        self.changed.emit(SHOWN | Change.NOTES | Change.SIDES)

    def replace_capture(self, capture: Capture, *, grown: bool = False) -> None:
        """Keep the user's place in another version of the capture. A `grown` one begins with the same frames."""
        if not grown:
            for key in ("frame", "select", "counters"):
                self.worker.drop(key)
            self.counters, self.chooser, self._steps = {}, None, 0
        self.capture, self._scan_failed = capture, False
        self.number = min(self.number, len(capture) - 1)
        self._request()
        self.survey.follow(capture, grown)
        self.changed.emit(Change.CAPTURE | Change.CURSOR | Change.COUNTERS)

    def set_switches(self, switches: Switches) -> None:
        if self.capture is not None and switches != self.capture.switches:
            self.replace_capture(self.capture.with_switches(switches))

    def set_profile(self, profile: str) -> None:
        """Once the user has chosen one, it is no longer an assumption."""
        if self.capture is not None:
            switches = replace(Switches.of(profile), free_ram=self.capture.switches.free_ram)
            self.replace_capture(replace(self.capture, switches=switches, assumed_profile=False))

    def set_edits(self, *edits: Edit) -> None:
        if self.capture is not None:
            self.replace_capture(self.capture.with_edits(*edits))
            self.changed.emit(Change.NOTES)

    def set_fix(self, name: str, on: bool) -> None:
        if self.capture is not None and self.capture.switches[name] != on:
            self.replace_capture(self.capture.with_fixes(**{name: on}))

    def compare(self, a: SideChoice, b: SideChoice) -> None:
        self.sides = a, b
        self.changed.emit(Change.SIDES)
        self.pane_wanted.emit("Compare")

    def compare_switches(self, a: Switches | None, b: Switches | None) -> None:
        """Open Compare on the console's picture under two sets of switches. None follows the window's."""
        self.compare(SideChoice(switches=a), SideChoice(switches=b))

    def go_to(self, number: int) -> None:
        number = max(0, min(number, self.frame_count - 1))
        if number != self.number:
            self.number, self.chooser = number, None
            self.survey.give_way()
            self._request()
            self.changed.emit(Change.CURSOR)

    def set_pass(self, index: int, *, by: object = None) -> None:
        """Show a pass of the frame. The last one stays the screen in frames with more or fewer passes."""
        last = self.shown is not None and index == len(self.shown.frame.passes) - 1
        self.pass_index, self.pixel, self.chooser = SCREEN if last else index, None, by
        self._request()

    def set_options(self, **changes: Any) -> None:
        self.options = replace(self.options, **changes)
        self._request()
        self.changed.emit(Change.OPTIONS)

    def select(
        self,
        find: Callable[[Frame], Primitive | Selection | None],
        scope: scopes.Scope = scopes.strip_scope,
        *,
        by: object = None,
        pixel: tuple[int, int] | None = None,
    ) -> None:
        """Select what `find` gives for the shown frame. It runs on the worker."""
        self._steps = 0
        if self.shown is None:
            return
        frame = self.shown.frame
        pass_here = SCREEN if self.shown.render_pass.target is None else self.shown.render_pass.index

        def work(progress: Progress) -> tuple[Selection | None, int | None]:
            found = find(frame)
            if found is None or isinstance(found, Selection):
                return found, pass_here
            return replace(found.selection, pixel=pixel), None

        def done(found: tuple[Selection | None, int | None]) -> None:
            (self.selection, self.pass_index), self._selected_in = found, frame.number
            self.scope, self.chooser, self.pixel, self._steps = scope, by, pixel, 0
            self._request()

        self.worker.submit("select", work, done, lane=Lane.FRAME)

    def select_calls(self, start: int, stop: int, *, by: object = None) -> None:
        """Select some calls, counted from the frame's first and both included, and what they drew."""
        scope = scopes.CallScope(start, stop)
        self.select(lambda frame: scope.first(frame) or Selection(start), scope, by=by)

    def show_call(self, number: int) -> None:
        """Select a call of the shown frame by its number in the trace, and bring the Calls pane to the front."""
        if self.shown is not None and (call := number - self.shown.frame.first_call) >= 0:
            self.select_calls(call, call)
            self.pane_wanted.emit("Calls")

    def go_to_selection(
        self,
        number: int,
        pass_index: int | None,
        selection: Selection | None,
        scope: scopes.Scope = scopes.strip_scope,
        pixel: tuple[int, int] | None = None,
    ) -> None:
        """Go to a frame and a pass with a selection that was made there. Without a pass, the selection's is shown."""
        self.number = self._selected_in = min(number, self.frame_count - 1)
        self.pass_index, self.selection, self.scope = pass_index, selection, scope
        self.pixel, self.chooser, self._steps = pixel, None, 0
        self._request()
        self.changed.emit(Change.CURSOR)

    def pick(self, x: int, y: int) -> None:
        """Select what the shown picture has at a pixel."""
        if (shown := self.shown) is not None:
            self.select(lambda frame: shown.pick(x, y), pixel=(x, y))

    def step_draw(self, steps: int) -> None:
        """Steps add up while the worker is busy, so that no key press is lost."""
        if (request := self._asked) is None:
            return
        total = self._steps + steps

        def find(frame: Frame) -> Primitive | None:
            selection, _ = selection_in(frame, request)
            return scopes.step_draws(frame, frame.find(selection) if selection else None, total)

        self.select(find, scopes.draw_scope)
        self._steps = total

    def clear_selection(self) -> None:
        self.select(lambda frame: None)

    def toggle_bookmark(self) -> None:
        self.bookmarks ^= {self.number}
        self.changed.emit(Change.NOTES)

    def go_to_bookmark(self, direction: int) -> None:
        """The next or the previous frame with a bookmark or a note, round and round."""
        self._go_to_nearest({*self.bookmarks, *self.notes}, direction)

    def go_to_error(self, direction: int) -> None:
        self._go_to_nearest(self.survey.error_frames, direction)

    def _go_to_nearest(self, frames: Iterable[int], direction: int) -> None:
        if marked := [number for number in frames if number < self.frame_count]:
            self.go_to(min(marked, key=lambda number: (direction * (number - self.number) - 1) % self.frame_count))

    def set_note(self, number: int, text: str) -> None:
        if text != self.notes.get(number, ""):
            self.notes = {key: note for key, note in {**self.notes, number: text}.items() if note}
            self.changed.emit(Change.NOTES)

    def scan_counters(self) -> None:
        """Extend `counters` by a moment's work. A pane that graphs them calls this on each `Change.COUNTERS`."""
        scanned = len(next(iter(self.counters.values()), ()))
        if self.capture is None or scanned >= self.frame_count or self._scan_failed or self.worker.has("counters"):
            return

        def done(counters: dict[str, np.ndarray]) -> None:
            self.counters = counters
            self.changed.emit(Change.COUNTERS)

        def failed(error: Exception) -> None:
            self._scan_failed = True
            self.worker.refuse(error)

        work = partial(scan_a_while, self.capture, scanned)
        self.worker.submit("counters", work, done, lane=Lane.SCAN, failed=failed)

    def set_empty(self, why: str) -> None:
        self.shown, self.why_empty = None, why
        self.changed.emit(SHOWN)

    def _request(self) -> None:
        if self.capture is not None:
            request = self._asked = Request(
                self.capture, self.number, self.pass_index, self.selection, self._selected_in, self.scope, self.options
            )
            work, label = partial(show, request, self.shown), f"Replaying to frame {self.number}"
            self.worker.submit("frame", work, self._show, lane=Lane.FRAME, label=label, late=True, failed=self._fail)

    def _show(self, shown: Shown) -> None:
        old, self.shown = self.shown, shown
        change = SHOWN
        if old is not None and old.is_of(shown.frame):
            change = Change.PICTURE | Change.SELECTION
            if old.render_pass.index != shown.render_pass.index:
                change |= Change.PASS
        self.changed.emit(change)

    def _fail(self, error: Exception) -> None:
        last = self.shown and self.shown.request
        if not isinstance(error, Cancelled):
            self.set_empty(f"Frame {self.number} cannot be replayed: {error}")
        elif last and last.capture is self.capture and last.number != self.number:
            self.go_to(last.number)
        else:
            self.set_empty("The replay was cancelled. Choose a frame to go on.")


def scan_a_while(capture: Capture, scanned: int, progress: Progress) -> dict[str, np.ndarray]:
    deadline, stride = time.monotonic() + _SCAN_SECONDS, 8
    while True:
        scanned, stride = min(scanned + stride, len(capture)), stride * 2
        counters = capture.counters(scanned, progress)
        if scanned == len(capture) or time.monotonic() > deadline:
            return counters
