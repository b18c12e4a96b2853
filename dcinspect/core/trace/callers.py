"""Groups a frame's calls by the function of the program that made them, where the program gave no labels."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from dcinspect.core.trace import op
from dcinspect.core.trace.trace import Chunk, Site


def _has_labels(calls: Chunk, groups: np.ndarray) -> bool:
    """A raylib function's calls all have the site of its push. A label spans several."""
    changes = np.cumsum(np.diff(calls.sites, prepend=calls.sites[0]) != 0)
    return bool((changes[groups["stop"]] != changes[groups["start"]]).any())


def callers_of(calls: Chunk, groups: np.ndarray, sites: Sequence[Site]) -> tuple[np.ndarray, list[str]]:
    """The first call of each run that one function made, and the functions' names. No runs if one made them all."""
    if not calls.sites.any() or _has_labels(calls, groups):
        return np.zeros(0, np.intp), []
    numbers, site_of_call = np.unique(calls.sites, return_inverse=True)
    functions = [sites[number - 1].function if 0 < number <= len(sites) else "" for number in numbers.tolist()]
    names, function_of_site = np.unique(functions, return_inverse=True)
    if len(set(functions) - {""}) < 2:
        return np.zeros(0, np.intp), []
    function_of_call = function_of_site[site_of_call]
    if calls.ops[0] == op.pop:  # It closes the EndDrawing of the frame before.
        function_of_call[0] = function_of_call[1]
    starts = np.flatnonzero(np.diff(function_of_call, prepend=-1))
    return starts, [name or "unknown function" for name in names[function_of_call[starts]].tolist()]
