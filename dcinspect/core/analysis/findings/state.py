"""Calls that fail, that GLdc drops, or that it can only approximate."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from dcinspect.core.analysis.findings.evidence import events_of, grouped, in_pass
from dcinspect.core.analysis.findings.finding import WARNING, Fault, rule
from dcinspect.core.analysis.findings.textures import rejected_draws
from dcinspect.core.frame.frame import Frame
from dcinspect.core.gldc.context import USER_CLIP_FLAG
from dcinspect.core.gldc.events import Event
from dcinspect.core.gldc.state import SCISSOR_TEST
from dcinspect.core.pvr2 import header
from dcinspect.core.pvr2.registers import HEIGHT, TILE, WIDTH
from dcinspect.core.trace import op

_FORK_ONLY = (
    op.glKosQueueFogTableLinear, op.glKosQueueFogTableFlat, op.glKosFlushToTexture, op.dcMeshUploadSafe,
    op.dcMeshRecenterGeometry,
)  # fmt: skip
_FAR_SIDES = np.array([0, 0, 1, 1])
_INSTEAD = {
    "ColorMask": ("they write every channel", "Blend with GL_ZERO and GL_ONE to write only depth."),
    "PolygonOffset": ("they get no depth offset", "Move the geometry a little toward the camera."),
    "BlendFunc": ("the factor that has no mapping becomes ONE", "Use a factor that the PowerVR2 has on that side."),
    "Mode": ("they are filled", "Draw the edges as lines."),
}


@rule("ignored-call", WARNING)
def ignored_call(frame: Frame) -> Iterator[Fault]:
    """A call that GLdc drops would have changed later draws."""
    table = frame.submissions.table
    affected = np.flatnonzero(table["ignored_call"] >= 0)
    for draws in grouped(affected, table["ignored_call"][affected]):
        call = frame.call(table["ignored_call"][draws[0]])
        effect, advice = next(
            (words for ending, words in _INSTEAD.items() if call.name.endswith(ending)), _INSTEAD["BlendFunc"]
        )
        yield Fault(f"GLdc ignores {call} for the draws after it: {effect}.", advice, [call.index], draws)
    if len(clears := events_of(frame, Event.CLEAR_AFTER_DRAW)):
        yield Fault(
            "A clear after a draw erases nothing: it only sets the background of the whole scene.",
            "Clear once, before drawing. To reset depth, draw a far quad with GL_ALWAYS.",
            clears["call"],
        )


@rule("unsupported-call", WARNING)
def unsupported_call(frame: Frame) -> Iterator[Fault]:
    """A call that this profile does not have."""
    ops = frame.calls.chunk.ops
    for call in map(frame.calls.__getitem__, np.flatnonzero(ops == op.dcUnsupported).tolist()):
        message = f"The program uses what GLdc lacks or does otherwise: {call.args[0]}."
        yield Fault(
            message, "This frame may lack its effect. A port must do without it, or do it another way.", [call.index]
        )
    for opcode in _FORK_ONLY if frame.capture.switches.profile == "stock" else ():
        if len(positions := np.flatnonzero(ops == opcode)):
            message = f"Only the fork has {frame.calls[positions[0]].name}. It is replayed, but stock would not link."
            yield Fault(message, "Build on the fork, or do without it.", frame.first_call + positions)


@rule("gl-error", WARNING)
def gl_error(frame: Frame) -> Iterator[Fault]:
    """A GL error that no other finding covers."""
    covered = {texture.upload for texture, _ in rejected_draws(frame)} if frame.gl_errors else set()
    for error in frame.gl_errors:
        if error.call.index not in covered:
            cause = (
                f"{error.call.name} raises {error.name}: {error.detail}."
                if error.detail
                else f"{error.call} raises {error.name}."
            )
            yield Fault(
                cause, "GLdc does not do what the call asks. Change its arguments, or leave it out.", [error.call.index]
            )


@rule("scissor-snapped", WARNING)
def scissor_snapped(frame: Frame) -> Iterator[Fault]:
    """A scissor rectangle is not on 32-pixel tiles, or is left over from an earlier scene."""
    table = frame.submissions.table
    for render_pass in frame.passes:
        scissored = np.flatnonzero(in_pass(frame, render_pass.index) & (table["caps"] & SCISSOR_TEST != 0))
        for draws in grouped(scissored, table["scissor_call"][scissored]):
            strips = render_pass.scene.strips
            own = strips[np.isin(render_pass.record_submission[strips["last"]], draws) & (strips["header"] >= 0)]
            if not len(own):
                continue
            x, y, width, height = table["scissor"][draws[0]].tolist()
            asked = np.clip((x, HEIGHT - y - height, x + width, HEIGHT - y), 0, (WIDTH, HEIGHT) * 2).tolist()
            got = np.minimum((own["clip"][0].astype(int) + _FAR_SIDES) * TILE, (WIDTH, HEIGHT) * 2).tolist()
            calls = [table["scissor_call"][draws[0]], table["first_call"][draws[0]]]
            if not (render_pass.ta[: own["first"][0], header.CONTROL] == USER_CLIP_FLAG).any():
                yield Fault(
                    f"This scene sends no scissor rectangle, so it is clipped to {_area(got)}, which is left over from"
                    " before. GLdc sends one only when it changes while the test is on.",
                    "Enable the test first, and set another rectangle before the one that you want.",
                    calls,
                    draws,
                )
            elif got != asked:
                yield Fault(
                    f"The scissor asks for {_area(asked)}, and the PowerVR2 clips to whole tiles: {_area(got)}.",
                    f"Put its edges on multiples of {TILE}, or clip the geometry yourself.",
                    calls,
                    draws,
                )


def _area(edges: list[int]) -> str:
    left, top, right, bottom = edges
    return f"{max(right - left, 0)}x{max(bottom - top, 0)} at ({left}, {top})"
