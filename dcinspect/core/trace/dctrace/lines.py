"""Finds an address's file and line in DWARF. Only the line tables of the units that are asked about are decoded."""

from __future__ import annotations

import posixpath
import re
from bisect import bisect_right
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from elftools.elf.elffile import ELFFile

_ABSOLUTE = re.compile(r"/|[A-Za-z]:/")
_UNKNOWN = ("", 0)


class _Row(NamedTuple):
    start: int
    stop: int
    file: str
    line: int


def _join(*parts: bytes) -> str:
    """A path with forward slashes, whichever system the program was built on."""
    path = ""
    for part in (part.decode(errors="replace").replace("\\", "/") for part in parts):
        path = part if _ABSOLUTE.match(part) else posixpath.join(path, part)
    return posixpath.normpath(path)


def _file_names(unit: Any, table: Any) -> list[str]:
    """By the numbers that rows use. Before DWARF 5, files and folders are numbered from 1."""
    attribute = unit.get_top_DIE().attributes.get("DW_AT_comp_dir")
    base, from_one = attribute.value if attribute else b"", table["version"] < 5
    folders = [b""] * from_one + list(table["include_directory"])
    return [""] * from_one + [_join(base, folders[entry.dir_index], entry.name) for entry in table["file_entry"]]


class LineFinder:
    def __init__(self, elf: ELFFile) -> None:
        self._elf = elf
        self._rows: dict[int, list[_Row]] = {}

    @cached_property
    def _dwarf(self) -> Any:
        return self._elf.get_dwarf_info(relocate_dwarf_sections=False, follow_links=False)

    @cached_property
    def _ranges(self) -> list[Any]:
        """The linker leaves what it has discarded at address 0."""
        ranges = self._dwarf.get_aranges()
        return [entry for entry in ranges.entries if entry.begin_addr] if ranges else []

    @cached_property
    def _units_without_ranges(self) -> list[int]:
        """Clang lists none unless it is asked to."""
        listed = {entry.info_offset for entry in self._ranges}
        return [unit.cu_offset for unit in self._dwarf.iter_CUs() if unit.cu_offset not in listed]

    def find(self, address: int) -> tuple[str, int]:
        """An empty name and 0, if the program does not say."""
        try:
            for unit in self._units(address) or self._units_without_ranges:
                if unit not in self._rows:
                    self._rows[unit] = []  # So that a damaged table is tried once.
                    self._rows[unit] = self._decode(self._dwarf.get_CU_at(unit))
                rows = self._rows[unit]
                at = bisect_right(rows, address, key=lambda row: row.start)
                if at and address < rows[at - 1].stop:
                    return rows[at - 1].file, rows[at - 1].line
        except Exception:  # pyelftools raises many kinds on damaged or unfamiliar DWARF, and lines are only an aid.
            return _UNKNOWN
        return _UNKNOWN

    def is_link_time_code(self, address: int) -> bool:
        """GCC puts what -flto has compiled in units with no file's name."""
        with suppress(Exception):
            names = (
                self._dwarf.get_CU_at(unit).get_top_DIE().attributes["DW_AT_name"] for unit in self._units(address)
            )
            return any(name.value == b"<artificial>" for name in names)
        return False

    def _units(self, address: int) -> list[int]:
        return [entry.info_offset for entry in self._ranges if 0 <= address - entry.begin_addr < entry.length]

    def _decode(self, unit: Any) -> list[_Row]:
        table = self._dwarf.line_program_for_CU(unit)
        if table is None:
            return []
        files, rows = _file_names(unit, table), []
        previous, discarded = None, False
        for state in (entry.state for entry in table.get_entries() if entry.state):
            if previous is None:
                discarded = state.address == 0
            elif not discarded and previous.address < state.address and 0 < previous.line < 1 << 31:
                rows.append(_Row(previous.address, state.address, files[previous.file], previous.line))
            previous = None if state.end_sequence else state
        return sorted(rows)
