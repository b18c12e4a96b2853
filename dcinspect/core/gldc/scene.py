"""Sending a scene to the tile accelerator (flush.c, and `SceneListSubmit` in sh4.c): near clipping and the divide.

The walk looks only at flags, so it treats a malformed list as GLdc does: a header can become a triangle's corner.
"""

from typing import Any

import numpy as np

from dcinspect.core.gldc.context import LAST_VERTEX_FLAG, USER_CLIP_FLAG, VERTEX_FLAG
from dcinspect.core.gldc.events import Event, note
from dcinspect.core.gldc.poly_header import HARDWARE_LISTS
from dcinspect.core.gldc.state import append_clip_records
from dcinspect.core.jit import Record, inlined, inner, kernel
from dcinspect.core.layout import ONE, ZERO, as_word, channels, f32, pack_argb, truncate, unsigned
from dcinspect.core.pvr2 import header

_BLANK_HEADER = 0x80840012
_NUDGE, _LEAST_Z, _FLAT_OFFSET = f32(1e-6), np.finfo(np.float32).eps, f32(1.0001)
_KOS_ORDER = (0, 2, 1)
"""KOS closes the lists that were not opened in the hardware's order: OP, TR, PT."""
_ALL_VISIBLE = 7
_EDGE_01, _EDGE_12, _EDGE_20 = 3, 4, 5
_END = -1
_PIECES = np.array(
    [
        [_END, _END, _END, _END, _END, _END],
        [0, _EDGE_01, _EDGE_20, _EDGE_20, _END, _END],
        [_EDGE_01, 1, _EDGE_12, _END, _END, _END],
        [0, 1, _EDGE_20, 1, _EDGE_12, _END],
        [_EDGE_12, _EDGE_20, 2, _END, _END, _END],
        [0, _EDGE_01, 2, _EDGE_12, 2, _END],
        [_EDGE_01, 1, _EDGE_20, 1, 2, _END],
    ]
)
"""For each set of visible corners, the corners and edge points sent. The last of each row is queued."""


@inner
def _slot(context: Record, origin: Record, clipped: bool) -> Record:
    """The next record of the stream, with its provenance filled in."""
    position = context.logged.sent
    context.logged.sent += 1
    sent = context.sent_origins[position]
    sent.call, sent.submission, sent.clipped = origin.call, origin.submission, clipped
    return context.sent[position]


@inlined
def _copy(out: Record, record: Record) -> None:
    out.flag, out.x, out.y, out.z = record.flag, record.x, record.y, record.z
    out.u, out.v, out.argb, out.w = record.u, record.v, record.argb, record.w


@inner
def _inverse(value: Any) -> Any:
    return ONE / np.sqrt(value * value)


@inlined
def _divide(vertex: Record) -> None:
    """A w of exactly 1 is taken as an orthographic view, whose depth comes from z."""
    scale = _inverse(vertex.w)
    vertex.x, vertex.y = vertex.x * scale, vertex.y * scale
    vertex.z = _inverse(_FLAT_OFFSET + vertex.z) if vertex.w == ONE else scale


@inner
def _edge_point(out: Record, a: Record, b: Record, nudged: bool) -> None:
    """Where the edge from a to b meets the near plane."""
    distance = a.w + a.z
    span = (b.w + b.z) - distance
    t = abs(distance) / abs(span) + (_NUDGE if span > ZERO else -_NUDGE) if nudged else abs(distance) * _inverse(span)
    rest = ONE - t
    z = rest * a.z + t * b.z
    out.x, out.y, out.z = rest * a.x + t * b.x, rest * a.y + t * b.y, _LEAST_Z if z < _LEAST_Z else z
    out.u, out.v, out.w = rest * a.u + t * b.u, rest * a.v + t * b.v, rest * a.w + t * b.w
    first, second = channels(a.argb), channels(b.argb)
    out.argb = pack_argb(
        truncate(rest * first[0] + t * second[0]),
        truncate(rest * first[1] + t * second[1]),
        truncate(rest * first[2] + t * second[2]),
        truncate(rest * first[3] + t * second[3]),
    )


@inner
def _send_cut_triangle(context: Record, records: np.ndarray, origins: np.ndarray, first: int, visible: int) -> None:
    context.counters.clip_partial += 1
    context.counters.clip_edges_generated += 2
    for step in range(_PIECES.shape[1] - 1):
        piece = _PIECES[visible, step]
        if piece == _END:
            break
        corner, other = first + piece % 3, first + (piece + 1) % 3
        out = _slot(context, origins[other if records[corner].flag < VERTEX_FLAG else corner], piece >= _EDGE_01)
        if piece < _EDGE_01:
            _copy(out, records[corner])
            if piece == 2 and visible == 0b101:
                out.flag = VERTEX_FLAG
        else:
            _edge_point(out, records[corner], records[other], context.switches.clip_edge)
            stands_for_third = piece == _EDGE_12 and _PIECES[visible, step + 1] == _END
            out.flag = records[first + 2].flag if stands_for_third else VERTEX_FLAG
        _divide(out)


@inner
def _send_header(context: Record, record: Record, origin: Record, queued: bool) -> None:
    """GLdc holds one vertex back to set its flag later. Here it is sent at once, so a header must go before it."""
    context.counters.scene_headers_seen += 1
    out = _slot(context, origin, False)
    if queued:
        before = context.logged.sent - 2
        held, held_origin = context.sent[before], context.sent_origins[before]
        context.logged.sent -= 1
        _copy(_slot(context, held_origin, held_origin.clipped != 0), held)
        held_origin.call, held_origin.submission, held_origin.clipped = origin.call, origin.submission, False
        out = held
    _copy(out, record)
    if record.flag == USER_CLIP_FLAG:
        clip = context.state.user_clip
        clip[0], clip[1], clip[2], clip[3] = as_word(record.u), as_word(record.v), record.argb, as_word(record.w)


@inlined
def _send_whole_strips(context: Record, records: np.ndarray, origins: np.ndarray, first: int) -> int:
    """Send the well-formed strips from `first` on that the near plane leaves whole, and return where they end."""
    shift, end, strips = context.logged.sent - first, first, 0
    for index in range(first, len(records)):
        record, origin = records[unsigned(index)], origins[unsigned(index)]
        ends_strip = record.flag == LAST_VERTEX_FLAG
        if record.flag < VERTEX_FLAG or not record.z >= -record.w or (ends_strip and index < end + 2):
            break
        out, sent = context.sent[unsigned(index + shift)], context.sent_origins[unsigned(index + shift)]
        _copy(out, record)
        _divide(out)
        sent.call, sent.submission, sent.clipped = origin.call, origin.submission, False
        end, strips = index + 1 if ends_strip else end, strips + ends_strip
    context.logged.sent = end + shift
    context.counters.clip_triangles_tested += end - first - 2 * strips
    context.counters.clip_all_visible += end - first - 2 * strips
    return end


@inner
def _send_list(context: Record, records: np.ndarray, origins: np.ndarray) -> None:
    """A list's very last record is sent only as the second of a strip's last two."""
    counters, count = context.counters, len(records)
    counters.scene_list_submits += 1
    counters.scene_vertices_in += count
    index, visible, queued = 0, 0, False
    while index < count - 1:
        if not queued:
            index = _send_whole_strips(context, records, origins, index)
            if index >= count - 1:
                break
        a, b = records[index], records[index + 1]
        if a.flag < VERTEX_FLAG:
            _send_header(context, a, origins[index], queued)
            index, visible = index + 1, 0
            continue
        trailing = b.flag == LAST_VERTEX_FLAG or index == count - 2 or records[index + 2].flag < VERTEX_FLAG
        if trailing:
            whole, ends = 2 if visible == _ALL_VISIBLE else 0, visible != _ALL_VISIBLE
            visible = 0
        else:
            c = records[index + 2]
            visible = (a.z >= -a.w) | (b.z >= -b.w) << 1 | (c.z >= -c.w) << 2
            whole, ends = 1 if visible == _ALL_VISIBLE else 0, visible == 0
            counters.clip_triangles_tested += 1
            counters.clip_all_visible += whole
            counters.clip_none_visible += ends
        if queued and ends:
            context.sent[context.logged.sent - 1].flag = LAST_VERTEX_FLAG
        for corner in range(whole):
            out = _slot(context, origins[index + corner], False)
            _copy(out, records[index + corner])
            _divide(out)
            if corner:
                out.flag = LAST_VERTEX_FLAG
        if 0 < visible < _ALL_VISIBLE:
            _send_cut_triangle(context, records, origins, index, visible)
        index, queued = index + 1 + trailing, visible != 0
    if queued:
        context.sent[context.logged.sent - 1].flag = LAST_VERTEX_FLAG


@inner
def _close_list(context: Record, target: int, blank_headers: int) -> None:
    """KOS ends a list with a blank header and 32 zero bytes."""
    for index in range(blank_headers + 1):
        out, origin = context.sent[context.logged.sent], context.sent_origins[context.logged.sent]
        out.flag = _BLANK_HEADER | header.bits(header.LIST, HARDWARE_LISTS[target]) if index < blank_headers else 0
        out.x = out.y = out.z = out.u = out.v = out.w = ZERO
        out.argb, origin.call, origin.submission, origin.clipped = 0, -1, -1, False
        context.logged.sent += 1


@inner
def _count_triangles(context: Record) -> None:
    in_strip = triangles = 0
    for index in range(context.logged.sent):
        flag = context.sent[index].flag
        triangles += flag >= VERTEX_FLAG and in_strip >= 2
        in_strip = 0 if flag == LAST_VERTEX_FLAG or flag == 0 else in_strip + (flag == VERTEX_FLAG)
    context.counters.triangles += triangles


@kernel
def send_scene(contexts: np.ndarray) -> int:
    """Write the scene's stream to `sent`, start the next scene's lists, and return the stream's length."""
    context = contexts[0]
    lengths = context.state.list_lengths
    context.logged.sent = 0
    for target in range(3):
        count = lengths[target]
        if count >= 4:
            _send_list(context, context.lists[target][:count], context.list_origins[target])
        elif count and context.list_origins[target, count - 1].submission >= 0:
            note(context, Event.SHORT_LIST, context.list_origins[target, count - 1].submission, count)
        if count > 2:
            _close_list(context, target, 1)
    for target in _KOS_ORDER:
        if lengths[target] <= 2:
            _close_list(context, target, 2)
        lengths[target] = 0
    _count_triangles(context)
    context.logged.passes += 1
    append_clip_records(context)
    return context.logged.sent
