"""The findings, what-ifs and pixel history on recordings of the real stack."""

import numpy as np
import pytest

import dcinspect
from dcinspect.core.analysis.findings.search import TraceFindings

NAMED = [
    ("texture-rejected", "raylib-textures_sprite_anim-npot", 0, {}),
    ("texture-rejected", "raylib-text_font_loading", 0, {}),
    ("texture-changed-after-use", "probe-stale-bind", 2, {}),
    ("malformed-stream", "gldc-scissor", 1, {}),
    ("malformed-stream", "raylib-models_draw_cube_texture", 0, {}),
    ("pt-opaque-box", "probe-punchthrough", 0, {"fixes": {"pt_blend": False}}),
    ("batch-wrong-texture", "probe-pending-unbind", 1, {}),
    ("batch-wrong-texture", "probe-stale-bind", 0, {}),
    ("batch-wrong-state", "probe-direct-gl", 0, {}),
    ("batch-crosses-pass", "probe-rtt-hud", 2, {}),
    ("alpha-reference", "probe-punchthrough-no-alphafunc", 0, {}),
    ("fog-while-rendering", "probe-fog-gl", 1, {}),
    ("fog-request-lost", "probe-fog-queued-twice", 0, {}),
    ("fog-table-empty", "probe-fog-gl-color-last", 0, {}),
    ("ignored-call", "gldc-polygon_offset", 0, {}),
    ("trilinear-one-pass", "gldc-mipmap", 0, {}),
    ("scissor-snapped", "raylib-core_scissor_test", 0, {}),
    ("mesh-colors", "probe-dcmesh", 0, {}),
    ("mesh-colors", "raylib-models_loading_gltf", 0, {}),
    ("non-finite-vertex", "raylib-models_geometric_shapes", 0, {}),
    ("small-submissions", "probe-alternating-textures", 0, {}),
    ("small-submissions", "probe-quads200", 0, {"profile": "stock"}),
]
CORRECT = ["raylib-core_basic_window", "gldc-nehe05", "probe-quads200", "probe-fog-queued-linear", "bench-sprites"]
MENDS = {"strict_textures": True, "flush_on_direct_gl": True}


@pytest.fixture
def open_case(shared):
    return lambda name, **switches: dcinspect.open(shared / "reference/cases" / name / "calls.jsonl.gz", **switches)


def share_close(frame, other):
    return (np.abs(frame.passes[-1].image.astype(int) - other.passes[-1].image).max(axis=2) <= 8).mean()


@pytest.mark.parametrize(("code", "name", "number", "switches"), NAMED)
def test_a_case_raises_its_code(open_case, code, name, number, switches):
    assert code in [finding.code for finding in open_case(name, **switches)[number].findings]


@pytest.mark.parametrize("profile", ["fork", "stock"])
@pytest.mark.parametrize("name", CORRECT)
def test_a_correct_program_has_no_error(open_case, name, profile):
    capture = open_case(name, profile=profile)
    assert TraceFindings().scan(capture, range(len(capture)), ["error"]).listed() == []


@pytest.mark.parametrize("name", ["probe-pending-unbind", "probe-stale-bind", "probe-direct-gl"])
def test_the_mends_give_stocks_pictures(open_case, name):
    for mended, stock in zip(open_case(name, fixes=MENDS), open_case(name, profile="stock"), strict=True):
        assert np.array_equal(mended.passes[-1].image, stock.passes[-1].image)


@pytest.mark.parametrize(
    "name", ["probe-flush-reasons", "raylib-models_geometric_shapes", "probe-direct-gl", "bench-ui"]
)
def test_pretransform_keeps_the_pictures_with_no_more_flushes(open_case, name):
    mended = open_case(name, fixes=MENDS)
    for before, after in zip(mended, mended.with_fixes(pretransform=True), strict=True):
        assert share_close(before, after) > 0.995
        assert len(after.flushes) <= len(before.flushes)


@pytest.mark.parametrize("name", ["probe-text-stress", "raylib-textures_npatch_drawing"])
def test_pretransform_cuts_the_flushes_of_matrix_calls(open_case, name):
    before = open_case(name, fixes=MENDS)[-1]
    after = before.capture.with_fixes(pretransform=True)[-1]
    assert len(after.flushes) < len(before.flushes)
    assert share_close(before, after) > 0.995


def test_a_pixels_history_ends_in_its_colour_in_every_case(shared, open_case):
    rng = np.random.default_rng(7)
    for folder in sorted((shared / "reference/cases").iterdir()):
        frame = open_case(folder.name)[-1]
        for x, y in rng.integers(0, (640, 480), (6, 2)).tolist():
            assert list(frame.history(x, y)[-1].color[:3]) == frame.passes[-1].image[y, x].tolist(), (folder.name, x, y)
