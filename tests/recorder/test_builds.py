"""Every way of building a game must record the same frames, or say why it cannot."""

import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

import dcinspect
from dcinspect.core.opening import read_trace
from dcinspect.core.trace.call import Call
from dcinspect.core.trace.dctrace.reader import with_elf

SH4, MINGW, OBJDUMP = "sh4-linux-gnu-gcc", "x86_64-w64-mingw32-gcc", "x86_64-w64-mingw32-objdump"


@pytest.fixture
def plain(workshop, run, frames_of):
    done = run(workshop.build("game.c"), file="plain.dctrace")
    return frames_of(done.trace()), done.out


def first_call(trace, name):
    return next(call for call in (Call(trace, n) for n in range(trace.call_count)) if call.name == name)


def test_a_recording_on_mesa_has_mesas_picture_and_the_games_lines(workshop, run, tmp_path, frames_of, plain):
    if not Path("/usr/include/GL/osmesa.h").exists():
        pytest.skip("OSMesa is not installed")
    program = workshop.link(
        workshop.compile("game.c", "-DOSMESA", stub=False), workshop.compile("dctrace.c"), "-lOSMesa"
    )
    capture = dcinspect.open(run(program).path)
    mesa = np.fromfile(tmp_path / "picture.rgba", np.uint8).reshape(480, 640, 4)[..., :3]
    assert len(np.unique(mesa.reshape(-1, 3), axis=0)) == 4
    assert (np.abs(capture[2].passes[-1].image.astype(int) - mesa).max(axis=2) <= 8).mean() > 0.995
    for pixel, mark in (((100, 100), "board"), ((400, 150), "player")):
        source = capture[2].pick(*pixel).call.source
        assert str(source).endswith(f"game.c:{workshop.line('game.c', mark)}")
        assert source.function == f"draw_{mark}"
    assert frames_of(capture.trace) == plain[0]


@pytest.mark.parametrize("cc", ["gcc", SH4, MINGW])
def test_the_recorder_is_clean_c99_with_under_256_kib_of_buffers(workshop, cc):
    compiled = workshop.compile(
        "dctrace.c", "-std=c99 -pedantic -Wall -Wextra -Wshadow -Wcast-align=strict -Werror", cc
    )
    _, data, zeroed = map(int, workshop.tool(cc.replace("gcc", "size"), compiled).splitlines()[1].split()[:3])
    assert data + zeroed < 256 * 1024


@pytest.mark.parametrize("transport", ["-DDCTRACE_SERIAL", '-DDCTRACE_FILE="game.dctrace"'])
def test_an_sh4_build_records_the_same_frames_and_lines(workshop, run, tmp_path, frames_of, plain, transport):
    flags = "-ffreestanding -ffunction-sections -D_arch_dreamcast -U__linux__"
    sources = ("game.c", "stub_gl.c", "stub_console.c", "sh4_libc.c")
    objects = [workshop.compile("dctrace.c", f"{flags} {transport}", SH4)]
    objects += [workshop.compile(source, flags, SH4) for source in sources]
    program = workshop.link(*objects, "-static", "-nostdlib", "-lgcc", cc=SH4)
    done = run(workshop.need("qemu-sh4"), program)
    (tmp_path / "serial.log").write_bytes(done.out)
    trace = with_elf(read_trace(tmp_path / "serial.log" if "SERIAL" in transport else done.path), program)
    assert frames_of(trace) == plain[0]
    assert first_call(trace, "glVertex2f").source.line == workshop.line("game.c", "player")


def test_a_32_bit_double_is_recorded_as_a_64_bit_one(workshop, run, frames_of, plain):
    header = workshop.folder / "single_only.h"
    header.write_text("#include <stdlib.h>\n#include <time.h>\n#define double float\n")
    program = workshop.build("game.c", f"-D_POSIX_C_SOURCE=200809L -include {header}")
    assert frames_of(run(program).trace()) == plain[0]


def test_no_word_is_read_or_written_unaligned_or_out_of_bounds(workshop, run, frames_of, plain):
    flags = "-fsanitize=undefined -fno-sanitize-recover=all"
    assert frames_of(run(workshop.build("game.c", flags)).trace()) == plain[0]
    assert run(workshop.build("probes.c", flags), "heavy").code == 0


@pytest.mark.parametrize("flags", ["", "-O2 -flto"])
def test_gl_in_a_static_archive_gets_every_call(workshop, run, frames_of, plain, flags):
    objects = [workshop.compile(source, flags) for source in ("game.c", "dctrace.c")]
    done = run(workshop.link(*objects, workshop.archive(workshop.compile("stub_gl.c")), *flags.split()))
    assert (frames_of(done.trace()), done.out) == plain


@pytest.mark.parametrize("recorder_flags", ["", "-O2 -flto"])
def test_optimising_across_gl_records_or_says_why_not(workshop, run, frames_of, plain, recorder_flags):
    objects = [workshop.compile(source, "-O2 -flto") for source in ("game.c", "stub_gl.c")]
    done = run(workshop.link(*objects, workshop.compile("dctrace.c", recorder_flags), "-O2", "-flto"))
    assert done.code == 0
    assert "-fno-lto" in done.said or frames_of(done.trace()) == plain[0]


def test_a_console_game_that_is_optimised_across_gldc_is_told_at_once(workshop, run, frames_of, plain):
    done = run(workshop.build("game.c stub_console.c", "-D_arch_dreamcast -O1 -flto"), file="console.dctrace")
    assert done.said.startswith("dctrace: link-time optimisation") or frames_of(done.trace()) == plain[0]


def test_a_missing_library_is_still_a_link_error(workshop):
    with pytest.raises(AssertionError, match="undefined reference to `glBegin'"):
        workshop.link(workshop.compile("game.c"), workshop.compile("dctrace.c"))


def test_a_mingw_programs_dll_calls_reach_the_wrappers(workshop):
    objects = [workshop.compile(source, "", MINGW, False) for source in ("game.c", "dctrace.c")]
    assert "U __imp_glBegin" in workshop.tool("x86_64-w64-mingw32-nm", objects[0])
    program = workshop.link(*objects, "-lopengl32", cc=MINGW, name="game.exe")
    code = workshop.tool(OBJDUMP, "--disassemble=draw_player", program)
    called = re.findall(r"<(\w*gl[A-Z]\w+)>", code)
    assert len(called) == 11 and all(name.startswith("__wrap___imp_") for name in called)
    listed = re.findall(r"(\w+) \w (\w+)\n", workshop.tool("x86_64-w64-mingw32-nm", program))
    symbols = {name: int(address, 16) for address, name in listed}
    at = symbols["__wrap___imp_glBegin"]
    data = workshop.tool(OBJDUMP, "-s", "-j", ".data", f"--start-address={at}", f"--stop-address={at + 8}", program)
    pointer = bytes.fromhex("".join(data.splitlines()[-1].split()[1:3]))
    assert int.from_bytes(pointer, "little") == symbols["__wrap_glBegin"]
    assert f"${symbols['glBegin']:#x}," in workshop.tool(OBJDUMP, "--disassemble=address_of___real_glBegin", program)


@pytest.mark.parametrize("flags", ["", "-O2 -flto"])
def test_a_mingw_program_records_under_wine(workshop, run, frames_of, plain, monkeypatch, flags):
    wine = workshop.need("wine")
    for name, value in (("PREFIX", workshop.folder / "wine"), ("DEBUG", "-all"), ("DLLOVERRIDES", "mscoree,mshtml=")):
        monkeypatch.setenv(f"WINE{name}", str(value))
    objects = [workshop.compile(source, flags, MINGW) for source in ("game.c", "dctrace.c")]
    library = workshop.archive(workshop.compile("stub_gl.c", "", MINGW))
    program = workshop.link(*objects, library, *flags.split(), cc=MINGW, name="game.exe")
    done = run(wine, program)
    assert (frames_of(done.trace()), done.out.replace(b"\r", b"")) == plain


def test_a_console_build_takes_its_options_from_definitions(workshop, run, tmp_path, frames_of, plain):
    flags = "-D_arch_dreamcast -DDCTRACE_SERIAL -DDCTRACE_FRAMES=1:3"
    (tmp_path / "serial.log").write_bytes(run(workshop.build("game.c stub_console.c", flags), 5).out)
    trace = read_trace(tmp_path / "serial.log")
    assert frames_of(trace) == plain[0][1:3]
    assert trace.info.profile == "stock"


def test_a_controller_chord_records_the_next_frames(workshop, run):
    flags = "-D_arch_dreamcast -DDCTRACE_FRAMES=wait -DDCTRACE_CHORD_FRAMES=2"
    program = workshop.build("game.c stub_console.c", flags)
    trace = run(program, 20, file="chord.dctrace").trace()
    assert trace.frame_count - trace.prologue == 2 and "Frame 0 is the program's frame 5." in trace.info.notes


def test_direct_pvr_drawing_is_reported(workshop, run, calls_of):
    program = workshop.build("direct_pvr.c stub_console.c")
    assert ("dcUnsupported", ("pvr_prim", 12)) in calls_of(run(program).trace(), 0)


@pytest.fixture
def tree(workshop, tmp_path):
    for name, source in (("dct", workshop.recorder), ("src", workshop.programs)):
        subprocess.run(["cp", "-r", source, tmp_path / name], check=True)
    return tmp_path


def test_the_make_snippet_builds_a_recording_game(workshop, run, tree, frames_of, plain):
    rule = "game: src/game.o src/stub_gl.o $(DCTRACE_OBJS)\n\t$(CC) $(CFLAGS) -o $@ $^ $(DCTRACE_LDFLAGS)\n"
    (tree / "Makefile").write_text(f"CC = gcc\nCFLAGS = -Isrc/stub\ninclude dct/dctrace.mk\n{rule}")
    workshop.tool("make", "DCTRACE=1", cwd=tree)
    assert frames_of(run(tree / "game").trace()) == plain[0]


def test_the_cmake_snippet_builds_a_recording_game(workshop, run, tree, frames_of, plain):
    lines = [
        "cmake_minimum_required(VERSION 3.13)\nproject(game C)\ninclude_directories(src/stub)",
        "add_executable(game src/game.c src/stub_gl.c)\ninclude(dct/dctrace.cmake)\ndctrace_record(game)",
    ]
    (tree / "CMakeLists.txt").write_text(os.linesep.join(lines))
    workshop.tool("cmake", "-B", "out", "-DDCTRACE=ON", "-DDCTRACE_OPTIONS=DCTRACE_FRAMES=2:", cwd=tree)
    workshop.tool("cmake", "--build", "out", cwd=tree)
    assert frames_of(run(tree / "out" / "game").trace()) == plain[0][2:]
