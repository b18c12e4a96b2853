"""The SH4's two approximate instructions, `fsca` and `fsrra`, for Python and for kernels.

These are approximations of the hardware, not its bits. The SH-4 manual bounds both errors at 2^-21 and does not say
which results the chip gives. What is modelled is the 16-bit angle, which is by far the larger error, and a reciprocal
square root that is as coarse as the bound allows. The rounding of `ftrv` and `fipr` is not modelled.
"""

import math

import numpy as np

from dcinspect.core.jit import inner

TURN = 65536
"""The angle that `fsca` takes for a whole turn."""
_QUARTER = TURN // 4
_STEPS_PER_RADIAN = np.float32(TURN / math.tau)
_FSRRA_STEPS = float(1 << 22)
"""Steps in a mantissa from 0 to 1. The mantissa is at least a half, so one step is at most 2^-21 of the result."""


@inner
def _sine(angle: int) -> np.float32:
    """From the first quadrant by symmetry, so that right angles give exactly 0 and 1."""
    within = angle % (2 * _QUARTER)
    value = math.sin(min(within, 2 * _QUARTER - within) * (math.tau / TURN))
    return np.float32(value if angle % TURN < 2 * _QUARTER else 0.0 - value)


@inner
def fsca(angle: int) -> tuple[np.float32, np.float32]:
    """The sine and cosine of an angle in 65536ths of a turn, correctly rounded."""
    return _sine(angle), _sine(angle + _QUARTER)


@inner
def fsca_angle(radians: float) -> int:
    """The angle that C code hands to `fsca`: a float32 product, truncated. `ftrc` saturates what does not fit."""
    steps = float(np.float32(radians) * _STEPS_PER_RADIAN)
    return int(min(steps, 2.0**31 - 1)) if steps > -(2.0**31) else -(2**31)


@inner
def fsrra(x: float) -> np.float32:
    """1 / sqrt(x), cut to 22 bits. Zero gives infinity, and a negative number NaN."""
    if not x > 0:
        return np.float32(np.inf if x == 0 else np.nan)
    mantissa, exponent = math.frexp(1.0 / math.sqrt(np.float64(x)))
    return np.float32(math.ldexp(math.floor(mantissa * _FSRRA_STEPS) / _FSRRA_STEPS, exponent))
