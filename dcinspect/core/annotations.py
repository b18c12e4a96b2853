"""What a user adds to a trace, and a capture saves with it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Selection:
    """A primitive, named by the call that made it so that the name outlives a change of switches."""

    call: int
    """The call that made its first vertex, counted from the frame's first call."""
    ordinal: int = 0
    """Which of that call's triangles."""
    pixel: tuple[int, int] | None = None
    """Where it was clicked, if it was."""


@dataclass(frozen=True)
class Annotations:
    frame: int = 0
    selection: Selection | None = None
    bookmarks: frozenset[int] = frozenset()
    notes: Mapping[int, str] = field(default_factory=dict)
    """Plain text, by frame."""
