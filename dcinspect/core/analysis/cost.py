"""Estimates of a frame's time on the SH4 and on the PowerVR2. None has been compared with a console."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from dcinspect.core.analysis.cost_table import Costs
from dcinspect.core.analysis.places import places_of
from dcinspect.core.pvr2.timing import Estimate, estimate, pixel_clocks
from dcinspect.core.rlgl.reasons import REASONS

if TYPE_CHECKING:
    from dcinspect.core.frame.frame import Frame
    from dcinspect.core.frame.render_pass import RenderPass

NOT_BATCHED = "not batched"


class Share(NamedTuple):
    """Part of the estimates. `call` is the first of its calls."""

    name: str
    submissions: int
    triangles: int
    sh4_ms: float
    pvr_ms: float
    call: int


class FrameCost:
    """The two chips work at the same time, so a frame takes about as long as the slower."""

    def __init__(self, frame: Frame, costs: Costs) -> None:
        self.frame, self.costs = frame, costs

    @cached_property
    def sh4_ms(self) -> float:
        """It needs no picture. Empty submissions count too."""
        counters, costs = self.frame.log.counters, self.costs.sh4
        empty = counters["submit_vertices_calls"] - len(self.frame.submissions)
        unused_binds = 0 if counters["headers_emitted"] else counters["texture_binds"]
        return float(self.submission_ms.sum()) + (empty * costs.submission + unused_binds * costs.bind) / 1e3

    @cached_property
    def overhead_ms(self) -> np.ndarray:
        """For each submission, what it would save to be part of the one before. Binds are shared out over headers."""
        counters, costs = self.frame.log.counters, self.costs.sh4
        binds = counters["texture_binds"] / max(counters["headers_emitted"], 1)
        header = costs.header + costs.record + binds * costs.bind
        return (costs.submission + self.frame.submissions.table["new_header"] * header) / 1e3

    @cached_property
    def submission_ms(self) -> np.ndarray:
        """The SH4's time for each submission."""
        table, costs = self.frame.submissions.table, self.costs.sh4
        by_path = np.array([costs.puc_vertex, costs.fast_vertex, costs.generic_vertex])[table["path"]]
        vertex = by_path + table["immediate"] * costs.immediate_vertex + (table["flush"] >= 0) * costs.batched_vertex
        total = table["vertex_count"] * vertex + table["record_count"] * (
            costs.record + table["lights"] * costs.lit_vertex
        )
        for render_pass in self.frame.passes:
            cut = render_pass.record_submission[render_pass.record_clipped]
            total += np.bincount(cut, minlength=len(table)) * costs.clip_edge
        return self.overhead_ms + total / 1e3

    @cached_property
    def passes(self) -> list[Estimate]:
        """The PowerVR2's clocks for each tile of each pass."""
        return [estimate(render_pass.scene, self.costs.pvr2) for render_pass in self.frame.passes]

    @property
    def pvr_ms(self) -> float:
        return sum(each.render_ms for each in self.passes)

    def tile_ms(self, render_pass: RenderPass) -> np.ndarray:
        """By (row, column)."""
        return self.passes[render_pass.index].tile_clocks * 1e3 / self.costs.pvr2.clock_hz

    def pixel_ms(self, render_pass: RenderPass) -> np.ndarray:
        """For each triangle, the time to shade one of its pixels."""
        costs = self.costs.pvr2
        return pixel_clocks(costs)[render_pass.scene.statistics.shading] * 1e3 / costs.clock_hz

    def triangle_ms(self, render_pass: RenderPass) -> np.ndarray:
        """Each triangle's own work. These do not sum to `pvr_ms`: stages overlap, and the background costs too."""
        scene, costs = render_pass.scene, self.costs.pvr2
        tiles, shaded = (
            np.bincount(scene.bins.triangles, minlength=len(scene.triangles)),
            scene.statistics.triangles["shaded"],
        )
        clocks = tiles * costs.triangle + np.minimum(tiles, shaded) * costs.textured_set_up
        return shaded * self.pixel_ms(render_pass) + clocks * 1e3 / costs.clock_hz

    @cached_property
    def _pieces(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """Call, submission, triangles (1 or 0) and PowerVR2 time of each triangle, and of each submission without."""
        passes, table = self.frame.passes, self.frame.submissions.table
        owners = np.concatenate([each.triangle_submissions for each in passes])
        bare = np.setdiff1d(np.arange(len(table)), owners)
        calls = np.concatenate([*(each.triangle_calls for each in passes), table["first_call"][bare]])
        pvr = np.concatenate([*map(self.triangle_ms, passes), np.zeros(len(bare))])
        return calls, np.append(owners, bare), np.arange(len(calls)) < len(owners), pvr

    def _shares(self, names: list[str], which: np.ndarray) -> list[Share]:
        """A submission's time is split evenly over its triangles."""
        calls, owners, triangles, pvr = self._pieces
        sh4 = self.submission_ms[owners] / np.bincount(owners)[owners]
        count = max(len(self.frame.submissions), 1)
        submissions = np.bincount(np.unique(which.astype(np.int64) * count + owners) // count, minlength=len(names))
        first = np.full(len(names), np.iinfo(np.int64).max)
        np.minimum.at(first, which, calls)
        sums = (np.bincount(which, values, len(names)).tolist() for values in (triangles, sh4, pvr))
        shares = [
            Share(name, submitted, int(drawn), sh4_ms, pvr_ms, call)
            for name, submitted, drawn, sh4_ms, pvr_ms, call in zip(
                names, submissions.tolist(), *sums, first.tolist(), strict=True
            )
        ]
        return sorted((share for share in shares if share.submissions), key=lambda share: -share.sh4_ms - share.pvr_ms)

    @cached_property
    def by_call_site(self) -> list[Share]:
        return self._shares(*places_of(self.frame, self._pieces[0]))

    @cached_property
    def by_flush_reason(self) -> list[Share]:
        return self._shares([*REASONS, NOT_BATCHED], flush_reasons(self.frame)[self._pieces[1]])

    def triangles_from(self, place: str, render_pass: RenderPass) -> np.ndarray:
        """The indices of a pass's triangles in a share of `by_call_site`."""
        names, which = places_of(self.frame, render_pass.triangle_calls)
        return np.flatnonzero(which == (names.index(place) if place in names else -1))

    def triangles_flushed_by(self, reason: str, render_pass: RenderPass) -> np.ndarray:
        """Likewise, of `by_flush_reason`."""
        reasons = flush_reasons(self.frame)[render_pass.triangle_submissions]
        return np.flatnonzero(reasons == [*REASONS, NOT_BATCHED].index(reason))


def flush_reasons(frame: Frame) -> np.ndarray:
    """For each submission, its flush's index in REASONS, or len(REASONS) if it was not batched."""
    return np.append(frame.flushes.table["reason"], len(REASONS))[frame.submissions.table["flush"]]
