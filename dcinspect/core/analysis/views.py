"""The pictures that can be made of a pass: the one table behind `render --view` and the window's chooser.

Importing it imports no numpy, so the command line can list the names at once.
"""

from __future__ import annotations

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np

    from dcinspect.core.analysis.overlays import Overlay, Subject
    from dcinspect.core.frame.render_pass import RenderPass

CONSOLE, REFERENCE = "pvr2", "rlsw"


@dataclass(frozen=True)
class View:
    name: str
    title: str
    summary: str
    painter: str
    """The `module:function` that takes a RenderPass, imported when it is needed."""

    def image(self, render_pass: RenderPass) -> np.ndarray:
        """uint8 (height, width, 3)."""
        return resolve_name(self.painter)(render_pass)


class OverlayView(View):
    """Its painter takes an `overlays.Subject`, and gives a picture with a legend."""

    def paint(self, subject: Subject) -> Overlay:
        return resolve_name(self.painter)(subject)

    def overlay(self, render_pass: RenderPass) -> Overlay:
        from dcinspect.core.analysis.overlays import Subject

        return self.paint(Subject(render_pass, render_pass.picture))

    def image(self, render_pass: RenderPass) -> np.ndarray:
        return self.overlay(render_pass).image


def _overlay(name: str, title: str, summary: str, painter: str = "") -> OverlayView:
    return OverlayView(name, title, summary, f"dcinspect.core.analysis.overlays:{painter or name}")


def console_image(render_pass: RenderPass) -> np.ndarray:
    return render_pass.image


def reference_image(render_pass: RenderPass) -> np.ndarray:
    return render_pass.frame.reference.passes[render_pass.index].image


VIEWS = {
    view.name: view
    for view in (
        View(CONSOLE, "PowerVR2", "What the console draws.", f"{__name__}:console_image"),
        View(
            REFERENCE,
            "Reference (rlsw)",
            "What the program asked for, as a PC draws it.",
            f"{__name__}:reference_image",
        ),
        _overlay("wireframe", "Wireframe", "The edges of the triangles that are not culled."),
        _overlay("depth", "Depth", "The depth buffer at the end."),
        _overlay("overdraw", "Overdraw", "How many fragments are shaded for each pixel."),
        _overlay("coverage", "Coverage", "How many triangles lie over each pixel, hidden ones too."),
        _overlay("list", "By list", "A colour for each of OP, PT and TR.", "by_list"),
        _overlay("header", "By header", "A colour for each polygon header.", "by_header"),
        _overlay("batch", "By batch", "A colour for each of rlgl's batches.", "by_batch"),
        _overlay("strip", "By strip", "A colour for each strip.", "by_strip"),
        _overlay("clipped", "Clipped", "The triangles that near clipping made."),
        _overlay("tiles", "Tile heat map", "How many entries each tile's lists have."),
        _overlay("fog", "Fog amount", "How much of the fog colour each pixel takes."),
    )
}
