"""`dcinspect recorder init`."""

import re

from dcinspect.cli.main import run
from dcinspect.core.recorder import install as installer
from dcinspect.core.trace.table import CALLS, Layer


def init(folder, *options):
    return run(["recorder", "init", str(folder), *options])


def test_every_call_of_the_table_has_one_wrapper_and_one_flag():
    files = {name: content.decode() for name, content in installer.recorder_files().items()}
    wrapped = re.findall(r"^\w*WRAPPER\([^,]+, (\w+),", files["dctrace.c"], re.MULTILINE)
    assert len(wrapped) == len(set(wrapped))
    assert {spec.name for spec in CALLS if spec.layer is not Layer.MARKER} <= set(wrapped)
    assert re.findall(r"--wrap=(?!__imp_)(\w+)", files["dctrace.ldflags"]) == wrapped
    assert len(CALLS) < 256  # An opcode is one byte.


def test_it_writes_the_files_once(tmp_path, capsys):
    folder = tmp_path / "my gäme" / "dctrace"
    assert init(folder) == 0
    assert {"dctrace.c", "dctrace.h", "dctrace.ldflags"} <= {path.name for path in folder.iterdir()}
    assert init(folder) == 0
    assert "up to date" in capsys.readouterr().out


def test_an_edited_file_is_kept_unless_forced(tmp_path, capsys):
    init(tmp_path)
    (tmp_path / "dctrace.mk").write_text("mine")
    (tmp_path / "dctrace.h").unlink()
    assert init(tmp_path) == 2
    assert "dctrace.mk" in capsys.readouterr().err
    assert (tmp_path / "dctrace.mk").read_text() == "mine" and not (tmp_path / "dctrace.h").exists()
    assert init(tmp_path, "--force") == 0
    assert "DCTRACE_OBJS" in (tmp_path / "dctrace.mk").read_text()


def test_an_older_releases_files_are_replaced_even_with_crlf(tmp_path, monkeypatch):
    with monkeypatch.context() as older:
        older.setattr(installer, "recorder_files", lambda: {"dctrace.c": b"old\ncode\n"})
        init(tmp_path)
    (tmp_path / "dctrace.c").write_bytes(b"old\r\ncode\r\n")
    assert init(tmp_path) == 0
    assert b"dctrace_capture" in (tmp_path / "dctrace.c").read_bytes()


def test_a_file_in_the_folders_place_is_one_clear_error(tmp_path, capsys):
    (tmp_path / "taken").write_text("")
    assert init(tmp_path / "taken") == 2
    assert "cannot write" in capsys.readouterr().err
