"""The Textures pane: a map of video memory, a gallery, and one texture as it was given and as it is stored."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QSize, Qt

from dcinspect.core.analysis.overlays import Key
from dcinspect.core.analysis.texture_pictures import CHANNELS, in_channels, texture_thumbnail
from dcinspect.core.analysis.vram_map import Use, VramMap
from dcinspect.core.frame.render_pass import RenderPass
from dcinspect.core.frame.texture import Texture
from dcinspect.core.progress import Progress
from dcinspect.core.words import size_text
from dcinspect.ui.model import Change, ViewModel
from dcinspect.ui.panes.base import Pane
from dcinspect.ui.panes.texture_details import PALETTE, Details, card_lines, describe, sides
from dcinspect.ui.shown import Shown
from dcinspect.ui.text import fixed_font, plain_label
from dcinspect.ui.widgets.boxes import column, row, split
from dcinspect.ui.widgets.controls import Chooser, tool_button
from dcinspect.ui.widgets.draw_table import DrawTable
from dcinspect.ui.widgets.gallery import Gallery
from dcinspect.ui.widgets.image_view import ImageView
from dcinspect.ui.widgets.picture_notes import Legend
from dcinspect.ui.widgets.report import ReportView
from dcinspect.ui.widgets.vram_bar import USE_COLORS, PaintedMap, VramBar, paint_map

_THUMBNAIL = QSize(44, 44)


class _Content(NamedTuple):
    render_pass: RenderPass
    textures: list[Texture]
    painted: PaintedMap


class TexturesPane(Pane):
    watches = Change.FRAME | Change.PASS | Change.SELECTION | Change.THEME

    def __init__(self, model: ViewModel) -> None:
        super().__init__(model)
        self.content: _Content | None = None
        self.details: Details | None = None
        self._chosen: int | None = None
        self._followed: object = None
        self.map, self.legend, self.gallery = VramBar(), Legend(), Gallery("Textures", _THUMBNAIL)
        self.levels = Chooser("Mip level", "The mip level of what the console stores, or its palette.")
        self.channels = Chooser("Channels", "The channels to show and to export.", CHANNELS)
        self.export = tool_button("Export…", "Save the stored level, in these channels, as a PNG.", self._export)
        self.source = ImageView("The source")
        self.stored = ImageView("What the console stores", self.source.camera)
        self.source_title, self.stored_title = (plain_label(dim=True, shrink=True) for _ in range(2))
        self.readout, self.nothing = plain_label(shrink=True), plain_label("There is no texture.", dim=True)
        self.report, self.draws = ReportView("Texture"), DrawTable(model, "Used by")
        self._arrange()
        self.gallery.chosen.connect(lambda row: self._choose(self.gallery.keys[row]))
        self.gallery.scrolled.connect(self._ask_for_pictures)
        self.map.chosen.connect(self._choose)
        self.report.followed.connect(lambda link: model.show_call(int(link)))
        for chooser in (self.levels, self.channels):
            chooser.activated.connect(self._show_pictures)
        for view in (self.source, self.stored):
            view.hovered.connect(partial(self._read_out, view))
            view.picked.connect(lambda x, y, view=view: self._read_out(view, (x, y)))

    def _arrange(self) -> None:
        self.readout.setFont(fixed_font())
        self.nothing.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.report.document().setDocumentMargin(3)
        for title in (self.source_title, self.stored_title):
            title.setIndent(4)
        self._given = column(self.source_title, self.source, stretch=self.source)
        pictures = split(self._given, column(self.stored_title, self.stored, stretch=self.stored), (1, 1))
        bar = row(self.levels, self.channels, self.readout, self.export, stretch=self.readout)
        lower = split(self.report, self.draws, (1, 1), vertical=True)
        one = split(column(bar, pictures, stretch=pictures), lower, (6, 5), vertical=True)
        width = self.fontMetrics().horizontalAdvance("0" * 16) + _THUMBNAIL.width() + 26
        self.body.addWidget(self.map)
        self.body.addWidget(self.legend)
        self._all = split(self.gallery, one, (width, 0))
        self.body.addWidget(self._all, 1)
        self.body.addWidget(self.nothing, 1)
        self.nothing.hide()

    def refresh(self, shown: Shown, change: Change) -> None:
        if shown.request.selection != self._followed and shown.primitive is not None:
            self._chosen = shown.primitive.submission.texture or self._chosen
        self._followed = shown.request.selection
        if change & (Change.FRAME | Change.PASS | Change.THEME):
            self.ask(partial(_survey, shown.render_pass), self._show)
        elif self.details is None or self.details.texture.id != self._chosen:
            self._choose(self._chosen)

    def _show(self, content: _Content) -> None:
        self.content, (_, textures, painted) = content, content
        self.map.set_map(painted)
        self.legend.set_keys("", _keys(painted.memory))
        self.gallery.set_items([texture.id for texture in textures], lambda row: card_lines(textures[row]))
        self.nothing.setVisible(not textures)
        self._all.setVisible(bool(textures))
        self.map.mark(0, 0)
        self._choose(self._chosen)
        self._ask_for_pictures()

    def _ask_for_pictures(self) -> None:
        if (content := self.content) is None or not self.shown_with(content.render_pass.frame):
            return
        side = round(_THUMBNAIL.width() * self.devicePixelRatioF())
        wanted = [content.textures[row] for row in self.gallery.rows_in_view() if row < len(content.textures)]

        def work(progress: Progress) -> dict[int, np.ndarray | None]:
            return {texture.id: texture_thumbnail(texture, side) for texture in wanted}

        self.ask(work, self.gallery.set_pictures, key="pictures")

    def _choose(self, number: int | None) -> None:
        """The choice outlives frames that lack the texture, where the first stands in."""
        self._chosen = number
        if self.content is None or not self.content.textures:
            self.details = None
            return
        row = self.gallery.keys.index(number) if number in self.gallery.keys else 0
        texture = self.content.textures[row]
        self.gallery.move_to(row)
        self.map.mark(texture.address, texture.size)
        self.ask(lambda progress: describe(texture), self._show_details, key="details")

    def _show_details(self, details: Details) -> None:
        same = self.details is not None and self.details.texture.id == details.texture.id
        self.details, level = details, self.levels.currentIndex() if same else 0
        names = list(details.pictures)
        self.levels.set_items(names or ["No levels"], level if 0 <= level < len(names) else 0)
        self.levels.setEnabled(len(names) > 1)
        self.export.setEnabled(bool(names))
        self.report.set_report(details.report)
        self.draws.set_draws(details.draws, details.texture.render_pass.frame)
        self.draws.setVisible(bool(details.draws))
        if not same:
            self.stored.set_zoom(None)
        self._show_pictures()

    def _level(self) -> np.ndarray | None:
        return self.details.pictures.get(self.levels.currentText()) if self.details else None

    def _show_pictures(self) -> None:
        if self.details is None:
            return
        source, level, channels = self.details.source, self._level(), self.channels.currentText()
        for view, pixels in ((self.source, source), (self.stored, level)):
            view.set_image(None if pixels is None else in_channels(pixels, channels))
        self._given.setVisible(source is not None)
        self.source_title.setText("" if source is None else f"Source, {sides(*source.shape[1::-1])}")
        title = "On the console" if source is not None else "On the console; it was not given as plain colours"
        title = "The palette, 16 entries to a row" if self.levels.currentText() == PALETTE else title
        self.stored_title.setText(title if level is not None else "The console stores nothing")

    def _read_out(self, view: ImageView, texel: tuple[int, int] | None) -> None:
        pixels = self._level() if view is self.stored else self.details and self.details.source
        if texel is None or not isinstance(pixels, np.ndarray):
            self.readout.clear()
        else:
            self.readout.setText(f"{texel[0]}, {texel[1]} #{pixels[texel[::-1]].tobytes().hex().upper()}")

    def _export(self) -> None:
        if self.details is not None and (level := self._level()) is not None:
            pixels = np.ascontiguousarray(in_channels(level, self.channels.currentText()))
            self.model.png_wanted.emit(pixels, f"-texture-{self.details.texture.id}")


def _survey(render_pass: RenderPass, progress: Progress) -> _Content:
    return _Content(render_pass, list(render_pass.textures.values()), paint_map(VramMap(render_pass)))


def _keys(memory: VramMap) -> list[Key]:
    texts = {use: f"{use} {size_text(size)}" for use, size in memory.totals.items()}
    if size_text(memory.largest_gap) != size_text(memory.totals[Use.FREE]):
        texts[Use.FREE] += f" (largest gap {size_text(memory.largest_gap)})"
    return [Key(USE_COLORS[use], text) for use, text in texts.items()]
