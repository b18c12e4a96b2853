"""What a capture saves beside its trace: switches and annotations, to and from JSON."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from typing import Any, NamedTuple

from dcinspect.core.annotations import EDIT_ACTIONS, Annotations, Edit, Selection
from dcinspect.core.errors import InputError
from dcinspect.core.switches import SWITCHES, Switches
from dcinspect.core.trace.documents import NEWER, expect, whole
from dcinspect.core.trace.trace import Trace


@dataclass(frozen=True)
class SavedCapture:
    trace: Trace
    switches: Switches
    assumed_profile: bool = False
    annotations: Annotations = field(default_factory=Annotations)


def switches_to_json(switches: Switches) -> dict[str, Any]:
    return {
        "profile": switches.profile,
        "on": {name: switches[name] for name in SWITCHES},
        "free_ram": switches.free_ram,
    }


def switches_from_json(value: Any) -> Switches:
    """A switch that came after the file was saved is as the profile has it."""
    saved = expect(value, dict, "switches")
    states = {name: expect(state, bool, "a switch") for name, state in expect(saved.get("on"), dict, "on").items()}
    for name in states.keys() - SWITCHES.keys():
        if states.pop(name):
            raise InputError(f"it uses the switch {name[:60]!r}, {NEWER}")
    free_ram = saved.get("free_ram")
    return replace(
        Switches.of(expect(saved.get("profile"), str, "the profile"), states),
        free_ram=None if free_ram is None else whole(free_ram, "free_ram", 1 << 63),
    )


def _selection_to_json(selection: Selection) -> dict[str, Any]:
    pixel = selection.pixel and [int(part) for part in selection.pixel]
    return {"call": int(selection.call), "ordinal": int(selection.ordinal), "pixel": pixel}


def _selection_from_json(value: Any, frames: int) -> Selection:
    saved = expect(value, dict, "the selection")
    call, ordinal = (whole(saved.get(name), f"the selection's {name}", 1 << 31) for name in ("call", "ordinal"))
    if saved.get("pixel") is None:
        return Selection(call, ordinal)
    x, y = (whole(part, "the selection's pixel", 1 << 16) for part in _pair(saved["pixel"], "the selection's pixel"))
    return Selection(call, ordinal, (x, y))


def _notes_from_json(value: Any, frames: int) -> dict[int, str]:
    pairs = (_pair(note, "a note") for note in expect(value, list, "notes"))
    return {whole(frame, "a note's frame", frames): expect(text, str, "a note's text") for frame, text in pairs}


def _edit_from_json(value: Any, frames: int) -> Edit:
    from dcinspect.core.pvr2.header import BY_NAME

    saved = expect(value, dict, "an edit")
    action, name = (expect(saved.get(key), str, f"an edit's {key}") for key in ("action", "field"))
    if action not in EDIT_ACTIONS or (action == "header" and name not in BY_NAME):
        raise InputError(f"it holds an edit to {action[:30]!r} {name[:30]!r}, {NEWER}")
    frame = whole(saved.get("frame"), "an edit's frame", frames)
    first, last, number = (
        whole(saved.get(key), f"an edit's {key}", 1 << 31) for key in ("first_call", "last_call", "value")
    )
    return Edit(frame, first, last, action, name, number)


def _pair(value: Any, what: str) -> list[Any]:
    if len(expect(value, list, what)) != 2:
        raise InputError(f"{what} must have two elements")
    return value


class _Field(NamedTuple):
    to_json: Callable[[Any], Any]
    from_json: Callable[[Any, int], Any]
    """Takes the JSON and the number of frames."""


_ANNOTATIONS = {
    "frame": _Field(int, lambda value, frames: whole(value, "the current frame", frames)),
    "selection": _Field(_selection_to_json, _selection_from_json),
    "bookmarks": _Field(
        lambda bookmarks: sorted(map(int, bookmarks)),
        lambda value, frames: frozenset(whole(each, "a bookmark", frames) for each in expect(value, list, "bookmarks")),
    ),
    "notes": _Field(lambda notes: [[int(frame), text] for frame, text in sorted(notes.items())], _notes_from_json),
    "edits": _Field(
        lambda edits: [asdict(edit) for edit in edits],
        lambda value, frames: tuple(_edit_from_json(edit, frames) for edit in expect(value, list, "edits")),
    ),
}
"""An entry for each field of `Annotations`. An empty field is not written, so a new one needs no new version: a file
that uses it is refused by older releases, and any other still opens in them."""


def annotations_to_json(annotations: Annotations) -> dict[str, Any]:
    return {name: entry.to_json(value) for name, entry in _ANNOTATIONS.items() if (value := getattr(annotations, name))}


def annotations_from_json(value: Any, frames: int) -> Annotations:
    saved = expect(value, dict, "annotations")
    if unknown := saved.keys() - _ANNOTATIONS.keys():
        raise InputError(f"it holds {min(unknown)[:60]!r}, {NEWER}")
    return Annotations(**{name: _ANNOTATIONS[name].from_json(item, frames) for name, item in saved.items()})
