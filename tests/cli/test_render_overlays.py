from pathlib import Path

import numpy as np
from PIL import Image

from dcinspect.core import gl
from dcinspect.core.analysis.views import VIEWS
from tests.support.programs import Program


def test_an_overlay_is_saved_alone_or_over_its_legend(cli):
    capture = Program().quad().swap().capture()
    capture.save("quad.dccap")
    expected = VIEWS["overdraw"].image(capture[0].passes[0])
    assert cli("render", "quad.dccap", "--view", "overdraw", "-o", "plain.png") == (0, "", "")
    assert cli("render", "quad.dccap", "--view", "overdraw", "--legend", "-o", "legend.png") == (0, "", "")
    plain, legend = (np.asarray(Image.open(name)) for name in ("plain.png", "legend.png"))
    assert np.array_equal(plain, expected) and np.array_equal(legend[:480], expected)
    assert (legend[480:] == expected[20, 20]).all(axis=2).any()


def test_options_that_do_not_fit_the_view_are_refused(cli):
    Program().swap().capture().save("empty.dccap")
    for options in (["--legend"], ["--view", "depth", "--dither"], ["--view", "heat"]):
        assert cli("render", "empty.dccap", "-o", "out.png", *options).code == 2
    assert not Path("out.png").exists()


def test_a_frame_that_would_crash_is_rendered_with_a_warning(cli):
    Program().glBindTexture(gl.TEXTURE_2D, 7).swap().capture().save("bad.dccap")
    code, _, err = cli("render", "bad.dccap", "-o", "out.png")
    assert code == 0 and "frame 0: A console would crash" in err
