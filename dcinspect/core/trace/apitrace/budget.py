"""The limit on how much work a recording may ask for, since display lists and buffers let a few bytes mean much."""

from __future__ import annotations

from dcinspect.core.errors import InputError

FREE_STEPS, STEPS_PER_FILE_BYTE = 16_000_000, 1000
BYTES_PER_STEP = 32
STEPS_PER_HANDLER, STEPS_PER_WORD = 30, 10
"""For a call that Python handles, and for each word of code that it writes."""


class Budget:
    """A step is one call made by a display list, or other work that takes about as long."""

    def __init__(self, file_size: int) -> None:
        self._limit = self._left = FREE_STEPS + STEPS_PER_FILE_BYTE * file_size

    def spend(self, steps: int) -> None:
        self._left -= steps
        if self._left < 0:
            raise InputError(
                f"its display lists and data expand past the limit for a file of its size ({self._limit:,} calls); "
                "keep fewer frames with `apitrace trim`"
            )
