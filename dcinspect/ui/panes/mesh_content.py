"""What the Meshes pane shows of one model in one frame: its rows, its report and its histogram. It makes no widget."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from dcinspect.core.analysis.model_study import Alternatives, Study, study
from dcinspect.core.dcmesh.model import Mesh
from dcinspect.core.dcmesh.orbit import NO_STRIP, Orbit, strip_color
from dcinspect.core.dcmesh.runtime import MeshDraw, Refusal, Routing
from dcinspect.core.dcmesh.sidecar import MAX_LINKED_SUBMESHES
from dcinspect.core.dcmesh.survey import MeshSurvey, ModelReport, survey
from dcinspect.core.dcmesh.trial import is_trial
from dcinspect.core.frame.frame import Frame
from dcinspect.core.frame.primitive import Primitive
from dcinspect.core.words import plural
from dcinspect.ui import theme
from dcinspect.ui.widgets.bar_chart import Bar
from dcinspect.ui.widgets.report import Report, Span, Text
from dcinspect.ui.widgets.table import Cell, Column, Row

SUBMESH_COLUMNS = (
    Column("Mesh", 13),
    Column("Material", 10),
    Column("Opaque", 3, tip="The sidecar's flag, from the material's alpha mode."),
    Column("Handle", 11, tip="The mesh's vaoId: 0xDC, then the registry entry and the submesh."),
    Column("Strips", 5, True),
    Column("Vertices", 6, True, "In its strips; without a submesh, the corners of its triangles."),
    Column("Opaque routing", tip='"Patch E" sends opaque, textured strips to the opaque list.'),
)
STRIP_COLUMNS = (Column("Strip", 6), Column("Mesh", 3, True), Column("First", 5, True), Column("Length", 0, True))
VERTEX_COLUMNS = (
    Column("Order", 4, True, "Its place in the strip, as numbered in the picture."),
    Column("Source", 5, True, "The vertex map: the vertex of raylib's mesh that UploadMesh copies here."),
    Column("Position"),
    Column("UV", 9),
    Column("RGBA", 10),
)
_LONGEST = {"3": 3, "4": 4, "5-8": 8, "9-16": 16, "17-64": 64, "65+": 2**32}
"""The histogram's bins."""
_ROUTING = {
    Routing.APPLIED: "yes",
    Routing.NOT_LINKED: "no: it has no strips",
    Routing.DCMESH_OFF: "no: dcmesh is off",
    Routing.EMPTY: "no: it is empty",
    Routing.SWITCHED_OFF: "no: switched off",
    Routing.NOT_OPAQUE: "no: not opaque",
    Routing.NO_TEXTURE: "no: no texture",
    Routing.TINT_ALPHA: "no: tint alpha < 255",
}
_MOST_FAULTS = 12
_UNKNOWN_MESH = Mesh(np.zeros((0, 3), np.float32), name="(no data)")


@dataclass(frozen=True, eq=False)
class Subject:
    frame: Frame
    found: MeshSurvey
    report: ModelReport
    study: Study
    handles: list[int]
    draws: dict[int, tuple[int, MeshDraw]]
    """By a mesh's place in the model: the call and the outcome of its first draw in the frame."""

    def submesh_count(self) -> int:
        return max(len(self.handles), len(self.study.sidecar.submeshes) if self.study.sidecar else 0)

    def submesh_row(self, number: int) -> Row:
        studied = self.study
        submesh = next(iter(studied.sidecar.submeshes[number : number + 1]), None) if studied.sidecar else None
        opaque = "" if submesh is None else "yes" if submesh.opaque else "no"
        sizes: Row = ("", "") if submesh is None else (len(submesh.strips), len(submesh.vertices))
        if number >= len(self.handles):
            return (Cell(f"{number} (none)", dim=True), "", opaque, "", *sizes, "no mesh links to it")
        mesh, handle = studied.model.meshes[number] if studied.model.meshes else _UNKNOWN_MESH, self.handles[number]
        if studied.from_file:
            material = studied.model.materials[mesh.material].name or str(
                mesh.material - 1 if mesh.material else "none"
            )
        else:
            material = "" if submesh is None else str(submesh.material)
        return (
            f"{number} {mesh.name}",
            material,
            opaque,
            f"0x{handle:08X}" if handle else Cell("none", dim=True),
            *(sizes if submesh else ("", 3 * mesh.triangle_count)),
            self._routing(number),
        )

    def _routing(self, number: int) -> Cell:
        if number not in self.draws:
            return Cell("not drawn in this frame", dim=True)
        routing = self.draws[number][1].routing
        return Cell(_ROUTING[routing], theme.LIST_COLORS["OP"] if routing is Routing.APPLIED else "", routing.value)

    def primitive_of(self, submesh: int, strip: int) -> Primitive | None:
        """What the frame drew for a strip, or for its mesh if that was not drawn as strips."""
        if submesh not in self.draws:
            return None
        rows = np.flatnonzero(self.frame.submissions.table["call"] == self.draws[submesh][0])
        return self.frame.submissions[rows[min(strip, len(rows) - 1)]].primitive if len(rows) else None

    def strip_of(self, primitive: Primitive, orbit: Orbit) -> int:
        """The strip of the linked sidecar that made a primitive of this frame."""
        submission = primitive.submission
        draw = self.found.draws.get(submission.call.index)
        if (
            draw is None
            or not draw.handle
            or draw.handle not in self.handles
            or orbit.sidecar is not self.study.sidecar
        ):
            return NO_STRIP
        earlier = np.count_nonzero(self.frame.submissions.table["call"][: submission.index] == submission.call.index)
        return int(orbit.first_strips[draw.handle % MAX_LINKED_SUBMESHES] + earlier)


def find_subject(frame: Frame, wanted: int | None, earlier: Subject | None) -> Subject | str:
    """The model that call `wanted` loaded, or else the first that the frame draws; or why there is none."""
    found = survey(frame)
    if not found.models:
        if found.draws:
            return f"{plural(len(found.draws), 'mesh draw')}, but no model from LoadModel, so none can have a sidecar."
        return (
            "No model is loaded in this frame. Open a .glb, .gltf or .dcmesh file, or a trace that records LoadModel."
        )
    first_draws = {draw.mesh: (call, draw) for call, draw in reversed(found.draws.items())}
    report = max(
        found.models,
        key=lambda each: (each.loaded.call == wanted, not first_draws.keys().isdisjoint(each.loaded.meshes)),
    )
    draws = {number: first_draws[mesh] for number, mesh in enumerate(report.loaded.meshes) if mesh in first_draws}
    same = earlier and (earlier.report.trace, earlier.report.loaded.call) == (report.trace, report.loaded.call)
    known = earlier.study if earlier and same and draws.keys() <= earlier.study.textured.keys() else None
    studied = known or study(frame, found, report)
    return Subject(frame, found, report, studied, report.handles, draws)


def strip_row(orbit: Orbit, strip: int) -> Row:
    submesh, own = orbit.locate(strip)
    return (Cell(f"{strip:,}", strip_color(strip)), submesh, *orbit.sidecar.submeshes[submesh].strips[own].item())


def vertex_row(orbit: Orbit, strip: int, order: int) -> Row:
    submesh, index = orbit.sidecar.submeshes[orbit.locate(strip)[0]], orbit.vertices_of(strip)[order]
    position, uv, (blue, green, red, alpha) = (part.tolist() for part in submesh.vertices[index].item())
    source = "" if submesh.vertex_map is None else int(submesh.vertex_map[index])
    floats = (", ".join(f"{value:.3g}" for value in values) for values in (position, uv))
    return order, source, *floats, Cell(bytes((red, green, blue, alpha)).hex(), f"#{bytes((red, green, blue)).hex()}")


def length_bars(orbit: Orbit) -> list[Bar]:
    lengths = np.concatenate([np.zeros(0, int), *(submesh.strips["count"] for submesh in orbit.sidecar.submeshes)])
    counts = np.bincount(np.searchsorted(list(_LONGEST.values()), lengths), minlength=len(_LONGEST)).tolist()
    return [
        Bar(name, count, theme.SERIES_COLORS[0], tip=f"{plural(count, 'strip')} of {name} vertices")
        for name, count in zip(_LONGEST, counts, strict=True)
    ]


def model_report(subject: Subject, options: Alternatives | None) -> Report:
    page, studied = Report(), subject.study
    if why := subject.report.why_unlinked:
        page.paragraph(Span(why, warning=subject.report.loaded.refusal is not Refusal.MISSING))
    elif not studied.faults:
        page.paragraph("The sidecar matches its model." if studied.model.meshes else "The sidecar is linked.")
    if is_trial(subject.report.trace):
        page.paragraph(Span("Fresh strips are being tried. No file has changed.", dim=True))
    if studied.faults:
        page.paragraph(Span("The sidecar does not match its model.", bold=True, warning=True))
    for fault in studied.faults[:_MOST_FAULTS]:
        page.paragraph(Span(fault.message, warning=True))
    if len(studied.faults) > _MOST_FAULTS:
        page.paragraph(f"dcinspect dcmesh verify lists all {len(studied.faults):,} faults.")
    if options is None:
        page.paragraph(Span("Making fresh strips to compare…", dim=True))
        return page
    if options.refusal:
        page.paragraph(Span(options.refusal, warning=True))
    if options.costs:
        titles = ("", "Draws", "Vertices", "Param. bytes")
        rows: list[list[Text]] = [[name, *(f"{value:,}" for value in cost)] for name, cost in options.costs.items()]
        page.table([[Span(title, dim=True) for title in titles], *rows], right=(1, 2, 3))
        page.paragraph(
            Span("The model alone, filling the screen, on the fork. A draw is one GLdc submission.", dim=True)
        )
    if options.fresh and not studied.from_file:
        page.paragraph(Span("A trace has no alpha modes, so the fresh sidecars' opaque flags are inferred.", dim=True))
    return page
