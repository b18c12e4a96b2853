"""What a port changes in single calls, and what is counted as lacking."""

import numpy as np
import pytest

from dcinspect.core import gl
from tests.apitrace.recording import Address, Double, Enum, Recording, calls_of

IDENTITY = tuple(np.eye(4).ravel().tolist())
RGB = (gl.RGB, gl.UNSIGNED_BYTE)


@pytest.mark.parametrize(
    ("recorded", "expected"),
    [
        (("glVertex3d", Double(1), Double(2), Double(3)), ("glVertex3f", 1, 2, 3)),
        (("glVertex2sv", [-1, 2]), ("glVertex2f", -1, 2)),
        (("glVertex3fv", [1.0, 2.0, 3.0]), ("glVertex3fv", (1, 2, 3))),
        (("glColor3us", 65535, 0, 65535), ("glColor3f", 1, 0, 1)),
        (("glColor4ubv", [1, 2, 3, 255]), ("glColor4ubv", (1, 2, 3, 255))),
        (("glNormal3b", 0, -127, 0), ("glNormal3f", 0, -1, 0)),
        (("glTexCoord2i", 2, 3), ("glTexCoord2f", 2, 3)),
        (("glMultiTexCoord1d", gl.TEXTURE0, Double(0.5)), ("glMultiTexCoord2fARB", gl.TEXTURE0, 0.5, 0)),
        (("glRectdv", [Double(1), Double(2)], [Double(3), Double(4)]), ("glRectf", 1, 2, 3, 4)),
        (("glMultMatrixd", [*map(Double, IDENTITY)]), ("glMultMatrixf", IDENTITY)),
        (("glFrustum", *map(Double, (-0.1, 0.1, -1, 1, 0.3, 1e9))), ("glFrustum", -0.1, 0.1, -1, 1, 0.3, 1e9)),
        (("glLightiv", gl.LIGHT0, gl.POSITION, [1, 2, 3, 0]), ("glLightfv", gl.LIGHT0, gl.POSITION, (1, 2, 3, 0))),
        (("glMaterialiv", gl.FRONT, gl.DIFFUSE, [2**31 - 1] * 4), ("glMaterialfv", gl.FRONT, gl.DIFFUSE, (1,) * 4)),
        (("glFogf", gl.FOG_MODE, Enum(gl.LINEAR)), ("glFogf", gl.FOG_MODE, gl.LINEAR)),
        (("glMatrixMode", 0x1800), ("glMatrixMode", gl.COLOR)),
        (
            ("glTexParameterf", gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, float(0x8370)),
            ("glTexParameteri", gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.MIRRORED_REPEAT),
        ),
        (("glPushDebugGroupKHR", 0, 0, 3, "sky"), ("push", "sky")),
    ],
    ids=lambda call: call[0],
)
def test_a_call_takes_the_form_that_gldc_has(rec, ported, recorded, expected):
    rec.call(*recorded)
    assert ported() == [expected]


def test_the_window_is_scaled_to_the_screen_and_follows_a_resize(read):
    rec = Recording().window(320, 960)
    rec.glViewport(160, 0, 160, 480)
    rec.glScissor(-10, 2, 20, 4)
    rec.glBindFramebuffer(gl.FRAMEBUFFER_EXT, 1)
    rec.glViewport(0, 0, 2048, 2048)
    rec.glBindFramebuffer(gl.FRAMEBUFFER_EXT, 0)
    rec.glViewport(0, 0, 1280, 960)
    rec.swap()
    trace = read(rec)
    rectangles = [call[1:] for call in calls_of(trace) if call[0] in ("glViewport", "glScissor")]
    assert rectangles == [(320, 0, 320, 240), (-20, 1, 40, 2), (0, 0, 4096, 1024), (0, 0, 640, 480)]
    assert "Its 1280x960 window is scaled to 640x480." in trace.info.notes


def test_textures_get_the_lowest_free_id_even_if_never_generated(rec, ported):
    rec.call("glGenTextures", 2, outputs=[[70, 4_000_000_000]])
    rec.glBindTexture(gl.TEXTURE_2D, 4_000_000_000)
    rec.glDeleteTextures(2, [70, 5])
    rec.glBindTextureEXT(gl.TEXTURE_2D, 9)
    assert ported() == [
        ("glGenTextures", 1, (1,)),
        ("glGenTextures", 1, (2,)),
        ("glBindTexture", gl.TEXTURE_2D, 2),
        ("glDeleteTextures", 1, (1,)),
        ("glGenTextures", 1, (1,)),
        ("glBindTexture", gl.TEXTURE_2D, 1),
    ]


def test_textures_past_gldcs_ids_are_counted(rec, ported):
    rec.call("glGenTextures", 1100, outputs=[list(range(1, 1101))])
    assert ported("glGenTextures") == [("dcUnsupported", "more textures than GLdc has ids for", 13)]


def test_rows_are_packed_tightly(rec, ported):
    rec.glTexImage2D(gl.TEXTURE_2D, 0, gl.RGB, 1, 2, 0, *RGB, b"abc.def")
    rec.glPushClientAttrib(1)
    for pname, value in ((gl.UNPACK_ALIGNMENT, 1), (gl.UNPACK_ROW_LENGTH, 2), (0x0CF3, 1), (0x0CF4, 1)):
        rec.glPixelStorei(pname, value)
    rec.glTexSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 1, 2, *RGB, b".........ghi...jkl")
    rec.glPopClientAttrib()
    rec.glBindBuffer(0x88EC, 1)
    rec.glBufferData(0x88EC, 9, b"..mno.pqr", 0)
    rec.glTexImage2D(gl.TEXTURE_2D, 0, gl.RGB, 1, 2, 0, *RGB, Address(2))
    assert [call[-1] for call in ported()] == [b"abcdef", b"ghijkl", b"mnopqr"]


def test_an_upload_that_gldc_refuses_is_left_as_it_is(rec, ported):
    upload = (gl.TEXTURE_2D, 0, gl.LUMINANCE, 4, 3, 0, gl.LUMINANCE, gl.UNSIGNED_BYTE, bytes(12))
    rec.glTexImage2D(*upload)
    assert ported() == [("glTexImage2D", *upload)]


def test_uploaded_mipmap_levels_become_generated_ones(rec, ported):
    for level in range(4):
        rec.glTexImage2D(gl.TEXTURE_2D, level, gl.RGB, 8 >> level, 8 >> level, 0, *RGB, None)
    assert [call[:3] for call in ported()] == [
        ("glTexImage2D", gl.TEXTURE_2D, 0),
        ("dcUnsupported", "glTexImage2D of a mipmap level", 3),
        ("glGenerateMipmap", gl.TEXTURE_2D),
    ]


def test_what_gldc_lacks_is_counted_in_each_frame_and_summed_in_a_note(rec, read):
    for count in (2, 3):
        for _ in range(count):
            rec.glTexGeni(0, 0, 0)
            rec.glGetError()
        rec.swap()
    rec.glEnable(Enum(0x0C60))
    rec.glBindTexture(0x0DE0, 1)
    rec.swap()
    trace = read(rec)
    assert calls_of(trace, ["glKosInit"]) == [
        ("dcUnsupported", "glTexGeni", 2),
        ("glKosSwapBuffers",),
        ("dcUnsupported", "glTexGeni", 3),
        ("glKosSwapBuffers",),
        ("dcUnsupported", "glEnable(GL_TEXTURE_GEN_S)", 1),
        ("glEnable", 0x0C60),
        ("dcUnsupported", "glBindTexture(GL_TEXTURE_1D)", 1),
        ("glKosSwapBuffers",),
    ]
    assert "glTexGeni, 5x; glEnable(GL_TEXTURE_GEN_S), 1x" in trace.info.notes[-1]


@pytest.mark.parametrize(
    ("fine", "lacking"),
    [
        (("glPolygonMode", gl.FRONT, gl.FILL), ("glPolygonMode", gl.FRONT, gl.LINE)),
        (("glColorMask", True, True, True, False), ("glColorMask", True, False, True, True)),
        (("glAlphaFunc", gl.GREATER, 0.5), ("glAlphaFunc", gl.GEQUAL, 0.5)),
        (("glLightf", gl.LIGHT0, gl.SPOT_CUTOFF, 180.0), ("glLightf", gl.LIGHT0, gl.SPOT_CUTOFF, 30.0)),
        (("glLightModeli", gl.LIGHT_MODEL_TWO_SIDE, 0), ("glLightModeli", gl.LIGHT_MODEL_TWO_SIDE, 1)),
        (("glActiveTexture", gl.TEXTURE0), ("glActiveTexture", gl.TEXTURE1)),
        (("glVertex3f", 0.0, 0.0, 0.0), ("glVertex4f", 0.0, 0.0, 0.0, 2.0)),
        (("glRecti", 0, 0, 1, 1), ("glClear", gl.DEPTH_BUFFER_BIT)),
    ],
    ids=lambda call: call[0],
)
def test_only_the_use_that_gldc_cannot_honour_is_counted(rec, ported, fine, lacking):
    rec.glClear(gl.DEPTH_BUFFER_BIT)
    rec.call(*fine)
    rec.call(*lacking)
    assert [(index, call[2]) for index, call in enumerate(ported()) if call[0] == "dcUnsupported"] == [(2, 1)]


def test_popping_attributes_restores_what_changed_under_the_mask(rec, ported):
    rec.glEnable(gl.BLEND)
    rec.glColor3ub(1, 2, 3)
    rec.glPushAttrib(0x2001)  # enables and current values
    rec.glDisable(gl.BLEND)
    rec.glEnable(gl.FOG)
    rec.glColor4f(0.0, 0.0, 0.0, 0.0)
    rec.glDepthFunc(gl.ALWAYS)
    rec.glFlush()
    rec.glPopAttrib()
    rec.glPopAttrib()
    calls = ported()
    assert calls[calls.index(("glFlush",)) + 1 :] == [
        ("glColor3ub", 1, 2, 3),
        ("glEnable", gl.BLEND),
        ("glDisable", gl.FOG),
    ]


def test_popping_restores_one_half_of_a_material_and_no_deleted_texture(rec, ported):
    rec.glMaterialfv(gl.FRONT, gl.AMBIENT_AND_DIFFUSE, [1.0, 0.0, 0.0, 1.0])
    rec.glBindTexture(gl.TEXTURE_2D, 5)
    rec.glLightfv(gl.LIGHT1, Enum(gl.POSITION), [1.0, 1.0, 1.0, 1.0])
    rec.glPushAttrib(0xFFFFF)
    rec.glMaterialfv(gl.FRONT, gl.DIFFUSE, [0.0] * 4)
    rec.glLightfv(gl.LIGHT1, gl.POSITION, [0.0] * 4)
    rec.glBindTexture(gl.TEXTURE_2D, 6)
    rec.glDeleteTextures(1, [5])
    rec.glPopAttrib()
    assert ported()[-3:] == [
        ("glBindTexture", gl.TEXTURE_2D, 0),
        ("glMaterialfv", gl.FRONT, gl.DIFFUSE, (1, 0, 0, 1)),
        ("dcUnsupported", "glPopAttrib of a light's position", 1),
    ]
