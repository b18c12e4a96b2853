"""How KOS divides the 8 MiB of video memory (pvr_buffers.c), and the pool that GLdc takes for textures."""

from __future__ import annotations

from typing import NamedTuple

from dcinspect.core.pvr2.registers import HEIGHT, PARAMETER_BYTES, TILE, VRAM_BYTES, WIDTH

BLOCK = 2048
_FIRST_BIN_BYTES = 3 * 128
_MALLOC_HEADER, _LEFT_FOR_KOS = 32, 65536


class Region(NamedTuple):
    name: str
    address: int
    size: int


def _aligned(size: int) -> int:
    return -(-size // 128) * 128


def memory_map(overflow_sets: int, fsaa: bool) -> list[Region]:
    """Every region by address, as textures see memory. The last but one is the texture pool.

    KOS keeps two sets of buffers, one in each 32-bit bank. The banks interleave, so each pair is one region here.
    """
    tiles = WIDTH // TILE * (HEIGHT // TILE) * (2 if fsaa else 1)
    regions, address = [], 0
    for name, size in (
        ("Vertex buffers", PARAMETER_BYTES),
        ("Tile bins", _FIRST_BIN_BYTES * tiles * (1 + overflow_sets)),
        ("Region arrays", 72 + 24 * (1 + tiles)),
        ("Framebuffers", 2 * WIDTH * HEIGHT),
    ):
        regions.append(Region(name, address, 2 * _aligned(size)))
        address += regions[-1].size
    # GLdc rounds its pool's address up as a negative number, which skips one more block.
    first = (address + _MALLOC_HEADER + BLOCK - 1) // BLOCK * BLOCK + BLOCK
    end = (VRAM_BYTES + _MALLOC_HEADER - _LEFT_FOR_KOS) // BLOCK * BLOCK
    return [
        *regions,
        Region("Alignment", address, first - address),
        Region("Textures", first, end - first),
        Region("Left for KOS", end, VRAM_BYTES - end),
    ]


def texture_pool(overflow_sets: int, fsaa: bool) -> Region:
    return memory_map(overflow_sets, fsaa)[-2]
