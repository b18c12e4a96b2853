"""What a port changes in single calls as they run: texture ids, the window's size, and GLdc's own enum values."""

from __future__ import annotations

import numpy as np

from dcinspect.core import gl
from dcinspect.core.jit import Record, inner
from dcinspect.core.trace import op
from dcinspect.core.trace.apitrace import code, settings
from dcinspect.core.trace.apitrace.differences import check_call
from dcinspect.core.trace.apitrace.keys import number_of
from dcinspect.core.trace.apitrace.lacks import Lack
from dcinspect.core.trace.apitrace.state import TEXTURE_IDS, add_call, copy_call, count_lack
from dcinspect.core.trace.builder import DRAWING_OPS

_DESKTOP_MIRRORED_REPEAT, _DESKTOP_COLOR = 0x8370, 0x1800
_FRAMEBUFFER = settings.setting_number("glBindFramebufferEXT")
_FAR = 1 << 24

VERTICES = np.isin(np.arange(len(code.SIZES)), (op.glVertex2f, op.glVertex2fv, op.glVertex3f, op.glVertex3fv))
"""The calls that need only be copied and counted."""
_DRAWS = np.isin(np.arange(len(code.SIZES)), (*DRAWING_OPS, op.glEnd))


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
            count_lack(machine, Lack.TEXTURE_COUNT.value, 0)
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
        bit = code.array_bit(array)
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
    on_screen = machine.settings[_FRAMEBUFFER, code.ARGUMENTS + 1] == 0
    if on_screen and (machine.width <= 0 or (x == 0 and y == 0)):
        machine.width = max(machine.width, x + np.int32(machine.args[at + 2]))
        machine.height = max(machine.height, y + np.int32(machine.args[at + 3]))


@inner
def port_call(machine: Record, source: np.ndarray, at: int) -> None:
    """Append the call at `source[at]` as a port makes it."""
    opcode, first, second, third = code.leading_words(source, at)
    if opcode in (op.glBindTexture, op.glTexParameteri, op.glGenerateMipmap) and first != gl.TEXTURE_2D:
        count_lack(machine, opcode, first)
        return
    check_call(machine, source, at)
    if opcode == op.glBindTexture:
        second = texture_id(machine, second)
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
        bit = code.array_bit(first)
        machine.program_arrays = machine.program_arrays & ~bit | (bit if opcode == op.glEnableClientState else 0)
        machine.gldc_arrays = machine.program_arrays
    elif opcode == op.glKosSwapBuffers or (opcode == op.glClear and not machine.has_swaps):
        machine.period += 1
        machine.drew_in_frame = machine.depth_writers = 0
    elif _DRAWS[opcode]:
        machine.drew = machine.drew_in_frame = True
    settings.remember(machine, opcode, to)
