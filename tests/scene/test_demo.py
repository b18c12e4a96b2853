import numpy as np
import pytest

from dcinspect.core.opening import open_demo
from dcinspect.core.rlgl.reasons import REASONS
from dcinspect.core.scene import demo, script

RACING, FINISHED = 0, 290


@pytest.fixture(scope="module")
def fork():
    return open_demo()


@pytest.mark.parametrize("profile", ["fork", "stock"])
def test_it_is_a_correct_program_that_fits_the_console(fork, profile):
    capture = open_demo(profile)
    counters = capture.counters()
    assert len(capture) == 300 and not counters["gl_errors"].any() and (counters["passes"] == 2).all()
    for number in {RACING, FINISHED, counters["parameter_bytes"].argmax(), counters["overflow_blocks"].argmax()}:
        frame = capture[number]
        assert not frame.events and not any(each.scene.usage.overflowed for each in frame.passes)
        assert (frame.passes[-1].image != fork[number].passes[-1].image).any(axis=2).mean() < 0.02


def test_its_first_frame_has_every_list_and_flush_reason_and_clipping(fork):
    frame = fork[RACING]
    assert {flush.reason for flush in frame.flushes} == set(REASONS)
    assert {submission.list for submission in frame.submissions} == {"OP", "PT", "TR"}
    assert frame.counters["clip_partial"] and frame.pick(400, 280).header["fog"] != frame.pick(320, 5).header["fog"]


@pytest.mark.parametrize(("number", "pixel"), [(RACING, (80, 400)), (FINISHED, (40, 440))])
def test_the_hud_goes_over_the_first_passs_picture(fork, number, pixel):
    frame = fork[number]
    assert frame.pick(*pixel).texture.id == frame.passes[0].target


def test_foliage_stands_in_boxes_without_pt_blend(fork):
    good, boxed = (fork.with_fixes(pt_blend=state)[RACING].passes[-1].image for state in (True, False))
    assert np.mean((good != boxed).any(axis=2)) > 0.05


def test_a_pixel_leads_to_its_line(fork):
    site = fork[RACING].pick(400, 280).call.source
    assert "glDrawArrays" in fork.trace.info.sources[site.file].splitlines()[site.line - 1]


def test_it_is_built_once_and_again_if_its_cache_is_damaged(tmp_path, monkeypatch):
    (tmp_path / "race.py").write_text("InitWindow()\nEndDrawing()\n")
    runs = []
    monkeypatch.setenv("DCINSPECT_CACHE", str(tmp_path))
    monkeypatch.setattr(demo, "DEMO_SCRIPT", tmp_path / "race.py")
    monkeypatch.setattr(demo, "run_script", lambda *args, **kw: runs.append(1) or script.run_script(*args, **kw))
    assert demo.demo_trace().info == demo.demo_trace().info and len(runs) == 1
    next((tmp_path / "demo").iterdir()).write_bytes(b"damaged")
    assert demo.demo_trace().frame_count == 1 and len(runs) == 2
