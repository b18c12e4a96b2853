"""What the mesh runtime did in one frame: each model with its links and its sidecar's faults, and each draw."""

from __future__ import annotations

import weakref
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from dcinspect.core.dcmesh.model import Mesh
from dcinspect.core.dcmesh.recorded_mesh import RecordedMesh
from dcinspect.core.dcmesh.runtime import LoadedModel, MeshDraw, MeshRuntime, Refusal
from dcinspect.core.dcmesh.sidecar import Sidecar, parse_sidecar
from dcinspect.core.dcmesh.verify import Fault, file_faults, verify
from dcinspect.core.errors import InputError
from dcinspect.core.trace.call import Call
from dcinspect.core.trace.table import CALLS, Layer
from dcinspect.core.trace.trace import Trace

if TYPE_CHECKING:
    from dcinspect.core.frame.frame import Frame

_IS_MODEL_CALL = np.array([spec.layer is Layer.MODEL for spec in CALLS])
_faults: weakref.WeakKeyDictionary[Trace, dict[int, list[Fault]]] = weakref.WeakKeyDictionary()
"""By LoadModel call. They are the same in every frame, and take milliseconds to find."""


@dataclass(frozen=True, eq=False)
class ModelReport:
    trace: Trace
    loaded: LoadedModel
    runtime: MeshRuntime
    """As the frame ends, or just before it unloads this model."""

    @property
    def handles(self) -> list[int]:
        """Each mesh's vaoId, or 0. They are 0 in the game too while the dcmesh switch is off."""
        linked = self.runtime.switches["dcmesh"]
        return [linked * (self.runtime.handles.get(mesh) or 0) for mesh in self.loaded.meshes]

    @cached_property
    def meshes(self) -> list[Mesh] | None:
        """The meshes as LoadModel uploaded them, or None if the trace lacks the data of one."""
        uploads: list[RecordedMesh | None] = [self.runtime.uploads.get(mesh) for mesh in self.loaded.meshes]
        meshes = [mesh for upload in uploads if upload and (mesh := upload.read(self.trace))]
        return meshes if len(meshes) == len(uploads) else None

    @cached_property
    def _parsed(self) -> Sidecar | InputError | None:
        try:
            return self.loaded.sidecar and parse_sidecar(self.trace.read(self.loaded.sidecar))
        except InputError as error:
            return error

    @property
    def sidecar(self) -> Sidecar | None:
        """The file that lay beside the model, linked or not, if it can be read."""
        return self._parsed if isinstance(self._parsed, Sidecar) else None

    @property
    def why_unlinked(self) -> str | None:
        refusal = self.loaded.refusal
        if refusal is Refusal.UNREADABLE:
            return f"{refusal.value.rstrip('.')}: {self._parsed}."
        return refusal and refusal.value

    @property
    def faults(self) -> list[Fault]:
        """Where the sidecar does not match the model. A trace has no alpha modes, so opacity is not compared."""
        known = _faults.setdefault(self.trace, {})
        if self.loaded.call not in known:
            sidecar, meshes = self.sidecar, self.sidecar and self.meshes
            found = [] if sidecar is None else verify(sidecar, meshes) if meshes else list(file_faults(sidecar))
            known[self.loaded.call] = found
        return known[self.loaded.call]


@dataclass(frozen=True, eq=False)
class MeshSurvey:
    models: list[ModelReport]
    """Those loaded at any time in the frame, in the order of loading."""
    draws: dict[int, MeshDraw]
    """By the DrawMesh call's number in the trace."""
    leaks: dict[int, int]
    """The bytes that each upload leaked, by its call."""


def survey(frame: Frame) -> MeshSurvey:
    trace, runtime = frame.capture.trace, frame.log.meshes
    unloaded, draws, leaks = [], {}, {}
    for position in np.flatnonzero(_IS_MODEL_CALL[frame.calls.chunk.ops]).tolist():
        call, before = Call(trace, frame.first_call + position), runtime
        runtime, expansion = runtime.apply(call, blending=True)
        if expansion.draw:
            draws[call.index] = expansion.draw
        elif expansion.leaked_bytes:
            leaks[call.index] = expansion.leaked_bytes
        elif call.name == "UnloadModel" and (model := before.models.get(call.args[0])):
            unloaded.append(ModelReport(trace, model, before))
    models = unloaded + [ModelReport(trace, model, runtime) for model in runtime.models.values()]
    return MeshSurvey(sorted(models, key=lambda report: report.loaded.call), draws, leaks)
