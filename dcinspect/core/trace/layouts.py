"""A file's own call table, and the way from it to today's.

A file names its calls and their parameters, so it still opens after calls are added or reordered, parameters are
renamed, or a call gains a parameter, which then reads as 0 or NULL.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from dcinspect.core.errors import InputError
from dcinspect.core.layout import read_only
from dcinspect.core.trace.documents import NEWER, texts
from dcinspect.core.trace.indexing import renumber
from dcinspect.core.trace.table import BY_NAME, CallSpec, Parameter
from dcinspect.core.trace.trace import Chunk


def layout_to_json(spec: CallSpec) -> list[str]:
    """Such as `["glVertex2f", "float x", "float y"]`."""
    return [spec.name, *(f"{_type_of(parameter)} {parameter.name}" for parameter in spec.parameters)]


def _type_of(parameter: Parameter) -> str:
    return parameter.kind.value + (f"[{parameter.length}]" if parameter.length else "")


class FileTable:
    def __init__(self, layouts: list[Any]) -> None:
        matches = [match_layout(texts(layout, "a call's layout")) for layout in layouts]
        self._opcodes = np.array([spec.opcode for spec, _ in matches], np.uint16)
        self.words = np.array([len(places) for _, places in matches], np.uint32)
        self._specs = [spec for spec, _ in matches]
        self._moved = {code: places for code, (spec, places) in enumerate(matches) if places != list(range(spec.words))}

    def translate(self, stored: Chunk) -> Chunk:
        """From the file's call numbers and argument words to ours."""
        if stored.ops.max(initial=0) >= len(self._opcodes):
            raise InputError("a call is not in the file's table of calls")
        ours = Chunk(np.empty(len(stored.ops), np.uint16), stored.args, stored.sites)
        renumber(read_only(stored.ops.astype(np.uint16, copy=False)), self._opcodes, ours.ops)
        if not self._moved:
            return ours
        words = self.words[stored.ops]
        if words.sum() != len(stored.args):
            raise InputError("the calls and their arguments differ in length")
        args, starts = np.zeros(ours.starts[-1], np.uint32), np.cumsum(words) - words
        for code in np.unique(stored.ops).tolist():
            calls = np.flatnonzero(stored.ops == code)
            for word, place in enumerate(self._moved.get(code, range(self._specs[code].words))):
                args[ours.starts[calls] + place] = stored.args[starts[calls] + word]
        return Chunk(ours.ops, args, stored.sites)


def match_layout(layout: tuple[str, ...]) -> tuple[CallSpec, list[int]]:
    """Our call of that name, and where each of the stored words goes among its words."""
    name, *stored = layout or ("",)
    if name not in BY_NAME:
        raise InputError(f"it uses the call {name[:60]!r}, {NEWER}")
    spec = BY_NAME[name]
    ours = dict(zip(layout_to_json(spec)[1:], spec.parameters, strict=True))
    if len(set(stored)) == len(stored) and ours.keys() >= set(stored):
        return spec, [ours[each].offset + word for each in stored for word in range(ours[each].words)]
    if [each.partition(" ")[0] for each in stored] == list(map(_type_of, spec.parameters)):
        return spec, list(range(spec.words))
    raise InputError(f"it uses {name}({', '.join(stored)[:200]}), {NEWER}")
