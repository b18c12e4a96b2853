"""Turns blocks of recorded calls into a Chunk, by the names that the file gives its opcodes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from dcinspect.core.errors import InputError
from dcinspect.core.trace.dctrace.layout import SITE_OPCODE, padded
from dcinspect.core.trace.layouts import FileTable, match_layout
from dcinspect.core.trace.trace import Chunk

_OPCODES = 256
_MAX_LAYOUT_BYTES = 2000
_UNKNOWN = -1


def _columns(block: bytes) -> tuple[bytes, bytes]:
    """A block's opcodes and argument words. Of one that is cut short, those that are there."""
    count = int.from_bytes(block[:4], "little")
    words = block[4 + padded(count) :]
    return block[4 : 4 + count], words[: len(words) // 4 * 4]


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
        ops = np.frombuffer(b"".join(ops for ops, _ in columns), np.uint8)
        words = np.frombuffer(b"".join(words for _, words in columns), np.uint32)
        lengths = self._words.take(ops)
        if (unknown := lengths == _UNKNOWN).any():
            refusal = self._refusals.get(int(ops[unknown.argmax()]))
            raise InputError(refusal.cause if refusal else "a call has an opcode that the file does not name")
        ends = np.cumsum(lengths, dtype=np.int64)
        if cut_short:
            whole = int(np.searchsorted(ends, len(words), "right"))
            ops, ends, words = ops[:whole], ends[:whole], words[: ends[whole - 1] if whole else 0]
        if len(words) != (ends[-1] if len(ends) else 0):
            raise InputError("the calls and their arguments differ in length")
        changes = np.flatnonzero(ops == SITE_OPCODE)
        site_words = ends[changes] - 1
        calls_by_site = np.diff(changes, prepend=-1, append=len(ops)) - 1
        sites = np.repeat(np.concatenate(([0], words[site_words])).astype(np.uint32), calls_by_site)
        stored = Chunk(self._rows.take(np.delete(ops, changes)), np.delete(words, site_words), sites)
        return self._table.translate(stored) if len(stored.ops) else stored
