"""The names of the things that GLdc lacks, as dcUnsupported records and the trace's notes give them."""

from __future__ import annotations

from enum import IntEnum, auto

from dcinspect.core.trace.table import CALLS


class Lack(IntEnum):
    """Those that are not a call. A call of the table has its opcode as its number."""

    ARRAY_COLOR = len(CALLS)
    ARRAY_NORMAL = auto()
    QUAD_STRIP_WINDING = auto()
    NORMAL_ORDER = auto()
    DIRECTIONAL_LIGHT = auto()
    NORMALIZE = auto()
    COLOR_MATERIAL = auto()
    DIFFUSE_ALPHA = auto()
    VERTEX_MATERIAL = auto()
    LINE_WIDTH = auto()
    UNTESTED_DEPTH = auto()
    MIXED_DEPTH = auto()
    LATE_CLEAR = auto()
    POPPED_LIGHT = auto()
    TEXTURE_COUNT = auto()


NAMES = {
    Lack.ARRAY_COLOR: "glColor for arrays without colours (GLdc draws them white)",
    Lack.ARRAY_NORMAL: "glNormal for arrays without normals",
    Lack.QUAD_STRIP_WINDING: "culling of GL_QUAD_STRIP (GLdc winds it backwards)",
    Lack.NORMAL_ORDER: "lighting of primitives other than triangles and their strips (GLdc mixes up the normals)",
    Lack.DIRECTIONAL_LIGHT: "a directional light (GLdc takes its direction as a place in eye space)",
    Lack.NORMALIZE: "GL_NORMALIZE (GLdc leaves normals scaled by the modelview)",
    Lack.COLOR_MATERIAL: "GL_COLOR_MATERIAL (GLdc applies it only in part)",
    Lack.DIFFUSE_ALPHA: "a material's diffuse alpha (GLdc takes alpha from the ambient and emitted colours)",
    Lack.VERTEX_MATERIAL: "glMaterial between vertices (GLdc lights the whole block with the last one)",
    Lack.LINE_WIDTH: "lines or points in perspective (GLdc thins them with distance)",
    Lack.UNTESTED_DEPTH: "a depth test after drawing without one (GLdc writes depth even then)",
    Lack.MIXED_DEPTH: "a depth test between orthographic and perspective draws (GLdc's depths differ in scale)",
    Lack.LATE_CLEAR: "glClear after drawing",
    Lack.POPPED_LIGHT: "glPopAttrib of a light's position",
    Lack.TEXTURE_COUNT: "more textures than GLdc has ids for",
}


class Lacks:
    """Numbers the names above, and those that a recording adds."""

    def __init__(self) -> None:
        self.names = [*(spec.name for spec in CALLS), *(NAMES[lack] for lack in Lack)]
        self._numbers = {name: number for number, name in enumerate(self.names)}

    def number(self, name: str) -> int:
        if name not in self._numbers:
            self._numbers[name] = len(self.names)
            self.names.append(name)
        return self._numbers[name]
