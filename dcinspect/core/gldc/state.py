"""GLdc's render state and its one dirty flag (state.c): capabilities, clears and the scissor."""

import numpy as np

from dcinspect.core import gl
from dcinspect.core.gldc.context import MAX_LIGHTS, MAX_RECORDS, USER_CLIP_FLAG
from dcinspect.core.gldc.events import Event, note, raise_error
from dcinspect.core.jit import Record, i64, inner
from dcinspect.core.layout import BYTE_MAX, ONE, as_float, as_int, f32, truncate, wrapped_byte
from dcinspect.core.pvr2.registers import HEIGHT, TILE, WIDTH

(
    TEXTURE_2D, SECOND_TEXTURE_2D, CULL_FACE, DEPTH_TEST, BLEND, SCISSOR_TEST, FOG, ALPHA_TEST, COLOR_MATERIAL,
    NORMALIZE, POLYGON_OFFSET, SHARED_PALETTE, NEAR_CLIPPING, LIGHTING, TWIDDLE, MULTISAMPLE,
) = (1 << bit for bit in range(16))  # fmt: skip
"""The bits of `state.caps`."""
_NEVER_DIRTY = LIGHTING | TWIDDLE | MULTISAMPLE
_CAPS = np.array(
    [
        (gl.TEXTURE_2D, TEXTURE_2D),
        (gl.BLEND, BLEND),
        (gl.DEPTH_TEST, DEPTH_TEST),
        (gl.CULL_FACE, CULL_FACE),
        (gl.SCISSOR_TEST, SCISSOR_TEST),
        (gl.FOG, FOG),
        (gl.ALPHA_TEST, ALPHA_TEST),
        (gl.LIGHTING, LIGHTING),
        (gl.COLOR_MATERIAL, COLOR_MATERIAL),
        (gl.NORMALIZE, NORMALIZE),
        (gl.POLYGON_OFFSET_POINT, POLYGON_OFFSET),
        (gl.POLYGON_OFFSET_LINE, POLYGON_OFFSET),
        (gl.POLYGON_OFFSET_FILL, POLYGON_OFFSET),
        (gl.SHARED_TEXTURE_PALETTE_EXT, SHARED_PALETTE),
        (gl.NEARZ_CLIPPING_KOS, NEAR_CLIPPING),
        (gl.TEXTURE_TWIDDLE_KOS, TWIDDLE),
        (gl.MULTISAMPLE, MULTISAMPLE),
    ]
)
_LEAST_DEPTH = f32(0.0001)


def reset_state(state: Record) -> None:
    state.dirty, state.caps = True, NEAR_CLIPPING | TWIDDLE
    state.depth_func, state.depth_mask, state.shade_model = gl.LESS, 1, gl.SMOOTH
    state.cull_face, state.front_face = gl.BACK, gl.CCW
    state.source_factor, state.destination_factor = gl.ONE, gl.ZERO
    state.half_line_width = state.half_point_size = 0.5
    state.scissor[:] = (0, 0, WIDTH, HEIGHT)
    state.alpha_reference = -1


@inner
def mark_dirty(context: Record) -> None:
    """The next draw needs a header."""
    if not context.state.dirty:
        context.state.dirty, context.origin.dirty = True, context.call


@inner
def mark_texture_dirty(context: Record) -> None:
    """Only texture calls go through the function that GLdc counts."""
    context.counters.state_dirty_events += 1
    mark_dirty(context)


@inner
def changed(context: Record, old: int, new: int) -> int:
    """`new`, after marking the state dirty if it differs."""
    if old != new:
        mark_dirty(context)
    return new


@inner
def set_capability(context: Record, cap: int, on: bool) -> None:
    state = context.state
    if gl.LIGHT0 <= cap < gl.LIGHT0 + MAX_LIGHTS:
        _set_light(context, cap - gl.LIGHT0, on)
        return
    for row in range(len(_CAPS)):
        if _CAPS[row, 0] == cap:
            bit = SECOND_TEXTURE_2D if cap == gl.TEXTURE_2D and state.unit else _CAPS[row, 1]
            caps = state.caps | bit if on else state.caps & ~bit
            state.caps = caps if bit & _NEVER_DIRTY else changed(context, state.caps, caps)
            return
    raise_error(context, gl.INVALID_VALUE)


@inner
def _set_light(context: Record, index: int, on: bool) -> None:
    """Only enabling recounts the lights, and only disabling dirties the state."""
    lighting = context.state.lighting
    if lighting.lights[index].enabled != on:
        lighting.lights[index].enabled = on
        if on:
            lighting.counted = 1
        else:
            mark_dirty(context)


@inner
def set_clear_color(context: Record, red: float, green: float, blue: float) -> None:
    color = context.state.clear_color
    color[0], color[1], color[2] = min(red, ONE), min(green, ONE), min(blue, ONE)


@inner
def set_clear_depth(context: Record, depth: float) -> None:
    context.state.bg_depth = min(ONE - depth, _LEAST_DEPTH)


@inner
def clear(context: Record, mask: int) -> None:
    """A clear only sets the colour of the background plane."""
    state, logged = context.state, context.logged
    if mask & gl.COLOR_BUFFER_BIT:
        red, green, blue = state.clear_color[0], state.clear_color[1], state.clear_color[2]
        state.bg_color = truncate(BYTE_MAX * red) << 16 | truncate(BYTE_MAX * green) << 8 | truncate(BYTE_MAX * blue)
    if logged.submissions and context.submissions[logged.submissions - 1].render_pass == logged.passes:
        note(context, Event.CLEAR_AFTER_DRAW, mask, 0)


@inner
def set_alpha_function(context: Record, function: int, reference: float) -> None:
    if function == gl.GREATER:
        context.state.alpha_reference = wrapped_byte(reference)
    else:
        raise_error(context, gl.INVALID_ENUM)


@inner
def set_scissor(context: Record, words: np.ndarray) -> None:
    """An unchanged rectangle sends nothing, even if the test has been enabled since."""
    rectangle, differs = context.state.scissor, False
    for index in range(4):
        differs |= rectangle[index] != as_int(words[index])
        rectangle[index] = as_int(words[index])
    if differs:
        context.origin.scissor = context.call
        mark_dirty(context)
        append_clip_records(context)


@inner
def append_clip_records(context: Record) -> None:
    """With the scissor test on, add its rectangle in whole tiles to all three lists."""
    state = context.state
    if not state.caps & SCISSOR_TEST or context.logged.records + 3 > MAX_RECORDS:
        return
    width, height = min(max(state.scissor[2], 0), WIDTH), min(max(state.scissor[3], 0), HEIGHT)
    left, top = i64(state.scissor[0]), HEIGHT - height - state.scissor[1]
    for target in range(3):
        position = state.list_lengths[target]
        record, origin = context.lists[target, position], context.list_origins[target, position]
        record.flag, record.x, record.y, record.z = USER_CLIP_FLAG, 0, 0, 0
        record.u = as_float(min(max(left // TILE, 0), WIDTH // TILE))
        record.v = as_float(min(max(top // TILE, 0), HEIGHT // TILE))
        record.argb = min(max((left + width) // TILE - 1, 0), WIDTH // TILE)
        record.w = as_float(min(max((top + height) // TILE - 1, 0), HEIGHT // TILE))
        origin.call, origin.submission = context.origin.scissor, -1
        state.list_lengths[target] += 1
    context.logged.records += 3
