"""The way from a pixel of a composited render target to the primitive in the pass that made it."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QToolButton

from dcinspect.core.analysis.targets import Origin, holds_targets, origin_of
from dcinspect.core.analysis.views import REFERENCE
from dcinspect.core.annotations import Selection
from dcinspect.core.capture import Capture
from dcinspect.core.progress import Progress
from dcinspect.ui.model import Change
from dcinspect.ui.panes.base import Pane
from dcinspect.ui.shown import Shown
from dcinspect.ui.text import tooltip
from dcinspect.ui.widgets.controls import tool_button
from dcinspect.ui.worker import Lane


class GoThrough:
    """Its button shows only while the picked pixel samples a render target."""

    def __init__(self, pane: Pane) -> None:
        self._pane, self._model = pane, pane.model
        self.origin: Origin | None = None
        self._of: Capture | None = None
        self.button: QToolButton = tool_button("", "", self._go)
        self.button.setAutoRaise(False)
        self.button.hide()

    def refresh(self, shown: Shown, change: Change) -> None:
        """While frames go by, the work waits for the scrubber to rest."""
        pixel, render_pass = self._model.pixel, shown.render_pass
        if pixel is None or shown.request.options.view == REFERENCE or not holds_targets(render_pass):
            self._model.worker.drop((self._pane, self))
            self._offer(shown, None)
        else:
            self.origin, lane = None, Lane.BACKGROUND if change & Change.FRAME else Lane.PANE
            work = partial(origin_of, render_pass, *pixel, shown.drawn)
            self._pane.ask(lambda progress: work(), partial(self._offer, shown), key=self, lane=lane)

    def _offer(self, shown: Shown, origin: Origin | None) -> None:
        self.origin, self._of = origin, shown.frame.capture
        self.button.setVisible(origin is not None)
        if origin is None:
            return
        (frame, index), (x, y) = origin
        where = f"pass {index}" if frame == shown.frame.number else f"frame {frame}, pass {index}"
        self.button.setEnabled(frame >= 0)
        self.button.setText(f"Go through to {where}" if frame >= 0 else "Rendered before frame 0")
        tip = f"This pixel samples a render target. Select what drew that texel, at {x}, {y}."
        self.button.setToolTip(tooltip(tip if frame >= 0 else "The target was rendered before the saved range."))

    def _go(self) -> None:
        if (origin := self.origin) is not None and (capture := self._model.capture) is self._of and capture:
            done = partial(self._model.go_to_selection, *origin.made_by, pixel=origin.pixel)
            self._model.worker.submit("select", partial(_selection_at, capture, origin), done, label="Going through")


def _selection_at(capture: Capture, origin: Origin, progress: Progress) -> Selection | None:
    (frame, index), pixel = origin
    primitive = capture.frame(frame, progress).passes[index].pick(*pixel)
    return replace(primitive.selection, pixel=pixel) if primitive else None
