import math

import pytest

import dcinspect
from dcinspect.core.analysis.sh4zam import Drift, count_operations, vertex_drift
from dcinspect.core.scene import raylib as rl

SPOKE = """
InitWindow()
BeginDrawing()
DrawRectangle(0, 0, 9, 9, BLUE)
rlMultMatrixf(MatrixToFloat(MatrixRotateZ(0.5)))
DrawRectangle(0, 0, 600, 1, RED)
{last}
EndDrawing()
"""


def test_drift_is_the_lost_angle_times_the_radius_and_a_saved_capture_keeps_one_build(script, tmp_path):
    capture = dcinspect.open(script(SPOKE.format(last="")))
    drift = vertex_drift(capture, 0)
    lost = 0.5 % (math.tau / 65536)
    assert drift.pixels == pytest.approx(600 * lost, abs=2e-4) and (drift.compared, drift.unmatched) == (7, 0)
    assert capture[0].calls[drift.call].source.line == 6

    coarse = capture.with_fixes(sh4zam=True)
    coarse.save(tmp_path / "spoke.dccap")
    saved = dcinspect.open(tmp_path / "spoke.dccap")
    assert (saved[0].passes[0].ta == coarse[0].passes[0].ta).all()
    assert capture.why_inapplicable("sh4zam") is None and saved.why_inapplicable("sh4zam")


def test_vertices_after_the_builds_part_are_not_compared(script):
    last = "if MatrixRotateZ(0.5).m1 > sinf(0.5) - 1e-9: DrawPixel(0, 0, RED)"
    drift = vertex_drift(dcinspect.open(script(SPOKE.format(last=last))), 0)
    assert (drift.compared, drift.unmatched) == (7, 4)


def lit_triangle():
    rl.glNormal3f(0.6, 0, 0.8)
    rl.glBegin(rl.GL_TRIANGLES)
    for point in ((10, 10), (10, 50), (50, 10)):
        rl.glVertex2f(*point)
    rl.glEnd()


def test_the_normal_matrix_changes_colours_and_moves_nothing(replayed):
    def scene():
        rl.glEnable(rl.GL_LIGHTING)
        rl.glEnable(rl.GL_LIGHT0)
        rl.glLightfv(rl.GL_LIGHT0, rl.GL_POSITION, (900, 0, 100, 1))
        rl.glScalef(2, 1, 1)
        lit_triangle()
        rl.EndDrawing()

    drift = vertex_drift(replayed(scene), 0)
    assert (drift.pixels, drift.call, drift.compared) == (0, None, 3) and drift.color_levels > 20


def test_an_empty_frame_has_no_drift(replayed):
    assert vertex_drift(replayed(rl.EndDrawing), 0) == Drift()


def test_each_tier_counts_its_operations_in_their_frame(replayed):
    def scene():
        rl.EndDrawing()
        rl.rlRotatef(1, 0, 0, 1)
        rl.glRotatef(1, 0, 0, 1)
        rl.glTranslatef(rl.sinf(1), 0, 0)
        rl.MatrixMultiply(rl.MatrixRotateXYZ((1, 2, 3)), rl.MatrixRotateX(1))
        for capability in (rl.GL_LIGHT0, rl.GL_LIGHT3, rl.GL_LIGHTING):
            lit_triangle()
            rl.glEnable(capability)
        lit_triangle()
        rl.rlVertices([(0, 0)] * 40_000)  # Ends the chunk, so that the lights must carry over.
        rl.EndDrawing()
        rl.glDisable(rl.GL_LIGHT0)
        rl.glDrawArrays(rl.GL_TRIANGLES, 0, 30)
        rl.EndDrawing()

    operations = count_operations(replayed(scene).trace)
    assert {tier: counts[1:].tolist() for tier, counts in operations.counts.items()} == {
        "accelerated": [2, 0],
        "rotations": [2, 0],
        "constructors": [1, 0],
        "matrix_stack": [1, 0],
        "unaligned_loads": [2, 0],
        "trigonometry": [7, 0],
        "vertex_lights": [2 * 40_003, 30],
    }
    assert operations.is_known("constructors")


def test_raymath_is_unknown_in_a_trace_without_its_records(replayed):
    operations = count_operations(replayed(rl.EndDrawing).trace)
    assert [tier for tier in operations.counts if operations.is_known(tier)] == [
        "rotations",
        "matrix_stack",
        "vertex_lights",
    ]
