"""The circuit: a road around a lake, with hills, woods and buildings. A place is an angle and an offset."""

import art
import numpy as np
from geometry import CORNERS, box, draw_quads, flat_light, lathe, lathe_grid, light, quads_of
from raylib import *

SIGHT = 118
"""Nothing shows through the fog beyond this."""
FINISH = 2.0
"""The angle of the finishing line."""
SEGMENTS, SECTIONS = 128, 16
LIGHTHOUSE = (-9, 1, 69)
WATER_LEVEL = -1.6
_OFFSETS = (-40, -20, -14, -10.5, -5.8, 5.8, 9, 14, 20, 28, 38, 52)
_HEIGHTS = (-6, -4, -1.9, -0.5, 0, 0, 0.2, 1.4, 4, 8, 12, 14)
_STRIPS = (("sand", 0, 3), ("grass", 3, 4), ("grass", 5, 11), ("road", 4, 5))
"""The ground's materials, between two of the offsets."""
_PLANTED = (0.3, 4)
"""The angles that the camera gets to see."""
_BALLOONS = ((28, 22, 84), (-52, 19, 30))
_ANGLES = np.linspace(0, 2 * np.pi, SEGMENTS + 1)[:, None]
_VERTEX = np.dtype([("position", "f4", 3), ("uv", "f4", 2), ("bgra", "u1", 4)])

rng = np.random.default_rng(3)


def ground(angle, offset):
    """The points on the ground, with x, y and z on a last axis."""
    angle, offset = np.broadcast_arrays(angle, offset)
    radius = 60 + 9 * np.sin(2 * angle) + 5 * np.sin(3 * angle + 1) + offset
    roll = 0.9 * (1 + np.sin(4 * angle + 2)) * np.interp(offset, (-14, -6), (0, 1))
    hills = 1 + 0.4 * np.sin(7 * angle + offset / 9) * (offset > 0)
    height = np.interp(offset, _OFFSETS, _HEIGHTS) * hills + roll
    return np.stack([radius * np.cos(angle), height, radius * np.sin(angle)], axis=-1)


def ground_strip(material, first, last):
    """Interleaved vertices in the layout of GLdc's fastest path, in order of angle."""
    offsets = np.array(_OFFSETS[first : last + 1])
    points = ground(_ANGLES, offsets)
    normals = np.cross(ground(_ANGLES + 0.01, offsets) - points, ground(_ANGLES, offsets + 0.5) - points)
    if material == "road":
        uv = np.stack(np.broadcast_arrays(np.array([0, 1]), np.arange(SEGMENTS + 1)[:, None] / 4), axis=-1)
    else:
        uv = points[..., ::2] / 7
    quads = quads_of(np.concatenate([points, uv, light(normals)[..., [2, 1, 0, 3]]], axis=-1))
    vertices = np.empty(4 * len(quads), _VERTEX)
    vertices["position"], vertices["uv"], vertices["bgra"] = np.split(np.concatenate(quads), (3, 5), axis=1)
    vertices.flags.writeable = False
    return vertices


def scatter(count, offsets, kinds, heights):
    """Plants: their feet, their heights and their rectangles in the atlas."""
    feet = ground(rng.uniform(*_PLANTED, count), rng.uniform(*offsets, count))
    return np.column_stack([feet, rng.uniform(*heights, count), rng.choice(kinds, count)])


def board(start, end, bottom, top, rows):
    """An upright quad over two points on the ground, showing some rows of the signs."""
    length = np.linalg.norm(end - start) / (top - bottom) / 2
    corners = ((start, top, 0, rows[0]), (start, bottom, 0, rows[1]), (end, bottom, length, rows[1]))
    corners += ((end, top, length, rows[0]),)
    return np.array([[(x, y + up, z, u, v) for (x, y, z), up, u, v in corners]])


def buildings():
    """Quads by texture: the lighthouse on its rock, the finishing gate and the boards on the bends."""
    posts = ground(FINISH, np.array([7.2, -7.2]))
    stone = [lathe([(0, 1.5), (4.5, 1.5), (6, -3)], 10, LIGHTHOUSE, repeats=(10, 0.25))]
    stone += [lathe([(0, 20.6), (3.2, 20.6), (2, 19.4)], 10, LIGHTHOUSE, repeats=(5, 0.4))]
    stone += [box(post + np.array([0, 3.6, 0]), (1.3, 8, 1.3), 0.8) * (1, 1, 1, 3, 4) for post in posts]
    tower = [lathe([(2, 19.5), (3.4, 1.5)], 10, LIGHTHOUSE, repeats=(4, 1 / 6))]
    tower += [
        lathe([(0, 25.6), (2.4, 23.4), (1.4, 23.3), (1.4, 20.6)], 10, LIGHTHOUSE, repeats=(1, 0.1)) - (0, 0, 0, 0, 0.32)
    ]
    signs = [board(*posts, 5.4, 7.2, (0, 0.5))]
    for first in (0.35, 1.25, 2.5, 3.6, 5):
        edge = ground(first + np.arange(9) * 0.045, 7.4)
        signs += [board(edge[index + 1], edge[index], -0.1, 1.2, (0.5, 1))[:, ::-1] for index in range(8)]
    return {"stone": np.concatenate(stone), "stripes": np.concatenate(tower), "signs": np.concatenate(signs)}


def balloon(texture):
    """A model with a strip for each ring. Its shading is grey, since DrawMesh swaps red and blue."""
    profile = [(0, 4), (2, 3.5), (3.3, 2), (3.5, 0.4), (2.7, -1.5), (0.9, -3.6), (0.5, -4.2), (0.6, -5), (0, -5)]
    grid = lathe_grid(profile, 12, repeats=(6, 0.1))
    numbers = np.arange(grid.size // 5).reshape(*grid.shape[:2], 1)
    triangles = quads_of(numbers)[:, [0, 1, 2, 0, 2, 3]]
    points = grid.reshape(-1, 5)
    colors = light(points[:, :3])[:, [1, 1, 1, 3]]
    colors[points[:, 1] < -4, :3] = 70
    mesh = Mesh(points[:, :3], points[:, [4, 3]], None, colors, triangles)
    rings = [numbers[:, [ring + 1, ring]].ravel() for ring in range(len(profile) - 1)]
    model = LoadModelWithStrips(mesh, strips=rings)
    SetMaterialTexture(model.materials[0], MATERIAL_MAP_DIFFUSE, texture)
    return model


def in_view(camera, points, margin):
    """Which points are within `margin` of what the camera sees, on the map."""
    eye = np.array([camera.position.x, camera.position.z])
    ahead = np.array([camera.target.x, camera.target.z]) - eye
    ahead /= np.hypot(*ahead)
    along, aside = ((points[..., :3:2] - eye) @ np.array([ahead, (ahead[1], -ahead[0])]).T).T
    return ((abs(aside) < 0.8 * along + margin) & (along < SIGHT + margin)).T


class Island:
    def __init__(self, textures):
        self.textures = textures
        self.strips = [(material, ground_strip(material, *between)) for material, *between in _STRIPS]
        self.outlines = ground(_ANGLES[:-1], np.array(_OFFSETS)).reshape(SECTIONS, -1, 3)
        self.buildings = {name: (quads, flat_light(quads)) for name, quads in buildings().items()}
        self.balloon = balloon(textures["balloon"])
        self.plants = np.concatenate(
            [
                scatter(250, (10.5, 46), art.TREES, (7, 11.5)),
                scatter(1700, (6.4, 17), art.PLANTS, (0.7, 1.4)),
                scatter(750, (-10.5, -6.4), art.PLANTS[:6], (0.6, 1.1)),
            ]
        )
        shore = ground(_ANGLES[::4], -11.5)[:, 0]
        lake = np.stack([shore * share for share in (0, 0.5, 1)], axis=1)
        lake[..., 1] = WATER_LEVEL
        self.lake = quads_of(np.concatenate([lake, lake[..., ::2] / 12], axis=-1))
        self.sky = lathe([(200, 135), (200, -25)], 32, repeats=(2, 1 / 160)) + np.array([0, 0, 0, 0, 135 / 160])

    def draw_sky(self, camera):
        """Behind everything, around the camera and clear of the fog."""
        rlPushMatrix()
        rlTranslatef(*camera.position)
        draw_quads(self.textures["sky"], self.sky[:, ::-1], WHITE)
        rlPopMatrix()

    def draw_ground(self, camera=None):
        """Straight from arrays, a draw for each section in view. rlEnableTexture flushes the batch first."""
        sections = np.flatnonzero(in_view(camera, self.outlines, 10).any(axis=1)) if camera else None
        for material, vertices in self.strips:
            rlEnableTexture(self.textures[material].id)
            for array in (GL_VERTEX_ARRAY, GL_TEXTURE_COORD_ARRAY, GL_COLOR_ARRAY):
                glEnableClientState(array)
            glVertexPointer(3, GL_FLOAT, _VERTEX.itemsize, vertices["position"])
            glTexCoordPointer(2, GL_FLOAT, _VERTEX.itemsize, vertices["uv"])
            glColorPointer(GL_BGRA, GL_UNSIGNED_BYTE, _VERTEX.itemsize, vertices["bgra"])
            count = len(vertices) // SECTIONS if camera else len(vertices)
            for section in sections if camera else [0]:
                glDrawArrays(GL_QUADS, section * count, count)
        for array in (GL_VERTEX_ARRAY, GL_TEXTURE_COORD_ARRAY, GL_COLOR_ARRAY):
            glDisableClientState(array)
        rlDisableTexture()

    def draw_buildings(self):
        for name, (quads, colors) in self.buildings.items():
            draw_quads(self.textures[name], quads, colors)

    def draw_plants(self, camera):
        """Upright quads that face the camera. There are more than one batch holds."""
        plants = self.plants[in_view(camera, self.plants, 5)]
        feet, height, corner, size = np.split(plants[:, None], (3, 4, 6), axis=-1)
        right = GetCameraMatrix(camera).rows[0, :3]
        width = height * size[..., :1] / size[..., 1:]
        points = feet + right * width * (CORNERS[:, :1] - 0.5) + np.array([0, 1, 0]) * height * (0.94 - CORNERS[:, 1:])
        atlas = self.textures["foliage"]
        uv = (corner + 0.5 + CORNERS * (size - 1)) / (atlas.width, atlas.height)
        rlSetTexture(atlas.id)
        rlBegin(RL_QUADS)
        rlColor4ub(255, 244, 232, 255)
        rlVertices(points, uv)
        rlEnd()
        rlSetTexture(0)

    def draw_balloons(self):
        """With blending on, as raylib leaves it. The fork's opaque routing moves them to the opaque list."""
        for x, y, z in _BALLOONS:
            DrawModel(self.balloon, (x, y + GetTime() / 2, z), 1, WHITE)

    def draw_lake(self):
        draw_quads(self.textures["water"], self.lake + np.array([0, 0, 0, GetTime() / 8, GetTime() / 20]), WHITE)
