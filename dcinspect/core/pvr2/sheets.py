"""Decoded textures as the sampler reads them, cached by content.

A sheet holds the mip levels one under another. Each has its first column and row repeated after its last, so the
four texels of a bilinear sample are always neighbours.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from dcinspect.core.cache import MIB, SizedCache
from dcinspect.core.jit import inlined
from dcinspect.core.pvr2 import header
from dcinspect.core.pvr2.header import CONTROL, TEXTURE, TSP, get
from dcinspect.core.pvr2.registers import Registers, VideoMemory
from dcinspect.core.pvr2.texture import Layout, content_key, decode_argb, layout_of

_CACHE: SizedCache[np.ndarray] = SizedCache(96 * MIB, lambda sheet: sheet.nbytes)
_SIZE_BITS = header.bits(header.WIDTH, -1) | header.bits(header.HEIGHT, -1)


class Sheets(NamedTuple):
    addresses: np.ndarray
    """By the record of a textured header."""
    owners: list[np.ndarray]
    """Keep these for as long as the addresses are in use."""


@inlined
def first_row_of(level: Any, height: Any) -> Any:
    return 2 * height - (2 * height >> level) + level


def sheets_for(ta: np.ndarray, headers: np.ndarray, registers: Registers, vram: VideoMemory) -> Sheets:
    """The textures of the headers at these records."""
    textured = headers[get(header.TEXTURED, ta[headers, CONTROL]) == 1]
    keys = list(zip((ta[textured, TSP] & _SIZE_BITS).tolist(), ta[textured, TEXTURE].tolist(), strict=True))
    sheets = {key: _sheet(layout_of(*key), registers, vram) for key in set(keys)}
    starts = {key: sheet.ctypes.data for key, sheet in sheets.items()}
    addresses = np.empty(len(ta), np.int64)
    addresses[textured] = [starts[key] for key in keys]
    return Sheets(addresses, list(sheets.values()))


def _sheet(layout: Layout, registers: Registers, vram: VideoMemory) -> np.ndarray:
    return _CACHE.get(content_key(layout, registers, vram), lambda: _lay_out(decode_argb(layout, registers, vram)))


def _lay_out(levels: list[np.ndarray]) -> np.ndarray:
    height, width = levels[0].shape
    sheet = np.zeros((first_row_of(len(levels), height), width + 1), np.uint32)
    for number, level in enumerate(levels):
        rows, columns = level.shape
        place = sheet[first_row_of(number, height) :][: rows + 1, : columns + 1]
        place[:-1, :-1] = level
        place[-1, :-1] = level[0]
        place[:, -1] = place[:, 0]
    return sheet
