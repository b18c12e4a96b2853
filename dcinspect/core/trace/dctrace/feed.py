"""The bytes of one run of a recorded program, from a file that may still be growing."""

from __future__ import annotations

import os
import threading
import weakref
from abc import ABC, abstractmethod
from pathlib import Path
from typing import IO

from dcinspect.core.errors import InputError
from dcinspect.core.files import open_input
from dcinspect.core.progress import Progress
from dcinspect.core.trace.dctrace.layout import FILE_HEADER


class Feed(ABC):
    """Any thread may read."""

    def __init__(self, path: Path, file: IO[bytes]) -> None:
        self.path = path
        self.notes: list[str] = []
        self.facts: dict[str, str] = {}
        """What the file says of the program outside the trace's own bytes."""
        self._file = file
        self._lock = threading.Lock()
        weakref.finalize(self, file.close)

    def size(self) -> int:
        with self._lock:
            return self._file.seek(0, os.SEEK_END)

    def read(self, offset: int, size: int) -> bytes:
        try:
            with self._lock:
                self._file.seek(offset)
                return self._file.read(size)
        except OSError as error:
            raise InputError(f"cannot read: {error.strerror or error}", self.path) from error

    @abstractmethod
    def update(self, progress: Progress) -> bool:
        """Take in what the program has added. False if the path now holds another run."""


class FileFeed(Feed):
    def __init__(self, path: Path) -> None:
        with open_input(path) as file:
            super().__init__(path, open(os.dup(file.fileno()), "rb", buffering=0))  # noqa: SIM115 (the finalizer's)
        self._header = self.read(0, FILE_HEADER.size)

    def update(self, progress: Progress) -> bool:
        with open_input(self.path) as file:
            return file.read(FILE_HEADER.size) == self._header
