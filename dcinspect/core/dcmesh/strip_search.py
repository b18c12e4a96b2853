"""Kernels that cover a mesh's triangles with few paths, each of which becomes a strip.

Half-edge `3 * t + k` runs from corner k of triangle t to the next corner, and `across` gives the half-edge that runs
the other way, or NONE. `links[t]` has bit k set where a path crosses that edge; at most two are.

A strip turns left and right by turns. Two turns to the same side need a swap, which repeats a vertex. The search
first lays paths with no swaps, then anneals: a path's end joins a neighbour, cutting the neighbour's path if it must,
so that ends wander until they meet. It is all integer arithmetic, and gives the same strips on every machine.
"""

import numpy as np

from dcinspect.core.jit import inner, kernel

NONE = -1
VERTEX_COST = 4
STRIP_COST = 2 * VERTEX_COST + 8
"""A strip's first two vertices, and its submission."""
AWKWARD_END_COST = 1
"""A strip costs one more vertex if it turns the wrong way at both ends."""
_TAKEN = 2**31 - 1
_SHORTEST_RING = 5

# By a triangle's links and an edge: 1 if the other link is the next edge, -1 if it is the one before, else 0.
_TURN = np.array(
    [(links >> (k + 1) % 3 & 1) - (links >> (k + 2) % 3 & 1) for links in range(8) for k in range(3)], "i1"
)
_LINK_COUNT = np.array([links.bit_count() for links in range(8)], np.int8)


@inner
def _is_linked(links: np.ndarray, edge: int) -> bool:
    return (links[edge // 3] >> edge % 3) & 1 == 1


@inner
def _turn(links: np.ndarray, edge: int) -> int:
    return _TURN[3 * links[edge // 3] + edge % 3]


@inner
def _beside(edge: int, turn: int) -> int:
    """The next (1) or previous (-1) half-edge of the same triangle."""
    return edge - edge % 3 + (edge + 3 + turn) % 3


@inner
def _onward(across: np.ndarray, links: np.ndarray, edge: int) -> int:
    """The edge that a path crosses after this one."""
    return _beside(across[edge], _turn(links, across[edge]))


@inner
def _flip(across: np.ndarray, links: np.ndarray, edge: int) -> None:
    links[edge // 3] ^= 1 << edge % 3
    links[across[edge] // 3] ^= 1 << across[edge] % 3


@inner
def _run(across: np.ndarray, visit: np.ndarray, mark: int, first: int, path: np.ndarray) -> int:
    """Mark the swap-free path through edge `first` and the next one. List the edges it crosses, and count them."""
    visit[first // 3] = mark
    length = 0
    for direction in range(2):
        edge, turn = _beside(first, direction), 1 - 2 * direction
        while across[edge] != NONE and visit[across[edge] // 3] < mark:
            visit[across[edge] // 3] = mark
            path[length] = edge
            length += 1
            edge, turn = _beside(across[edge], turn), -turn
    return length


@inner
def _is_ring(across: np.ndarray, first: int, last: int) -> bool:
    """Whether a path that set out through `first` came back to the other side of its seed."""
    second = _beside(first, 1)
    return last != second and across[second] != NONE and across[last] // 3 == across[second] // 3


@kernel
def lay_paths(across: np.ndarray, links: np.ndarray, visit: np.ndarray, queue: np.ndarray, path: np.ndarray) -> None:
    """From each free triangle, take the longest of the three swap-free paths through it. `visit` starts as zeros.

    A ring beats any open path, because rings join into a spiral where parallel rows cannot. Seeds come from beside
    the earlier paths, which leaves few gaps. `queue` has room for every half-edge, and `path` for every triangle.
    """
    trial = head = tail = unseen = 0
    while unseen < len(links):
        if head < tail:
            seed = queue[head]
            head += 1
        else:
            seed = unseen
            unseen += 1
        if visit[seed] == _TAKEN:
            continue
        best, best_length = 0, -1
        for first in range(3 * seed, 3 * seed + 3):
            trial += 1
            length = _run(across, visit, trial, first, path)
            if length >= _SHORTEST_RING and _is_ring(across, first, path[length - 1]):
                length += len(links)
            if length > best_length:
                best, best_length = first, length
        for step in range(_run(across, visit, _TAKEN, best, path)):
            edge = path[step]
            _flip(across, links, edge)
            for turn in (1, -1):
                neighbour = across[_beside(across[edge], turn)]
                if neighbour != NONE and visit[neighbour // 3] != _TAKEN:
                    queue[tail] = neighbour // 3
                    tail += 1


@inner
def _crossing_cost(across: np.ndarray, links: np.ndarray, edge: int) -> int:
    here, there = _turn(links, edge), _turn(links, across[edge])
    if here * there == 0:
        return AWKWARD_END_COST if here + there == 1 else 0
    return VERTEX_COST if here != there else 0


@inner
def _toggle(across: np.ndarray, links: np.ndarray, edge: int) -> int:
    """Link or cut an edge, and return the change in cost."""
    change, sign = 0, -1
    for _ in range(2):
        cost = _crossing_cost(across, links, edge) - STRIP_COST if _is_linked(links, edge) else 0
        for side in (edge, across[edge]):
            turn = _turn(links, side)
            if turn:
                cost += _crossing_cost(across, links, _beside(side, turn))
        change += sign * cost
        if sign < 0:
            _flip(across, links, edge)
        sign = 1
    return change


@inner
def _steps_to_end(across: np.ndarray, links: np.ndarray, edge: int) -> int:
    """The triangles from a linked edge to the nearer end of its path, negated if the path is a loop."""
    steps, forward, backward = 1, edge, across[edge]
    while _turn(links, across[forward]) and _turn(links, across[backward]):
        forward = _onward(across, links, forward)
        if forward == across[backward]:
            return -steps
        backward = _onward(across, links, backward)
        if forward == across[backward]:
            return -steps
        steps += 1
    return steps


@inner
def _next_random(state: int) -> int:
    return (state * 25214903917 + 11) & 0xFFFF_FFFF_FFFF


@kernel
def anneal(across: np.ndarray, links: np.ndarray, ends: np.ndarray, odds: np.ndarray, work: int, random: int) -> int:
    """Move path ends for about `work` steps, and return the new random state.

    `ends` names a triangle for each link that it could still take. A move that adds n to the cost is kept with a
    chance of `odds[n]` in 65,536.
    """
    count = len(ends)
    while work > 0 and count > 0:
        work -= 16
        random = _next_random(random)
        slot = (random >> 24) * count >> 24
        triangle = ends[slot]
        if _LINK_COUNT[links[triangle]] == 2:
            count -= 1
            ends[slot] = ends[count]
            continue
        random = _next_random(random)
        edge = 3 * triangle + ((random >> 36) * 3 >> 12)
        if across[edge] == NONE or _is_linked(links, edge):
            continue
        cut, change = NONE, 0
        if _LINK_COUNT[links[across[edge] // 3]] == 2:
            cut = _beside(across[edge], 1 if random >> 35 & 1 else -1)
            change = _toggle(across, links, cut)
        change += _toggle(across, links, edge)
        keep = change <= 0 or (change < len(odds) and (random >> 19 & 0xFFFF) < odds[change])
        if keep:
            steps = _steps_to_end(across, links, edge)
            work -= abs(steps)
            keep = steps > 0
        if not keep:
            _flip(across, links, edge)
            if cut != NONE:
                _flip(across, links, cut)
        elif cut != NONE:
            ends[slot] = across[cut] // 3
    return random


@kernel
def write_strips(
    corners: np.ndarray, across: np.ndarray, links: np.ndarray, out: np.ndarray, counts: np.ndarray
) -> int:
    """Write each path's vertices to `out` and its length to `counts`, and return the number of strips."""
    strips = size = 0
    for triangle in range(len(links)):
        if _LINK_COUNT[links[triangle]] == 2:
            continue
        edge = 3 * triangle + (links[triangle] >> 1)
        if links[triangle]:
            last = edge
            while _turn(links, across[last]):
                last = _onward(across, links, last)
            far = across[last]
            if far // 3 < triangle:
                continue
            if _turn(links, across[edge]) == 1:
                edge = far
        start = size
        for turn in (-1, 0, 1):
            out[size] = corners[_beside(edge, turn)]
            size += 1
        while _is_linked(links, edge):
            entry = across[edge]
            turn = _turn(links, entry)
            pivot = corners[_beside(entry, 1) if turn == 1 else entry]
            if turn and pivot != out[size - 1]:
                out[size] = pivot
                size += 1
            out[size] = corners[_beside(entry, -1)]
            size += 1
            edge = _beside(entry, turn if turn else 1)
        counts[strips] = size - start
        strips += 1
    return strips
