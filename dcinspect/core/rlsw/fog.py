"""glFog and the fork's queued fog as formulas of the eye distance, without the console's table."""

from __future__ import annotations

import math

from dcinspect.core import gl
from dcinspect.core.gldc.fog import FogSettings, QueuedFog

Formula = tuple[int, float, float, float, int]
"""The fields of `context.FOG`."""
_STEEPEST = 1e30


def _unit(value: float) -> float:
    return min(value, 1.0) if value > 0 else 0.0


def _word(red: float, green: float, blue: float) -> int:
    return int.from_bytes(bytes(round(255 * _unit(channel)) for channel in (red, green, blue)), "little")


def _linear(start: float, end: float) -> tuple[float, float]:
    scale = 1 / (end - start) if end != start else 1.0
    terms = -scale, end * scale
    return terms if all(math.isfinite(term) and abs(term) < _STEEPEST for term in terms) else (0.0, 1.0)


def formula_of_settings(fog: FogSettings) -> Formula:
    scale, offset = _linear(fog.start, fog.end) if fog.mode == gl.LINEAR else (fog.density, 0.0)
    return fog.mode, scale, offset, 1.0, _word(*fog.color[:3])


def formula_of_request(request: QueuedFog) -> Formula:
    """Its alpha is the most fog that it gives."""
    if request.flat:
        amount, alpha, red, green, blue, _ = request.values
        return gl.LINEAR, 0.0, 1 - _unit(amount), _unit(alpha), _word(red, green, blue)
    alpha, red, green, blue, start, end = request.values
    return gl.LINEAR, *_linear(abs(start), abs(end)), _unit(alpha), _word(red, green, blue)
