"""How much of a pass a selection stands for, and how to get from one primitive to another. It runs on the worker.

The selection is one triangle. Its scope is what is outlined with it, and where "draw up to the selection" stops.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from dcinspect.core.frame.frame import Frame
from dcinspect.core.frame.primitive import Primitive
from dcinspect.core.frame.render_pass import RenderPass

Scope = Callable[[Primitive], np.ndarray]
"""Gives a mask over the triangles of the primitive's pass."""


def _sharing(values: np.ndarray, primitive: Primitive) -> np.ndarray:
    return values == values[primitive.triangle]


def strip_scope(primitive: Primitive) -> np.ndarray:
    return _sharing(primitive.render_pass.scene.triangles["strip"], primitive)


def header_scope(primitive: Primitive) -> np.ndarray:
    return _sharing(primitive.render_pass.scene.triangles["header"], primitive)


def list_scope(primitive: Primitive) -> np.ndarray:
    return _sharing(primitive.render_pass.scene.triangles["list"], primitive)


def draw_scope(primitive: Primitive) -> np.ndarray:
    return _sharing(primitive.render_pass.triangle_submissions, primitive)


@dataclass(frozen=True)
class CallScope:
    """What the calls from `start` to `stop` drew. Both are included, and counted from the frame's first call."""

    start: int
    stop: int

    def __call__(self, primitive: Primitive) -> np.ndarray:
        render_pass = primitive.render_pass
        return self._records(render_pass)[render_pass.scene.triangles["records"]].any(axis=1)

    def first(self, frame: Frame) -> Primitive | None:
        found = (each.first_primitive(self._records(each)) for each in frame.passes)
        return next(filter(None, found), None)

    def _records(self, render_pass: RenderPass) -> np.ndarray:
        calls = render_pass.record_call - render_pass.frame.first_call
        return (calls >= self.start) & (calls <= self.stop)


@dataclass(frozen=True, eq=False)
class FoundScope:
    """What an analysis found in one frame: the indices of each pass's triangles, and perhaps a mask of its pixels.

    In any other frame, or under other switches, it stands for the selection's draw.
    """

    frame: Frame
    triangles: Callable[[RenderPass], np.ndarray]
    pixels: Callable[[RenderPass], np.ndarray] | None = None

    def __call__(self, primitive: Primitive) -> np.ndarray:
        if not self._holds_in(primitive.render_pass.frame):
            return draw_scope(primitive)
        mask = np.zeros(len(primitive.render_pass.scene.triangles), bool)
        mask[self.triangles(primitive.render_pass)] = True
        return mask

    def area(self, render_pass: RenderPass) -> np.ndarray | None:
        mask = self.pixels(render_pass) if self.pixels and self._holds_in(render_pass.frame) else None
        return mask if mask is not None and mask.any() else None

    def _holds_in(self, frame: Frame) -> bool:
        return frame.capture is self.frame.capture and frame.number == self.frame.number


def step_draws(frame: Frame, primitive: Primitive | None, steps: int) -> Primitive | None:
    """The first triangle of the draw that is `steps` further on in the hardware's order, through all passes."""
    firsts = [np.flatnonzero(np.diff(each.triangle_submissions, prepend=-2)) for each in frame.passes]
    before = np.cumsum([0, *map(len, firsts)])
    if not before[-1]:
        return None
    if primitive is None:
        current = -1 if steps > 0 else before[-1]
    else:
        index = primitive.render_pass.index
        current = before[index] + np.searchsorted(firsts[index], primitive.triangle, "right") - 1
    target = min(max(current + steps, 0), before[-1] - 1)
    index = int(np.searchsorted(before, target, "right")) - 1
    return frame.passes[index].primitive(int(firsts[index][target - before[index]]))
