"""A step of a pixel's history, with the primitive and the call that it came from."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from dcinspect.core.frame.primitive import Primitive
from dcinspect.core.pvr2 import history
from dcinspect.core.pvr2.history import Color, Outcome
from dcinspect.core.trace.call import Call

if TYPE_CHECKING:
    from dcinspect.core.frame.render_pass import RenderPass

_WHY = {
    Outcome.DRAWN: "",
    Outcome.SMALL: "Its triangle is too small to draw.",
    Outcome.USER_CLIP: "The user clip (the scissor) leaves this tile out.",
    Outcome.OVERFLOW: "The tile accelerator had run out of memory when it came.",
    Outcome.COVERED: "It passed the depth test, but only the last to pass is shaded.",
    Outcome.AVERAGED: "",
}


@dataclass(frozen=True)
class Fragment:
    """One that the console never shades has no `texel`, `shaded`, `fogged` or `source`."""

    primitive: Primitive | None
    """None for the background, and for the step that averages FSAA's samples."""
    fate: Outcome
    depth: float
    color: Color
    """What the tile holds afterwards. The last fragment's is the pixel's colour."""
    stored_depth: float | None
    """What its depth was tested against."""
    lost_to: Primitive | None
    """What covered it, or wrote the depth that it failed against."""
    texel: Color | None
    shaded: Color | None
    fogged: Color | None
    source: Color | None
    """What entered the blender, after the trilinear fade and the alpha test."""
    sample: int
    """1 for the right of FSAA's two samples."""

    @classmethod
    def of(cls, render_pass: RenderPass, step: history.Fragment) -> Fragment:
        own, winner = (
            None if triangle in (None, history.BACKGROUND) else Primitive(render_pass, triangle or 0)
            for triangle in (step.triangle, step.covered_by)
        )
        stages = step.texel, step.shaded, step.fogged, step.source
        return cls(own, step.fate, step.depth, step.color, step.stored_depth, winner, *stages, step.sample)

    @property
    def call(self) -> Call | None:
        return self.primitive.call if self.primitive else None

    @property
    def blend(self) -> tuple[str, str] | None:
        """The source's factor and the tile's, if it was blended."""
        header = self.primitive.header if self.primitive and self.source else None
        return (header["src_blend"], header["dst_blend"]) if header else None

    @property
    def depth_test(self) -> str:
        """The comparison that the hardware made, which is not the header's in a list that it sorts."""
        if self.primitive is None or self.primitive.header is None:
            return ""
        kind = self.primitive.list
        is_sorted = kind == "PT" or (kind == "TR" and self.primitive.render_pass.registers.autosort)
        return "GEQUAL" if is_sorted else self.primitive.header["depth_compare"]

    @property
    def why(self) -> str:
        """Why it lost, or nothing if it was drawn."""
        if self.primitive is None or self.primitive.header is None:
            return "An opaque fragment is shaded in its place." if self.fate is Outcome.COVERED else ""
        if self.fate is Outcome.CULLED:
            return f"Its winding is {self.primitive.header['cull']}, which its header culls."
        if self.fate is Outcome.DEPTH:
            return f"Its depth fails {self.depth_test} against the stored depth. Depth is 1/w, so greater is nearer."
        if self.fate is Outcome.ALPHA:
            reference = self.primitive.render_pass.registers.pt_alpha_ref
            return f"Its alpha is below the reference, {reference}, so it is blended with alpha 0."
        if self.fate is Outcome.COVERED and self.primitive.list == "PT":
            return "A nearer punch-through fragment passed the alpha test first."
        return _WHY[self.fate]
