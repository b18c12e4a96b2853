"""What the window remembers between runs. It is an INI file in the user's folder."""

from __future__ import annotations

import json
from pathlib import Path

import platformdirs
from PySide6.QtCore import QByteArray, QSettings

_RECENT_FILES = 10


class Settings:
    """A value that is missing or damaged reads as its default."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or platformdirs.user_config_path("dcinspect", appauthor=False)
        self._store = QSettings(str(self.folder / "window.ini"), QSettings.Format.IniFormat)

    def text(self, key: str, default: str = "") -> str:
        value = self._store.value(key)
        return value if isinstance(value, str) else default

    def state(self, key: str) -> QByteArray:
        return QByteArray.fromBase64(self.text(key).encode())

    def texts(self, key: str) -> list[str]:
        try:
            values = json.loads(self.text(key))
        except ValueError:
            return []
        return [value for value in values if isinstance(value, str)] if isinstance(values, list) else []

    def set(self, key: str, value: str | list[str] | QByteArray) -> None:
        if isinstance(value, QByteArray):
            value = bytes(value.toBase64().data()).decode()
        self._store.setValue(key, value if isinstance(value, str) else json.dumps(value))

    def recent_files(self) -> list[Path]:
        return [Path(name) for name in self.texts("recent")]

    def add_recent_file(self, path: Path) -> None:
        others = [name for name in self.texts("recent") if name != str(path)]
        self.set("recent", [str(path), *others][:_RECENT_FILES])

    def sync(self) -> None:
        self._store.sync()
