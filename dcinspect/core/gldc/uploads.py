"""The calls that put images and colour tables in video memory (texture.c), with GLdc's checks in GLdc's order."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dcinspect.core import gl
from dcinspect.core.gldc import texture_formats as formats
from dcinspect.core.gldc.context import SHARED_PALETTES
from dcinspect.core.gldc.events import Crash, Event, GlFailure
from dcinspect.core.gldc.journal import Change
from dcinspect.core.gldc.mipmaps import smaller_levels
from dcinspect.core.gldc.palettes import NO_BANK_BITS
from dcinspect.core.gldc.state import TWIDDLE, mark_texture_dirty
from dcinspect.core.gldc.texture_state import DEFAULT_MIP_BIAS
from dcinspect.core.gldc.textures import TextureObject, TextureStore
from dcinspect.core.gldc.vram import Content, digest
from dcinspect.core.pvr2 import header
from dcinspect.core.switches import Switches
from dcinspect.core.trace.arguments import Pointer, enum_name
from dcinspect.core.trace.trace import Trace

MAX_SIDE = 1024
_STORE_QUEUE = 32
OES_PALETTES = range(gl.PALETTE4_RGB8_OES, gl.PALETTE8_RGB5_A1_OES + 1)
OES_ENTRIES = ((gl.RGB, 3), (gl.RGBA, 4), (gl.RGB565_KOS, 2), (gl.RGBA4, 2), (gl.RGB5_A1, 2))
_TABLE_SOURCES = {value: OES_ENTRIES[index % 5][0] for index, value in enumerate(OES_PALETTES)} | {
    gl.UNSIGNED_SHORT_5_6_5: gl.RGB565_KOS,
    gl.UNSIGNED_SHORT_4_4_4_4: gl.RGBA4,
    gl.UNSIGNED_SHORT_5_5_5_1: gl.RGB5_A1,
    **{source: source for source, _ in OES_ENTRIES},
}


class Image(NamedTuple):
    width: int
    height: int
    source: int
    type: int
    data: Pointer | None

    @property
    def byte_count(self) -> int:
        count = self.width * self.height * (formats.source_texel_bytes(self.source, self.type) or 0)
        return -(-count // 2) if self.source in formats.FOUR_BIT_SOURCES else count

    def __str__(self) -> str:
        return f"{enum_name(self.source)} with {enum_name(self.type)}"


def padded_bytes(trace: Trace, data: Pointer | None, size: int) -> np.ndarray:
    """Exactly `size` bytes. Zeros stand for what the trace lacks, and for the boot ROM that NULL points to."""
    held = trace.read(data)[:size]
    return np.concatenate([held, np.zeros(size - len(held), np.uint8)])


def _require(condition: bool, code: int, detail: str) -> None:
    if not condition:
        raise GlFailure(code, detail)


def _require_sides(width: int, height: int) -> None:
    valid = all(side >= 8 and side & side - 1 == 0 for side in (width, height))
    _require(valid, gl.INVALID_VALUE, f"{width}x{height} is not a power of two of at least 8 on each side")


class Uploads:
    def __init__(self, store: TextureStore, trace: Trace, trace_key: bytes, switches: Switches) -> None:
        self._store, self._journal = store, store.journal
        self._trace, self._trace_key, self._switches = trace, trace_key, switches

    def _content(self, data: Pointer | None, size: int, purpose: object, change: Callable[..., np.ndarray]) -> Content:
        trace = self._trace
        if data and (held := len(trace.read(data))) < size:
            self._journal.note(Event.SHORT_UPLOAD, size, held)
        return Content(digest(self._trace_key, data, size, purpose), lambda: change(padded_bytes(trace, data, size)))

    def _texel_bytes(self, source: int, kind: int) -> int | None:
        size = formats.source_texel_bytes(source, kind)
        if size is None:
            self._journal.error(gl.INVALID_VALUE, f"GLdc knows no texel size for {Image(0, 0, source, kind, None)}")
        return size

    def _check_source(self, target: int, image: Image) -> None:
        _require(target == gl.TEXTURE_2D, gl.INVALID_ENUM, "the target is not GL_TEXTURE_2D")
        _require(max(image[:2]) <= MAX_SIDE, gl.INVALID_VALUE, f"{image.width}x{image.height} is past {MAX_SIDE}")
        _require(image.source in formats.SOURCE_FORMATS, gl.INVALID_ENUM, f"GLdc takes no {enum_name(image.source)}")
        known = image.source in formats.FOUR_BIT_SOURCES or self._texel_bytes(gl.RGBA, image.type) is not None
        _require(known, gl.INVALID_ENUM, f"GLdc takes no {enum_name(image.type)}")

    def _conversion(self, stored: formats.Format, image: Image) -> formats.Conversion:
        conversion = formats.conversion_for(stored, image.source, image.type)
        if conversion is None:
            raise GlFailure(gl.INVALID_VALUE, f"GLdc cannot convert {image} to {stored}")
        return conversion

    def _fits_in_ram(self, size: int, guarded: bool) -> None:
        free = self._switches.free_ram
        if free is not None and size > free:
            _require(not guarded, gl.OUT_OF_MEMORY, f"the conversion needs {size:,} bytes of RAM, with {free:,} free")
            self._journal.note(Event.NO_RAM_FOR_CONVERSION, size, free)

    def image(self, target: int, level: int, internal_format: int, border: int, image: Image) -> None:
        """glTexImage2D. A failure can leave the texture with memory that holds something else."""
        try:
            self._image(target, level, internal_format, border, image)
        except GlFailure as failure:
            if level == 0:
                self._store.put(replace(self._store.bound, upload=self._journal.call, rejection=failure.detail))
            raise

    def _image(self, target: int, level: int, internal_format: int, border: int, image: Image) -> None:
        store, (width, height) = self._store, image[:2]
        self._check_source(target, image)
        stored = formats.stored_format(internal_format, bool(store.state.caps & TWIDDLE))
        if stored is None:
            raise GlFailure(gl.INVALID_VALUE, f"GLdc has no internal format {enum_name(internal_format)}")
        if level == 0:
            _require_sides(width, height)
        elif 0 <= min(width, height) < 2:
            store.put(replace(store.bound, levels=store.bound.levels | 1 << level % 32))
            return
        _require(level >= 0, gl.INVALID_VALUE, "the level is negative")
        _require(level == 0 or width == height, gl.INVALID_OPERATION, "only a square texture can have mip levels")
        _require(not border, gl.INVALID_VALUE, "GLdc has no texture borders")
        if width < 0 or width & width - 1:
            raise Crash(Event.BAD_UPLOAD)

        self._texel_bytes(image.source, image.type)
        # "No conversion" is -1, which has the bit set that means "pack to 4 bits", so half the memory is kept.
        halved = stored.pixels == header.PALETTE4 or not formats.conversion_for(stored, image.source, image.type)
        size = width * height * stored.texel_bytes // (2 if halved else 1)
        texture = self._make_room(level, stored, image, size)
        conversion = self._conversion(stored, image)
        if not conversion.is_copy:
            self._fits_in_ram(image.byte_count, self._switches["oom_guard"])
            if image.byte_count < size:
                self._journal.note(Event.WORK_BUFFER_OVERRUN, size, image.byte_count)
        elif image.data is None:
            raise Crash(Event.BAD_UPLOAD)
        address = texture.address + (texture.offset_of(level) if texture.base_offset else 0)
        if size % _STORE_QUEUE == 0 and address % _STORE_QUEUE:
            self._journal.note(Event.UNALIGNED_UPLOAD, level)

        def convert(data: np.ndarray) -> np.ndarray:
            return formats.lay_out(conversion.texels(data).reshape(height, width), stored, conversion)

        content = self._content(image.data, image.byte_count, (image, stored), convert)
        store.write(Change.UPLOAD, texture.id, address, content, size)
        mark_texture_dirty(self._journal.context)

    def _make_room(self, level: int, stored: formats.Format, image: Image, size: int) -> TextureObject:
        store, texture = self._store, self._store.bound
        if level == 0:
            texture = replace(texture, upload=self._journal.call, rejection="")
            if texture.address and (texture.width, texture.height, texture.format) != (*image[:2], stored):
                texture = replace(store.release(texture), levels=0, base_offset=0)
        if not texture.address:
            texture = replace(texture, width=image.width, height=image.height, format=stored, base_size=size)
            store.state.textures[texture.id]["mip_bias"] = DEFAULT_MIP_BIAS
        if level:
            texture = store.make_room_for_mipmaps(texture)
        elif not texture.address:
            texture = store.allocate(texture, size)
        return store.put(replace(texture, levels=texture.levels | 1 << level % 32))

    def sub_image(self, target: int, level: int, x: int, y: int, image: Image) -> None:
        """glTexSubImage2D ignores the level. If it converts or twiddles, all outside the rectangle becomes 0."""
        texture, (width, height) = self._store.bound, image[:2]
        stored = texture.format
        _require(texture.address != 0, gl.INVALID_OPERATION, "the texture has no memory")
        self._check_source(target, image)
        inside = min(x, y) >= 0 and x + width <= texture.width and y + height <= texture.height
        _require(inside, gl.INVALID_VALUE, f"the rectangle is not inside {texture.width}x{texture.height}")
        _require(level >= 0, gl.INVALID_VALUE, "the level is negative")
        self._texel_bytes(image.source, image.type)
        conversion = self._conversion(stored, image)
        if min(width, height) < 0:
            raise Crash(Event.BAD_UPLOAD)
        if conversion.is_copy:
            pitch, row = texture.width * stored.texel_bytes, width * stored.texel_bytes
            content = self._content(image.data, image.byte_count, "rows", np.asarray)
            address = texture.address + y * pitch + x * stored.texel_bytes
            self._store.write(Change.UPLOAD, texture.id, address, content, row, height, pitch)
        else:
            size = texture.width * texture.height * stored.texel_bytes
            if stored.pixels == header.PALETTE4:  # GLdc overruns here; the model stores what was meant.
                self._journal.note(Event.WORK_BUFFER_OVERRUN, size, size // 2)
                size, conversion = size // 2, conversion._replace(packs=False)
            self._fits_in_ram(size, guarded=False)

            def convert(data: np.ndarray) -> np.ndarray:
                patch = conversion.texels(data)[: width * height].reshape(height, width)
                whole = np.pad(patch, ((y, texture.height - y - height), (x, texture.width - x - width)))
                return formats.lay_out(whole, stored, conversion)

            purpose = (image, stored, x, y, texture.width, texture.height)
            content = self._content(image.data, image.byte_count, purpose, convert)
            self._store.write(Change.UPLOAD, texture.id, texture.address, content, size)
        if image[:2] == (texture.width, texture.height):
            self._store.put(replace(texture, upload=self._journal.call, rejection=""))
        mark_texture_dirty(self._journal.context)

    def compressed_image(self, target: int, level: int, kind: int, border: int, size: int, image: Image) -> None:
        store = self._store
        _require(target == gl.TEXTURE_2D, gl.INVALID_ENUM, "the target is not GL_TEXTURE_2D")
        _require_sides(image.width, image.height)
        _require(not level and not border, gl.INVALID_VALUE, "a compressed texture has only level 0, and no border")
        if kind in OES_PALETTES:
            self._paletted_image(kind, image)
            return
        _require(kind in formats.VQ_FORMATS, gl.INVALID_OPERATION, f"GLdc has no compressed format {enum_name(kind)}")
        levels = 0xFFFF if kind >= gl.COMPRESSED_RGB_565_VQ_MIPMAP_KOS else 1
        texture = replace(store.release(store.bound), width=image.width, height=image.height, levels=levels)
        texture = replace(texture, format=formats.VQ_FORMATS[kind], upload=self._journal.call, rejection="")
        texture = store.allocate(texture, size)
        if image.data:
            store.write(
                Change.UPLOAD, texture.id, texture.address, self._content(image.data, size, "", np.asarray), size
            )
        mark_texture_dirty(self._journal.context)

    def _paletted_image(self, kind: int, image: Image) -> None:
        """An OES paletted image is a colour table and then the indices."""
        is_8_bit, entry = divmod(kind - OES_PALETTES.start, len(OES_ENTRIES))
        entries, indices = (256, gl.COLOR_INDEX8_EXT) if is_8_bit else (16, gl.COLOR_INDEX4_EXT)
        try:
            self.color_table(gl.TEXTURE_2D, gl.RGBA8, Image(entries, 1, kind, gl.UNSIGNED_BYTE, image.data))
        except GlFailure as failure:
            self._journal.error(failure.code, failure.detail)
        data = image.data and image.data._replace(offset=image.data.offset + entries * OES_ENTRIES[entry][1])
        self.image(gl.TEXTURE_2D, 0, indices, 0, image._replace(source=indices, type=gl.UNSIGNED_BYTE, data=data))

    def compressed_sub_image(self, target: int, x: int, y: int, size: int, image: Image) -> None:
        """GLdc copies the bytes to y * width + x, whatever the format."""
        texture = self._store.bound
        _require(target == gl.TEXTURE_2D, gl.INVALID_ENUM, "the target is not GL_TEXTURE_2D")
        _require(min(x, y) >= 0 and min(image[:2]) > 0, gl.INVALID_VALUE, "the rectangle is empty or negative")
        offset = y * texture.width + x
        if image.data:
            if not texture.address or not 0 <= size <= 8 * MAX_SIDE * MAX_SIDE:
                raise Crash(Event.BAD_UPLOAD)
            if offset + size > texture.size:
                self._journal.note(Event.WORK_BUFFER_OVERRUN, offset + size, texture.size)
            content = self._content(image.data, size, "", np.asarray)
            self._store.write(Change.UPLOAD, texture.id, texture.address + offset, content, size)
        mark_texture_dirty(self._journal.context)

    def color_table(self, target: int, internal_format: int, table: Image) -> None:
        store, source = self._store, _TABLE_SOURCES.get(table.source, 0)
        shared = 0 if target == gl.SHARED_TEXTURE_PALETTE_EXT else target - gl.SHARED_TEXTURE_PALETTE_0_KOS
        _require(target == gl.TEXTURE_2D or 0 <= shared < SHARED_PALETTES, gl.INVALID_ENUM, "there is no such table")
        _require(internal_format in (gl.RGB8, gl.RGBA8, gl.RGBA4), gl.INVALID_ENUM, "GLdc has no such table format")
        known = source != 0 and gl.BYTE <= table.type <= gl.UNSIGNED_SHORT
        _require(known, gl.INVALID_ENUM, f"GLdc takes no table of {table}")
        _require(table.width <= 256 and table.width != 0, gl.INVALID_VALUE, "a table has from 1 to 256 entries")
        entry_bytes = self._texel_bytes(source, table.type)
        if entry_bytes is None or table.width < 0:
            raise Crash(Event.BAD_UPLOAD)
        _require(table.type in formats.BYTE_TYPES, gl.INVALID_OPERATION, f"GLdc cannot convert a table of {table}")
        if table.data is None:
            raise Crash(Event.BAD_UPLOAD)
        colors = np.full((table.width, 4), 255, np.uint8)
        colors[:, :entry_bytes] = padded_bytes(self._trace, table.data, table.width * entry_bytes).reshape(
            -1, entry_bytes
        )
        owner = store.bound.id if target == gl.TEXTURE_2D else -1 - shared
        old, new = store.memory.palettes, store.memory.palettes.with_table(owner, colors)
        store.memory, bank = replace(store.memory, palettes=new), new.bank_of(owner)
        if target == gl.TEXTURE_2D:
            row = store.state.textures[owner]
            row["has_palette"], row["bank_bits"] = True, bank.bits if bank else NO_BANK_BITS
        else:
            store.state.bank_bits[shared] = bank.bits if bank else NO_BANK_BITS
        if bank is None:
            raise GlFailure(gl.INVALID_OPERATION, "no palette bank is free")
        self._journal.changed(
            Change.PALETTE, max(owner, 0), bank.first, table.width, lambda: old.entries != new.entries
        )
        mark_texture_dirty(self._journal.context)

    def generate_mipmaps(self, target: int) -> None:
        """glGenerateMipmap moves the texture, yet does not dirty the state."""
        store, texture = self._store, self._store.bound
        stored = texture.format
        for condition, detail in (
            (target == gl.TEXTURE_2D, "the target is not GL_TEXTURE_2D"),
            (texture.address != 0, "the texture has no memory"),
            (texture.width == texture.height, "the texture is not square"),
            (stored.pixels != header.PALETTE4, "the texture has a 4-bit palette"),
            (stored.twiddled, "the texture is not twiddled"),
            (not stored.vq or texture.mipmap_complete, "the texture is compressed"),
        ):
            _require(condition, gl.INVALID_OPERATION, detail)
        if texture.mipmap_complete:
            return
        texture = store.make_room_for_mipmaps(texture)
        base, smallest = texture.offset_of(0), texture.offset_of(texture.level_count - 1)
        size = texture.width * texture.height * stored.texel_bytes
        content = store.memory.vram.derive(
            texture.address + base, size, stored, lambda data: smaller_levels(data, stored)
        )
        store.write(Change.UPLOAD, texture.id, texture.address + smallest, content, base - smallest)
        store.put(replace(texture, levels=texture.levels | (1 << texture.level_count) - 2))
