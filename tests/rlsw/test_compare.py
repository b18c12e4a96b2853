import json

import numpy as np
import pytest
from PIL import Image

from dcinspect.cli.main import run
from dcinspect.core import gl
from dcinspect.core.analysis.compare import Comparison, compare
from dcinspect.core.analysis.compare_sides import Screenshot, Side
from dcinspect.core.analysis.views import REFERENCE
from dcinspect.core.errors import InputError
from tests.rlsw.programs import BLUE, RED, Program


def game(*frames):
    """Each frame lists its helpers, which draw a quad each. A name with "Sprite" in it is textured."""
    program = Program()
    program.texture(1, np.tile((*BLUE, 255), (8, 8, 1)))
    for number, helpers in enumerate(frames):
        for place, helper in enumerate(helpers.split()):
            program.call("push", helper)
            if "Sprite" in helper:
                program.rlSetTexture(1)
            program.quad((100 * place, 0, 100 * place + 50, 50), layer="rl")
            program.rlSetTexture(0)
            program.call("pop")
        program.rlDrawRenderBatchActive()
        if number < len(frames) - 1:
            program.glKosSwapBuffers()
    return program.capture()


def test_a_frame_equals_itself():
    capture = game("Sprite Box", "")
    for frame in capture:
        comparison = compare(frame, frame)
        assert comparison.changed_pixels == len(comparison.draws.differing) == 0
        assert not any(counter.change for counter in comparison.counters)


def test_a_batch_stands_beside_each_draw_that_it_merges():
    capture = game("Sprite Box")
    comparison = compare(capture[0], capture.with_fixes(strict_textures=True)[0])
    draws = comparison.draws
    assert comparison.changed_pixels == 2500 and comparison.differing[10, 110]
    assert draws.exact and draws.pairs.tolist() == [[0, 0], [0, 1]]
    assert draws.call(1).helper == "Box" and ("textured", "yes", "no") in draws.changes(1)
    assert ("flushes", 1, 2) in comparison.counters


def test_other_frames_are_paired_by_likeness():
    capture = game("Sky Hero Hud", "Sky Enemy Hero Hud", "").with_fixes(batcher=False)
    draws = compare(capture[0], capture[1]).draws
    assert not draws.exact and draws.pairs.tolist() == [[0, 0], [-1, 1], [1, 2], [2, 3]]
    assert (draws.call(1).helper, draws.describe(1)) == ("Enemy", "only in B")
    assert compare(capture[0], capture[2]).draws.pairs.tolist() == [[0, -1], [1, -1], [2, -1]]


def test_the_reference_view_names_what_the_console_drops():
    program = Program()
    program.glColorMask(True, False, False, True)
    program.quad((0, 0, 50, 50))
    frame = program.capture()[0]
    comparison = Comparison(Side(frame), Side(frame, REFERENCE))
    assert comparison.tolerance == 16 and comparison.counters == []
    assert comparison.draws.changes(0) == [("color_mask", "RGBA", "RA")]
    assert comparison.b.facts(9, 9)["RGB"] == "255 0 0"
    assert comparison.b.facts(9, 9)["On the console"] == "OP triangle 0, which shows here"


def test_a_screenshot_is_scaled_if_it_has_the_screen_s_shape(tmp_path):
    Image.new("RGBA", (1280, 960), (*RED, 0)).save(tmp_path / "large.png")
    Image.new("P", (800, 450)).save(tmp_path / "wide.png")
    shot = Screenshot.read(tmp_path / "large.png")
    assert shot.label == "large.png, scaled from 1280x960" and shot.image.shape == (480, 640, 3)
    assert (shot.image == RED).all()
    with pytest.raises(InputError, match=r"wide\.png: it is 800x450; crop it"):
        Screenshot.read(tmp_path / "wide.png")


@pytest.fixture
def diff(tmp_path, capfd, monkeypatch):
    monkeypatch.chdir(tmp_path)
    game("Sprite Box", "Box").save("a.dccap")
    game("Sprite Box", "Box Box").save("b.dccap")

    def command(line, code=0):
        assert run(["diff", *line.split()]) == code
        out, error = capfd.readouterr()
        return json.loads(out) if "--json" in line else out + error

    return command


def test_one_file_alone_is_compared_with_the_reference_view(diff):
    text = diff("a.dccap --pixel 110,10")
    assert "B  a.dccap, frame 0: Reference (rlsw)" in text and "more than 16 levels: 2,500 (0.81%)" in text
    assert "texture: 1 -> none" in text and "255 255 255" in text


def test_switches_set_b_alone_unless_there_is_another_way_to_tell_the_sides_apart(diff):
    alone, both = diff("a.dccap --fix batcher=off --json"), diff("a.dccap --profile stock --fix-b batcher=on --json")
    assert alone["a"].endswith("fork") and alone["b"].endswith("fork, batcher off")
    assert alone["counters"]["flushes"] == [1, 0] and alone["changed_pixels"] == 2500
    assert both["a"].endswith("stock") and both["b"].endswith("stock, batcher on")
    assert diff("a.dccap --fix rlsw_rgb565=on --json")["b"].endswith("Reference (rlsw), rlsw_rgb565 on")


def test_two_files_and_two_frames(diff):
    diff("a.dccap b.dccap --exit-code")
    assert diff("a.dccap b.dccap --frame -1 --exit-code --json", 1)["changed_pixels"] == 2500
    assert [each["frame"] for each in diff("a.dccap b.dccap --all --json")["frames"]] == [1]
    assert "paired by likeness" in diff("a.dccap --frame-b 1")


def test_a_rendered_picture_equals_its_frame(diff):
    assert run(["render", "a.dccap", "--view", "rlsw", "-o", "shot.png"]) == 0
    assert diff("shot.png a.dccap --view rlsw --tolerance 0 --json")["changed_pixels"] == 0
    assert diff("a.dccap shot.png -o map.png --json")["changed_pixels"] == 2500
    assert Image.open("map.png").size == (1920, 480)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("a.dccap --frame-b 7", "there is no frame 7"),
        ("a.dccap missing.png", "missing.png: cannot read"),
        ("a.dccap --pixel 640,0", "write X,Y"),
        ("a.dccap --all -o map.png", "--all does not go with"),
        ("shot.png", "name a trace"),
    ],
)
def test_bad_usage_is_one_message(diff, line, message):
    assert message in diff(line, 2)


def test_polygon_offset_is_named(diff):
    program = Program()
    program.glEnable(gl.POLYGON_OFFSET_FILL)
    program.glPolygonOffset(1, 1)
    program.quad((0, 0, 9, 9))
    program.capture().save("offset.dccap")
    assert diff("offset.dccap --json")["draws"][0]["fields"] == {"polygon_offset": ["none", "applied"]}
