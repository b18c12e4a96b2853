"""What the recorder writes of a GL program."""

import numpy as np
import pytest

import dcinspect
from dcinspect.core import gl
from dcinspect.core.errors import InputError
from dcinspect.core.trace.call import Call


@pytest.fixture
def game(workshop):
    return workshop.build("game.c")


@pytest.fixture
def probes(workshop):
    return workshop.build("probes.c")


def arguments(calls, name):
    return [args for called, args in calls if called == name]


def test_a_drivers_texture_ids_become_gldcs(game, run, calls_of):
    calls = calls_of(run(game).trace(), 0)
    assert arguments(calls, "glGenTextures") == [(2, (1, 2))]
    assert arguments(calls, "glDeleteTextures") == [(1, (1,))]
    assert arguments(calls, "glBindTexture") == [(gl.TEXTURE_2D, 2)] * 2


def test_interleaved_arrays_are_one_blob_and_unchanged_data_is_sent_once(game, run):
    done = run(game, 50)
    corners = np.float32([32, 32, 0, 0, 288, 32, 1, 0, 288, 288, 1, 1, 32, 288, 0, 1]).tobytes()
    assert done.path.read_bytes().count(corners) == 1
    trace = done.trace()
    pointers = [call.args[-1] for n in range(trace.call_count) if (call := Call(trace, n)).name.endswith("Pointer")]
    assert [pointer.offset for pointer in pointers] == [0, 8] * 50
    assert {trace.storage.blob(pointer.blob).tobytes() for pointer in pointers} == {corners}


def test_a_games_labels_group_its_calls(game, run):
    trace = run(game).trace()
    groups = {(call := Call(trace, n)).name: call.groups for n in range(trace.call_count)}
    assert (groups["glDrawElements"], groups["glVertex2f"]) == (("world",), ())


def test_frames_larger_than_the_buffers_lose_nothing(probes, run, calls_of):
    done = run(probes, "heavy")
    calls = calls_of(done.trace(), 2)
    assert [x for x, _ in arguments(calls, "glVertex2f")[::3]] == list(range(5000))
    pointers, draws = arguments(calls, "glVertexPointer"), arguments(calls, "glDrawArrays")
    drawn = [
        np.frombuffer(data, np.float32)[2 * first :: 2][:n]
        for (*_, data), (_, first, n) in zip(pointers, draws, strict=True)
    ]
    assert np.concatenate(drawn).tolist() == [*range(80000, 119999), *range(80000, 120000)]
    assert done.path.stat().st_size < 5_000_000  # Each strip has sent only its own vertices.


def test_a_crash_keeps_the_unfinished_frame_up_to_its_last_call(probes, run, calls_of):
    done = run(probes, "crash")
    trace = done.trace()
    assert done.code == -6
    assert trace.frame_count == 2 and trace.info.unfinished
    assert calls_of(trace, 1)[-2:] == [("glTranslatef", (1, 2, 3)), ("glKosSwapBuffers", ())]


def test_a_range_has_the_pictures_that_the_whole_run_has(game, run):
    whole = dcinspect.open(run(game, 400, file="whole.dctrace").path)
    part = dcinspect.open(run(game, 400, frames="395:397").path)
    assert len(part) == 2
    for frame in part:
        assert np.array_equal(frame.passes[-1].ta, whole[395 + frame.number].passes[-1].ta)
        assert np.array_equal(frame.passes[-1].image, whole[395 + frame.number].passes[-1].image)
    before = {Call(part.trace, n).name for n in range(part[0].first_call)}
    assert not before & {"glBegin", "glVertex2f", "glDrawElements", "glPushMatrix", "glTranslatef", "push"}
    assert part.trace.prologue < 10
    assert "Frame 0 is the program's frame 395." in part.trace.info.notes


def test_fog_that_was_queued_before_a_range_keeps_its_order(probes, run):
    whole, part = (dcinspect.open(run(probes, "fog", file=f"{n}.dctrace", frames=f"{n}:").path) for n in (0, 3))
    queued, replaced, ranged = (frame.passes[-1].registers.fog_density for frame in (whole[0], whole[3], part[0]))
    assert queued != replaced == ranged


@pytest.mark.parametrize("frames", ["wait", "all"])
def test_dctrace_capture_makes_the_next_whole_frames_the_trace(probes, run, frames_of, frames):
    recorded = frames_of(run(probes, "capture", frames=frames).trace())
    assert [arguments(calls, "glVertex2f")[0][0] for calls in recorded] == [4, 5]


def test_a_range_that_never_came_says_so(game, run):
    with pytest.raises(InputError, match="did not reach the frames"):
        run(game, frames="10:12").trace()


@pytest.mark.parametrize("frames", ["5", "3:3", "-1:2", "1:2x", "always"])
def test_a_bad_range_is_named_and_the_game_runs(game, run, frames):
    done = run(game, frames=frames)
    assert (done.code, done.path.exists()) == (0, False)
    assert f"not {frames};" in done.said and b"frame 2 is done" in done.out


def test_a_path_that_cannot_be_created_stops_only_the_recording(game, run):
    done = run(game, file="no/such/folder.dctrace")
    assert done.code == 0 and "cannot create" in done.said and b"frame 2 is done" in done.out


def test_a_full_disk_stops_only_the_recording_and_what_was_written_opens(game, run):
    done = run("sh", "-c", 'ulimit -f 60; exec "$0" 500', game)
    assert done.code == 0 and done.said.count("cannot write") == 1 and b"frame 499 is done" in done.out
    assert 10 < done.trace().frame_count < 500


def test_two_kinds_of_swap_end_one_frame(probes, run):
    assert run(probes, "both_swaps").trace().frame_count == 3


def test_what_gldc_lacks_is_counted(probes, run, calls_of):
    calls = calls_of(run(probes, "desktop_only").trace(), 0)
    assert calls[:2] == [("glKosInit", ()), ("glFogfv", (gl.FOG_DENSITY, (0.5,)))]
    assert arguments(calls, "dcUnsupported") == [("glCallList", 7), ("a draw from a buffer object", 1)]


def test_dreamcast_calls_are_recorded_on_a_desktop(probes, run, calls_of):
    calls = calls_of(run(probes, "dreamcast_only").trace(), 0)
    assert calls[0][0] == "glKosInitEx"
    assert (calls[0][1][0]["autosort_enabled"], calls[0][1][0]["texture_twiddle"]) == (1, 1)
    assert arguments(calls, "glKosQueueFogTableLinear") == [(1, 0.5, 0.25, 0, 10, 100)]
    assert arguments(calls, "glKosFlushToTexture") == [(1, 1024, 512)]


def test_a_matrix_that_sh4zam_would_fault_on_is_flagged(workshop, probes, run):
    info = run(probes, "misaligned").trace().info
    [note] = info.notes
    assert "SH4ZAM" in note and note.count("0x") == 1
    assert note.endswith(f"probes.c:{workshop.line('probes.c', 'misaligned')}.")
    assert info.symbols == ("shz_xmtrx_load_4x4",)
