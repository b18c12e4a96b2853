"""The limit on how much work a recording may ask for, since display lists and buffers let a few calls mean many."""

from __future__ import annotations

from dcinspect.core.errors import InputError

FREE_STEPS, STEPS_PER_CALL = 16_000_000, 20_000
BYTES_PER_STEP = 64


class Budget:
    """A step is one call made by a display list, or BYTES_PER_STEP bytes taken from a buffer object."""

    def __init__(self) -> None:
        self._left = FREE_STEPS

    def earn(self, recorded_calls: int) -> None:
        self._left += STEPS_PER_CALL * recorded_calls

    def spend(self, steps: int) -> None:
        self._left -= steps
        if self._left < 0:
            raise InputError(
                f"its display lists or buffers expand past the limit of {STEPS_PER_CALL:,} calls for each one recorded"
            )
