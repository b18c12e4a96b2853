"""Opens a recording as a Trace that loads from its file, and follows the file as it grows."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dcinspect.core.errors import InputError
from dcinspect.core.progress import Progress, no_progress
from dcinspect.core.trace import op
from dcinspect.core.trace.builder import closing_calls
from dcinspect.core.trace.dctrace import facts as fact
from dcinspect.core.trace.dctrace.feed import Feed, FileFeed
from dcinspect.core.trace.dctrace.index import Index
from dcinspect.core.trace.dctrace.program import Program, find_program
from dcinspect.core.trace.dctrace.serial_log import CANARIES, SerialFeed
from dcinspect.core.trace.dctrace.sites import Sites, Sources
from dcinspect.core.trace.saved_state import SavedCapture
from dcinspect.core.trace.trace import Chunk, Trace, TraceInfo

OpenFeed = Callable[[Progress], Feed]


class Recording:
    """One run of a program, as far as it has been read. The Traces that it gives share its index."""

    def __init__(self, open_feed: OpenFeed, progress: Progress) -> None:
        self.open_feed = open_feed
        self.feed = open_feed(progress)
        self.index = Index(self.feed)
        self.lock = threading.Lock()
        """Held while the index grows or a Trace is made of it."""
        self.index.scan(progress)
        self.polled_size = self.feed.size()

    def facts(self, program: Program | None) -> dict[str, str]:
        """The fork's GLdc says whether it has SH4ZAM as it starts, and the words are in the program too."""
        said = [told for text, told in CANARIES.items() if told[0] == "sh4zam" and program and program.contains(text)]
        joined = {"bypassed": "1"} if program and program.joins_libraries else {}
        return dict(said[:1]) | joined | self.feed.facts | dict(self.index.facts)

    def trace(self, program: Program | None, with_tail: bool = True) -> Trace:
        """The whole frames so far, and the unfinished one if it drew anything."""
        index, facts = self.index, self.facts(program)
        tail = _unfinished_frame(index.tail()) if with_tail else None
        end = [index.frame_starts[-1] + len(tail.ops)] if tail else []
        frame_starts = np.concatenate((index.frame_starts, end)).astype(np.int64)
        sites = Sites([distance for distance, _ in index.sites], fact.number(facts.get("anchor")), program)
        info = TraceInfo(
            name=self.feed.path.name,
            profile=fact.profile_of(facts),
            sh4zam=facts.get("sh4zam") == "1",
            unfinished=tail is not None,
            notes=(*self.feed.notes, *fact.notes_of(facts, index.facts, sites), *_program_notes(program)),
            sources=Sources(sites),
            symbols=program.sh4zam_symbols if program else (),
        )
        return Trace(
            _Storage(self, program, len(index.chunk_starts) - 1, tail),
            np.concatenate((index.chunk_starts, end)).astype(np.int64),
            frame_starts,
            tuple(index.strings),
            sites,
            _prologue(facts, len(frame_starts) - 1),
            info,
            self.feed.path,
        )


@dataclass(frozen=True, eq=False)
class _Storage:
    recording: Recording
    program: Program | None
    whole_chunks: int
    tail: Chunk | None

    def chunk(self, number: int) -> Chunk:
        return self.tail if self.tail and number == self.whole_chunks else self.recording.index.chunk(number)

    def blob(self, number: int) -> np.ndarray:
        return self.recording.index.blob(number)


def _unfinished_frame(calls: Chunk) -> Chunk | None:
    """A swap among the calls has come since the scan, and is left to the next."""
    calls = calls.cut(0, int(np.argmax(np.append(calls.ops == op.glKosSwapBuffers, True))))
    added = np.array([getattr(op, name) for name in closing_calls(calls.ops)], np.uint16)
    if not len(added):
        return None
    return Chunk(np.append(calls.ops, added), calls.args, np.append(calls.sites, np.zeros(len(added), np.uint32)))


def _prologue(facts: dict[str, str], frames: int) -> int:
    hidden = fact.number(facts["hidden"]) if "hidden" in facts else frames
    if "waiting" in facts and hidden >= frames:
        raise InputError("the program did not reach the frames to record: see DCTRACE_FRAMES and dctrace_capture")
    if not frames:
        raise InputError("it holds no frame: nothing is drawn, and no swap ends one")
    return hidden if hidden < frames else 0


def _program_notes(program: Program | None) -> Iterator[str]:
    if program is None:
        advice = "Choose it in the File menu, or give it with --elf."
        yield f"Calls have no source lines: the program's ELF is not here, or has been rebuilt. {advice}"
    elif not program.has_lines:
        yield f"Calls have no source lines: {program.path.name} was built without -g."


def _open(open_feed: OpenFeed, progress: Progress, earlier: Program | None = None) -> SavedCapture:
    recording = Recording(open_feed, progress)
    named = dict(recording.index.facts).get("program", "")
    program = find_program(recording.feed.path, named, recording.index.sites, earlier.path if earlier else None)
    trace = recording.trace(program)
    return SavedCapture(trace, fact.switches_of(recording.facts(program)), assumed_profile=trace.info.profile is None)


def read_dctrace(path: Path, progress: Progress = no_progress) -> SavedCapture:
    return _open(lambda _: FileFeed(path), progress)


def read_serial_log(path: Path, progress: Progress = no_progress) -> SavedCapture:
    return _open(lambda progress: SerialFeed(path, progress), progress)


def is_recording(trace: Trace) -> bool:
    """Whether the trace can be followed, or given an ELF."""
    return isinstance(trace.storage, _Storage)


def with_elf(trace: Trace, elf: str | os.PathLike[str]) -> Trace:
    """The same calls, with the call sites and symbols of the program that made them."""
    storage = trace.storage
    if not isinstance(storage, _Storage):
        raise InputError("an ELF gives source lines only to a .dctrace or a serial log", trace.path or trace.info.name)
    program, recording = Program(Path(elf)), storage.recording
    with recording.lock:
        if not program.made(recording.index.sites):
            raise InputError(f"it is not the build that recorded {trace.info.name}, so its lines would be wrong", elf)
        now = recording.trace(program)
    info = replace(now.info, unfinished=trace.info.unfinished)
    return replace(trace, storage=replace(storage, program=program), sites=now.sites, info=info)


class Growth(NamedTuple):
    trace: Trace
    continues: bool
    """It begins with all the frames of the trace before. If not, nothing worked out for that one still holds."""


def poll(trace: Trace, progress: Progress = no_progress) -> Growth | None:
    """What a recording's file holds now, if that is more than `trace`, or is a new run of the program.

    While the file grows only whole frames come. Once it has stopped, an unfinished frame that drew comes too.
    """
    storage = trace.storage
    if not isinstance(storage, _Storage):
        return None
    recording = storage.recording
    with recording.lock:
        try:
            if not recording.feed.update(progress):
                return Growth(_open(recording.open_feed, progress, storage.program).trace, False)
        except InputError:
            return None  # The program is starting again, and its file is missing or has no frame yet.
        size, earlier_size = recording.feed.size(), recording.polled_size
        recording.polled_size = size
        recording.index.scan(progress)
        has_more = len(recording.index.frame_starts) > len(trace.frame_starts) - trace.info.unfinished
        if not has_more and size != earlier_size:
            return None
        grown = recording.trace(storage.program, with_tail=not has_more)
    if not has_more and (not grown.info.unfinished or grown.call_count == trace.call_count):
        return None
    return Growth(grown, not trace.info.unfinished and grown.prologue == trace.prologue)
