"""The 1024 palette entries, and how GLdc shares them out among colour tables (texture.c)."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from dcinspect.core import gl
from dcinspect.core.pvr2 import header
from dcinspect.core.pvr2.registers import PALETTE_ENTRIES

ENTRY_FORMATS = {
    gl.RGBA4: header.ARGB4444,
    gl.RGBA8: header.PALETTE_ARGB8888,
    gl.RGB5_A1: header.ARGB1555,
    gl.RGB565_KOS: header.RGB565,
}
"""The hardware's format for each value of GLdcConfig.internal_palette_format."""
_SMALL, _LARGE = 16, 256


class Bank(NamedTuple):
    first: int
    size: int

    @property
    def bits(self) -> int:
        """Its part of the texture word. It is the table's size that decides, not the texture's format."""
        return header.bits(header.PALETTE_BANK, self.first // _SMALL)


NO_BANK_BITS = 0xFE000000
"""A table without a bank is bank -1, which GLdc shifts over the rest of the texture word."""


def _packed(colors: np.ndarray, entry_format: int) -> np.ndarray:
    red, green, blue, alpha = colors.T.astype(np.uint32)
    if entry_format == header.ARGB4444:
        return alpha // 17 << 12 | red // 17 << 8 | green // 17 << 4 | blue // 17
    if entry_format == header.ARGB1555:
        return np.minimum(alpha, 1) << 15 | red >> 3 << 10 | green >> 3 << 5 | blue >> 3
    if entry_format == header.RGB565:
        return red >> 3 << 11 | green >> 2 << 5 | blue >> 3
    return alpha << 24 | red << 16 | green << 8 | blue


@dataclass(frozen=True)
class Palettes:
    entry_format: int = header.ARGB4444
    entries: bytes = bytes(4 * PALETTE_ENTRIES)
    banks: frozenset[tuple[int, Bank]] = frozenset()
    """Each table's bank. A table is named by its texture's id, or by -1 - n for shared palette n."""

    def bank_of(self, table: int) -> Bank | None:
        return next((bank for owner, bank in self.banks if owner == table), None)

    def without(self, table: int) -> Palettes:
        return replace(self, banks=frozenset(pair for pair in self.banks if pair[0] != table))

    def with_table(self, table: int, colors: np.ndarray) -> Palettes:
        """Put (n, 4) RGBA bytes in the first free bank, after giving back the table's old one. There may be none."""
        palettes, size = self.without(table), _SMALL if len(colors) <= _SMALL else _LARGE
        for first in range(0, PALETTE_ENTRIES, size):
            if all(bank.first >= first + size or bank.first + bank.size <= first for _, bank in palettes.banks):
                packed = _packed(colors, self.entry_format).astype(np.uint32).tobytes()
                entries = self.entries[: 4 * first] + packed + self.entries[4 * first + len(packed) :]
                return Palettes(self.entry_format, entries, palettes.banks | {(table, Bank(first, size))})
        return palettes
