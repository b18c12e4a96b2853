"""Reading .dctrace files and serial logs. These need no C compiler: data/version1.dctrace is three frames of game.c."""

import base64
import struct
import zlib
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

import dcinspect
from dcinspect.core.errors import InputError
from dcinspect.core.opening import read_trace
from dcinspect.core.trace.dctrace import serial_log
from dcinspect.core.trace.dctrace.reader import poll

FIXTURE = Path(__file__).parent / "data" / "version1.dctrace"
RECORDING = FIXTURE.read_bytes()
FRAME_ENDS = [
    at + 12 + struct.unpack_from("<I", RECORDING, at + 4)[0]
    for at in range(len(RECORDING))
    if RECORDING.startswith(b"SWAP", at)
]


def armour(data):
    bodies = [struct.pack("<I", n) + data[at : at + 72] for n, at in enumerate(range(0, len(data), 72))]
    return [b"#DCT:" + base64.b64encode(body + struct.pack("<I", zlib.crc32(body))) + b";\n" for body in bodies]


def block(kind, *items):
    body = b"".join(struct.pack("<I", len(item)) + item + bytes(-len(item) % 4) for item in items)
    return kind + struct.pack("<II", len(body), len(items)) + body


@pytest.fixture
def saved(tmp_path):
    def save(data, name="game.dctrace"):
        (tmp_path / name).write_bytes(data)
        return tmp_path / name

    return save


@pytest.fixture
def frames(frames_of):
    return frames_of(read_trace(FIXTURE))


def test_a_version_1_trace_opens_and_draws():
    capture = dcinspect.open(FIXTURE)
    assert len(capture) == 3 and capture.assumed_profile
    image = capture[2].passes[-1].image
    colors = {(40, 40): (255, 0, 0), (72, 40): (0, 255, 0), (400, 150): (255, 200, 0), (600, 400): (0, 0, 255)}
    assert all(np.allclose(image[y, x], color, atol=2) for (x, y), color in colors.items())
    assert capture[2].pick(40, 40).call.groups == ("world",)


def test_a_newer_version_says_so(saved):
    with pytest.raises(InputError, match=r"game.dctrace: it is a version 2 trace.*update"):
        read_trace(saved(RECORDING[:8] + b"\2" + RECORDING[9:]))


def test_calls_are_read_by_the_names_that_the_file_gives_them(saved, frames_of, frames):
    swapped = RECORDING.replace(b"glPushMatrix", b"x" * 12).replace(b"glLoadIdentity", b"glNeverHeardOf")
    swapped = swapped.replace(b"\x0c\0\0\0" + b"x" * 12, b"\x0c\0\0\0rlPushMatrix")
    renamed = [[("rlPushMatrix", ()) if name == "glPushMatrix" else (name, args) for name, args in f] for f in frames]
    assert frames_of(read_trace(saved(swapped))) == renamed
    with pytest.raises(InputError, match="uses the call 'glNeverHeard'"):
        frames_of(read_trace(saved(RECORDING.replace(b"glPushMatrix", b"glNeverHeard"))))


def test_a_trace_cut_anywhere_opens_up_to_its_last_whole_call(saved, frames_of, frames):
    lengths = []
    for cut in range(FRAME_ENDS[1], FRAME_ENDS[2]):
        trace = read_trace(saved(RECORDING[:cut]))
        *whole, last = frames_of(trace)
        if trace.info.unfinished:
            assert whole == frames[:2] and last[:-1] == frames[2][: len(last) - 1]
            lengths.append(len(last))
        else:
            assert [*whole, last] == frames[:2]
    assert lengths == sorted(lengths) and len(set(lengths)) > 10


def test_zeros_after_a_crash_are_the_end(saved, frames_of, frames):
    assert frames_of(read_trace(saved(RECORDING + bytes(5000)))) == frames


def test_a_damaged_block_is_named_by_its_place(saved):
    with pytest.raises(InputError, match=f"byte {FRAME_ENDS[0]}: a block's header is damaged"):
        read_trace(saved(RECORDING[: FRAME_ENDS[0]] + b"what is this block?"))


def test_a_count_past_the_limit_is_refused_from_the_headers_alone(saved):
    path = saved(RECORDING + b"SWAP" + struct.pack("<II", 20_000_000, 19_000_000))
    with path.open("r+b") as file:
        file.truncate(21_000_000)
    with pytest.raises(InputError, match="calls in one frame, which is the limit"):
        read_trace(path)


@pytest.mark.parametrize(
    ("facts", "profile", "changed"),
    [
        ([b"gldc=stock"], "stock", set()),
        ([b"raylib=stock", b"batcher=1"], "fork", set()),
        ([b"gldc=fork", b"batcher=0"], "fork", {"batcher", "dcmesh"}),
        ([b"gldc=stock", b"batcher=1"], "fork", {"opb_overflow"}),
    ],
)
def test_a_trace_opens_with_the_libraries_that_it_was_built_on(saved, facts, profile, changed):
    capture = dcinspect.open(saved(RECORDING + block(b"FACT", *facts)))
    assert (capture.switches.profile, capture.assumed_profile) == (profile, False)
    assert capture.switches.fixes.keys() & {"batcher", "dcmesh", "opb_overflow"} == changed


def test_a_file_that_is_recorded_over_is_not_mistaken_for_the_old_one(saved, frames_of):
    trace = read_trace(saved(RECORDING))
    saved(RECORDING[:12] + b"next" + RECORDING[16:])
    with pytest.raises(InputError, match="recorded over"):
        frames_of(trace)


@pytest.mark.parametrize("piece_bytes", [300, 1 << 22])
def test_a_serial_log_opens_among_other_output(saved, frames_of, frames, monkeypatch, piece_bytes):
    monkeypatch.setattr(serial_log, "_PIECE_BYTES", piece_bytes)
    start = b"\xef\xbb\xbfKallistiOS \xff\n\nGLdc: [ CANARY ] Welcome to MODIFIED LOCAL GLdc!\nGLdc: Hello SH4ZAM!\n"
    log = start + b"".join(b"12:00 score=3 " + line + b"\n[rlDC] flushes=3\n" for line in armour(RECORDING))
    capture = dcinspect.open(saved(log.replace(b"\n", b"\r\n"), "Flycast sérial.LOG"))
    assert frames_of(capture.trace) == frames
    assert (capture.switches.profile, capture.switches["sh4zam"], capture.assumed_profile) == ("fork", True, False)


def test_a_log_of_several_runs_gives_the_last(saved, frames_of, frames):
    trace = read_trace(saved(b"".join(armour(RECORDING) + armour(RECORDING[: FRAME_ENDS[0]])), "minicom.cap"))
    assert frames_of(trace) == frames[:1] and "2 runs" in trace.info.notes[0]


@pytest.mark.parametrize("damage", [lambda line: b"\n", lambda line: line[:30] + line[30:].swapcase()])
def test_a_lost_line_ends_the_trace_and_is_named(saved, frames_of, frames, damage):
    lines, lost = armour(RECORDING), FRAME_ENDS[1] // 72 + 1
    lines[lost] = damage(lines[lost])
    trace = read_trace(saved(b"".join(lines), "a.log"))
    assert frames_of(trace) == frames[:2]
    assert f"at line {lost + 1} " in trace.info.notes[0] or f"at line {lost + 2} " in trace.info.notes[0]


@pytest.mark.parametrize(("log", "cause"), [(b"hello\n", "no #DCT: lines"), (armour(RECORDING)[1], "first #DCT: line")])
def test_a_log_without_a_start_says_so(saved, log, cause):
    with pytest.raises(InputError, match=cause):
        read_trace(saved(log, "a.log"))


@pytest.mark.parametrize("name", ["game.dctrace", "game.log"])
def test_a_growing_file_is_followed_by_whole_frames(saved, frames_of, frames, name):
    def write(data):
        return saved(data if name == "game.dctrace" else b"".join(armour(data)), name)

    def whole_lines(size):
        return size + -size % 72

    trace = read_trace(write(RECORDING[: whole_lines(FRAME_ENDS[0])]))
    assert poll(trace) is None
    write(RECORDING[: whole_lines(FRAME_ENDS[2] - 73)])
    longer, continues = poll(trace)
    assert continues and frames_of(longer) == frames[:2] and frames_of(trace) == frames[:1]
    stalled, _ = poll(longer)
    assert stalled.info.unfinished and stalled.frame_count == 3 and poll(stalled) is None
    write(RECORDING)
    whole, continues = poll(stalled)
    assert not continues and frames_of(whole) == frames and poll(whole) is None

    write(RECORDING[:12] + b"next" + RECORDING[16:100])
    assert poll(whole) is None
    write(RECORDING[:12] + b"next" + RECORDING[16 : FRAME_ENDS[0]])
    restarted, continues = poll(whole)
    assert not continues and frames_of(restarted) == frames[:1]


def mutate(data, rng, start=0):
    data = bytearray(data)
    for _ in range(rng.integers(1, 5)):
        at, way = int(rng.integers(min(start, len(data)), len(data) + 1)), rng.integers(4)
        if way == 0:
            data[at : at + 1] = rng.bytes(1)
        elif way == 1:
            data[at & ~3 : (at & ~3) + 4] = struct.pack("<I", rng.choice([0, 1, 4, 255, 1 << 16, 1 << 31, 0xFFFFFFFF]))
        elif way == 2:
            del data[at : at + 4 * rng.integers(1, 9)]
        else:
            data += data[at & ~3 :][: rng.integers(200)]
    return bytes(data)


def test_a_mutated_trace_or_log_replays_or_is_an_input_error(saved, fuzz_seeds):
    opened = 0
    for seed in fuzz_seeds(300):
        rng = np.random.default_rng(seed)
        data = mutate(RECORDING, rng, RECORDING.index(b"FACT") * (seed % 5 > 0))
        log = b"".join(armour(data if seed % 2 else RECORDING))
        path = saved(data) if seed % 3 else saved(log if seed % 2 else mutate(log, rng), "game.log")
        with suppress(InputError):
            capture = dcinspect.open(path)
            capture.counters()
            assert all(str(call) and str(call.source) and call.groups is not None for call in capture[-1].calls)
            poll(capture.trace)
            opened += 1
    assert opened > 30
