"""Triangles to strips: few strips, since each is a GLdc submission, at no cost in vertices. Winding is kept.

Strips are never stitched together with degenerate triangles; the only degenerate ones are swaps inside a strip.
"""

from __future__ import annotations

import numpy as np

from dcinspect.core.dcmesh.strip_search import NONE, anneal, lay_paths, write_strips
from dcinspect.core.dcmesh.welding import without_degenerates
from dcinspect.core.progress import Progress, no_progress

_MODEL_WORK = 36_000_000
"""The steps of annealing that one model may take, which bounds the time on large ones."""
_TRIANGLE_WORK = 20_000
_COOLING = (192, 180, 168, 156, 144, 128, 100, 50)
"""In each round, the chance in 256 of keeping a move, for each unit of cost that it adds."""


def work_for(model_triangles: int) -> int:
    """The steps of annealing to give each triangle of a model."""
    return min(_TRIANGLE_WORK, _MODEL_WORK // max(model_triangles, 1))


def stripify(triangles: np.ndarray, work: int, progress: Progress = no_progress) -> tuple[np.ndarray, np.ndarray]:
    """The strips' vertex indices end to end, and each strip's length. `triangles` is (n, 3), from 0 up."""
    corners = np.ascontiguousarray(without_degenerates(triangles), np.int64).ravel()
    count = len(corners) // 3
    across, links = _half_edges_across(corners), np.zeros(count, np.uint8)
    vertices, counts = np.empty(3 * count, np.int64), np.empty(count, np.int64)
    lay_paths(across, links, np.zeros(count, np.int64), vertices, counts)
    most_links = np.minimum((across.reshape(-1, 3) != NONE).sum(axis=1), 2)
    random = 1
    for done, chance in enumerate(_COOLING):
        progress(done, len(_COOLING))
        odds = np.array([65_536 * chance**cost >> 8 * cost for cost in range(32)], np.int64)
        ends = np.repeat(np.arange(count, dtype=np.int64), most_links - np.bitwise_count(links))
        random = anneal(across, links, ends, odds, work * count // len(_COOLING), random)
    counts = counts[: write_strips(corners, across, links, vertices, counts)]
    return vertices[: counts.sum()], counts


def _half_edges_across(tails: np.ndarray) -> np.ndarray:
    """Pair each half-edge with one that runs the other way. Where several could, they pair off in order."""
    heads = np.roll(tails.reshape(-1, 3), -1, axis=1).ravel()
    keys = (np.minimum(tails, heads) << 31 | np.maximum(tails, heads)) << 1 | (tails > heads)
    order = np.argsort(keys, kind="stable")
    keys = keys[order]
    rank = np.arange(len(keys)) - np.searchsorted(keys, keys)
    partner = np.searchsorted(keys, keys ^ 1) + rank
    paired = partner < np.searchsorted(keys, keys ^ 1, "right")
    across = np.full(len(keys), NONE, np.int64)
    across[order[paired]] = order[partner[paired]]
    return across
