"""Reads what glKosPrintStats and rlDcPrintStats printed in a console's log. Other lines and keys are skipped."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, field

from dcinspect.core.cache import MIB
from dcinspect.core.errors import InputError
from dcinspect.core.files import open_input
from dcinspect.core.progress import Progress, no_progress
from dcinspect.core.trace.lines import line_blocks

AVERAGE_STRIP = "average_strip_length"
_ONLY_WHEN_NOT_ZERO = {
    "strips": "strip_count",
    "avgLen": AVERAGE_STRIP,
    "patchE:hits": "patchE_hits",
    "patchE:fall": "patchE_fallbacks",
    "imm:begin": "immediate_begin_calls",
    "imm:end": "immediate_end_calls",
    "imm:vtx": "immediate_vertices",
}
KEYS = {
    "arr": "draw_arrays_calls",
    "elem": "draw_elements_calls",
    "submit": "submit_vertices_calls",
    "fast": "fast_path_hits",
    "miss": "fast_path_misses",
    "hdr": "headers_emitted",
    "dirty": "state_dirty_events",
    "vtx": "vertices_transformed",
    "tex": "texture_binds",
    "clip:tested": "clip_triangles_tested",
    "clip:all": "clip_all_visible",
    "clip:none": "clip_none_visible",
    "clip:partial": "clip_partial",
    "clip:edges": "clip_edges_generated",
    "scene:submits": "scene_list_submits",
    "scene:verts_in": "scene_vertices_in",
    "scene:hdrs": "scene_headers_seen",
    **_ONLY_WHEN_NOT_ZERO,
    "rlDC:flushes": "flushes",
    "rlDC:tex": "flush_texture",
    "rlDC:mode": "flush_mode",
    "rlDC:mtx": "flush_matrix",
    "rlDC:state": "flush_state",
    "rlDC:cap": "flush_capacity",
    "rlDC:expl": "flush_explicit",
    "rlDC:verts": "batched_vertices",
    "rlDC:unbinds_cancelled": "cancelled_unbinds",
}
"""Our counter for each printed key, which is qualified by the label before it."""
MAX_REPORTS = 250_000
_MAX_LINE_BYTES = 16 * MIB
_LINE = re.compile(rb"\[(?:GLdc F#(\d{1,10})|rlDC)\]([^\r\n]{0,1000})")
_LABEL_OR_PAIR = re.compile(r"\b(\w+)(?::|=(\d{1,10})\b)")


@dataclass
class Report:
    """One print of the counters, which total everything since the game last reset them."""

    line: int
    resets: int | None = None
    """GLdc's F# number, which counts resets and not frames. The batcher prints none."""
    values: dict[str, int] = field(default_factory=dict)


def read_reports(path: str | os.PathLike[str], progress: Progress = no_progress) -> list[Report]:
    reports: list[Report] = []
    with open_input(path) as file:
        line = 1
        for text in line_blocks(file, _MAX_LINE_BYTES, progress):
            position = 0
            for found in _LINE.finditer(text):
                line, position = line + text.count(b"\n", position, found.start()), found.start()
                _add(reports, line, int(found[1]) if found[1] else None, found[2].decode("ascii", "replace"))
            line += text.count(b"\n", position)
        if not reports:
            raise InputError("it has no [GLdc F#n] or [rlDC] line of counters in UTF-8 or ASCII text")
    for report in reports:
        if KEYS["scene:submits"] in report.values:  # The versions that print this line also print the optional ones.
            report.values = dict.fromkeys(_ONLY_WHEN_NOT_ZERO.values(), 0) | report.values
    return reports


def _add(reports: list[Report], line: int, resets: int | None, text: str) -> None:
    """A line joins the last report unless it repeats one of its counters or comes after a reset."""
    values, label = {}, "rlDC:" if resets is None else ""
    for name, number in _LABEL_OR_PAIR.findall(text):
        if not number:
            label = f"{name}:"
        elif label + name in KEYS:
            values[KEYS[label + name]] = int(number)
    if not values:
        return
    if not reports or reports[-1].values.keys() & values.keys() or len({resets, reports[-1].resets} - {None}) > 1:
        if len(reports) == MAX_REPORTS:
            raise InputError(f"it has more than {MAX_REPORTS:,} reports, which is the limit", place=f"line {line}")
        reports.append(Report(line))
    reports[-1].values |= values
    if resets is not None:
        reports[-1].resets = resets
