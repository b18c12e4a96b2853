"""The Frame pane: the picture of one pass, to zoom into and to pick from."""

from __future__ import annotations

from functools import partial

import numpy as np

from dcinspect.core.analysis.views import REFERENCE
from dcinspect.core.pvr2.header import LIST_NAMES
from dcinspect.core.pvr2.scene import Picture
from dcinspect.ui import theme
from dcinspect.ui.edit_controls import offer_edits_on_picture
from dcinspect.ui.model import Change, ViewModel
from dcinspect.ui.panes.base import Pane
from dcinspect.ui.shown import Shown, pass_name
from dcinspect.ui.text import fixed_font, plain_label
from dcinspect.ui.widgets.controls import Chooser, toggle_button, tool_button
from dcinspect.ui.widgets.go_through import GoThrough
from dcinspect.ui.widgets.picture_notes import ShownView
from dcinspect.ui.worker import Lane

LIST_WORDS = {"OP": "opaque", "PT": "punch-through", "TR": "translucent"}
_OPTIONS = {
    "up_to_selection": ("Up to selection", "Draw only as far as the selection, in the hardware's order."),
    "dither": ("565", "Show the dithered 16-bit output, as the framebuffer holds it."),
    "outline": ("Outline", "Outline the selection."),
}


class FramePane(Pane):
    watches = Change.PICTURE | Change.OPTIONS
    pause_ms = 0

    def __init__(self, model: ViewModel) -> None:
        super().__init__(model)
        self._hovered: tuple[int, int] | None = None
        self._depth_of: Picture | None = None
        self._depth: np.ndarray | None = None
        self.view = ShownView("The picture", model)
        self.passes = Chooser("Pass", "The screen, or a pass that renders to a texture.")
        self.lists = {
            number: toggle_button(
                name, f"Draw the {LIST_WORDS[name]} list.", partial(self._show_list, number), theme.LIST_COLORS[name]
            )
            for number, name in LIST_NAMES.items()
        }
        self.options = {
            name: toggle_button(text, tip, partial(self._set_option, name)) for name, (text, tip) in _OPTIONS.items()
        }
        self.readout, self.zoom = plain_label(shrink=True), plain_label(dim=True)
        self.readout.setFont(fixed_font())
        self.bar = self.add_bar(self.passes, *self.lists.values(), None, *self.options.values())
        self.through = GoThrough(self)
        self.body.addWidget(self.view, 1)
        self.body.addWidget(self.view.legend)
        fit = tool_button("Fit", "Fit the picture to the pane (0).", lambda: self.view.set_zoom(None))
        actual = tool_button("1:1", "One pixel for each pixel (1).", lambda: self.view.set_zoom(1))
        self.add_bar(self.readout, self.through.button, self.zoom, fit, actual).setStretch(0, 1)
        self.setFocusProxy(self.view)
        self.passes.activated.connect(model.set_pass)
        offer_edits_on_picture(self.view, model)
        self.view.hovered.connect(self._hover)
        self.view.zoomed.connect(lambda: self.zoom.setText(f"{self.view.zoom:.0%}"))

    def refresh(self, shown: Shown, change: Change) -> None:
        options = self.model.options
        self.view.set_shown(shown)
        self.through.refresh(shown, change)
        self.options["dither"].setEnabled(shown.overlay is None)
        self.passes.set_items([pass_name(each) for each in shown.frame.passes], shown.render_pass.index)
        for number, button in self.lists.items():
            button.setChecked(number in options.lists)
        for button in (*self.lists.values(), self.options["up_to_selection"]):
            button.setEnabled(options.view != REFERENCE)
        for name, button in self.options.items():
            button.setChecked(getattr(options, name))
        self._hover(self._hovered)

    def _show_list(self, number: int, shown: bool) -> None:
        lists = self.model.options.lists
        self.model.set_options(lists=lists | {number} if shown else lists - {number})

    def _set_option(self, name: str, on: bool) -> None:
        self.model.set_options(**{name: on})

    def _hover(self, pixel: tuple[int, int] | None) -> None:
        self._hovered, shown = pixel, self.model.shown
        pixel = pixel or self.model.pixel
        if shown is None or pixel is None or not self.view.image.valid(*pixel):
            self.readout.clear()
            return
        if self._depth_of is not shown.picture:
            # The depth buffer costs a second render, so it waits until someone looks and the scrubber rests.
            self._depth_of, self._depth = shown.picture, None
            self.ask(lambda progress: shown.picture.depth, self._take_depth, lane=Lane.BACKGROUND)
        self.readout.setText(_read_out(shown, self._depth, *pixel))

    def _take_depth(self, depth: np.ndarray) -> None:
        self._depth = depth
        self._hover(self._hovered)

    def drop_work(self) -> None:
        self._depth_of = None
        super().drop_work()


def _read_out(shown: Shown, depth: np.ndarray | None, x: int, y: int) -> str:
    if shown.overlay is not None:
        return f"{x:3}, {y:3}  {shown.overlay.read(x, y)}"
    red, green, blue = shown.image[y, x].tolist()
    text = f"{x:3}, {y:3}  RGB {red:3} {green:3} {blue:3}"
    if shown.request.options.view == REFERENCE:
        found = shown.frame.reference.passes[shown.render_pass.index].pick(x, y)
        return f"{text}  {found.mode if found else 'background'}"
    triangle = shown.picture.ids[y, x]
    where = "background" if triangle < 0 else LIST_NAMES.get(shown.render_pass.scene.triangles["list"][triangle], "")
    return f"{text}  {where}" if depth is None else f"{text}  {where}  depth {depth[y, x]:.4g}"
