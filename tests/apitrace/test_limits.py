"""Files that ask for too much, and damaged ones."""

import gzip
import random
import struct

import cramjam
import pytest
import zstandard

from dcinspect.core import gl
from dcinspect.core.errors import InputError
from dcinspect.core.trace import op
from dcinspect.core.trace.apitrace import budget, container, port
from dcinspect.core.trace.table import CALLS
from tests.apitrace.recording import Address, Double, Enum, Frame, Mask, Recording, Struct, calls_of, snappy, uint

COMPILE = 0x1300


def test_a_list_that_calls_itself_stops_at_opengls_depth(rec, ported):
    rec.glNewList(1, COMPILE)
    rec.glVertex2f(0.0, 0.0)
    rec.glCallList(1)
    rec.glEndList()
    rec.glCallList(1)
    assert len(ported("push", "pop")) == 64


def test_lists_that_multiply_are_refused(rec, ported, monkeypatch):
    monkeypatch.setattr(budget, "FREE_STEPS", 1000)
    rec.glNewList(1, COMPILE)
    rec.glCallList(1)
    rec.glCallList(1)
    rec.glEndList()
    rec.glCallList(1)
    with pytest.raises(InputError, match="expand past the limit"):
        ported()


def test_only_live_lists_count_against_their_limit(rec, ported, monkeypatch):
    monkeypatch.setattr(port, "_FIRST_POOL_WORDS", 64)
    monkeypatch.setattr(port, "MAX_LIST_BYTES", 1024)

    def compile_lists(names):
        for name in names:
            rec.glNewList(name, COMPILE)
            rec.glVertex2f(0.0, 0.0)
            rec.glEndList()

    compile_lists([1] * 500)
    assert ported() == []
    compile_lists(range(1, 500))
    with pytest.raises(InputError, match="display lists are past the limit"):
        ported()


@pytest.mark.parametrize("compress", [gzip.compress, zstandard.compress, cramjam.brotli.compress])
def test_a_file_that_expands_hugely_is_refused(rec, read, monkeypatch, compress):
    monkeypatch.setattr(container, "FREE_BYTES", 1 << 20)
    monkeypatch.setattr(container, "MAX_BROTLI_BYTES", 1 << 20)
    with pytest.raises(InputError, match="repack --snappy"):
        read(bytes(compress(bytes(rec.stream) + b"\1\0\0" * (1 << 20))))


@pytest.mark.parametrize(
    ("value", "message"),
    [
        (b"\x08" + uint(1 << 40), "block of data is past the limit"),
        (b"\x0b" + uint(1 << 40), "more than 524,288 values"),
        (b"\x0b\2" * 600_000, "more than 524,288 values"),
        (b"\x09" + uint(1 << 40), "id is past the limit"),
    ],
    ids=["blob", "array", "nesting", "id"],
)
def test_a_huge_count_is_refused_before_it_is_read(rec, read, value, message):
    rec.stream += b"\0\0\0\1\0" + value
    with pytest.raises(InputError, match=f"call 3: .*{message}"):
        read(rec)


def test_a_chunk_that_claims_a_huge_size_is_refused(read):
    with pytest.raises(InputError, match="claims to expand"):
        read(b"at" + struct.pack("<I", 5) + uint(4_000_000_000))


def test_copying_a_changing_buffer_again_and_again_is_refused(rec, ported, monkeypatch):
    monkeypatch.setattr(budget, "FREE_STEPS", 0)
    rec.glBindBuffer(0x8892, 1)
    rec.glBufferData(0x8892, 4 << 20, None, 0)
    rec.glEnableClientState(gl.VERTEX_ARRAY)
    rec.glVertexPointer(3, gl.FLOAT, 0, None)
    for _ in range(50):
        rec.glBufferSubData(0x8892, 0, 1, b"x")
        rec.glDrawArrays(gl.POINTS, 0, 1 << 30)
    with pytest.raises(InputError, match="expand past the limit"):
        ported()


def test_a_huge_buffer_is_refused(rec, ported):
    rec.glBindBuffer(0x8892, 1)
    rec.glBufferData(0x8892, 1 << 40, None, 0)
    with pytest.raises(InputError, match="call 4: its buffer objects are past the limit"):
        ported()


DESKTOP = """glNewList glEndList glCallList glCallLists glListBase glDeleteLists glPushAttrib glPopAttrib glBindBuffer
glBufferData glBufferSubData glDeleteBuffers glMapBuffer glMapBufferRange glUnmapBuffer memcpy glInterleavedArrays
glBindVertexArray glDeleteVertexArrays glPushClientAttrib glPopClientAttrib glDrawRangeElements glMultiDrawArrays
glMultiDrawElements glLightiv glPushDebugGroup glPopDebugGroup glColor4s glVertex4dv glXSwapBuffers glTexGeni
glEnableClientState glVertexPointer glDrawArrays glDrawElements glTexImage2D glPixelStorei"""
NUMBERS = [0, 1, 1, 2, 3, 4, 8, -1, 128, 2**31 - 1, -(2**31), 2**32 - 1, 2**51, 2**64 - 1, -(2**51)]
ENUMS = [gl.TEXTURE_2D, gl.VERTEX_ARRAY, gl.FLOAT, gl.UNSIGNED_BYTE, gl.RGB, 0x8892, 0x8893, 0x88EC, 0x2A27, 0x1301]
ENUMS += [gl.UNPACK_ROW_LENGTH, gl.UNPACK_ALIGNMENT, gl.LIGHT0, gl.POSITION, gl.LUMINANCE_ALPHA, gl.PROJECTION]
ODD = [None, True, "text", b"", bytes(range(64)), float("nan"), Double("inf"), Double(2**52), 0.5, Address(16)]
ODD += [[1, 2], Struct((1, 2.0)), Mask(0xFFFFF)]


def random_program(rng, start_raylib):
    rec = Recording().window()
    if rng.random() < 0.3:
        start_raylib(rec)
    for target in (0x8892, 0x8893, 0x88EC) * (rng.random() < 0.5):
        rec.glBindBuffer(target, 1)
        rec.glBufferData(target, 64, bytes(range(64)), 0)
    rec.glEnableClientState(gl.VERTEX_ARRAY)
    for _ in range(300):
        name = rng.choice(DESKTOP.split()) if rng.random() < 0.6 else rng.choice(CALLS[: op.gluOrtho2D]).name
        values = [rng.choice(rng.choice((NUMBERS[:7], NUMBERS, [*map(Enum, ENUMS)], ODD))) for _ in range(9)]
        if name in ("glBufferData", "glCallLists") and rng.random() < 0.9:
            values[name == "glBufferData"] = 64
        stack = [Frame("libraylib.so", "DrawText"), Frame("demo", line=rng.randrange(3))][rng.randrange(3) :]
        rec.leave(rec.enter(name, *values, fake=rng.random() < 0.1, stack=stack))
    rec.swap()
    return bytes(rec.stream)


def test_random_and_damaged_programs_open_or_are_refused(read, fuzz_seeds, mutate, start_raylib, monkeypatch):
    monkeypatch.setattr(budget, "FREE_STEPS", 0)
    monkeypatch.setattr(budget, "STEPS_PER_FILE_BYTE", 20)
    opened = 0
    for seed in fuzz_seeds(45):
        stream = random_program(random.Random(seed), start_raylib)
        content = (snappy(stream), snappy(mutate(stream, seed)), mutate(snappy(stream, 4096), seed))[seed % 3]
        try:
            trace = read(content)
        except InputError:
            continue
        opened += bool(calls_of(trace) if trace.call_count < 5000 else trace.frame_calls(0))
    assert opened >= 10
