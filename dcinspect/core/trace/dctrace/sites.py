"""A recording's call sites and source files, looked up in its program only when someone asks for them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from dcinspect.core.trace.trace import Site

if TYPE_CHECKING:
    from dcinspect.core.trace.dctrace.program import Program


class Sites(Sequence[Site]):
    """Without a program, a site is only the address that it had in the run."""

    def __init__(self, distances: Sequence[int], anchor: int, program: Program | None) -> None:
        self._distances, self._anchor, self.program = distances, anchor, program
        self._found: dict[int, Site] = {}

    def __len__(self) -> int:
        return len(self._distances)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[at] for at in range(len(self))[index]]
        distance = self._distances[index]
        if self.program is None:
            return Site(address=(self._anchor + distance) & 0xFFFFFFFF)
        if distance not in self._found:
            self._found[distance] = self.program.site(distance)
        return self._found[distance]


class Sources(Mapping[str, str]):
    def __init__(self, sites: Sites) -> None:
        self._sites = sites

    @cached_property
    def _all(self) -> dict[str, str]:
        program = self._sites.program
        return {site.file: text for site in self._sites if (text := program.source(site.file))} if program else {}

    def __getitem__(self, file: str) -> str:
        known = self._sites.program.source(file) if self._sites.program else None
        return known or self._all[file]

    def __iter__(self) -> Iterator[str]:
        return iter(self._all)

    def __len__(self) -> int:
        return len(self._all)
