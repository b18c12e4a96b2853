"""Turns blocks of recorded calls into a Chunk, by the names that the file gives its opcodes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from dcinspect.core.errors import InputError
from dcinspect.core.jit import kernel
from dcinspect.core.layout import unsigned
from dcinspect.core.trace.dctrace.layout import SITE_OPCODE, padded
from dcinspect.core.trace.layouts import FileTable, match_layout
from dcinspect.core.trace.trace import Chunk

_OPCODES = 256
_MAX_LAYOUT_BYTES = 2000
_UNKNOWN = -1


def _columns(block: bytes) -> tuple[memoryview, memoryview]:
    """A block's opcodes and argument words. Of one that is cut short, those that are there."""
    count = int.from_bytes(block[:4], "little")
    words = memoryview(block)[4 + padded(count) :]
    return memoryview(block)[4 : 4 + count], words[: len(words) // 4 * 4]


@kernel
def _take_out_sites(
    codes: np.ndarray, words: np.ndarray, lengths: np.ndarray, rows: np.ndarray, out: tuple[np.ndarray, ...]
) -> tuple[int, int, int]:
    """Fill in a Chunk's columns, up to a code that is unknown or lacks words. Returns the codes, calls and words."""
    ops, args, sites = out
    calls = word = kept = site = 0
    for read in range(len(codes)):
        length = lengths[codes[read]]
        if length == _UNKNOWN or word + length > len(words):
            return read, calls, kept
        if codes[read] == SITE_OPCODE:
            site = words[unsigned(word)]
        else:
            ops[unsigned(calls)], sites[unsigned(calls)] = rows[codes[read]], site
            for index in range(length):
                args[unsigned(kept + index)] = words[unsigned(word + index)]
            calls, kept = calls + 1, kept + length
        word += length
    return len(codes), calls, kept


class CallNames:
    """The file's call table. It lists every call of its recorder, so one that ours lacks is refused only if used."""

    def __init__(self, layouts: Sequence[bytes]) -> None:
        if len(layouts) >= _OPCODES or any(len(layout) > _MAX_LAYOUT_BYTES for layout in layouts):
            raise InputError("its list of calls is too long")
        known, opcodes = [], []
        self._refusals: dict[int, InputError] = {}
        for opcode, text in enumerate(layouts, SITE_OPCODE + 1):
            layout = text.decode(errors="replace").split(",")
            try:
                match_layout(tuple(layout))
            except InputError as error:
                self._refusals[opcode] = error
            else:
                known.append(layout)
                opcodes.append(opcode)
        self._table = FileTable(known)
        self._rows, self._words = np.zeros(_OPCODES, np.uint8), np.full(_OPCODES, _UNKNOWN, np.int8)
        self._rows[opcodes], self._words[opcodes], self._words[SITE_OPCODE] = range(len(known)), self._table.words, 1

    def decode(self, blocks: Iterable[bytes], cut_short: bool = False) -> Chunk:
        """The calls of some blocks. If the last is `cut_short`, those whose arguments are all there."""
        columns = [_columns(block) for block in blocks]
        codes = np.frombuffer(b"".join(codes for codes, _ in columns), np.uint8)
        words = np.frombuffer(b"".join(words for _, words in columns), np.uint32)
        out = ops, args, sites = np.empty(len(codes), np.uint16), np.empty_like(words), np.empty(len(codes), np.uint32)
        read, calls, kept = _take_out_sites(codes, words, self._words, self._rows, out)
        if (unknown := self._words.take(codes[read:]) == _UNKNOWN).any():
            refusal = self._refusals.get(int(codes[read + unknown.argmax()]))
            raise InputError(refusal.cause if refusal else "a call has an opcode that the file does not name")
        if not cut_short and (read < len(codes) or kept + read - calls != len(words)):
            raise InputError("the calls and their arguments differ in length")
        stored = Chunk(ops[:calls], args[:kept], sites[:calls])
        return self._table.translate(stored) if len(stored.ops) else stored
