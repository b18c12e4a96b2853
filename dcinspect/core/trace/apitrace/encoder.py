"""Turns batches of recorded calls into code: by rule in a kernel, and by hand where a call carries data."""

from __future__ import annotations

from collections.abc import Callable
from inspect import Parameter, signature

import numpy as np

from dcinspect.core.errors import InputError
from dcinspect.core.jit import inner, kernel
from dcinspect.core.trace.apitrace import code, events
from dcinspect.core.trace.apitrace.budget import STEPS_PER_HANDLER, STEPS_PER_WORD, Budget
from dcinspect.core.trace.apitrace.client import Client
from dcinspect.core.trace.apitrace.memory import Memory
from dcinspect.core.trace.apitrace.rules import BY_HAND, NOTHING, plain_name, rule_for
from dcinspect.core.trace.apitrace.stream import Batch
from dcinspect.core.trace.apitrace.uploads import Uploads

_RULE = np.dtype([("opcode", "i4"), ("lack", "i4"), ("divisor", "f8")])
_NO_LACK = -1
_LARGEST = 2.0**53


@inner
def _write_numbers(out: np.ndarray, at: int, opcode: int, values: np.ndarray, divisor: float) -> None:
    """Values that the recording lacks are 0, and those that the instruction has no room for are dropped."""
    for index in range(code.LONGEST):
        encoding = code.ENCODINGS[opcode, index]
        if encoding == code.NO_MORE:
            break
        value = values[index] if index < len(values) else 0.0
        if encoding == code.FLOAT:
            out[at] = np.float32(value / divisor).view(np.uint32)
        elif encoding == code.DOUBLE:
            bits = np.float64(value).view(np.int64)
            out[at], out[at + 1] = bits, bits >> 32
            at += 1
        else:
            whole = int(value) if abs(value) < _LARGEST else 0
            out[at] = whole & 0xFF if encoding == code.BYTE else whole
        at += 1


@kernel
def _encode(
    rules: np.ndarray,
    sites: np.ndarray,
    value_starts: np.ndarray,
    values: np.ndarray,
    written: np.ndarray,
    written_stops: np.ndarray,
    out: np.ndarray,
) -> int:
    """`rules` and `sites` have a row for each call. `written` is the code of those done by hand, end to end."""
    at = source = by_hand = 0
    for call in range(len(rules)):
        rule = rules[call]
        if rule.lack != _NO_LACK:
            out[at], out[at + code.SITE] = code.LACK, sites[call]
            out[at + code.ARGUMENTS], out[at + code.ARGUMENTS + 1] = rule.lack, 0
            at += code.SIZES[code.LACK]
        if rule.opcode == BY_HAND:
            while source < written_stops[by_hand]:
                size = code.SIZES[written[source]]
                for word in range(size):
                    out[at + word] = written[source + word]
                out[at + code.SITE] = sites[call]
                at, source = at + size, source + size
            by_hand += 1
        elif rule.opcode != NOTHING:
            out[at], out[at + code.SITE] = rule.opcode, sites[call]
            own = values[value_starts[call] : value_starts[call + 1]]
            _write_numbers(out, at + code.ARGUMENTS, rule.opcode, own, rule.divisor)
            at += code.SIZES[rule.opcode]
    return at


class Encoder:
    def __init__(self, writer: code.Writer, budget: Budget) -> None:
        self._writer, self._budget = writer, budget
        self._memory = memory = Memory(writer, budget)
        uploads = Uploads(writer, memory)
        self._known = memory.handlers() | uploads.handlers() | Client(writer, memory, uploads).handlers()
        self._handlers: dict[int, tuple[str, Callable[..., None], int]] = {}
        self._rules = np.zeros((events.MAX_IDS, 2), _RULE)

    def define(self, function: int, name: str) -> None:
        if handler := self._known.get(plain_name(name)):
            parameters = signature(handler).parameters.values()
            needed = sum(p.kind is Parameter.POSITIONAL_OR_KEYWORD and p.default is p.empty for p in parameters)
            self._handlers[function] = name, handler, needed
            self._rules[function] = BY_HAND, _NO_LACK, 1
            return
        for fake in (False, True):
            rule = rule_for(name, fake)
            lack = self._writer.lacks.number(name) if rule.lacking else _NO_LACK
            self._rules[function, int(fake)] = rule.opcode, lack, rule.divisor

    def encode(self, batch: Batch, sites: np.ndarray) -> np.ndarray:
        rules = self._rules.reshape(-1).take(2 * batch.functions + batch.fake)
        stops = self._write_by_hand(batch, np.flatnonzero(rules["opcode"] == BY_HAND))
        written = np.array(self._writer.words, np.int64)
        del self._writer.words[:]
        self._budget.spend(STEPS_PER_HANDLER * len(stops) + STEPS_PER_WORD * len(written))
        out = np.empty(len(written) + len(rules) * (code.LONGEST + code.SIZES[code.LACK]), np.uint32)
        return out[: _encode(rules, sites, batch.value_starts, batch.values, written, stops, out)]

    def _write_by_hand(self, batch: Batch, calls: np.ndarray) -> np.ndarray:
        """Run the handlers, which take whole numbers. Returns where each one's code stops."""
        starts = batch.value_starts[calls]
        counts = batch.value_starts[calls + 1] - starts
        ends = np.cumsum(counts)
        wanted = batch.values[np.repeat(starts - ends + counts, counts) + np.arange(counts.sum())]
        values = np.where(np.abs(wanted) < _LARGEST, wanted, 0).astype(np.int64).tolist()
        self._memory.batch = batch
        words, start = self._writer.words, 0
        stops: list[int] = []
        try:
            for function, end in zip(batch.functions[calls].tolist(), ends.tolist(), strict=True):
                name, handler, needed = self._handlers[function]
                if end - start < needed:
                    raise InputError(f"{name} has too few arguments")
                handler(*values[start:end])
                stops.append(len(words))
                start = end
        except InputError as error:
            raise error.at(None, f"call {batch.first_call + calls[len(stops)]}") from None
        return np.array(stops, np.int64)
