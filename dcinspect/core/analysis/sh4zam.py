"""SH4ZAM: how far the `sh4zam` switch moves a frame's vertices, and what each tier of the fork's plan would speed up.

The counts are operations, not time, and only those that a trace shows. raymath is seen only through dcMathCalls
records. Lights are counted as they stand when a vertex is given, though a batched one is lit when it is flushed.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from dcinspect.core import gl
from dcinspect.core.progress import Progress, no_progress
from dcinspect.core.pvr2 import header
from dcinspect.core.pvr2.registers import HEIGHT, WIDTH
from dcinspect.core.trace import op
from dcinspect.core.trace.table import BY_NAME, CALLS
from dcinspect.core.trace.trace import Chunk, Trace

if TYPE_CHECKING:
    from dcinspect.core.capture import Capture
    from dcinspect.core.frame.render_pass import RenderPass


class Tier(NamedTuple):
    number: str
    title: str
    operations: Mapping[str, int]
    """Calls of the table or of raymath, and how many operations each is."""


def _each(names: str, operations: int = 1) -> dict[str, int]:
    return dict.fromkeys(names.split(), operations)


_CONSTRUCTORS = "MatrixRotate MatrixRotateXYZ MatrixRotateZYX QuaternionFromAxisAngle QuaternionFromEuler"
_STACK = """glLoadIdentity glLoadMatrixf glLoadTransposeMatrixf glMultMatrixf glMultTransposeMatrixf glTranslatef
    glScalef glOrtho glFrustum gluOrtho2D gluPerspective gluLookAt rlLoadIdentity rlMultMatrixf rlTranslatef rlScalef
    rlOrtho rlFrustum DrawMesh"""
_DONE = """MatrixMultiply MatrixInvert MatrixRotateX MatrixRotateY MatrixRotateZ Vector3Normalize Vector3Transform
    QuaternionNormalize"""
_TRIGONOMETRY = (
    _each("sinf cosf tanf atan2f Vector2Angle Vector3Angle MatrixPerspective")
    | _each("Vector2Rotate Vector3RotateByAxisAngle QuaternionSlerp MatrixRotate QuaternionFromAxisAngle", 2)
    | _each("MatrixRotateXYZ MatrixRotateZYX QuaternionFromEuler", 6)
)
TIERS = {
    "accelerated": Tier("done", "raymath already ported", _each(_DONE)),
    "rotations": Tier("1.1", "rlRotatef and glRotatef", _each("rlRotatef glRotatef")),
    "constructors": Tier("1.2", "Rotation constructors", _each(_CONSTRUCTORS)),
    "matrix_stack": Tier("1.3", "Rest of the matrix stack", _each(_STACK)),
    "unaligned_loads": Tier("1.4", "Unaligned matrix loads", {"MatrixMultiply": 2, "Vector3Transform": 1}),
    "trigonometry": Tier("1.5", "Trigonometry", _TRIGONOMETRY),
    "vertex_lights": Tier("1.6", "Lights times lit vertices", {}),
}
_LIGHTS = range(gl.LIGHT0, gl.LIGHT7 + 1)
_ONE_VERTEX = np.array([spec.name.startswith(("glVertex2", "glVertex3", "rlVertex")) for spec in CALLS], np.int64)
_ONE_VERTEX += 4 * np.array([spec.name.startswith("glRect") for spec in CALLS])
_VERTEX_COUNTS = {
    **dict.fromkeys(("glDrawArrays", "glDrawElements", "rlDrawVertexArray", "rlDrawVertexArrayElements"), ("count", 1)),
    "DrawMesh": ("triangleCount", 3),
}
"""The argument that says how many vertices a draw has, and its factor."""


@dataclass(frozen=True)
class Operations:
    counts: dict[str, np.ndarray]
    """By the names of `TIERS`, an array over the frames."""
    sees_raymath: bool
    """Without dcMathCalls records, the tiers that are only raymath are unknown, and not zero."""

    def is_known(self, tier: str) -> bool:
        names = TIERS[tier].operations
        return self.sees_raymath or not names or any(name in BY_NAME for name in names)


def count_operations(trace: Trace, progress: Progress = no_progress) -> Operations:
    """For every frame, from the calls alone."""
    by_opcode, by_string = _weights([spec.name for spec in CALLS]), _weights(list(trace.strings))
    is_counted = by_opcode.any(axis=1)
    totals = np.zeros((trace.frame_count + 1, len(TIERS)), np.int64)
    lighting, sees_raymath = _Lighting(), False
    for number, first in enumerate(trace.chunk_starts[:-1].tolist()):
        progress(first, trace.call_count)
        chunk = trace.chunk(number)
        counted, records = np.flatnonzero(is_counted.take(chunk.ops)), np.flatnonzero(chunk.ops == op.dcMathCalls)
        names, times = (_argument(chunk, records, "dcMathCalls", name) for name in ("name", "count"))
        lit, lights = lighting.advance(chunk)
        for calls, table, amounts in (
            (counted, totals, by_opcode[chunk.ops[counted]]),
            (records, totals, by_string[np.minimum(names, len(trace.strings))] * times[:, None]),
            (lit, totals[:, list(TIERS).index("vertex_lights")], lights),
        ):
            np.add.at(table, np.searchsorted(trace.frame_starts, first + calls, "right") - 1, amounts)
        sees_raymath |= bool(len(records))
    return Operations(dict(zip(TIERS, totals[trace.prologue : -1].T, strict=True)), sees_raymath)


def _weights(names: list[str]) -> np.ndarray:
    """A row of operations by tier for each name, and a last one of zeros."""
    return np.array([[tier.operations.get(name, 0) for tier in TIERS.values()] for name in [*names, ""]], np.int64)


def _argument(chunk: Chunk, calls: np.ndarray, name: str, parameter: str) -> np.ndarray:
    offset = next(each.offset for each in BY_NAME[name].parameters if each.name == parameter)
    return chunk.args[chunk.starts[calls] + offset].astype(np.int64)


class _Lighting:
    """Follows GL_LIGHTING and the eight lights from chunk to chunk."""

    def __init__(self) -> None:
        self._on = dict.fromkeys((gl.LIGHTING, *_LIGHTS), False)

    def advance(self, chunk: Chunk) -> tuple[np.ndarray, np.ndarray]:
        """The calls that make lit vertices, and their vertices times the lights."""
        toggles = np.flatnonzero((chunk.ops == op.glEnable) | (chunk.ops == op.glDisable))
        capabilities = _argument(chunk, toggles, "glEnable", "cap")
        vertices = _vertices(chunk) if self._on[gl.LIGHTING] or gl.LIGHTING in capabilities else np.zeros(0, np.int64)
        draws = np.flatnonzero(vertices)
        on_at_draws = {}
        for capability, was_on in self._on.items():
            changes = toggles[capabilities == capability]
            states = np.append(was_on, chunk.ops[changes] == op.glEnable)
            on_at_draws[capability], self._on[capability] = states[np.searchsorted(changes, draws)], bool(states[-1])
        return draws, vertices[draws] * on_at_draws[gl.LIGHTING] * sum(on_at_draws[light] for light in _LIGHTS)


def _vertices(chunk: Chunk) -> np.ndarray:
    vertices = _ONE_VERTEX.take(chunk.ops)
    for name, (parameter, factor) in _VERTEX_COUNTS.items():
        calls = np.flatnonzero(chunk.ops == BY_NAME[name].opcode)
        vertices[calls] = factor * np.maximum(_argument(chunk, calls, name, parameter).astype(np.int32), 0).astype(int)
    return vertices


@dataclass(frozen=True)
class Drift:
    """A frame with the switch off against the same frame with it on, over the vertices on the screen in either."""

    pixels: float = 0.0
    """The farthest that a vertex moves."""
    call: int | None = None
    """The call that made that vertex, counted from the frame's first. None if nothing moves."""
    color_levels: int = 0
    """The most that a vertex's red, green, blue or alpha changes, which the normal matrix does through lighting."""
    compared: int = 0
    unmatched: int = 0
    """Vertices without a partner: the switch changed what was clipped, or which calls the script made."""


def vertex_drift(capture: Capture, number: int, progress: Progress = no_progress) -> Drift:
    off, on = (capture.with_fixes(sh4zam=state).frame(number, progress) for state in (False, True))
    ops_off, ops_on = off.calls.chunk.ops, on.calls.chunk.ops
    shortest = min(len(ops_off), len(ops_on))
    same_calls = int(np.append(np.flatnonzero(ops_off[:shortest] != ops_on[:shortest]), shortest)[0])
    (calls, before), (other_calls, after) = (_vertices_by_call(frame.passes, frame.first_call) for frame in (off, on))
    # A call's vertices pair up in order if it made as many both ways.
    counts, other_counts = (np.bincount(each, minlength=same_calls)[:same_calls] for each in (calls, other_calls))
    pairs_up = np.append(counts == other_counts, False)
    paired, other_paired = (pairs_up[np.minimum(each, same_calls)] for each in (calls, other_calls))
    unmatched = int(max(np.count_nonzero(~paired), np.count_nonzero(~other_paired)))
    calls, before, after = calls[paired], before[paired], after[other_paired]

    places = np.stack([before, after])[:, :, header.X : header.Y + 1].view(np.float32)
    shown = ((places >= 0) & (places <= (WIDTH, HEIGHT))).all(axis=2).any(axis=0) & np.isfinite(places).all(axis=(0, 2))
    if not shown.any():
        return Drift(unmatched=unmatched)
    distances = np.linalg.norm(np.diff(places[:, shown].astype(np.float64), axis=0)[0], axis=1)
    colors = np.stack([before[shown, header.ARGB], after[shown, header.ARGB]]).view(np.uint8).astype(int)
    farthest = int(calls[shown][distances.argmax()]) if distances.any() else None
    return Drift(float(distances.max()), farthest, int(abs(colors[0] - colors[1]).max()), len(distances), unmatched)


def _vertices_by_call(passes: list[RenderPass], first_call: int) -> tuple[np.ndarray, np.ndarray]:
    """The frame's own vertices in the order of their calls: each one's call within the frame, and its record."""
    masks = [each.is_vertex & (each.record_call >= first_call) for each in passes]
    calls = np.concatenate([each.record_call[mask] for each, mask in zip(passes, masks, strict=True)]) - first_call
    records = np.concatenate([each.ta[mask] for each, mask in zip(passes, masks, strict=True)])
    order = np.argsort(calls, kind="stable")
    return calls[order], records[order]
