from dataclasses import replace

import numpy as np
import pytest

from dcinspect.core import gl
from tests.support.programs import BLUE, GREEN, RED, Program, error_names, event_names

T2D, BYTES = gl.TEXTURE_2D, gl.UNSIGNED_BYTE


def bound():
    return Program().glGenTextures(1, [1]).glBindTexture(T2D, 1)


def stored(program, **fixes):
    return program.frame(**fixes).passes[0].textures[1]


@pytest.mark.parametrize(
    ("profile", "fsaa", "first"), [("fork", 0, 0x389800), ("stock", 0, 0x319000), ("fork", 1, 0x4A6800)]
)
def test_the_first_texture_follows_kos_buffers(profile, fsaa, first):
    program = Program(fsaa_enabled=fsaa)
    program.texture()
    assert program.frame(profile).passes[0].textures[1].address == first


@pytest.mark.parametrize("twiddle", [0, 1])
@pytest.mark.parametrize(("internal", "kept"), [(gl.RGBA, (0xF0,) * 4), (gl.RGB, (0xF8, 0xFC, 0xF8, 0))])
def test_an_upload_reads_back_without_its_low_bits(twiddle, internal, kept):
    pixels, program = np.random.default_rng(1).integers(0, 256, (8, 32, 4), np.uint8), Program(texture_twiddle=twiddle)
    program.texture(pixels, internal=internal)
    texture = stored(program)
    assert np.array_equal(texture.levels()[0] & kept, pixels & kept)
    assert np.array_equal(texture.source(), pixels)
    assert ("not twiddled" in texture.format) != twiddle


def test_an_odd_size_gets_no_memory_and_draws_untextured():
    program = Program().glEnable(T2D)
    program.texture(size=(24, 8))
    frame = program.quad().frame()
    assert error_names(frame) == ["INVALID_VALUE"] and "24x8" in frame.gl_errors[0].detail
    assert frame.pick(30, 30).header["textured"] == "no"


def test_luminance_fails_twice_and_keeps_half_the_memory():
    frame = bound().glTexImage2D(T2D, 0, gl.LUMINANCE, 64, 64, 0, gl.LUMINANCE, BYTES, bytes(4096)).frame()
    assert (error_names(frame), frame.counters["texture_bytes"]) == (["INVALID_VALUE"] * 2, 4096)


@pytest.mark.parametrize(("internal", "outside"), [(gl.RGB565_TWID_KOS, [0, 0, 0]), (gl.RGB565_KOS, [255, 255, 255])])
def test_a_sub_image_that_twiddles_clears_the_rest(internal, outside):
    packed = gl.RGB, gl.UNSIGNED_SHORT_5_6_5
    program = bound().glTexImage2D(T2D, 0, internal, 8, 8, 0, *packed, b"\xff" * 128)
    level = stored(program.glTexSubImage2D(T2D, 0, 2, 3, 2, 2, *packed, b"\x1f\0" * 4)).levels()[0]
    assert (level[3:5, 2:4] == BLUE).all() and level[3, 4, :3].tolist() == outside


def test_mipmaps_average_and_a_filter_without_them_draws_untextured():
    program = Program().glEnable(T2D)
    program.texture(np.tile(np.array([RED, BLUE], np.uint8), (16, 8, 1)), internal=gl.RGB)
    program.glTexParameteri(T2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST_MIPMAP_NEAREST)
    assert program.quad().frame().pick(30, 30).texture is None
    levels = program.glGenerateMipmap(T2D).quad().frame().pick(30, 30).texture.levels()
    assert [len(level) for level in levels] == [16, 8, 4, 2, 1]
    assert levels[-1][0, 0].tolist() == [123, 0, 123, 255]


def test_palettes_take_the_first_free_bank_and_four_bit_sources_lead_with_the_high_nibble():
    program = (
        bound().glEnable(T2D).glColorTableEXT(gl.SHARED_TEXTURE_PALETTE_EXT, gl.RGBA8, 16, gl.RGB, BYTES, bytes(48))
    )
    program.glColorTableEXT(T2D, gl.RGBA8, 2, gl.RGBA, BYTES, bytes(RED + GREEN))
    program.glTexImage2D(T2D, 0, gl.COLOR_INDEX4_EXT, 8, 8, 0, gl.COLOR_INDEX4_EXT, BYTES, b"\x01" * 32)
    primitive = program.quad().frame().pick(30, 30)
    assert primitive.header.value("palette_bank") == 1
    assert primitive.texture.levels()[0][0, :2].tolist() == [list(RED), list(GREEN)]


def test_the_fifth_large_palette_finds_no_bank():
    program = Program()
    for bank in range(5):
        program.glColorTableEXT(gl.SHARED_TEXTURE_PALETTE_0_KOS + bank, gl.RGBA8, 17, gl.RGB, BYTES, bytes(51))
    assert error_names(program.frame()) == ["INVALID_OPERATION"]


def test_vq_data_is_copied_as_it_is():
    data = b"\x00\xf8" * 4 + bytes(2040) + bytes(16)
    texture = stored(bound().glCompressedTexImage2DARB(T2D, 0, gl.COMPRESSED_RGB_565_VQ_KOS, 8, 8, 0, len(data), data))
    assert (texture.levels()[0] == RED).all() and texture.size == len(data)


def test_memory_is_defragmented_before_gldc_gives_up():
    program = Program()
    small, kept = program.texture(size=(1024, 512)), program.texture(GREEN, (1024, 512))
    program.glDeleteTextures(1, [small]).texture(size=(1024, 256))
    program.glDeleteTextures(1, [3]).texture(size=(1024, 1024))
    program.glDeleteTextures(1, [4]).glDefragmentTextureMemory_KOS()
    moved = program.frame().passes[0].textures[kept]
    assert moved.address == 0x389800 and (moved.levels()[0] == GREEN).all()
    program.texture(size=(1024, 1024))
    program.texture(size=(1024, 1024))
    assert event_names(program.frame()) == ["TEXTURE_MEMORY_FULL"]


@pytest.mark.parametrize(
    ("guard", "errors", "events"), [(True, ["OUT_OF_MEMORY"], []), (False, [], ["NO_RAM_FOR_CONVERSION"])]
)
def test_the_guard_turns_a_crash_into_an_error(guard, errors, events):
    program = Program()
    program.texture(size=(64, 64))
    capture = program.swap().capture(oom_guard=guard)
    frame = capture.with_switches(replace(capture.switches, free_ram=16383))[0]
    assert (error_names(frame), event_names(frame)) == (errors, events)
    assert not capture.with_switches(replace(capture.switches, free_ram=16384))[0].gl_errors


def test_a_scene_samples_what_memory_holds_at_the_swap():
    program = Program().glEnable(T2D)
    program.texture(RED)
    program.quad().glTexSubImage2D(T2D, 0, 0, 0, 8, 8, gl.RGBA, BYTES, bytes(GREEN * 64))
    assert program.frame().passes[0].image[30, 30].tolist() == [0, 254, 0]
