"""A sidecar's strips from any side, each in its own colour, drawn by the PowerVR2 renderer.

It is a diagram, not a console's picture: faces are shaded by their slope, and none is culled or lost to a limit.
"""

from __future__ import annotations

import colorsys
import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dcinspect.core.dcmesh.model import bounding_sphere
from dcinspect.core.dcmesh.sidecar import Sidecar
from dcinspect.core.gldc.vram import Vram
from dcinspect.core.pvr2 import header
from dcinspect.core.pvr2.header import bits
from dcinspect.core.pvr2.registers import HEIGHT, WIDTH, Registers
from dcinspect.core.pvr2.scene import Scene

NO_STRIP = -1
_DISTANCE = 3.5
"""From the eye to the centre, in the model's radii. Zooming narrows the lens, so nothing ever needs clipping."""
_FOCAL_PIXELS = 0.48 * HEIGHT * math.sqrt(_DISTANCE**2 - 1)
_SCENE_TRIANGLES = 8_000
"""What safely fits one scene's parameter buffer. Larger models take several scenes, merged by depth."""
_GOLDEN_RATIO = (math.sqrt(5) - 1) / 2
_PALETTE = np.array(
    [colorsys.hsv_to_rgb(n * _GOLDEN_RATIO % 1, (0.7, 0.45, 0.9)[n % 3], (245, 255, 205)[n % 3]) for n in range(233)]
).astype(np.uint8)
_FADED = 128
_HEADER = np.zeros(8, np.uint32)
_HEADER[header.CONTROL] = bits(header.TYPE, header.POLYGON) | bits(header.LIST, header.OP)
_HEADER[header.ISP] = bits(header.DEPTH_COMPARE, header.GREATER)
_HEADER[header.TSP] = bits(header.SOURCE_FACTOR, header.ONE) | bits(header.FOG, header.FOG_OFF)


class View(NamedTuple):
    yaw: float = 0.5
    pitch: float = 0.35
    zoom: float = 1.0
    pan: tuple[float, float] = (0.0, 0.0)
    """Right and down, in pixels at a zoom of 1."""


@dataclass(frozen=True, eq=False)
class OrbitPicture:
    image: np.ndarray
    strips: np.ndarray
    """The strip at each pixel, numbered through all submeshes, or `NO_STRIP`."""
    points: np.ndarray
    """Where each vertex of the selected strip is in the image."""


def strip_color(strip: int) -> str:
    return "#" + _PALETTE[strip % len(_PALETTE)].tobytes().hex()


class Orbit:
    """Strips are numbered through all submeshes, in the file's order. Any thread may render."""

    def __init__(self, sidecar: Sidecar) -> None:
        self.sidecar, submeshes = sidecar, sidecar.submeshes
        self.first_strips = np.cumsum([0, *(len(submesh.strips) for submesh in submeshes)])
        self._first_vertices = np.cumsum([0, *(len(submesh.vertices) for submesh in submeshes)])
        points, corners, strips = [np.zeros((0, 3))], [np.zeros((0, 3), int)], [np.zeros(0, int)]
        for submesh, vertex, strip in zip(submeshes, self._first_vertices, self.first_strips, strict=False):
            own_corners, own_strips = submesh.triangles()
            points.append(submesh.vertices["position"])
            corners.append(own_corners + vertex)
            strips.append(own_strips + strip)
        with np.errstate(all="ignore"):
            center, radius = bounding_sphere(np.concatenate(points))
            self._points = (np.concatenate(points) - center) / radius
            first, second, third = self._points[np.concatenate(corners).T]
            normals = np.cross(second - first, third - first)
            areas = np.linalg.norm(normals, axis=1)
        seen = areas > 0
        self._corners, self._strips = np.concatenate(corners)[seen], np.concatenate(strips)[seen]
        self._normals = normals[seen] / areas[seen, np.newaxis]

    def locate(self, strip: int) -> tuple[int, int]:
        """A strip's submesh, and its number there."""
        submesh = int(np.searchsorted(self.first_strips, strip, "right")) - 1
        return submesh, strip - int(self.first_strips[submesh])

    def vertices_of(self, strip: int) -> range:
        """A strip's vertices among its submesh's, as far as they exist."""
        number, own = self.locate(strip)
        submesh = self.sidecar.submeshes[number]
        first, count = submesh.strips[own].item()
        return range(len(submesh.vertices))[first : first + count]

    def render(self, view: View, background: int, lit: range | None = None, selected: int = NO_STRIP) -> OrbitPicture:
        """Strips outside `lit` fade to grey. `background` is 0xRRGGBB."""
        rotation = _rotation(view)
        with np.errstate(all="ignore"):
            projected = _project(self._points @ rotation.T, view)
        colors = _PALETTE[self._strips % len(_PALETTE)].astype(np.float32)
        if lit is not None:
            faded = (self._strips < lit.start) | (self._strips >= lit.stop)
            colors[faded] += 0.85 * (_FADED - colors[faded])
        colors *= (0.5 + 0.5 * np.abs(self._normals @ rotation[2]))[:, np.newaxis]
        image, triangles = _draw(projected[self._corners], colors.astype(np.uint32), background)
        points = projected[:0, :2]
        if selected != NO_STRIP:
            vertices, start = self.vertices_of(selected), self._first_vertices[self.locate(selected)[0]]
            points = projected[start + vertices.start : start + vertices.stop, :2]
        return OrbitPicture(image, np.append(self._strips, NO_STRIP)[triangles], points)


def _rotation(view: View) -> np.ndarray:
    (yaw_sine, pitch_sine), (yaw_cosine, pitch_cosine) = np.sin(view[:2]), np.cos(view[:2])
    turn = np.array([(yaw_cosine, 0, yaw_sine), (0, 1, 0), (-yaw_sine, 0, yaw_cosine)])
    return np.array([(1, 0, 0), (0, pitch_cosine, -pitch_sine), (0, pitch_sine, pitch_cosine)]) @ turn


def _project(points: np.ndarray, view: View) -> np.ndarray:
    """Screen x and y, and 1/w."""
    nearness = 1 / (_DISTANCE - points[:, 2:])
    flat = points[:, :2] * (_FOCAL_PIXELS, -_FOCAL_PIXELS) * nearness + view.pan
    return np.hstack((flat * view.zoom + (WIDTH / 2, HEIGHT / 2), nearness)).astype(np.float32)


def _draw(corners: np.ndarray, colors: np.ndarray, background: int) -> tuple[np.ndarray, np.ndarray]:
    """The image of some flat triangles, and the triangle at each pixel or -1."""
    records = np.zeros((len(corners), 3, 8), np.uint32)
    records[..., header.CONTROL] = bits(header.TYPE, header.VERTEX)
    records[:, 2, header.CONTROL] |= bits(header.END_OF_STRIP, 1)
    records[..., header.X : header.Z + 1] = corners.view(np.uint32)
    records[..., header.ARGB] = (colors @ np.array([1 << 16, 1 << 8, 1], np.uint32) | 0xFF000000)[:, np.newaxis]
    for start in range(0, max(len(records), 1), _SCENE_TRIANGLES):
        ta = np.vstack((_HEADER, records[start : start + _SCENE_TRIANGLES].reshape(-1, 8), 0 * _HEADER))
        picture = Scene(ta, Registers(bg_color=background), Vram()).render()
        if not start:
            image, ids, depth = picture.image.copy(), picture.ids.copy(), picture.depth.copy()
            continue
        nearer = (picture.ids >= 0) & (picture.depth > depth)
        image[nearer], ids[nearer], depth[nearer] = (
            picture.image[nearer],
            picture.ids[nearer] + start,
            picture.depth[nearer],
        )
    return image, ids
