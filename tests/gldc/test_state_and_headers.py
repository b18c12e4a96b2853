import numpy as np
import pytest

from dcinspect.core import gl
from tests.support.programs import BLUE, RED, Program, error_names, event_names


def header_after(*calls, **fixes):
    program = Program()
    for name, *args in calls:
        getattr(program, name)(*args)
    return program.quad().frame(**fixes).submissions[0].primitive.header


@pytest.mark.parametrize(
    ("calls", "expected"),
    [
        ([], {"list": "OP", "depth_compare": "ALWAYS", "depth_write": "yes", "cull": "small only", "fog": "off"}),
        ([("glEnable", gl.DEPTH_TEST)], {"depth_compare": "GREATER"}),
        ([("glEnable", gl.ALPHA_TEST)], {"list": "PT", "src_blend": "SRC_ALPHA", "depth_compare": "LEQUAL"}),
        ([("glEnable", gl.ALPHA_TEST), ("glEnable", gl.BLEND)], {"list": "TR", "src_blend": "ONE"}),
        (
            [("glEnable", gl.BLEND), ("glBlendFunc", gl.SRC_COLOR, gl.SRC_COLOR)],
            {"src_blend": "ONE", "dst_blend": "SRC_COLOR"},
        ),
        ([("glEnable", gl.CULL_FACE), ("glCullFace", gl.FRONT)], {"cull": "anticlockwise"}),
        ([("glShadeModel", gl.FLAT), ("glEnable", gl.FOG)], {"shade": "flat", "fog": "table"}),
    ],
)
def test_the_state_decides_the_header(calls, expected):
    header = header_after(*calls)
    assert {name: header[name] for name in expected} == expected


def test_switches_change_the_header():
    assert header_after(("glEnable", gl.ALPHA_TEST), pt_blend=False)["dst_blend"] == "ZERO"
    assert header_after(("glEnable", gl.BLEND), autosort=True)["depth_compare"] == "GEQUAL"


@pytest.mark.parametrize(
    ("call", "dirties"),
    [
        (("glDepthFunc", gl.LESS), False),
        (("glDepthFunc", gl.EQUAL), True),
        (("glBindTexture", gl.TEXTURE_2D, 0), True),
        (("glPolygonOffset", 0, 0), True),
        (("glEnable", gl.LIGHT0), False),
        (("glAlphaFunc", gl.GREATER, 0.5), False),
        (("glTranslatef", 1, 2, 0), False),
        (("glTexEnvi", gl.TEXTURE_ENV, gl.TEXTURE_ENV_MODE, 5), False),
    ],
)
def test_only_some_calls_cost_a_header(call, dirties):
    second = getattr(Program().quad(), call[0])(*call[1:]).quad().frame().submissions[1]
    assert second.new_header == dirties
    assert (call[0] in second.header_reason) == dirties


def test_a_header_marks_the_fields_that_differ_from_the_one_before():
    frame = Program().quad().glDepthMask(0).quad().frame()
    assert [field.name for field in frame.submissions[1].primitive.header.fields if field.changed] == ["depth_write"]


@pytest.mark.parametrize(
    ("call", "errors"),
    [
        (("glEnable", gl.STENCIL_TEST), ["INVALID_VALUE"]),
        (("glEnable", gl.MULTISAMPLE), []),
        (("glAlphaFunc", gl.LESS, 0.5), ["INVALID_ENUM"]),
        (("glEnableClientState", 5), ["INVALID_ENUM"]),
        (("glVertexPointer", 5, gl.FLOAT, 0, None), ["INVALID_VALUE"]),
        (("glNormalPointer", gl.SHORT, 0, None), ["INVALID_ENUM"]),
        (("glFogf", gl.FOG_MODE, gl.LINEAR), ["INVALID_ENUM"]),
        (("glFogf", gl.FOG_DENSITY, -1), ["INVALID_VALUE"]),
        (("glLightf", gl.LIGHT0 + 8, gl.SPOT_CUTOFF, 1), ["INVALID_VALUE"]),
        (("glLightModeli", gl.LIGHT_MODEL_TWO_SIDE, 1), ["INVALID_ENUM"]),
        (("glMaterialfv", gl.BACK, gl.DIFFUSE, [1, 1, 1, 1]), ["INVALID_ENUM"]),
        (("glColorMaterial", gl.FRONT, gl.DIFFUSE), ["INVALID_ENUM"]),
        (("glTexEnvi", gl.TEXTURE_ENV, 1, 2), ["INVALID_ENUM"] * 2),
        (("glTexParameteri", gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.LINEAR_MIPMAP_LINEAR), ["INVALID_VALUE"]),
        (("glActiveTextureARB", gl.TEXTURE0 + 2), ["INVALID_ENUM"]),
        (("glColorSubTableEXT", gl.TEXTURE_2D, 0, 1, gl.RGB, gl.BYTE, None), ["INVALID_OPERATION"]),
        (("glFramebufferTexture2DEXT", gl.FRAMEBUFFER_EXT, 0, gl.TEXTURE_2D, 0, 0), ["INVALID_OPERATION"]),
    ],
)
def test_bad_arguments_raise_gldcs_errors(call, errors):
    assert error_names(getattr(Program(), call[0])(*call[1:]).frame()) == errors


@pytest.mark.parametrize(
    ("call", "event"),
    [
        (("glPopMatrix",), "STACK_UNDERFLOW"),
        (("glMatrixMode", 7), "BAD_MATRIX_MODE"),
        (("glBindTexture", gl.TEXTURE_2D, 9), "UNKNOWN_TEXTURE"),
        (("glBindTexture", gl.TEXTURE_2D, 5000), "TOO_MANY_TEXTURES"),
        (("glCopyTexImage2D", gl.TEXTURE_2D, 0, gl.RGB, 0, 0, 8, 8, 0), "NOT_IMPLEMENTED"),
        (("immediate", gl.TRIANGLE_FAN, [(0, 0), (1, 1)]), "BAD_PRIMITIVE"),
    ],
)
def test_what_would_stop_a_console_is_noted_and_the_frame_goes_on(call, event):
    frame = getattr(Program(), call[0])(*call[1:]).quad(color=RED).frame()
    assert event_names(frame) == [event]
    assert frame.events[0].would_crash and frame.counters["crashes"] == 1
    assert frame.passes[0].image[30, 30].tolist() == [255, 0, 0]


def test_the_scissor_is_sent_in_whole_tiles_and_only_when_it_changes():
    program = Program()
    for _ in range(2):
        program.glEnable(gl.SCISSOR_TEST).glScissor(40, 380, 100, 60).quad(0, 0, 640, 480).glDisable(gl.SCISSOR_TEST)
        program.swap()
    capture = program.capture()
    first, second = capture[0].passes[0], capture[1].passes[0]
    rows, columns = np.nonzero(first.image[..., 0])
    assert (columns.min(), rows.min(), columns.max(), rows.max()) == (32, 32, 127, 95)
    assert not (second.ta[:, 0] == 0x20000000).any()
    assert np.array_equal(first.image, second.image)


def test_a_clear_sets_the_background_for_good():
    capture = Program().glClearColor(0, 0, 2, 0).glClear(gl.COLOR_BUFFER_BIT).swap().swap().capture()
    assert capture[1].passes[0].image[0, 0].tolist() == list(BLUE[:3])


def fog_of(program, **fixes):
    return program.frame(**fixes).passes[0].registers


def test_glfog_writes_its_table_with_the_alpha_of_the_colour_before():
    program = Program().glFogi(gl.FOG_MODE, gl.LINEAR).glFogfv(gl.FOG_COLOR, [1, 0, 0, 1])
    assert not fog_of(program).fog_table.any()
    registers = fog_of(program.glFogf(gl.FOG_END, 64))
    assert (registers.fog_color, registers.fog_density, registers.fog_table[0]) == (0xFFFF0000, 0x8006, 0xFFF0)


@pytest.mark.parametrize(("deferred", "color"), [(True, 0xFF0000FF), (False, 0xFF00FF00)])
def test_queued_fog_wins_over_a_later_glfog_only_while_it_is_deferred(deferred, color):
    program = Program().glKosQueueFogTableFlat(0.5, 1, 0, 0, 1, 10).glFogfv(gl.FOG_COLOR, [0, 1, 0, 1])
    assert fog_of(program, deferred_fog=deferred).fog_color == color


def test_a_second_init_is_ignored_until_a_shutdown():
    assert not fog_of(Program().glKosInitEx({"autosort_enabled": 1})).autosort
    assert fog_of(Program().glKosShutdown().glKosInitEx({"autosort_enabled": 1})).autosort
