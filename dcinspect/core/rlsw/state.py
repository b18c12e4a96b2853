"""OpenGL's render state and texture parameters. A call with an enumerant that OpenGL refuses changes nothing."""

from typing import Any

import numpy as np

from dcinspect.core import gl
from dcinspect.core.gldc.context import MAX_LIGHTS, MAX_LOGGED, MAX_TEXTURES, SHARED_PALETTES
from dcinspect.core.jit import Record, inner
from dcinspect.core.layout import BYTE_MAX, HALF, ONE, ZERO, as_double, as_float, as_int, clamped_byte, f32, i64
from dcinspect.core.rlsw.context import ALL_CHANNELS
from dcinspect.core.trace import op

_CAPS = np.array(
    [
        gl.TEXTURE_2D, gl.BLEND, gl.DEPTH_TEST, gl.CULL_FACE, gl.SCISSOR_TEST, gl.FOG, gl.ALPHA_TEST, gl.LIGHTING,
        gl.COLOR_MATERIAL, gl.NORMALIZE, gl.SHARED_TEXTURE_PALETTE_EXT, gl.POLYGON_OFFSET_POINT,
        gl.POLYGON_OFFSET_LINE, gl.POLYGON_OFFSET_FILL,
    ]
)  # fmt: skip
(
    TEXTURE_2D, BLEND, DEPTH_TEST, CULL_FACE, SCISSOR_TEST, FOG, ALPHA_TEST, LIGHTING, COLOR_MATERIAL, NORMALIZE,
    SHARED_PALETTE, OFFSET_POINT,
) = (1 << bit for bit in range(12))  # fmt: skip
"""The bits of `state.caps`. Those of the other two polygon offsets follow the last."""
FRONT, BACK = range(2)
DESKTOP_MIRRORED_REPEAT = 0x8370
_LARGEST_VIEWPORT, _WIDEST = 16384, f32(255)


@inner
def raise_error(context: Record, code: int) -> None:
    if context.tally.errors < MAX_LOGGED:
        error = context.errors[context.tally.errors]
        error.code, error.call = code, context.call
        context.tally.errors += 1


@inner
def color_word(red: Any, green: Any, blue: Any, alpha: Any) -> int:
    """Of channels from 0 to 255, clamped and rounded."""
    low = clamped_byte(red + HALF) | clamped_byte(green + HALF) << 8
    return low | clamped_byte(blue + HALF) << 16 | clamped_byte(alpha + HALF) << 24


@inner
def unit_range(value: Any) -> Any:
    return ONE if value > ONE else f32(value) if value > ZERO else ZERO


@inner
def set_capability(state: Record, cap: int, on: bool) -> None:
    if gl.LIGHT0 <= cap < gl.LIGHT0 + MAX_LIGHTS:
        state.lighting.lights[cap - gl.LIGHT0].enabled = on
    for bit in range(len(_CAPS)):
        if _CAPS[bit] == cap and not (cap == gl.TEXTURE_2D and state.unit):
            state.caps = state.caps | 1 << bit if on else state.caps & ~(1 << bit)


@inner
def set_rectangle(rectangle: np.ndarray, words: np.ndarray) -> None:
    if min(as_int(words[2]), as_int(words[3])) >= 0:
        for index in range(4):
            rectangle[index] = max(min(as_int(words[index]), _LARGEST_VIEWPORT), -_LARGEST_VIEWPORT)


@inner
def _is_factor(value: int) -> bool:
    return value <= gl.ONE or gl.SRC_COLOR <= value <= gl.SRC_ALPHA_SATURATE


@inner
def _is_face(value: int) -> bool:
    return value == gl.FRONT or value == gl.BACK or value == gl.FRONT_AND_BACK


@inner
def set_fragment_state(state: Record, opcode: int, words: np.ndarray) -> None:
    value, is_comparison = i64(words[0]), gl.NEVER <= words[0] <= gl.ALWAYS
    if opcode == op.glDepthMask:
        state.depth_write = value != 0
    elif opcode == op.glDepthFunc and is_comparison:
        state.depth_func = value
    elif opcode == op.glAlphaFunc and is_comparison:
        state.alpha_func, state.alpha_reference = value, unit_range(as_float(words[1])) * BYTE_MAX
    elif opcode == op.glBlendFunc and _is_factor(value) and _is_factor(i64(words[1])):
        state.source_factor, state.destination_factor = value, words[1]
    elif opcode == op.glScissor:
        set_rectangle(state.scissor, words)
    elif opcode == op.glColorMask:
        state.write_mask = ALL_CHANNELS
        for channel in range(4):
            state.write_mask ^= (words[channel] == 0) * (0xFF << 8 * channel)
    elif opcode == op.glClearColor:
        red, green, blue, alpha = as_float(words[0]), as_float(words[1]), as_float(words[2]), as_float(words[3])
        state.clear_color = color_word(red * BYTE_MAX, green * BYTE_MAX, blue * BYTE_MAX, alpha * BYTE_MAX)
    elif opcode == op.glClearDepth or opcode == op.glClearDepthf:
        state.clear_depth = unit_range(as_float(words[0]) if opcode == op.glClearDepthf else f32(as_double(words, 0)))


@inner
def set_geometry_state(state: Record, opcode: int, words: np.ndarray) -> None:
    value, number = i64(words[0]), as_float(words[0])
    if opcode == op.glLineWidth and number > ZERO:
        state.line_width = max(np.floor(min(number, _WIDEST) + HALF), ONE)
    elif opcode == op.glPointSize and number > ZERO:
        state.point_size = max(np.floor(min(number, _WIDEST) + HALF), ONE)
    elif opcode == op.glDepthRange or opcode == op.glDepthRangef:
        for end in range(2):
            given = as_float(words[end]) if opcode == op.glDepthRangef else f32(as_double(words, end))
            state.depth_range[end] = unit_range(given)
    elif opcode == op.glFrontFace and gl.CW <= value <= gl.CCW:
        state.front_face = value
    elif opcode == op.glCullFace and _is_face(value):
        state.cull_face = value
    elif opcode == op.glShadeModel and gl.FLAT <= value <= gl.SMOOTH:
        state.flat = value == gl.FLAT
    elif opcode == op.glPolygonOffset:
        state.offset_factor, state.offset_units = number, as_float(words[1])
    elif opcode == op.glPolygonMode and _is_face(value) and gl.POINT <= words[1] <= gl.FILL:
        for side in range(BACK if value == gl.BACK else FRONT, BACK if value == gl.FRONT else BACK + 1):
            state.polygon_modes[side] = words[1]


@inner
def bind(state: Record, texture: int) -> None:
    if state.unit == 0:
        state.bound = texture if texture < MAX_TEXTURES else 0


@inner
def is_power_of_two(side: int) -> bool:
    return side & side - 1 == 0


@inner
def set_parameter(context: Record, name: int, value: int) -> None:
    texture = context.state.textures[context.state.bound]
    is_plain = gl.NEAREST <= value <= gl.LINEAR
    if name == gl.TEXTURE_MAG_FILTER and is_plain:
        texture.mag_filter = value
    elif name == gl.TEXTURE_MIN_FILTER and (is_plain or gl.NEAREST_MIPMAP_NEAREST <= value <= gl.LINEAR_MIPMAP_LINEAR):
        texture.min_filter = value
    elif name == gl.SHARED_TEXTURE_BANK_KOS and 0 <= value < SHARED_PALETTES:
        texture.shared_bank = value
    elif gl.TEXTURE_WRAP_S <= name <= gl.TEXTURE_WRAP_T:
        mode = (
            gl.CLAMP if value == gl.CLAMP_TO_EDGE else gl.MIRRORED_REPEAT if value == DESKTOP_MIRRORED_REPEAT else value
        )
        if gl.CLAMP <= mode <= gl.MIRRORED_REPEAT:
            texture.wrap[name - gl.TEXTURE_WRAP_S] = mode
        maskable = is_power_of_two(i64(texture.width)) and is_power_of_two(i64(texture.height))
        if mode == gl.REPEAT and context.switches.pot_only and not maskable:
            raise_error(context, gl.INVALID_OPERATION)  # The style clamps it, so the state is the same for all.
