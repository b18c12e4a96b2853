"""The karts: where they are, what they look like, and the shadows, dust and flames around them."""

import math

import numpy as np
from geometry import CORNERS, box, draw_quads, flat_light, lathe
from island import ground
from raylib import *

_DARK, _STEEL, _PALE = (44, 40, 56), (176, 176, 192), (255, 250, 240)
_DUST_PUFFS = 8
_FIRST_TIME, _TIME_STEP = -1, 1 / 600
_TIMES = np.arange(_FIRST_TIME, 6, _TIME_STEP)


def wheel(x, z, radius):
    """A tyre and its hubs, on an axle along x."""
    tyre = lathe([(0.5, 0.2), (0.85, 0.22), (1, 0.13), (1, -0.13), (0.85, -0.22), (0.5, -0.2)], 8)
    hubs = np.concatenate([lathe([(0, 0.22), (0.5, 0.2)], 8), lathe([(0.5, -0.2), (0, -0.22)], 8)])
    return [
        (quads[..., [1, 2, 0, 3, 4]] * (1, radius, radius, 1, 1) + (x, radius, z, 0, 0), color)
        for quads, color in ((tyre, _DARK), (hubs, (255, 204, 48)))
    ]


def body(paint):
    """Quads and their colours. The kart faces along z."""
    helmet = lathe([(0, 0.3), (0.2, 0.24), (0.31, 0.05), (0.29, -0.15), (0.18, -0.26)], 8, at=(0, 1.36, -0.15))
    parts = [
        (box((0, 0.38, 0), (1.15, 0.34, 2.2), 0.9), paint),
        (box((0, 0.34, 1.25), (1.5, 0.2, 0.5), 0.7), _PALE),
        (box((0, 0.36, 0.05), (1.7, 0.26, 0.75), 0.85), paint),
        (box((0, 0.86, -0.15), (0.74, 0.55, 0.42), 0.8), paint),
        (box((0, 0.76, -0.45), (0.56, 0.5, 0.14), 0.8), _DARK),
        (box((0, 0.6, -0.85), (0.6, 0.3, 0.5), 0.8), _STEEL),
        (box((0, 0.95, -1.2), (1.5, 0.07, 0.36)), _PALE),
        (helmet, _PALE),
        (box((0, 1.44, -0.15), (0.12, 0.46, 0.64), 0.7), paint),
    ]
    for side in (-1, 1):
        parts += [(box((0.75 * side, 0.93, -1.2), (0.06, 0.26, 0.46)), paint)]
        parts += [(box((0.4 * side, 0.72, -1.1), (0.06, 0.44, 0.12)), _DARK)]
        parts += [(box((0.24 * side, 0.46, -1.2), (0.2, 0.2, 0.3)), _STEEL)]
        parts += wheel(0.84 * side, -0.75, 0.38) + wheel(0.76 * side, 0.85, 0.3)
    return np.concatenate([quads for quads, _ in parts]), np.concatenate([flat_light(*part) for part in parts])


class Kart:
    def __init__(self, name, paint, start, speed, lane):
        """`start` is an angle around the lake, and `speed` the angle covered in a second."""
        self.name, self.paint, self.start, self.speed = name, paint, start, speed
        self.quads, self.colors = body(paint)
        self.path = ground(start + speed * _TIMES, lane + 0.7 * np.sin(1.7 * _TIMES + 40 * start)).tolist()

    def angle(self):
        return self.start + self.speed * GetTime()

    def position(self, ago=0):
        return Vector3(*self.path[round((GetTime() - ago - _FIRST_TIME) / _TIME_STEP)])

    def push_matrix(self):
        ahead = self.position(-0.05) - self.position(0.05)
        rlPushMatrix()
        rlTranslatef(*self.position())
        rlRotatef(RAD2DEG * atan2f(ahead.x, ahead.z), 0, 1, 0)
        rlRotatef(-RAD2DEG * atan2f(ahead.y, math.hypot(ahead.x, ahead.z)), 1, 0, 0)

    def draw(self):
        self.push_matrix()
        rlTranslatef(0, 0.02 + 0.015 * sinf(40 * GetTime() + self.start), 0)
        draw_quads(None, self.quads, self.colors)
        rlPopMatrix()

    def draw_shadow(self, glow):
        corners = [(-1.6, 0.08, -2, 0, 0), (-1.6, 0.08, 2, 0, 1), (1.6, 0.08, 2, 1, 1), (1.6, 0.08, -2, 1, 0)]
        self.push_matrix()
        draw_quads(glow, np.array([corners]), (16, 8, 32, 255))
        rlPopMatrix()

    def draw_dust(self, camera, glow):
        """Puffs behind the rear wheels, which rise, grow and fade."""
        puffs = np.arange(_DUST_PUFFS)
        ages = (3 * GetTime() + puffs / _DUST_PUFFS) % 1
        right, up = GetCameraMatrix(camera).rows[:2, :3]
        centers = np.array([tuple(self.position(0.05 + 0.1 * age)) for age in ages])
        centers += np.outer(1.8 * (puffs % 2) - 0.9, right) + np.outer(0.25 + 0.4 * ages, up)
        offsets = (CORNERS - 0.5) @ (right, -up) * (0.4 + ages[:, None, None])
        uv = np.broadcast_to(CORNERS, (_DUST_PUFFS, 4, 2))
        colors = np.array([[(255, 232, 208, 110 * (1 - age))] for age in ages])
        draw_quads(glow, np.concatenate([centers[:, None] + offsets, uv], axis=2), colors)

    def draw_flames(self, camera, glow):
        behind = Vector3Normalize(self.position(0.05) - self.position(-0.05))
        for side in (-0.24, 0.24):
            pipe = self.position() + Vector3(behind.z * side, 0.46, -behind.x * side)
            flicker = 1 + 0.25 * sinf(55 * GetTime() + 9 * side)
            DrawBillboard(camera, glow, pipe + behind * 1.6, 0.7 * flicker, (255, 110, 24, 230))
            DrawBillboard(camera, glow, pipe + behind * 1.5, 0.32 * flicker, (255, 240, 190, 255))
