import numba
import numpy as np
import pytest

from dcinspect.core import gl
from dcinspect.core.analysis.compare_switches import switch_effect
from dcinspect.core.pvr2.writeout import pack565, unpack565
from dcinspect.core.rlsw.reciprocal import fast_reciprocal
from tests.rlsw.programs import Program


@numba.njit(error_model="numpy")
def fast_reciprocals(values):
    results = np.empty_like(values)
    for index in range(len(values)):
        results[index] = fast_reciprocal(values[index])
    return results


@pytest.mark.parametrize("scale", [1, -(2.0**100), 2.0**-100])
def test_the_reciprocal_is_within_one_ulp_for_every_mantissa(scale):
    """The exponent only shifts every step, so the middle of the range and its two ends stand for all of it."""
    values = np.arange(127 << 23, 128 << 23, dtype=np.uint32).view(np.float32) * np.float32(scale)
    results = fast_reciprocals(values)
    assert (np.abs(results - 1 / values.astype(np.float64)) < np.abs(np.spacing(results))).all()
    assert np.abs(results.view(np.int32) - (1 / values).view(np.int32)).max() == 1


def test_outside_its_range_the_reciprocal_divides():
    values = np.array([0, -0.0, np.inf, -np.inf, np.nan, 1e-44, 3e38, 1e-37], np.float32)
    with np.errstate(all="ignore"):
        assert np.array_equal(fast_reciprocals(values), 1 / values, equal_nan=True)


def test_reciprocals_are_counted_where_they_are_taken():
    program = Program()
    program.quad((10, 10, 50, 50))
    program.scatter(gl.LINES, 2, (0, 0, 0), (600, 400, 0))
    program.project("glFrustum", -1, 1, -1, 1, 1, 9)
    program.scatter(gl.TRIANGLES, 3, (-2, -2, -5), (2, 2, -2))
    effect = switch_effect(program.capture(), 0, "rlsw_fast_rcp")
    assert [effect.operations[place] for place in ("perspective divides", "in quads", "in lines")] == [9, 2, 1]
    assert effect.operations["in triangle set-up"] >= 4 and effect.operations["in spans"] > 100
    assert effect.changed_pixels < 20


def test_the_row_major_copy_is_refreshed_only_when_the_matrices_have_changed():
    program = Program()
    for number in range(6):
        if number == 4:
            program.glRotatef(20, 0, 0, 1)
        program.quad((40 * number, 10, 40 * number + 30, 90))
    effect = switch_effect(program.capture(), 0, "rlsw_matrix_kernels")
    assert effect.operations == {"vertex transforms": 24, "matrix products": 4, "MVP refreshes": 2}
    assert effect.changed_pixels < 5


def ramp(width, uv, kind=gl.NEAREST):
    """Each texel's red is its column, and each is drawn 10 pixels wide."""
    program, pixels = Program(), np.zeros((4, width, 4))
    pixels[..., 0] = np.arange(width) * 10
    program.texture(1, pixels, TEXTURE_WRAP_S=gl.REPEAT, TEXTURE_MAG_FILTER=kind, TEXTURE_MIN_FILTER=kind)
    program.quad((0, 0, 10 * width * (uv[1] - uv[0]), 10), uv=(uv[0], 0, uv[1], 1))
    return program.capture()


def columns(capture, count, **fixes):
    return (capture.with_fixes(**fixes).reference(0).image[5, 5 : 10 * count : 10, 0] // 10).tolist()


def test_the_mask_takes_the_next_texel_at_negative_coordinates_only():
    capture = ramp(4, (-1, 2))
    assert columns(capture, 12) == [0, 1, 2, 3] * 3
    assert columns(capture, 12, rlsw_pot_wrap=True) == [1, 2, 3, 0] + [0, 1, 2, 3] * 2
    assert switch_effect(capture, 0, "rlsw_pot_wrap")[1:] == ({"texture coordinate wraps": 2400}, 400)


def test_the_mask_changes_nothing_under_linear_filtering():
    assert switch_effect(ramp(4, (-1, 2), gl.LINEAR), 0, "rlsw_pot_wrap").changed_pixels == 0


def test_other_sizes_keep_the_general_path_unless_only_the_mask_is_allowed():
    capture = ramp(3, (-1, 2))
    assert columns(capture, 9, rlsw_pot_wrap=True) == [0, 1, 2] * 3
    assert columns(capture, 9, rlsw_pot_only=True) == [0, 0, 0, 0, 1, 2, 2, 2, 2]
    (error,) = capture.with_fixes(rlsw_pot_only=True).reference(0).gl_errors
    assert (error.name, error.call.name) == ("GL_INVALID_OPERATION", "glTexParameteri")
    assert not capture.reference(0).gl_errors


def test_rgb565_keeps_16_bits_and_blends_from_them():
    program = Program()
    program.scatter()
    program.glKosSwapBuffers()
    program.glEnable(gl.BLEND)
    program.glBlendFunc(gl.ONE, gl.ONE)
    for _ in range(10):
        program.quad((0, 0, 20, 20), (3, 3, 3))
    full = program.capture()
    packed = full.with_fixes(rlsw_rgb565=True)
    assert np.array_equal(packed.reference(0).image, unpack565(pack565(full.reference(0).image, dither=False)))
    assert (full.reference(1).image[0, 0, 0], packed.reference(1).image[0, 0, 0]) == (30, 0)
    assert switch_effect(full, 1, "rlsw_rgb565")[1:] == ({"32-bit pixel writes": 4000}, 400)
