"""Finds the recorder's lines among a console's other output, and joins the bytes that they carry.

A log that holds several runs gives its last. The trace ends at the first line that is lost or damaged.
"""

from __future__ import annotations

import binascii
import os
import re
import tempfile
from pathlib import Path

from dcinspect.core.cache import MIB
from dcinspect.core.errors import InputError
from dcinspect.core.files import open_input
from dcinspect.core.progress import Progress
from dcinspect.core.trace.dctrace.feed import Feed

CANARIES = {
    b"Welcome to MODIFIED LOCAL": ("canary", "fork"),
    b"Welcome to GLdc": ("canary", "stock"),
    b"Hello SH4ZAM": ("sh4zam", "1"),
    b"SH4ZAM is NOT enabled": ("sh4zam", "0"),
}
"""What GLdc prints as it starts, and the fact that each line tells."""

_LINE = re.compile(rb"#DCT:([A-Za-z0-9+/=]{12,108});")
_LONGEST_MATCH = 128
_PIECE_BYTES = 4 * MIB
_NUMBER_BYTES = _CHECKSUM_BYTES = 4


def _decode(text: bytes) -> tuple[int, bytes] | None:
    """A line's number and its bytes of the trace, unless it is damaged."""
    try:
        line = binascii.a2b_base64(text)
    except binascii.Error:
        return None
    body, checksum = line[:-_CHECKSUM_BYTES], line[-_CHECKSUM_BYTES:]
    if binascii.crc32(body) != int.from_bytes(checksum, "little"):
        return None
    return int.from_bytes(body[:_NUMBER_BYTES], "little"), body[_NUMBER_BYTES:]


class SerialFeed(Feed):
    def __init__(self, path: Path, progress: Progress) -> None:
        super().__init__(path, tempfile.SpooledTemporaryFile(64 * MIB))  # noqa: SIM115 (closed by the finalizer)
        self._position = self._log_lines = self._next_number = self._runs = 0
        self._last_line = b""
        self._loss: str | None = None
        self._take_log(progress, may_restart=True)
        if not self._runs:
            start = "its first #DCT: line is missing" if self._loss else "it has no #DCT: lines of plain ASCII"
            raise InputError(f"it holds no recording: {start}. Log a whole run of a -DDCTRACE_SERIAL build", path)

    def update(self, progress: Progress) -> bool:
        return self._take_log(progress, may_restart=False)

    def _take_log(self, progress: Progress, may_restart: bool) -> bool:
        with open_input(self.path) as log:
            size = log.seek(0, os.SEEK_END)
            log.seek(self._position - len(self._last_line))
            if log.read(len(self._last_line)) != self._last_line:
                return False
            while True:
                progress(self._position, size)
                piece = log.read(_PIECE_BYTES)
                used = self._take_piece(piece, may_restart)
                if used is None:
                    return False
                self._log_lines += piece.count(b"\n", 0, used)
                self._position += used
                self._last_line = (self._last_line + piece[max(0, used - _LONGEST_MATCH) : used])[-_LONGEST_MATCH:]
                if len(piece) < _PIECE_BYTES:
                    break
                log.seek(self._position)
        several = [f"The log holds {self._runs} runs, and this is the last."] * (self._runs > 1)
        self.notes = several + ([self._loss] if self._loss else [])
        return True

    def _take_piece(self, piece: bytes, may_restart: bool) -> int | None:
        """How many bytes are dealt with, since the last may begin a line; or None at a run that may not begin."""
        self.facts |= [fact for at, fact in sorted((piece.rfind(text), f) for text, f in CANARIES.items()) if at >= 0]
        used = max(0, len(piece) - _LONGEST_MATCH)
        parts: list[bytes] = []
        for match in _LINE.finditer(piece):
            used = max(used, match.end())
            number, data = _decode(match[1]) or (None, b"")
            if number == 0:
                if not may_restart:
                    return None
                self._runs, self._next_number, self._loss, parts = self._runs + 1, 0, None, []
                self._file.truncate(0)
            if number == self._next_number and not self._loss:
                parts.append(data)
                self._next_number += 1
            elif not self._loss and (number is None or number > self._next_number):
                line = self._log_lines + piece.count(b"\n", 0, match.start()) + 1
                self._loss = f"Some of the recording is lost or damaged at line {line} of the log, so it ends there."
        with self._lock:
            self._file.seek(0, os.SEEK_END)
            self._file.write(b"".join(parts))
        return used
