"""`rlsw_fast_rcp`: 1/x from a seed and two Newton-Raphson steps, within one unit in the last place.

The seed comes from a table of 256, where the Xtensa has an instruction. Its fused multiply-add is a double here.
"""

from typing import Any

import numpy as np

from dcinspect.core.jit import Record, inlined
from dcinspect.core.layout import ONE, as_float, as_word, f32, i64

_MANTISSA_BITS, _SEED_BITS = 23, 8
_SEEDS = (1 / (1 + (np.arange(1 << _SEED_BITS) + 0.5) / (1 << _SEED_BITS))).astype(np.float32).view(np.uint32)
_BIAS, _SIGN = 127, 1 << 31
_WIDEST_EXPONENT = 100
"""Further from 1, a step's correction would be too small for a normal float."""


@inlined
def fast_reciprocal(value: Any) -> Any:
    word = i64(as_word(value))
    exponent = (word >> _MANTISSA_BITS & 0xFF) - _BIAS
    if abs(exponent) > _WIDEST_EXPONENT:
        return ONE / value
    seed = i64(_SEEDS[word >> _MANTISSA_BITS - _SEED_BITS & (1 << _SEED_BITS) - 1])
    estimate = as_float(seed - (exponent << _MANTISSA_BITS) | word & _SIGN)
    for _ in range(2):
        estimate += estimate * f32(1.0 - np.float64(value) * np.float64(estimate))
    return estimate


@inlined
def reciprocal(value: Any, fast: bool) -> Any:
    return fast_reciprocal(value) if fast else ONE / value


@inlined
def counted_reciprocal(context: Record, value: Any, place: int) -> Any:
    context.tally.reciprocals[place] += 1
    return reciprocal(value, context.switches.fast_rcp)
