"""Reading a model's files: within a size limit, and those that the model names only from its own folder."""

from __future__ import annotations

import os
import stat
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote

from dcinspect.core.cache import MIB
from dcinspect.core.errors import InputError

MAX_FILE_BYTES = 256 * MIB


def read_file(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise InputError("cannot read: it is not a regular file", path)
        if status.st_size > limit:
            raise InputError(f"it takes the model past the limit of {MAX_FILE_BYTES // MIB} MiB", path)
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read: {error.strerror or error}", path) from None


def file_beside(model: Path, uri: str) -> Path:
    """The file that a model's relative URI names. It must lie in or under the model's folder, links followed."""
    name = unquote(uri).replace("\\", "/")
    # A drive, a share or a scheme is refused before the system sees it: on Windows, resolving a share connects to it.
    if not (PureWindowsPath(name).anchor or ":" in name or "\0" in name):
        folder = Path(os.path.realpath(model.parent))
        target = Path(os.path.realpath(folder / name))
        if target.is_relative_to(folder):
            return target
    raise InputError(f"{uri[:120]!r} is outside the model's folder, and files load only from there; copy it in")
