"""The reference view's memory, a pool of them for threads to borrow, and checkpoints of one between frames."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np
import zstandard

from dcinspect.core import gl
from dcinspect.core.dcmesh.shared_map import SharedMap
from dcinspect.core.gldc.context import DIFFUSE
from dcinspect.core.gldc.fog import FogSettings
from dcinspect.core.gldc.matrix import IDENTITY
from dcinspect.core.jit import Record
from dcinspect.core.pvr2.registers import HEIGHT, WIDTH
from dcinspect.core.rlsw.context import ALL_CHANNELS, CONTEXT, NONE, STATE, SWITCHES
from dcinspect.core.rlsw.fog import formula_of_settings
from dcinspect.core.rlsw.lighting import NO_CONE
from dcinspect.core.rlsw.sheets import Options
from dcinspect.core.rlsw.textures import Content, reset_textures

_IDLE: list[np.ndarray] = []
_CHANGED_CONTENT_BYTES = 4096


@dataclass(frozen=True, eq=False)
class Checkpoint:
    state: bytes
    """Compressed."""
    contents: SharedMap[Content] = field(default_factory=SharedMap)
    fog: FogSettings = field(default_factory=FogSettings)

    def bytes_beyond(self, before: Checkpoint) -> int:
        return len(self.state) + (self.contents is not before.contents) * _CHANGED_CONTENT_BYTES


def pack_state(state: Record) -> bytes:
    return zstandard.compress(state.tobytes(), 1)


def unpack_state(context: Record, packed: bytes) -> None:
    context.setfield(zstandard.decompress(packed), f"V{STATE.itemsize}", CONTEXT.fields["state"][1])  # type: ignore[index]


@functools.cache
def first_checkpoint() -> Checkpoint:
    """OpenGL's initial state."""
    state: Record = np.zeros(1, STATE)[0]
    state.current.values[:], state.current.normal[:] = (255, 255, 255, 255, 0, 0, 0, 1), (0, 0, 1, 0)
    state.depth_func, state.depth_write, state.clear_depth, state.depth_range[:] = gl.LESS, True, 1, (0, 1)
    state.alpha_func, state.source_factor, state.write_mask = gl.ALWAYS, gl.ONE, ALL_CHANNELS
    state.cull_face, state.front_face, state.polygon_modes[:] = gl.BACK, gl.CCW, gl.FILL
    state.line_width = state.point_size = 1
    state.viewport[:] = state.scissor[:] = (0, 0, WIDTH, HEIGHT)
    state.stacks[:, 0], state.environment, state.shared_palettes[:] = IDENTITY, gl.MODULATE, NONE
    state["fog"] = formula_of_settings(FogSettings())
    state.arrays["type"], state.arrays["components"] = gl.FLOAT, 4
    reset_textures(state.textures)
    lighting, lights = state.lighting, state.lighting.lights
    lighting.material[:] = [(0.2, 0.2, 0.2, 1), (0.8, 0.8, 0.8, 1), (0, 0, 0, 1), (0, 0, 0, 1)]
    lighting.scene_ambient[:], lighting.color_material = (0.2, 0.2, 0.2, 1), gl.AMBIENT_AND_DIFFUSE
    lights["position"], lights["direction"], lights["attenuation"] = (0, 0, 1, 0), (0, 0, -1, 0), (1, 0, 0)
    lights["colors"], lights["cutoff"] = (0, 0, 0, 1), NO_CONE
    lights["colors"][0, DIFFUSE:] = 1
    return Checkpoint(pack_state(state))


@contextmanager
def borrowed_memory(options: Options) -> Iterator[np.ndarray]:
    """An array of one context. Kernels take that, since numpy describes a lone record anew, and slowly, for each call.

    Its buffers are sized for the limits, but only the pages that a frame touches are ever resident.
    """
    try:
        memory = _IDLE.pop()
    except IndexError:
        memory = np.zeros(1, CONTEXT)
    memory["switches"] = tuple(f"rlsw_{name}" in options for name in SWITCHES.names or ())
    try:
        yield memory
    finally:
        _IDLE.append(memory)
