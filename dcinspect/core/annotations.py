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


EDIT_ACTIONS = ("hide", "solo", "header")


@dataclass(frozen=True)
class Edit:
    """A what-if change to one draw of one frame: the strips whose first vertex came from a range of calls."""

    frame: int
    first_call: int
    """Counted from the frame's first call, as `last_call` is. Both are included."""
    last_call: int
    action: str
    """Hide the draw, show only it in its pass ("solo"), or set a field of its header."""
    field: str = ""
    value: int = 0


@dataclass(frozen=True)
class Annotations:
    frame: int = 0
    selection: Selection | None = None
    bookmarks: frozenset[int] = frozenset()
    notes: Mapping[int, str] = field(default_factory=dict)
    """Plain text, by frame."""
    edits: tuple[Edit, ...] = ()
