"""raymath's functions of single numbers, C's trigonometry, and the counting and precision that raymath shares."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable

from dcinspect.core.scene.recording import Arguments, Result, current

PI = math.pi
DEG2RAD = math.pi / 180
RAD2DEG = 180 / math.pi


def counted(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Count a function's calls for the frame's dcMathCalls records. As in C, no counted function calls another."""

    @functools.wraps(function)
    def called(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        current().math_calls[function.__name__] += 1
        return function(*args, **kwargs)

    return called


def fork_sincos(angle: float) -> tuple[float, float]:
    """A sine and cosine that the fork takes from `fsca` when it is built with SH4ZAM."""
    if not current().is_built_with("sh4zam"):
        return math.sin(angle), math.cos(angle)
    from dcinspect.core import sh4  # It brings in numba, which a plain run does without.

    sine, cosine = sh4.fsca(sh4.fsca_angle(angle))
    return float(sine), float(cosine)


def fork_inverse_root(value: float) -> float:
    """1 / sqrt(value), which the fork takes from `fsrra` when it is built with SH4ZAM."""
    if not current().is_built_with("sh4zam"):
        return 1 / math.sqrt(value) if value else math.inf
    from dcinspect.core import sh4

    return float(sh4.fsrra(value))


@counted
def sinf(x: float) -> float:
    return math.sin(x)


@counted
def cosf(x: float) -> float:
    return math.cos(x)


@counted
def tanf(x: float) -> float:
    return math.tan(x)


@counted
def atan2f(y: float, x: float) -> float:
    return math.atan2(y, x)


def sqrtf(x: float) -> float:
    return math.sqrt(x) if x >= 0 else math.nan


def Clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


def Lerp(start: float, end: float, amount: float) -> float:
    return start + amount * (end - start)


def Normalize(value: float, start: float, end: float) -> float:
    return (value - start) / (end - start)


def Remap(value: float, inputStart: float, inputEnd: float, outputStart: float, outputEnd: float) -> float:
    return Lerp(outputStart, outputEnd, Normalize(value, inputStart, inputEnd))


def Wrap(value: float, low: float, high: float) -> float:
    return low + (value - low) % (high - low)
