"""All 8 MiB of video memory as a pass sees them: KOS's buffers, each texture, and the gaps."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple

import numpy as np

from dcinspect.core.frame.render_pass import RenderPass
from dcinspect.core.gldc.allocator import UNIT
from dcinspect.core.gldc.memory_map import memory_map


class Use(StrEnum):
    VERTICES = "Vertex buffers"
    BINS = "Tile bins"
    FRAMEBUFFERS = "Framebuffers"
    TEXTURES = "Textures"
    FREE = "Free"
    OTHER = "Other"


class Block(NamedTuple):
    address: int
    size: int
    use: Use
    name: str
    texture: int | None = None


class VramMap:
    """`blocks` go by address, and cover memory with no gap or overlap."""

    def __init__(self, render_pass: RenderPass) -> None:
        memory, registers = render_pass.memory, render_pass.registers
        allocator, owners = memory.allocator, {each.address: each.id for each in memory.objects.values()}
        self.blocks: list[Block] = []
        self._end = 0
        for name, address, size in memory_map(registers.overflow_sets, registers.fsaa):
            if name != Use.TEXTURES and address + size <= allocator.base:
                self._add(size, Use(name) if name in list(Use) else Use.OTHER, name)
        self._add(allocator.base - self._end, Use.OTHER, "Alignment")
        for address, size in sorted(allocator.allocations):
            self._add(address - self._end, Use.FREE, "Free")
            owner = owners.get(address)
            name = "Left from before glKosShutdown" if owner is None else f"Texture {owner}"
            self._add(-(-size // UNIT) * UNIT, Use.TEXTURES, name, owner)
        self._add(allocator.base + allocator.size - self._end, Use.FREE, "Free")
        last = memory_map(registers.overflow_sets, registers.fsaa)[-1]
        self._add(last.size, Use.OTHER, last.name)
        self._starts = np.array([block.address for block in self.blocks])
        self.totals = {use: sum(block.size for block in self.blocks if block.use is use) for use in Use}
        self.largest_gap = max((block.size for block in self.blocks if block.use is Use.FREE), default=0)

    def _add(self, size: int, use: Use, name: str, texture: int | None = None) -> None:
        if size > 0:
            self.blocks.append(Block(self._end, size, use, name, texture))
            self._end += size

    def index_at(self, addresses: np.ndarray | int) -> np.ndarray:
        """The index in `blocks` for each address."""
        return np.asarray(np.searchsorted(self._starts, addresses, "right") - 1)
