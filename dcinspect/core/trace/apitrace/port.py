"""Drives the machine: gives it room for display lists, and puts blobs and text into the calls that it emits."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator

import numpy as np

from dcinspect.core.cache import MIB
from dcinspect.core.errors import InputError
from dcinspect.core.trace import op
from dcinspect.core.trace.apitrace import code, keys, machine, settings
from dcinspect.core.trace.apitrace.budget import Budget
from dcinspect.core.trace.apitrace.state import MACHINE, MAX_NAMES
from dcinspect.core.trace.trace import Chunk

MAX_LIST_BYTES = 128 * MIB
_FIRST_POOL_WORDS = 1 << 18


class Port:
    def __init__(self, writer: code.Writer, budget: Budget, enum_name: Callable[[int], str]) -> None:
        self.lacking: Counter[str] = Counter()
        """How often the program did each thing that GLdc lacks."""
        self.state = np.zeros(1, MACHINE)[0]
        self._builder, self._lacks, self._budget, self._enum_name = writer.builder, writer.lacks, budget, enum_name
        self._pool = np.empty(_FIRST_POOL_WORDS, np.uint32)
        for table in ("list_numbers", "texture_numbers", "lack_numbers"):
            keys.prepare(self.state[table])
        settings.start(self.state)

    def run(self, batch: np.ndarray) -> Iterator[Chunk]:
        """The calls that a batch's code makes. Each chunk lasts until the next is asked for."""
        state, status = self.state, machine.PAUSED
        state["position"] = 0
        while status != machine.DONE:
            status = machine.run(state, batch, self._pool)
            self._budget.spend(int(state["steps"]))
            if state["out_of_names"]:
                raise InputError(f"it names more than {MAX_NAMES:,} display lists or textures, which is the limit")
            if status == machine.POOL_FULL:
                self._repack_lists()
            yield self._output()

    def _repack_lists(self) -> None:
        """Move the live lists, and last the one being compiled, to a pool with as much room again."""
        state = self.state
        count = int(state["list_count"]) + 1
        starts = np.append(state["list_starts"][:count], state["compile_start"])
        sizes = np.append(state["list_sizes"][:count], state["pool_used"] - state["compile_start"])
        stops, used = np.cumsum(sizes), int(sizes.sum())
        if 4 * used > MAX_LIST_BYTES:
            raise InputError(f"its display lists are past the limit of {MAX_LIST_BYTES // MIB} MiB")
        pool = np.empty(max(2 * used, _FIRST_POOL_WORDS), np.uint32)
        for start, size, stop in np.column_stack((starts, sizes, stops))[sizes > 0].tolist():
            pool[stop - size : stop] = self._pool[start : start + size]
        state["list_starts"][:count] = (stops - sizes)[:-1]
        state["compile_start"], state["pool_used"] = used - sizes[-1], used
        self._pool = pool

    def _output(self) -> Chunk:
        state, builder = self.state, self._builder
        ops, sites = state["ops"][: state["call_count"]], state["sites"][: state["call_count"]]
        calls = Chunk(ops, state["args"][: state["word_count"]], sites if sites.any() else sites[:0])
        ids = calls.starts[:-1][(ops == op.glGenTextures) | (ops == op.glDeleteTextures)] + 1
        _replace(calls.args, ids, lambda texture: builder.blob(texture.to_bytes(4, "little")).blob)
        labels = calls.starts[:-1][ops == op.push]
        _replace(calls.args, labels[calls.args[labels] >= machine.LIST_LABEL], self._list_label)
        lacks = calls.starts[:-1][ops == op.dcUnsupported]
        totals = np.bincount(calls.args[lacks], calls.args[lacks + 1])
        self.lacking.update({self._lack_name(lack): int(totals[lack]) for lack in np.flatnonzero(totals).tolist()})
        _replace(calls.args, lacks, lambda lack: builder.text(self._lack_name(lack)))
        return calls

    def _list_label(self, word: int) -> int:
        return self._builder.text(f"glCallList({self.state['list_names'][word - machine.LIST_LABEL]})")

    def _lack_name(self, lack: int) -> str:
        if not lack:
            return "other calls"
        name, enumerant = self._lacks.names[self.state["lack_names"][lack]], int(self.state["lack_enumerants"][lack])
        return f"{name}({self._enum_name(enumerant)})" if enumerant else name


def _replace(args: np.ndarray, places: np.ndarray, convert: Callable[[int], int]) -> None:
    if len(places):
        distinct, which = np.unique(args[places], return_inverse=True)
        args[places] = np.array([convert(word) for word in distinct.tolist()], np.uint32)[which]
