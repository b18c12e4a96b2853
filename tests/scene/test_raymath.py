import math

import numpy as np
import pytest

from dcinspect.core.scene import raylib as rl
from dcinspect.core.scene.recording import Recording

pytestmark = pytest.mark.usefixtures("recording")
SEEDS = range(5)


def close(first, second):
    return np.allclose(*(each.rows if isinstance(each, rl.Matrix) else tuple(each) for each in (first, second)))


def test_a_matrix_has_raylibs_layout_and_order():
    moved = rl.MatrixTranslate(1, 2, 3)
    assert (moved.m12, moved.m13, moved.m14) == (1, 2, 3) == tuple(rl.MatrixToFloat(moved)[12:15])
    assert close(rl.Vector3Transform((1, 0, 0), rl.MatrixMultiply(rl.MatrixRotateZ(rl.PI / 2), moved)), (1, 3, 3))


@pytest.mark.parametrize("seed", SEEDS)
def test_every_way_to_turn_about_an_axis_agrees(seed):
    axis, point, (angle, *_) = np.random.default_rng(seed).normal(size=(3, 3)).tolist()
    quaternion, matrix = rl.QuaternionFromAxisAngle(axis, angle), rl.MatrixRotate(axis, angle)
    turned = rl.Vector3RotateByAxisAngle(point, axis, angle)
    assert close(rl.QuaternionToMatrix(quaternion), matrix)
    assert close(rl.Vector3Transform(point, matrix), turned)
    assert close(rl.Vector3RotateByQuaternion(point, quaternion), turned)
    assert close(rl.Vector3Transform(turned, rl.MatrixInvert(matrix)), point)
    assert close(rl.QuaternionMultiply(quaternion, rl.QuaternionInvert(quaternion)), rl.QuaternionIdentity())
    for basis, about in zip(np.eye(3), (rl.MatrixRotateX, rl.MatrixRotateY, rl.MatrixRotateZ), strict=True):
        assert close(about(angle), rl.MatrixRotate(basis, angle))


@pytest.mark.parametrize("seed", SEEDS)
def test_euler_angles_compose_in_raylibs_order(seed):
    x, y, z = angles = np.random.default_rng(seed).normal(size=3).tolist()
    z_first = rl.MatrixMultiply(rl.MatrixMultiply(rl.MatrixRotateZ(z), rl.MatrixRotateY(y)), rl.MatrixRotateX(x))
    assert close(rl.MatrixRotateXYZ(angles), z_first)
    assert close(rl.QuaternionToMatrix(rl.QuaternionFromEuler(*angles)), rl.MatrixRotateZYX(angles))


def test_slerp_turns_at_an_even_rate():
    third = rl.QuaternionSlerp(rl.QuaternionIdentity(), rl.QuaternionFromAxisAngle((0, 1, 0), 2.4), 1 / 3)
    assert close(third, rl.QuaternionFromAxisAngle((0, 1, 0), 0.8))


def test_the_cameras_target_is_in_the_middle_of_the_screen():
    camera = rl.Camera3D((3, 4, 5), (1, 1, 0))
    assert close(rl.GetWorldToScreen((1, 1, 0), camera), (320, 240))
    assert rl.GetWorldToScreen((1, 2, 0), camera).y < 240


@pytest.mark.parametrize(
    ("compute", "least", "most"),
    [
        (lambda: rl.MatrixRotateX(1).m5, 1e-6, math.tau / 65536),
        (lambda: rl.MatrixRotateY(1).m0, 1e-6, math.tau / 65536),
        (lambda: rl.Vector3Normalize((1, 2, 3)).z, 1e-9, 2**-21),
        (lambda: rl.QuaternionNormalize((1, 2, 3, 4)).w, 1e-9, 2**-21),
        (lambda: rl.MatrixInvert(rl.MatrixScale(3, 7, 1)).m0, 1e-9, 2**-21),
        (lambda: rl.MatrixRotate((1, 0, 0), 1).m5, 0, 0),
        (lambda: rl.Vector3Normalize((0, 0, 0)).x, 0, 0),
    ],
)
def test_sh4zam_coarsens_only_what_the_fork_has_ported(compute, least, most):
    exact = compute()
    with Recording(on=frozenset({"sh4zam"})):
        assert least <= abs(compute() - exact) <= most
