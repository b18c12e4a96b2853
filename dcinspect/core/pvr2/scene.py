"""One scene as the PowerVR2 takes it: records, registers and video memory. All else is worked out when asked for."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dcinspect.core.pvr2 import renderer
from dcinspect.core.pvr2.history import Fragment, history
from dcinspect.core.pvr2.memory import Usage, measure_parsed
from dcinspect.core.pvr2.registers import Registers, VideoMemory
from dcinspect.core.pvr2.sheets import sheets_for
from dcinspect.core.pvr2.statistics import Statistics
from dcinspect.core.pvr2.ta import LISTS, Parsed, parse
from dcinspect.core.pvr2.tile import DEPTH, IDS
from dcinspect.core.pvr2.triangles import Bins, Fate, assemble


@dataclass(frozen=True, eq=False)
class RenderOptions:
    """What to leave out of a picture. Memory use and overflow stay those of the whole scene."""

    limit: int | None = None
    """The last record that is drawn."""
    lists: Collection[int] = LISTS
    hidden: np.ndarray | None = None
    """True for each strip that is left out."""


EVERYTHING = RenderOptions()


class Picture:
    """With FSAA, `ids` and `depth` are those of each pixel's left sample."""

    def __init__(self, draw: Callable[[int], renderer.Output]) -> None:
        self._draw = draw
        output = draw(IDS + 1)
        self.image = output.screen_image()
        """uint8 (480, 640, 3): tile colours before write-out."""
        self.ids = output.screen_layer(IDS)
        """int32 (480, 640): the triangle of the last fragment that shows, or -1 for the background."""

    @cached_property
    def depth(self) -> np.ndarray:
        """float32 (480, 640): the depth buffer at the end. Its first use draws the scene again."""
        return self._draw(DEPTH + 1).screen_layer(DEPTH).view(np.float32)


class Scene:
    """Any thread may use it. Two that ask for the same thing at once may both work it out."""

    def __init__(self, ta: np.ndarray, registers: Registers, vram: VideoMemory) -> None:
        self._records, self.registers, self.vram = ta, registers, vram

    @cached_property
    def parsed(self) -> Parsed:
        return parse(self._records, self.registers)

    @property
    def ta(self) -> np.ndarray:
        return self.parsed.ta

    @property
    def strips(self) -> np.ndarray:
        """See ta.STRIP."""
        return self.parsed.strips

    @cached_property
    def usage(self) -> Usage:
        return measure_parsed(self.parsed, self.registers)

    @cached_property
    def _assembled(self) -> tuple[np.ndarray, Bins]:
        return assemble(self.parsed, self.usage)

    @property
    def triangles(self) -> np.ndarray:
        """See triangles.TRIANGLE and triangles.Fate."""
        return self._assembled[0]

    @property
    def bins(self) -> Bins:
        return self._assembled[1]

    @cached_property
    def _headers(self) -> np.ndarray:
        """The records of the headers that have a strip."""
        records = self.strips["header"][self.strips["modelled"]]
        return np.append(records[:-1][records[:-1] != records[1:]], records[-1:])

    def shown(self, options: RenderOptions) -> np.ndarray:
        """True for each triangle that the options leave in."""
        triangles = self.triangles
        shown = np.ones(len(triangles), bool)
        if options.limit is not None:
            shown &= triangles["records"][:, 2] <= options.limit
        for list_type in set(LISTS).difference(options.lists):
            shown &= triangles["list"] != list_type
        if options.hidden is not None:
            shown &= ~np.asarray(options.hidden, bool)[triangles["strip"]]
        return shown

    def drawn(self, options: RenderOptions) -> np.ndarray:
        """True for each of those that reaches a depth test."""
        return self.shown(options) & (self.triangles["fate"] == Fate.DRAWN.value)

    def draw(self, options: RenderOptions, layers: int, pixel: tuple[int, int] | None = None) -> renderer.Output:
        return self.draw_bins(self.bins, self.drawn(options), layers, pixel)

    def draw_bins(self, bins: Bins, drawn: np.ndarray, layers: int, pixel: tuple[int, int] | None) -> renderer.Output:
        """The one way to the renderer, for pictures, statistics and history alike."""
        sheets = sheets_for(self.ta, self._headers, self.registers, self.vram)
        job = renderer.Job(self.ta, self.triangles, *bins, drawn, sheets.addresses)
        return renderer.render(job, self.registers, layers, pixel)

    def render(self, options: RenderOptions = EVERYTHING) -> Picture:
        return Picture(lambda layers: self.draw(options, layers))

    def history(self, x: int, y: int, options: RenderOptions = EVERYTHING) -> list[Fragment]:
        """The background, then every fragment at a pixel in the console's order, each with its fate."""
        return history(self, int(x), int(y), options)

    def inspect(self, options: RenderOptions) -> Statistics:
        return Statistics(self, options)

    @cached_property
    def statistics(self) -> Statistics:
        """Of the whole scene."""
        return self.inspect(EVERYTHING)
