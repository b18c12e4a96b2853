"""The Dreamcast's texture files: Sega's .pvr, texconv's .dtex and .tex, pvrtex's .dt and KOS's .kmg.

They are uploaded as a GLdc game would. GLdc has no YUV, bump, strided or compressed paletted textures.
"""

from __future__ import annotations

import struct
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from dcinspect.core import gl
from dcinspect.core.errors import InputError
from dcinspect.core.files import open_input
from dcinspect.core.pvr2 import header
from dcinspect.core.pvr2.texture import CODE_BOOK_BYTES, Layout
from dcinspect.core.pvr2.twiddle import twiddle_order
from dcinspect.core.scene.recording import current, emit

_MOST_BYTES = 4 << 20
_SIDES = [8 << power for power in range(8)]
_CODE_BYTES = 8
_MIPMAP_PADDING = 6
_GL_NAMES = {
    header.RGB565: ("RGB565", "RGB_565", "5_6_5", gl.RGB),
    header.ARGB1555: ("ARGB1555", "ARGB_1555", "1_5_5_5_REV", gl.BGRA),
    header.ARGB4444: ("ARGB4444", "ARGB_4444", "4_4_4_4_REV", gl.BGRA),
}
"""How GLdc spells a format in its internal formats, its VQ formats and its types, and its channel order."""
_PVR_KINDS = {
    1: "twiddled",
    2: "twiddled mipmapped",
    3: "twiddled vq",
    4: "twiddled vq mipmapped",
    5: "twiddled 4-bit",
    6: "twiddled 4-bit mipmapped",
    7: "twiddled 8-bit",
    8: "twiddled 8-bit mipmapped",
    9: "",
    13: "twiddled",
    16: "twiddled vq",
    17: "twiddled vq mipmapped",
    18: "twiddled mipmapped",
}
_KMG_FORMATS = {3: header.RGB565, 4: header.ARGB4444, 5: header.ARGB1555}
_KMG_VQ, _KMG_TWIDDLED, _KMG_MIPMAPPED = 0x100, 0x200, 0x400
_KMG_HEADER_BYTES = 64


@dataclass(frozen=True)
class TextureFile:
    layout: Layout
    data: bytes
    """`layout.size` bytes, as they lie in video memory."""
    palette: bytes = b""
    """RGBA."""


def read_texture_file(path: Path) -> TextureFile:
    with open_input(path) as file:
        data = file.read(_MOST_BYTES)
        parse = _PARSERS.get(data[:4])
        if parse is None:
            raise InputError("it does not begin as a .pvr, .dtex, .dt or .kmg texture does", place="byte 0")
        texture = parse(data)
        if len(texture.data) < texture.layout.size:
            raise InputError(
                f"it is cut short: its texels need {texture.layout.size:,} bytes", place=f"byte {len(data)}"
            )
        palette = _read_palette(path, 1 << texture.layout.texel_bits) if texture.layout.paletted else b""
        return replace(texture, data=texture.data[: texture.layout.size], palette=palette)


def _fields(layout: str, data: bytes) -> tuple[int, ...]:
    if len(data) < struct.calcsize(layout):
        raise InputError("it is cut short within a header")
    return struct.unpack_from(layout, data)


def _layout(width: int, height: int, pixel_format: int, twiddled: bool, mipmapped: bool, vq: bool) -> Layout:
    layout = Layout(0, width, height, pixel_format, twiddled, mipmapped, vq, first_entry=0)
    if width not in _SIDES or height not in _SIDES:
        raise InputError(f"it is {width}x{height}, and GLdc takes only powers of two from 8 to 1024")
    if pixel_format not in _GL_NAMES and (vq or not layout.paletted):
        raise InputError("GLdc cannot load its format: it takes RGB565, ARGB1555, ARGB4444 and uncompressed palettes")
    if mipmapped and (width != height or not twiddled):
        raise InputError("it has mipmaps, but is not square and twiddled")
    return layout


def _layout_of_word(width: int, height: int, word: int) -> Layout:
    """From the texture word of a polygon header."""
    pixel_format = header.get(header.PIXEL_FORMAT, word)
    twiddled = pixel_format not in _GL_NAMES or not header.get(header.NOT_TWIDDLED, word)
    mipmapped, vq = (bool(header.get(field, word)) for field in (header.MIPMAPPED, header.VQ))
    return _layout(width, height, pixel_format, twiddled, mipmapped, vq)


def _parse_dtex(data: bytes) -> TextureFile:
    width, height, word = _fields("<4xHHI4x", data)
    if header.get(header.PIXEL_FORMAT, word) in _GL_NAMES and header.get(header.STRIDE, word):
        width = 32 * (word & 31)
    return TextureFile(_layout_of_word(width, height, word), data[16:])


def _parse_dt(data: bytes) -> TextureFile:
    """A short code book is the end of a whole one."""
    version, header_size, last_code, width, height, word = _fields("<8xBBBxHHI", data)
    if version:
        raise InputError(f"it is version {version} of the format, and only version 0 is known")
    layout = _layout_of_word(width, height, word)
    unused_codes = bytes(CODE_BOOK_BYTES - _CODE_BYTES * (last_code + 1) if layout.vq else 0)
    return TextureFile(layout, unused_codes + data[32 * (header_size + 1) :])


def _parse_kmg(data: bytes) -> TextureFile:
    version, platform, flags, width, height = _fields("<4x5I", data)
    if (version, platform) != (1, 1):
        raise InputError(f"it is version {version} for platform {platform}, and the Dreamcast's is version 1 for 1")
    options = (bool(flags & bit) for bit in (_KMG_TWIDDLED, _KMG_MIPMAPPED, _KMG_VQ))
    if flags & 0xFF not in _KMG_FORMATS:
        raise InputError("of KMG's formats, only RGB565, ARGB1555 and ARGB4444 can be loaded")
    return TextureFile(_layout(width, height, _KMG_FORMATS[flags & 0xFF], *options), data[_KMG_HEADER_BYTES:])


def _parse_pvr(data: bytes) -> TextureFile:
    if data.startswith(b"GBIX"):
        data = data[8 + _fields("<4xI", data)[0] :]
    length, pixel_format, kind, width, height = _fields("<4xIBB2xHH", data)
    if not data.startswith(b"PVRT") or kind not in _PVR_KINDS:
        raise InputError("it has no PVRT chunk of a kind that GLdc can load")
    words = _PVR_KINDS[kind].split()
    if pixel_format not in (header.PALETTE4, header.PALETTE8):
        pixel_format = header.PALETTE4 if "4-bit" in words else header.PALETTE8 if "8-bit" in words else pixel_format
    layout = _layout(width, height, pixel_format, "twiddled" in words, "mipmapped" in words, "vq" in words)
    texels = data[16:]
    if layout.vq:  # A short code book is the start of a whole one.
        book = _small_code_book(width, layout.mipmapped) if kind >= 16 else CODE_BOOK_BYTES
        texels = texels[:book].ljust(CODE_BOOK_BYTES, b"\0") + texels[book:]
    elif layout.mipmapped:
        texels = _align_mipmaps(texels, length, layout)
    return TextureFile(layout, texels)


def _small_code_book(side: int, mipmapped: bool) -> int:
    codes = {8: 16, 16: 16, 32: 64 if mipmapped else 32, 64: 256 if mipmapped else 128}
    return _CODE_BYTES * codes.get(side, 256)


def _align_mipmaps(texels: bytes, length: int, layout: Layout) -> bytes:
    """Writers keep more or less of the padding before the smallest level, so the chunk's end places the largest."""
    stored = texels[: max(length - 8, 0)]
    if len(stored) < layout.size - _MIPMAP_PADDING:
        return b""
    return stored[-layout.size :].rjust(layout.size, b"\0")


_PARSERS = {b"DTEX": _parse_dtex, b"DcTx": _parse_dt, b"KMG\0": _parse_kmg, b"PVRT": _parse_pvr, b"GBIX": _parse_pvr}


def _read_palette(texture: Path, entries: int) -> bytes:
    """The .pal file that texconv and pvrtex write beside a paletted texture."""
    with open_input(texture.with_name(texture.name + ".pal")) as file:
        data = file.read(8 + 4 * entries)
        count = min(_fields("<4xI", data)[0], entries)
        if not data.startswith(b"DPAL") or len(data) < 8 + 4 * count:
            raise InputError("it is not a whole DPAL palette")
    colors = np.zeros((entries, 4), np.uint8)
    colors[:count] = np.frombuffer(data, np.uint8, 4 * count, 8).reshape(count, 4)[:, [2, 1, 0, 3]]
    return colors.tobytes()


def upload(texture: TextureFile) -> None:
    """Upload to the bound texture. GLdc takes no stored mipmaps but VQ's, so it makes the others again."""
    layout = texture.layout
    size = (layout.width, layout.height, 0)
    largest = texture.data[-layout.width * layout.height * layout.texel_bits // 8 :]
    if layout.paletted:
        emit(
            "glColorTableEXT",
            gl.TEXTURE_2D,
            gl.RGBA8,
            1 << layout.texel_bits,
            gl.RGBA,
            gl.UNSIGNED_BYTE,
            texture.palette,
        )
        indexed = gl.COLOR_INDEX4_EXT if layout.texel_bits == 4 else gl.COLOR_INDEX8_EXT
        emit("glTexImage2D", gl.TEXTURE_2D, 0, indexed, *size, indexed, gl.UNSIGNED_BYTE, _index_rows(largest, layout))
    else:
        internal, compressed, element, order = _GL_NAMES[layout.format]
        twiddled = "_TWID" * layout.twiddled
        if layout.vq:
            name = f"COMPRESSED_{compressed}_VQ{'_MIPMAP' * layout.mipmapped}{twiddled}_KOS"
            emit("glCompressedTexImage2DARB", gl.TEXTURE_2D, 0, getattr(gl, name), *size, layout.size, texture.data)
        else:
            source = getattr(gl, f"UNSIGNED_SHORT_{element}{'_TWID_KOS' * layout.twiddled}")
            emit(
                "glTexImage2D",
                gl.TEXTURE_2D,
                0,
                getattr(gl, f"{internal}{twiddled}_KOS"),
                *size,
                order,
                source,
                largest,
            )
    if has_mipmaps(layout) and not layout.vq:
        emit("glGenerateMipmap", gl.TEXTURE_2D)
        current().notes.append("GLdc cannot upload a texture file's uncompressed mipmaps, so it made its own.")


def has_mipmaps(layout: Layout) -> bool:
    """Once uploaded. GLdc makes none for 4-bit textures."""
    return layout.mipmapped and layout.texel_bits > 4


def _index_rows(twiddled: bytes, layout: Layout) -> np.ndarray:
    """Palette indices row by row. GLdc wants the first of two 4-bit ones in the high half of their byte."""
    indices = np.frombuffer(twiddled, np.uint8)
    order = twiddle_order(layout.width, layout.height)
    if layout.texel_bits == 8:
        return indices[order]
    rows = np.stack([indices & 15, indices >> 4], axis=1).ravel()[order]
    return rows[:, ::2] << 4 | rows[:, 1::2]
