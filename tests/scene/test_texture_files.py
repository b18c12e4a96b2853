"""Each file is loaded, uploaded through GLdc and read back from video memory."""

import contextlib
import struct

import numpy as np
import PIL.Image
import pytest

from dcinspect.core.errors import InputError
from dcinspect.core.pvr2.twiddle import twiddle_order
from dcinspect.core.scene import raylib as rl

SIDE = 16
COLORS = np.array([(255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (255, 255, 255, 255)], np.uint8)
RGB565, ARGB4444 = np.array([0xF800, 0x07E0, 0x001F, 0xFFFF], "<u2"), np.array([0xFF00, 0xF0F0, 0xF00F, 0xFFFF], "<u2")
PICTURE = np.random.default_rng(0).integers(0, 4, (SIDE // 2, SIDE // 2)).repeat(2, axis=0).repeat(2, axis=1)
TWIDDLED = PICTURE.ravel()[np.argsort(twiddle_order(SIDE, SIDE).ravel())].astype(np.uint8)
CODE_BOOK, CODES = RGB565.repeat(4).tobytes(), TWIDDLED[::4]
SMALLER_LEVELS = 3 + 1 + 4 + 16 + 64
MIPMAPPED, VQ, NOT_TWIDDLED, FORMAT = 1 << 31, 1 << 30, 1 << 26, 27
PALETTE = b"DPAL" + struct.pack("<I", 4) + COLORS[:, [2, 1, 0, 3]].tobytes()


def pvr(pixel_format, kind, texels, side=SIDE):
    return b"PVRT" + struct.pack("<IBB2xHH", 8 + len(texels), pixel_format, kind, side, side) + texels


def dtex(word, texels):
    return b"DTEX" + struct.pack("<HHII", SIDE, SIDE, word, len(texels)) + texels


def dt(word, texels, codes=256):
    return b"DcTx" + struct.pack("<I4BHHI12x", 32 + len(texels), 0, 0, codes - 1, 0, SIDE, SIDE, word) + texels


def kmg(flags, texels):
    return b"KMG\0" + struct.pack("<6I36x", 1, 1, flags, SIDE, SIDE, len(texels)) + texels


FILES = {
    "twiddled.pvr": pvr(1, 1, RGB565[TWIDDLED].tobytes()),
    "indexed rows.PVR": b"GBIX" + struct.pack("<3I", 8, 7, 0) + pvr(2, 9, ARGB4444[PICTURE].tobytes()),
    "mipmapped.pvr": pvr(1, 2, bytes(2 * SMALLER_LEVELS - 4) + RGB565[TWIDDLED].tobytes()),
    "small vq.pvr": pvr(1, 16, CODE_BOOK.ljust(128, b"\0") + CODES.tobytes()),
    "vq.dtex": dtex(VQ | MIPMAPPED | 1 << FORMAT, CODE_BOOK.ljust(2048 + SMALLER_LEVELS // 4, b"\0") + CODES.tobytes()),
    "8-bit.tex": dtex(6 << FORMAT, TWIDDLED.tobytes()),
    "4-bit.dt": dt(5 << FORMAT, (TWIDDLED[::2] | TWIDDLED[1::2] << 4).tobytes()),
    "small vq.dt": dt(VQ | 1 << FORMAT, CODE_BOOK + (CODES + 252).tobytes(), codes=4),
    "rows.dt": dt(NOT_TWIDDLED | 1 << FORMAT, RGB565[PICTURE].tobytes()),
    "twiddled.kmg": kmg(0x204, ARGB4444[TWIDDLED].tobytes()),
    "vq.kmg": kmg(0x303, CODE_BOOK.ljust(2048, b"\0") + CODES.tobytes()),
}


def stored(replayed, path):
    frame = replayed(lambda: (rl.DrawTexture(rl.LoadTexture(path), 0, 0, rl.WHITE), rl.EndDrawing()))[0]
    assert not frame.gl_errors and not frame.events
    return frame.passes[0].textures[2].levels()


@pytest.mark.parametrize("name", FILES)
def test_a_dreamcast_texture_reaches_video_memory_unchanged(replayed, tmp_path, name):
    (tmp_path / name).write_bytes(FILES[name])
    (tmp_path / f"{name}.pal").write_bytes(PALETTE)
    levels = stored(replayed, tmp_path / name)
    assert np.array_equal(levels[0], COLORS[PICTURE])
    assert len(levels) == (5 if name in ("mipmapped.pvr", "vq.dtex") else 1)


@pytest.mark.parametrize(("name", "mode"), [("a.png", "RGBA"), ("é b.BMP", "RGB"), ("a.gif", "P")])
def test_a_picture_loads_through_pillow(replayed, tmp_path, name, mode):
    PIL.Image.fromarray(COLORS[PICTURE][..., :3]).convert(mode).save(tmp_path / name)
    assert np.array_equal(stored(replayed, tmp_path / name)[0], COLORS[PICTURE])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pvr", FILES["twiddled.pvr"][:-1], "cut short"),
        ("a.pvr", pvr(1, 9, b"", side=640), "640x640"),
        ("a.pvr", pvr(3, 1, bytes(512)), "cannot load its format"),
        ("a.tex", FILES["8-bit.tex"], r"a\.tex\.pal: cannot read"),
        ("a.kmg", b"\x89PNG", "does not begin"),
        ("a.png", b"\x89PNG", "no picture"),
    ],
    ids=range(6),
)
def test_a_bad_file_is_refused_with_its_name_and_cause(recording, tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=cause) as raised:
        rl.LoadTexture(tmp_path / name)
    assert name in str(raised.value)


def test_a_damaged_file_loads_or_is_refused(recording, tmp_path, fuzz_seeds):
    loaded = 0
    (tmp_path / "a.dt.pal").write_bytes(PALETTE)
    for seed in fuzz_seeds(400):
        random = np.random.default_rng(seed)
        content = bytearray(list(FILES.values())[seed % len(FILES)])
        for place in random.integers(0, 32, random.integers(1, 3)):
            content[place] = random.integers(256)
        (tmp_path / "a.dt").write_bytes(content[: random.integers(2 * len(content))])
        with contextlib.suppress(InputError):
            rl.UnloadTexture(rl.LoadTexture(tmp_path / "a.dt"))
            loaded += 1
    assert loaded
