"""Arrays of quads, shaped (quads, 4, fields), and the light that is baked into their colours."""

import numpy as np
from raylib import *

CORNERS = np.array([(0, 0), (0, 1), (1, 1), (1, 0)])
"""Of a picture, anticlockwise from its top left."""
_TO_SUN = np.array([0.55, 0.7, -0.45])
_SUNLIGHT, _SKYLIGHT = np.array([0.5, 0.44, 0.3]), np.array([0.62, 0.62, 0.74])


def quads_of(grid):
    """The cells of a grid shaped (rows, columns, fields)."""
    corners = (grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:])
    return np.stack(corners, axis=2).reshape(-1, 4, grid.shape[-1])


def lathe_grid(profile, sides, repeats=(1, 1)):
    """(radius, height) points, top first, turned about the y axis. The fields are x, y, z, u and v."""
    radius, height = np.array(profile, float).T
    turn = np.linspace(0, 1, sides + 1)[:, None]
    angle = 2 * np.pi * (turn + 0.5 / sides)
    fields = (radius * np.cos(angle), height, radius * np.sin(angle), turn * repeats[0], -height * repeats[1])
    return np.stack(np.broadcast_arrays(*fields), axis=2)


def lathe(profile, sides, at=(0, 0, 0), repeats=(1, 1)):
    return quads_of(lathe_grid(profile, sides, repeats)) + np.array([*at, 0, 0])


def box(center, size, taper=1):
    """A box without a bottom, whose top is `taper` times as large."""
    corner = 0.5**0.5
    quads = lathe([(0, 0.5), (corner * taper, 0.5), (corner, -0.5)], 4)
    return quads * (*size, 1, 1) + (*center, 0, 0)


def light(normals, color=(255, 255, 255)):
    """RGBA for surfaces that face those ways."""
    facing = normals @ _TO_SUN / np.maximum(np.linalg.norm(normals, axis=-1), 1e-9)
    rgb = np.minimum(_SKYLIGHT + _SUNLIGHT * np.maximum(facing, 0)[..., None], 1) * color
    return np.concatenate([rgb, np.full_like(rgb[..., :1], 255)], axis=-1).astype(np.uint8)


def flat_light(quads, color=(255, 255, 255)):
    """One colour for each quad, shaped (quads, 1, 4)."""
    return light(np.cross(quads[:, 2, :3] - quads[:, 0, :3], quads[:, 3, :3] - quads[:, 1, :3]), color)[:, None]


def draw_quads(texture, quads, colors):
    """Through rlgl, where the batcher collects them. `texture` may be None."""
    if texture:
        rlSetTexture(texture.id)
    rlBegin(RL_QUADS)
    rlVertices(quads[..., :3], quads[..., 3:] if texture else None, colors)
    rlEnd()
    if texture:
        rlSetTexture(0)
