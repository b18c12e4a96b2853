import numpy as np
import pytest

from dcinspect.core.pvr2 import header as h
from dcinspect.core.pvr2.registers import Registers
from dcinspect.core.pvr2.texture import decode, mip_offset, texture_span
from dcinspect.core.pvr2.twiddle import twiddle_order, twiddled_index
from dcinspect.core.pvr2.writeout import pack565, unpack565
from tests.pvr2.scenes import Memory, polygon, quad, scene_of


def decoded(data, registers=None, **fields):
    return decode(*polygon(**fields)[0][2:4], registers or Registers(), Memory(data))


@pytest.mark.parametrize(("width", "height"), [(1, 1), (8, 8), (64, 8), (8, 256), (1024, 512)])
def test_twiddling_round_trips(width, height):
    picture = np.random.default_rng(width).integers(1 << 16, size=(height, width))
    order, stored = twiddle_order(width, height), np.full(width * height, -1)
    stored[order] = picture
    assert (stored >= 0).all()
    assert np.array_equal(stored[order], picture)


def test_twiddling_puts_v_in_the_even_bits_and_the_longer_side_on_top():
    assert [twiddled_index(u, v, 16, 8) for u, v in ((0, 1), (1, 0), (7, 7), (8, 0))] == [1, 2, 63, 64]


@pytest.mark.parametrize(
    ("pixel_format", "texel", "rgba"),
    [
        (h.ARGB1555, 0x7E01, (255, 132, 8, 0)),
        (h.RGB565, 0x841F, (132, 130, 255, 255)),
        (h.ARGB4444, 0x1F80, (255, 136, 0, 17)),
    ],
)
def test_channels_widen_by_repeating_their_top_bits(pixel_format, texel, rgba):
    assert tuple(decoded(np.uint16([texel]), format=pixel_format)[0][0, 0]) == rgba


def test_a_4_bit_texture_reads_the_low_nibble_first_in_its_bank():
    registers = Registers(palette_format=h.PALETTE_ARGB8888, palette=np.arange(1024, dtype=np.uint32))
    assert decoded(b"\x21", registers, format=h.PALETTE4, palette_bank=3)[0][:2, 0, 2].tolist() == [49, 50]
    assert decoded(b"\x21", registers, format=h.PALETTE8, palette_bank=19)[0][0, 0, 1:3].tolist() == [1, 0x21]


def test_a_vq_index_names_a_square_of_four_texels():
    data = np.arange(1024, dtype=np.uint16).tobytes() + b"\x02"
    assert (decoded(data, format=h.ARGB4444, vq=1)[0][:2, :2, 2] // 17).tolist() == [[8, 10], [9, 11]]


def test_mip_levels_are_stored_smallest_first():
    assert [mip_offset(1 << n) for n in range(5)] == [3, 4, 8, 24, 88]
    levels = decoded(np.repeat(np.uint16([0, 1, 2, 3, 4]), [3, 1, 4, 16, 64]), format=h.ARGB4444, mipmapped=1)
    assert [np.unique(level[..., 2] // 17).tolist() for level in levels] == [[4], [3], [2], [1]]
    assert texture_span(*polygon(mipmapped=1, address=2)[0][2:4]) == (16, 176)


def test_new_bytes_or_a_new_palette_change_the_picture():
    def red(vram, palette):
        header = polygon(textured=1, format=h.PALETTE8)
        return (
            scene_of(header, quad(0, 0, 8, 8), vram=vram, palette=np.resize(np.uint32(palette), 1024))
            .render()
            .image[0, 0, 0]
        )

    assert [red(b"\0", [0x100, 0x200]), red(b"\1", [0x100, 0x200]), red(b"\1", [0x100, 0x300])] == [17, 34, 51]


def test_565_round_trips_and_dithers_without_wrapping():
    pixels = np.arange(1 << 16, dtype=np.uint16).reshape(256, 256)
    assert np.array_equal(pack565(unpack565(pixels), dither=False), pixels)
    assert (pack565(np.full((5, 5, 3), 255, np.uint8), dither=True) == 0xFFFF).all()
    assert (pack565(np.full((4, 4, 3), 4, np.uint8), dither=True) & 31).mean() == 0.5
