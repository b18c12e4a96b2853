"""Every name that a scene script has. In a script this module is `raylib`: `from raylib import *`."""

from __future__ import annotations

from typing import Any

from dcinspect.core.scene import (
    blocks,
    colors,
    controls,
    curves,
    font,
    images,
    low_level,
    meshes,
    models,
    recording,
    shapes,
    solids,
    sprites,
    structs,
    text,
    textures,
    window,
)
from dcinspect.core.scene.raymath import matrices, quaternions, scalars, vectors

_MODULES = (structs, colors, scalars, vectors, matrices, quaternions, low_level, window, controls, images, textures)
_MODULES_THAT_DRAW = (sprites, font, text, shapes, curves, solids, models, meshes)
_C_PREFIXES = ("gl", "rl", "dcMesh", "sinf", "cosf", "tanf", "atan2f", "sqrtf")
_CONSTANT_PREFIXES = ("GL_", "RL_", "CAMERA_", "BLEND_", "PIXELFORMAT_", "TEXTURE_", "NPATCH_", "MATERIAL_MAP_")


def _is_for_scripts(name: str, value: Any) -> bool:
    """The names that are spelt as in C. The rest, in Python's spelling, is how the helpers are built."""
    if isinstance(value, structs.Color) or name in ("PI", "DEG2RAD", "RAD2DEG") or name.startswith(_CONSTANT_PREFIXES):
        return True
    is_ours = callable(value) and getattr(value, "__module__", "").startswith(__package__)
    return is_ours and (name[0].isupper() or name.startswith(_C_PREFIXES))


NAMES: dict[str, Any] = {"Label": recording.Label, "rlVertices": blocks.rlVertices} | controls.CODES
NAMES |= {
    name: value
    for module in (*_MODULES, *_MODULES_THAT_DRAW)
    for name, value in vars(module).items()
    if _is_for_scripts(name, value)
}
globals().update(NAMES)
__all__ = list(NAMES)


def __getattr__(name: str) -> Any:
    raise AttributeError(f"scene scripts have no {name}")
