"""The pictures that can be made of a pass: the one table behind `render --view` and the window's chooser.

Importing it imports no numpy, so the command line can list the names at once.
"""

from __future__ import annotations

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np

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
    )
}
