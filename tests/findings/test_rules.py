"""For each code, a program that has the fault and one that nearly does."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from dcinspect.core import gl
from dcinspect.core.analysis.findings.search import RULES
from dcinspect.core.dcmesh.convert import convert
from dcinspect.core.dcmesh.model import Material, Mesh, Model
from tests.dcmesh.samples import grid
from tests.support.programs import BLUE, GREEN, RED, WHITE, Program

T2D = gl.TEXTURE_2D
CASES = {}


def case(build):
    """`build(program, faulty)` draws a frame. It may return the switches to replay with."""
    CASES[build.__name__.replace("_", "-")] = build
    return build


def positions(program, points):
    points = np.asarray(points, "f4")
    return program.glEnableClientState(gl.VERTEX_ARRAY).glVertexPointer(points.shape[-1], gl.FLOAT, 0, points)


@case
def vertex_buffer_overflow(program, faulty):
    count = 10_930 if faulty else 10_900
    corners = np.random.default_rng(0).random((count, 1, 2)) * (600, 440) + [(0, 0), (0, 2), (2, 0)]
    positions(program, corners).glDrawArrays(gl.TRIANGLES, 0, 3 * count)


@case
def tile_bin_overflow(program, faulty):
    for _ in range(410 if faulty else 400):
        program.quad(0, 0, 640, 480)


@case
def texture_memory_full(program, faulty):
    for height in (1024, 1024, 256 if faulty else 128):
        program.texture(size=(1024, height))


@case
def would_crash(program, faulty):
    program.glPushMatrix().glPopMatrix()
    if faulty:
        program.glPopMatrix()


@case
def texture_rejected(program, faulty):
    bad, good = program.texture(size=(24, 8)), program.texture()
    program.sprite(bad if faulty else good)


@case
def texture_changed_after_use(program, faulty):
    texture = program.texture(RED)
    program.sprite(texture).rlDrawRenderBatchActive().glBindTexture(T2D, texture)
    program.glTexImage2D(T2D, 0, gl.RGBA, 8, 8, 0, gl.RGBA, gl.UNSIGNED_BYTE, bytes((GREEN if faulty else RED) * 64))


@case
def malformed_stream(program, faulty):
    program.immediate(gl.TRIANGLES, [(0, 0), (0, 9), (9, 0), (9, 9), (9, 20), (20, 9)][: 5 if faulty else 6])


def cut_out(program):
    pixels = np.full((8, 8, 4), 255, np.uint8)
    pixels[:4, :, 3] = 0
    return program.texture(pixels)


@case
def pt_opaque_box(program, faulty):
    program.glEnable(gl.ALPHA_TEST).glAlphaFunc(gl.GREATER, 0.5).sprite(
        cut_out(program) if faulty else program.texture()
    )
    return {"pt_blend": False}


@case
def batch_wrong_texture(program, faulty):
    program.sprite(program.texture(RED if faulty else WHITE)).rl_quad(100, 100, color=BLUE)


@case
def batch_wrong_state(program, faulty):
    program.rl_quad().glDepthMask(0 if faulty else 1)


@case
def batch_crosses_pass(program, faulty):
    target = program.target()
    (program.rl_quad if faulty else program.quad)().glKosFlushToTexture(target, 1024, 512)


@case
def render_target_unfit(program, faulty):
    target = program.target(internal=gl.RGB565_TWID_KOS if faulty else gl.RGB565_KOS)
    program.quad().glKosFlushToTexture(target, 1024, 512)


def draw_model(program, mesh, sidecar=None, tint=WHITE):
    arrays = (mesh.vertices, mesh.texcoords, None, mesh.colors, mesh.indices.astype("u2"))
    counts = 1, len(mesh.vertices), mesh.triangle_count
    program.UploadMesh(*counts, *arrays).LoadModel(1, "ship.glb", 1, [1], sidecar)
    program.DrawMesh(*counts, *arrays, 0, tint, np.diag([20, 20, 1, 1]).astype("f4"))


def sidecar_of(mesh, weld=False):
    return convert(Model((mesh,), (Material(),)), weld).to_bytes()


@case
def sidecar_mismatch(program, faulty):
    draw_model(program, grid(4, 4), sidecar_of(grid(3, 4) if faulty else grid(4, 4)))


@case
def list_order(program, faulty):
    program.blend().quad(color=RED).glDisable(gl.BLEND).quad(30 if faulty else 60, color=BLUE)


@case
def alpha_reference(program, faulty):
    program.glEnable(gl.ALPHA_TEST).glAlphaFunc(gl.GREATER, 0.5).quad().glAlphaFunc(
        gl.GREATER, 0.2 if faulty else 0.5
    ).quad()


@case
def fog_while_rendering(program, faulty):
    program.glFogfv(gl.FOG_COLOR, [1, 1, 1, 1]).swap().glFogfv(gl.FOG_COLOR, [0 if faulty else 1, 1, 1, 1])


@case
def fog_request_lost(program, faulty):
    program.glKosQueueFogTableLinear(1, 1, 1, 1, 1, 9)
    (program if faulty else program.swap()).glKosQueueFogTableLinear(1, 0, 0, 0, 1, 9)


@case
def fog_table_empty(program, faulty):
    program.glEnable(gl.FOG).glFogfv(gl.FOG_COLOR, [1, 1, 1, 1]).glFogf(gl.FOG_DENSITY, 1 if faulty else 0.5).quad()


@case
def texture_reused_in_flight(program, faulty):
    used, spare = program.texture(RED), program.texture(RED)
    program.sprite(used).swap().glBindTexture(T2D, used if faulty else spare)
    program.glTexSubImage2D(T2D, 0, 0, 0, 8, 8, gl.RGBA, gl.UNSIGNED_BYTE, bytes(256))


@case
def ignored_call(program, faulty):
    program.glColorMask(0, 0, 0, 0).glColorMask(1, 1, not faulty, 0).quad()


@case
def unsupported_call(program, faulty):
    program.glKosQueueFogTableFlat(0.5, 1, 1, 1, 1, 9)
    return {"profile": "stock" if faulty else "fork"}


@case
def gl_error(program, faulty):
    program.glEnable(gl.STENCIL_TEST if faulty else gl.MULTISAMPLE)


@case
def trilinear_one_pass(program, faulty):
    texture = program.texture()
    kind = gl.LINEAR_MIPMAP_LINEAR if faulty else gl.LINEAR_MIPMAP_NEAREST
    program.glGenerateMipmap(T2D).glTexParameteri(T2D, gl.TEXTURE_MIN_FILTER, kind).sprite(texture)


@case
def scissor_snapped(program, faulty):
    program.glEnable(gl.SCISSOR_TEST).glScissor(33 if faulty else 32, 64, 608, 416).quad(0, 0, 640, 480)


@case
def mesh_colors(program, faulty):
    mesh = grid(2, 2)
    draw_model(program, mesh if faulty else replace(mesh, colors=np.full_like(mesh.colors, 90)))


@case
def non_finite_vertex(program, faulty):
    program.immediate(gl.LINES, [(5, 5), (5, 5 if faulty else 6)])


@case
def small_submissions(program, faulty):
    textures = program.texture(RED), program.texture(GREEN)
    for index in range(40):
        program.sprite(textures[index % 2 if faulty else index // 20], 10 * index)


@case
def opaque_in_translucent(program, faulty):
    program.blend().quad(0, 0, 640, 480, color=(9, 9, 9, 255 if faulty else 254))


@case
def fast_path_miss(program, faulty):
    positions(program, [(0, 0, 0), (0, 9, 0), (9, 0, 0)]).glEnableClientState(gl.COLOR_ARRAY)
    program.glColorPointer(4 if faulty else gl.BGRA, gl.UNSIGNED_BYTE, 0, b"\xff" * 12).glDrawArrays(gl.TRIANGLES, 0, 3)


@case
def redundant_state(program, faulty):
    (program.rl_quad().rlDisableDepthTest if faulty else program.rl_quad().rlEnableDepthTest)().rl_quad(100)


@case
def invisible_draw(program, faulty):
    program.blend().quad(color=RED).quad(color=(0, 0, 255, 255 if faulty else 128))


@case
def short_strips(program, faulty):
    joined = grid(8, 8)
    corners = joined.indices
    apart = Mesh(joined.vertices[corners], joined.texcoords[corners], None, None, np.arange(len(corners), dtype="u4"))
    draw_model(program, apart, sidecar_of(apart, weld=not faulty))


def frame_of(code, faulty):
    program = Program()
    return program.frame(**(CASES[code](program, faulty) or {}))


def found(frame, code):
    return [finding for finding in frame.findings if finding.code == code]


def test_every_rule_has_a_case():
    assert CASES.keys() == RULES.keys()


@pytest.mark.parametrize("code", CASES)
def test_the_fault_is_found_and_its_fix_mends_it(code):
    frame = frame_of(code, True)
    finding = found(frame, code)[0]
    assert finding.calls and finding.message.endswith(".") and finding.advice.endswith(".")
    assert (finding.saving_ms is not None) == (finding.severity == "advice")
    assert finding.pixels(frame.passes[-1]).shape == (480, 640)
    if finding.fix and code != "texture-memory-full":
        assert not found(frame.capture.with_fixes(**finding.fix)[-1], code)


@pytest.mark.parametrize("code", CASES)
def test_a_near_miss_is_not(code):
    frame = frame_of(code, False)
    assert not found(frame, code)
    assert [finding for finding in frame.findings if finding.severity == "error"] == []


def test_an_alpha_reference_of_zero_paints_boxes_whatever_the_blending():
    program = Program().glEnable(gl.ALPHA_TEST).glAlphaFunc(gl.GREATER, 0)
    frame = program.sprite(cut_out(program), width=40, height=40).frame()
    (finding,) = found(frame, "pt-opaque-box")
    assert (finding.fix, finding.pixels(frame.passes[0]).sum()) == ({}, 800)


def test_an_overflow_names_the_draw_that_crosses_the_limit():
    (finding,) = found(frame_of("vertex-buffer-overflow", True), "vertex-buffer-overflow")
    assert finding.calls[0].name == "glDrawArrays" and "8 triangles" in finding.message


@pytest.mark.parametrize(
    ("draw", "reason"),
    [
        (lambda program: program.quad(700), "off screen"),
        (lambda program: program.glEnable(gl.CULL_FACE).quad(width=-5), "culled"),
        (lambda program: program.perspective().quad(z=5), "near plane"),
        (lambda program: program.blend().quad(color=(9, 9, 9, 0)), "alpha"),
        (
            lambda program: program.glEnable(gl.DEPTH_TEST).push("Wall").quad(z=0.5).pop().quad(),
            "depth test, behind Wall",
        ),
        (lambda program: program.quad().push("Wall").quad().pop(), "covered, behind Wall"),
    ],
)
def test_an_invisible_draw_says_why(draw, reason):
    (finding,) = found(draw(Program()).frame(), "invisible-draw")
    assert reason in finding.message


def test_a_draw_that_only_writes_depth_is_not_invisible():
    program = Program().blend().glEnable(gl.DEPTH_TEST).quad(color=(0, 0, 0, 0), z=0.5).quad(30)
    assert not found(program.frame(), "invisible-draw")


def test_a_tint_is_reported_as_dropped():
    program, mesh = Program(), grid(2, 2)
    draw_model(program, replace(mesh, colors=None), tint=RED)
    assert ["tint" in finding.message for finding in found(program.frame(), "mesh-colors")] == [True]


def test_the_manual_lists_every_rule():
    page = (Path(__file__).parents[2] / "docs/findings.md").read_text("utf-8")
    assert all(f"| `{rule.code}` | {rule.summary.rstrip('.')} |" in page for rule in RULES.values())
