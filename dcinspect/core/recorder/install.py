"""Joins the recorder's files, and writes them into a game's tree without losing anyone's edits."""

from __future__ import annotations

import hashlib
import re
from pathlib import Path

from dcinspect.core.errors import InputError
from dcinspect.core.files import atomic_write
from dcinspect.core.recorder import tables
from dcinspect.core.recorder.wrappers import wrappers
from dcinspect.core.resources import RESOURCES

CHECKSUMS = "dctrace.sha256"
"""What was last written, by which a file of an older release is told from one that was edited."""

_FOLDER = RESOURCES / "recorder"
# Each part uses only those before it.
_PARTS = "transport blocks items calls waiting session nesting arrays textures checks kos raylib models"
_WRAPPED = re.compile(r"^\w*WRAPPER\([^,]+, (\w+),", re.MULTILINE)


def _resource(name: str) -> str:
    return (_FOLDER / name).read_text(encoding="utf-8").rstrip()


def _source() -> str:
    parts = "\n\n".join(_resource(f"parts/{name}.c") for name in _PARTS.split())
    body = [
        tables.file_constants(),
        tables.opcodes(),
        tables.vector_lengths(),
        parts,
        "/* The wrappers that follow a pattern. */",
        *wrappers(set(_WRAPPED.findall(parts))),
    ]
    return "\n\n".join([_resource("parts/platform.c"), tables.enums_used_by("\n".join(body)), *body])


def _linker_flags(source: str) -> str:
    """A MinGW program calls a DLL's function through its `__imp_` pointer, so that is wrapped too."""
    return "\n".join(["--gc-sections", *(f"--wrap={name} --wrap=__imp_{name}" for name in _WRAPPED.findall(source))])


def recorder_files() -> dict[str, bytes]:
    source = _source()
    texts = {
        "dctrace.c": source,
        "dctrace.h": _resource("dctrace.h").replace("/* @KOS_ENUMS@ */", tables.kos_enums()),
        "dctrace.ldflags": _linker_flags(source),
        "dctrace.mk": _resource("dctrace.mk"),
        "dctrace.cmake": _resource("dctrace.cmake"),
    }
    return {name: f"{text}\n".encode() for name, text in texts.items()}


def _checksum_line(name: str, content: bytes) -> bytes:
    """Git may have given a file CRLF line ends, which is no edit."""
    digest = hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()
    return f"{digest}  {name}".encode()


def install(folder: Path, force: bool = False) -> list[Path]:
    """Write the recorder's files, and return those that changed. An edited one is refused, unless `force`."""
    files = recorder_files()
    lines = [_checksum_line(name, content) for name, content in files.items()]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        present = {name: (folder / name).read_bytes() for name in (*files, CHECKSUMS) if (folder / name).is_file()}
    except OSError as error:
        raise InputError(f"cannot write: {error.strerror or error}", folder) from error
    ours = {*lines, *present.get(CHECKSUMS, b"").splitlines()}
    edited = [name for name in files if name in present and _checksum_line(name, present[name]) not in ours]
    if edited and not force:
        raise InputError(
            f"nothing was written, to keep your changes to {', '.join(edited)}; --force replaces them", folder
        )
    files[CHECKSUMS] = b"\n".join(lines) + b"\n"
    changed = [name for name, content in files.items() if present.get(name) != content]
    for name in changed:
        with atomic_write(folder / name) as file:
            file.write(files[name])
    return [folder / name for name in changed]
