"""Twiddled texel order: the low bits of u and v interleaved, and the rest of the longer side on top."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np

from dcinspect.core.jit import inner


@inner
def _spread(value: Any) -> Any:
    """Moves bit n of a 16-bit value to bit 2n."""
    value = (value | value << 8) & 0x00FF00FF
    value = (value | value << 4) & 0x0F0F0F0F
    value = (value | value << 2) & 0x33333333
    return (value | value << 1) & 0x55555555


@inner
def twiddled_index(u: Any, v: Any, width: int, height: int) -> Any:
    """Where texel (u, v) is stored. The sides are powers of two. In Python, `u` and `v` may be arrays."""
    side = min(width, height)
    low = side - 1
    return _spread(v & low) | _spread(u & low) << 1 | ((u | v) & ~low) * side


@functools.lru_cache(maxsize=16)
def twiddle_order(width: int, height: int) -> np.ndarray:
    """A read-only (height, width) array of each texel's index: `stored[order]` is the picture."""
    order = twiddled_index(np.arange(width), np.arange(height)[:, None], width, height)
    order.flags.writeable = False
    return order
