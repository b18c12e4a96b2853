"""Textures that are not what a draw expects when the PowerVR2 comes to sample them."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from dcinspect.core.analysis.findings.evidence import grouped, header_values, in_pass
from dcinspect.core.analysis.findings.finding import ERROR, WARNING, Fault, rule
from dcinspect.core.frame.frame import Frame
from dcinspect.core.gldc.journal import Change, MemoryChange
from dcinspect.core.gldc.textures import TextureObject
from dcinspect.core.pvr2 import header
from dcinspect.core.pvr2.registers import HEIGHT, WIDTH
from dcinspect.core.replay.runner import sampled_spans
from dcinspect.core.words import plural


def rejected_draws(frame: Frame) -> Iterator[tuple[TextureObject, np.ndarray]]:
    """Each texture whose upload had failed, with the submissions that it was bound for."""
    table = frame.submissions.table
    for render_pass in frame.passes:
        for texture in render_pass.memory.objects.values():
            if texture.rejection and texture.id:
                bound = (table["bound_texture"] == texture.id) & (table["call"] > texture.upload)
                if len(draws := np.flatnonzero(bound & in_pass(frame, render_pass.index))):
                    yield texture, draws


@rule("texture-rejected", ERROR)
def texture_rejected(frame: Frame) -> Iterator[Fault]:
    """A draw uses a texture whose upload failed."""
    for texture, draws in rejected_draws(frame):
        effect = "show whatever its memory held" if texture.address else "are untextured"
        yield Fault(
            f"GLdc refused the image of texture {texture.id} ({texture.rejection}), so draws with it {effect}.",
            "Upload RGB or RGBA pixels, with each side a power of two from 8 to 1024.",
            [texture.upload, *frame.submissions.table["first_call"][draws]],
            draws,
        )


def _users(frame: Frame, change: MemoryChange) -> np.ndarray:
    """A mask of the submissions that sample what a change touches."""
    if change.change is not Change.PALETTE:
        return (frame.submissions.table["texture"] == change.texture) & (change.texture != 0)
    formats, bank = header_values(frame, header.PIXEL_FORMAT), header_values(frame, header.PALETTE_BANK)
    size = np.select([formats == header.PALETTE4, formats == header.PALETTE8], [16, 256], 0)
    first = np.where(size == 256, bank >> 4 << 8, bank << 4)
    return (size > 0) & (first < change.address + change.size) & (change.address < first + size)


@rule("texture-changed-after-use", ERROR)
def texture_changed_after_use(frame: Frame) -> Iterator[Fault]:
    """A texture or palette is rewritten or freed after a draw of the same scene used it."""
    table, seen = frame.submissions.table, set()
    for change in frame.log.memory:
        if change.change is Change.RENDER or (change.render_pass, change.texture, change.change) in seen:
            continue
        earlier = in_pass(frame, change.render_pass) & (table["first_call"] < change.call)
        if earlier.any() and len(draws := np.flatnonzero(earlier & _users(frame, change))) and change.alters():
            seen.add((change.render_pass, change.texture, change.change))
            what = (
                "A palette is rewritten"
                if change.change is Change.PALETTE
                else f"Texture {change.texture} is {change.change.value}"
            )
            yield Fault(
                f"{what} after {plural(len(draws), 'draw')} of the same scene used it. The PowerVR2 samples at the"
                " swap, so they get whatever is there then.",
                "Change it before the frame's first draw with it, or use a second texture.",
                [change.call, *table["first_call"][draws]],
                draws,
            )


@rule("texture-reused-in-flight", WARNING)
def texture_reused_in_flight(frame: Frame) -> Iterator[Fault]:
    """Memory that the scene before still samples is rewritten."""
    writes = [change for change in frame.log.memory if change.change in (Change.UPLOAD, Change.MOVE)]
    number = frame.capture.trace.prologue + frame.number
    for index in sorted({change.render_pass for change in writes} - ({0} if number == 0 else set())):
        before = frame.log.scenes[index - 1] if index else frame.capture.replay.frame(number - 1).scenes[-1]
        starts, sizes = np.array(sampled_spans(before.ta), np.int64).reshape(-1, 2).T
        for change in (change for change in writes if change.render_pass == index):
            if ((starts < change.address + change.size) & (change.address < starts + sizes)).any() and change.alters():
                yield Fault(
                    f"Texture {change.texture} is {change.change.value} while the scene before may still be sampling"
                    " that memory, which can tear it.",
                    "Alternate between two textures, or let a frame pass before the memory is used again.",
                    [change.call],
                )


def _unfit(texture: TextureObject, row_pixels: int) -> str | None:
    if not texture.address:
        return "has no memory"
    if texture.format.paletted or texture.format.vq:
        return "is not 16-bit"
    if texture.format.twiddled:
        return "is twiddled, and the PowerVR2 writes plain rows"
    if texture.format.pixels != header.RGB565:
        return "is not RGB565, which is what the PowerVR2 writes"
    if row_pixels < WIDTH or row_pixels % 4:
        return f"is given rows of {row_pixels} pixels, for which KOS begins no scene"
    if texture.size < 2 * (row_pixels * (HEIGHT - 1) + WIDTH):
        return f"is too small for {HEIGHT} rows, so the render overwrites the memory after it"
    return (
        f"is {texture.width} wide, and the rows are written {row_pixels} apart" if texture.width != row_pixels else None
    )


@rule("render-target-unfit", ERROR)
def render_target_unfit(frame: Frame) -> Iterator[Fault]:
    """The target is twiddled, not RGB565, narrower than the screen, or too small for 480 rows."""
    for render_pass in frame.passes[:-1]:
        target, row_pixels, _ = render_pass.call.args
        if problem := _unfit(render_pass.memory[target], row_pixels):
            yield Fault(
                f"The render target, texture {target}, {problem}.",
                "Make it 1024x512 in GL_RGB565_KOS, and pass 1024 as the width: KOS always renders 640x480.",
                [render_pass.call.index],
            )


@rule("trilinear-one-pass", WARNING)
def trilinear_one_pass(frame: Frame) -> Iterator[Fault]:
    """A trilinear filter on a mipmapped texture, which darkens it."""
    table = frame.submissions.table
    trilinear = (header_values(frame, header.FILTER) >= header.TRILINEAR_A) & (
        header_values(frame, header.MIPMAPPED) == 1
    )
    for draws in grouped(np.flatnonzero(trilinear), table["texture"][trilinear]):
        yield Fault(
            f"Texture {table['texture'][draws[0]]} is filtered trilinearly, which needs two passes. GLdc sends one, so"
            " it is drawn dark or in bands.",
            "Use GL_LINEAR_MIPMAP_NEAREST.",
            table["first_call"][draws],
            draws,
        )
