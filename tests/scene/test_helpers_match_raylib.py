"""Each helper against the calls that the real raylib made for the same arguments."""

import gzip
import json

import numpy as np
import pytest

from dcinspect.core.scene import raylib as rl

SPRITE = rl.Texture2D(2, 512, 256)
SHAPES, SOLIDS = "raylib-shapes_basic_shapes", "raylib-models_geometric_shapes"
RAYLIBS_WHITE_PATCH = (rl.Texture2D(1, 128, 128), (41, 46, 2, 8))
BILLBOARD_CAMERA = rl.Camera((5, 4, 5), (0, 2, 0))

EXAMPLES = [
    ("BeginDrawing", SHAPES, ()),
    ("ClearBackground", SHAPES, (rl.RAYWHITE,)),
    ("DrawCircle", SHAPES, (128, 120, 35, rl.DARKBLUE)),
    ("DrawCircleGradient", SHAPES, (128, 220, 60, rl.GREEN, rl.SKYBLUE)),
    ("DrawCircleLines", SHAPES, (128, 340, 80, rl.DARKBLUE)),
    ("DrawRectangleGradientH", SHAPES, (230, 170, 180, 130, rl.MAROON, rl.GOLD)),
    ("DrawTriangle", SHAPES, ((480, 80), (420, 150), (540, 150), rl.VIOLET)),
    ("DrawTriangleLines", SHAPES, ((480, 160), (460, 230), (500, 230), rl.DARKBLUE)),
    ("DrawPoly", SHAPES, ((480, 330), 6, 80, 0.2, rl.BROWN)),
    ("DrawPolyLines", SHAPES, ((480, 330), 6, 90, 0.2, rl.BROWN)),
    ("DrawPolyLinesEx", SHAPES, ((480, 330), 6, 85, 0.2, 6, rl.BEIGE)),
    ("DrawRectangle", "raylib-shapes_logo_raylib", (272, 97, 256, 256, rl.BLACK)),
    ("DrawRectangleLinesEx", "raylib-core_scissor_test", ((170, 90, 300, 300), 1, rl.BLACK)),
    ("BeginScissorMode", "raylib-core_scissor_test", (170, 90, 300, 300)),
    ("EndScissorMode", "raylib-core_scissor_test", ()),
    ("DrawRectangleLines", "raylib-models_yaw_pitch_roll", (30, 370, 260, 70, rl.Fade(rl.DARKGREEN, 0.5))),
    ("DrawLine", "raylib-text_raylib_fonts", (220, 50, 590, 50, rl.DARKGRAY)),
    ("DrawLineEx", "probe-pending-unbind", ((40, 300), (600, 340), 12, rl.SKYBLUE)),
    ("DrawRectangleGradientV", "bench-ui", (0, 0, 640, 480, (24, 28, 44), rl.DARKBLUE)),
    ("DrawRectangleRounded", "bench-ui", ((200, 5, 68, 24), 0.4, 2, rl.ORANGE)),
    ("DrawRing", "probe-shape-stress", ((290, 30), 10, 18, 0, 270, 12, rl.Fade(rl.BLUE, 0.5))),
    ("DrawRectanglePro", "probe-shape-stress", ((498, 30, 30, 20), (15, 10), 34, rl.YELLOW)),
    ("DrawEllipse", "probe-shape-stress", (550, 30, 20, 12, rl.Fade(rl.GREEN, 0.5))),
    ("DrawTexture", "raylib-textures_blend_modes", (SPRITE, 64, 112, rl.WHITE)),
    ("DrawTextureEx", "raylib-textures_background_scrolling", (SPRITE, (-0.1, 20), 0, 2, rl.WHITE)),
    (
        "DrawTextureNPatch",
        "raylib-textures_npatch_drawing",
        (
            rl.Texture2D(2, 64, 256),
            rl.NPatchInfo((0, 128, 64, 64), 16, 16, 16, 16),
            (160, 160, 160, 80),
            (0, 0),
            0,
            rl.WHITE,
        ),
    ),
    ("SetTextureFilter", "probe-stale-bind", (rl.Texture2D(3), rl.TEXTURE_FILTER_BILINEAR)),
    ("DrawBillboard", "raylib-models_billboard", (BILLBOARD_CAMERA, rl.Texture2D(2, 64, 128), (0, 2, 0), 2, rl.WHITE)),
    ("BeginMode2D", "raylib-core_2d_camera", (rl.Camera2D((320, 240), (420, 300)),)),
    ("EndMode2D", "raylib-core_2d_camera", ()),
    ("BeginMode3D", "raylib-models_yaw_pitch_roll", (rl.Camera((0, 50, -120), fovy=30),)),
    ("EndMode3D", "raylib-models_yaw_pitch_roll", ()),
    ("DrawGrid", "raylib-models_yaw_pitch_roll", (10, 10)),
    ("DrawCube", "raylib-core_3d_camera_mode", ((0, 0, 0), 2, 2, 2, rl.RED)),
    ("DrawCubeWires", "raylib-core_3d_camera_mode", ((0, 0, 0), 2, 2, 2, rl.MAROON)),
    ("DrawPlane", "raylib-core_3d_camera_first_person", ((0, 0, 0), (32, 32), rl.LIGHTGRAY)),
    ("DrawSphere", SOLIDS, ((-1, 0, -2), 1, rl.GREEN)),
    ("DrawSphereWires", SOLIDS, ((1, 0, 2), 2, 16, 16, rl.LIME)),
    ("DrawCylinder", SOLIDS, ((4, 0, -2), 1, 2, 3, 4, rl.SKYBLUE)),
    ("DrawCylinderWires", SOLIDS, ((4, 0, -2), 1, 2, 3, 4, rl.DARKBLUE)),
    ("DrawCapsule", SOLIDS, ((-3, 1.5, -4), (-4, -1, -4), 1.2, 8, 8, rl.VIOLET)),
    ("DrawCapsuleWires", SOLIDS, ((-3, 1.5, -4), (-4, -1, -4), 1.2, 8, 8, rl.PURPLE)),
]


def first_group(shared, case, name):
    with gzip.open(shared / "reference" / "cases" / case / "calls.jsonl.gz", "rt") as lines:
        group = []
        for call in map(json.loads, lines):
            if group or call == ["push", name]:
                group.append(call)
            if group and call == ["pop"]:
                return group
    raise AssertionError(f"{case} never calls {name}")


@pytest.mark.parametrize(("name", "case", "arguments"), EXAMPLES, ids=[example[0] for example in EXAMPLES])
def test_a_helper_makes_raylibs_calls(shared, calls_of, name, case, arguments):
    expected = first_group(shared, case, name)
    made = calls_of(lambda: (rl.SetShapesTexture(*RAYLIBS_WHITE_PATCH), getattr(rl, name)(*arguments)))
    assert [call.name for call in made] == [call[0] for call in expected]
    for call, (_, *values) in list(zip(made, expected, strict=True))[1:]:
        assert np.allclose(np.ravel(call.args), np.ravel(values), atol=2e-3), (call, values)


@pytest.mark.parametrize("name", ["DrawText", "DrawTextPro"])
def test_text_has_raylibs_calls_around_each_glyph(shared, calls_of, name):
    expected = [call[0] for call in first_group(shared, "probe-text-stress", name)]
    text = "a b\n" + "c" * (expected.count("rlBegin") - 2)
    arguments = {
        "DrawText": lambda: (text, 0, 0, 20, rl.RED),
        "DrawTextPro": lambda: (rl.GetFontDefault(), text, (0, 0), (0, 0), -15, 30, 2, rl.RED),
    }
    assert [call.name for call in calls_of(lambda: getattr(rl, name)(*arguments[name]()))] == expected
