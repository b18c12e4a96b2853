import numpy as np
import pytest

from dcinspect.core import gl
from dcinspect.core.analysis import fog
from dcinspect.core.analysis.limits import faults, faulty_frames
from dcinspect.core.analysis.texture_pictures import palette_of
from dcinspect.core.analysis.vram_map import Use, VramMap
from dcinspect.core.pvr2.registers import VRAM_BYTES
from dcinspect.core.words import size_text
from tests.support.programs import Program, random_program


def wall(program, distance=10):
    corners = ((-1, -1), (1, -1), (1, 1), (-1, 1))
    return program.immediate(gl.QUADS, [(2 * x, 2 * y, -distance) for x, y in corners])


def foggy(*colors_by_frame):
    program = Program().perspective().glEnable(gl.FOG)
    for colors in colors_by_frame:
        for color in colors:
            program.glKosQueueFogTableLinear(1, *color, 0, 20)
        wall(program).swap()
    return program


def test_the_curve_and_the_marked_pixel_agree_with_the_picture():
    screen = foggy([(0, 0, 0)]).capture()[0].passes[0]
    point = fog.pixel_fog(screen, 320, 240)
    assert point.distance == pytest.approx(10, rel=0.001)
    assert screen.image[240, 320, 0] == pytest.approx(255 * (1 - point.share), abs=2)
    assert np.interp(10, *fog.curve(screen.registers, 25)) == pytest.approx(point.share, abs=0.01)
    assert fog.reach(screen.registers) == pytest.approx(20, rel=0.03)
    assert fog.pixel_fog(screen, 0, 0) is None


def test_an_early_write_is_shown_on_the_frame_before_and_deferring_prevents_it():
    program = foggy([(1, 0, 0)], [(0, 0, 1)])
    capture = program.capture(deferred_fog=False)
    race = fog.worst_race(capture[1])
    assert race.victim.frame.number == 0
    assert np.array_equal(race.image, capture[1].passes[0].image)
    assert np.array_equal(race.changed, capture[0].passes[0].picture.ids >= 0)
    assert fog.worst_race(capture[0]) is None
    assert fog.worst_race(capture.with_fixes(deferred_fog=True)[1]) is None


def test_a_write_that_is_undone_in_the_same_frame_is_still_the_worst_case():
    frame = foggy([(1, 0, 0)], [(0, 1, 0), (1, 0, 0)]).capture(deferred_fog=False)[1]
    race = fog.worst_race(frame)
    assert race.call == frame.first_call
    assert race.changed.any()


@pytest.mark.parametrize("seed", range(4))
def test_the_map_covers_memory_once_with_each_texture_in_its_place(seed):
    program = random_program(seed) if seed else Program(fsaa_enabled=True).swap()
    frame = program.capture("stock" if seed % 2 else "fork")[-1]
    memory = VramMap(frame.passes[-1])
    assert [block.address for block in memory.blocks] == np.cumsum([0, *(b.size for b in memory.blocks)])[:-1].tolist()
    assert sum(memory.totals.values()) == VRAM_BYTES
    assert memory.totals[Use.TEXTURES] == frame.counters["texture_bytes"]
    assert memory.largest_gap == frame.passes[-1].memory.allocator.largest_gap
    for texture in frame.passes[-1].textures.values():
        assert memory.blocks[memory.index_at(texture.address + texture.size - 1)].texture == texture.id


@pytest.mark.parametrize(("internal", "count"), [(gl.COLOR_INDEX4_EXT, 16), (gl.COLOR_INDEX8_EXT, 256)])
def test_a_palette_is_listed_in_order(internal, count):
    colors = np.random.default_rng(count).integers(0, 256, (count, 4), np.uint8)
    program = Program(internal_palette_format=gl.RGBA8).glGenTextures(1, [1]).glBindTexture(gl.TEXTURE_2D, 1)
    program.glColorTableEXT(gl.TEXTURE_2D, gl.RGBA8, count, gl.RGBA, gl.UNSIGNED_BYTE, colors)
    program.glTexImage2D(gl.TEXTURE_2D, 0, internal, 8, 8, 0, gl.COLOR_INDEX, gl.UNSIGNED_BYTE, bytes(64))
    assert np.array_equal(palette_of(program.frame().passes[0].textures[1])[1].reshape(-1, 4), colors)


def test_each_kind_of_fault_marks_its_frame_only():
    program = Program().quad().swap().glBindTexture(gl.TEXTURE_2D, 7).swap()
    points = np.tile(np.float32([(5, 5, 0), (9, 5, 0), (5, 9, 0)]), (12_000, 1))
    program.glEnableClientState(gl.VERTEX_ARRAY).glVertexPointer(3, gl.FLOAT, 0, points)
    program.glDrawArrays(gl.TRIANGLES, 0, len(points)).swap()
    for _ in range(420):
        program.quad(0, 0, 639, 479)
    capture = program.swap().swap().capture()
    texts = [" ".join(fault.text for fault in faults(frame)) for frame in capture]
    assert texts[0] == texts[4] == ""
    assert "crash" in texts[1] and "vertex buffer" in texts[2] and "tile bins" in texts[3]
    assert [capture[n].call(faults(capture[n])[0].call).name for n in (1, 2)] == ["glBindTexture", "glDrawArrays"]
    assert faulty_frames(capture[0], capture.counters()) == [1, 2, 3]


def test_sizes_read_in_their_own_units():
    sizes = (1, 1023, 1024, 43_690, 655_360, 1 << 20, 4_614_144)
    assert list(map(size_text, sizes)) == ["1 byte", "1,023 bytes", "1 KiB", "42.7 KiB", "640 KiB", "1 MiB", "4.4 MiB"]
