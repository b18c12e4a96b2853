"""The state that glPushAttrib saves, as the last call that set each piece. glPopAttrib makes those calls again.

Only state that GLdc has is kept. A texture object's own parameters, and units after the first, are not restored.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from dcinspect.core import gl
from dcinspect.core.jit import Record, i64, inner
from dcinspect.core.trace import op
from dcinspect.core.trace.apitrace import code
from dcinspect.core.trace.apitrace.keys import number_of, prepare
from dcinspect.core.trace.apitrace.lacks import Lack
from dcinspect.core.trace.apitrace.state import ATTRIB_NESTING, SETTING_WORDS, SETTINGS, copy_call, count_lack
from dcinspect.core.trace.arguments import pack
from dcinspect.core.trace.builder import TraceBuilder
from dcinspect.core.trace.table import BY_NAME, CALLS

SCREEN_WIDTH, SCREEN_HEIGHT = 640, 480

# glPushAttrib's bits
_CURRENT, _POINT, _LINE, _POLYGON, _LIGHTING, _FOG, _DEPTH = 0x1, 0x2, 0x4, 0x8, 0x40, 0x80, 0x100
_VIEWPORT, _TRANSFORM, _ENABLE, _COLOR_BUFFER, _TEXTURE, _SCISSOR = 0x800, 0x1000, 0x2000, 0x4000, 0x40000, 0x80000

LIGHTS = range(gl.LIGHT0, gl.LIGHT7 + 1)
_BLACK, _WHITE, _DIM = (0, 0, 0, 1), (1, 1, 1, 1), (0.2, 0.2, 0.2, 1)
CAPABILITIES = {
    gl.LIGHTING: _LIGHTING,
    gl.COLOR_MATERIAL: _LIGHTING,
    gl.TEXTURE_2D: _TEXTURE,
    gl.SHARED_TEXTURE_PALETTE_EXT: _TEXTURE,
    gl.CULL_FACE: _POLYGON,
    gl.DEPTH_TEST: _DEPTH,
    gl.BLEND: _COLOR_BUFFER,
    gl.ALPHA_TEST: _COLOR_BUFFER,
    gl.SCISSOR_TEST: _SCISSOR,
    gl.FOG: _FOG,
    gl.NORMALIZE: _TRANSFORM,
} | dict.fromkeys(LIGHTS, _LIGHTING)
"""Those that change GLdc's output."""

_DEFAULTS: list[tuple[Any, ...]] = [
    (_CURRENT, "glColor4f", *_WHITE),
    (_TEXTURE, "glActiveTextureARB", gl.TEXTURE0),
    (_TEXTURE, "glBindTexture", gl.TEXTURE_2D, 0),
    (0, "glBindFramebufferEXT", gl.FRAMEBUFFER_EXT, 0),
    *((_ENABLE | bit, "glDisable", capability) for capability, bit in CAPABILITIES.items()),
    (_CURRENT, "glNormal3f", 0, 0, 1),
    (_CURRENT, "glTexCoord2f", 0, 0),
    (_POINT, "glPointSize", 1),
    (_LINE, "glLineWidth", 1),
    (_POLYGON, "glCullFace", gl.BACK),
    (_POLYGON, "glFrontFace", gl.CCW),
    (_DEPTH, "glDepthFunc", gl.LESS),
    (_DEPTH, "glDepthMask", 1),
    (_DEPTH, "glClearDepth", 1),
    (_VIEWPORT, "glViewport", 0, 0, SCREEN_WIDTH, SCREEN_HEIGHT),
    (_SCISSOR, "glScissor", 0, 0, SCREEN_WIDTH, SCREEN_HEIGHT),
    (_TRANSFORM, "glMatrixMode", gl.MODELVIEW),
    (_COLOR_BUFFER, "glBlendFunc", gl.ONE, gl.ZERO),
    (_COLOR_BUFFER, "glAlphaFunc", gl.ALWAYS, 0),
    (_COLOR_BUFFER, "glClearColor", 0, 0, 0, 0),
    (_TEXTURE, "glTexEnvi", gl.TEXTURE_ENV, gl.TEXTURE_ENV_MODE, gl.MODULATE),
    (_FOG, "glFogi", gl.FOG_MODE, gl.EXP),
    (_FOG, "glFogf", gl.FOG_DENSITY, 1),
    (_FOG, "glFogf", gl.FOG_START, 0),
    (_FOG, "glFogf", gl.FOG_END, 1),
    (_FOG, "glFogfv", gl.FOG_COLOR, (0, 0, 0, 0)),
    (_LIGHTING, "glShadeModel", gl.SMOOTH),
    (_LIGHTING, "glColorMaterial", gl.FRONT_AND_BACK, gl.AMBIENT_AND_DIFFUSE),
    (_LIGHTING, "glLightModelfv", gl.LIGHT_MODEL_AMBIENT, _DIM),
    (_LIGHTING, "glLightModeli", gl.LIGHT_MODEL_LOCAL_VIEWER, 0),
    (_LIGHTING, "glMaterialfv", gl.FRONT, gl.AMBIENT, _DIM),
    (_LIGHTING, "glMaterialfv", gl.FRONT, gl.DIFFUSE, (0.8, 0.8, 0.8, 1)),
    (_LIGHTING, "glMaterialfv", gl.FRONT, gl.SPECULAR, _BLACK),
    (_LIGHTING, "glMaterialfv", gl.FRONT, gl.EMISSION, _BLACK),
    (_LIGHTING, "glMaterialf", gl.FRONT, gl.SHININESS, 0),
    *(
        (_LIGHTING, "glLightfv", light, pname, value)
        for light in LIGHTS
        for pname, value in {
            gl.AMBIENT: _BLACK,
            gl.DIFFUSE: _WHITE if light == gl.LIGHT0 else _BLACK,
            gl.SPECULAR: _WHITE if light == gl.LIGHT0 else _BLACK,
            gl.POSITION: (0, 0, 1, 0),
            gl.CONSTANT_ATTENUATION: (1,),
            gl.LINEAR_ATTENUATION: (0,),
            gl.QUADRATIC_ATTENUATION: (0,),
        }.items()
    ),
]


def setting_number(*call: Any) -> int:
    """A setting's row in the machine, from how its default above begins."""
    return next(number for number, default in enumerate(_DEFAULTS, 1) if default[1 : len(call) + 1] == call)


_UNIT, _BINDING = setting_number("glActiveTextureARB"), setting_number("glBindTexture")
_BITS = np.array([0] + [default[0] for default in _DEFAULTS], np.int64)

_FIRST, _SECOND = 1, 2
_KEYED_FAMILIES = {
    ("glEnable", "glDisable"): _FIRST,
    ("glFog",): _FIRST,
    ("glLightModel",): _FIRST,
    ("glLightf",): _FIRST | _SECOND,
    ("glMaterial",): _SECOND,
    ("glTexEnv",): _SECOND,
    ("glColor3", "glColor4"): 0,
    ("glNormal3",): 0,
    ("glTexCoord1", "glTexCoord2"): 0,
    ("glClearDepth",): 0,
}
"""Calls that set the same state, by how their names start, and which of their arguments say what state."""


def _families() -> np.ndarray:
    """For each opcode, its family (0 if it sets nothing) and the arguments in its key."""
    families = np.zeros((len(CALLS), 2), np.int64)
    for default in _DEFAULTS:
        families[BY_NAME[default[1]].opcode, 0] = BY_NAME[default[1]].opcode
    for family, (starts, keyed) in enumerate(_KEYED_FAMILIES.items(), len(CALLS)):
        families[[spec.name.startswith(starts) and "Client" not in spec.name for spec in CALLS]] = family, keyed
    return families


_FAMILIES = _families()
_KEY_MASK = (1 << 20) - 1


@inner
def _key(opcode: int, first: int, second: int) -> int:
    family, keyed = _FAMILIES[opcode, 0], _FAMILIES[opcode, 1]
    first, second = first & _KEY_MASK if keyed & _FIRST else 0, second & _KEY_MASK if keyed & _SECOND else 0
    return family << 40 | first << 20 | second


def start(machine: Record) -> None:
    """Give every setting OpenGL's default."""
    prepare(machine["setting_numbers"])
    no_sink = TraceBuilder()
    for _, name, *values in _DEFAULTS:
        spec = BY_NAME[name]
        words = [*np.frombuffer(pack(spec, values, no_sink), np.uint32).tolist(), 0]
        with np.errstate(over="ignore"):
            setting = number_of(machine["setting_numbers"], _key(spec.opcode, words[0], words[1]), True)
        machine["settings"][setting, : code.ARGUMENTS + spec.words] = spec.opcode, 0, *words[:-1]


@inner
def _keep(machine: Record, opcode: int, at: int, second: int) -> None:
    setting = number_of(machine.setting_numbers, _key(opcode, machine.args[at], second), False)
    if not setting:
        return
    kept, words = machine.settings[setting], code.SIZES[opcode] - code.ARGUMENTS
    kept[0] = opcode
    for word in range(SETTING_WORDS - code.ARGUMENTS):
        kept[code.ARGUMENTS + word] = machine.args[at + word] if word < words else 0
    if _FAMILIES[opcode, 1] & _SECOND:
        kept[code.ARGUMENTS + 1] = second


@inner
def remember(machine: Record, opcode: int, at: int) -> None:
    """Note the call whose words are at `machine.args[at]`, if it sets anything."""
    if not _FAMILIES[opcode, 0]:
        return
    first, second = machine.args[at], i64(machine.args[at + 1])
    per_unit = opcode in (op.glBindTexture, op.glTexEnvi) or first == gl.TEXTURE_2D
    if per_unit and machine.settings[_UNIT, code.ARGUMENTS] != gl.TEXTURE0:
        return
    if opcode == op.glMaterialfv and second == gl.AMBIENT_AND_DIFFUSE:
        _keep(machine, opcode, at, gl.AMBIENT)
        second = gl.DIFFUSE
    _keep(machine, opcode, at, second)


@inner
def push(machine: Record, mask: int) -> None:
    if machine.attrib_depth < ATTRIB_NESTING:
        machine.attrib_masks[machine.attrib_depth] = mask
        for setting in range(len(_BITS)):
            for word in range(SETTING_WORDS):
                machine.saved_settings[machine.attrib_depth, setting, word] = machine.settings[setting, word]
        machine.attrib_depth += 1
        machine.steps += SETTINGS // 8


@inner
def pop(machine: Record) -> None:
    if not machine.attrib_depth:
        return
    machine.attrib_depth -= 1
    machine.steps += SETTINGS // 8
    for setting in range(len(_BITS)):
        if not _BITS[setting] & machine.attrib_masks[machine.attrib_depth]:
            continue
        saved, changed = machine.saved_settings[machine.attrib_depth, setting], False
        for word in range(SETTING_WORDS):
            changed |= machine.settings[setting, word] != saved[word]
            machine.settings[setting, word] = saved[word]
        if changed and saved[0] == op.glLightfv and saved[code.ARGUMENTS + 1] == gl.POSITION and saved[-1]:
            # The modelview that placed this light is gone, so no call can put it back.
            count_lack(machine, Lack.POPPED_LIGHT.value, 0)
        elif changed:
            copy_call(machine, saved, 0)


@inner
def forget_texture(machine: Record, texture: int) -> None:
    """A deleted texture is bound no more, now or after a glPopAttrib."""
    name = code.ARGUMENTS + 1
    if machine.settings[_BINDING, name] == texture:
        machine.settings[_BINDING, name] = 0
    for depth in range(machine.attrib_depth):
        if machine.saved_settings[depth, _BINDING, name] == texture:
            machine.saved_settings[depth, _BINDING, name] = 0
