"""Render targets: which draws sample what a pass rendered, and which of its pixels a later pixel came from.

All of it goes by address, as the hardware does, so a target that overruns its texture is found in its neighbours too.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dcinspect.core.frame.frame import Frame
from dcinspect.core.frame.render_pass import RenderPass
from dcinspect.core.gldc.vram import Vram, Write
from dcinspect.core.pvr2 import header
from dcinspect.core.pvr2.header import CONTROL, ISP, TEXTURE, TSP, get
from dcinspect.core.pvr2.history import Fragment, Outcome
from dcinspect.core.pvr2.registers import WIDTH
from dcinspect.core.pvr2.scene import EVERYTHING, RenderOptions, Scene
from dcinspect.core.pvr2.texture import layout_of, texture_span
from dcinspect.core.pvr2.writeout import pack565

_PROBE_FIELDS = {
    header.LIST: header.OP,
    header.CLIP_MODE: header.CLIP_OFF,
    header.DEPTH_COMPARE: header.ALWAYS,
    header.FILTER: header.POINT,
    header.PIXEL_FORMAT: header.RGB565,
}


class PassId(NamedTuple):
    frame: int
    """Negative for a frame before a saved range."""
    index_in_frame: int


class Origin(NamedTuple):
    """A pixel of the pass that made a texel."""

    made_by: PassId
    pixel: tuple[int, int]


def id_of(render_pass: RenderPass) -> PassId:
    return PassId(render_pass.frame.number, render_pass.index)


def _maker(render_pass: RenderPass, write: Write) -> PassId | None:
    if write.content.rendered_by is None:
        return None
    frame, index = write.content.rendered_by
    return PassId(frame - render_pass.frame.capture.trace.prologue, index)


def makers_in(render_pass: RenderPass, address: int, size: int) -> list[PassId]:
    """The passes whose pixels lie in some memory as this pass renders, the latest last."""
    makers, waiting = set(), [(render_pass.vram, address, address + size)]
    while waiting:
        vram, start, stop = waiting.pop()
        for write in vram.writes_in(start, stop - start):
            if write.content.copied_from is not None:
                source, shift = write.content.copied_from[0], write.content.copied_from[1] - write.address
                waiting.append((source, max(start, write.start) + shift, min(stop, write.stop) + shift))
            makers.add(_maker(render_pass, write))
    return sorted(filter(None, makers))


def holds_targets(render_pass: RenderPass) -> bool:
    return any(write.content.holds_target for write in render_pass.vram.writes)


def samplers(frame: Frame) -> dict[PassId, list[int]]:
    """For each pass, of this frame or an earlier one, the submissions of this frame that sample what it rendered."""
    found: dict[PassId, list[int]] = {}
    for render_pass in filter(holds_targets, frame.passes):
        words = frame.header_words
        textured = (words[:, CONTROL] >= 0) & (get(header.TEXTURED, words[:, CONTROL]) == 1)
        draws = np.flatnonzero(textured & (frame.submissions.table["render_pass"] == render_pass.index))
        kinds, which = np.unique(words[draws][:, [TSP, TEXTURE]], axis=0, return_inverse=True)
        for kind, (tsp, texture) in enumerate(kinds.tolist()):
            for maker in makers_in(render_pass, *texture_span(tsp, texture)):
                found.setdefault(maker, []).extend(draws[which.ravel() == kind].tolist())
    return {maker: sorted(draws) for maker, draws in found.items()}


def origin_of(render_pass: RenderPass, x: int, y: int, options: RenderOptions = EVERYTHING) -> Origin | None:
    """Where the topmost render target that shows at a pixel got its texel. A filtered one gives its nearest."""
    if not holds_targets(render_pass):
        return None
    scene = render_pass.scene
    for fragment in reversed(scene.history(x, y, options)):
        if fragment.source is None or fragment.sample or fragment.fate not in (Outcome.DRAWN, Outcome.ALPHA):
            continue
        tsp, alpha = int(scene.ta[scene.triangles["header"][fragment.triangle], TSP]), fragment.source[3]
        shows = not _weighs_nothing(get(header.SOURCE_FACTOR, tsp), alpha)
        if shows and fragment.texel and (origin := _origin_of_texel(render_pass, fragment, x, y)):
            return origin
        if _weighs_nothing(get(header.DESTINATION_FACTOR, tsp), alpha):
            break
    return None


def _weighs_nothing(factor: int, alpha: int) -> bool:
    return factor == header.ZERO or (factor, alpha) in ((header.SRC_ALPHA, 0), (header.INV_SRC_ALPHA, 255))


def _origin_of_texel(render_pass: RenderPass, fragment: Fragment, x: int, y: int) -> Origin | None:
    scene = render_pass.scene
    layout = layout_of(*scene.ta[scene.triangles["header"][fragment.triangle], [TSP, TEXTURE]])
    if layout.paletted or layout.vq or not makers_in(render_pass, layout.address, layout.size):
        return None
    vram, address = render_pass.vram, sampled_address(scene, fragment.triangle, x, y)
    while found := _last_write(vram, address):
        write, offset = found
        if write.content.copied_from is None:
            maker, (down, across) = _maker(render_pass, write), divmod(offset // 2, WIDTH)
            return None if maker is None else Origin(maker, (across, down))
        vram, address = write.content.copied_from[0], write.content.copied_from[1] + offset
    return None


def _last_write(vram: Vram, address: int) -> tuple[Write, int] | None:
    """The write that a byte comes from, and the byte's place in its content."""
    for write in reversed(vram.writes_in(address, 1)):
        row, column = divmod(address - write.address, write.pitch)
        if column < write.row_bytes:
            return write, row * write.row_bytes + column
    return None


@dataclass(frozen=True)
class _NumberedMemory:
    """Memory in which each 16-bit texel holds 16 bits of its own number."""

    shift: int

    def read(self, address: int, size: int) -> np.ndarray:
        return (np.arange(address // 2, (address + size + 1) // 2) >> self.shift).astype("<u2").view(np.uint8)[:size]

    def version(self, address: int, size: int) -> _NumberedMemory:
        return self


def sampled_address(scene: Scene, triangle: int, x: int, y: int) -> int:
    """The address of the 16-bit texel that a triangle samples at one of its pixels.

    The renderer itself answers: it draws the triangle alone, point-sampled, over memory that holds addresses.
    """
    row = scene.triangles[triangle]
    ta = scene.ta[[row["header"], *row["records"]]].astype(np.int64)
    for field, value in _PROBE_FIELDS.items():
        ta[0, field.word] = ta[0, field.word] & ~header.bits(field, -1) | header.bits(field, value)
    ta[0, ISP] &= ~header.bits(header.CULL, -1)
    ta[1:, CONTROL] &= ~header.bits(header.END_OF_STRIP, 1)
    ta[-1, CONTROL] |= header.bits(header.END_OF_STRIP, 1)
    number = 0
    for shift in (0, 16):
        fragments = Scene(ta.astype(np.uint32), scene.registers, _NumberedMemory(shift)).history(x, y)
        texel = next((fragment.texel for fragment in fragments if fragment.texel), (0, 0, 0, 0))
        number |= int(pack565(np.array([[texel[:3]]], np.uint8), dither=False)[0, 0]) << shift
    return 2 * number
