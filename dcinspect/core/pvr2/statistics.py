"""What the console does for a scene, counted by pixel, by triangle and by tile. It costs one slower render."""

from __future__ import annotations

from enum import IntEnum
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from dcinspect.core.pvr2 import header
from dcinspect.core.pvr2.fog import fog_amount
from dcinspect.core.pvr2.header import CONTROL, TEXTURE, TSP, get
from dcinspect.core.pvr2.registers import TILE, Registers
from dcinspect.core.pvr2.ta import LISTS, TILE_ROWS
from dcinspect.core.pvr2.texture import is_filtered, layout_of
from dcinspect.core.pvr2.tile import COVERED, IDS, LAYERS, SHADED, SURFACE_DEPTH
from dcinspect.core.pvr2.triangles import Fate, count_by_bin

if TYPE_CHECKING:
    from dcinspect.core.pvr2.scene import RenderOptions, Scene

ROWS_AT_ONCE = 16
"""The visibility test takes longer for each row of a triangle past these."""


class Shading(IntEnum):
    """The kinds of pixel that the console shades at different speeds. The last three are bilinear."""

    UNTEXTURED = 0
    POINT = 1
    PALETTE_8888 = 2
    BILINEAR = 3
    MIPMAPPED = 4
    NOT_TWIDDLED = 5


TRIANGLE_COUNTS = np.dtype(
    [
        ("covered", "i4"),  # inside its edges
        ("failed_depth", "i4"),
        ("shaded", "i4"),  # and blended; an OP or PT pixel that another covers is not
        ("failed_alpha", "i4"),  # PT only
        ("contributed", "i4"),  # added to its pixel or hid some of it, whatever came later
        ("visible", "i4"),  # has this triangle as its id in the picture
        ("always_solid", "?"),  # every shaded pixel had alpha 255, after the alpha test for PT
        ("solid_or_clear", "?"),  # or else 0
    ]
)
"""Counts of samples, which are pixels unless FSAA is on. Both flags hold for a triangle that was never shaded."""

TILE_COUNTS = np.dtype(
    [
        ("entries", "i4"),
        ("extra_blocks", "i4"),
        ("triangles", "i4"),  # culled ones too
        ("culled", "i4"),
        ("extra_rows", "i4"),  # see ROWS_AT_ONCE
        ("runs", "i4"),  # of shaded pixels along a row
        ("shaded_triangles", "i4", len(Shading)),
        ("shaded", "i4", len(Shading)),  # pixels
    ]
)


class Statistics:
    """The arrays by pixel are (480, 640). With FSAA they hold each pixel's left sample."""

    def __init__(self, scene: Scene, options: RenderOptions) -> None:
        self._scene, self._shown = scene, scene.shown(options)
        self._output = scene.draw(options, LAYERS)

    @property
    def overdraw(self) -> np.ndarray:
        """How many drawn triangles cover each pixel, whether or not they pass the depth test."""
        return self._output.screen_layer(COVERED)

    @property
    def shaded(self) -> np.ndarray:
        """How many fragments the console shades for each pixel, the background apart."""
        return self._output.screen_layer(SHADED)

    @property
    def surface_depth(self) -> np.ndarray:
        """The depth (1/w) of the last fragment that shows, even if it wrote none. The background has 0."""
        return self._output.screen_layer(SURFACE_DEPTH).view(np.float32)

    @cached_property
    def fog(self) -> np.ndarray:
        """The table fog amount of that fragment, from 0 to 255, or 0 if it has no table fog."""
        modes = get(header.FOG, self._scene.ta[self._scene.triangles["header"], TSP])
        fogged = np.append(np.isin(modes, (header.FOG_TABLE, header.FOG_TABLE_2)), False)
        return fog_amount(self.surface_depth, self._scene.registers) * fogged[self._output.screen_layer(IDS)]

    @cached_property
    def triangles(self) -> np.ndarray:
        """TRIANGLE_COUNTS for each of the scene's triangles."""
        counts = np.zeros(len(self._scene.triangles), TRIANGLE_COUNTS)

        def total(name: str) -> np.ndarray:
            return np.bincount(self._scene.bins.triangles, self._output.notes[name], len(counts))

        covered, shaded, solid, clear = total("covered"), total("blended"), total("solid"), total("clear")
        counts["covered"], counts["failed_depth"], counts["shaded"] = covered, covered - total("passed_depth"), shaded
        counts["failed_alpha"] = clear * (self._scene.triangles["list"] == header.PT)
        counts["contributed"] = total("visible")
        counts["visible"] = np.bincount(self._output.layers[IDS].ravel() + 1, minlength=len(counts) + 1)[1:]
        counts["always_solid"], counts["solid_or_clear"] = solid == shaded, solid + clear == shaded
        return counts

    @cached_property
    def tiles(self) -> np.ndarray:
        """TILE_COUNTS by (list, row, column), with the lists in the order OP, PT, TR."""
        scene, notes = self._scene, self._output.notes
        listed, counts = scene.bins.triangles, np.zeros(scene.usage.entries.size, TILE_COUNTS)
        bins = np.repeat(np.arange(len(counts)), np.diff(scene.bins.starts))
        fates = scene.triangles["fate"]
        culled = self._shown & np.isin(fates, (Fate.CULLED, Fate.SMALL))
        counts["culled"] = count_by_bin(scene.parsed, scene.usage, scene.triangles, culled)
        for name, values in {
            "triangles": (self._shown & (fates == Fate.DRAWN.value))[listed],
            "extra_rows": np.maximum(notes["rows"] - ROWS_AT_ONCE, 0),
            "runs": notes["runs"] * (notes["blended"] > 0),
        }.items():
            counts[name] = np.bincount(bins, values, len(counts))
        counts["triangles"] += counts["culled"]
        by_kind = bins * len(Shading) + self.shading[listed]
        for name, values in {"shaded_triangles": notes["blended"] > 0, "shaded": notes["blended"]}.items():
            counts[name] = np.bincount(by_kind, values, len(counts) * len(Shading)).reshape(len(counts), -1)
        counts = np.ascontiguousarray(counts.reshape(TILE_ROWS, -1, len(LISTS)).transpose(2, 0, 1))
        counts["entries"], counts["extra_blocks"] = scene.usage.entries, scene.usage.extra_blocks
        return counts

    @cached_property
    def deepest(self) -> np.ndarray:
        """For each tile, (row, column), the most fragments that are shaded for one sample."""
        return self._output.layers[SHADED].reshape(TILE_ROWS, TILE, -1, TILE).max(axis=(1, 3))

    @cached_property
    def shading(self) -> np.ndarray:
        """Each triangle's kind of Shading."""
        records, which = np.unique(self._scene.triangles["header"], return_inverse=True)
        headers = [tuple(words) for words in self._scene.ta[records, : TEXTURE + 1].tolist()]
        kinds = {words: _shading_of(words, self._scene.registers) for words in set(headers)}
        return np.array([kinds[words] for words in headers], np.uint8)[which]


def _shading_of(words: tuple[int, ...], registers: Registers) -> Shading:
    if not get(header.TEXTURED, words[CONTROL]):
        return Shading.UNTEXTURED
    layout, mode = layout_of(words[TSP], words[TEXTURE]), get(header.FILTER, words[TSP])
    if layout.paletted and registers.palette_format == header.PALETTE_ARGB8888:
        return Shading.PALETTE_8888
    if not is_filtered(mode, layout.mipmapped):
        return Shading.POINT
    return Shading.MIPMAPPED if layout.mipmapped else Shading.BILINEAR if layout.twiddled else Shading.NOT_TWIDDLED
