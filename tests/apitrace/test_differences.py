"""The draws for which GLdc differs from OpenGL, each beside one for which it does not."""

import pytest

from dcinspect.core import gl
from dcinspect.core.trace.apitrace.lacks import NAMES, Lack


def block(mode, vertices=4, normal_every=4):
    calls = [("glBegin", mode)]
    for vertex in range(vertices):
        calls += [("glNormal3f", 0.0, 0.0, 1.0)] * (vertex % normal_every == 0) + [("glVertex2i", vertex, 0)]
    return [*calls, ("glEnd",)]


def on(*capabilities):
    return [("glEnable", capability) for capability in capabilities]


def light(w):
    return [*on(gl.LIGHTING, gl.LIGHT1), ("glLightfv", gl.LIGHT1, gl.POSITION, [1.0, 1.0, 1.0, w])]


QUAD = block(gl.QUADS)
ARRAYS = [("glEnableClientState", gl.VERTEX_ARRAY), ("glDrawArrays", gl.TRIANGLES, 0, 3)]
RED = [("glColor3ub", 255, 0, 0)]
GLASS = [*light(1.0), ("glMaterialfv", gl.FRONT, gl.AMBIENT_AND_DIFFUSE, [1.0, 1.0, 1.0, 0.5])]
FRUSTUM = [("glMatrixMode", gl.PROJECTION), ("glFrustum", -1.0, 1.0, -1.0, 1.0, 1.0, 9.0)]
OVERLAY = [("glPushMatrix",), ("glLoadIdentity",)]
TESTED = [*on(gl.DEPTH_TEST), *QUAD]

CASES = [
    (Lack.ARRAY_COLOR, RED + ARRAYS, [("glColor3ub", 255, 255, 255), *ARRAYS]),
    (Lack.ARRAY_NORMAL, light(1.0) + ARRAYS, [*RED, *light(1.0), ("glEnableClientState", gl.NORMAL_ARRAY), *ARRAYS]),
    (Lack.QUAD_STRIP_WINDING, on(gl.CULL_FACE) + block(gl.QUAD_STRIP), block(gl.QUAD_STRIP)),
    (Lack.NORMAL_ORDER, light(1.0) + block(gl.QUADS, 8, 1), light(1.0) + block(gl.QUADS, 8, 4)),
    (Lack.NORMAL_ORDER, light(1.0) + block(gl.POLYGON, 5, 5), light(1.0) + block(gl.POLYGON, 3, 1)),
    (Lack.DIRECTIONAL_LIGHT, light(0.0) + QUAD, light(1.0) + QUAD),
    (Lack.NORMALIZE, light(1.0) + on(gl.NORMALIZE) + QUAD, on(gl.NORMALIZE) + QUAD),
    (Lack.COLOR_MATERIAL, light(1.0) + on(gl.COLOR_MATERIAL) + QUAD, on(gl.COLOR_MATERIAL) + QUAD),
    (Lack.DIFFUSE_ALPHA, GLASS + on(gl.BLEND) + QUAD, GLASS + QUAD),
    (Lack.VERTEX_MATERIAL, QUAD[:3] + GLASS[-1:] + QUAD[3:], QUAD + GLASS[-1:]),
    (Lack.LINE_WIDTH, [*FRUSTUM, *OVERLAY, ("glPopMatrix",), *block(gl.LINES)], FRUSTUM + OVERLAY + block(gl.LINES)),
    (Lack.UNTESTED_DEPTH, QUAD + TESTED, [("glDepthMask", False), *QUAD, *TESTED]),
    (Lack.UNTESTED_DEPTH, QUAD + TESTED, [*QUAD, ("glXSwapBuffers",), *TESTED]),
    (Lack.MIXED_DEPTH, TESTED + FRUSTUM + QUAD, FRUSTUM + TESTED + QUAD),
]


@pytest.mark.parametrize("differs", [True, False])
@pytest.mark.parametrize(("lack", "different", "same"), CASES, ids=[case[0].name for case in CASES])
def test_a_draw_is_counted_only_where_gldc_differs(rec, ported, lack, different, same, differs):
    for call in different if differs else same:
        rec.call(*call)
    assert [call[1:] for call in ported() if call[0] == "dcUnsupported"] == [(NAMES[lack], 1)] * differs
