"""What the driver logs during one frame, beside the kernel's tables."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from dcinspect.core.gldc.events import Event, note, raise_error
from dcinspect.core.gldc.fog import FogRegisters
from dcinspect.core.jit import Record


class Change(Enum):
    UPLOAD = "uploaded"
    FREE = "freed"
    MOVE = "moved"
    PALETTE = "given a palette"
    RENDER = "rendered to"


class MemoryChange(NamedTuple):
    """Texture memory, or for a palette the entries, that a call wrote or gave up."""

    call: int
    render_pass: int
    change: Change
    texture: int
    address: int
    size: int
    alters: Callable[[], bool]
    """Whether it may have changed what was there. Uploading the same image again does not."""


class FogStep(Enum):
    WRITTEN = "written at once"
    QUEUED = "queued"
    APPLIED = "applied"
    LOST = "replaced before its scene"


class FogEntry(NamedTuple):
    """A step in the life of a fog request, which may have been made in an earlier frame."""

    step: FogStep
    request: int
    """The call that made the request."""
    call: int
    """The call at which the step happened."""
    render_pass: int
    before: FogRegisters
    after: FogRegisters


@dataclass
class Journal:
    context: Record
    error_details: dict[int, str] = field(default_factory=dict)
    """By row of the errors table."""
    memory: list[MemoryChange] = field(default_factory=list)
    fog: list[FogEntry] = field(default_factory=list)
    leaked_bytes: int = 0
    routed_calls: set[int] = field(default_factory=set)
    """The DrawMesh calls that opaque routing took."""

    @property
    def call(self) -> int:
        return self.context.call

    @property
    def render_pass(self) -> int:
        return self.context.logged.passes

    def error(self, code: int, detail: str) -> None:
        self.error_details[self.context.logged.errors] = detail
        raise_error(self.context, code)

    def note(self, kind: Event, first: int = 0, second: int = 0) -> None:
        note(self.context, kind, first, second)

    def changed(self, change: Change, texture: int, address: int, size: int, alters: Callable[[], bool]) -> None:
        self.memory.append(MemoryChange(self.call, self.render_pass, change, texture, address, size, alters))

    def fog_step(self, step: FogStep, request: int, before: FogRegisters, after: FogRegisters) -> None:
        self.fog.append(FogEntry(step, request, self.call, self.render_pass, before, after))
