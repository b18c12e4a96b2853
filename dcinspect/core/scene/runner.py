"""The child process that runs a scene script. `script.py` starts it, and reads the files that it leaves in a folder.

It keeps a failed or endless script from harming the window. It is no sandbox: a script can do all that Python can.
"""

from __future__ import annotations

import contextlib
import importlib.util
import json
import os
import random
import sys
import threading
import time
import traceback
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from dcinspect.core.errors import InputError
from dcinspect.core.scene import raylib
from dcinspect.core.scene.recording import OutOfFrames, Recording
from dcinspect.core.scene.script import CAPTURE_FILE, PROGRESS_FILE, RESULT_FILE
from dcinspect.core.switches import Switches
from dcinspect.core.trace.capture_writer import write_capture
from dcinspect.core.trace.saved_state import SavedCapture
from dcinspect.core.trace.trace import Trace, TraceInfo

_REPORT_SECONDS = 0.05


class Run:
    def __init__(self, script: Path, folder: Path, on: frozenset[str], patience: float) -> None:
        self._script, self._folder, self._patience = script, folder, patience
        self._recording = Recording(script.parent, on)
        self._script_ended = threading.Event()

    def complete(self) -> None:
        threading.Thread(target=self._watch, daemon=True).start()
        try:
            source = self._script.read_bytes()
            ended_by_itself = self._execute(source)
            self._script_ended.set()
            trace = self._trace(source, ended_by_itself)
            write_capture(SavedCapture(trace, Switches.of()), self._folder / CAPTURE_FILE)
        except BaseException as error:
            self._leave(self._failure(error))
        self._leave({"consulted": sorted(self._recording.consulted)})

    def _execute(self, source: bytes) -> bool:
        """Run the script as `python FILE` would in its folder, and say whether it ended by itself."""
        main = ModuleType("__main__")
        vars(main).update(raylib.NAMES, __file__=str(self._script))
        sys.modules.update(__main__=main, raylib=raylib)
        sys.argv, sys.dont_write_bytecode = [str(self._script)], True
        sys.path.insert(0, str(self._script.parent))
        os.chdir(self._script.parent)
        random.seed(0)
        np.random.seed(0)
        try:
            with self._recording:
                exec(compile(source, self._script, "exec", dont_inherit=True), vars(main))
        except OutOfFrames:
            return False
        except SystemExit as ending:
            if ending.code:
                raise
        return True

    def _trace(self, source: bytes, ended_by_itself: bool) -> Trace:
        recording = self._recording
        notes = tuple(dict.fromkeys(recording.notes))
        info = TraceInfo(self._script.name, sh4zam="sh4zam" in recording.on, notes=notes, sources=self._sources(source))
        if ended_by_itself:
            return recording.builder.finish(info)
        note = f"The script was stopped after {recording.stop_after:,} frames. SetFrameCount sets the limit."
        return recording.builder.snapshot(replace(info, notes=(*notes, note)))

    def _sources(self, source: bytes) -> dict[str, str]:
        """The script, and the modules in its folder that made calls."""
        texts = {self._script.name: source}
        for name, path in self._recording.files.items():
            if name not in texts and path.is_relative_to(self._script.parent) and path.is_file():
                texts[name] = path.read_bytes()
        return {name: importlib.util.decode_source(text) for name, text in texts.items()}

    def _failure(self, error: BaseException) -> dict[str, Any]:
        if isinstance(error, SyntaxError):
            place = self._place([traceback.FrameSummary(error.filename or "", error.lineno, "", line=error.text)])
            if place:
                return {"cause": f"{type(error).__name__}: {error.msg}", "place": place}
        described = traceback.TracebackException.from_exception(error)
        cause = str(error) if isinstance(error, InputError) else "".join(described.format_exception_only()).strip()
        return {"cause": cause, "place": self._place(described.stack)}

    def _place(self, stack: list[traceback.FrameSummary]) -> str | None:
        """The innermost line of the user's own code, with its text."""
        for frame in reversed(stack):
            path = Path(frame.filename)
            is_library = "site-packages" in path.parts or path.is_relative_to(Path(__file__).parents[2])
            if frame.lineno and (path == self._script or (path.is_relative_to(self._script.parent) and not is_library)):
                module = "" if path == self._script else f"{path.relative_to(self._script.parent).as_posix()}, "
                return f"{module}line {frame.lineno}" + (f" (`{frame.line[:100]}`)" if frame.line else "")
        return None

    def _watch(self) -> None:
        """Report progress, and give up on a script that finishes no frame."""
        frames, since = 0, time.monotonic()
        while not self._script_ended.wait(_REPORT_SECONDS):
            recording = self._recording
            if recording.builder.frame_count != frames:
                frames, since = recording.builder.frame_count, time.monotonic()
                total = recording.close_after if frames <= recording.close_after else recording.stop_after
                with contextlib.suppress(OSError):
                    (self._folder / PROGRESS_FILE).write_text(f"{frames} {total}\n")
            elif time.monotonic() - since > self._patience:
                stack = traceback.extract_stack(sys._current_frames()[threading.main_thread().ident or 0])
                cause = f"it was stopped here, after {self._patience:g} seconds without finishing a frame"
                self._leave({"cause": cause, "place": self._place(stack)})

    def _leave(self, result: dict[str, Any]) -> None:
        """End at once, whatever threads the script has started."""
        try:
            (self._folder / RESULT_FILE).write_text(json.dumps(result))
            sys.stdout.flush()
        finally:
            os._exit(0)


if __name__ == "__main__":
    _script, _folder, _patience, *_on = sys.argv[1:]
    Run(Path(_script), Path(_folder), frozenset(_on), float(_patience)).complete()
