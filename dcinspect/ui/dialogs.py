"""The window's questions and messages. None of them reads markup."""

from __future__ import annotations

import platform
import traceback
from pathlib import Path

from PySide6.QtCore import Qt, qVersion
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QMessageBox,
    QSpinBox,
    QWidget,
)

from dcinspect.core.opening import FORMATS
from dcinspect.core.saving import CAPTURE_EXTENSION
from dcinspect.ui.text import plain_label, shorten

Button, Icon = QMessageBox.StandardButton, QMessageBox.Icon


def _box(parent: QWidget, icon: QMessageBox.Icon, title: str, text: str) -> QMessageBox:
    box = QMessageBox(parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    box.setIcon(icon)
    box.setWindowTitle(title)
    box.setText(shorten(text))
    box.finished.connect(box.deleteLater)
    return box


def tell(parent: QWidget, title: str, text: str, icon: QMessageBox.Icon = Icon.Warning) -> None:
    _box(parent, icon, title, text).open()


def tell_crash(parent: QWidget, error: BaseException) -> None:
    """One dialog at a time, since a fault in painting would repeat for ever."""
    if any(box.isVisible() for box in parent.findChildren(QMessageBox, "crash")):
        return
    versions = f"Python {platform.python_version()}, Qt {qVersion()}, {platform.platform()}"
    details = f"{''.join(traceback.format_exception(error))}\n{versions}"
    text = "dcinspect met an error of its own. Your capture and notes are still open, and you can save them."
    box = _box(parent, Icon.Critical, "Unexpected error", f"{text}\n\n{type(error).__name__}: {error}")
    box.setObjectName("crash")
    box.setDetailedText(details)
    box.setDefaultButton(box.addButton(Button.Close))
    copy = box.addButton("Copy Details", QMessageBox.ButtonRole.ActionRole)
    copy.clicked.connect(lambda: QApplication.clipboard().setText(details))
    box.open()


def ask_to_save(parent: QWidget, name: str) -> QMessageBox.StandardButton:
    box = _box(
        parent, Icon.Question, "Unsaved notes", f"The notes, bookmarks or edits of {name} are not saved. Save them?"
    )
    box.setStandardButtons(Button.Save | Button.Discard | Button.Cancel)
    box.setDefaultButton(Button.Save)
    return Button(box.exec())


def ask_to_run(parent: QWidget, script: Path) -> bool:
    warning = "It can do anything that you can, now and each time that it is saved. Run it only if you trust it."
    box = _box(parent, Icon.Warning, "Run this script?", f"{script} is a Python program.\n\n{warning}")
    run = box.addButton("Run", QMessageBox.ButtonRole.AcceptRole)
    box.setDefaultButton(box.addButton(Button.Cancel))
    box.exec()
    return box.clickedButton() is run


def ask_open_path(parent: QWidget, folder: Path) -> Path | None:
    patterns = {known.name: " ".join(f"*{extension}" for extension in known.extensions) for known in FORMATS}
    kinds = [f"{name[0].upper()}{name[1:]} ({pattern})" for name, pattern in patterns.items()]
    filters = [f"Anything that dcinspect opens ({' '.join(patterns.values())})", *kinds, "All files (*)"]
    name, _ = QFileDialog.getOpenFileName(parent, "Open", str(folder), ";;".join(filters))
    return Path(name) if name else None


def ask_elf_path(parent: QWidget, folder: Path) -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, "The program that was recorded", str(folder), "All files (*)")
    return Path(name) if name else None


def ask_save_path(parent: QWidget, title: str, suggested: Path, kind: str = "Capture") -> Path | None:
    """The dialog adds the suggested name's extension itself, so that it asks before replacing the right file."""
    extension = suggested.suffix or CAPTURE_EXTENSION
    dialog = QFileDialog(parent, title, str(suggested), f"{kind} (*{extension})")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(extension)
    chosen = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    return chosen


def ask_range(parent: QWidget, current: int, count: int) -> range | None:
    dialog = QDialog(parent)
    dialog.setWindowTitle("Save a range")
    first, last = (QSpinBox(maximum=count - 1, value=current) for _ in range(2))
    first.valueChanged.connect(last.setMinimum)
    last.setMinimum(current)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    form = QFormLayout(dialog)
    form.addRow("&First frame", first)
    form.addRow("&Last frame", last)
    form.addRow(plain_label("The capture also gets the earlier calls that these frames need.", wrap=True, dim=True))
    form.addRow(buttons)
    chosen = range(first.value(), last.value() + 1) if dialog.exec() else None
    dialog.deleteLater()
    return chosen
