"""Finding and reading a model's files: within a size limit, and those that it names only from its own folder."""

from __future__ import annotations

import os
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote

from dcinspect.core.cache import MIB
from dcinspect.core.errors import InputError
from dcinspect.core.files import open_input

MAX_FILE_BYTES = 256 * MIB
MODEL_SUFFIXES = (".glb", ".gltf")
SIDECAR_SUFFIX = ".dcmesh"


def sidecar_path(model: Path) -> Path:
    """Where the fork's LoadModel looks for a model's sidecar."""
    return model.with_suffix(SIDECAR_SUFFIX)


def model_beside(sidecar: Path) -> Path:
    for suffix in (*MODEL_SUFFIXES, *map(str.upper, MODEL_SUFFIXES)):
        if sidecar.with_suffix(suffix).is_file():
            return sidecar.with_suffix(suffix)
    raise InputError(f"there is no {' or '.join(MODEL_SUFFIXES)} of that name beside it; name its model too", sidecar)


def files_under(path: Path, suffixes: tuple[str, ...]) -> list[Path]:
    """A file itself, or the files with those suffixes anywhere under a folder, hidden ones aside."""
    if not path.is_dir():
        return [path]
    found = [file for file in path.rglob("[!.]*") if file.suffix.lower() in suffixes and file.is_file()]
    if not found:
        raise InputError(f"the folder has no {' or '.join(suffixes)} file", path)
    return sorted(found)


def read_file(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    with open_input(path) as file:
        if os.fstat(file.fileno()).st_size > limit:
            raise InputError(f"it takes the model past the limit of {MAX_FILE_BYTES // MIB} MiB", path)
        return file.read()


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
