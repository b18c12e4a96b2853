"""A triangle of a pass with all that led to it, its vertices, and its header."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from dcinspect.core.annotations import Selection
from dcinspect.core.frame.log_rows import Flush, Submission
from dcinspect.core.frame.rows import Rows
from dcinspect.core.frame.texture import Texture
from dcinspect.core.pvr2 import header
from dcinspect.core.trace.call import Call

if TYPE_CHECKING:
    from dcinspect.core.frame.render_pass import RenderPass


class Vertex(NamedTuple):
    """As the tile accelerator got it: in pixels, with 1/w as its depth."""

    x: float
    y: float
    depth: float
    u: float
    v: float
    color: tuple[int, int, int, int]
    clipped: bool
    """Near clipping made it, on an edge from the vertex of `call`."""
    call: Call
    record: int


class HeaderField(NamedTuple):
    name: str
    word: int
    value: int
    text: str
    meaning: str
    changed: bool
    """It differs from the header before it in its list."""


@dataclass(frozen=True)
class Header:
    render_pass: RenderPass = field(repr=False)
    record: int

    @property
    def words(self) -> tuple[int, ...]:
        return tuple(self.render_pass.ta[self.record, : header.TEXTURE + 1].tolist())

    @property
    def previous(self) -> Header | None:
        records = self.render_pass.header_records
        position = int(np.searchsorted(records, self.record))
        before = Header(self.render_pass, int(records[position - 1])) if position else None
        return before if before and before["list"] == self["list"] else None

    def value(self, name: str) -> int:
        part = header.BY_NAME[name]
        return header.get(part, self.words[part.word])

    def __getitem__(self, name: str) -> str:
        return header.value_name(header.BY_NAME[name], self.value(name))

    @property
    def fields(self) -> list[HeaderField]:
        words, previous = self.words, self.previous
        before, fields = previous.words if previous else words, []
        for part in header.fields_in_use(words):
            value, (name, meaning, _) = header.get(part, words[part.word]), header.TEXT[part]
            changed = value != header.get(part, before[part.word])
            fields.append(HeaderField(name, part.word, value, header.value_name(part, value), meaning, changed))
        return fields

    def __repr__(self) -> str:
        return f"<header {' '.join(f'{word:08X}' for word in self.words)}>"


@dataclass(frozen=True)
class Primitive:
    """A triangle, and the strip that it is part of: a quad, a line, or a longer one."""

    render_pass: RenderPass = field(repr=False)
    triangle: int

    @property
    def strip(self) -> int:
        return int(self.render_pass.scene.triangles[self.triangle]["strip"])

    @property
    def _strip_row(self) -> np.record:
        return self.render_pass.scene.strips[self.strip]

    @property
    def submission(self) -> Submission:
        last = self.render_pass.scene.triangles[self.triangle]["records"].max()
        return self.render_pass.frame.submissions[self.render_pass.record_submission[last]]

    @property
    def list(self) -> str:
        return header.LIST_NAMES.get(int(self._strip_row["list"])) or self.submission.list

    @property
    def header(self) -> Header | None:
        """The header in effect. A malformed stream can have vertices before any."""
        record = int(self._strip_row["header"])
        return Header(self.render_pass, record) if record >= 0 else None

    @property
    def flush(self) -> Flush | None:
        return self.submission.flush

    @property
    def call(self) -> Call:
        """The call that made the strip's first vertex."""
        return self.render_pass.frame.call(self.render_pass.strip_calls[self.strip])

    @property
    def texture(self) -> Texture | None:
        return self.render_pass.texture_of(self.header)

    def _vertices(self, records: np.ndarray) -> Rows[Vertex]:
        return Rows(records, lambda index: self.render_pass.vertex(int(records[index])))

    @property
    def vertices(self) -> Rows[Vertex]:
        records = np.arange(self._strip_row["first"], self._strip_row["last"] + 1)
        return self._vertices(records[self.render_pass.is_vertex[records]])

    @property
    def corners(self) -> Rows[Vertex]:
        return self._vertices(self.render_pass.scene.triangles[self.triangle]["records"])

    @property
    def selection(self) -> Selection:
        call, frame = self.call.index, self.render_pass.frame
        ordinal = np.count_nonzero(self.render_pass.triangle_calls[: self.triangle] == call)
        return Selection(call - frame.first_call, int(ordinal))

    def __repr__(self) -> str:
        return f"<{self.list} triangle {self.triangle}, drawn by {self.call.helper or self.call.name}>"
