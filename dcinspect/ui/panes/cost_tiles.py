"""The Cost pane's map: the PowerVR2's estimated time for each tile, over the picture."""

from __future__ import annotations

import numpy as np
from PySide6.QtWidgets import QHBoxLayout, QWidget

from dcinspect.core.analysis.colors import FAULT_COLOR, RAMP, rgb
from dcinspect.core.analysis.cost import FrameCost
from dcinspect.core.analysis.cost_table import FRAME_MS
from dcinspect.core.frame.render_pass import RenderPass
from dcinspect.core.pvr2.header import LIST_NAMES
from dcinspect.core.pvr2.registers import TILE
from dcinspect.ui import theme
from dcinspect.ui.shown import pass_name
from dcinspect.ui.widgets.image_view import ImageView
from dcinspect.ui.widgets.report import Report, ReportView, Span

_SHARES = (0.25, 0.5, 0.75, 1, 2)
"""The upper ends of the colours' bands, as shares of what a tile may take at 60 Hz. The last colour has no end."""
_COLORS = (*RAMP, FAULT_COLOR)
_PALETTE = np.array([rgb(color) for color in _COLORS])
_TINT = 0.7


class TileMap(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.view, self.key = ImageView("Estimated time by tile"), ReportView("The map's key")
        self._of: tuple[RenderPass, FrameCost] | None = None
        self._tile: tuple[int, int] | None = None
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(0)
        row.addWidget(self.view, 1)
        row.addWidget(self.key)
        self.key.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * 31))
        self.view.hovered.connect(self._hover)
        self.view.picked.connect(lambda x, y: self._hover((x, y)))

    def set_pass(self, render_pass: RenderPass, cost: FrameCost) -> None:
        self._of, self._tile, image = (render_pass, cost), None, render_pass.image
        bands = np.searchsorted(_SHARES, cost.tile_ms(render_pass) / _allowance_ms(cost))
        tints = (_PALETTE[bands] * _TINT).astype(np.uint8)
        tints = tints.repeat(TILE, axis=0).repeat(image.shape[1] // bands.shape[1], axis=1)
        self.view.set_image(tints + (image[..., 1:2] * (1 - _TINT)).astype(np.uint8))
        self._describe()

    def _hover(self, pixel: tuple[int, int] | None) -> None:
        if self._of is not None:
            render_pass, cost = self._of
            columns = cost.passes[render_pass.index].tile_clocks.shape[1]
            tile = pixel and (pixel[1] // TILE, pixel[0] * columns // self.view.image.width())
            if tile != self._tile:
                self._tile = tile
                self._describe()

    def _describe(self) -> None:
        if self._of is None:
            return
        render_pass, cost = self._of
        estimate, report = cost.passes[render_pass.index], Report()
        report.paragraph(Span(f"{pass_name(render_pass)}, estimated", bold=True))
        ends = [f"{share * _allowance_ms(cost) * 1e3:.0f} µs" for share in _SHARES]
        names = [*(f"To {end}" for end in ends), f"Over {ends[-1]}"]
        names[_SHARES.index(1)] += ": fits 60 Hz"
        for name, color in zip(names, _COLORS, strict=True):
            report.paragraph(Span(name, swatch=color))
        row, column = self._tile or divmod(int(estimate.tile_clocks.argmax()), estimate.tile_clocks.shape[1])
        clock_us = 1e6 / cost.costs.pvr2.clock_hz
        title = f"{'Tile' if self._tile else 'Slowest: tile'} ({column}, {row})"
        report.heading(f"{title}, {estimate.tile_clocks[row, column] * clock_us:.0f} µs")
        stages = (estimate.visibility[:, row, column] * clock_us, estimate.shading[:, row, column] * clock_us)
        rows = [
            [Span(name, swatch=theme.LIST_COLORS[name]), Span(f"{tested:.1f}"), Span(f"{shaded:.1f}")]
            for name, tested, shaded in zip(LIST_NAMES.values(), *stages, strict=True)
        ]
        report.table([[Span(title, dim=True) for title in ("µs", "Visibility", "Shading")], *rows], right=(1, 2))
        write_out = f"{cost.costs.pvr2.write_out * clock_us:.0f} µs"
        report.paragraph(Span(f"A tile takes the slowest of those two and its write-out, {write_out}.", dim=True))
        self.key.set_report(report)


def _allowance_ms(cost: FrameCost) -> float:
    """What each tile of the frame could take, if all took the same."""
    return FRAME_MS / sum(estimate.tile_clocks.size for estimate in cost.passes)
