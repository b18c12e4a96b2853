"""The helpers that no reference case shows, by what they draw. Back faces are culled, so a wrong winding is empty."""

import math

import numpy as np
import pytest

from dcinspect.core.scene import raylib as rl

WHITE, MIDDLE = rl.WHITE, (320, 240)
UNIT = 100
"""Pixels, under the camera of `solid`."""


def solid(draw):
    def scene():
        rl.BeginMode3D(rl.Camera3D((0, 0, 9), (0, 0, 0), fovy=480 / UNIT, projection=rl.CAMERA_ORTHOGRAPHIC))
        draw()
        rl.EndMode3D()

    return scene


def tilted(mesh):
    return solid(lambda: rl.DrawModelEx(rl.LoadModelFromMesh(mesh()), (0, 0, 0), (1, 0, 0), 90, (1, 1, 1), WHITE))


AREAS = {
    "sector": (lambda: rl.DrawCircleSector(MIDDLE, 100, 90, 0, 0, WHITE), math.pi * 100**2 / 4),
    "odd sector": (lambda: rl.DrawCircleSector(MIDDLE, 100, 0, 90, 1, WHITE), 100**2 / 2),
    "solid ring": (lambda: rl.DrawRing(MIDDLE, 0, 100, 0, 360, 0, WHITE), math.pi * 100**2),
    "fan": (lambda: rl.DrawTriangleFan([(0, 0), (0, 90), (90, 90), (90, 0)], 4, WHITE), 90 * 90),
    "frame": (lambda: rl.DrawRectangleRoundedLinesEx((50, 50, 200, 100), 1, 0, 10, WHITE), 2000 + math.pi * 1100),
    "bezier": (lambda: rl.DrawLineBezier((0, 50), (400, 51), 10, WHITE), 4000),
    "cone": (solid(lambda: rl.DrawCylinder((0, 0, 0), 0, 1, 2, 8, WHITE)), 2 * UNIT**2),
    "tube": (solid(lambda: rl.DrawCylinderEx((-1, 0, 0), (1, 0, 0), 1, 0.5, 16, WHITE)), 3 * UNIT**2),
    "tube's end": (solid(lambda: rl.DrawCylinderEx((0, 0, 0), (0, 0, 1), 1, 1, 40, WHITE)), math.pi * UNIT**2),
    "plane": (tilted(lambda: rl.GenMeshPlane(2, 1, 3, 2)), 2 * UNIT**2),
    "torus": (tilted(lambda: rl.GenMeshTorus(0.5, 2, 40, 8)), 2 * math.pi * UNIT**2),
}


@pytest.mark.parametrize("name", AREAS)
def test_a_shape_covers_its_area(replayed, name):
    draw, area = AREAS[name]
    image = replayed(lambda: (draw(), rl.EndDrawing()))[0].passes[0].image
    assert np.count_nonzero(image[..., 0] > 200) == pytest.approx(area, rel=0.02)


@pytest.mark.parametrize("make", [lambda: rl.GenMeshCube(1, 2, 3), lambda: rl.GenMeshSphere(1, 6, 8)])
def test_a_generated_solid_faces_outwards(recording, make):
    mesh = make()
    corners = slice(None) if mesh.indices is None else mesh.indices
    a, b, c = mesh.vertices[corners].reshape(-1, 3, 3).transpose(1, 0, 2)
    volumes = np.sum(np.cross(b - a, c - a) * a, axis=1)
    assert volumes.min() > -1e-6 and volumes.sum() > 0 and (np.sum(mesh.normals * mesh.vertices, axis=1) > 0).all()


def test_text_is_as_wide_as_it_measures_and_unknown_characters_are_question_marks(replayed):
    widths = []

    def scene():
        for y, text in ((0, "Hi é!"), (100, b"Hi ?!")):
            rl.DrawText(text, 0, y, 30, WHITE)
            widths.append(rl.MeasureText(text, 30))
        rl.EndDrawing()

    ink = replayed(scene)[0].passes[0].image[..., 0] > 200
    assert np.array_equal(ink[:100], ink[100:200]) and widths == [np.flatnonzero(ink.any(axis=0))[-1] + 1] * 2


@pytest.mark.parametrize(
    "pixels", [lambda: np.full((8, 8, 4), (0, 255, 0, 255)), lambda: rl.GenImageColor(8, 8, (0, 255, 0))]
)
def test_a_texture_is_updated_from_any_array_or_an_image(replayed, pixels):
    def scene():
        texture = rl.LoadTextureFromImage(rl.GenImageColor(8, 8, rl.RED))
        rl.UpdateTexture(texture, pixels())
        rl.EndDrawing()

    assert (replayed(scene)[0].passes[0].textures[2].levels()[0] == (0, 255, 0, 255)).all()
