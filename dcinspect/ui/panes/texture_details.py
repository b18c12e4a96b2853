"""What the Textures pane shows of one texture. It runs on the worker."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from dcinspect.core.analysis.targets import makers_in
from dcinspect.core.analysis.texture_pictures import palette_of
from dcinspect.core.frame.texture import Texture
from dcinspect.core.pvr2 import header
from dcinspect.core.words import plural, size_text
from dcinspect.ui.panes.primitive import call_text
from dcinspect.ui.widgets.draw_table import Draws
from dcinspect.ui.widgets.report import Report, Span, Text

PALETTE = "Palette"
_ENTRY_FORMATS = {header.PALETTE_ARGB8888: "ARGB8888"}


class Details(NamedTuple):
    texture: Texture
    pictures: dict[str, np.ndarray]
    """Its mip levels and its palette, by name."""
    source: np.ndarray | None
    report: Report
    draws: Draws


def sides(width: int, height: int) -> str:
    return f"{width}\N{MULTIPLICATION SIGN}{height}"


def card_lines(texture: Texture) -> list[str]:
    if not texture.address:
        return [f"Texture {texture.id}", "refused" if texture.stored.rejection else "no memory"]
    pixels = header.value_name(header.PIXEL_FORMAT, texture.stored.format.pixels) + " VQ" * texture.stored.format.vq
    return [f"Texture {texture.id}", pixels, f"{sides(texture.width, texture.height)}, {size_text(texture.size)}"]


def describe(texture: Texture) -> Details:
    frame, levels, source = texture.render_pass.frame, texture.levels(), texture.source()
    pictures = {f"Level {number}: {sides(*level.shape[1::-1])}": level for number, level in enumerate(levels)}
    report, facts = Report(), list[tuple[str, Text]]()
    if texture.stored.rejection:
        facts.append(("Refused", Span(texture.stored.rejection, warning=True)))
    facts += _stored_facts(texture, len(levels)) if levels else [("Memory", "none")]
    if texture.upload is not None:
        facts.append(("Upload", call_text(texture.upload, frame)))
    for made_in, index in makers_in(texture.render_pass, texture.address, texture.size)[-1:]:
        when = "" if made_in == frame.number else f" of frame {made_in}" if made_in >= 0 else ", before frame 0"
        facts.append(("Rendered", f"by pass {index}{when}"))
    if palette := palette_of(texture):
        (layout, entries), kind = palette, texture.render_pass.registers.palette_format
        name = _ENTRY_FORMATS.get(kind) or header.value_name(header.PIXEL_FORMAT, kind)
        facts.append(
            ("Palette", f"{name}, entries {layout.first_entry} to {layout.first_entry + entries.size // 4 - 1}")
        )
        pictures[PALETTE] = entries
    used = np.flatnonzero(frame.submissions.table["bound_texture"] == texture.id).tolist() if texture.id else []
    report.facts(facts + ([] if used else [("Used by", "no draw of this frame")]))
    return Details(texture, pictures, source, report, [(frame, draw) for draw in used])


def _stored_facts(texture: Texture, levels: int) -> list[tuple[str, Text]]:
    stored = texture.stored
    mipmaps: Text = plural(levels, "level") if levels > 1 else "none"
    if levels == 1 and stored.levels > 1:
        given = f"{stored.levels.bit_count()} of {plural(stored.level_count, 'level')}"
        mipmaps = Span(f"only {given}, so they are not used", warning=True)
    place = Span(f"{size_text(texture.size)} at 0x{texture.address:06X}", tip=f"{texture.size:,} bytes")
    return [
        ("Format", texture.format),
        ("Size", [f"{sides(texture.width, texture.height)}, ", place]),
        ("Mipmaps", mipmaps),
    ]
