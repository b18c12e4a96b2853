"""The words of a tile accelerator record, as named bit fields.

This is the one description of them: GLdc packs with it, the renderer reads with it and the header pane lists it.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from dcinspect.core.jit import inner

CONTROL, ISP, TSP, TEXTURE = range(4)
WORD_NAMES = ("Control", "ISP", "TSP", "Texture")
X, Y, Z, U, V, ARGB, OFFSET_ARGB = range(1, 8)
"""The words of a packed-colour vertex."""

END_OF_LIST, USER_CLIP, POLYGON, SPRITE, VERTEX = 0, 1, 4, 5, 7
OP, TR, PT = 0, 2, 4
LIST_NAMES = {OP: "OP", PT: "PT", TR: "TR"}
"""In the order that they are drawn."""
NEVER, LESS, EQUAL, LEQUAL, GREATER, NOTEQUAL, GEQUAL, ALWAYS = range(8)
CULL_NONE, CULL_SMALL, CULL_NEGATIVE, CULL_POSITIVE = range(4)
CLIP_OFF, CLIP_ALL, CLIP_INSIDE, CLIP_OUTSIDE = range(4)
ZERO, ONE, OTHER_COLOR, INV_OTHER_COLOR, SRC_ALPHA, INV_SRC_ALPHA, DST_ALPHA, INV_DST_ALPHA = range(8)
FOG_TABLE, FOG_VERTEX, FOG_OFF, FOG_TABLE_2 = range(4)
POINT, BILINEAR, TRILINEAR_A, TRILINEAR_B = range(4)
DECAL, MODULATE, DECAL_ALPHA, MODULATE_ALPHA = range(4)
ARGB1555, RGB565, ARGB4444, YUV422, BUMP, PALETTE4, PALETTE8 = range(7)
PALETTE_ARGB8888 = 3
"""Palette entries are ARGB1555, RGB565, ARGB4444 or this."""


class Field(NamedTuple):
    word: int
    shift: int
    width: int


class FieldText(NamedTuple):
    name: str
    meaning: str
    values: tuple[str, ...]
    """A name for each value, or none where the value is a plain number."""


TEXT: dict[Field, FieldText] = {}
"""What each field means, in the order of the words."""
_FLAG = "no|yes"
_SIZES = "|".join(str(8 << n) for n in range(8))
_FACTORS = "ZERO|ONE|{0}_COLOR|INV_{0}_COLOR|SRC_ALPHA|INV_SRC_ALPHA|DST_ALPHA|INV_DST_ALPHA"


def _field(word: int, shift: int, width: int, name: str, values: str, meaning: str) -> Field:
    field = Field(word, shift, width)
    TEXT[field] = FieldText(name, meaning, tuple(values.split("|")) if values else ())
    return field


# fmt: off
TYPE = _field(CONTROL, 29, 3, "type", "end of list|user clip|object list|reserved|polygon|sprite|reserved|vertex",
              "What kind of record this is.")
END_OF_STRIP = Field(CONTROL, 28, 1)
LIST = _field(CONTROL, 24, 3, "list", "OP|OP volume|TR|TR volume|PT|reserved|reserved|reserved",
              "Opaque, punch-through or translucent. They are drawn in that order, whatever the order sent.")
STRIP_LENGTH_VALID = _field(CONTROL, 23, 1, "strip_length_valid", _FLAG, "The strip length and clip mode apply.")
STRIP_LENGTH = _field(CONTROL, 18, 2, "strip_length", "3 vertices|4 vertices|6 vertices|8 vertices",
                      "The tile accelerator stores strips in pieces of up to this many vertices.")
CLIP_MODE = _field(CONTROL, 16, 2, "user_clip", "off|nothing drawn|inside|outside",
                   "Which tiles of the user clip rectangle (the scissor) are drawn.")
SHADOW = _field(CONTROL, 7, 1, "shadow", _FLAG, "Modifier volumes affect it.")
TWO_VOLUMES = _field(CONTROL, 6, 1, "two_volumes", _FLAG, "It has a second set of parameters for modifier volumes.")
COLOR_TYPE = _field(CONTROL, 4, 2, "color_type", "packed|float|intensity|last intensity",
                    "How vertices give their colour.")
TEXTURED = _field(CONTROL, 3, 1, "textured", _FLAG, "Vertices have texture coordinates, and the texture is sampled.")
OFFSET_COLOR = _field(CONTROL, 2, 1, "offset_color", _FLAG, "A second colour is added after texturing.")
GOURAUD = _field(CONTROL, 1, 1, "shade", "flat|Gouraud", "Flat shading takes each triangle's third vertex.")
SHORT_UV = _field(CONTROL, 0, 1, "short_uv", _FLAG, "Texture coordinates are 16 bits each.")

DEPTH_COMPARE = _field(ISP, 29, 3, "depth_compare", "NEVER|LESS|EQUAL|LEQUAL|GREATER|NOTEQUAL|GEQUAL|ALWAYS",
                       "New depth against stored. Depth is 1/w, so GREATER is nearer. PT and autosorted TR ignore it.")
CULL = _field(ISP, 27, 2, "cull", "none|small only|anticlockwise|clockwise",
              "Which triangles are dropped, by their winding on screen. All but none also drop tiny ones.")
NO_DEPTH_WRITE = _field(ISP, 26, 1, "depth_write", "yes|no", "Whether it writes depth. The bit is set for no.")
ISP_TEXTURED = _field(ISP, 25, 1, "isp_textured", _FLAG, "The tile accelerator replaces this from the control word.")
EXACT_MIP = _field(ISP, 20, 1, "exact_mip", _FLAG, "Takes the mip level's derivatives at the first vertex.")

SOURCE_FACTOR = _field(TSP, 29, 3, "src_blend", _FACTORS.format("DST"), "The weight of the new colour.")
DESTINATION_FACTOR = _field(TSP, 26, 3, "dst_blend", _FACTORS.format("SRC"), "The weight of the colour in the tile.")
SOURCE_SECONDARY = _field(TSP, 25, 1, "src_secondary", _FLAG, "The source is the second accumulation buffer.")
DESTINATION_SECONDARY = _field(TSP, 24, 1, "dst_secondary", _FLAG, "It draws to the second accumulation buffer.")
FOG = _field(TSP, 22, 2, "fog", "table|vertex|off|table mode 2", "Where the fog amount comes from.")
COLOR_CLAMP = _field(TSP, 21, 1, "color_clamp", _FLAG, "Clamps the colour to the clamp registers before fog.")
USE_ALPHA = _field(TSP, 20, 1, "vertex_alpha", "ignored|used", "An ignored vertex alpha counts as 255.")
IGNORE_TEXEL_ALPHA = _field(TSP, 19, 1, "texel_alpha", "used|ignored", "An ignored texel alpha counts as 255.")
FLIP_U = _field(TSP, 18, 1, "mirror_u", _FLAG, "Mirrors the texture at each repeat along u.")
FLIP_V = _field(TSP, 17, 1, "mirror_v", _FLAG, "Mirrors the texture at each repeat along v.")
CLAMP_U = _field(TSP, 16, 1, "clamp_u", _FLAG, "Clamps u to the edge, which overrides mirroring.")
CLAMP_V = _field(TSP, 15, 1, "clamp_v", _FLAG, "Clamps v to the edge, which overrides mirroring.")
FILTER = _field(TSP, 13, 2, "filter", "point|bilinear|trilinear pass A|trilinear pass B",
                "How texels are sampled. Trilinear needs the polygon twice, once for each pass.")
SUPERSAMPLE = _field(TSP, 12, 1, "supersample", _FLAG, "Takes four samples of the texture.")
MIP_BIAS = _field(TSP, 8, 4, "mip_bias", "", "Scales the mip distance by this many quarters; 0 acts as 4.")
SHADING = _field(TSP, 6, 2, "shading", "decal|modulate|decal alpha|modulate alpha",
                 "How the texel and the vertex colour combine.")
WIDTH = _field(TSP, 3, 3, "width", _SIZES, "The texture's width in texels.")
HEIGHT = _field(TSP, 0, 3, "height", _SIZES, "The texture's height in texels.")

MIPMAPPED = _field(TEXTURE, 31, 1, "mipmapped", _FLAG, "The texture has mip levels, smallest first.")
VQ = _field(TEXTURE, 30, 1, "vq", _FLAG, "The texture is a code book and indices.")
PIXEL_FORMAT = _field(TEXTURE, 27, 3, "format",
                      "ARGB1555|RGB565|ARGB4444|YUV422|bump|4-bit palette|8-bit palette|reserved", "The texel format.")
NOT_TWIDDLED = _field(TEXTURE, 26, 1, "twiddled", "yes|no", "Twiddled textures filter about twice as fast.")
STRIDE = _field(TEXTURE, 25, 1, "stride", _FLAG, "Rows are as long as the stride register says.")
PALETTE_BANK = _field(TEXTURE, 21, 6, "palette_bank", "", "The palette's first entry / 16. 8-bit uses two bits.")
ADDRESS = _field(TEXTURE, 0, 21, "address", "", "Where the texture is in video memory, in units of 8 bytes.")
# fmt: on

BY_NAME = {text.name: field for field, text in TEXT.items()}


@inner
def get(field: Field, word: Any) -> Any:
    """A field's value in its word. In Python, `word` may be an array."""
    return word >> field.shift & (1 << field.width) - 1


@inner
def bits(field: Field, value: Any) -> Any:
    """A field's value in place, to be ORed into its word."""
    return (value & (1 << field.width) - 1) << field.shift


def fields_in_use(words: Sequence[int]) -> list[Field]:
    """The fields that mean something in this header."""
    if not get(TEXTURED, words[CONTROL]):
        return [f for f in TEXT if f.word < TSP or (f.word == TSP and f.shift >= USE_ALPHA.shift)]
    paletted = get(PIXEL_FORMAT, words[TEXTURE]) in (PALETTE4, PALETTE8)
    return [f for f in TEXT if f not in ((NOT_TWIDDLED, STRIDE) if paletted else (PALETTE_BANK,))]


def value_name(field: Field, value: int) -> str:
    if field == ADDRESS:
        return f"0x{8 * value:06X}"
    return TEXT[field].values[value] if TEXT[field].values else str(value)
