"""A pass's fog as a curve, the life of each request, and what an early write can do to the scene before."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from dcinspect.core.frame.frame import Frame
from dcinspect.core.frame.render_pass import RenderPass
from dcinspect.core.gldc.fog import FogRegisters
from dcinspect.core.gldc.journal import FogEntry, FogStep
from dcinspect.core.progress import Progress, no_progress
from dcinspect.core.pvr2 import header
from dcinspect.core.pvr2.fog import density_of, fog_amount
from dcinspect.core.pvr2.registers import Registers
from dcinspect.core.pvr2.scene import Scene

MOST_TRIED = 8
_CURVE_POINTS = 600
_TABLE_RANGE = 256
"""The table's last entry is this many times nearer than its first."""


def fogged_triangles(render_pass: RenderPass) -> np.ndarray:
    """A mask of the triangles whose header asks for table fog."""
    records = render_pass.scene.triangles["header"]
    modes = header.get(header.FOG, render_pass.ta[records, header.TSP])
    return np.isin(modes, (header.FOG_TABLE, header.FOG_TABLE_2)) & (records >= 0)


def reach(registers: Registers) -> float:
    """A distance past which the amount hardly changes."""
    far = min(max(density_of(registers), 1e-6), 1e12)
    distances = np.geomspace(far / _TABLE_RANGE, far, _CURVE_POINTS)
    amounts = fog_amount(1 / distances, registers).astype(int)
    changing = distances[np.abs(amounts - amounts[-1]) > 1]
    return float(changing[-1]) if len(changing) else far


def curve(registers: Registers, farthest: float) -> tuple[np.ndarray, np.ndarray]:
    """Distances (w) up to `farthest`, and the share of the fog colour at each."""
    distances = np.linspace(farthest / _CURVE_POINTS / 4, farthest, _CURVE_POINTS)
    return distances, fog_amount(1 / distances, registers) / 255


class PixelFog(NamedTuple):
    distance: float
    share: float
    fogged: bool
    """Whether its header asks for table fog. If not, `share` is 0."""


def pixel_fog(render_pass: RenderPass, x: int, y: int) -> PixelFog | None:
    """Of the last fragment that shows at a pixel. None for the background."""
    triangle = int(render_pass.picture.ids[y, x])
    depth = next((each.depth for each in render_pass.scene.history(x, y) if each.triangle == triangle), 0.0)
    if triangle < 0 or not 0 < depth < np.inf:
        return None
    fogged = bool(fogged_triangles(render_pass)[triangle])
    return PixelFog(1 / depth, fogged * int(fog_amount(depth, render_pass.registers)) / 255, fogged)


def request_fates(frame: Frame) -> list[FogEntry]:
    """The last step of each request. Every queued one is applied or lost by the end of its frame."""
    return list({entry.request: entry for entry in frame.log.fog}.values())


class Race(NamedTuple):
    """A scene drawn wholly with the registers that a call wrote while it may still have been rendering."""

    call: int
    victim: RenderPass
    registers: Registers
    image: np.ndarray
    changed: np.ndarray
    """A mask of pixels."""
    untried: int
    """How many other sets of registers the frame wrote, past the MOST_TRIED that were drawn."""


def scene_before(frame: Frame, index: int, progress: Progress = no_progress) -> RenderPass | None:
    if index:
        return frame.passes[index - 1]
    return frame.capture.frame(frame.number - 1, progress).passes[-1] if frame.number else None


def early_writes(frame: Frame) -> list[FogEntry]:
    """The writes that did not wait for the scene before, and changed a register."""
    return [each for each in frame.log.fog if each.step is FogStep.WRITTEN and each.before[:3] != each.after[:3]]


def worst_race(frame: Frame, progress: Progress = no_progress) -> Race | None:
    """The early write that can change the most pixels of the scene before it. None if no scene came before any."""
    writes: dict[tuple[int, FogRegisters], FogEntry] = {}
    for entry in reversed(early_writes(frame)):
        if entry.render_pass or frame.number:
            writes.setdefault((entry.render_pass, entry.after), entry)
    races: list[Race] = []
    for entry in list(writes.values())[:MOST_TRIED]:
        progress(len(races), min(len(writes), MOST_TRIED))
        if victim := scene_before(frame, entry.render_pass, progress):
            registers = entry.after.applied_to(victim.registers)
            image = Scene(victim.ta, registers, victim.vram).render().image
            changed = (image != victim.image).any(axis=2)
            races.append(Race(entry.call, victim, registers, image, changed, max(len(writes) - MOST_TRIED, 0)))
    return max(races, key=lambda race: np.count_nonzero(race.changed), default=None)
