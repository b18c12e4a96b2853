"""The ELF of a recorded program: its symbols, and the file, line and function of a call site.

A trace names its program, and the program its sources, and either may be a stranger's. So an ELF counts only if its
code is the code at every recorded site, and a source is read only if it is plainly C or C++.
"""

from __future__ import annotations

import io
import os
import re
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path, PurePosixPath

import numpy as np
from elftools.elf.elffile import ELFFile

from dcinspect.core.cache import MIB
from dcinspect.core.errors import InputError
from dcinspect.core.files import open_input
from dcinspect.core.trace.dctrace.layout import ANCHOR
from dcinspect.core.trace.dctrace.lines import LineFinder
from dcinspect.core.trace.trace import Site

MAX_PROGRAM_BYTES = 512 * MIB
MAX_SOURCE_BYTES = 4 * MIB
SOURCE_EXTENSIONS = (".c", ".h", ".cc", ".cpp", ".cxx", ".c++", ".hh", ".hpp", ".hxx", ".inl")
_MAX_NEIGHBOURS = 16
_CLOCK_SLACK_SECONDS = 2
_LIBRARY_FUNCTIONS = ("rlGetVersion", "glKosSwapBuffers", "glClear")
_FUNCTION = 2
_NAME = re.compile(rb"[^\0]{0,300}")
_SYMBOL = {
    32: np.dtype([("name", "<u4"), ("address", "<u4"), ("size", "<u4"), ("info", "u1"), ("rest", "V3")]),
    64: np.dtype([("name", "<u4"), ("info", "u1"), ("rest", "V3"), ("address", "<u8"), ("size", "<u8")]),
}


class Program:
    """Any thread may ask. The file is held in memory, so that a rebuild does not change the answers."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with open_input(path) as file:
            if file.read(4) != b"\x7fELF":
                raise InputError("it is not an ELF file")
            status = os.fstat(file.fileno())
            if status.st_size > MAX_PROGRAM_BYTES:
                raise InputError(f"it is larger than {MAX_PROGRAM_BYTES // MIB} MiB, which is the limit")
            file.seek(0)
            self._bytes, self._built = file.read(), status.st_mtime
            try:
                self._read_headers()
            except InputError:
                raise
            except Exception as error:  # pyelftools raises many kinds on a damaged file.
                raise InputError(f"it is a damaged ELF file ({error})") from None
        self._lock = threading.Lock()
        self._sources: dict[str, str | None] = {}

    def _read_headers(self) -> None:
        elf = ELFFile(io.BytesIO(self._bytes))
        sections = list(elf.iter_sections())
        if sum(section.data_size for section in sections if section["sh_type"] != "SHT_NOBITS") > MAX_PROGRAM_BYTES:
            raise InputError(f"its sections expand past {MAX_PROGRAM_BYTES // MIB} MiB, which is the limit")
        table = next((section for section in sections if section["sh_type"] == "SHT_SYMTAB"), None)
        if table is None:
            raise InputError("it has no symbols: give the ELF from before `strip`")
        self._symbols = np.frombuffer(table.data(), _SYMBOL[elf.elfclass])
        self._names = sections[table["sh_link"]].data()
        anchors = self._addresses(ANCHOR)
        if not anchors:
            raise InputError("it was not linked with the recorder")
        self._anchor = anchors[0]
        self._segments = [(s["p_vaddr"], s["p_filesz"], s["p_offset"]) for s in elf.iter_segments("PT_LOAD")]
        # An SH4 returns to the instruction after the one that follows the call, which may be of another line.
        self._call_distance = 4 if elf["e_machine"] == "EM_SH" else 1
        self.has_lines = any(section.name == ".debug_line" for section in sections)
        self._lines = LineFinder(elf)

    def _addresses(self, name: str) -> list[int]:
        named = np.isin(self._symbols["name"], self._name_starts(name.encode() + b"\0"))
        return self._symbols["address"][named][:1].tolist()

    @cached_property
    def joins_libraries(self) -> bool:
        """Link-time optimisation has covered raylib or GL, and so may have inlined calls past their wrappers."""
        addresses = [address for name in _LIBRARY_FUNCTIONS for address in self._addresses(name)]
        with self._lock:
            return any(map(self._lines.is_link_time_code, filter(None, addresses)))

    def _name_starts(self, prefix: bytes) -> list[int]:
        """Where names begin so, with or without the underscore that KOS's toolchain puts first."""
        starts = [match.start() for match in re.finditer(re.escape(prefix), self._names)]
        return starts + [start - 1 for start in starts if self._names[start - 1 : start] == b"_"]

    def _name(self, start: int) -> str:
        match = _NAME.match(self._names, start)
        name = match[0].decode(errors="replace") if match else ""
        return name.removeprefix("_") if self._underscored else name

    @cached_property
    def _underscored(self) -> bool:
        return b"\0_" + ANCHOR.encode() + b"\0" in self._names

    @cached_property
    def sh4zam_symbols(self) -> tuple[str, ...]:
        starts = np.intersect1d(self._symbols["name"], self._name_starts(b"shz_"))
        return tuple(sorted({self._name(start) for start in starts.tolist()}))

    def contains(self, text: bytes) -> bool:
        return text in self._bytes

    def made(self, sites: Iterable[tuple[int, bytes]]) -> bool:
        """Whether this is the build that was recorded."""
        return all(self._code(self._anchor + distance - len(code), len(code)) == code for distance, code in sites)

    def _code(self, address: int, size: int) -> bytes:
        for start, length, offset in self._segments:
            if start <= address < start + length:
                first = offset + address - start
                return self._bytes[first : first + size]
        return b""

    @cached_property
    def _functions(self) -> np.ndarray:
        functions = self._symbols[(self._symbols["info"] & 0xF == _FUNCTION) & (self._symbols["size"] > 0)]
        return functions[np.argsort(functions["address"])]

    def site(self, distance: int) -> Site:
        address = max(self._anchor + distance, self._call_distance)
        call = address - self._call_distance
        before = self._functions[self._functions["address"] <= call][-1:]
        inside = len(before) and call - int(before["address"][0]) < int(before["size"][0])
        # GCC names its copies of a function draw.isra.0 and the like.
        function = self._name(int(before["name"][0])).partition(".")[0] if inside else ""
        with self._lock:
            file, line = self._lines.find(call)
            if file and file not in self._sources:
                self._sources[file] = self._read_source(file)
        return Site(file, line, function, address)

    def source(self, file: str) -> str | None:
        """The text of a file that a site has named, unless it is missing or newer than the program."""
        return self._sources.get(file)

    def _read_source(self, file: str) -> str | None:
        """A tree that was built elsewhere, as in a container, is looked for around the ELF."""
        parts = PurePosixPath(file).parts
        folder = self.path.absolute().parent
        moved = [base.joinpath(*parts[at:]) for at in range(1, len(parts)) for base in (folder, folder.parent)]
        for candidate in filter(_is_local, [Path(file), *moved]):
            with suppress(OSError, ValueError, RuntimeError):
                path = candidate.resolve()
                if path.suffix.lower() not in SOURCE_EXTENSIONS or not path.is_file():
                    continue
                status = path.stat()
                if status.st_size > MAX_SOURCE_BYTES or status.st_mtime > self._built + _CLOCK_SLACK_SECONDS:
                    return None
                text = path.read_text("utf-8-sig", "replace")
                return None if "\0" in text else text
        return None


def _is_local(path: Path) -> bool:
    """Even looking at \\\\host\\share sends a Windows user's credentials to that host."""
    return not str(path).replace("\\", "/").startswith(("//", "/??/"))


def _candidates(trace: Path, named: str, earlier: Path | None) -> Iterator[Path]:
    if earlier:
        yield earlier
    if named:
        yield from filter(_is_local, (Path(named), trace.parent / PurePosixPath(named).name))
    yield from sorted(islice(trace.parent.glob("*.[eE][lL][fF]"), _MAX_NEIGHBOURS))


def find_program(trace: Path, named: str, sites: Sequence[tuple[int, bytes]], earlier: Path | None) -> Program | None:
    """The recorded build: where an `earlier` run's was, where the trace says that it was, or beside the trace."""
    for path in _candidates(trace, named, earlier) if sites else ():
        with suppress(InputError, ValueError):
            program = Program(path)
            if program.made(sites):
                return program
    return None
