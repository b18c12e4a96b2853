"""The reference view against the real rlsw, and against llvmpipe for what rlsw lacks: 99% of pixels within 8 levels."""

import numpy as np
import pytest

import dcinspect
from dcinspect.core import gl
from tests.rlsw.peers import agreement, llvmpipe_image, load_llvmpipe, load_rlsw, rlsw_image
from tests.rlsw.programs import Program

needs_rlsw = pytest.mark.skipif(load_rlsw() is None, reason="raylib-software is not installed")
needs_llvmpipe = pytest.mark.skipif(load_llvmpipe() is None, reason="libOSMesa is not installed")
ON_RLSW = [
    "bench-sprites", "bench-ui", "probe-pending-unbind", "probe-stale-bind", "probe-direct-gl", "probe-text-stress",
    "raylib-core_scissor_test", "raylib-core_3d_camera_mode", "raylib-models_cubicmap",
    "raylib-models_draw_cube_texture", "raylib-text_font_loading", "raylib-textures_background_scrolling-npot",
    "raylib-textures_polygon",
]  # fmt: skip
ON_LLVMPIPE = [
    "bench-world", "gldc-lights", "gldc-mipmap", "gldc-polygon_offset", "gldc-primitive_modes", "gldc-scissor",
    "gldc-zclip_trianglestrip", "probe-fog-gl", "probe-punchthrough", "raylib-models_loading_gltf",
]  # fmt: skip
FACTORS = [gl.ZERO, gl.ONE, *range(gl.SRC_COLOR, gl.SRC_ALPHA_SATURATE + 1)]
IN_FRONT = {"low": (-6, -5, -14), "high": (6, 5, -8)}


def assert_agrees(capture, peer):
    own = capture.reference(-1).image
    assert (own != own[0, 0]).any(axis=2).mean() > 0.005, "it drew too little to tell"
    assert agreement(own, peer(capture.trace, len(capture) - 1)) >= 0.99


@pytest.mark.parametrize(
    ("case", "peer"),
    [pytest.param(case, rlsw_image, marks=needs_rlsw, id=case) for case in ON_RLSW]
    + [pytest.param(case, llvmpipe_image, marks=needs_llvmpipe, id=case) for case in ON_LLVMPIPE],
)
def test_recorded_programs(shared, case, peer):
    assert_agrees(dcinspect.open(shared / "reference" / "cases" / case / "calls.jsonl.gz"), peer)


def sprites(p):
    p.texture(1, p.noise(16, 32, 4))
    p.glEnable(gl.BLEND)
    p.glBlendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA)
    for x, y in p.chance.integers(0, 440, (60, 2)).tolist():
        p.quad((x, y, x + 32, y + 16), p.noise(4).tolist())


def depth_tested_triangles(p):
    p.glEnable(gl.DEPTH_TEST)
    p.glClear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT)
    p.project("gluPerspective", 60, 4 / 3, 1, 100)
    p.glRotatef(10, 0, 0.5, 1)
    p.scatter(**IN_FRONT)


@needs_rlsw
@pytest.mark.parametrize("write", [sprites, depth_tested_triangles])
def test_own_programs_on_rlsw(write):
    write(program := Program())
    assert_agrees(program.capture(), rlsw_image)


def every_mode_flat(p):
    p.glShadeModel(gl.FLAT)
    for mode in (gl.TRIANGLE_STRIP, gl.TRIANGLE_FAN, gl.TRIANGLES, gl.LINE_LOOP, gl.LINE_STRIP, gl.LINES, gl.POINTS):
        p.scatter(mode, 8)
    for left, mode in ((0, gl.QUADS), (200, gl.POLYGON), (400, gl.QUAD_STRIP)):
        p.glBegin(mode)
        for x, y in np.array([(10, 10), (20, 200), (180, 190), (170, 20)])[[0, 1, 3, 2] if left == 400 else slice(4)]:
            p.glColor3ub(*p.noise(3).tolist())
            p.glVertex2f(float(left + x), float(y))
        p.glEnd()


def clipping_on_every_side(p):
    p.project("glFrustum", -1, 1, -1, 1, 2, 9)
    p.glViewport(60, 40, 500, 400)
    p.scatter(count=45, low=(-20, -20, -14), high=(20, 20, 3))


def wide_lines_and_points(p):
    p.glLineWidth(5)
    p.glPointSize(7)
    p.scatter(gl.LINES, 20)
    p.scatter(gl.POINTS, 90, low=(10, 10, 0), high=(630, 470, 0))


def culling_and_wire_mode(p):
    p.glEnable(gl.CULL_FACE)
    p.glFrontFace(gl.CW)
    p.scatter()
    p.glCullFace(gl.FRONT)
    p.glPolygonMode(gl.BACK, gl.LINE)
    p.scatter(low=(0, 0, 0), high=(640, 480, 0))


def blend_factors(p):
    p.glClearColor(0.4, 0.5, 0.6, 0.5)
    p.glClear(gl.COLOR_BUFFER_BIT)
    p.glEnable(gl.BLEND)
    for x, source in enumerate(FACTORS):
        for y, destination in enumerate(FACTORS[:-1]):
            p.glBlendFunc(source, destination)
            p.quad((58 * x, 48 * y, 58 * x + 70, 48 * y + 60), p.noise(4).tolist())


def alpha_and_depth_functions(p):
    p.glEnable(gl.ALPHA_TEST)
    p.glEnable(gl.DEPTH_TEST)
    p.glDepthRange(0.2, 0.9)
    for function in (gl.ALWAYS, gl.LESS, gl.GREATER, gl.NOTEQUAL, gl.LEQUAL, gl.NEVER, gl.GEQUAL):
        p.glAlphaFunc(function, 0.5)
        p.glDepthFunc(function)
        p.glDepthMask(function != gl.GREATER)
        p.scatter(count=9)


def masked_and_scissored_clears(p):
    p.scatter()
    p.glEnable(gl.SCISSOR_TEST)
    p.glScissor(101, 53, 333, 217)
    p.glColorMask(True, False, True, True)
    p.glClearColor(1, 1, 0.2, 1)
    p.glClear(gl.COLOR_BUFFER_BIT)
    p.glColorMask(False, True, False, True)
    p.scatter()


def fog_modes(p):
    p.project("gluPerspective", 60, 4 / 3, 1, 100)
    p.glEnable(gl.FOG)
    p.glFogfv(gl.FOG_COLOR, (0.9, 0.2, 0.4, 1))
    for name, value in ((gl.FOG_START, 9), (gl.FOG_END, 13), (gl.FOG_DENSITY, 0.08)):
        p.glFogf(name, value)
    for mode in (gl.LINEAR, gl.EXP, gl.EXP2):
        p.glFogf(gl.FOG_MODE, mode)
        p.scatter(count=12, **IN_FRONT)


def lights(p):
    p.project("gluPerspective", 60, 4 / 3, 1, 100)
    p.gluLookAt(1, 1, 1, 0, 0, -10, 0, 1, 0)
    for cap in (gl.LIGHTING, gl.LIGHT0, gl.LIGHT1):
        p.glEnable(cap)
    p.glLightfv(gl.LIGHT0, gl.POSITION, (1, 2, 1, 0))
    for name, value in ((gl.POSITION, (0, 0, -2, 1)), (gl.DIFFUSE, (1, 0.5, 0, 1)), (gl.SPOT_DIRECTION, (0.2, 0, -1))):
        p.glLightfv(gl.LIGHT1, name, value)
    for name, value in ((gl.SPOT_CUTOFF, 35), (gl.SPOT_EXPONENT, 2), (gl.LINEAR_ATTENUATION, 0.05)):
        p.glLightf(gl.LIGHT1, name, value)
    p.glMaterialfv(gl.FRONT, gl.SPECULAR, (0.5, 0.5, 1, 1))
    p.glMaterialf(gl.FRONT, gl.SHININESS, 3)
    p.glScalef(1.2, 0.8, 1)
    p.scatter(count=15, **IN_FRONT)
    p.glEnable(gl.NORMALIZE)
    p.glEnable(gl.COLOR_MATERIAL)
    p.glLightModeli(gl.LIGHT_MODEL_LOCAL_VIEWER, 1)
    p.scatter(count=15, **IN_FRONT)
    p.glDisable(gl.COLOR_MATERIAL)
    p.scatter(count=9, **IN_FRONT)


def wraps_and_environments(p):
    wraps, environments = (gl.REPEAT, gl.CLAMP_TO_EDGE, gl.MIRRORED_REPEAT), (gl.MODULATE, gl.DECAL, gl.REPLACE)
    for x, wrap in enumerate(wraps):
        for y, kind in enumerate((gl.NEAREST, gl.LINEAR)):
            filters = {"TEXTURE_MIN_FILTER": kind, "TEXTURE_MAG_FILTER": kind}
            p.texture(1 + 2 * x + y, p.noise(5, 7, 4), TEXTURE_WRAP_S=wrap, TEXTURE_WRAP_T=wrap, **filters)
            p.glTexEnvi(gl.TEXTURE_ENV, gl.TEXTURE_ENV_MODE, environments[(x + y) % 3])
            p.quad((210 * x, 240 * y, 210 * x + 203, 240 * y + 233), (255, 200, 90), (-1.3, -1.1, 2.2, 1.9))


def mip_levels(p):
    for row, kind in enumerate(range(gl.NEAREST_MIPMAP_NEAREST, gl.LINEAR_MIPMAP_LINEAR + 1)):
        p.texture(1 + row, np.full((64, 64, 4), 200), TEXTURE_MIN_FILTER=kind)
        for level in range(1, 7):
            side, pixels = 64 >> level, np.tile(p.noise(4) // 2, 4096)
            p.glTexImage2D(gl.TEXTURE_2D, level, gl.RGBA, side, side, 0, gl.RGBA, gl.UNSIGNED_BYTE, p.data(pixels))
        for column, repeats in enumerate((1, 3.5, 7, 15, 29, 500)):
            p.quad((100 * column, 110 * row, 100 * column + 100, 110 * row + 100), uv=(0, 0, repeats, repeats))


def typed_arrays_and_transposes(p):
    turn = np.eye(4)
    turn[:2] = (0.9, 0.1, 0, 320), (-0.1, 0.9, 0, 240)
    p.glMultTransposeMatrixf(turn.ravel().tolist())
    p.glEnableClientState(gl.VERTEX_ARRAY)
    p.glColor3ub(10, 200, 90)
    p.glVertexPointer(2, gl.SHORT, 0, p.data(p.chance.integers(-300, 300, 18), "<i2"))
    p.glDrawArrays(gl.TRIANGLES, 3, 6)
    p.glEnableClientState(gl.COLOR_ARRAY)
    p.glVertexPointer(4, gl.DOUBLE, 0, p.data(p.chance.uniform((-300, -300, 0, 1), (300, 300, 0, 2), (9, 4)), "<f8"))
    for kind, numbers, most in ((gl.BYTE, "i1", 127), (gl.UNSIGNED_SHORT, "<u2", 65535), (gl.FLOAT, "<f4", 1)):
        p.glColorPointer(3, kind, 0, p.data(p.chance.uniform(0, most, 27), numbers))
        p.glDrawElements(gl.TRIANGLES, 6, gl.UNSIGNED_BYTE, p.data(p.chance.permutation(9)))


@needs_llvmpipe
@pytest.mark.parametrize(
    "write",
    [
        every_mode_flat, clipping_on_every_side, wide_lines_and_points, culling_and_wire_mode, blend_factors,
        alpha_and_depth_functions, masked_and_scissored_clears, fog_modes, lights, wraps_and_environments, mip_levels,
        typed_arrays_and_transposes,
    ],
)  # fmt: skip
def test_own_programs_on_llvmpipe(write):
    write(program := Program())
    assert_agrees(program.capture(), llvmpipe_image)
