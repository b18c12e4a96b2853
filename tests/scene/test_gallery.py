"""Flipping an example's switch has the effect that its description claims."""

import numpy as np
import pytest

import dcinspect
from dcinspect.core.analysis.sh4zam import vertex_drift
from dcinspect.core.gldc.journal import FogStep
from dcinspect.core.scene.gallery import examples

FRAME = 10


def counters(name, *frames):
    return [frame.counters[name] for frame in frames]


def changed_pixels(off, on):
    return np.count_nonzero((off.passes[-1].image != on.passes[-1].image).any(axis=2))


def batcher(off, on):
    assert counters("submit_vertices_calls", off, on) == counters("headers_emitted", off, on) == [200, 1]
    assert changed_pixels(off, on) == 0


def deferred_unbind(off, on):
    assert on.counters["headers_emitted"] == 1
    assert off.counters["headers_emitted"] == off.counters["batched_vertices"] // 4


def puc_fast_path(off, on):
    assert (off.submissions[0].path, on.submissions[0].path) == ("fast", "PUC")
    assert np.array_equal(off.passes[0].ta, on.passes[0].ta)


def clip_edge(off, on):
    moved = (off.passes[0].ta != on.passes[0].ta).any(axis=1)
    assert moved.any() and on.passes[0].record_clipped[moved].all()


def opb_overflow(off, on):
    assert off.passes[0].scene.usage.overflowed and not on.passes[0].scene.usage.overflowed


def pt_blend(off, on):
    assert [(frame.passes[0].image < 8).all(axis=2).sum() > 5000 for frame in (off, on)] == [True, False]


def deferred_fog(off, on):
    steps = [[entry.step for entry in frame.log.fog] for frame in (off, on)]
    assert steps == [[FogStep.WRITTEN], [FogStep.QUEUED, FogStep.APPLIED]]
    assert off.passes[0].registers.fog_color != off.capture[FRAME - 1].passes[0].registers.fog_color


def mipmaps(off, on):
    assert [frame.pick(320, 400).header.value("mipmapped") for frame in (off, on)] == [0, 1]
    shimmer, smooth = (frame.passes[0].image[146:152, 200:440, 0].std() for frame in (off, on))
    assert shimmer > 3 * smooth


def dcmesh(off, on):
    plain, strips = counters("vertices_transformed", off, on)
    assert 2.5 < plain / strips <= 3 and 0 < on.counters["strip_count"] < 40


def opaque_routing(off, on):
    assert [{submission.list for submission in frame.submissions} for frame in (off, on)] == [{"TR"}, {"OP"}]


def reupload_guard(off, on):
    assert off.counters["leaked_bytes"] > on.counters["leaked_bytes"] == 0


def sh4zam(off, on):
    drift = vertex_drift(off.capture, FRAME)
    assert 0.5 < drift.pixels < 2 and drift.unmatched == 0


def flush_on_direct_gl(off, on):
    assert (off.submissions[2].render_pass.index, on.submissions[2].render_pass.index) == (1, 0)
    assert changed_pixels(off, on) > 1000


def pretransform(off, on):
    assert counters("submit_vertices_calls", off, on) == [100, 1]


@pytest.mark.parametrize("example", examples(), ids=lambda example: example.path.stem)
def test_an_examples_switch_does_what_it_says(example):
    capture = dcinspect.open(example.path)
    off, on = (capture.with_fixes(**{example.switch: state})[FRAME] for state in (False, True))
    assert example.title and example.description and capture.why_inapplicable(example.switch) is None
    assert not capture.counters()["gl_errors"].any() and not capture.counters()["crashes"].any()
    globals()[example.switch](off, on)
