"""What every pane shares: it is refreshed only while it can be seen, and it says why when it is empty."""

from __future__ import annotations

import time
from collections.abc import Callable, Hashable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QHBoxLayout, QLayout, QStackedLayout, QVBoxLayout, QWidget

from dcinspect.core.errors import Cancelled
from dcinspect.core.frame.frame import Frame
from dcinspect.core.progress import Progress
from dcinspect.ui.model import Change, ViewModel
from dcinspect.ui.shown import Shown
from dcinspect.ui.text import plain_label, shorten
from dcinspect.ui.worker import Lane, Result

_EVERYTHING = ~Change(0)
_REST_MS = 120
"""A gap this long ends a stream of changes."""
_TURN_MS = 25


class Pane(QWidget):
    """A subclass adds its widgets to `body`, names the changes that it `watches`, and writes `refresh`."""

    watches = Change.FRAME
    pause_ms = 500
    """The time between refreshes while changes keep coming, so that scrubbing spends its time on the picture."""
    _turn_taken_at = 0.0

    def __init__(self, model: ViewModel) -> None:
        super().__init__()
        self.model = model
        self._content = QWidget()
        self.body = QVBoxLayout(self._content)
        self.body.setContentsMargins(0, 0, 0, 0)
        self.body.setSpacing(0)
        self._message = plain_label(wrap=True, dim=True, shrink=True)
        self._message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._message.setMargin(16)
        self._message.setBackgroundRole(QPalette.ColorRole.Base)
        self._message.setAutoFillBackground(True)
        self._message.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self._content)
        self._pages.addWidget(self._message)
        self._active = False
        self._missed = _EVERYTHING
        self._refreshed_at = self._noted_at = 0.0
        self._asked: set[Hashable] = set()
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._catch_up)
        model.changed.connect(self._note)

    def refresh(self, shown: Shown, change: Change) -> None:
        """Show `shown`. `change` is all that has changed since the last refresh; at first it is everything."""
        raise NotImplementedError

    def ask(
        self,
        work: Callable[[Progress], Result],
        done: Callable[[Result], None],
        *,
        key: Hashable = None,
        lane: Lane = Lane.PANE,
        label: str = "",
        late: bool = False,
    ) -> None:
        """Have the worker run `work`, which must touch no widget. A newer `ask` with the same key replaces it."""
        self._asked.add((self, key))
        self.model.worker.submit((self, key), work, done, lane=lane, label=label, late=late, failed=self.fail)

    def shown_with(self, frame: Frame) -> Shown | None:
        """What is shown now, if it is still of the frame that the pane's rows were made from."""
        shown = self.model.shown
        return shown if shown is not None and shown.is_of(frame) else None

    def say(self, why_empty: str) -> None:
        """Show a message in place of the pane's widgets, until the next refresh."""
        self._message.setText(shorten(why_empty))
        had_focus = self._content.isAncestorOf(self.window().focusWidget() or self)
        self._pages.setCurrentWidget(self._message)
        if had_focus:
            self.take_focus()

    def show_body(self) -> None:
        had_focus = self.window().focusWidget() is self._message
        self._pages.setCurrentWidget(self._content)
        if had_focus:
            self.take_focus()

    @property
    def message(self) -> str:
        """Why the pane is empty, or nothing if it is not."""
        return self._message.text() if self._pages.currentWidget() is self._message else ""

    @property
    def settled(self) -> bool:
        return not self._timer.isActive()

    def add_bar(self, *items: QWidget | QLayout | None) -> QHBoxLayout:
        """Add a row of controls to the body. None is a gap that stretches."""
        bar = QHBoxLayout()
        bar.setContentsMargins(4, 3, 4, 3)
        bar.setSpacing(4)
        for item in items:
            if item is None:
                bar.addStretch()
            elif isinstance(item, QLayout):
                bar.addLayout(item)
            else:
                bar.addWidget(item)
        self.body.addLayout(bar)
        return bar

    def take_focus(self) -> None:
        """Give the keyboard to the pane's focus proxy, or else to its first control."""
        takers = (each for each in self.findChildren(QWidget) if each.focusPolicy() & Qt.FocusPolicy.TabFocus)
        taker = self._message if self.message else self.focusProxy() or next(takers, self)
        taker.setFocus(Qt.FocusReason.ShortcutFocusReason)

    def set_active(self, active: bool) -> None:
        """The layout says whether the pane can be seen."""
        self._active = active
        if active:
            self._catch_up()
        else:
            self._timer.stop()
            self.drop_work()

    def drop_work(self) -> None:
        """The pane is hidden or empty. If anything was still to come, its next refresh is a full one."""
        if any(map(self.model.worker.has, self._asked)):
            self.invalidate()
        self.drop_asked()

    def drop_asked(self) -> None:
        for key in self._asked:
            self.model.worker.drop(key)
        self._asked.clear()

    def invalidate(self) -> None:
        self._missed = _EVERYTHING

    def fail(self, error: Exception) -> None:
        """What was asked for met bad input, or the user cancelled it."""
        self.invalidate()
        self.say("Cancelled." if isinstance(error, Cancelled) else f"This cannot be shown: {error}")

    def _note(self, change: Change) -> None:
        self._missed |= change
        if not self._active or not (self._missed & self.watches or self.model.shown is None):
            return
        now, rest_ms = time.monotonic(), min(_REST_MS, self.pause_ms)
        rested, self._noted_at = 1000 * (now - self._noted_at) >= rest_ms, now
        overdue = 1000 * (now - self._refreshed_at) >= self.pause_ms and (not self.pause_ms or self._take_turn(now))
        if overdue or (rested and not self._timer.isActive()) or self.model.shown is None:
            self._catch_up()
        else:
            self._timer.start(rest_ms)

    def _take_turn(self, now: float) -> bool:
        """While changes keep coming, panes refresh one at a time, since all at once would stall the window."""
        if 1000 * (now - Pane._turn_taken_at) < _TURN_MS:
            return False
        Pane._turn_taken_at = now
        return True

    def _catch_up(self) -> None:
        self._timer.stop()
        if self.model.shown is None:
            self.drop_work()
            self.invalidate()
            self.say(self.model.why_empty)
        elif self._missed & self.watches:
            change, self._missed = self._missed, Change(0)
            self._refreshed_at = time.monotonic()
            self.show_body()
            self.refresh(self.model.shown, change)
