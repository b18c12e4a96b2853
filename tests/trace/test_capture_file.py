import dataclasses
import errno
import io
import os
import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import orjson
import pytest
import zstandard

from dcinspect import InputError
from dcinspect.core.annotations import Annotations, Selection
from dcinspect.core.errors import Cancelled
from dcinspect.core.switches import Switches
from dcinspect.core.trace import capture_file as dccap
from dcinspect.core.trace import capture_writer, pages, saved_state
from dcinspect.core.trace.arguments import Pointer
from dcinspect.core.trace.builder import TraceBuilder
from dcinspect.core.trace.call import Call
from dcinspect.core.trace.capture_file import read_capture
from dcinspect.core.trace.capture_writer import write_capture
from dcinspect.core.trace.saved_state import SavedCapture

SWITCHES = dataclasses.replace(Switches.of("stock", {"batcher": True}), free_ram=1 << 20)
ANNOTATIONS = Annotations(1, Selection(5, 2, (3, 4)), frozenset({0, 1}), {1: "<b>é</b>\n"})


@pytest.fixture
def path(tmp_path, random_trace):
    path = tmp_path / "büg one.dccap"
    write_capture(SavedCapture(random_trace(), SWITCHES, True, ANNOTATIONS), path)
    return path


@pytest.fixture
def held_open(monkeypatch):
    """Treat every capture as a large one, which is read from its file as frames are needed."""
    monkeypatch.setattr(pages, "_IN_MEMORY", 1)


def expand(data, page):
    return zstandard.decompress(data[page[0] : page[0] + page[1]])


def rewrite(path, change):
    """Let `change(index, add_page)` edit a capture, and keep its checksums right."""
    data = path.read_bytes()
    index = orjson.loads(expand(data, dccap.TRAILER.unpack(data[-dccap.TRAILER.size :])))
    file = io.BytesIO()
    file.write(data)
    text = change(index, lambda content: list(pages.write_page(file, content, 1)))
    page = pages.write_page(file, text if isinstance(text, bytes) else orjson.dumps(index), 1)
    path.write_bytes(file.getvalue() + dccap.TRAILER.pack(*page, dccap.MAGIC))


def one_call(path, name, *values):
    builder = TraceBuilder()
    builder.call(name, *values)
    builder.call("glKosSwapBuffers")
    write_capture(SavedCapture(builder.finish(), SWITCHES), path)


def relabel(path, old, layout):
    rewrite(path, lambda index, _: index.update(calls=[layout if c[0] == old else c for c in index["calls"]]))


def test_a_capture_holds_trace_switches_and_annotations(path, random_trace, contents):
    saved = read_capture(path)
    assert contents(saved.trace) == contents(random_trace())
    assert (saved.switches, saved.assumed_profile, saved.annotations) == (SWITCHES, True, ANNOTATIONS)


def test_every_field_of_the_annotations_is_saved():
    assert saved_state._ANNOTATIONS.keys() == {field.name for field in dataclasses.fields(Annotations)}


def test_blobs_span_pages_and_unused_ones_stay_behind(tmp_path):
    builder, rng = TraceBuilder(), np.random.default_rng(0)
    unused = builder.blob(b"private")
    blobs = [rng.bytes(size) for size in [300_000, *[9] * 5000, 100_001]]
    for data in blobs:
        builder.call("glNormalPointer", 0, 0, data)
    builder.call("glKosSwapBuffers")
    write_capture(SavedCapture(builder.finish(), SWITCHES), tmp_path / "a.dccap")
    trace = read_capture(tmp_path / "a.dccap").trace
    assert [trace.read(Call(trace, n).args[2]).tobytes() for n in range(len(blobs))] == blobs
    assert len(trace.read(unused)) == len(trace.read(Pointer(1 << 31))) == 0


def test_the_first_frame_reads_no_later_chunk(path, monkeypatch):
    trace, read = read_capture(path).trace, []
    expand_page = pages.PageFile._expand
    monkeypatch.setattr(pages.PageFile, "_expand", lambda self, page: read.append(page) or expand_page(self, page))
    trace.frame_calls(0)
    assert len(read) == 1 < len(trace.chunk_starts) - 1


@pytest.mark.parametrize(
    ("layout", "expected"),
    [
        (["rlVertex2f", "float x", "float y"], "rlVertex2f(1, 2)"),
        (["glVertex2f", "float across", "float down"], "glVertex2f(1, 2)"),
        (["glVertex2f", "float y", "float x"], "glVertex2f(2, 1)"),
        (["glVertex3f", "float x", "float z"], "glVertex3f(1, 0, 2)"),
    ],
)
def test_a_file_from_another_call_table_opens_by_names(tmp_path, layout, expected):
    one_call(tmp_path / "a.dccap", "glVertex2f", 1, 2)
    relabel(tmp_path / "a.dccap", "glVertex2f", layout)
    assert str(Call(read_capture(tmp_path / "a.dccap").trace, 0)) == expected


@pytest.mark.parametrize(
    "change",
    [
        lambda index, _: index["calls"].append(["glFuture"]),
        lambda index, _: index["calls"].append(["glEnd", "int how"]),
        lambda index, _: index["switches"]["on"].update(future=True),
        lambda index, _: index["annotations"].update(future=[1]),
    ],
)
def test_what_only_a_newer_release_knows_is_not_dropped_silently(path, change):
    rewrite(path, change)
    with pytest.raises(InputError, match="newer"):
        read_capture(path)


def test_a_newer_version_says_so(path):
    path.write_bytes(dccap.HEADER.pack(dccap.MAGIC, 2) + b"anything")
    with pytest.raises(InputError, match=r"büg one\.dccap: .*version 2 .*newer dcinspect"):
        read_capture(path)


def test_a_file_cut_anywhere_is_refused(path):
    data = path.read_bytes()
    for size in [*range(50), *range(50, len(data), 997), len(data) - 1]:
        path.write_bytes(data[:size])
        with pytest.raises(InputError, match=r"cut short|does not begin"):
            read_capture(path)


def test_annotations_that_would_not_open_are_refused_before_saving(path):
    before, saved = path.read_bytes(), read_capture(path)
    with pytest.raises(InputError, match="bookmark"):
        write_capture(dataclasses.replace(saved, annotations=Annotations(bookmarks=frozenset({9}))), path)
    assert path.read_bytes() == before


@pytest.mark.parametrize("refuses_open_files", [False, True])
def test_saving_over_the_open_capture_keeps_both_whole(
    path, held_open, contents, random_trace, monkeypatch, refuses_open_files
):
    saved, other = read_capture(path), read_capture(path)
    replace = Path.replace

    def replace_as_windows_does(source, target):
        files = [each.trace.storage.pages._file for each in (saved, other)]
        if any(os.path.samestat(os.fstat(file.fileno()), target.stat()) for file in files):
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(source, target)

    if refuses_open_files:
        monkeypatch.setattr(Path, "replace", replace_as_windows_does)
    for frame in (0, 1):
        write_capture(dataclasses.replace(saved, annotations=Annotations(frame)), path)
    assert read_capture(path).annotations == Annotations(1)
    assert contents(read_capture(path).trace) == contents(other.trace) == contents(random_trace())


def test_a_small_capture_outlives_its_file(path, contents, random_trace):
    trace = read_capture(path).trace
    path.write_bytes(b"")
    assert contents(trace) == contents(random_trace())


@pytest.mark.parametrize("truncate", [False, True])
def test_a_large_capture_that_is_overwritten_in_place_says_so(tmp_path, held_open, truncate):
    first, second = tmp_path / "a.dccap", tmp_path / "b.dccap"
    one_call(first, "glVertex2f", 1, 2)
    one_call(second, "glVertex2f", 1, 3)
    trace = read_capture(first).trace
    first.write_bytes(b"" if truncate else second.read_bytes())
    with pytest.raises(InputError, match=r"a\.dccap: byte \d+: .*has changed since it was opened"):
        trace.frame_calls(0)


def test_a_kill_during_a_save_leaves_the_old_file_whole(path):
    before = path.read_bytes()
    script = (
        "import sys, pathlib\n"
        "from dcinspect.core.trace import capture_file, capture_writer\n"
        "path = pathlib.Path(sys.argv[1])\n"
        "def pause(done, total):\n"
        "    if done: print(flush=True), sys.stdin.read()\n"
        "capture_writer.write_capture(capture_file.read_capture(path), path, pause)\n"
    )
    command, root = [sys.executable, "-c", script, path], Path(__file__).parents[2]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=root) as saver:
        assert saver.stdout.readline()
        saver.kill()
    assert path.read_bytes() == before


@pytest.mark.parametrize("failing", [(capture_writer, "write_page"), (os, "fsync")])
def test_a_full_disk_leaves_the_old_file_whole_and_nothing_else(path, monkeypatch, failing):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before, saved = path.read_bytes(), read_capture(path)
    monkeypatch.setattr(*failing, full)
    with pytest.raises(InputError, match=r"one\.dccap: cannot write: No space left"):
        write_capture(saved, path)
    assert [file.read_bytes() for file in path.parent.iterdir()] == [before]


def test_a_cancelled_save_leaves_nothing(path):
    def cancel(done, total):
        raise Cancelled

    with pytest.raises(Cancelled):
        write_capture(read_capture(path), path.with_name("new.dccap"), cancel)
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("table", ["frames", "chunks", None])
@pytest.mark.parametrize("honest", [True, False])
def test_a_page_that_expands_hugely_is_refused_before_it_expands(path, table, honest):
    zeros = bytes(140_000_000 if honest else 32_000_000)

    def change(index, add_page):
        if not table:
            return zeros
        offset, stored, size, checksum = add_page(zeros)
        return index.update({table: [offset, stored, size if honest else index[table][2], checksum]})

    rewrite(path, change)
    if not table and not honest:
        data = bytearray(path.read_bytes())
        data[-16:-12] = (100).to_bytes(4, "little")
        path.write_bytes(data)
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=r"limit|damaged"):
            read_capture(path)
        assert tracemalloc.get_traced_memory()[1] < 4_000_000
    finally:
        tracemalloc.stop()


def test_an_index_of_countless_values_is_refused_before_it_is_parsed(path):
    rewrite(path, lambda *_: b"[" + b"[]," * 5_000_000 + b"0]")
    with pytest.raises(InputError, match="limit"):
        read_capture(path)


def test_damage_is_an_error_or_changes_nothing(path, contents, mutate, fuzz_seeds):
    data, expected = path.read_bytes(), contents(read_capture(path).trace)
    for seed in fuzz_seeds(60):
        path.write_bytes(mutate(data, seed))
        try:
            assert contents(read_capture(path).trace) == expected
        except InputError as error:
            assert error.path == path


def test_wrong_content_behind_right_checksums_is_at_worst_an_error(
    tmp_path, random_trace, contents, mutate, fuzz_seeds, monkeypatch
):
    saved = SavedCapture(random_trace(frames=3, calls=12), SWITCHES, True, ANNOTATIONS)
    path, refused = tmp_path / "a.dccap", 0
    monkeypatch.setattr(os, "fsync", lambda _: None)
    for seed in fuzz_seeds(400):
        countdown = iter(range(seed % 9, -99, -1))

        def write_page(file, data, level, seed=seed, countdown=countdown):
            return pages.write_page(file, data if next(countdown) else mutate(data, seed), level)

        monkeypatch.setattr(capture_writer, "write_page", write_page)
        write_capture(saved, path)
        try:
            contents(read_capture(path).trace)
        except InputError as error:
            assert error.path == path
            refused += 1
    assert refused > 100
