"""What a scene needs besides its records: the PowerVR2's registers, and video memory."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from dcinspect.core.pvr2.header import ARGB4444

WIDTH, HEIGHT, TILE = 640, 480, 32
VRAM_BYTES = 8 << 20
PARAMETER_BYTES = 655_360
"""The vertex buffer that GLdc asks KOS for."""
FOG_ENTRIES, PALETTE_ENTRIES = 128, 1024


@dataclass(frozen=True, eq=False)
class Registers:
    """The defaults are those of a console that has just run glKosInit."""

    bg_color: int = 0
    bg_depth: float = 0.0
    autosort: bool = False
    pt_alpha_ref: int = 255
    fog_color: int = 0x007F7F7F
    fog_density: int = 0xFF07
    fog_table: np.ndarray = field(default_factory=lambda: np.zeros(FOG_ENTRIES, np.uint16))
    palette_format: int = ARGB4444
    palette: np.ndarray = field(default_factory=lambda: np.zeros(PALETTE_ENTRIES, np.uint32))
    user_clip: tuple[int, int, int, int] = (0, 0, 0, 0)
    """The tile accelerator's clip rectangle as the scene begins: min x, min y, max x, max y."""
    overflow_sets: int = 4
    """The overflow area for object pointer blocks, as a multiple of the first blocks."""
    fsaa: bool = False
    """The scene is drawn twice as wide, and each pair of pixels is averaged."""


class VideoMemory(Protocol):
    """The 8 MiB as textures address them, at one moment."""

    def read(self, address: int, size: int) -> np.ndarray:
        """`size` bytes, with zeros past the end of memory."""

    def version(self, address: int, size: int) -> Hashable:
        """Cheap, and equal only where `read` gives equal bytes, even between captures."""
