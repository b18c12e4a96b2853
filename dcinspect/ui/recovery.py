"""Unsaved notes, bookmarks and edits, kept in the user's folder until saved or discarded, in case of a crash."""

from __future__ import annotations

import contextlib
import hashlib
import os
from pathlib import Path

import orjson

from dcinspect.core.annotations import Annotations
from dcinspect.core.errors import InputError
from dcinspect.core.files import atomic_write
from dcinspect.core.trace.builder import MAX_FRAMES
from dcinspect.core.trace.documents import check_version, expect, to_json
from dcinspect.core.trace.saved_state import annotations_from_json, annotations_to_json

_VERSION = 1


def recovery_file(folder: Path, source: Path | None) -> Path:
    """Where the notes of a file, or of the demo, are kept."""
    name = "demo" if source is None else hashlib.sha256(os.fsencode(os.path.realpath(source))).hexdigest()[:24]
    return folder / "unsaved" / f"{name}.json"


def keep(file: Path, annotations: Annotations) -> None:
    with contextlib.suppress(OSError):  # atomic_write says what is wrong.
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with atomic_write(file) as output:
        output.write(to_json({"version": _VERSION, "annotations": annotations_to_json(annotations)}))


def recover(file: Path) -> Annotations | None:
    try:
        kept = expect(orjson.loads(file.read_bytes()), dict, "the file")
        check_version(kept.get("version"), _VERSION, "notes file")
        return annotations_from_json(kept.get("annotations"), MAX_FRAMES)
    except (OSError, ValueError, InputError):
        return None


def forget(file: Path) -> None:
    with contextlib.suppress(OSError):
        file.unlink()
