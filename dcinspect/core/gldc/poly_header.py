"""From the state to a list and a polygon header (`apply_poly_header` and `_glUpdatePVRTextureContext`)."""

from dcinspect.core import gl
from dcinspect.core.gldc import state as caps
from dcinspect.core.gldc.context import OPAQUE, PUNCH_THROUGH, SHARED_PALETTES, TRANSLUCENT
from dcinspect.core.jit import Record, i64, inner
from dcinspect.core.pvr2 import header
from dcinspect.core.pvr2.header import bits

HARDWARE_LISTS = (header.OP, header.PT, header.TR)
"""The hardware's number for each of GLdc's lists."""
_POLYGON = bits(header.TYPE, header.POLYGON) | bits(header.STRIP_LENGTH_VALID, 1) | bits(header.STRIP_LENGTH, 3)
_COMPARES = (
    header.NEVER, header.GREATER, header.EQUAL, header.GEQUAL, header.LESS, header.NOTEQUAL, header.LEQUAL,
    header.ALWAYS,
)  # fmt: skip
"""For GL_NEVER to GL_ALWAYS. They are reversed, because the hardware's depth is 1/w."""
_MIP_FILTERS = (header.POINT, header.BILINEAR, header.TRILINEAR_A, header.TRILINEAR_B)
UNMAPPED = -1


@inner
def active_list(state: Record) -> int:
    return TRANSLUCENT if state.caps & caps.BLEND else PUNCH_THROUGH if state.caps & caps.ALPHA_TEST else OPAQUE


@inner
def blend_factor(factor: int, other_color: int) -> int:
    """The hardware's factor, or UNMAPPED. `other_color` is the enumerant for the colour of the other side."""
    if factor == gl.ZERO or factor == gl.ONE:
        return header.ZERO if factor == gl.ZERO else header.ONE
    if other_color <= factor <= other_color + 1:
        return header.OTHER_COLOR + factor - other_color
    if gl.SRC_ALPHA <= factor <= gl.ONE_MINUS_DST_ALPHA:
        return header.SRC_ALPHA + factor - gl.SRC_ALPHA
    return UNMAPPED


@inner
def _blend_bits(context: Record, target: int) -> int:
    source, destination = header.ONE, header.ZERO
    if target == TRANSLUCENT:
        source = blend_factor(context.state.source_factor, gl.DST_COLOR)
        destination = blend_factor(context.state.destination_factor, gl.SRC_COLOR)
    elif target == PUNCH_THROUGH and context.switches.pt_blend:
        source, destination = header.SRC_ALPHA, header.INV_SRC_ALPHA
    source_bits = bits(header.SOURCE_FACTOR, header.ONE if source == UNMAPPED else source)
    return source_bits | bits(header.DESTINATION_FACTOR, header.ONE if destination == UNMAPPED else destination)


@inner
def _isp_word(context: Record, target: int) -> int:
    state = context.state
    compare, cull = header.ALWAYS, header.CULL_SMALL
    if target == PUNCH_THROUGH:
        compare = header.LEQUAL
    elif target == TRANSLUCENT and (state.autosort or context.switches.autosort):
        compare = header.GEQUAL
    elif state.caps & caps.DEPTH_TEST and gl.NEVER <= state.depth_func <= gl.ALWAYS:
        compare = _COMPARES[state.depth_func - gl.NEVER]
    if state.caps & caps.CULL_FACE:
        drops_anticlockwise = state.front_face == (gl.CW if state.cull_face == gl.BACK else gl.CCW)
        cull = header.CULL_NEGATIVE if drops_anticlockwise else header.CULL_POSITIVE
    no_write = i64(state.depth_mask == 0)
    return bits(header.DEPTH_COMPARE, compare) | bits(header.CULL, cull) | bits(header.NO_DEPTH_WRITE, no_write)


@inner
def _uses_mipmaps(texture: Record) -> bool:
    asked = texture.min_filter >= gl.NEAREST_MIPMAP_NEAREST or (texture.compressed and texture.mipmap_complete)
    return asked and texture.width == texture.height


@inner
def can_sample(texture: Record) -> bool:
    """A texture without memory, or without the levels that its filter asks for, is drawn untextured."""
    return texture.address != 0 and (texture.mipmap_complete or not _uses_mipmaps(texture))


@inner
def lacks_palette(state: Record, texture: Record) -> bool:
    shared = state.caps & caps.SHARED_PALETTE != 0
    return texture.paletted and (texture.shared_bank >= SHARED_PALETTES if shared else not texture.has_palette)


@inner
def _size_code(side: int) -> int:
    for code in range(8):
        if side == 8 << code:
            return code
    return 0


@inner
def _texture_words(state: Record, texture: Record) -> tuple[int, int]:
    """The texture's part of the TSP word, and the texture word."""
    mipmapped = _uses_mipmaps(texture)
    sampling = header.POINT
    if mipmapped and texture.min_filter >= gl.NEAREST_MIPMAP_NEAREST:
        sampling = _MIP_FILTERS[texture.min_filter - gl.NEAREST_MIPMAP_NEAREST]
    elif not mipmapped and texture.min_filter == gl.LINEAR and texture.mag_filter == gl.LINEAR:
        sampling = header.BILINEAR
    tsp = texture.wrap_bits | bits(header.FILTER, sampling) | bits(header.MIP_BIAS, i64(texture.mip_bias))
    tsp |= bits(header.SHADING, i64(texture.shading))
    tsp |= bits(header.WIDTH, _size_code(texture.width)) | bits(header.HEIGHT, _size_code(texture.height))
    word = i64(texture.format_bits) | bits(header.MIPMAPPED, i64(mipmapped))
    if texture.paletted and not lacks_palette(state, texture):
        word |= state.bank_bits[texture.shared_bank] if state.caps & caps.SHARED_PALETTE else texture.bank_bits
    return tsp, word | bits(header.ADDRESS, (texture.address + (0 if mipmapped else texture.base_offset)) // 8)


@inner
def header_words(context: Record, texture_id: int) -> tuple[int, int, int, int]:
    """The header for the active list. `texture_id` is the texture to sample, or -1 for none."""
    state = context.state
    target = active_list(state)
    uses_alpha = i64(target != OPAQUE)
    control = _POLYGON | bits(header.LIST, HARDWARE_LISTS[target])
    control |= bits(header.CLIP_MODE, header.CLIP_INSIDE if state.caps & caps.SCISSOR_TEST else header.CLIP_OFF)
    control |= bits(header.GOURAUD, i64(state.shade_model == gl.SMOOTH))
    isp = _isp_word(context, target)
    tsp = _blend_bits(context, target) | bits(header.USE_ALPHA, uses_alpha)
    tsp |= bits(header.FOG, header.FOG_TABLE if state.caps & caps.FOG else header.FOG_OFF)
    if texture_id < 0:
        return control, isp, tsp, 0
    sampling, texture_word = _texture_words(state, state.textures[texture_id])
    tsp |= sampling | bits(header.IGNORE_TEXEL_ALPHA, 1 - uses_alpha)
    return control | bits(header.TEXTURED, 1), isp | bits(header.ISP_TEXTURED, 1), tsp, texture_word
