"""An estimate of the PowerVR2's time for a scene, from clock counts that others measured on a console.

A tile's stages overlap, so it costs its slowest. Texture cache misses and waits for memory are not modelled, and no
whole frame's estimate has been compared with a console.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from dcinspect.core.pvr2 import header
from dcinspect.core.pvr2.registers import TILE
from dcinspect.core.pvr2.scene import Scene
from dcinspect.core.pvr2.statistics import Shading
from dcinspect.core.pvr2.ta import list_row

_CORE = "fpgadc/dreamcast-tests, pvr-tests/PIPELINE_SHAPE.md (measured)"
_TA = "fpgadc/dreamcast-tests, ta-tests/PIPELINE_SHAPE.md (measured)"
_TSP = "polly2-rtl's TSP specification, section 21, from the console test timemeas"


def coefficient(default: float, meaning: str, source: str) -> Any:
    return field(default=default, metadata={"meaning": meaning, "source": source})


@dataclass(frozen=True)
class Coefficients:
    """Each field's metadata has its "meaning" and its "source"."""

    clock_hz: float = coefficient(100e6, "The core's clock", "The PowerVR2's specification")
    triangle: float = coefficient(16, "Clocks to test a triangle in a tile", _CORE)
    culled_triangle: float = coefficient(15, "Clocks for a culled triangle in a tile", _CORE)
    extra_row: float = coefficient(1, "Clocks for each of a triangle's rows past 16", _CORE)
    sorting_pass: float = coefficient(1, "Share of a sorted list that is tested again for each layer", "A guess")
    background: float = coefficient(1177, "Clocks to shade a whole tile of background", _CORE)
    write_out: float = coefficient(1045, "Clocks to write a tile out in 16 bits", _CORE)
    plain_pixel: float = coefficient(1.01, "Clocks for an untextured or point-sampled pixel", _TSP)
    bilinear_pixel: float = coefficient(1.11, "Clocks for a bilinear pixel, twiddled", _TSP)
    mipmapped_pixel: float = coefficient(1.37, "Clocks for a bilinear pixel, mipmapped", _TSP)
    not_twiddled_pixel: float = coefficient(2.07, "Clocks for a bilinear pixel, not twiddled", _TSP)
    palette_8888_pixel: float = coefficient(2.0, "Clocks for a pixel with an 8888 palette", _TSP)
    untextured_set_up: float = coefficient(39, "Clocks to set up a visible untextured triangle", _TSP)
    textured_set_up: float = coefficient(48, "Clocks to set up a visible textured triangle", _TSP)
    punch_through_set_up: float = coefficient(58, "Clocks to set up a visible PT triangle", _TSP)
    run: float = coefficient(4, "Clocks to start a run of pixels along a row", _TSP)
    piece_ns: float = coefficient(69, "Nanoseconds for the tile accelerator to take a piece of a strip", _TA)
    word_ns: float = coefficient(10.5, "Nanoseconds for it to store a word", _TA)
    entry_ns: float = coefficient(19, "Nanoseconds for it to list a piece in one more tile", _TA)


MEASURED = Coefficients()


@dataclass(frozen=True, eq=False)
class Estimate:
    visibility: np.ndarray
    """Clocks by (list, row, column), with the lists in the order OP, PT, TR."""
    shading: np.ndarray
    """Likewise. The background counts as OP."""
    tile_clocks: np.ndarray
    """By (row, column)."""
    render_ms: float
    accelerator_ms: float
    """For storing and listing the scene, which overlaps the render of the scene before."""

    @property
    def clocks(self) -> float:
        return float(self.tile_clocks.sum())


def pixel_clocks(costs: Coefficients = MEASURED) -> np.ndarray:
    """The clocks for one pixel, by its kind of Shading."""
    by_kind = {
        Shading.PALETTE_8888: costs.palette_8888_pixel,
        Shading.BILINEAR: costs.bilinear_pixel,
        Shading.MIPMAPPED: costs.mipmapped_pixel,
        Shading.NOT_TWIDDLED: costs.not_twiddled_pixel,
    }
    return np.array([by_kind.get(kind, costs.plain_pixel) for kind in Shading], float)


def estimate(scene: Scene, costs: Coefficients = MEASURED) -> Estimate:
    tiles, usage = scene.statistics.tiles, scene.usage
    op, pt, tr = list_row(header.OP), list_row(header.PT), list_row(header.TR)
    visibility = (tiles["triangles"] - tiles["culled"]) * float(costs.triangle)
    visibility += tiles["culled"] * costs.culled_triangle + tiles["extra_rows"] * costs.extra_row
    for row in (pt, tr) if scene.registers.autosort else (pt,):
        layers = np.minimum(scene.statistics.deepest, tiles["shaded_triangles"][row].sum(axis=-1))
        visibility[row] *= 1 + costs.sorting_pass * np.maximum(layers - 1, 0)

    set_ups = np.full((len(tiles), 1, 1, len(Shading)), float(costs.textured_set_up))
    set_ups[..., Shading.UNTEXTURED], set_ups[pt] = costs.untextured_set_up, costs.punch_through_set_up
    shading = tiles["shaded"] @ pixel_clocks(costs) + (tiles["shaded_triangles"] * set_ups).sum(axis=-1)
    shading += tiles["runs"] * costs.run
    shading[op] += costs.background * (1 - tiles["shaded"][op].sum(axis=-1) / TILE**2)

    tile_clocks = np.maximum(np.maximum(visibility.sum(axis=0), shading.sum(axis=0)), costs.write_out)
    nanoseconds = usage.pieces * costs.piece_ns + usage.parameter_bytes / 4 * costs.word_ns
    nanoseconds += max(int(usage.entries.sum()) - usage.pieces, 0) * costs.entry_ns
    return Estimate(
        visibility, shading, tile_clocks, 1e3 * float(tile_clocks.sum()) / costs.clock_hz, nanoseconds / 1e6
    )
