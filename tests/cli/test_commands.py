import csv
import io
import json
import re
import shlex
import sys
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest
from PIL import Image

import dcinspect
from dcinspect.cli import main, options, qt_system
from dcinspect.core.counters import COUNTERS
from dcinspect.core.pvr2.writeout import pack565, unpack565

DOCS = Path(__file__).parents[2] / "docs"
CONSOLE_LOG = "[GLdc F#1] arr=1 vtx=8\n[rlDC] flushes=1 verts=8\n[GLdc F#2] arr=1 vtx=12\n[rlDC] flushes=1 verts=12\n"


def picture(path):
    return np.asarray(Image.open(path))


@pytest.fixture
def no_display(monkeypatch):
    monkeypatch.setattr(qt_system, "platform", lambda: None)


def test_help_imports_nothing_heavy(python):
    script = (
        "import sys; from dcinspect.cli.main import run, COMMANDS\n"
        "assert not any(run([*name, '--help']) for name in [[], *([each] for each in COMMANDS)])\n"
        "sys.exit(' '.join({'numba', 'numpy', 'pyqtgraph', 'PySide6'} & set(sys.modules)) or 0)"
    )
    out, err = python("-c", script).communicate()
    assert (err, "stats" in out) == ("", True)


def test_stats_has_a_row_for_each_frame_and_names_an_assumed_profile(cli, squares):
    log = squares.with_suffix(".jsonl")
    log.write_text(log.read_text().replace(',"profile":"fork"', ""))
    code, out, _ = cli("stats", log, "--counters", "batched_vertices")
    assert (code, out.splitlines()[0]) == (0, "version-1.jsonl: 3 frames, replayed on fork (assumed)")
    assert [line.split() for line in out.splitlines()[2:]] == [["0", "4"], ["1", "8"], ["2", "12"]]


def test_json_and_csv_hold_every_counter(cli, squares):
    frames = json.loads(cli("stats", squares, "--json").out)["frames"]
    rows = list(csv.DictReader(io.StringIO(cli("stats", squares, "--csv").out)))
    assert frames[2]["counters"] == dcinspect.open(squares)[2].counters
    assert rows[2] == {"frame": "2", **{name: str(frames[2]["counters"][name]) for name in COUNTERS}}


def test_the_options_reach_the_replay(cli, squares):
    result = json.loads(cli("stats", squares, "--json", "--fix", "batcher=off", "--free-ram", "512K").out)
    assert (result["fixes"], result["free_ram"]) == ({"batcher": False, "pt_blend": False}, 512 * 1024)
    assert result["frames"][2]["counters"]["immediate_begin_calls"] == 3
    assert json.loads(cli("stats", squares, "--json", "--profile", "stock").out)["fixes"] == {}


def test_against_exits_with_1_only_if_a_value_differs(cli, squares):
    Path("good.log").write_text(CONSOLE_LOG)
    Path("bad.log").write_text(CONSOLE_LOG.replace("arr=1 vtx=12", "arr=5 vtx=12"))
    code, out, _ = cli("stats", squares, "--against", "good.log")
    assert (code, out.splitlines()[-1]) == (0, "8 of 8 values agree, in 2 reports.")
    code, out, _ = cli("stats", squares, "--against", "bad.log", "--csv")
    assert (code, out.splitlines()[1:]) == (1, ["3,2,2,draw_arrays_calls,5,1"])


def test_render_saves_the_frame_asked_for_or_the_captures_own(cli, squares):
    images = [dcinspect.open(squares)[n].passes[-1].image for n in range(3)]
    assert not np.array_equal(images[1], images[2])
    for extra, expected in (
        ([], images[1]),
        (["--frame", "-1"], images[2]),
        (["--dither"], unpack565(pack565(images[1], True))),
    ):
        assert cli("render", squares, "-o", "out.PNG", *extra) == (0, "", "")
        assert np.array_equal(picture("out.PNG"), expected)


def test_convert_cuts_a_range_and_says_what_a_call_log_lacks(cli, squares):
    assert cli("convert", squares, "--frames", "-2:", "-o", "end.dccap") == (0, "", "")
    assert dcinspect.open("end.dccap").annotations.notes == {1: "Three squares"}
    code, _, err = cli("convert", squares, "-o", "all.jsonl.gz")
    assert (code, len(dcinspect.open("all.jsonl.gz"))) == (0, 3)
    assert "lacks the switches and the bookmarks, notes and edits" in err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("stats missing.dccap", "missing.dccap: cannot read"),
        ("missing.dccap", "missing.dccap: cannot read"),
        ("stat version-1.dccap", "'stat' is neither a file nor a command"),
        ("stats .", "it is a folder"),
        ("stats", "Missing argument"),
        ("stats version-1.dccap --json --csv", "not both"),
        ("stats version-1.dccap --counters flush", "no counter 'flush'"),
        ("stats version-1.dccap --fix batcher", "write batcher=on or batcher=off"),
        ("stats version-1.dccap --fix bather=on", "no switch 'bather'"),
        ("stats version-1.dccap --profile x", "'x' is not one of"),
        ("stats version-1.dccap --free-ram lots", "write a size"),
        ("stats version-1.dccap --against version-1.jsonl", "no [GLdc F#n]"),
        ("render version-1.dccap --frame 3 -o a.png", "no frame 3; the frames are 0 to 2"),
        ("render version-1.dccap --pass 1 -o a.png", "no pass 1"),
        ("render version-1.dccap -o version-1.jsonl", "must end in .png"),
        ("render version-1.dccap -o no/a.png", "there is no folder"),
        ("version-1.dccap --screenshot version-1.dccap", "would overwrite the input"),
        ("convert version-1.dccap -o ./version-1.dccap", "would overwrite the input"),
        ("convert version-1.dccap -o a.txt", "must end in .dccap"),
        ("convert version-1.dccap -o a.dccap --frames 2", "write A:B"),
        ("convert version-1.dccap -o a.dccap --frames 2:2", "is empty"),
        ("convert version-1.dccap -o a.dccap --frames 1:4", "not within 0:3"),
    ],
)
def test_bad_input_is_one_line_exit_2_and_no_output(cli, squares, line, message):
    before = {path: path.read_bytes() for path in squares.parent.iterdir()}
    code, out, err = cli(*line.split())
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert {path: path.read_bytes() for path in squares.parent.iterdir()} == before


def test_control_characters_do_not_reach_the_terminal(cli):
    assert "a\\x1b[2J.dccap" in cli("stats", "a\x1b[2J.dccap").err


def test_ctrl_c_is_quiet(cli, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(options.Replay, "open", interrupt)
    assert cli("stats", "a.dccap") == (main.INTERRUPTED, "", "")


def test_a_closed_pipe_is_quiet(python, squares):
    with python("-m", "dcinspect", "stats", squares) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == ("", main.PIPE_CLOSED)


def test_without_a_display_a_summary_is_printed(cli, squares, no_display):
    code, out, err = cli(squares)
    assert (code, "there is no display" in err) == (0, True)
    assert ["vertices", "8", "4", "8.00", "12", "2"] in [line.split() for line in out.splitlines()]


def test_missing_libraries_are_named_before_qt_can_abort(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "PySide6", None)
    monkeypatch.setattr(qt_system, "missing_libraries", lambda _: [qt_system.Library("libEGL.so.1", "a", "b", "c")])
    code, _, err = cli("--screenshot", "a.png")
    assert (code, "Qt cannot start without libEGL.so.1" in err) == (2, True)


def test_the_options_reach_the_window(cli, squares, monkeypatch):
    from dcinspect.ui import app

    opened = []
    monkeypatch.setattr(app, "_photograph", lambda source, _: opened.append(source.load(lambda *_: None)))
    monkeypatch.setattr(app, "QApplication", Mock())
    assert cli(squares, "--frame", "-1", "--profile", "stock", "--free-ram", "2K", "--screenshot", "a.png").code == 0
    assert (opened[0].annotations.frame, opened[0].switches.profile, opened[0].switches.free_ram) == (2, "stock", 2048)


def test_a_screenshot_needs_no_display(python, squares, monkeypatch):
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    process = python("-m", "dcinspect", squares, "--screenshot", squares.with_name("a.png"))
    assert (process.communicate()[0], process.returncode) == ("", 0)
    assert (picture(squares.with_name("a.png"))[..., :3] == (0, 0, 127)).all(axis=-1).mean() > 0.05


def test_the_manuals_examples_run(cli, squares):
    squares.rename("bug.dccap")
    Path("console.log").write_text(CONSOLE_LOG)
    examples = re.findall(r"^dcinspect (\w+ bug\.dccap.*)", (DOCS / "command-line.md").read_text("utf-8"), re.M)
    assert {example: cli(*shlex.split(example)).code for example in examples} == dict.fromkeys(examples, 0)
    assert len(examples) > 5
    Path("a.jsonl").write_text((DOCS / "file-formats.md").read_text("utf-8").split("```")[1].removeprefix("json"))
    assert str(dcinspect.open("a.jsonl")[0].pick(320, 240).call.source) == "draw at main.c:42"


def test_a_terminal_is_told_once_that_kernels_are_compiling(python):
    script = """
import sys, numba
from dcinspect.cli.options import progress_bar
sys.stderr.isatty = lambda: True
for number in (1, 1.5):
    with progress_bar("Working"):
        numba.njit(lambda x: x)(number)
"""
    assert python("-c", script).communicate()[1].count("compiling for this machine") == 1
