"""Reading a file with errors that name it, and writing one so that a crash or a full disk leaves the old one whole."""

from __future__ import annotations

import os
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from dcinspect.core.errors import InputError


@contextmanager
def open_input(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Yield a file to read. Failures, and `InputError`s from the block, are `InputError`s that name it."""
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            raise InputError("it is a folder" if os.path.isdir(path) else "it is not a regular file")
        with open(path, "rb") as file:
            yield file
    except OSError as error:
        raise InputError(f"cannot read: {error.strerror or error}", path) from error
    except InputError as error:
        raise error.at(path) from None


@contextmanager
def atomic_write(path: str | os.PathLike[str], release: Callable[[Path], None] | None = None) -> Iterator[BinaryIO]:
    """Yield a file that replaces `path` once the block ends without an error. Failures are `InputError`s.

    Where the system refuses to replace a file that is open, `release` is asked to close it.
    """
    target = Path(os.path.realpath(path))
    partial = target.parent / f".{target.name[:64]}.{secrets.token_hex(4)}.part"
    try:
        if target.exists() and not target.is_file():
            raise InputError("cannot write: it is not a regular file", path)
        if target.exists() and not os.access(target, os.W_OK):
            raise InputError("cannot write: it is read-only", path)
        try:
            with partial.open("xb") as file:
                with suppress(OSError):  # There is no old file, or the file system has no modes.
                    shutil.copymode(target, partial)
                yield file
                file.flush()
                os.fsync(file.fileno())
            try:
                partial.replace(target)
            except PermissionError:
                if release is None:
                    raise
                release(target)
                partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write: {error.strerror or error}", path) from error
