"""The file format, and what a user is told about files that cannot be used."""

import gzip

import cramjam
import pytest
import zstandard

from dcinspect.core.errors import Cancelled, InputError
from dcinspect.core.opening import read_trace
from dcinspect.core.trace.call import Call
from tests.apitrace.recording import Address, Enum, Frame, Mask, Recording, Struct, calls_of, snappy, uint

PACKERS = {
    "snappy": snappy,
    "snappy in tiny chunks": lambda stream: snappy(stream, 7),
    "gzip": gzip.compress,
    "zstd": zstandard.compress,
    "brotli": lambda stream: bytes(cramjam.brotli.compress(stream)),
}


@pytest.mark.parametrize("packer", PACKERS)
@pytest.mark.parametrize("version", [4, 5, 6])
def test_every_compression_and_version_gives_the_same_calls(read, packer, version):
    rec = Recording(version)
    rec.call("glXChooseVisual", Address(2**64 - 1), [1, [2, None]], returns=[Struct((True, "text", -1.5))])
    rec.glClear(Mask(0x4100))
    rec.glEnable(Enum(0x0BE2))
    rec.glVertex2i(-300, 70000)
    rec.swap()
    trace = read(PACKERS[packer](bytes(rec.stream)))
    assert calls_of(trace) == [("glClear", 0x4100), ("glEnable", 0x0BE2), ("glVertex2f", -300, 70000)]


@pytest.mark.parametrize(
    "swap", ["glXSwapBuffers", "eglSwapBuffers", "eglSwapBuffersWithDamageKHR", "wglSwapBuffers", "CGLFlushDrawable"]
)
def test_each_window_systems_swap_ends_a_frame(read, swap):
    rec = Recording()
    for name in (swap, "glXSwapIntervalEXT", swap):
        rec.call(name, 1)
    assert read(rec).frame_count == 2


def test_a_call_survives_being_cut_at_any_byte_by_the_end_of_a_block(read):
    def record(padding):
        rec = Recording()
        rec.glXQueryExtensionsString(bytes(padding))
        start = len(rec.stream)
        rec.call("glGenTextures", Enum(1), outputs=[[9]])
        rec.swap()
        return rec, start

    rec, start = record(1 << 19)
    for cut in range(0, len(rec.stream) - start, 3):
        assert calls_of(read(record((1 << 19) + (1 << 20) - start - cut)[0])) == [("glGenTextures", 1, (1,))]


def test_calls_run_on_across_batches(rec, read):
    for x in range(70_000):
        rec.glVertex2i(x, 0)
    rec.swap()
    calls = read(rec).frame_calls(0)
    assert calls.args.view("f4")[::2].tolist() == list(range(70_000))


def test_a_return_that_another_thread_delays_is_passed_over(rec, ported):
    waiting = rec.enter("glXWaitGL", thread=1)
    rec.glLineWidth(2.0)
    rec.leave(waiting, returns=Enum(5))
    rec.glEnable(Enum(0x0BE2))
    assert ported() == [("glLineWidth", 2), ("glEnable", 0x0BE2)]


def test_a_file_cut_short_opens_up_to_its_last_call(rec, read):
    rec.swap()
    rec.glVertex2f(1.0, 2.0)
    rec.glVertex2f(3.0, 4.0)
    for content in (snappy(bytes(rec.stream[:-6])), snappy(bytes(rec.stream), 8)[:-7]):
        trace = read(content)
        assert calls_of(trace)[0] == ("glVertex2f", 1, 2)
        assert trace.frame_count == 2 and trace.info.unfinished
        assert "cut short" in trace.info.notes[-1]


def test_a_backtrace_gives_the_programs_line_and_the_library_function_that_it_called(rec, read):
    main = Frame("/games/demo", "main", "src/demo.c", 42, 0x1234)
    text = (Frame("/games/demo", "rlVertex2f", "raylib/rlgl.h", 1), Frame("C:\\raylib.dll", "DrawText"), main)
    rec.glVertex2f(0.0, 0.0, stack=text)
    rec.glVertex2f(1.0, 0.0, stack=text)
    rec.glVertex2f(2.0, 0.0, stack=[Frame("/games/stripped", offset=0x40)])
    rec.glVertex2f(3.0, 0.0)
    rec.swap()
    trace = read(rec)
    vertices = [call for index in range(trace.call_count) if (call := Call(trace, index)).name == "glVertex2f"]
    assert [str(call.source) for call in vertices] == [*["main at src/demo.c:42"] * 2, "stripped at 0x00000040", "None"]
    assert [call.helper for call in vertices] == ["DrawText", "DrawText", None, None]


def recorded(*names):
    rec = Recording()
    for name in names:
        rec.call(name, 1, 1, 1)
    return rec


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (recorded("glBegin", "glVertex3f", "glEnd"), "--api egl"),
        (recorded("glUseProgram", "glDrawArrays", "glXSwapBuffers"), "GRAPHICS_API_OPENGL_11"),
        (recorded("glCreateShader"), "GRAPHICS_API_OPENGL_11"),
        (recorded("Direct3DCreate9"), "no OpenGL call"),
        (recorded("glXSwapBuffers", "glTexImage2D"), "call 1: glTexImage2D has too few arguments"),
        (Recording(7), "version 7, newer"),
        (Recording(3), "version 3, older"),
        (b"at", "empty"),
        (b"at\4\0\0\0\x10abc", "damaged data"),
        (b"open('/etc/hosts') = 3\n", "not an apitrace recording"),
        (snappy(uint(5) + b"\7\0\0\0"), "call 0: damaged data"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unusable_file_is_refused_with_its_name_and_the_reason(read, content, message):
    with pytest.raises(InputError, match=f"mon jeu é.TRACE: .*{message}"):
        read(content)


def test_a_program_that_also_draws_without_shaders_opens(read):
    trace = read(recorded("glBegin", "glVertex3f", "glEnd", "glUseProgram", "glXSwapBuffers"))
    assert ("dcUnsupported", "glUseProgram", 1) in calls_of(trace)


def test_reading_can_be_cancelled(rec, tmp_path):
    def cancel(done, total):
        raise Cancelled

    rec.swap()
    (tmp_path / "a.trace").write_bytes(snappy(bytes(rec.stream)))
    with pytest.raises(Cancelled):
        read_trace(tmp_path / "a.trace", cancel)
