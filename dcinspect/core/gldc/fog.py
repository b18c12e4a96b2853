"""glFog* and the fork's queued fog (fog.c, sh4.c), down to the registers that KOS writes (pvr_fog.c)."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from dcinspect.core import gl
from dcinspect.core.gldc.events import GlFailure
from dcinspect.core.layout import BYTE_MAX, ONE, as_word, f32, pack_argb, wrapped_byte
from dcinspect.core.pvr2.registers import FOG_ENTRIES, Registers

_STEPS = np.arange(FOG_ENTRIES + 1)
_NEARNESS = 1 / (2.0 ** (_STEPS >> 4) * (16 + (_STEPS & 15)) / 16)
"""The distance of each table value, as a share of the farthest."""
_LINEAR_SHARES = _NEARNESS[1:].round(5).astype(f32)
_EXP_FAR = f32(259.999999)
_EXP_DISTANCES = (260 * _NEARNESS).round(3).astype(f32)
_EXP_STEP, _EXP_FLOOR = 10 / 256, f32(0.0006595)
_EXP_TABLE = np.exp(-_EXP_STEP * np.arange(256)).round(8).astype(f32)
_INT_MAX = f32(2**31 - 1)


class FogRegisters(NamedTuple):
    color: int = Registers.fog_color
    density: int = Registers.fog_density
    table: bytes = bytes(2 * FOG_ENTRIES)
    alpha: float = 0.0
    """KOS remembers the last colour's alpha, and scales each later table by it."""

    def applied_to(self, registers: Registers) -> Registers:
        table = np.frombuffer(self.table, np.uint16)
        return replace(registers, fog_color=self.color, fog_density=self.density, fog_table=table)


class QueuedFog(NamedTuple):
    flat: bool
    values: tuple[float, ...]
    """The arguments of glKosQueueFogTableFlat or glKosQueueFogTableLinear."""


def _with_color(fog: FogRegisters, alpha: float, red: float, green: float, blue: float) -> FogRegisters:
    color = pack_argb(*(wrapped_byte(f32(channel)) for channel in (red, green, blue, alpha)))
    return fog._replace(color=int(color), alpha=alpha)


def _with_table(fog: FogRegisters, values: np.ndarray, far: Any) -> FogRegisters:
    """Each register holds one of the 129 values and the next. The density is the far distance as a 16-bit float."""
    amounts = np.where(np.abs(values) < 2**31, values, 0).astype(np.int64) & 0xFF
    word = int(as_word(far if far <= 0 else -far))
    density = word >> 16 & 0x8000 | word >> 8 & 0x7F00 | (word >> 23) - 127 & 0xFF
    return fog._replace(table=(amounts[:-1] << 8 | amounts[1:]).astype(np.uint16).tobytes(), density=density)


def _with_linear_table(fog: FogRegisters, start: float, end: float) -> FogRegisters:
    near, far, alpha = abs(f32(start)), abs(f32(end)), f32(fog.alpha)
    if not near < far:
        return fog
    entries = max(FOG_ENTRIES - int(near / far * f32(FOG_ENTRIES)), 1)
    values = np.zeros(FOG_ENTRIES + 1, f32)
    values[0] = BYTE_MAX * alpha
    values[1 : entries + 1] = _LINEAR_SHARES[:: FOG_ENTRIES // entries][:entries] * BYTE_MAX * alpha
    return _with_table(fog, values, far)


def _with_exponential_table(fog: FogRegisters, density: float, squared: bool) -> FogRegisters:
    scale = f32(density)
    exponents = _EXP_DISTANCES * _EXP_DISTANCES * (scale * scale) if squared else _EXP_DISTANCES * scale
    position = np.abs(exponents) * (ONE / f32(_EXP_STEP))
    tabulated = position < len(_EXP_TABLE) - 1
    step = np.where(tabulated, position, 0).astype(int)
    between = _EXP_TABLE[step] + (position - step.astype(f32)) * (_EXP_TABLE[step + 1] - _EXP_TABLE[step])
    return _with_table(fog, f32(fog.alpha) * BYTE_MAX * (ONE - np.where(tabulated, between, _EXP_FLOOR)), _EXP_FAR)


@lru_cache(maxsize=256)
@np.errstate(all="ignore")
def write_request(fog: FogRegisters, request: QueuedFog) -> FogRegisters:
    """A queued request writes the colour first, so its table has its own alpha."""
    if not request.flat:
        *color, start, end = request.values
        return _with_linear_table(_with_color(fog, *color), start, end)
    amount, *color, far = request.values
    values = np.full(FOG_ENTRIES + 1, f32(color[0]) * BYTE_MAX * np.clip(f32(amount), 0, 1))
    return _with_table(_with_color(fog, *color), values, f32(far))


@dataclass(frozen=True)
class FogSettings:
    """What glFog* has set."""

    mode: int = gl.EXP
    density: float = 1.0
    start: float = 0.0
    end: float = 1.0
    color: tuple[float, ...] = (0.0, 0.0, 0.0, 0.0)

    def after(self, name: int, value: Any, is_integer: bool) -> FogSettings:
        """The settings after a glFog call, whose value is a number or a tuple. glFogf cannot set the mode."""
        if name == gl.FOG_COLOR and isinstance(value, tuple):
            color = np.array(value, f32) / (_INT_MAX if is_integer else ONE)
            return replace(self, color=tuple(np.clip(color, 0, 1).tolist()))
        number = value[0] if isinstance(value, tuple) else value
        if name == gl.FOG_MODE and is_integer and number in (gl.LINEAR, gl.EXP, gl.EXP2):
            return replace(self, mode=number)
        if name == gl.FOG_DENSITY and number < 0:
            raise GlFailure(gl.INVALID_VALUE, "the fog density is negative")
        if name == gl.FOG_DENSITY:
            return replace(self, density=float(f32(number)))
        if name == gl.FOG_START:
            return replace(self, start=float(f32(number)))
        if name == gl.FOG_END:
            return replace(self, end=float(f32(number)))
        raise GlFailure(gl.INVALID_ENUM, "GLdc does not take this fog parameter here (the mode needs glFogi)")


@lru_cache(maxsize=256)
@np.errstate(all="ignore")
def write_settings(fog: FogRegisters, settings: FogSettings) -> FogRegisters:
    """GLdc writes the table before the colour, so the table has the alpha of the colour before."""
    if settings.mode == gl.LINEAR:
        fog = _with_linear_table(fog, settings.start, settings.end)
    else:
        fog = _with_exponential_table(fog, settings.density, settings.mode == gl.EXP2)
    red, green, blue, alpha = settings.color
    return _with_color(fog, alpha, red, green, blue)
