"""Limits that a console has and emulators do not enforce."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from dcinspect.core.analysis.findings.evidence import events_of, pass_words
from dcinspect.core.analysis.findings.finding import ERROR, Fault, rule
from dcinspect.core.analysis.places import place
from dcinspect.core.frame.frame import Frame
from dcinspect.core.gldc.events import FIRST_HARMLESS, Event
from dcinspect.core.pvr2.registers import HEIGHT, PARAMETER_BYTES, TILE, WIDTH
from dcinspect.core.pvr2.triangles import Fate
from dcinspect.core.words import plural

_HAVE_THEIR_OWN_RULES = (Event.TEXTURE_MEMORY_FULL, Event.BAD_PRIMITIVE, Event.ODD_QUAD_STRIP)


@rule("vertex-buffer-overflow", ERROR)
def vertex_buffer_overflow(frame: Frame) -> Iterator[Fault]:
    """A scene's parameters do not fit GLdc's vertex buffer."""
    for render_pass in frame.passes:
        usage = render_pass.scene.usage
        if not usage.parameters_overflowed:
            continue
        first = usage.lost_from.max()  # Tiles that ran out of blocks lose theirs earlier.
        triangles = render_pass.scene.triangles
        lost = np.flatnonzero((triangles["records"][:, 2] >= first) & (triangles["fate"] == Fate.OVERFLOW))
        call = int(render_pass.record_call[min(first, len(render_pass.ta) - 1)])
        yield Fault(
            f"{pass_words(render_pass).capitalize()} needs {usage.parameter_bytes:,} bytes of a vertex buffer of"
            f" {PARAMETER_BYTES:,}. {place(frame.call(call))} crosses the limit,"
            f" and the {plural(len(lost), 'triangle')}"
            " from there on are lost.",
            "Send fewer triangles, or longer strips: a lone textured triangle takes 84 bytes, and six in a strip 204.",
            [call],
            triangles={render_pass.index: lost},
        )


@rule("tile-bin-overflow", ERROR)
def tile_bin_overflow(frame: Frame) -> Iterator[Fault]:
    """The tiles' lists run out of object pointer blocks."""
    for render_pass in frame.passes:
        usage = render_pass.scene.usage
        if not usage.blocks_overflowed:
            continue
        tiles = ((usage.extra_blocks > 0) & (usage.lost_from < len(render_pass.ta))).any(axis=0)
        pixels = tiles.repeat(TILE, axis=0).repeat(WIDTH // tiles.shape[1], axis=1)[:HEIGHT]
        yield Fault(
            f"{pass_words(render_pass).capitalize()} needs {usage.overflow_blocks:,} extra tile bin blocks of"
            f" {usage.block_limit:,}, so {plural(int(tiles.sum()), 'tile')} may draw wrongly, or the render may hang.",
            "Draw fewer large or overlapping polygons: each is listed in every tile of its bounding box.",
            render_pass.record_call[usage.first_lost_record :][:1],
            pixels={render_pass.index: pixels},
            fix={"opb_overflow": True},
        )


@rule("texture-memory-full", ERROR)
def texture_memory_full(frame: Frame) -> Iterator[Fault]:
    """An upload does not fit in texture memory, by size or by fragmentation."""
    for _, call, size, free in events_of(frame, Event.TEXTURE_MEMORY_FULL).tolist():
        if size <= free:
            cause, advice = (
                "in pieces that defragmenting cannot join",
                "Load the largest textures first, and free them together.",
            )
        else:
            cause, advice = "in all", "Use smaller, paletted or VQ textures, or free some first."
        message = f"An upload of {size:,} bytes finds {free:,} free {cause}, and GLdc exits."
        yield Fault(message, advice, [call], fix={"opb_overflow": False})


@rule("would-crash", ERROR)
def would_crash(frame: Frame) -> Iterator[Fault]:
    """The real code would stop or corrupt memory. What the frame shows after it is the model's own."""
    table = frame.events.table
    crashes = np.flatnonzero((table["kind"] < FIRST_HARMLESS) & ~np.isin(table["kind"], _HAVE_THEIR_OWN_RULES))
    for event in map(frame.events.__getitem__, crashes.tolist()):
        fix = {"oom_guard": True} if event.kind is Event.NO_RAM_FOR_CONVERSION else {}
        advice = f"Change what {event.call.name} is given, or leave it out: a console does not get past it safely."
        yield Fault(f"{event.call.name}: {event.message}", advice, [event.call.index], fix=fix)
