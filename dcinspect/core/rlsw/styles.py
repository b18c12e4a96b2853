"""From OpenGL's state to the style that a draw's fragments follow, and the viewport's mapping."""

import numpy as np

from dcinspect.core import gl
from dcinspect.core.jit import Record, inner
from dcinspect.core.layout import HALF, f32, i64
from dcinspect.core.pvr2.registers import HEIGHT, WIDTH
from dcinspect.core.rlsw import state as caps
from dcinspect.core.rlsw.context import BOTTOM, LEFT, MASKED, MAX_PRIMITIVES, NONE, RIGHT, TOP, X, Y, Z
from dcinspect.core.rlsw.state import is_power_of_two


@inner
def _narrow(box: np.ndarray, rectangle: np.ndarray) -> None:
    """OpenGL's rectangles count rows from the bottom."""
    box[LEFT], box[RIGHT] = max(box[LEFT], rectangle[0]), min(box[RIGHT], rectangle[0] + rectangle[2])
    box[TOP], box[BOTTOM] = max(box[TOP], HEIGHT - rectangle[1] - rectangle[3]), min(box[BOTTOM], HEIGHT - rectangle[1])


@inner
def add_plain_style(context: Record) -> None:
    """One that only the scissor and the masks restrict, as they do a clear. It becomes the last style."""
    state, filled = context.state, context.filled
    filled.overflowed |= filled.styles == MAX_PRIMITIVES
    filled.styles = min(filled.styles + 1, MAX_PRIMITIVES)
    style = context.styles[filled.styles - 1]
    style.box[LEFT], style.box[TOP], style.box[RIGHT], style.box[BOTTOM] = 0, 0, WIDTH, HEIGHT
    if state.caps & caps.SCISSOR_TEST:
        _narrow(style.box, state.scissor)
    style.depth_func = style.alpha_func = gl.ALWAYS
    style.depth_write, style.write_mask = state.depth_write, state.write_mask
    style.blend, style.fogged, style.texture = False, False, 0
    context.derived.style_fresh = False


@inner
def _palette(state: Record) -> int:
    texture = state.textures[state.bound]
    if not texture.paletted:
        return NONE
    return state.shared_palettes[texture.shared_bank] if state.caps & caps.SHARED_PALETTE else texture.palette


@inner
def _sampled_texture(state: Record) -> int:
    """An incomplete texture turns texturing off."""
    texture = state.textures[state.bound]
    complete = texture.levels > 0 and (texture.mipmapped or texture.min_filter <= gl.LINEAR)
    has_colors = not texture.paletted or _palette(state) != NONE
    return state.bound if state.caps & caps.TEXTURE_2D and complete and has_colors else 0


@inner
def _set_sampler(context: Record, style: Record) -> None:
    style.sampler = context.state.textures[style.texture]
    sampler, switches = style.sampler, context.switches
    sampler.palette = _palette(context.state)
    maskable = is_power_of_two(i64(sampler.width)), is_power_of_two(i64(sampler.height))
    for axis in range(2):
        if sampler.wrap[axis] != gl.REPEAT:
            continue
        if switches.pot_only:
            sampler.wrap[axis] = MASKED if maskable[0] and maskable[1] else gl.CLAMP
        elif switches.pot_wrap and maskable[axis]:
            sampler.wrap[axis] = MASKED


@inner
def refresh_style(context: Record) -> None:
    """Make the last style the one for a draw. raylib unbinds after every shape, so binding alone is no change."""
    state, derived = context.state, context.derived
    texture = _sampled_texture(state)
    if derived.style_fresh and context.styles[context.filled.styles - 1].texture == texture:
        return
    add_plain_style(context)
    style = context.styles[context.filled.styles - 1]
    _narrow(style.box, state.viewport)
    style.depth_write &= state.caps & caps.DEPTH_TEST != 0
    style.depth_func = state.depth_func if state.caps & caps.DEPTH_TEST else gl.ALWAYS
    style.alpha_func = state.alpha_func if state.caps & caps.ALPHA_TEST else gl.ALWAYS
    style.alpha_reference, style.blend = state.alpha_reference, state.caps & caps.BLEND != 0
    style.source_factor, style.destination_factor = state.source_factor, state.destination_factor
    style.fogged, style.fog = state.caps & caps.FOG != 0, state.fog
    style.texture, style.environment = texture, state.environment
    if texture:
        _set_sampler(context, style)
    scale, offset, viewport = derived.window_scale, derived.window_offset, state.viewport
    scale[X], scale[Y] = f32(viewport[2]) * HALF, f32(viewport[3]) * -HALF
    offset[X], offset[Y] = f32(viewport[0]) + scale[X], f32(HEIGHT - viewport[1]) + scale[Y]
    scale[Z] = (state.depth_range[1] - state.depth_range[0]) * HALF
    offset[Z] = state.depth_range[0] + scale[Z]
    derived.style_fresh = True
