"""Models: their sidecars, their colours and their strips."""

from __future__ import annotations

import weakref
from collections.abc import Iterator

import numpy as np

from dcinspect.core import gl
from dcinspect.core.analysis.findings.evidence import WORTH_SAYING_MS, grouped, mesh_draws, mesh_strips
from dcinspect.core.analysis.findings.finding import ADVICE, ERROR, WARNING, Fault, rule
from dcinspect.core.dcmesh.model import Material, Model
from dcinspect.core.dcmesh.runtime import Refusal
from dcinspect.core.dcmesh.survey import ModelReport, survey
from dcinspect.core.errors import InputError
from dcinspect.core.frame.frame import Frame
from dcinspect.core.pvr2 import header
from dcinspect.core.trace import op
from dcinspect.core.trace.trace import Trace
from dcinspect.core.words import plural

_WELDED: weakref.WeakKeyDictionary[Trace, dict[int, dict[int, tuple[int, int]]]] = weakref.WeakKeyDictionary()


@rule("sidecar-mismatch", ERROR)
def sidecar_mismatch(frame: Frame) -> Iterator[Fault]:
    """A .dcmesh does not match its model, or is ignored."""
    ops = frame.calls.chunk.ops
    if not frame.capture.switches["dcmesh"] or not ((ops == op.DrawMesh) | (ops == op.LoadModel)).any():
        return
    found = survey(frame)
    for report in found.models:
        loaded = report.loaded
        draws = [call for call, draw in found.draws.items() if draw.mesh in loaded.meshes]
        if not draws and loaded.call < frame.first_call:
            continue
        calls, submissions = [loaded.call, *draws], np.flatnonzero(np.isin(frame.submissions.table["call"], draws))
        again = "Make it again with `dcinspect dcmesh convert`."
        if loaded.refusal not in (None, Refusal.MISSING):
            advice = "Unload a model first." if loaded.refusal is Refusal.REGISTRY_FULL else again
            yield Fault(f"The sidecar of {loaded.path} is ignored. {report.why_unlinked}", advice, calls, submissions)
        elif report.faults:
            more = f" It has {plural(len(report.faults) - 1, 'more fault')}." if report.faults[1:] else ""
            message = f"The sidecar of {loaded.path} does not match it. {report.faults[0].message}{more}"
            yield Fault(message, again, calls, submissions, fix={"dcmesh": False})


def _tints(frame: Frame, calls: np.ndarray) -> np.ndarray:
    """The RGBA that each mesh draw asked for: its record's, or that of the last rlColor4ub in its raylib function."""
    columns, chunk = frame.calls, frame.calls.chunk
    tints = np.full((len(calls), 4), 255)
    setters = np.flatnonzero(chunk.ops == op.rlColor4ub)
    if len(setters):
        last = setters[np.maximum(np.searchsorted(setters, calls - frame.first_call) - 1, 0)]
        own = (columns.group_of(last + frame.first_call) == columns.group_of(calls)) & (last < calls - frame.first_call)
        tints[own] = chunk.args[chunk.starts[last[own], None] + np.arange(4)] & 0xFF
    for index in np.flatnonzero(columns.column(chunk.ops, calls, -1) == op.DrawMesh).tolist():
        tints[index] = frame.call(calls[index]).args[-2]
    return tints


@rule("mesh-colors", WARNING)
def mesh_colors(frame: Frame) -> Iterator[Fault]:
    """DrawMesh swaps red and blue, or drops the tint."""
    table, meshes = frame.submissions.table, mesh_draws(frame)
    if not meshes.any():
        return
    calls, which = np.unique(table["call"][meshes], return_inverse=True)
    if len(tinted := np.flatnonzero(meshes)[(_tints(frame, calls) != 255).any(axis=1)[which]]):
        yield Fault(
            "DrawMesh's tint and material colour are dropped: GLdc ignores glColor for array draws.",
            "Put the colour in the texture or in the vertex colours.",
            table["call"][tinted],
            tinted,
        )
    colored = np.zeros(len(table) + 1, bool)
    for render_pass in frame.passes:
        argb = render_pass.ta[:, header.ARGB]
        colored[render_pass.record_submission[render_pass.is_vertex & (argb & 0xFF != argb >> 16 & 0xFF)]] = True
    recorded = frame.calls.column(frame.calls.chunk.ops, table["call"], -1) == op.DrawMesh
    swapped = meshes & colored[:-1] & (table["lights"] == 0) & ~(recorded & frame.capture.switches["mesh_colors"])
    swapped &= (table["mode"] == gl.TRIANGLES) | np.isin(table["call"], _synced_draws(frame, swapped & recorded))
    if swapped.any():
        yield Fault(
            "The mesh's red and blue are swapped: raylib hands RGBA vertex colours to GLdc as BGRA.",
            "Store the mesh's vertex colours as BGRA.",
            table["call"][swapped],
            np.flatnonzero(swapped),
            fix={"mesh_colors": True} if (swapped & recorded).any() else {},
        )


def _synced_draws(frame: Frame, suspects: np.ndarray) -> list[int]:
    """The strip draws whose colours UploadMesh has rewritten. A sidecar's own are in the right order."""
    if not suspects.any():
        return []
    found = survey(frame)
    runtimes = {mesh: report.runtime for report in found.models for mesh in report.loaded.meshes}
    return [call for call, draw in found.draws.items() if draw.handle and runtimes[draw.mesh].colors_synced(draw.mesh)]


def _welded(report: ModelReport) -> dict[int, tuple[int, int]]:
    """The strips and vertices that each of a model's meshes would have."""
    from dcinspect.core.dcmesh.convert import convert  # It loads pygltflib, which would slow the window's start.

    known = _WELDED.setdefault(report.trace, {})
    if report.loaded.call not in known:
        try:
            submeshes = convert(Model(tuple(report.meshes or ()), (Material(),)), weld=True).submeshes
        except InputError:
            submeshes = ()
        sizes = [(len(submesh.strips), len(submesh.vertices)) for submesh in submeshes]
        known[report.loaded.call] = dict(zip(report.loaded.meshes, sizes, strict=False))
    return known[report.loaded.call]


@rule("short-strips", ADVICE)
def short_strips(frame: Frame) -> Iterator[Fault]:
    """A DCMesh's strips are so short that it costs more than the plain mesh, or than a welded one."""
    table, costs = frame.submissions.table, frame.cost.costs.sh4
    strips = np.flatnonzero(mesh_strips(frame))
    if not len(strips):
        return
    found, vertex = survey(frame), costs.fast_vertex + costs.record
    reports = {mesh: report for report in found.models for mesh in report.loaded.meshes}
    meshes = np.array(
        [found.draws[call].mesh if call in found.draws else -1 for call in table["call"][strips].tolist()]
    )
    for draws in grouped(strips, meshes):
        calls = np.unique(table["call"][draws])
        mesh = found.draws[calls[0]].mesh if calls[0] in found.draws else -1
        repeats = len(calls) if mesh >= 0 else max(int(table["new_header"][draws].sum()), 1)
        vertices = int(table["vertex_count"][draws].sum())
        now = len(draws) * costs.submission + vertices * vertex
        plain = repeats * costs.submission + 3 * (vertices - 2 * len(draws)) * vertex
        count, size = _welded(reports[mesh]).get(mesh, (0, 0)) if mesh in reports else (0, 0)
        welded = repeats * (count * costs.submission + size * vertex) if count else now
        if (saving := (now - min(plain, welded)) / 1e3) < WORTH_SAYING_MS:
            continue
        name = reports[mesh].loaded.path if mesh in reports else "A model"
        yield Fault(
            f"{name} is drawn in strips so short that their submissions cost more than they save.",
            "Convert it again with --weld." if welded < plain else "Delete the sidecar, or try converting with --weld.",
            calls,
            draws,
            fix={"dcmesh": False} if plain < now and mesh >= 0 else {},
            saving_ms=saving,
        )
