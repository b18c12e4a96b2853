"""The exceptions that dcinspect raises on purpose."""

from __future__ import annotations

import os


class InputError(Exception):
    """Input that cannot be used. The message names the file, the place in it and the cause."""

    def __init__(self, cause: str, path: str | os.PathLike[str] | None = None, place: str | None = None) -> None:
        self.cause, self.path, self.place = cause, path, place
        super().__init__(": ".join(str(part) for part in (path, place, cause) if part))

    def at(self, path: str | os.PathLike[str] | None, place: str | None = None) -> InputError:
        """The same error, with the file and place filled in where it did not know them."""
        return InputError(self.cause, self.path or path, self.place or place)


class Cancelled(Exception):
    """Raised by a progress callback to stop the work that called it."""
