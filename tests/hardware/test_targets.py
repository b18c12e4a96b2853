import numpy as np
import pytest

import dcinspect
from dcinspect.core import gl
from dcinspect.core.analysis.targets import origin_of, samplers
from dcinspect.core.pvr2.writeout import pack565, unpack565
from tests.support.programs import RED, Program


def into_target(program, target, pitch=1024):
    """A pass whose neighbouring pixels all differ."""
    noise = np.random.default_rng(1).integers(0, 256, (256, 256, 4))
    program.texture(noise, internal=gl.RGB565_KOS)
    program.glEnable(gl.TEXTURE_2D).quad(0, 0, 256, 256).quad(384, 224, 256, 256)
    return program.glKosFlushToTexture(target, pitch, 512).glBindTexture(gl.TEXTURE_2D, target)


def check_each_pixel_shows_its_origin(capture, seed):
    screen, found = capture[-1].passes[-1], 0
    for x, y in np.random.default_rng(seed).integers(0, (640, 480), (25, 2)).tolist():
        if origin := origin_of(screen, x, y):
            (frame, index), (across, down) = origin
            made = unpack565(pack565(capture[frame].passes[index].image, dither=False))
            assert tuple(made[down, across]) == screen.scene.history(x, y)[-1].texel[:3]
            found += made[down, across].any()
    assert found


@pytest.mark.parametrize("wrap", [gl.REPEAT, gl.CLAMP, gl.MIRRORED_REPEAT])
@pytest.mark.parametrize(
    ("internal", "pitch"), [(gl.RGB565_KOS, 1024), (gl.RGB565_KOS, 640), (gl.RGB565_TWID_KOS, 1024)]
)
def test_a_pixel_leads_to_the_texel_that_it_sampled_whatever_the_layout(wrap, internal, pitch):
    program = Program()
    into_target(program, program.target(internal=internal), pitch).glTexParameteri(
        gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, wrap
    )
    program.perspective().glBegin(gl.QUADS)
    for u, v, x, y, z in ((-0.7, 0, -3, 2, -2), (-0.7, 1, -3, -2, -2), (1.6, 1, 5, -4, -5), (1.6, 0, 5, 4, -5)):
        program.glTexCoord2f(u, v).glVertex3f(x, y, z)
    check_each_pixel_shows_its_origin(program.glEnd().swap().capture(), wrap)


def test_a_target_of_an_earlier_frame_is_found_and_so_are_its_samplers():
    program = Program()
    into_target(program, program.target()).swap().swap().quad(0, 0, 1024, 512).swap()
    capture = program.capture()
    assert origin_of(capture[2].passes[0], 100, 50) == ((0, 0), (100, 50))
    assert origin_of(capture[2].passes[0], 400, 300) == ((0, 0), (400, 300))
    assert [samplers(frame) for frame in capture] == [{}, {}, {(0, 0): [0]}]


def test_a_target_is_followed_when_defragmenting_moves_it():
    program = Program()
    freed, target = program.target(), program.target()
    into_target(program, target).glDeleteTextures(1, [freed]).glDefragmentTextureMemory_KOS()
    capture = program.glBindTexture(gl.TEXTURE_2D, target).quad(0, 0, 800, 480).swap().capture()
    before, after = (each.textures[target].address for each in capture[0].passes)
    assert after < before
    assert samplers(capture[0]) == {(0, 0): [2]}
    check_each_pixel_shows_its_origin(capture, 0)


def test_a_target_shows_through_a_translucent_layer_but_not_a_solid_one_or_an_upload():
    program = Program()
    into_target(program, program.target())
    program.glTexSubImage2D(gl.TEXTURE_2D, 0, 200, 0, 8, 8, gl.RGB, gl.UNSIGNED_SHORT_5_6_5, bytes(128))
    program.quad(0, 0, 1024, 512).glDisable(gl.TEXTURE_2D).blend()
    screen = program.quad(0, 0, 50, 50, (255, 0, 0, 128)).quad(50, 0, 50, 50, RED).frame().passes[-1]
    assert origin_of(screen, 20, 20) == ((0, 0), (20, 20))
    assert origin_of(screen, 70, 20) is None
    assert origin_of(screen, 203, 3) is None
    assert origin_of(screen, 210, 3) == ((0, 0), (210, 3))


def test_a_target_from_before_a_saved_range_says_so(tmp_path):
    program = Program()
    into_target(program, program.target()).swap().quad(0, 0, 1024, 512).swap()
    program.capture().save(tmp_path / "end.dccap", range(1, 2))
    assert origin_of(dcinspect.open(tmp_path / "end.dccap")[0].passes[-1], 5, 5).made_by.frame < 0
