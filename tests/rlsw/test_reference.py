"""What the reference view does that no peer can show: GLdc's own calls, picking, seeking and bad input."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np
import pytest

import dcinspect
from dcinspect.core import gl
from dcinspect.core.opening import capture_of
from dcinspect.core.pvr2.twiddle import twiddle_order
from dcinspect.core.trace.table import CALLS, Kind, Layer
from tests.rlsw.programs import BLACK, BLUE, GREEN, RED, WHITE, Program, color_at

SCREEN = (0, 0, 640, 480)


def solid(color, side=8):
    return np.tile((*color, 255), (side, side, 1))


def test_opening_and_rendering_do_not_load_the_view(squares):
    script = f"import sys, dcinspect; dcinspect.open({str(squares)!r})[0]; print('dcinspect.core.rlsw' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"


def test_an_untextured_block_does_not_join_a_textured_batch():
    program = Program()
    program.texture(1, solid(BLUE))
    program.rlSetTexture(1)
    program.quad((0, 0, 100, 100), layer="rl")
    program.rlSetTexture(0)
    program.quad((100, 0, 200, 100), layer="rl")
    program.rlDrawRenderBatchActive()
    frame = program.capture()[0]
    assert frame.passes[-1].image[50, 150, 0] == 0 and color_at(frame.reference.image, 150, 50) == WHITE
    picked = frame.reference.pick(150, 50)
    assert (picked.call.name, picked.mode, picked.texture) == ("rlVertex3f", "GL_QUADS", 0)
    assert picked.console.triangle == frame.pick(150, 50).triangle and picked.console.texture.id == 1
    assert frame.reference.pick(300, 300) is None and frame.reference.pick(-1, 9999) is None


def test_a_pick_passes_through_clear_texels_and_finds_a_hidden_triangle_of_the_console():
    program = Program()
    program.glEnable(gl.BLEND)
    program.glBlendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA)
    program.quad((0, 0, 100, 100), RED)
    program.glDisable(gl.BLEND)
    program.quad((0, 0, 100, 100), GREEN)
    program.glEnable(gl.BLEND)
    program.quad((0, 0, 100, 100), (*BLUE, 0))
    frame = program.capture()[0]
    assert color_at(frame.reference.image, 90, 90) == GREEN and frame.pick(90, 90).list == "TR"
    near, far = (frame.reference.pick(x, x).console for x in (5, 95))
    assert near.list == far.list == "OP" and near.triangle != far.triangle


def test_triangles_that_share_edges_cover_each_pixel_once():
    program = Program()
    grid = np.stack(np.meshgrid(np.linspace(-50, 690, 12), np.linspace(-50, 530, 12)), axis=2)
    grid = np.round(2 * (grid + program.chance.uniform(-12, 12, grid.shape))) / 2
    program.glEnable(gl.BLEND)
    program.glBlendFunc(gl.ONE, gl.ONE)
    program.glColor3ub(9, 9, 9)
    for upper, lower in pairwise(grid):
        program.glBegin(gl.TRIANGLE_STRIP)
        for point in np.stack((upper, lower), axis=1).reshape(-1, 2).tolist():
            program.glVertex2f(*point)
        program.glEnd()
    assert np.unique(program.image(rlsw_fast_rcp=True)).tolist() == [9]


def test_the_short_way_for_sprites_gives_the_general_way_s_pixels():
    frames = []
    for general in (False, True):
        program = Program()
        program.texture(1, program.noise(13, 20, 4))
        program.glEnable(gl.BLEND)
        program.glBlendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA)
        program.glAlphaFunc(gl.GEQUAL, 0)
        (program.glEnable if general else program.glDisable)(gl.ALPHA_TEST)
        for number, (x, y, width, height) in enumerate(program.chance.uniform(-30, (640, 480, 90, 90), (200, 4))):
            size, uv = ((width, height), program.chance.uniform(-2, 2, 4)) if number % 2 else ((20, 13), (0, 0, 1, 1))
            program.quad((x, y, x + size[0], y + size[1]), program.noise(4).tolist(), uv)
        frames.append(program.capture().reference(0).passes[0])
    assert np.array_equal(frames[0].image, frames[1].image) and np.array_equal(frames[0].ids, frames[1].ids)


def test_each_draw_samples_the_texture_as_it_was_then():
    program = Program()
    program.texture(1, solid(RED))
    program.quad((0, 0, 80, 80))
    program.glTexSubImage2D(gl.TEXTURE_2D, 0, 4, 0, 4, 4, gl.RGBA, gl.UNSIGNED_BYTE, program.data(solid(GREEN, 4)))
    program.quad((100, 0, 180, 80))
    program.glDeleteTextures(1, [1])
    program.quad((200, 0, 280, 80))
    image = program.image()
    assert [color_at(image, x, 10) for x in (70, 110, 170, 210)] == [RED, RED, GREEN, WHITE]


def test_mipmaps_are_generated_and_a_texture_that_lacks_them_is_off():
    program = Program()
    program.texture(1, [[(*RED, 255), (*BLUE, 255)]] * 3, TEXTURE_MIN_FILTER=gl.NEAREST_MIPMAP_NEAREST)
    program.quad((0, 0, 10, 10), uv=(0, 0, 90, 90))
    program.rlGenTextureMipmaps(1, 2, 3, 7, [1])
    program.quad((10, 0, 20, 10), uv=(0, 0, 90, 90))
    image = program.image()
    assert [color_at(image, x, 5) for x in (5, 15)] == [WHITE, (128, 0, 128)]


def test_palettes_keep_their_full_colour():
    program, own, shared = Program(), (1, 130, 77), (200, 3, 99)
    program.texture(1, np.ones((8, 8)), gl.COLOR_INDEX, gl.COLOR_INDEX8_EXT)
    for target, color in ((gl.TEXTURE_2D, own), (gl.SHARED_TEXTURE_PALETTE_EXT, shared)):
        program.glColorTableEXT(target, gl.RGBA8, 2, gl.RGB, gl.UNSIGNED_BYTE, program.data([BLACK, color]))
    program.quad((0, 0, 10, 10))
    program.glEnable(gl.SHARED_TEXTURE_PALETTE_EXT)
    program.quad((10, 0, 20, 10))
    image = program.image()
    assert [color_at(image, x, 5) for x in (5, 15)] == [own, shared]


@pytest.mark.parametrize("kind", ["twiddled", "vq", "oes"])
def test_gldc_s_own_formats_look_as_they_do_on_the_console(kind):
    program = Program()
    program.texture(1, solid(RED))
    if kind == "twiddled":
        words = program.data(program.noise(64)[np.argsort(twiddle_order(8, 8).ravel())] * 257, "<u2")
        program.glTexImage2D(gl.TEXTURE_2D, 0, gl.RGB, 8, 8, 0, gl.RGB, gl.UNSIGNED_SHORT_5_6_5_TWID_KOS, words)
    else:
        compressed = gl.COMPRESSED_RGB_565_VQ_TWID_KOS if kind == "vq" else gl.PALETTE4_RGBA8_OES
        data = program.data(program.noise(2064) // 17 * 17)
        program.glCompressedTexImage2DARB(gl.TEXTURE_2D, 0, compressed, 8, 8, 0, 2064, data)
    program.quad((0, 0, 64, 64))
    frame = program.capture()[0]
    assert frame.reference.image.std() > 1
    assert np.abs(frame.reference.image.astype(int) - frame.passes[-1].image).max() <= 2


def test_a_mesh_has_its_tint_and_its_colours_in_order():
    program, place = Program(), np.eye(4).ravel().tolist()
    for left, colors in ((0, None), (100, program.data([(*RED, 255)] * 3))):
        corners = program.data([(left, 0, 0), (left, 90, 0), (left + 90, 0, 0)], "<f4")
        program.call("DrawMesh", 1, 3, 1, corners, None, None, colors, None, 0, (*GREEN, 255), place)
    reference = program.capture().reference(0)
    assert [color_at(reference.image, x, 5) for x in (5, 105)] == [GREEN, RED]
    assert reference.pick(5, 5).call.name == "DrawMesh"


def test_bgra_arrays_are_bgra_except_in_the_calls_of_raylib_s_drawmesh():
    program = Program()
    program.glEnableClientState(gl.VERTEX_ARRAY)
    program.glEnableClientState(gl.COLOR_ARRAY)
    program.glVertexPointer(2, gl.SHORT, 0, program.data([(0, 0), (0, 90), (90, 0)], "<i2"))
    program.glColorPointer(gl.BGRA, gl.UNSIGNED_BYTE, 0, program.data([(*RED, 255)] * 3))
    program.glDrawArrays(gl.TRIANGLES, 0, 3)
    program.glTranslatef(100, 0, 0)
    program.rlDrawVertexArray(0, 3)
    image = program.image()
    assert [color_at(image, x, 5) for x in (5, 105)] == [BLUE, RED]


def test_queued_fog_serves_its_whole_scene_and_stays():
    program = Program()
    program.glEnable(gl.FOG)
    program.quad(SCREEN, BLUE)
    program.glKosQueueFogTableFlat(0.5, 1, 1, 0, 0, 100)
    program.glKosSwapBuffers()
    program.quad(SCREEN, BLUE)
    capture = program.capture()
    assert [color_at(capture.reference(number).image, 9, 9) for number in (1, 0)] == [(128, 0, 128)] * 2


def feedback(frames):
    """Each frame draws the last one's render a pixel to the right, and a new column at the left."""
    program = Program()
    program.texture(1, np.zeros((480, 640, 4)))
    for number in range(frames):
        program.quad((1, 0, 641, 2), uv=(0, 0, 1, 2 / 480))
        program.glDisable(gl.TEXTURE_2D)
        program.quad((0, 0, 1, 2), (number % 256, 7, 0))
        program.glEnable(gl.TEXTURE_2D)
        program.glKosFlushToTexture(1, 640, 480)
        program.quad((0, 0, 640, 2), uv=(0, 0, 1, 2 / 480))
        program.glKosSwapBuffers()
    return capture_of(program.finish())


def test_a_render_that_feeds_back_is_right_in_any_order_and_from_any_thread():
    capture, order = feedback(40), (39, 3, 20, 21, 0, 38)
    with ThreadPoolExecutor(3) as pool:
        frames = list(pool.map(capture.reference, order))
    for number, frame in zip(order, frames, strict=True):
        assert [each.target for each in frame.passes] == [1, None]
        assert frame.image[1, : number + 1, 0].tolist() == list(range(number, -1, -1))
    assert capture.with_fixes(rlsw_rgb565=True).reference(39).image[1, 1, 0] == 33


def test_seeking_starts_from_a_checkpoint():
    program = Program()
    for _ in range(300):
        program.glTranslatef(1, 0, 0)
        program.quad((0, 0, 1, 1))
        program.glKosSwapBuffers()
    capture = capture_of(program.finish())
    assert color_at(capture.reference(299).image, 300, 0) == WHITE
    assert capture._references[False]._checkpoints.nearest(250)[0] > 200
    assert color_at(capture.reference(250).image, 251, 0) == WHITE


def test_a_saved_range_keeps_earlier_calls_that_gldc_drops(tmp_path):
    program = Program()
    program.texture(1, solid(RED, 3))
    program.glEnable(gl.ALPHA_TEST)
    for number in range(12):
        if number == 3:
            program.glAlphaFunc(gl.LESS, 0.5)
        if number == 6:
            program.glTexSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 1, 1, gl.RGB, gl.UNSIGNED_BYTE, program.data(BLUE))
        program.quad((0, 0, 30, 30), (*WHITE, 10))
        program.quad((30, 0, 60, 30))
        program.glKosSwapBuffers()
    program.capture().save(tmp_path / "range.dccap", range(10, 11))
    saved = dcinspect.open(tmp_path / "range.dccap")
    assert [color_at(saved.reference(0).image, x, 5) for x in (5, 15, 45)] == [BLUE, RED, BLACK]
    assert saved.trace.prologue <= 4


def test_too_many_vertices_are_refused():
    program = Program()
    program.glEnableClientState(gl.VERTEX_ARRAY)
    program.glVertexPointer(2, gl.BYTE, 0, program.data(np.zeros(1 << 21)))
    program.glDrawArrays(gl.TRIANGLES, 0, 1 << 20)
    with pytest.raises(dcinspect.InputError, match="frame 0: it has more than 524,288"):
        program.image()


ENUMS = [value for name, value in vars(gl).items() if name.isupper()]
NUMBERS = [0, 0, 1, 1, 2, 3, 4, 8, 16, 100, 300]
ODD_FLOATS = [np.nan, np.inf, -np.inf, 1e38, -1e-40, 0, 1]
FUZZED = [spec for spec in CALLS if spec.layer in (Layer.GL, Layer.GLU, Layer.RLGL) or "Fog" in spec.name]


def random_value(program, parameter):
    pick, kind = program.chance.choice, parameter.kind
    if kind in (Kind.FLOAT, Kind.DOUBLE):
        return float(pick(ODD_FLOATS) if pick(8) == 0 else program.chance.normal(0, pick([1, 300])))
    if kind is Kind.POINTER:
        return program.data(program.noise(pick(600) + 1)) if pick(9) else None
    if kind in (Kind.ENUM, Kind.FACTOR, Kind.MASK):
        likely = {"target": [gl.TEXTURE_2D], "format": [gl.RGBA, gl.COLOR_INDEX], "type": range(gl.BYTE, gl.DOUBLE)}
        return int(pick(likely.get(parameter.name, ENUMS) if pick(5) else ENUMS))
    if kind is Kind.INT:
        return int(pick([-1, 2**31 - 1, -(2**31)] if pick(9) == 0 else NUMBERS))
    return int(pick({Kind.BOOL: 2, Kind.UBYTE: 256, Kind.MODE: 11}.get(kind, 4)))


def test_random_calls_draw_the_same_twice_and_never_crash(fuzz_seeds):
    for seed in fuzz_seeds(25):
        program = Program(seed)
        program.texture(1, program.noise(5, 8, 4), TEXTURE_MAG_FILTER=gl.NEAREST + seed % 2)
        program.glEnableClientState(gl.VERTEX_ARRAY)
        for step, spec in enumerate(program.chance.choice(FUZZED, 150)):
            values = [[random_value(program, each) for _ in range(each.length or 1)] for each in spec.parameters]
            args = [value if each.length else value[0] for each, value in zip(spec.parameters, values, strict=True)]
            program.call(spec.name, *((1, [args[1]]) if spec.name.startswith(("glGenT", "glGenF", "glDel")) else args))
            if step % 10 == 0:
                program.scatter(step // 10 % 10, 6, uv=(-1e9, 1e9) if step % 20 else (-2, 2))
            if step == 75:
                program.glKosSwapBuffers()
        capture = program.capture(rlsw_fast_rcp=seed % 3 == 0, rlsw_pot_wrap=seed % 4 == 0)
        capture.reference(0)
        drawn, sought = capture.reference(1), capture_of(capture.trace, fixes=capture.switches.fixes).reference(1)
        assert np.array_equal(drawn.image, sought.image), seed
        assert -1 <= drawn.passes[0].ids.min() <= drawn.passes[0].ids.max() < len(drawn.passes[0].primitives)
