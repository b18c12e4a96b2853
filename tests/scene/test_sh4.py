import math

import numpy as np
import pytest

from dcinspect.core.jit import kernel
from dcinspect.core.sh4 import TURN, fsca, fsca_angle, fsrra


@kernel
def in_a_kernel(x):
    sine, cosine = fsca(fsca_angle(x))
    return sine, cosine, fsrra(x)


def test_right_angles_are_exact():
    assert [fsca(quarter * TURN // 4) for quarter in range(-1, 5)] == [
        (-1, 0),
        (0, 1),
        (1, 0),
        (0, -1),
        (-1, 0),
        (0, 1),
    ]


def test_an_angle_is_wrong_by_less_than_one_step():
    errors = [abs(fsca(fsca_angle(x))[0] - math.sin(x)) for x in np.random.default_rng(1).uniform(-7, 7, 500)]
    assert 0.5 * math.tau / TURN < max(errors) < 1.01 * math.tau / TURN


def test_the_reciprocal_root_stays_within_the_manuals_bound():
    values = np.exp(np.random.default_rng(2).uniform(-60, 60, 500)).astype(np.float32)
    errors = [abs(float(fsrra(x)) * math.sqrt(x) - 1) for x in values]
    assert 2**-23 < max(errors) <= 2**-21
    assert (fsrra(4), fsrra(0), fsrra(math.inf)) == (0.5, math.inf, 0)
    assert math.isnan(fsrra(-1))


@pytest.mark.parametrize("x", [0.3, 2.0, 1234.5, 1e20])
def test_kernels_and_python_agree(x):
    x = np.float32(x)
    assert in_a_kernel(x) == (*fsca(fsca_angle(x)), fsrra(x))
