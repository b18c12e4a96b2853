"""World transforms of glTF nodes, in float32 and from child to parent, as cgltf computes them for raylib."""

from __future__ import annotations

from typing import Any

import numpy as np

from dcinspect.core.dcmesh.gltf_document import Document
from dcinspect.core.errors import InputError

MAX_NODES = 65_536
MAX_DEPTH = 1_024
_ROOT = -1


def world_matrices(document: Document, nodes: list[int]) -> np.ndarray:
    """For each node a (4, 3) matrix: the images of the three axes, and then of the origin."""
    parents = _parents(document)
    local = np.zeros((len(parents), 4, 3), np.float32)
    for node in _lineage(parents, nodes):
        local[node] = _local_matrix(document.get("nodes", node), f"nodes[{node}]")
    world, above = local[nodes], parents[nodes]
    while (rows := np.flatnonzero(above != _ROOT)).size:
        parent = local[above[rows]]
        moved = rotate(world[rows], parent[:, np.newaxis])
        moved[:, 3] += parent[:, 3]
        world[rows], above[rows] = moved, parents[above[rows]]
    return world


def rotate(vectors: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """Vectors through a matrix's three axes, rounded after each operation."""
    x, y, z = (vectors[..., axis, np.newaxis] * matrix[..., axis, :] for axis in range(3))
    return x + y + z


def _parents(document: Document) -> np.ndarray:
    count = len(document.listed("nodes"))
    parents = np.full(count, _ROOT)
    for node in range(count):
        children = document.json("nodes", node).get("children") or []
        if not isinstance(children, list):
            raise InputError("children must be an array", place=f"nodes[{node}]")
        for child in children:
            document.json("nodes", child)
            if parents[child] != _ROOT:
                raise InputError(f"it is a child of both node {parents[child]} and {node}", place=f"nodes[{child}]")
            parents[child] = node
    return parents


def _lineage(parents: np.ndarray, nodes: list[int]) -> list[int]:
    """The nodes and all their ancestors."""
    depths = {_ROOT: 0}
    for node in nodes:
        chain: dict[int, None] = {}
        while node not in depths:
            if node in chain:
                raise InputError("it is its own ancestor", place=f"nodes[{node}]")
            chain[node] = None
            node = int(parents[node])
        for depth, below in enumerate(reversed(chain), depths[node] + 1):
            if depth > MAX_DEPTH:
                raise InputError(f"nodes are nested deeper than the limit of {MAX_DEPTH:,}", place=f"nodes[{below}]")
            depths[below] = depth
    return [node for node in depths if node != _ROOT]


def numbers(values: Any, default: tuple[float, ...], what: str, place: str) -> np.ndarray:
    """A JSON array as float32, which must be as long as its default."""
    values = default if values is None else values
    if len(values) != len(default) or not all(isinstance(value, int | float) for value in values):
        raise InputError(f"{what} must be {len(default)} numbers", place=place)
    return np.array(values, np.float32)


def _local_matrix(node: Any, place: str) -> np.ndarray:
    if node.matrix is not None:
        return numbers(node.matrix, (0,) * 16, "matrix", place).reshape(4, 4)[:, :3]
    x, y, z, w = numbers(node.rotation, (0, 0, 0, 1), "rotation", place)
    axes = np.array(
        [
            [1 - 2 * y * y - 2 * z * z, 2 * x * y + 2 * z * w, 2 * x * z - 2 * y * w],
            [2 * x * y - 2 * z * w, 1 - 2 * x * x - 2 * z * z, 2 * y * z + 2 * x * w],
            [2 * x * z + 2 * y * w, 2 * y * z - 2 * x * w, 1 - 2 * x * x - 2 * y * y],
        ]
    )
    scale = numbers(node.scale, (1, 1, 1), "scale", place)
    return np.vstack((axes * scale[:, np.newaxis], numbers(node.translation, (0, 0, 0), "translation", place)))
