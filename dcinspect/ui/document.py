"""The open file: opening, saving, and making sure that no note is lost on the way."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from dcinspect.core.annotations import Annotations
from dcinspect.core.capture import Capture
from dcinspect.core.dcmesh.trial import is_trial
from dcinspect.core.errors import Cancelled
from dcinspect.core.opening import is_script
from dcinspect.core.progress import Progress
from dcinspect.core.resources import RESOURCES
from dcinspect.core.saving import CAPTURE_EXTENSION, saves_as_capture
from dcinspect.ui import dialogs, recovery, warmup
from dcinspect.ui.model import Change, ViewModel
from dcinspect.ui.source import Source
from dcinspect.ui.worker import Lane


class Document(QObject):
    changed = Signal()
    """The name, or whether there is anything to save."""
    opened = Signal(bool)
    """Carries whether unsaved notes were recovered."""
    open_failed = Signal(object)
    said = Signal(str)

    def __init__(self, model: ViewModel, window: QWidget) -> None:
        super().__init__(window)
        self._model, self._window = model, window
        self.source = Source()
        self._saved = Annotations()
        self._kept = False
        self.saves_running = 0
        self._after_saving: Callable[[], object] | None = None
        model.changed.connect(self._keep_notes)

    @property
    def unsaved(self) -> bool:
        return self._model.written != self._saved

    def open(self, source: Source) -> None:
        if source.path is not None:
            source = replace(source, path=source.path.absolute())
        if source.path is not None and not source.trusted and is_script(source.path):
            if not dialogs.ask_to_run(self._window, source.path):
                return
            source = replace(source, trusted=True)
        self.settle_notes(lambda: self._start_opening(source))

    def settle_notes(self, then: Callable[[], object]) -> None:
        """Call `then` once the notes are saved, or the user has given them up."""
        answer = dialogs.ask_to_save(self._window, self.source.name) if self.unsaved else dialogs.Button.Discard
        if answer == dialogs.Button.Save:
            self.save(then)
        elif answer == dialogs.Button.Discard:
            then()

    def save(self, then: Callable[[], object] | None = None) -> None:
        path, capture = self.source.path, self._model.capture
        # A sidecar on trial must not replace the recorded one unasked.
        if path is not None and path.suffix.lower() == CAPTURE_EXTENSION and not (capture and is_trial(capture.trace)):
            self.save_to(path, then=then)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] | None = None) -> None:
        if path := dialogs.ask_save_path(self._window, "Save as", self.suggested_path()):
            self.save_to(path, then=then)

    def save_range(self) -> None:
        frames = dialogs.ask_range(self._window, self._model.number, self._model.frame_count)
        suggested = frames and self.suggested_path(f"-{frames[0]}-{frames[-1]}")
        if suggested and (path := dialogs.ask_save_path(self._window, "Save a range", suggested)):
            self.save_to(path, frames)

    def save_to(self, path: Path, frames: range | None = None, then: Callable[[], object] | None = None) -> None:
        """A whole capture becomes the open file. A range or a call log is a copy, and the notes stay unsaved."""
        model, source = self._model, self.source
        if model.capture is None:
            return
        capture = model.capture.with_annotations(model.annotations)
        saving = model.written

        def done(result: None) -> None:
            self.saves_running -= 1
            self.said.emit(f"Saved {path}")
            if frames is None and saves_as_capture(path) and source is self.source:
                self._become(Source(path.absolute()), saving)
                self._keep_notes(Change.NOTES)
            if then:
                self.settle_notes(then)
            if not self.saves_running and (waiting := self._after_saving):
                self._after_saving = None
                waiting()

        def failed(error: Exception) -> None:
            self.saves_running -= 1
            self._after_saving = None
            model.worker.refuse(error)

        def work(progress: Progress) -> None:
            capture.save(path, frames, progress)

        self.saves_running += 1
        model.worker.submit(object(), work, done, lane=Lane.FILE, label=f"Saving {path.name}", failed=failed)

    def after_saving(self, then: Callable[[], object]) -> None:
        """Call `then` when the saves that are running have all succeeded."""
        self._after_saving = then

    def forget_notes(self) -> None:
        """Remove the copy that is kept in case of a crash. The worker must have stopped."""
        if self._kept:
            recovery.forget(self._recovery_file(self.source))

    def suggested_path(self, ending: str = "") -> Path:
        path = self.source.path or Path.cwd() / "demo"
        stem = Path(path.name.removesuffix(".gz")).stem
        folder = Path.cwd() if path.is_relative_to(RESOURCES) else path.parent
        return folder / f"{stem}{ending}{CAPTURE_EXTENSION}"

    def _start_opening(self, source: Source) -> None:
        model = self._model
        if model.capture is None:
            model.set_empty(f"Opening {source.name}…")
        if warmup.is_needed() and not model.worker.has("compile"):
            label = "Compiling for this computer (only this once)"
            if model.capture is None:
                model.set_empty(f"Compiling the emulator, which only the first launch does. Then {source.name} opens.")
            work = partial(warmup.compile_kernels, with_demo=source.path is None)
            model.worker.submit("compile", work, lambda _: None, lane=Lane.FILE, label=label)
        before = model.written

        def done(capture: Capture) -> None:
            if model.written == before:
                self._take(source, capture)
            else:  # The user went on writing while the file was read.
                self.settle_notes(lambda: self._take(source, capture))

        model.worker.drop("reload")
        model.worker.submit(
            "open", source.load, done,
            lane=Lane.FILE, label=f"Opening {source.name}", failed=self._fail,
        )  # fmt: skip

    def _fail(self, error: Exception) -> None:
        if self._model.capture is None:
            reason = "Opening was cancelled." if isinstance(error, Cancelled) else str(error)
            self._model.set_empty(f"{reason}\n\nChoose File > Open, or drop a file here.")
        self.open_failed.emit(error)

    def _take(self, source: Source, capture: Capture) -> None:
        annotations, file = capture.annotations, self._recovery_file(source)
        given_up = self._kept and file == self._recovery_file(self.source)
        recovered = None if given_up else recovery.recover(file)
        self._become(source, replace(annotations, frame=0, selection=None))
        if recovered:
            annotations = replace(recovered, frame=annotations.frame, selection=annotations.selection)
        self._model.open(capture.with_annotations(annotations))
        self.opened.emit(self.unsaved)

    def _become(self, source: Source, saved: Annotations) -> None:
        self._write_recovery(None)
        self.source, self._saved = source, saved
        if source.path is not None:
            self._model.settings.add_recent_file(source.path)
        self.changed.emit()

    def _recovery_file(self, source: Source) -> Path:
        return recovery.recovery_file(self._model.settings.folder, source.path)

    def _keep_notes(self, change: Change) -> None:
        if change & Change.NOTES:
            self._write_recovery(self._model.written if self.unsaved else None)
            self.changed.emit()

    def _write_recovery(self, notes: Annotations | None) -> None:
        if notes is None and not self._kept:
            return
        file, self._kept = self._recovery_file(self.source), notes is not None
        self._model.worker.submit(
            file,
            lambda progress: recovery.forget(file) if notes is None else recovery.keep(file, notes),
            lambda _: None,
            lane=Lane.NOTES,
            failed=lambda error: self.said.emit(f"Unsaved notes would not outlive a crash: {error}"),
        )
