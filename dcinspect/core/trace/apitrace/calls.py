"""What a port changes in single calls as they run: texture ids, the window's size, and GLdc's own enum values.

It also counts the calls that GLdc accepts or refuses without doing what OpenGL does. Those stay in the trace.
"""

from __future__ import annotations

import numpy as np

from dcinspect.core import gl
from dcinspect.core.jit import Record, inner
from dcinspect.core.trace import op
from dcinspect.core.trace.apitrace import code, settings
from dcinspect.core.trace.apitrace.keys import number_of
from dcinspect.core.trace.apitrace.state import TEXTURE_IDS, add_call, copy_call, count_lack, word_at
from dcinspect.core.trace.builder import DRAWING_OPS

_DESKTOP_MIRRORED_REPEAT, _DESKTOP_COLOR = 0x8370, 0x1800
_ONE, _CUTOFF_OF_NO_SPOT = int(np.float32(1).view(np.uint32)), int(np.float32(180).view(np.uint32))
_CAPABILITIES = tuple(settings.CAPABILITIES)
_TEXTURE_PARAMETERS = (gl.TEXTURE_MAG_FILTER, gl.TEXTURE_MIN_FILTER, gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T)
_DRAWS = np.isin(np.arange(len(code.SIZES)), DRAWING_OPS)
_COLOR_BIT, _NORMAL_BIT = 1 << gl.COLOR_ARRAY - gl.VERTEX_ARRAY, 1 << gl.NORMAL_ARRAY - gl.VERTEX_ARRAY
_FINE = -1
_FAR = 1 << 24

UNCHANGED = ~np.isin(np.arange(len(code.SIZES)), (op.glDrawArrays, op.glDrawElements)) & _DRAWS
"""The calls that need only be copied."""


@inner
def texture_id(machine: Record, name: int) -> int:
    """GLdc's id for a program's texture, generated now if need be: OpenGL binds any name, and GLdc crashes on one."""
    if not name:
        return 0
    number = number_of(machine.texture_numbers, name, True)
    machine.out_of_names |= number == 0
    if number and not machine.texture_ids[number]:
        free = 1
        while free < TEXTURE_IDS and machine.id_in_use[free]:
            free += 1
        machine.steps += free // 64
        if free == TEXTURE_IDS:
            count_lack(machine, code.TEXTURE_COUNT_LACK, 0)
        else:
            machine.texture_ids[number], machine.id_in_use[free] = free, True
            _name_texture(machine, op.glGenTextures, free)
    return machine.texture_ids[number]


@inner
def delete_texture(machine: Record, name: int) -> None:
    number = number_of(machine.texture_numbers, name, False)
    texture = machine.texture_ids[number]
    if texture:
        machine.texture_ids[number] = machine.id_in_use[texture] = 0
        settings.forget_texture(machine, texture)
        _name_texture(machine, op.glDeleteTextures, texture)


@inner
def _name_texture(machine: Record, opcode: int, texture: int) -> None:
    """The id stands where its blob's number goes, until `Port` has made that blob."""
    at = add_call(machine, opcode)
    machine.args[at], machine.args[at + 1], machine.args[at + 2] = 1, texture, 0


@inner
def use_arrays(machine: Record, bits: int) -> None:
    for array in code.ARRAYS:
        bit = 1 << array - gl.VERTEX_ARRAY
        if (bits ^ machine.gldc_arrays) & bit:
            machine.args[add_call(machine, op.glEnableClientState if bits & bit else op.glDisableClientState)] = array
    machine.gldc_arrays = bits


@inner
def _scale(machine: Record, at: int, window: int, screen: int) -> None:
    """One axis of the rectangle at `at`. Scaling both edges keeps neighbours together."""
    if window > 0:
        low = np.int32(machine.args[at])
        high = low + np.int32(machine.args[at + 2])
        low, high = (2 * low * screen + window) // (2 * window), (2 * high * screen + window) // (2 * window)
        machine.args[at], machine.args[at + 2] = min(max(low, -_FAR), _FAR), min(max(high - low, -_FAR), _FAR)


@inner
def _fit_window(machine: Record, at: int) -> None:
    """A recording does not say when its window is resized, but a viewport that outgrows it does."""
    x, y = np.int32(machine.args[at]), np.int32(machine.args[at + 1])
    on_screen = machine.settings[settings.FRAMEBUFFER, code.ARGUMENTS + 1] == 0
    if on_screen and (machine.width <= 0 or (x == 0 and y == 0)):
        machine.width = max(machine.width, x + np.int32(machine.args[at + 2]))
        machine.height = max(machine.height, y + np.int32(machine.args[at + 3]))


@inner
def _color_is_white(machine: Record) -> bool:
    color = machine.settings[settings.COLOR]
    white = True
    for word in range(code.ARGUMENTS, code.SIZES[color[0]]):
        white &= color[word] == (_ONE if code.ENCODINGS[color[0], 0] == code.FLOAT else 255)
    return white


@inner
def _check_array_draw(machine: Record) -> None:
    """OpenGL gives the current colour and normal to arrays that have none. GLdc does not."""
    lit = machine.settings[settings.LIGHTING, 0] == op.glEnable
    colored = not lit or machine.settings[settings.COLOR_MATERIAL, 0] == op.glEnable
    if colored and not machine.gldc_arrays & _COLOR_BIT and not _color_is_white(machine):
        count_lack(machine, code.ARRAY_COLOR_LACK, 0)
    if lit and not machine.gldc_arrays & _NORMAL_BIT:
        count_lack(machine, code.ARRAY_NORMAL_LACK, 0)


@inner
def _lacking(opcode: int, first: int, second: int, third: int) -> int:
    """The enumerant that GLdc cannot honour in a call with these words, 0 for the whole call, or _FINE."""
    if opcode == op.glEnable:
        return _FINE if first in _CAPABILITIES else first
    if opcode == op.glTexParameteri:
        return _FINE if second in _TEXTURE_PARAMETERS else second
    if opcode == op.glTexEnvi and second == gl.TEXTURE_ENV_MODE:
        return _FINE if third in (gl.MODULATE, gl.DECAL, gl.REPLACE) else third
    if opcode == op.glTexEnvi:
        return _FINE if second == gl.TEXTURE_LOD_BIAS else second
    if opcode in (op.glLightf, op.glLightfv):
        return second if second == gl.SPOT_CUTOFF and third != _CUTOFF_OF_NO_SPOT else _FINE
    if opcode in (op.glLightModelf, op.glLightModeli, op.glLightModelfv, op.glLightModeliv):
        return first if first == gl.LIGHT_MODEL_TWO_SIDE and second else _FINE
    if opcode == op.glPolygonMode:
        return _FINE if second == gl.FILL else second
    if opcode == op.glAlphaFunc:
        return _FINE if first == gl.GREATER else first
    if opcode == op.glColorMaterial:
        return _FINE if first == gl.FRONT_AND_BACK else first
    if opcode == op.glActiveTextureARB:
        return _FINE if first == gl.TEXTURE0 else first
    if opcode == op.glColorMask:
        return _FINE if first and second and third else 0
    return 0 if opcode == op.glBindFramebufferEXT and second else _FINE


@inner
def port_call(machine: Record, source: np.ndarray, at: int) -> None:
    """Append the call at `source[at]` as a port makes it."""
    opcode, words = word_at(source, at), code.SIZES[source[at]] - code.ARGUMENTS
    first = word_at(source, at + code.ARGUMENTS) if words > 0 else 0
    second = word_at(source, at + code.ARGUMENTS + 1) if words > 1 else 0
    third = word_at(source, at + code.ARGUMENTS + 2) if words > 2 else 0
    if opcode in (op.glBindTexture, op.glTexParameteri, op.glGenerateMipmap) and first != gl.TEXTURE_2D:
        count_lack(machine, opcode, first)
        return
    lacking = _lacking(opcode, first, second, third)
    if lacking != _FINE:
        count_lack(machine, opcode, lacking)
    if opcode == op.glBindTexture:
        second = texture_id(machine, second)
    elif opcode in (op.glDrawArrays, op.glDrawElements):
        _check_array_draw(machine)
        machine.drew = machine.drew_in_frame = True
    elif opcode == op.glClear and machine.drew_in_frame and machine.has_swaps:
        count_lack(machine, code.LATE_CLEAR_LACK, 0)

    to = copy_call(machine, source, at)
    if opcode == op.glBindTexture:
        machine.args[to + 1] = second
    elif opcode == op.glTexParameteri and third == _DESKTOP_MIRRORED_REPEAT:
        machine.args[to + 2] = gl.MIRRORED_REPEAT
    elif opcode == op.glMatrixMode and first == _DESKTOP_COLOR:
        machine.args[to] = gl.COLOR
    elif opcode in (op.glViewport, op.glScissor):
        if opcode == op.glViewport:
            _fit_window(machine, to)
        _scale(machine, to, machine.width, settings.SCREEN_WIDTH)
        _scale(machine, to + 1, machine.height, settings.SCREEN_HEIGHT)
    elif opcode in (op.glEnableClientState, op.glDisableClientState):
        bit = 1 << first - gl.VERTEX_ARRAY
        machine.program_arrays = machine.program_arrays & ~bit | (bit if opcode == op.glEnableClientState else 0)
        machine.gldc_arrays = machine.program_arrays
    elif opcode == op.glKosSwapBuffers or (opcode == op.glClear and not machine.has_swaps):
        machine.period += 1
        machine.drew_in_frame = False
    settings.remember(machine, opcode, to)
