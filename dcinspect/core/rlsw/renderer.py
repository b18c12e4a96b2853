"""Draws a pass's trapezoids band by band, on all cores. Within a band they keep the order of the calls."""

from typing import NamedTuple

import numpy as np

from dcinspect.core import gl
from dcinspect.core.jit import Record, inlined, kernel
from dcinspect.core.layout import i64
from dcinspect.core.pvr2.registers import HEIGHT, WIDTH
from dcinspect.core.rlsw.canvas import CANVAS_BYTES, LANES, fill_background, present
from dcinspect.core.rlsw.context import BAND
from dcinspect.core.rlsw.spans import fill_trapezoid
from dcinspect.core.rlsw.sprites import fill_sprite, is_sprite
from dcinspect.core.rlsw.state import is_power_of_two
from dcinspect.core.simd import U32x8, bits_of, count_bits, load
from dcinspect.core.threads import run_on_all_cores, take_ticket

_BANDS = HEIGHT // BAND
_BLOCKS, _MASKABLE, _UNMASKABLE, _WRITTEN = range(4)


class Drawn(NamedTuple):
    image: np.ndarray
    ids: np.ndarray
    blocks: int
    """Affine blocks set up."""
    maskable: int
    """Texture coordinates repeated along a side that is a power of two."""
    unmaskable: int
    """Those repeated along any other side."""
    written: int


@inlined
def _count_wraps(style: Record, fragments: int, tally: np.ndarray) -> None:
    sampler = style.sampler
    for axis in range(2 if style.texture else 0):
        if sampler.wrap[axis] != gl.CLAMP and sampler.wrap[axis] != gl.MIRRORED_REPEAT:
            side = i64(sampler.height if axis else sampler.width)
            tally[_MASKABLE if is_power_of_two(side) else _UNMASKABLE] += fragments


@kernel
def _draw_bands(
    memory: np.ndarray, tickets: np.ndarray, canvas: int, image: np.ndarray, ids: np.ndarray, tally: np.ndarray
) -> None:
    context = memory[0]
    count = context.filled.trapezoids
    for _ in range(_BANDS):
        band = take_ticket(tickets)
        if band >= _BANDS:
            break
        fill_background(context, canvas)
        for group in range((count + LANES - 1) // LANES):
            meeting = bits_of(load(U32x8, context.bands, group) & 1 << band != 0)
            meeting &= (1 << min(count - group * LANES, LANES)) - 1
            while meeting:
                piece = context.trapezoids[group * LANES + count_bits(~meeting & meeting - 1)]
                if is_sprite(context, piece):
                    blocks, shaded = 0, fill_sprite(context, canvas, band, piece)
                    written = shaded
                else:
                    blocks, shaded, written = fill_trapezoid(context, canvas, band, piece)
                tally[_BLOCKS], tally[_WRITTEN] = tally[_BLOCKS] + blocks, tally[_WRITTEN] + written
                _count_wraps(context.styles[context.shapes[piece.shape].style], shaded, tally)
                meeting &= meeting - 1
        present(context, canvas, band, image, ids)


def draw(memory: np.ndarray) -> Drawn:
    """Every textured style must have its address."""
    image, ids = np.empty((HEIGHT, WIDTH, 3), np.uint8), np.empty((HEIGHT, WIDTH), np.int32)
    tickets, tallies = np.zeros(1, np.int64), []

    def task() -> None:
        canvas, tally = np.empty(CANVAS_BYTES, np.uint8), np.zeros(16, np.int64)  # Long, so that no two share a line.
        _draw_bands(memory, tickets, canvas.ctypes.data, image, ids, tally)
        tallies.append(tally[: _WRITTEN + 1])

    run_on_all_cores(task)
    return Drawn(image, ids, *np.sum(tallies, axis=0).tolist())
