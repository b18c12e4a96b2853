"""A user's what-if edits, made to a scene's stream just before the PowerVR2 gets it."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from dcinspect.core.annotations import Edit
from dcinspect.core.gldc.context import USER_CLIP_FLAG
from dcinspect.core.pvr2 import header
from dcinspect.core.pvr2.registers import Registers
from dcinspect.core.pvr2.ta import LISTS, parse

_NO_ORIGIN = (-1, -1, 0)


def vertex_mask(ta: np.ndarray) -> np.ndarray:
    return header.get(header.TYPE, ta[:, header.CONTROL]) == header.VERTEX


def first_calls(ta: np.ndarray, record_calls: np.ndarray, strips: np.ndarray) -> np.ndarray:
    """For each strip, the call that made its first vertex."""
    return np.minimum.reduceat(np.where(vertex_mask(ta), record_calls, np.iinfo(np.int32).max), strips["first"])


def _differs_from_previous(rows: np.ndarray) -> np.ndarray:
    return np.concatenate([np.ones(min(len(rows), 1), bool), (rows[1:] != rows[:-1]).any(axis=1)])


def edited_stream(
    ta: np.ndarray, origins: np.ndarray, registers: Registers, edits: Sequence[Edit], first_call: int
) -> tuple[np.ndarray, np.ndarray]:
    """The records and their origins after the edits. A scene that they do not touch comes back as it is.

    The stream is written anew from its strips, so an edited header reaches only the edited draw, and a draw whose
    list was edited moves to that list.
    """
    strips = parse(ta, registers).strips
    strips = strips[strips["header"] >= 0]
    calls = first_calls(ta, origins["call"], strips) - first_call
    chosen = [(edit, (edit.first_call <= calls) & (calls <= edit.last_call)) for edit in edits]
    chosen = [(edit, mask) for edit, mask in chosen if mask.any()]
    if not chosen:
        return ta, origins
    headers, hidden, solo = ta[strips["header"]], np.zeros(len(strips), bool), np.zeros(len(strips), bool)
    for edit, mask in chosen:
        if edit.action == "header":
            field = header.BY_NAME[edit.field]
            others = 0xFFFFFFFF ^ header.bits(field, -1)
            headers[mask, field.word] = headers[mask, field.word] & others | header.bits(field, edit.value)
        else:
            (hidden if edit.action == "hide" else solo)[mask] = True
    shown = ~hidden & (solo if solo.any() else True)
    shown &= header.get(header.TYPE, headers[:, header.CONTROL]) == header.POLYGON
    lists = header.get(header.LIST, headers[:, header.CONTROL])
    parts = [
        _write_list(ta, origins, strips[mask], headers[mask]) for kind in LISTS for mask in [shown & (lists == kind)]
    ]
    return np.concatenate([part[0] for part in parts]), np.concatenate([part[1] for part in parts]).view(origins.dtype)


def _write_list(
    ta: np.ndarray, origins: np.ndarray, strips: np.ndarray, headers: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each strip's vertices, after its clip record and its header where those are new, and then the end of the list."""
    needs_clip = _differs_from_previous(strips["clip"])
    needs_header = _differs_from_previous(np.column_stack([headers, strips["header"]]))
    counts = strips["vertex_count"].astype(np.int64)
    starts = np.cumsum(counts + needs_clip + needs_header) - counts
    length = int(starts[-1] + counts[-1]) + 1 if len(strips) else 1
    records, sources = np.zeros((length, 8), np.uint32), np.full(length, -1)

    vertices = np.flatnonzero(vertex_mask(ta))
    within = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
    places = np.repeat(starts, counts) + within
    sources[places] = vertices[np.repeat(np.searchsorted(vertices, strips["first"]), counts) + within]
    records[places] = ta[sources[places]]
    records[starts + counts - 1, header.CONTROL] |= header.bits(header.END_OF_STRIP, 1)
    records[starts[needs_header] - 1] = headers[needs_header]
    sources[starts[needs_header] - 1] = strips["header"][needs_header]
    clips = (starts - needs_header - 1)[needs_clip]
    records[clips, header.CONTROL], records[clips, 4:] = USER_CLIP_FLAG, strips["clip"][needs_clip]

    kept = origins[sources]
    kept[sources < 0] = _NO_ORIGIN
    return records, kept
