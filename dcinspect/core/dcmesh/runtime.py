"""raylib's model functions with the fork's DCMesh hooks (rmodels.c, dc_mesh.c), as an immutable value.

The registry and links are kept whatever the `dcmesh` switch says; it only decides whether draws and uploads use
them. So the calls that change this state are the same under every switch, and a saved range can flip any of them.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from dcinspect.core.dcmesh.draw_calls import NO_SITES, OWN_BLOB, WORD, plain_draw, strip_draw
from dcinspect.core.dcmesh.recorded_mesh import RecordedMesh
from dcinspect.core.dcmesh.shared_map import SharedMap
from dcinspect.core.dcmesh.sidecar import MAX_LINKED_SUBMESHES, SWAP_RED_BLUE, VERSION, VERTEX, Submesh, parse_sidecar
from dcinspect.core.errors import InputError
from dcinspect.core.switches import Switches
from dcinspect.core.trace import op
from dcinspect.core.trace.arguments import Pointer
from dcinspect.core.trace.call import Call
from dcinspect.core.trace.trace import Chunk, Trace

REGISTRY_SIZE = 64
HANDLE_TAG = 0xDC00_0000
VBO_ID_BYTES = 9 * 4
"""The array that UploadMesh allocates: MAX_MESH_VERTEX_BUFFERS ids."""
_NO_CALLS = Chunk(np.zeros(0, np.uint16), np.zeros(0, np.uint32), NO_SITES)


class Routing(Enum):
    """Whether opaque routing ("Patch E") takes a draw, and why not."""

    APPLIED = "Applied: the submesh is opaque and textured, so blending is off for its draw."
    NOT_LINKED = "Not applied: the mesh has no strips from a sidecar."
    DCMESH_OFF = "Not applied: the dcmesh switch is off."
    EMPTY = "Not applied: the submesh is empty, so nothing is drawn."
    SWITCHED_OFF = "Not applied: the opaque_routing switch is off."
    NOT_OPAQUE = "Not applied: the sidecar does not mark the submesh as opaque."
    NO_TEXTURE = "Not applied: the material has no texture."
    TINT_ALPHA = "Not applied: the alpha of the material's colour and tint is below 255."


class Refusal(Enum):
    """Why LoadModel linked no sidecar."""

    MISSING = "There is no sidecar beside the model."
    UNREADABLE = "The fork cannot read the sidecar."
    WRONG_VERSION = f"The fork accepts only sidecars of version {VERSION}."
    REGISTRY_FULL = f"All {REGISTRY_SIZE} entries of the DCMesh registry are in use."


class MeshDraw(NamedTuple):
    """What the runtime decided for one DrawMesh."""

    mesh: int
    handle: int
    """The mesh's vaoId: 0 unless it is drawn as strips."""
    texture: int
    routing: Routing


@dataclass(frozen=True, eq=False)
class Expansion:
    """What a model call amounts to."""

    calls: Chunk = _NO_CALLS
    blobs: Mapping[int, np.ndarray] = field(default_factory=dict)
    leaked_bytes: int = 0
    draw: MeshDraw | None = None


@dataclass(frozen=True)
class LoadedModel:
    number: int
    path: str
    meshes: tuple[int, ...]
    sidecar: Pointer | None
    slot: int | None
    """Its registry entry."""
    refusal: Refusal | None
    call: int = field(compare=False)


@dataclass(frozen=True)
class _Edit:
    """A submesh's vertices, once the game has changed them."""

    vertices: bytes
    colors_synced: bool


@dataclass(frozen=True)
class _Entry:
    source: Pointer
    submeshes: tuple[Submesh, ...] = field(compare=False)
    edits: Mapping[int, _Edit] = field(default_factory=dict)

    def vertices(self, index: int) -> np.ndarray:
        edit = self.edits.get(index)
        return np.frombuffer(edit.vertices, VERTEX) if edit else self.submeshes[index].vertices


_NOTHING = Expansion()


def handle_of(slot: int, submesh: int) -> int:
    return HANDLE_TAG | slot << 8 | submesh % MAX_LINKED_SUBMESHES


def _slot_and_submesh(handle: int) -> tuple[int, int]:
    return divmod(handle & 0xFFFF, MAX_LINKED_SUBMESHES)


@dataclass(frozen=True)
class MeshRuntime:
    switches: Switches
    models: SharedMap[LoadedModel] = field(default_factory=SharedMap)
    uploads: SharedMap[RecordedMesh] = field(default_factory=SharedMap)
    """Each mesh as it was first uploaded."""
    handles: SharedMap[int] = field(default_factory=SharedMap)
    """The vaoId of each linked mesh."""
    _registry: tuple[_Entry | None, ...] = (None,) * REGISTRY_SIZE

    def apply(self, call: Call, blending: bool) -> tuple[MeshRuntime, Expansion]:
        """The state after a model call, and the calls that it makes. `blending` is whether GL_BLEND is on."""
        chunk, position = call.trace.locate(call.index)
        match int(chunk.ops[position]):
            case op.DrawMesh:
                return self, self._draw(call.trace, chunk.words(position), blending)
            case op.UploadMesh | op.dcMeshUploadSafe as opcode:
                return self._upload(call.trace, RecordedMesh(*call.args), hooked=opcode == op.UploadMesh)
            case op.LoadModel:
                return self._load(call), _NOTHING
            case op.UnloadModel:
                return self._unload(*call.args), _NOTHING
            case op.dcMeshRecenterGeometry:
                return self._recenter(call.args[0], call.args[1:]), _NOTHING
        return self, _NOTHING

    def strips_of(self, mesh: int) -> Submesh | None:
        """The submesh that a mesh is linked to, with the game's edits."""
        link = self._link(mesh)
        return link and replace(link[0].submeshes[link[1]], vertices=link[0].vertices(link[1]))

    def colors_synced(self, mesh: int) -> bool:
        """Whether UploadMesh has put the mesh's own colours in its strips."""
        link = self._link(mesh)
        return link is not None and link[1] in link[0].edits and link[0].edits[link[1]].colors_synced

    def _link(self, mesh: int) -> tuple[_Entry, int] | None:
        if (handle := self.handles.get(mesh)) is None:
            return None
        slot, index = _slot_and_submesh(handle)
        entry = self._registry[slot]
        return (entry, index) if entry is not None and index < len(entry.submeshes) else None

    def _draw(self, trace: Trace, words: np.ndarray, blending: bool) -> Expansion:
        values = words.tolist()
        mesh, texture = values[WORD["mesh"]], values[WORD["texture"]]
        link = self._link(mesh)
        if link is None or not self.switches["dcmesh"]:
            mend = self.switches["mesh_colors"] and values[WORD["colors"]] != 0
            blobs = {OWN_BLOB: _swapped_colors(trace, values)} if mend else {}
            draw = MeshDraw(mesh, 0, texture, Routing.DCMESH_OFF if link else Routing.NOT_LINKED)
            return Expansion(plain_draw(words, mend), blobs, draw=draw)
        entry, index = link
        routing = self._route(entry.submeshes[index], texture, alpha=values[WORD["color"] + 3] & 0xFF)
        draw = MeshDraw(mesh, self.handles.get(mesh) or 0, texture, routing)
        if routing is Routing.EMPTY:
            return Expansion(draw=draw)
        calls = strip_draw(words, entry.submeshes[index], routing is Routing.APPLIED, blending)
        return Expansion(calls, {OWN_BLOB: np.frombuffer(entry.vertices(index), np.uint8)}, draw=draw)

    def _route(self, submesh: Submesh, texture: int, alpha: int) -> Routing:
        if not len(submesh.vertices) or not len(submesh.strips):
            return Routing.EMPTY
        if not self.switches["opaque_routing"]:
            return Routing.SWITCHED_OFF
        if not submesh.opaque:
            return Routing.NOT_OPAQUE
        if not texture:
            return Routing.NO_TEXTURE
        return Routing.APPLIED if alpha == 255 else Routing.TINT_ALPHA

    def _upload(self, trace: Trace, mesh: RecordedMesh, hooked: bool) -> tuple[MeshRuntime, Expansion]:
        """dcMeshUploadSafe is not `hooked`: it hides the link, so its strips stay as they were."""
        link = self._link(mesh.mesh) if hooked else None
        again = self.uploads.get(mesh.mesh) is not None
        after = self if again else replace(self, uploads=self.uploads.set(mesh.mesh, mesh))
        if link:
            after = after._sync(trace, mesh, *link)
        leaks = again and not (link and self.switches["dcmesh"]) and not self.switches["reupload_guard"]
        return after, Expansion(leaked_bytes=VBO_ID_BYTES) if leaks else _NOTHING

    def _sync(self, trace: Trace, mesh: RecordedMesh, entry: _Entry, index: int) -> MeshRuntime:
        positions, colors = mesh.positions(trace), mesh.rgba(trace)
        vertices, vertex_map = entry.vertices(index).copy(), entry.submeshes[index].vertex_map
        assert vertex_map is not None
        if positions is not None:
            vertices["position"] = positions.take(vertex_map.astype(np.int64) % len(positions), axis=0)
        if colors is not None:
            # The fork stores RGBA bytes where the format wants BGRA.
            ordered = colors[:, SWAP_RED_BLUE] if self.switches["mesh_colors"] else colors
            vertices["bgra"] = ordered.take(vertex_map.astype(np.int64) % len(colors), axis=0)
        return self._with_vertices(mesh.mesh, vertices, colors_synced=colors is not None)

    def _recenter(self, model: int, offset: tuple[float, ...]) -> MeshRuntime:
        after, loaded = self, self.models.get(model)
        for mesh in loaded.meshes if loaded else ():
            if submesh := after.strips_of(mesh):
                vertices = submesh.vertices.copy()
                with np.errstate(all="ignore"):
                    vertices["position"] -= np.array(offset, np.float32)
                after = after._with_vertices(mesh, vertices, colors_synced=False)
        return after

    def _with_vertices(self, mesh: int, vertices: np.ndarray, colors_synced: bool) -> MeshRuntime:
        slot, index = _slot_and_submesh(self.handles.get(mesh) or 0)
        entry = self._registry[slot]
        assert entry is not None
        edit = _Edit(vertices.tobytes(), colors_synced or (index in entry.edits and entry.edits[index].colors_synced))
        return self._with_entry(slot, replace(entry, edits={**entry.edits, index: edit}))

    def _with_entry(self, slot: int, entry: _Entry | None) -> MeshRuntime:
        return replace(self, _registry=(*self._registry[:slot], entry, *self._registry[slot + 1 :]))

    def _load(self, call: Call) -> MeshRuntime:
        number, path, _, meshes, source = call.args
        after, slot, refusal = self, None, None
        entry = _read_entry(call.trace, source)
        if isinstance(entry, Refusal):
            refusal = entry
        elif all(self._registry):
            refusal = Refusal.REGISTRY_FULL
        else:
            slot, handles = self._registry.index(None), self.handles
            for index, mesh in enumerate(meshes[: len(entry.submeshes)]):
                handles = handles.set(mesh, handle_of(slot, index))
            after = replace(self._with_entry(slot, entry), handles=handles)
        model = LoadedModel(number, path, meshes, source, slot, refusal, call.index)
        return replace(after, models=self.models.set(number, model))

    def _unload(self, number: int) -> MeshRuntime:
        if (model := self.models.get(number)) is None:
            return self
        # The fork finds the entry through the meshes, so one that was linked to none is never freed.
        linked = any(self.handles.get(mesh) for mesh in model.meshes)
        after = self._with_entry(model.slot, None) if linked and model.slot is not None else self
        uploads, handles = self.uploads, self.handles
        for mesh in set(model.meshes):
            uploads, handles = uploads.set(mesh, None), handles.set(mesh, None)
        return replace(after, models=self.models.set(number, None), uploads=uploads, handles=handles)


@lru_cache(maxsize=4)
def _read_entry(trace: Trace, source: Pointer | None) -> _Entry | Refusal:
    """Cached, since a game may load one model many times."""
    if source is None:
        return Refusal.MISSING
    try:
        sidecar = parse_sidecar(trace.read(source))
    except InputError:
        return Refusal.UNREADABLE
    return _Entry(source, sidecar.submeshes) if sidecar.version == VERSION else Refusal.WRONG_VERSION


def _swapped_colors(trace: Trace, words: list[int]) -> np.ndarray:
    data = trace.read(Pointer(*words[WORD["colors"] : WORD["colors"] + 2]))
    count = min(len(data) // 4, words[WORD["vertexCount"]])
    return np.frombuffer(data[: 4 * count].reshape(count, 4).take(SWAP_RED_BLUE, axis=1).tobytes(), np.uint8)
