import os
from dataclasses import replace

import numpy as np
import pytest

import dcinspect
from dcinspect import InputError
from dcinspect.core.annotations import Annotations
from dcinspect.core.files import atomic_write
from dcinspect.core.opening import is_script, open_capture
from dcinspect.core.switches import Switches


def test_content_decides_the_format_before_the_extension(squares):
    log = squares.with_suffix(".jsonl").rename(squares.with_name("calls.txt"))
    assert len(dcinspect.open(str(log))) == 3
    assert dcinspect.open(squares.rename(squares.with_name("é x.JSONL"))).annotations.frame == 1


@pytest.mark.parametrize(("content", "cause"), [(b"", "it is empty"), (b"\0\1\2", "not a kind of file")])
def test_a_file_of_no_known_kind_says_so(tmp_path, content, cause):
    (tmp_path / "a.xyz").write_bytes(content)
    with pytest.raises(InputError, match=rf"a\.xyz: .*{cause}"):
        dcinspect.open(tmp_path / "a.xyz")


def test_a_script_does_not_run_unless_that_is_asked_for(tmp_path, squares):
    script = tmp_path / "scene.py"
    script.write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    assert (is_script(script), is_script(squares)) == (True, False)
    with pytest.raises(InputError, match="would run its code"):
        open_capture(script)
    assert not (tmp_path / "ran").exists()


def test_a_profile_replaces_the_saved_switches_and_fixes_add_to_them(squares):
    assert dcinspect.open(squares).switches.fixes == {"pt_blend": False}
    assert dcinspect.open(squares, fixes={"batcher": False}).switches.fixes == {"batcher": False, "pt_blend": False}
    assert dcinspect.open(squares, "stock").switches == replace(Switches.of("stock"), free_ram=1 << 20)


def test_a_recording_names_its_stack_and_anything_else_is_assumed(squares):
    log = squares.with_suffix(".jsonl")
    text = log.read_text()
    log.write_text(text.replace('"fork"', '"stock","sh4zam":true'))
    assert dcinspect.open(log).switches == Switches.of("stock", {"sh4zam": True})
    assert not dcinspect.open(log).assumed_profile
    log.write_text(text.replace(',"profile":"fork"', ""))
    dcinspect.open(log).save(squares)
    assert [dcinspect.open(squares, profile).assumed_profile for profile in (None, "fork")] == [True, False]


@pytest.mark.parametrize("name", ["cut.dccap", "cut.jsonl.gz"])
@pytest.mark.parametrize("profile", ["fork", "stock"])
def test_a_saved_range_replays_as_the_original(squares, name, profile):
    dcinspect.open(squares).save(squares.with_name(name), frames=range(1, 3))
    original, cut = dcinspect.open(squares, profile), dcinspect.open(squares.with_name(name), profile)
    assert len(cut) == 2
    for number in (0, 1):
        assert np.array_equal(cut[number].passes[-1].image, original[number + 1].passes[-1].image)
        assert cut[number].counters == original[number + 1].counters


def test_a_range_takes_its_annotations_along(squares):
    capture = dcinspect.open(squares)
    capture.save(squares, frames=range(1, 3))
    selection = capture.annotations.selection
    assert dcinspect.open(squares).annotations == Annotations(0, selection, frozenset({1}), {1: "Three squares"})
    capture.save(squares, frames=range(1))
    assert dcinspect.open(squares).annotations == Annotations(bookmarks=frozenset({0}))


@pytest.mark.parametrize("frames", [range(0), range(-1, 2), range(4), range(0, 3, 2), [0, 1]])
def test_frames_that_are_not_a_run_of_the_capture_are_refused(squares, frames):
    with pytest.raises(InputError, match="range"):
        dcinspect.open(squares).save(squares.with_name("a.dccap"), frames=frames)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_a_private_file_stays_private_while_it_is_replaced(squares):
    squares.chmod(0o600)
    with atomic_write(squares) as file:
        assert os.fstat(file.fileno()).st_mode & 0o777 == 0o600
    assert squares.stat().st_mode & 0o777 == 0o600
