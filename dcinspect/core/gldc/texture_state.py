"""Binding textures and setting their parameters (texture.c). Their memory is `textures.py`'s."""

from dcinspect.core import gl
from dcinspect.core.gldc.context import MAX_TEXTURES
from dcinspect.core.gldc.events import Event, note, raise_error
from dcinspect.core.gldc.state import TEXTURE_2D, mark_texture_dirty
from dcinspect.core.jit import Record, inner
from dcinspect.core.pvr2 import header

DEFAULT_MIP_BIAS = 4
_MAX_LOD_BIAS = 7
_CLAMP_U, _CLAMP_V = header.bits(header.CLAMP_U, 1), header.bits(header.CLAMP_V, 1)
_FLIP_U, _FLIP_V = header.bits(header.FLIP_U, 1), header.bits(header.FLIP_V, 1)


def reset_textures(textures: Record) -> None:
    """Make some rows of the texture table what glGenTextures would hand out, but not yet generated."""
    textures.view("u1")[:] = 0
    textures["min_filter"] = textures["mag_filter"] = gl.NEAREST
    textures["shading"], textures["mip_bias"] = header.MODULATE_ALPHA, DEFAULT_MIP_BIAS


@inner
def enabled_texture(state: Record) -> int:
    """The texture on unit 0, or 0 with texturing off."""
    return state.bound[0] if state.caps & TEXTURE_2D else 0


@inner
def wanted_texture(state: Record) -> int:
    """What `enabled_texture` would be without the batcher."""
    return state.wanted_bound if state.wanted_enabled else 0


@inner
def set_unit(context: Record, unit: int) -> None:
    if gl.TEXTURE0 <= unit <= gl.TEXTURE1:
        context.state.unit = unit - gl.TEXTURE0
    else:
        raise_error(context, gl.INVALID_ENUM)


@inner
def bind(context: Record, target: int, texture: int) -> None:
    """Binding dirties the state even if the texture is bound already."""
    state = context.state
    context.counters.texture_binds += 1
    if target != gl.TEXTURE_2D:
        raise_error(context, gl.INVALID_ENUM)
        return
    if texture >= MAX_TEXTURES:
        note(context, Event.TOO_MANY_TEXTURES, texture, MAX_TEXTURES)
        texture = 0
    elif texture and not state.textures[texture].exists:
        note(context, Event.UNKNOWN_TEXTURE, texture, 0)
        state.textures[texture].exists = True
    state.bound[state.unit] = texture
    mark_texture_dirty(context)


@inner
def set_parameter(context: Record, target: int, name: int, value: int) -> None:
    texture = context.state.textures[context.state.bound[context.state.unit]]
    if target != gl.TEXTURE_2D:
        pass
    elif name == gl.TEXTURE_MAG_FILTER or name == gl.TEXTURE_MIN_FILTER:
        mipmapped = name == gl.TEXTURE_MIN_FILTER and gl.NEAREST_MIPMAP_NEAREST <= value <= gl.LINEAR_MIPMAP_LINEAR
        if not (mipmapped or gl.NEAREST <= value <= gl.LINEAR):
            raise_error(context, gl.INVALID_VALUE)
            return
        if name == gl.TEXTURE_MAG_FILTER:
            texture.mag_filter = value
        else:
            texture.min_filter = value
    elif name == gl.TEXTURE_WRAP_S or name == gl.TEXTURE_WRAP_T:
        clamp, flip = (_CLAMP_U, _FLIP_U) if name == gl.TEXTURE_WRAP_S else (_CLAMP_V, _FLIP_V)
        if value == gl.CLAMP or value == gl.CLAMP_TO_EDGE:
            texture.wrap_bits |= clamp
        elif value == gl.REPEAT:
            texture.wrap_bits &= ~clamp
        elif value == gl.MIRRORED_REPEAT:
            texture.wrap_bits |= flip  # Nothing ever clears this.
    elif name == gl.SHARED_TEXTURE_BANK_KOS:
        texture.shared_bank = value & 0xFFFF
    mark_texture_dirty(context)


@inner
def set_environment(context: Record, target: int, name: int, value: int) -> None:
    """GLdc keeps the environment with the texture, not the unit."""
    texture = context.state.textures[context.state.bound[context.state.unit]]
    if target == gl.TEXTURE_ENV:
        known = value == gl.MODULATE or value == gl.DECAL or value == gl.REPLACE
        for _ in range((name != gl.TEXTURE_ENV_MODE) + (not known)):
            raise_error(context, gl.INVALID_ENUM)
        if known and name == gl.TEXTURE_ENV_MODE:
            decal = header.DECAL_ALPHA if value == gl.DECAL else header.DECAL
            texture.shading = header.MODULATE_ALPHA if value == gl.MODULATE else decal
            mark_texture_dirty(context)
    elif target != gl.TEXTURE_FILTER_CONTROL_EXT or name != gl.TEXTURE_LOD_BIAS:
        raise_error(context, gl.INVALID_ENUM)
    elif abs(value) <= _MAX_LOD_BIAS:
        texture.mip_bias = _MAX_LOD_BIAS + 1 + value
        mark_texture_dirty(context)
