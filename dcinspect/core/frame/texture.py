"""A texture as one scene saw it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from dcinspect.core.gldc.context import NO_CALL
from dcinspect.core.gldc.textures import TextureObject
from dcinspect.core.pixels import rgba_pixels
from dcinspect.core.pvr2 import header
from dcinspect.core.pvr2.texture import decode
from dcinspect.core.trace.call import Call

if TYPE_CHECKING:
    from dcinspect.core.frame.render_pass import RenderPass


@dataclass(frozen=True)
class Texture:
    render_pass: RenderPass = field(repr=False)
    stored: TextureObject

    @property
    def id(self) -> int:
        return self.stored.id

    @property
    def width(self) -> int:
        return self.stored.width

    @property
    def height(self) -> int:
        return self.stored.height

    @property
    def address(self) -> int:
        return self.stored.address

    @property
    def size(self) -> int:
        return self.stored.size

    @property
    def format(self) -> str:
        return str(self.stored.format) if self.address else "no memory"

    @property
    def upload(self) -> Call | None:
        return None if self.stored.upload == NO_CALL else self.render_pass.frame.call(self.stored.upload)

    @property
    def submissions(self) -> np.ndarray:
        """The indices of this pass's submissions that have it bound, with texturing on."""
        table = self.render_pass.frame.submissions.table
        bound = table["bound_texture"] == self.id if self.id else False
        return np.flatnonzero(bound & (table["render_pass"] == self.render_pass.index))

    @property
    def words(self) -> tuple[int, int]:
        """The TSP and texture words that show all of it. A palette is the one that it is drawn with, if it is."""
        stored = self.stored
        tsp = header.bits(header.WIDTH, stored.width.bit_length() - 4)
        tsp |= header.bits(header.HEIGHT, stored.height.bit_length() - 4)
        offset = 0 if stored.mipmap_complete else stored.base_offset
        word = stored.format.bits | header.bits(header.MIPMAPPED, stored.mipmap_complete)
        return tsp, word | self._bank_bits | header.bits(header.ADDRESS, (stored.address + offset) // 8)

    @property
    def _bank_bits(self) -> int:
        if not self.stored.format.paletted:
            return 0
        render_pass = self.render_pass
        records = render_pass.header_records[
            np.isin(render_pass.record_submission[render_pass.header_records], self.submissions)
        ]
        if len(records):
            return header.bits(header.PALETTE_BANK, render_pass.header(int(records[0])).value("palette_bank"))
        palettes = render_pass.memory.palettes
        bank = palettes.bank_of(self.id) or palettes.bank_of(-1)
        return bank.bits if bank else 0

    def levels(self) -> list[np.ndarray]:
        """What the console stores, as RGBA, the largest level first. None of them for a texture without memory."""
        return decode(*self.words, self.render_pass.registers, self.render_pass.vram) if self.address else []

    def source(self) -> np.ndarray | None:
        """The image that the program last gave it, as RGBA, where that was plain colours."""
        call = self.upload
        if call is None or call.name.startswith("glCompressed"):
            return None
        given = {parameter.name: value for parameter, value in zip(call.spec.parameters, call.args, strict=True)}
        data = call.trace.read(given["data"])
        return rgba_pixels(data, given["width"], given["height"], given["format"], given["type"])
