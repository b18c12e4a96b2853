"""A frame against the console's fixed limits, and the faults that a console would not get past."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from dcinspect.core.frame.frame import Frame
from dcinspect.core.gldc.events import FIRST_HARMLESS
from dcinspect.core.pvr2.registers import PARAMETER_BYTES
from dcinspect.core.words import plural, size_text


class Limit(NamedTuple):
    title: str
    counter: str
    used: int
    most: int
    detail: str

    @property
    def text(self) -> str:
        if self.counter.endswith("bytes"):
            return f"{size_text(self.used)} of {size_text(self.most)}"
        return f"{self.used:,} of {self.most:,} blocks"


def limits(frame: Frame) -> list[Limit]:
    """Scene memory is that of the frame's largest pass."""
    counters, last = frame.counters, frame.passes[-1]
    blocks, allocator = last.scene.usage.block_limit, last.memory.allocator
    return [
        Limit(title, counter, counters[counter], most, detail)
        for title, counter, most, detail in (
            ("Vertex buffer", "parameter_bytes", PARAMETER_BYTES, "Vertices past the end of the buffer are lost."),
            ("Tile bins", "overflow_blocks", blocks, "A console that runs out of blocks draws wrongly, or hangs."),
            ("Texture memory", "texture_bytes", allocator.size, "GLdc exits when an upload does not fit."),
        )
    ]


class Fault(NamedTuple):
    kind: str
    text: str
    call: int
    """Where it happens, by trace-wide number."""


def faults(frame: Frame) -> list[Fault]:
    """The first place where the real code would crash, and then the first overflow of each kind."""
    crashes, found = np.flatnonzero(frame.events.table["kind"] < FIRST_HARMLESS), []
    if count := frame.counters["crashes"]:
        event = frame.events[crashes[0]] if len(crashes) else None  # The log of events has a limit.
        where = f" at {event.call.name}: {event.message}" if event else "."
        more = f" There {'is' if count == 2 else 'are'} {plural(count - 1, 'more place')} like it." * (count > 1)
        call = event.call.index if event else frame.first_call
        found.append(Fault("crash", f"A console would crash or corrupt memory{where}{more}", call))
    for attribute, kind, text in (
        ("parameters_overflowed", "vertex overflow", "The vertex buffer overflows{}, so later triangles are lost."),
        ("blocks_overflowed", "bin overflow", "The tile bins overflow{}, so a console would draw wrongly or hang."),
    ):
        for render_pass in [each for each in frame.passes if getattr(each.scene.usage, attribute)][:1]:
            lost_from = render_pass.scene.usage.lost_from  # Tiles that ran out of blocks lose theirs earlier.
            record = min(lost_from.max() if kind == "vertex overflow" else lost_from.min(), len(render_pass.ta) - 1)
            where = "" if render_pass.target is None else f" in pass {render_pass.index}"
            found.append(Fault(kind, text.format(where), int(render_pass.record_call[record])))
    return found


def faulty_frames(frame: Frame, counters: Mapping[str, np.ndarray]) -> list[int]:
    """The frames that overflow or crash, among those counted. `frame` gives the limits."""
    if not counters:
        return []
    over = [counters[limit.counter] > limit.most for limit in limits(frame)]
    return np.flatnonzero(np.any([counters["crashes"] > 0, *over], axis=0)).tolist()
