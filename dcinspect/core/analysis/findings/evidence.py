"""Questions that several rules ask of a frame."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from dcinspect.core import gl
from dcinspect.core.gldc.events import Event
from dcinspect.core.pvr2 import header
from dcinspect.core.pvr2.scene import Scene
from dcinspect.core.trace import op

if TYPE_CHECKING:
    from dcinspect.core.frame.frame import Frame
    from dcinspect.core.frame.render_pass import RenderPass

NOTICEABLE = 8
"""A channel must differ by more than this, which is one step of RGB565, to count as another colour."""
WORTH_SAYING_MS = 0.05


def events_of(frame: Frame, *kinds: Event) -> np.ndarray:
    return frame.events.table[np.isin(frame.events.table["kind"], kinds)]


def header_values(frame: Frame, field: header.Field) -> np.ndarray:
    """A field of each submission's header, or -1 where it has none."""
    words = frame.header_words[:, field.word]
    return np.where(words >= 0, header.get(field, words), -1)


def in_pass(frame: Frame, index: int) -> np.ndarray:
    """A mask of submissions."""
    return frame.submissions.table["render_pass"] == index


def mesh_draws(frame: Frame) -> np.ndarray:
    """A mask of the submissions that DrawMesh made, whether the trace has its record or its GL calls."""
    table, calls = frame.submissions.table, frame.calls
    strings = frame.capture.trace.strings
    names = [number for number in np.unique(calls.groups["name"]).tolist() if 0 <= number < len(strings)]
    names = [number for number in names if strings[number].startswith(("DrawMesh", "DrawModel"))]
    recorded = calls.column(calls.chunk.ops, table["call"], -1) == op.DrawMesh
    return (recorded | np.isin(calls.helper_of(table["call"]), names)) & (table["flush"] < 0) & ~table["immediate"]


def mesh_strips(frame: Frame) -> np.ndarray:
    """Those of them that are a DCMesh's strips. A game cannot skip or join them one by one."""
    return mesh_draws(frame) & (frame.submissions.table["mode"] == gl.TRIANGLE_STRIP)


def grouped(indices: np.ndarray, *keys: np.ndarray) -> Iterator[np.ndarray]:
    """`indices`, split where their keys differ. Each key has a value for each index."""
    order = np.lexsort(keys[::-1])
    changes = np.flatnonzero((np.diff(np.column_stack(keys)[order], axis=0) != 0).any(axis=1)) + 1
    yield from np.split(indices[order], changes) if len(indices) else ()


def differing(image: np.ndarray, other: np.ndarray) -> np.ndarray:
    """A mask of the pixels that a user would see change."""
    gaps = np.maximum(image, other) - np.minimum(image, other) > NOTICEABLE
    return gaps[..., 0] | gaps[..., 1] | gaps[..., 2]


def scene_with(render_pass: RenderPass, ta: np.ndarray | None = None, **registers: Any) -> Scene:
    """The pass with other records or registers."""
    return Scene(render_pass.ta if ta is None else ta, replace(render_pass.registers, **registers), render_pass.vram)


def pass_words(render_pass: RenderPass) -> str:
    return "the screen's scene" if render_pass.target is None else f"the scene for texture {render_pass.target}"
