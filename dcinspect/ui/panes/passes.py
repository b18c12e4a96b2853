"""The Passes pane: each scene of the frame, the draws that sample each target, and the way back through them."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QSize

from dcinspect.core.analysis.targets import PassId, id_of, makers_in, samplers
from dcinspect.core.analysis.texture_pictures import thumbnail
from dcinspect.core.frame.frame import Frame
from dcinspect.core.frame.render_pass import RenderPass
from dcinspect.core.gldc.events import Event
from dcinspect.core.progress import Progress
from dcinspect.core.pvr2.registers import VRAM_BYTES
from dcinspect.core.words import plural
from dcinspect.ui.model import Change, ViewModel
from dcinspect.ui.panes.base import Pane
from dcinspect.ui.shown import Shown
from dcinspect.ui.text import plain_label
from dcinspect.ui.widgets.boxes import column, row, split
from dcinspect.ui.widgets.draw_table import Draws, DrawTable
from dcinspect.ui.widgets.gallery import Gallery
from dcinspect.ui.widgets.go_through import GoThrough
from dcinspect.ui.widgets.picture_notes import ShownView

_THUMBNAIL = QSize(96, 72)


class _Content(NamedTuple):
    frame: Frame
    cards: dict[PassId, list[str]]
    """Passes of earlier frames that this one samples, and then its own."""
    current: PassId
    summary: str
    draws: Draws


class PassesPane(Pane):
    watches = Change.FRAME | Change.PASS | Change.SELECTION

    def __init__(self, model: ViewModel) -> None:
        super().__init__(model)
        self._content_shown: _Content | None = None
        self.gallery, self.view = Gallery("Passes", _THUMBNAIL), ShownView("The pass's picture", model)
        self.through = GoThrough(self)
        self.summary, self.draws = plain_label(wrap=True, shrink=True), DrawTable(model, "Draws")
        bar = row(self.summary, self.through.button, stretch=self.summary)
        right = split(column(self.view, self.view.legend, bar, stretch=self.view), self.draws, (4, 1), vertical=True)
        self.body.addWidget(split(self.gallery, right, (self.fontMetrics().horizontalAdvance("0" * 15) + 112, 0)))
        self.setFocusProxy(self.view)
        model.changed.connect(self._keep_up)
        self.gallery.chosen.connect(self._choose)
        self.gallery.scrolled.connect(self._ask_for_pictures)

    def refresh(self, shown: Shown, change: Change) -> None:
        self.view.set_shown(shown)
        self.through.refresh(shown, change)
        if change & (Change.FRAME | Change.PASS):
            self.ask(partial(_describe, shown.render_pass), self._show)

    def _keep_up(self, change: Change) -> None:
        """The picture follows every frame, while the rest waits for the scrubber to pause."""
        if change & (Change.PICTURE | Change.OPTIONS) and self.isVisible() and self.model.shown is not None:
            self.view.set_shown(self.model.shown)

    def _show(self, content: _Content) -> None:
        self._content_shown, cards = content, list(content.cards.values())
        # Keyed by how far back a pass is, so that its card keeps a picture while frames go by.
        keys = [(content.frame.number - frame, index) for frame, index in content.cards]
        self.gallery.set_items(keys, cards.__getitem__)
        self.gallery.move_to(list(content.cards).index(content.current))
        self.summary.setText(content.summary)
        self.draws.set_draws(content.draws, content.frame)
        self.draws.setVisible(bool(content.draws))
        self._ask_for_pictures()

    def _ask_for_pictures(self) -> None:
        if (content := self._content_shown) is None or not self.shown_with(content.frame):
            return
        passes, side = list(content.cards), round(_THUMBNAIL.width() * self.devicePixelRatioF())
        wanted = {self.gallery.keys[row]: passes[row] for row in self.gallery.rows_in_view() if row < len(passes)}

        def work(progress: Progress) -> dict[object, np.ndarray | None]:
            return {key: _picture(content.frame, each, side, progress) for key, each in wanted.items()}

        self.ask(work, self.gallery.set_pictures, key="pictures")

    def _choose(self, row: int) -> None:
        if (content := self._content_shown) is None:
            return
        frame, index = list(content.cards)[row]
        if frame == content.frame.number:
            self.model.set_pass(index)
        elif frame >= 0:
            self.model.go_to_selection(frame, index, None)


def _picture(frame: Frame, which: PassId, side: int, progress: Progress) -> np.ndarray | None:
    progress(0, 0)
    if which.frame < 0:
        return None
    owner = frame if which.frame == frame.number else frame.capture.frame(which.frame, progress)
    return thumbnail(owner.passes[which.index_in_frame].image, side)


def _describe(render_pass: RenderPass, progress: Progress) -> _Content:
    frame, sampled = render_pass.frame, samplers(render_pass.frame)
    cards = {
        each: [f"Frame {each.frame}" if each.frame >= 0 else "Before frame 0", f"pass {each.index_in_frame}"]
        for each in sorted(sampled)
        if each.frame != frame.number
    }
    for each in frame.passes:
        names = ["Screen"] if each.target is None else [f"Pass {each.index}", f"to texture {each.target}"]
        cards[id_of(each)] = [*names, plural(len(each.scene.triangles), "triangle")]
    if render_pass.target is None:
        table = frame.submissions.table
        here = {draw for draws in sampled.values() for draw in draws if table["render_pass"][draw] == render_pass.index}
        draws, text = [(frame, draw) for draw in sorted(here)], _about_screen(len(here), len(cards))
    else:
        draws, text = _about_target(render_pass, sampled, progress)
    return _Content(frame, cards, id_of(render_pass), text, draws)


def _about_screen(draws: int, passes: int) -> str:
    if draws:
        return f"{plural(draws, 'draw')} sample{'s' * (draws == 1)} a render target."
    return "No draw here samples a render target." if passes > 1 else "This frame renders to no texture."


def _about_target(
    render_pass: RenderPass, sampled: dict[PassId, list[int]], progress: Progress
) -> tuple[list[tuple[Frame, int]], str]:
    """The draws that sample it, in its own frame and in the next."""
    frame, made = render_pass.frame, id_of(render_pass)
    for index in np.flatnonzero(frame.events.table["call"] == render_pass.call.index).tolist():
        if frame.events[index].kind is Event.NO_SCENE_BEGUN:
            return [], frame.events[index].message
    draws, last = [(frame, draw) for draw in sampled.get(made, [])], frame
    if frame.number + 1 < len(frame.capture) and made in makers_in(frame.passes[-1], 0, VRAM_BYTES):
        last = frame.capture.frame(frame.number + 1, progress)
        draws += [(last, draw) for draw in samplers(last).get(made, [])]
    text = (
        f"{plural(len(draws), 'draw')} sample{'s' * (len(draws) == 1)} this target"
        if draws
        else "No draw samples this target"
    )
    if last.number + 1 < len(frame.capture) and made in makers_in(last.passes[-1], 0, VRAM_BYTES):
        return draws, f"{text} up to frame {last.number}, after which it is still in memory."
    return draws, f"{text}."
