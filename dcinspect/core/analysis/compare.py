"""Two sides compared: their pixels, their counters, and their draws in line."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

import numpy as np

from dcinspect.core.analysis.compare_draws import Alignment
from dcinspect.core.analysis.compare_sides import Screenshot, Side
from dcinspect.core.analysis.views import REFERENCE
from dcinspect.core.frame.frame import Frame

_FRAMEBUFFER_LEVELS, _TEXTURE_LEVELS = 8, 16
"""What the console loses to its dithered RGB565 framebuffer, and to an ARGB4444 texture."""
_FAINTEST, _STRONGEST = np.array([255, 200, 0]), np.array([255, 0, 160])
_DIFFERENCE_COLORS = np.linspace(_FAINTEST, _STRONGEST, 256).astype(np.uint8)


class CounterChange(NamedTuple):
    name: str
    a: int
    b: int

    @property
    def change(self) -> int:
        return self.b - self.a


def _rounding_levels(first: str | None, second: str | None) -> int:
    return 0 if first == second else _TEXTURE_LEVELS if REFERENCE in (first, second) else _FRAMEBUFFER_LEVELS


class Comparison:
    """Each part is worked out when it is first asked for."""

    def __init__(self, a: Side | Screenshot, b: Side | Screenshot, tolerance: int | None = None) -> None:
        self.a, self.b = a, b
        self.tolerance = _rounding_levels(a.view, b.view) if tolerance is None else tolerance
        """The levels, of 255, by which a channel may differ and still count as equal."""

    @cached_property
    def levels(self) -> np.ndarray:
        """uint8 (height, width): the largest difference among each pixel's channels."""
        a, b = self.a.image, self.b.image
        apart = np.maximum(a, b) - np.minimum(a, b)
        return np.maximum(np.maximum(apart[..., 0], apart[..., 1]), apart[..., 2])

    @cached_property
    def differing(self) -> np.ndarray:
        """bool (height, width)."""
        return self.levels > self.tolerance

    @property
    def changed_pixels(self) -> int:
        return int(np.count_nonzero(self.differing))

    @cached_property
    def difference_map(self) -> np.ndarray:
        """A in dim grey, with differing pixels from yellow (slight) to magenta (opposite)."""
        image = np.repeat(self.a.image[..., 1:2] >> 2, 3, axis=2)
        image[self.differing] = _DIFFERENCE_COLORS[self.levels[self.differing]]
        return image

    @cached_property
    def counters(self) -> list[CounterChange]:
        """Those that both sides have, changed or not."""
        a, b = self.a.counters, self.b.counters
        return [CounterChange(name, value, b[name]) for name, value in a.items() if name in b]

    @cached_property
    def draws(self) -> Alignment:
        return Alignment(self.a.draws, self.b.draws)


def compare(a: Frame, b: Frame) -> Comparison:
    """Two frames as the console draws them, such as one frame under two sets of switches."""
    return Comparison(Side(a), Side(b))
