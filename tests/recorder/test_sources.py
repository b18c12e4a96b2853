"""Finding a recording's program, its lines and its source files, and nothing else."""

import os
import shutil
from contextlib import suppress

import numpy as np
import pytest

from dcinspect.cli.main import run as command
from dcinspect.core.errors import InputError
from dcinspect.core.opening import capture_of, read_trace
from dcinspect.core.trace.dctrace.reader import with_elf


@pytest.fixture
def tree(workshop, tmp_path):
    """Builds a copy of game.c in the test's folder, after `head`."""

    def build(head="", flags="-g", name="game"):
        (tmp_path / "src").mkdir(exist_ok=True)
        (tmp_path / "src" / "gäme.c").write_text(head + (workshop.programs / "game.c").read_text(), "utf-8")
        includes = [f"-I{workshop.recorder}", f"-I{workshop.programs / 'stub'}"]
        workshop.tool("gcc", *flags.split(), *includes, "-c", "src/gäme.c", "-o", "game.o", cwd=tmp_path)
        objects = [workshop.compile(source, "-g0") for source in ("dctrace.c", "stub_gl.c")]
        return shutil.move(workshop.link(tmp_path / "game.o", *objects), tmp_path / name)

    return build


def player_line(trace):
    site = capture_of(trace)[0].pick(350, 150).call.source
    return trace.info.sources[site.file].splitlines()[site.line - 1].strip() if site.file else None


@pytest.mark.parametrize("flags", ["-gdwarf-4", "-gdwarf-5 -gz", "-g -O2 -ffunction-sections"])
def test_lines_are_found_in_each_kind_of_debug_information(tree, run, flags):
    unused = "int unused(volatile int *p) {\n" + "*p += 1;\n" * 3000 + "return 0; }\n"
    assert player_line(run(tree(unused, flags)).trace()) == "glVertex2f(0, 0); /* player */"


def test_a_tree_that_has_moved_is_found_beside_the_trace(tree, run, tmp_path):
    run(tree())
    (tmp_path / "moved").mkdir()
    for name in ("src", "game", "game.dctrace"):
        (tmp_path / name).rename(tmp_path / "moved" / name)
    assert player_line(read_trace(tmp_path / "moved" / "game.dctrace")).endswith("/* player */")


def test_the_elf_option_gives_lines_that_a_capture_keeps(tree, run, tmp_path):
    program = tree()
    done = run(program)
    program = program.rename(tmp_path / "kept.bin")
    assert player_line(done.trace()) is None and "--elf" in done.trace().info.notes[0]
    assert command(["convert", str(done.path), "--elf", str(program), "-o", str(tmp_path / "a.dccap")]) == 0
    shutil.rmtree(tmp_path / "src")
    trace = read_trace(tmp_path / "a.dccap")
    assert player_line(trace).endswith("/* player */") and not trace.info.notes


def test_another_build_gives_no_lines_rather_than_wrong_ones(tree, run):
    done = run(tree())
    rebuilt = tree(flags="-g -O1")
    assert player_line(done.trace()) is None
    with pytest.raises(InputError, match="not the build that recorded"):
        with_elf(done.trace(), rebuilt)
    with pytest.raises(InputError, match="not an ELF"):
        with_elf(done.trace(), done.path)


def test_a_build_without_debug_information_still_names_functions(tree, run):
    trace = run(tree(flags="-g0")).trace()
    assert "draw_player" in {site.function for site in trace.sites} and "without -g" in trace.info.notes[0]


def test_a_source_that_was_edited_after_the_build_is_not_shown(tree, run, tmp_path):
    program = tree()
    later = program.stat().st_mtime + 60
    os.utime(tmp_path / "src" / "gäme.c", (later, later))
    assert dict(run(program).trace().info.sources) == {}


@pytest.mark.parametrize("name", ["id_rsa", "link.c"])
def test_debug_information_cannot_pull_in_a_file_that_is_not_source(tree, run, tmp_path, name):
    (tmp_path / "id_rsa").write_text("private\n" * 200)
    (tmp_path / "link.c").symlink_to(tmp_path / "id_rsa")
    trace = run(tree(f'#line 1 "{tmp_path / name}"\n')).trace()
    assert {site.file for site in trace.sites} == {str(tmp_path / name)}
    assert dict(trace.info.sources) == {}


def test_a_mutated_elf_gives_sites_or_an_input_error(tree, run, tmp_path, fuzz_seeds):
    program = tree()
    trace, original = run(program).trace(), np.fromfile(program, np.uint8)
    debug, resolved = original.tobytes().rindex(b"GCC: "), 0
    for seed in fuzz_seeds(40):
        rng, data = np.random.default_rng(seed), original.copy()
        start, stop = [(0, 800), (debug, debug + 6000), (len(data) - 2500, len(data))][seed % 3]
        data[rng.integers(start, stop, 4)] = rng.integers(0, 256, 4)
        data.tofile(tmp_path / "mutated")
        with suppress(InputError):
            given = with_elf(trace, tmp_path / "mutated")
            assert len([str(site) for site in given.sites]) == len(trace.sites) and len(given.info.sources) <= 1
            resolved += 1
    assert resolved > 10
