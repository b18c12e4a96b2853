import numpy as np
import pytest

from dcinspect.core.errors import InputError
from dcinspect.core.scene import raylib as rl
from dcinspect.core.trace.table import CALLS, Layer


def data(call, dtype):
    return call.trace.read(call.args[-1]).view(dtype).tolist()


def test_every_call_of_the_table_has_a_function():
    assert [spec.name for spec in CALLS if spec.layer is not Layer.MARKER and spec.name not in rl.NAMES] == []


def test_ids_are_the_lowest_free_ones(recording):
    assert rl.glGenTextures(3) == [2, 3, 4]
    rl.glDeleteTextures(1, 3)
    assert (rl.LoadTextureFromImage(rl.GenImageColor(8, 8, rl.RED)).id, rl.glGenTextures(1)) == (3, 5)


def test_arrays_are_converted_to_the_type_that_the_call_names(calls_of):
    def draw():
        rl.glVertexPointer(2, rl.GL_FLOAT, 0, [(0, 1), (2, 3)])
        rl.glLightfv(rl.GL_LIGHT0, rl.GL_POSITION, rl.Vector4(1, 2, 3, 0))
        rl.glDrawElements(rl.GL_LINES, 2, rl.GL_UNSIGNED_SHORT, np.array([1, 0]))

    pointer, light, elements = calls_of(draw)
    assert (data(pointer, "f4"), light.args[2], data(elements, "u2")) == ([0, 1, 2, 3], (1, 2, 3, 0), [1, 0])


def test_a_draw_reads_an_array_as_it_then_is(calls_of):
    points = np.zeros((1, 2), np.float32)

    def draw():
        rl.glVertexPointer(2, rl.GL_FLOAT, 0, points)
        rl.glDrawArrays(rl.GL_POINTS, 0, 1)
        points[0] = 5, 6
        rl.glDrawArrays(rl.GL_POINTS, 0, 1)

    first, _, second, _ = calls_of(draw)
    assert (data(first, "f4"), data(second, "f4")) == ([0, 0], [5, 6])


def test_fields_of_interleaved_vertices_point_into_one_array(calls_of):
    vertices = np.array([((1, 2, 3), (4, 5))] * 2, [("position", "f4", 3), ("uv", "f4", 2)])

    def draw():
        rl.glVertexPointer(3, rl.GL_FLOAT, 20, vertices["position"])
        rl.glTexCoordPointer(2, rl.GL_FLOAT, 20, vertices["uv"])

    position, uv = calls_of(draw)
    assert (uv.args[2], uv.args[3].blob, data(uv, "f4")) == (20, position.args[3].blob, [4, 5, 1, 2, 3, 4, 5])


def test_rlvertices_makes_the_calls_of_a_loop(calls_of):
    random = np.random.default_rng(0)
    points, uvs, colors = random.random((5, 3)), random.random((5, 2)), random.integers(0, 256, (5, 4))

    def loop():
        for point, uv, color in zip(points, uvs, colors, strict=True):
            rl.rlColor4ub(*color)
            rl.rlTexCoord2f(*uv)
            rl.rlVertex3f(*point)

    bulk, single = calls_of(lambda: rl.rlVertices(points, uvs, colors)), calls_of(loop)
    assert [(call.name, call.args) for call in bulk] == [(call.name, call.args) for call in single]


def test_a_coordinate_too_large_for_a_float_becomes_infinite_as_in_c(calls_of):
    calls = calls_of(lambda: rl.DrawRectangleRec((1e300, 0, 1, 1), rl.RED))
    assert [call.args[0] for call in calls if call.name == "rlVertex2f"] == [np.inf] * 4


def test_helpers_outside_a_scene_say_how_to_run_one():
    with pytest.raises(InputError, match=r"dcinspect FILE\.py"):
        rl.DrawPixel(0, 0, rl.RED)
