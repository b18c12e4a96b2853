"""One call of a trace as an object, made only when someone asks for it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from dcinspect.core.trace import op
from dcinspect.core.trace.arguments import describe, unpack
from dcinspect.core.trace.table import CALLS, CallSpec
from dcinspect.core.trace.trace import Chunk, Site, Trace

GROUP = np.dtype([("start", "i4"), ("stop", "i4"), ("depth", "i4"), ("name", "i4")])
"""A push and its pop: the calls from `start` up to `stop`, both included, and an index into the trace's strings."""


def groups_of(calls: Chunk) -> np.ndarray:
    """The push and pop pairs among some calls, by start. A group still open at their end stops there."""
    marks = np.flatnonzero((calls.ops == op.push) | (calls.ops == op.pop))
    pushes = calls.ops[marks] == op.push
    balance = np.cumsum(np.where(pushes, 1, -1))
    # A pop without a push closes a group of the frame before, and leaves the depth at 0.
    depth_after = balance - np.minimum(np.minimum.accumulate(balance), 0)
    levels = np.concatenate(([0], depth_after))[: len(marks)] - ~pushes
    order = np.argsort(levels, kind="stable")
    closed = np.flatnonzero(levels[order][:-1] == levels[order][1:])
    stops = np.full(len(marks), len(calls.ops) - 1)
    stops[order[closed]] = marks[order[closed + 1]]
    groups = np.empty(np.count_nonzero(pushes), GROUP)
    groups["start"], groups["stop"], groups["depth"] = marks[pushes], stops[pushes], levels[pushes]
    groups["name"] = calls.args[calls.starts[marks[pushes]]]
    return groups


@lru_cache(maxsize=4)
def _frame_groups(trace: Trace, frame: int) -> np.ndarray:
    return groups_of(trace.frame_calls(frame))


@dataclass(frozen=True)
class Call:
    trace: Trace
    index: int
    """Its number in the whole trace."""

    @cached_property
    def spec(self) -> CallSpec:
        chunk, position = self.trace.locate(self.index)
        return CALLS[chunk.ops[position]]

    @property
    def name(self) -> str:
        return self.spec.name

    @cached_property
    def args(self) -> tuple[Any, ...]:
        chunk, position = self.trace.locate(self.index)
        return unpack(self.spec, chunk.words(position), self.trace)

    @property
    def frame(self) -> int:
        """The frame that made it, as users number frames: negative in a prologue."""
        return self.trace.frame_of(self.index) - self.trace.prologue

    @cached_property
    def groups(self) -> tuple[str, ...]:
        """The labels and raylib functions around it, outermost first."""
        frame = self.trace.frame_of(self.index)
        if frame >= self.trace.frame_count:
            return ()
        groups, position = _frame_groups(self.trace, frame), self.index - self.trace.frame_starts[frame]
        names = groups["name"][(groups["start"] <= position) & (position <= groups["stop"])]
        return tuple(self.trace.strings[name] for name in names.tolist() if 0 <= name < len(self.trace.strings))

    @property
    def helper(self) -> str | None:
        """The raylib function around it, such as DrawText."""
        return self.groups[-1] if self.groups else None

    @property
    def source(self) -> Site | None:
        """Where the program made it, if that was recorded."""
        chunk, position = self.trace.locate(self.index)
        number = int(chunk.sites[position]) if len(chunk.sites) else 0
        return self.trace.sites[number - 1] if 1 <= number <= len(self.trace.sites) else None

    def __str__(self) -> str:
        return f"{self.name}({', '.join(map(describe, self.spec.parameters, self.args))})"

    def __repr__(self) -> str:
        return f"<call {self.index}: {self}>"
