"""The short way to fill most of a 2D frame: upright rectangles of one colour, with unfiltered, upright textures.

Texel columns and rows are worked out once each. The pixels are those that `spans.py` would give.
"""

from dcinspect.core import gl
from dcinspect.core.jit import Record, inlined, inner
from dcinspect.core.layout import ZERO, f32, i64
from dcinspect.core.rlsw.canvas import LANES, PITCH, id_address, read_colors, spare_address, write_colors
from dcinspect.core.rlsw.color import blends_by_alpha, mix_by_alpha, multiply
from dcinspect.core.rlsw.context import ALL_CHANNELS, BAND, U, V
from dcinspect.core.rlsw.sampling import TEXEL_BYTES, nearest_texel
from dcinspect.core.rlsw.spans import STEPS, column_of
from dcinspect.core.simd import (
    F32x8,
    I32x8,
    Kind,
    U32x8,
    Vector,
    bits_of,
    convert,
    gather,
    lane_of,
    load,
    select,
    splat,
    store,
)

_WORD = Kind(U32x8.lane, 1)
_GATHERED, _CONSECUTIVE, _SAME = range(3)
"""How the texels of eight fragments lie in their row."""


@inlined
def is_sprite(context: Record, piece: Record) -> bool:
    shape = context.shapes[piece.shape]
    style, upright = context.styles[shape.style], piece.left.slope == ZERO and piece.right.slope == ZERO
    if not (upright and shape.flat and style.write_mask == ALL_CHANNELS) or style.depth_write or style.fogged:
        return False
    if style.depth_func != gl.ALWAYS or style.alpha_func != gl.ALWAYS or (style.blend and not blends_by_alpha(style)):
        return False
    unfiltered = style.sampler.min_filter == gl.NEAREST and style.sampler.mag_filter == gl.NEAREST
    separable = not shape.perspective and shape.down[U] == ZERO and shape.across[V] == ZERO
    return style.texture == 0 or (unfiltered and separable and style.environment == gl.MODULATE)


@inlined
def _note_texel_rows(shape: Record, sampler: Record, top: int, spare: int) -> None:
    for group in range(BAND // LANES):
        v = (load(F32x8, STEPS, 0) + f32(top + group * LANES) - shape.y) * shape.down[V] + shape.origin[V]
        store(spare, group, nearest_texel(v, i64(sampler.height), i64(sampler.wrap[1])) * sampler.width)


@inlined
def _order_of(columns: Vector, live: Vector, width: int) -> int:
    first = i64(lane_of(columns, 0))
    if bits_of(live & (columns != first)) == 0:
        return _SAME
    in_order = bits_of(live & (columns != convert(U32x8, load(F32x8, STEPS, 0)) + first)) == 0
    return _CONSECUTIVE if in_order and first + LANES <= width else _GATHERED


@inlined
def _fetch(row_address: int, columns: Vector, order: int) -> Vector:
    if order == _GATHERED:
        return gather(U32x8, row_address, columns)
    first = row_address + TEXEL_BYTES * i64(lane_of(columns, 0))
    return load(U32x8, first, 0) if order == _CONSECUTIVE else splat(U32x8, lane_of(load(_WORD, first, 0), 0))


@inner
def fill_sprite(context: Record, canvas: int, band: int, piece: Record) -> int:
    """Its rows in one band. Returns how many fragments that is."""
    shape = context.shapes[piece.shape]
    style, rgb565, spare = context.styles[shape.style], context.switches.rgb565, spare_address(canvas)
    top, bottom = max(piece.top, band * BAND), min(piece.bottom, (band + 1) * BAND)
    left, right = column_of(piece.left, f32(top), style.box), column_of(piece.right, f32(top), style.box)
    textured, blended, tinted, address = style.texture != 0, style.blend, shape.color != ALL_CHANNELS, style.address
    tint, primitive, width = splat(U32x8, shape.color), splat(I32x8, shape.primitive), i64(style.sampler.width)
    first_u, columns, order = shape.origin[U] + shape.across[U] * (f32(left) - shape.x), splat(U32x8, 0), _SAME
    if textured:
        _note_texel_rows(shape, style.sampler, top, spare)
    for x in range(left, right, LANES):
        steps = load(F32x8, STEPS, 0) + f32(x - left)
        live, pixel = steps < f32(right - left), (top - band * BAND) * PITCH + x
        if textured:
            columns = nearest_texel(steps * shape.across[U] + first_u, width, i64(style.sampler.wrap[0]))
            order = _order_of(columns, live, width)
        colors, texel_row = tint, -1
        for row in range(bottom - top):
            wanted = i64(lane_of(load(_WORD, spare, row), 0)) if textured else texel_row
            if wanted != texel_row:
                texels, texel_row = _fetch(address + TEXEL_BYTES * wanted, columns, order), wanted
                colors = multiply(texels, tint) if tinted else texels
            before, ids = read_colors(canvas, pixel, rgb565), id_address(canvas, pixel)
            result, showing = colors, live
            if blended:
                result, showing = mix_by_alpha(colors, before), live & (colors >> 24 != 0)
            write_colors(canvas, pixel, rgb565, select(live, result, before))
            store(ids, 0, select(showing, primitive, load(I32x8, ids, 0)))
            pixel += PITCH
    return (bottom - top) * max(right - left, 0)
