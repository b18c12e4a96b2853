import numpy as np
import pytest

from dcinspect.core import gl
from tests.support.programs import Program, colors, error_names, event_names, vertices

POINTS = [(10 * index, index * index) for index in range(6)]


@pytest.mark.parametrize(
    ("mode", "count", "order"),
    [
        (gl.QUADS, 4, [0, 1, 3, 2]),
        (gl.TRIANGLES, 6, [0, 1, 2, 3, 4, 5]),
        (gl.TRIANGLE_STRIP, 5, [0, 1, 2, 3, 4]),
        (gl.TRIANGLE_FAN, 4, [0, 1, 2, 0, 2, 3]),
        (gl.QUAD_STRIP, 6, [2, 3, 0, 1, 4, 5, 2, 3]),
        (gl.POLYGON, 4, [0, 1, 3, 2]),
        (gl.LINES, 3, [2, 1, 2, 1]),
        (gl.LINE_STRIP, 3, [1, 0, 1, 0, 2, 1, 2, 1]),
        (gl.LINE_LOOP, 2, [0, 1, 0, 1, 1, 0, 1, 0]),
        (gl.POINTS, 2, [0, 0, 0, 0, 1, 1, 1, 1]),
    ],
)
def test_each_mode_sends_its_vertices_in_gldcs_order(mode, count, order):
    sent = vertices(Program().immediate(mode, POINTS[:count]).frame())
    assert np.round(sent[:, 1] / 10).tolist() == order


def test_a_line_is_a_quad_of_its_width_and_one_of_no_length_is_nan():
    sent = vertices(Program().glLineWidth(4).immediate(gl.LINES, [(10, 20), (50, 20), (5, 5), (5, 5)]).frame())
    assert sent[:4, 1:3].round(3).tolist() == [[50, 18], [10, 18], [50, 22], [10, 22]]
    assert np.isnan(sent[4:, 1:3]).all()


def test_a_draw_inside_glbegin_counts_and_fails():
    frame = Program().glBegin(gl.QUADS).glDrawArrays(gl.QUADS, 0, 4).glBegin(gl.QUADS).glEnd().frame()
    assert error_names(frame) == ["INVALID_OPERATION"] * 2
    assert (frame.counters["draw_arrays_calls"], frame.counters["submit_vertices_calls"]) == (2, 1)


def with_array(name, size, kind, data):
    program = Program().glEnableClientState(gl.VERTEX_ARRAY).glVertexPointer(3, gl.FLOAT, 0, np.zeros(9, "f4"))
    array = {"Vertex": gl.VERTEX_ARRAY, "Color": gl.COLOR_ARRAY, "TexCoord": gl.TEXTURE_COORD_ARRAY}[name]
    getattr(program.glEnableClientState(array), f"gl{name}Pointer")(size, kind, 0, np.tile(data, 3))
    return program.glDrawArrays(gl.TRIANGLES, 0, 3).frame()


@pytest.mark.parametrize(
    ("size", "kind", "data", "argb", "path"),
    [
        (gl.BGRA, gl.UNSIGNED_BYTE, np.array([1, 2, 3, 4], "u1"), 0x04030201, "PUC"),
        (4, gl.UNSIGNED_BYTE, np.array([1, 2, 3, 4], "u1"), 0x04010203, "generic"),
        (3, gl.FLOAT, np.array([2, 0.5, -1], "f4"), 0xFFFF7F00, "generic"),
        (4, gl.DOUBLE, np.array([1, 0, 0, 0.5]), 0x7FFF0000, "generic"),
        (3, gl.SHORT, np.array([-1, 0, 0x8000], "i4").astype("i2"), 0xFFFF007F, "generic"),
    ],
)
def test_colour_arrays_of_each_type(size, kind, data, argb, path):
    frame = with_array("Color", size, kind, data)
    assert (colors(frame), frame.submissions[0].path) == ([argb] * 3, path)
    assert ("colour array" in frame.submissions[0].path_reason) == (path == "generic")


def test_integer_arrays_are_unsigned_and_some_are_scaled():
    assert vertices(with_array("Vertex", 2, gl.SHORT, np.array([-1, 7], "i2")))[0, 1:3].round().tolist() == [65535, 7]
    assert vertices(with_array("Vertex", 2, gl.BYTE, np.array([255, 0], "u1")))[0, 1] == pytest.approx(1, abs=1e-4)
    assert vertices(with_array("TexCoord", 2, gl.SHORT, np.array([32767, 0], "i2")))[0, 4:6].tolist() == [1, 0]


@pytest.mark.parametrize(
    ("kind", "dtype"), [(gl.UNSIGNED_BYTE, "u1"), (gl.UNSIGNED_SHORT, "u2"), (gl.UNSIGNED_INT, "u4")]
)
def test_indices_of_each_type_and_one_past_the_array(kind, dtype):
    program = Program().glEnableClientState(gl.VERTEX_ARRAY).glVertexPointer(2, gl.FLOAT, 0, np.array(POINTS, "f4"))
    frame = program.glDrawElements(gl.TRIANGLES, 3, kind, np.array([5, 2, 6], dtype)).frame()
    assert vertices(frame)[:, 1].round().tolist() == [50, 20, 0]
    assert event_names(frame) == ["READ_OUTSIDE_ARRAY"]


def test_a_huge_draw_is_left_out():
    program = Program().glEnableClientState(gl.VERTEX_ARRAY).glVertexPointer(2, gl.FLOAT, 0, bytes(8))
    assert (
        event_names(program.glDrawArrays(gl.POINTS, 0, 2**31 - 1).glDrawArrays(4, 0, -1).frame()) == ["LISTS_FULL"] * 2
    )


@pytest.mark.parametrize(("behind", "count"), [((), 3), ((0,), 5), ((0, 1), 3), ((1, 2), 4), ((0, 1, 2), 0)])
def test_near_clipping_cuts_at_the_plane_and_keeps_provenance(behind, count):
    corners = [(x, y, 3 if index in behind else -5) for index, (x, y) in enumerate([(-1, -1), (1, -1), (0, 1)])]
    frame = Program().perspective().immediate(gl.TRIANGLES, corners).frame()
    render_pass = frame.passes[0]
    sent = [render_pass.vertex(record) for record in np.flatnonzero(render_pass.is_vertex)]
    assert len(sent) == count
    assert [vertex.depth for vertex in sent] == pytest.approx([1 if vertex.clipped else 0.2 for vertex in sent], 1e-4)
    assert all(vertex.call.name == "glVertex3f" for vertex in sent)


def test_transposing_calls_misplace_two_elements():
    rows = np.eye(4, dtype="f4")
    rows[0, 3], rows[1, 3] = 100, 50
    assert vertices(Program().glMultTransposeMatrixf(rows).quad(0, 0).frame())[0, 1:3].round().tolist() == [0, 50]


def test_texture_and_colour_matrices_apply():
    program = Program().glMatrixMode(gl.TEXTURE).glTranslatef(0.5, 0, 0).glMatrixMode(gl.COLOR).glScalef(0.5, 0, 1)
    frame = program.quad().frame()
    assert (vertices(frame)[0, 4], colors(frame)[0]) == (0.5, 0xFF7F00FF)


def lit(*calls, **fixes):
    program = Program().glEnable(gl.LIGHTING).glEnable(gl.LIGHT0).glLightfv(gl.LIGHT0, gl.POSITION, [0, 0, 1e9, 0])
    for name, *args in calls:
        getattr(program, name)(*args)
    return colors(program.glNormal3f(0, 0, 1).quad(color=(255, 0, 0, 9)).frame(**fixes))[0]


def test_a_light_adds_its_diffuse_to_the_ambient_and_alpha_is_the_base_colours():
    assert lit() == 0xFFD6D6D6


def test_colour_material_leaves_the_ambient_terms_as_they_were():
    assert lit(("glEnable", gl.COLOR_MATERIAL)) == 0xFFFF0A0A


def test_only_sh4zam_inverts_the_normal_matrix():
    scale = ("glScalef", 1, 1, 0.5)
    assert (lit(scale), lit(scale, sh4zam=True)) == (0xFF707070, 0xFFFFFFFF)
