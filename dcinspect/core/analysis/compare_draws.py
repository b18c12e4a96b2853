"""The draws of two frames side by side, with the fields in which each pair differs.

Two replays of the same calls are aligned exactly, through the calls that made each draw's vertices: a batch stands
beside every draw that it merges. Other frames are aligned as sequences of helper, mode and texture, which is a guess.
"""

from __future__ import annotations

import difflib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from dcinspect.core import gl
from dcinspect.core.analysis.cost import NOT_BATCHED, flush_reasons
from dcinspect.core.frame.frame import Frame
from dcinspect.core.frame.log_rows import PATH_NAMES
from dcinspect.core.pvr2 import header
from dcinspect.core.rlgl.reasons import REASONS
from dcinspect.core.trace.arguments import enum_name
from dcinspect.core.trace.call import Call
from dcinspect.core.trace.table import Kind

ABSENT = -1
Values = np.ndarray | int
_MOST_RUNS = 1500
"""difflib takes quadratic time, so past this many runs of like draws the rest are paired in order."""


class Column(NamedTuple):
    values: np.ndarray
    """One for each draw. ABSENT where the field does not apply to it."""
    text: Callable[[int], str] = str


@dataclass(frozen=True, eq=False)
class Draws:
    """A frame's submissions, or its draws in the reference view."""

    frame: Frame
    first_calls: np.ndarray
    columns: Mapping[str, Column]
    sources: np.ndarray
    """(n, 2): a call that made vertices, and the draw that they went to."""

    def call(self, draw: int) -> Call:
        return self.frame.call(self.first_calls[draw])

    def text(self, name: str, draw: int) -> str:
        values, text = self.columns[name]
        return "" if values[draw] == ABSENT else text(int(values[draw]))


class FieldChange(NamedTuple):
    name: str
    a: str
    b: str


def _common_columns(
    table: np.ndarray, polygon_mode: Values = gl.FILL, offset: Values = 0, write_mask: Values = 0xFFFFFFFF
) -> dict[str, Column]:
    """The defaults are all that the console can do."""
    zeros = np.zeros(len(table), np.int64)
    return {
        "mode": Column(table["mode"], partial(enum_name, kind=Kind.MODE)),
        "texture": Column(table["texture"], lambda texture: str(texture or "none")),
        "polygon_mode": Column(zeros + polygon_mode, enum_name),
        "polygon_offset": Column(zeros + offset, ("none", "applied").__getitem__),
        "color_mask": Column(zeros + write_mask, _channel_names),
    }


def _channel_names(mask: int) -> str:
    return "".join(name for shift, name in enumerate("RGBA") if mask >> 8 * shift & 1) or "none"


def reference_draws(frame: Frame) -> Draws:
    passes = frame.reference.passes
    table = np.concatenate([each.draws for each in passes])
    masks = np.concatenate([each.styles["write_mask"][each.draws["style"]] for each in passes])
    firsts = np.cumsum([0, *(len(each.draws) for each in passes)])
    sources = [np.column_stack((table["first_call"], np.arange(len(table))))]
    for each, first in zip(passes, firsts, strict=False):
        sources.append(np.column_stack((each.primitives["call"], each.primitives["draw"] + first)))
    columns = _common_columns(table, table["polygon_mode"], table["offset"], masks)
    return Draws(frame, table["first_call"], columns, np.concatenate(sources))


def console_draws(frame: Frame) -> Draws:
    table = frame.submissions.table
    sources = [np.column_stack((table["first_call"], np.arange(len(table))))]
    for render_pass in frame.passes:
        made = render_pass.is_vertex & (render_pass.record_submission >= 0)
        sources.append(np.column_stack((render_pass.record_call[made], render_pass.record_submission[made])))
    columns = _common_columns(table) | _header_columns(frame.header_words)
    columns |= {
        "list": Column(table["list"], header.LIST_NAMES.__getitem__),
        "vertices": Column(table["vertex_count"]),
        "path": Column(table["path"], PATH_NAMES.__getitem__),
        "flush": Column(flush_reasons(frame), (*REASONS, NOT_BATCHED).__getitem__),
        "new_header": Column(table["new_header"].astype(int), ("no", "yes").__getitem__),
    }
    return Draws(frame, table["first_call"], columns, np.concatenate(sources))


def _header_columns(words: np.ndarray) -> dict[str, Column]:
    distinct, kinds = np.unique(words, axis=0, return_inverse=True)
    in_use = [set(header.fields_in_use(row)) if row[0] != ABSENT else set() for row in distinct.tolist()]
    columns = {}
    for name, field in header.BY_NAME.items():
        if field == header.ISP_TEXTURED:  # It only repeats `textured`.
            continue
        used = np.array([field in fields for fields in in_use], bool)
        values = np.where(used, header.get(field, distinct[:, field.word]), ABSENT)
        columns[name] = Column(values[kinds.ravel()], partial(header.value_name, field))
    return columns


class Alignment:
    """`pairs` has a row of two draws for each line, with ABSENT on the side that lacks one."""

    def __init__(self, a: Draws | None, b: Draws | None) -> None:
        self._sides = [a, b] if a and b else []
        self.exact = bool(a and b and np.array_equal(a.frame.calls.chunk.ops, b.frame.calls.chunk.ops))
        """Both frames make the same calls, whatever their arguments."""
        self.pairs = (_by_call if self.exact else _by_likeness)(a, b) if a and b else np.zeros((0, 2), int)

    def __len__(self) -> int:
        return len(self.pairs)

    @cached_property
    def _unequal(self) -> dict[str, np.ndarray]:
        """For each field of both sides, the lines where it differs."""
        if not self._sides:
            return {}
        (a, b), unequal = self._sides, {}
        for name in (name for name in a.columns if name in b.columns):
            left = np.append(a.columns[name].values, ABSENT)[self.pairs[:, 0]]
            right = np.append(b.columns[name].values, ABSENT)[self.pairs[:, 1]]
            unequal[name] = (left != right) & (left != ABSENT) & (right != ABSENT)
        return unequal

    @cached_property
    def differing(self) -> np.ndarray:
        """The lines with a draw on one side only, or with a field that differs."""
        return np.flatnonzero(np.any([(self.pairs == ABSENT).any(axis=1), *self._unequal.values()], axis=0))

    def calls(self, line: int) -> list[Call | None]:
        """For A and for B, the call that made the draw's first vertex."""
        draws = zip(self._sides, self.pairs[line].tolist(), strict=True)
        return [None if draw == ABSENT else side.call(draw) for side, draw in draws]

    def changes(self, line: int) -> list[FieldChange]:
        (a, b), (left, right) = self._sides, self.pairs[line].tolist()
        names = [name for name, unequal in self._unequal.items() if unequal[line]]
        return [FieldChange(name, a.text(name, left), b.text(name, right)) for name in names]

    def call(self, line: int) -> Call:
        """The later of the two calls, which is the merged draw's where the other side has a batch."""
        calls = [call for call in self.calls(line) if call]
        return max(calls, key=lambda call: call.index - call.trace.frame_starts[call.trace.frame_of(call.index)])

    def describe(self, line: int) -> str:
        """Such as `texture: 2 -> none; textured: yes -> no`."""
        if ABSENT in self.pairs[line]:
            return "only in B" if self.pairs[line, 0] == ABSENT else "only in A"
        return "; ".join(f"{name}: {a} -> {b}" for name, a, b in self.changes(line))


def _keyed(draws: Draws) -> tuple[np.ndarray, np.ndarray]:
    """Sorted keys, each a call and which of its draws, and the draw of each."""
    sources = np.unique(draws.sources[:, 0].astype(np.int64) - draws.frame.first_call << 32 | draws.sources[:, 1])
    calls = sources >> 32
    return calls << 32 | np.arange(len(calls)) - np.searchsorted(calls, calls), sources & 0xFFFFFFFF


def _by_call(a: Draws, b: Draws) -> np.ndarray:
    sides = _keyed(a), _keyed(b)
    keys = np.union1d(sides[0][0], sides[1][0])
    pairs = np.full((len(keys), 2), ABSENT)
    for side, (own_keys, draws) in enumerate(sides):
        pairs[np.searchsorted(keys, own_keys), side] = draws
    whole = (pairs != ABSENT).all(axis=1)
    pairs = pairs[whole | ~(np.isin(pairs[:, 0], pairs[whole, 0]) | np.isin(pairs[:, 1], pairs[whole, 1]))]
    return pairs[np.sort(np.unique(pairs[:, 0] + 1 << 32 | pairs[:, 1] + 1, return_index=True)[1])]


def _runs(draws: Draws) -> tuple[list[tuple[object, ...]], list[int]]:
    """What each run of like draws is like, and where each starts and the last ends."""
    frame, helpers = draws.frame, draws.frame.calls.helper_of(draws.first_calls)
    kinds = np.column_stack((helpers, draws.columns["mode"].values, draws.columns["texture"].values))
    starts = np.flatnonzero(np.diff(kinds, axis=0, prepend=ABSENT).any(axis=1))
    strings = frame.capture.trace.strings
    likes = [(strings[name] if 0 <= name < len(strings) else "", *rest) for name, *rest in kinds[starts].tolist()]
    return likes, [*starts.tolist(), len(kinds)]


def _by_likeness(a: Draws, b: Draws) -> np.ndarray:
    (left, left_starts), (right, right_starts) = _runs(a), _runs(b)
    matcher = difflib.SequenceMatcher(None, left[:_MOST_RUNS], right[:_MOST_RUNS], autojunk=False)
    cuts = [(i + step, j + step) for i, j, size in matcher.get_matching_blocks()[:-1] for step in range(size + 1)]
    cuts = [(0, 0), *cuts, (len(left), len(right))]
    edges = np.array([(left_starts[i], right_starts[j]) for i, j in cuts])
    sizes = np.diff(edges, axis=0)
    lines = sizes.max(axis=1)
    steps = (np.arange(lines.sum()) - np.repeat(np.cumsum(lines) - lines, lines))[:, None]
    return np.where(steps < np.repeat(sizes, lines, axis=0), np.repeat(edges[:-1], lines, axis=0) + steps, ABSENT)
