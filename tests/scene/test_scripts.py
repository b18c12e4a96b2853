import time

import pytest

from dcinspect.core.errors import Cancelled, InputError
from dcinspect.core.opening import is_script, read_trace
from dcinspect.core.scene import script as scripts
from dcinspect.core.scene.recording import DEFAULT_FRAMES, ENDLESS_FRAMES
from dcinspect.core.scene.script import read_script
from dcinspect.core.trace.call import Call

ONE_FRAME = "InitWindow(640, 480, '')\nBeginDrawing()\nDrawRectangle(1, 2, 3, 4, RED)\nEndDrawing()\n"


def calls(trace, name):
    return [call for index in range(trace.call_count) if (call := Call(trace, index)).name == name]


def test_a_script_runs_only_when_that_is_asked_for(script, tmp_path):
    path = script("open('ran', 'w').close()\n" + ONE_FRAME, "Scène one.PY")
    assert is_script(path)
    with pytest.raises(InputError, match="would run its code"):
        read_trace(path)
    assert not (tmp_path / "ran").exists()
    assert read_trace(path, run_scripts=True).frame_count == 1
    assert (tmp_path / "ran").exists()


def test_calls_know_their_lines_and_the_trace_keeps_the_source(script, tmp_path):
    module = "from raylib import *\n\ndef dot():\n    with Label('Dot'):\n        DrawPixel(0, 0, BLUE)\n"
    script(module, "parts.py")
    text = "import parts\n" + ONE_FRAME.replace("EndDrawing", "parts.dot()\nEndDrawing")
    (tmp_path / "scene.py").write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
    trace = read_script(tmp_path / "scene.py")
    rectangle, dot = calls(trace, "rlBegin")
    assert (str(rectangle.source), rectangle.helper) == ("scene.py:4", "DrawRectangle")
    assert (str(dot.source), dot.groups) == ("dot at parts.py:5", ("Dot", "DrawPixel"))
    assert trace.info.sources == {"scene.py": text, "parts.py": module}
    assert not (tmp_path / "__pycache__").exists()


@pytest.mark.parametrize(
    ("loop", "frames", "is_cut"),
    [
        ("while not WindowShouldClose():", DEFAULT_FRAMES, False),
        ("for _ in range(700):", 700, False),
        ("while True:", ENDLESS_FRAMES, True),
        ("SetFrameCount(7)\nwhile not WindowShouldClose():", 7, False),
    ],
)
def test_every_kind_of_loop_ends(script, loop, frames, is_cut):
    trace = read_script(script(f"InitWindow()\n{loop}\n    BeginDrawing()\n    DrawFPS(0, 0)\n    EndDrawing()\n"))
    assert (trace.frame_count, bool(trace.info.notes), trace.info.unfinished) == (frames, is_cut, False)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("DrawRectangel(0, 0, 1, 1, RED)", "NameError.*DrawRectangel"),
        ("DrawText('a', 1)", r"DrawText\(\) missing 3"),
        ("rlVertex2f(1)", r"rlVertex2f\(x, y\) takes 2"),
        ("LoadTexture('gone.png')", "gone.png: cannot read"),
        ("if x = 1:", "SyntaxError"),
        ("raise SystemExit('no level')", "no level"),
    ],
)
def test_an_error_shows_its_line(script, line, cause):
    with pytest.raises(InputError, match=cause) as raised:
        read_script(script(f"InitWindow()\n\n{line}\n"))
    assert f"scene.py: line 3 (`{line}`)" in str(raised.value)


@pytest.mark.parametrize(("text", "cause"), [("x = 1", "no frame"), ("import os; os._exit(3)", "status 3")])
def test_a_script_that_gives_no_frames_says_why(script, text, cause):
    with pytest.raises(InputError, match=cause):
        read_script(script(text))


def test_a_script_that_hangs_is_stopped_at_its_line(script, monkeypatch):
    monkeypatch.setattr(scripts, "PATIENCE_SECONDS", 0.3)
    with pytest.raises(InputError, match=r"line 2.*without finishing a frame"):
        read_script(script("import time\ntime.sleep(100)\n"))


def test_cancelling_ends_the_process(script, tmp_path):
    beat = tmp_path / "beat"

    def cancel_once_running(done, total):
        if beat.exists():
            raise Cancelled

    with pytest.raises(Cancelled):
        read_script(script("file = open('beat', 'wb', 0)\nwhile True: file.write(b'.')\n"), cancel_once_running)
    size = beat.stat().st_size
    time.sleep(0.1)
    assert beat.stat().st_size == size


def test_what_a_script_prints_stays_off_standard_output(script, capfd):
    read_script(script("print('héllo')\n" + ONE_FRAME))
    assert tuple(capfd.readouterr()) == ("", "héllo\n")


def test_a_module_beside_the_script_does_not_break_the_runner(script, tmp_path, monkeypatch):
    script("raise RuntimeError", "json.py")
    monkeypatch.chdir(tmp_path)
    assert read_script(script(ONE_FRAME).relative_to(tmp_path)).frame_count == 1


def test_a_script_with_sh4zam_functions_has_both_builds_and_the_same_random_numbers(script):
    drawing = "rlScalef(random.random(), 1, 1)\nrlMultMatrixf(MatrixToFloat(MatrixRotateZ(1)))\nEndDrawing"
    plain = read_script(script("import random\n" + ONE_FRAME.replace("EndDrawing", drawing)))
    approximate = plain.built_with(frozenset({"sh4zam", "batcher"}))
    assert approximate.info.sh4zam and not approximate.built_with(frozenset()).info.sh4zam
    assert calls(plain, "rlScalef")[0].args == calls(approximate, "rlScalef")[0].args
    exact, coarse = (calls(trace, "rlMultMatrixf")[-1].args[0][0] for trace in (plain, approximate))
    assert 1e-6 < abs(exact - coarse) < 1e-4
    assert not read_script(script(ONE_FRAME)).builds


def test_a_script_that_fails_only_with_a_switch_flipped_still_opens(script):
    trace = read_script(script(ONE_FRAME + "import math\nassert MatrixRotateZ(1).m0 == math.cos(1)\n"))
    assert not trace.builds and "line 6" in trace.info.notes[0]
