"""One scene of a frame: what the tile accelerator was sent, where each record came from, and the picture."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from dcinspect.core.frame.fragment import Fragment
from dcinspect.core.frame.primitive import Header, Primitive, Vertex
from dcinspect.core.frame.texture import Texture
from dcinspect.core.pvr2 import header
from dcinspect.core.pvr2.registers import HEIGHT, WIDTH
from dcinspect.core.pvr2.scene import Picture, RenderOptions, Scene
from dcinspect.core.replay.editing import first_calls, vertex_mask
from dcinspect.core.replay.runner import SentScene

if TYPE_CHECKING:
    from dcinspect.core.frame.frame import Frame


class RenderPass:
    def __init__(self, frame: Frame, index: int, sent: SentScene) -> None:
        self.frame, self.index, self._sent = frame, index, sent
        self.target, self.ta, self.registers = sent.target, sent.ta, sent.registers
        self.call = frame.call(sent.call)
        """The swap or the glKosFlushToTexture that ended it."""
        self.memory, self.vram = sent.textures, sent.textures.vram
        self.record_call, self.record_submission = sent.origins["call"], sent.origins["submission"]
        """By TA record. KOS's own records have -1 in both, and clip records have no submission."""

    @property
    def scene(self) -> Scene:
        return self._sent.scene

    @property
    def picture(self) -> Picture:
        return self._sent.picture

    @property
    def image(self) -> np.ndarray:
        """Tile colours before 565 packing."""
        return self.picture.image

    @property
    def parameter_bytes(self) -> int:
        return self.scene.usage.parameter_bytes

    @property
    def overflow_blocks(self) -> int:
        return self.scene.usage.overflow_blocks

    def render(self, options: RenderOptions) -> Picture:
        return self.scene.render(options)

    @cached_property
    def record_clipped(self) -> np.ndarray:
        return self._sent.origins["clipped"] != 0

    @cached_property
    def is_vertex(self) -> np.ndarray:
        return vertex_mask(self.ta)

    @cached_property
    def header_records(self) -> np.ndarray:
        """The records of GLdc's polygon headers."""
        return np.flatnonzero(~self.is_vertex & (self.record_submission >= 0))

    @cached_property
    def strip_calls(self) -> np.ndarray:
        """For each strip, the call that made its first vertex."""
        return first_calls(self.ta, self.record_call, self.scene.strips)

    @cached_property
    def triangle_calls(self) -> np.ndarray:
        return self.strip_calls[self.scene.triangles["strip"]]

    @cached_property
    def triangle_submissions(self) -> np.ndarray:
        return self.record_submission[self.scene.triangles["records"].max(axis=1, initial=0)]

    @cached_property
    def textures(self) -> dict[int, Texture]:
        return {number: Texture(self, stored) for number, stored in sorted(self.memory.objects.items())}

    def header(self, record: int) -> Header:
        return Header(self, int(record))

    def primitive(self, triangle: int) -> Primitive:
        return Primitive(self, range(len(self.scene.triangles))[triangle])

    def first_primitive(self, records: np.ndarray) -> Primitive | None:
        """The first triangle that has a corner in this mask of records."""
        found = np.flatnonzero(records[self.scene.triangles["records"]].any(axis=1))
        return self.primitive(found[0]) if len(found) else None

    def pick(self, x: int, y: int, picture: Picture | None = None) -> Primitive | None:
        """The last primitive that shows at a pixel, or None for the background and outside the picture."""
        if not (0 <= x < WIDTH and 0 <= y < HEIGHT):
            return None
        triangle = int((picture or self.picture).ids[int(y), int(x)])
        return Primitive(self, triangle) if triangle >= 0 else None

    def history(self, x: int, y: int) -> list[Fragment]:
        """The background and then every fragment at a pixel, in the hardware's order. Outside the picture, none."""
        return [Fragment.of(self, step) for step in self.scene.history(x, y)]

    def vertex(self, record: int) -> Vertex:
        x, y, depth, u, v = self.ta[record, header.X : header.V + 1].view(np.float32).tolist()
        blue, green, red, alpha = int(self.ta[record, header.ARGB]).to_bytes(4, "little")
        call = self.frame.call(self.record_call[record])
        return Vertex(x, y, depth, u, v, (red, green, blue, alpha), bool(self.record_clipped[record]), call, record)

    def texture_of(self, polygon: Header | None) -> Texture | None:
        """The texture that was bound when a header was made, if the header samples one."""
        if polygon is None or not polygon.value("textured"):
            return None
        return self.textures.get(self.frame.submissions[self.record_submission[polygon.record]].texture)

    def __repr__(self) -> str:
        return f"<pass {self.index} to {'the screen' if self.target is None else f'texture {self.target}'}>"
