"""The main window, which joins the model, the document, the menus and the panes."""

from __future__ import annotations

from importlib import metadata
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QKeyEvent
from PySide6.QtWidgets import QApplication, QDialog, QMainWindow, QVBoxLayout, QWidget

from dcinspect.core.files import atomic_write
from dcinspect.core.progress import Progress
from dcinspect.ui import dialogs, theme
from dcinspect.ui.actions import ACTIONS, OTHER_KEYS
from dcinspect.ui.document import Document
from dcinspect.ui.edit_controls import EditBanner
from dcinspect.ui.layout import Panes
from dcinspect.ui.menus import Menus, key_text
from dcinspect.ui.model import Change, ViewModel
from dcinspect.ui.notices import HINT, Notices, about_example, about_trace
from dcinspect.ui.playback import Playback
from dcinspect.ui.settings import Settings
from dcinspect.ui.source import Source
from dcinspect.ui.status import Status
from dcinspect.ui.toolbar import Toolbar
from dcinspect.ui.watcher import Watcher
from dcinspect.ui.widgets.report import Report, ReportView, Span
from dcinspect.ui.worker import Lane, Worker

SIZE = (1366, 768)
_RECOVERED = "Notes, bookmarks and edits that were not saved last time are back."


class Window(QMainWindow):
    def __init__(self, settings: Settings | None = None) -> None:
        super().__init__()
        settings = settings or Settings()
        theme.apply_theme(settings.text("theme"))
        self.worker = Worker(self)
        self.model: ViewModel = ViewModel(self.worker, settings, self)
        self.document: Document = Document(self.model, self)
        self.watcher: Watcher = Watcher(self.model, self.document)
        self.playback: Playback = Playback(self.model)
        self.panes: Panes = Panes(self, self.model)
        self.menus = Menus(self)
        self.toolbar: Toolbar = Toolbar(self.model, self.menus.actions)
        self.status = Status(self.model)
        self.notices = Notices()
        self.edit_banner = EditBanner(self.model)
        self._may_close = self._closed = False
        self._arrange()
        self._connect()
        self._show_document()
        self.menus.update_icons()

    def _arrange(self) -> None:
        self.setWindowIcon(QIcon(str(theme.ICONS / "dcinspect.svg")))
        self.setAcceptDrops(True)
        self.addToolBar(self.toolbar)
        self.setStatusBar(self.status)
        middle = QWidget()
        column = QVBoxLayout(middle)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.panes.center, 1)
        column.addWidget(self.edit_banner)
        column.addWidget(self.notices)
        self.setCentralWidget(middle)
        if not self.restoreGeometry(self.model.settings.state("geometry")):
            self.resize(*SIZE)
            if QApplication.platformName() != "offscreen":
                room = self.screen().availableSize()
                self.resize(self.size().expandedTo(room * 0.85).boundedTo(room))
        self.panes.start()
        self.panes.focus("Frame")

    def _connect(self) -> None:
        self.model.changed.connect(self._follow)
        self.model.png_wanted.connect(self._save_png)
        self.worker.refused.connect(self._refuse)
        self.worker.crashed.connect(self.report_crash)
        self.document.changed.connect(self._show_document)
        self.document.opened.connect(self._greet)
        self.document.open_failed.connect(self.worker.refuse)
        self.model.editor.said.connect(self.status.say)
        self.document.said.connect(self.status.say)
        self.watcher.reloaded.connect(self._note_reload)
        self.playback.toggled.connect(self.menus.update)
        self.playback.toggled.connect(self.menus.update_icons)
        self.notices.dismissed.connect(self._dismissed)
        self.toolbar.number.lineEdit().returnPressed.connect(self._focus_picture, Qt.ConnectionType.QueuedConnection)
        QApplication.styleHints().colorSchemeChanged.connect(self._retheme, Qt.ConnectionType.QueuedConnection)

    @property
    def idle(self) -> bool:
        """Nothing is being computed, and every pane that shows is up to date."""
        return self.worker.idle and self.panes.settled and not self.model.survey.resting

    def choose_file(self) -> None:
        recent = self.model.settings.recent_files()
        if path := dialogs.ask_open_path(self, recent[0].parent if recent else Path.cwd()):
            self.document.open(Source(path))

    def choose_elf(self) -> None:
        if path := dialogs.ask_elf_path(self, self.document.suggested_path().parent):
            self.watcher.use_elf(path)

    def save_picture(self) -> None:
        if (shown := self.model.shown) is not None:
            self._save_png(shown.image, f"-{shown.frame.number}")

    def _save_png(self, pixels: np.ndarray, name_end: str) -> None:
        suggested = self.document.suggested_path(name_end).with_suffix(".png")
        if not (path := dialogs.ask_save_path(self, "Save the picture", suggested, "PNG picture")):
            return

        def work(progress: Progress) -> None:
            with atomic_write(path) as file:
                Image.fromarray(pixels).save(file, "PNG")

        self.worker.submit(("picture", path), work, lambda _: self.status.say(f"Saved {path}"), lane=Lane.FILE)

    def set_theme(self, name: str) -> None:
        self.model.settings.set("theme", name)
        self._retheme()

    def show_keys(self) -> None:
        report = Report()
        keys = [(key_text(action), self.menus.actions[action.name].iconText()) for action in ACTIONS if action.keys]
        report.table([Span(key, bold=True), text] for key, text in (*OTHER_KEYS, *keys))
        dialog, view = QDialog(self), ReportView("Keys and mouse")
        view.set_report(report)
        QVBoxLayout(dialog).addWidget(view)
        dialog.setWindowTitle("Keys and mouse")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.resize(480, 640)
        dialog.show()

    def show_about(self) -> None:
        version = next((each.version for each in metadata.distributions(name="dcinspect")), "")
        text = "A frame debugger for Dreamcast homebrew. It replays a model of rlgl, GLdc and the PowerVR2."
        dialogs.tell(self, "About dcinspect", f"dcinspect {version}\n\n{text}", dialogs.Icon.Information)

    def report_crash(self, error: BaseException) -> None:
        self.playback.set_playing(False)
        dialogs.tell_crash(self, error)

    def _refuse(self, error: Exception) -> None:
        dialogs.tell(self, "dcinspect", str(error))

    def _retheme(self) -> None:
        theme.apply_theme(self.model.settings.text("theme"))
        self.menus.update_icons()
        self.model.changed.emit(Change.THEME)

    def _focus_picture(self) -> None:
        self.panes.focus("Frame")

    def _follow(self, change: Change) -> None:
        if change & (Change.CAPTURE | Change.OPTIONS | Change.NOTES):
            self.menus.update()
        elif change & Change.CURSOR:
            self.menus.actions["bookmark"].setChecked(self.model.number in self.model.bookmarks)
        if change & Change.SELECTION and self.model.pixel and "hint" in self.notices.texts:
            self.notices.post("hint", "")
            self._dismissed("hint")

    def _dismissed(self, key: str) -> None:
        if key == "hint":
            self.model.settings.set("hint", "seen")

    def _show_document(self) -> None:
        name = "Demo" if self.document.source.path is None else self.document.source.name
        title = f"{name}{' •' if self.document.unsaved else ''} - dcinspect" if self.model.capture else "dcinspect"
        self.setWindowTitle(title.replace("[*]", "[*][*]"))
        self.menus.update()

    def _greet(self, recovered: bool) -> None:
        self.playback.set_playing(False)
        self._note_reload("")
        self.notices.post("notes", _RECOVERED if recovered else "")
        self.notices.post("example", about_example(self.document.source.path))
        self.notices.post("hint", "" if self.model.settings.text("hint") or self.model.selection else HINT)

    def _note_reload(self, problem: str) -> None:
        self.notices.post("reload", problem)
        if self.model.capture is not None:
            self.notices.post("trace", about_trace(self.model.capture.trace.info))
        self.menus.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
        elif self.status.busy.isVisible():
            self.worker.cancel()
        else:
            self._focus_picture()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if path := next((Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()), None):
            event.acceptProposedAction()
            # A question asked during the drop would hold the other program's drag until it was answered.
            QTimer.singleShot(0, self, lambda: self.document.open(Source(path)))

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.document.saves_running:
            event.ignore()
            self.document.after_saving(self._close_soon)
        elif self.document.unsaved and not self._may_close:
            event.ignore()
            self.document.settle_notes(self._close_for_good)
        else:
            self.shut_down()
            self.document.forget_notes()

    def _close_soon(self) -> None:
        QTimer.singleShot(0, self, self.close)

    def _close_for_good(self) -> None:
        self._may_close = True
        self._close_soon()

    def shut_down(self) -> None:
        """Stop every timer and thread, and remember the layout. Unsaved notes stay where they can be recovered."""
        if self._closed:
            return
        self._closed = True
        self.model.settings.set("geometry", self.saveGeometry())
        self.panes.stop()
        self.playback.set_playing(False)
        self.watcher.set_enabled(False)
        self.model.survey.stop()
        self.worker.stop()
        self.status.timer.stop()
        self.model.settings.sync()
