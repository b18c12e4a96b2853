"""How long work reports progress, and how it is stopped."""

from collections.abc import Callable

Progress = Callable[[int, int], None]
"""Called with (done, total) every few tens of milliseconds. It may raise `Cancelled`."""


def no_progress(done: int, total: int) -> None:
    """The callback for callers that do not watch."""
