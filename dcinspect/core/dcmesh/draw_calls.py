"""The calls that DrawMesh makes: raylib's own on GL 1.1, and the fork's for a DCMesh submesh.

Each shape of draw is a template, made once, into which a draw's argument words are copied. The fork ends a routed
draw with a glBlendFunc of the factors already in force; it changes nothing, and is left out.
"""

from __future__ import annotations

import functools
import weakref
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dcinspect.core import gl
from dcinspect.core.dcmesh.sidecar import VERTEX, Submesh
from dcinspect.core.trace import op
from dcinspect.core.trace.table import BY_NAME
from dcinspect.core.trace.trace import Chunk

OWN_BLOB = 0x8000_0000
"""The blob that holds a draw's data where the trace does not: strip vertices, or mended colours."""
WORD = {parameter.name: parameter.offset for parameter in BY_NAME["DrawMesh"].parameters}
"""Where each of DrawMesh's arguments starts."""
NO_SITES = np.zeros(0, np.uint32)


class _Copied(NamedTuple):
    """An argument word that comes from the DrawMesh call."""

    word: int


_Line = tuple[int | _Copied, ...]
"""An opcode and its argument words."""


def _argument(name: str, words: int = 1) -> list[_Copied]:
    return [_Copied(WORD[name] + word) for word in range(words)]


@dataclass(frozen=True)
class _Template:
    ops: np.ndarray
    args: np.ndarray
    targets: np.ndarray
    sources: np.ndarray

    @classmethod
    def of(cls, lines: list[_Line]) -> _Template:
        words = [word for line in lines for word in line[1:]]
        copies = [(target, word.word) for target, word in enumerate(words) if isinstance(word, _Copied)]
        args = np.array([0 if isinstance(word, _Copied) else word for word in words], np.uint32)
        return cls(np.array([line[0] for line in lines], np.uint16), args, *np.array(copies).T.copy())

    def fill(self, words: np.ndarray) -> Chunk:
        args = self.args.copy()
        args[self.targets] = words[self.sources]
        return Chunk(self.ops, args, NO_SITES)


_BIND: _Line = (op.rlEnableTexture, *_argument("texture"))
_PLACE: list[_Line] = [
    (op.rlPushMatrix,),
    (op.rlMultMatrixf, *_argument("transform", 16)),
    (op.rlColor4ub, *_argument("color", 4)),
]
_ARRAYS = {
    "vertices": gl.VERTEX_ARRAY,
    "texcoords": gl.TEXTURE_COORD_ARRAY,
    "normals": gl.NORMAL_ARRAY,
    "colors": gl.COLOR_ARRAY,
}
_POINTERS = (*_ARRAYS, "indices")


def plain_draw(words: np.ndarray, own_colors: bool) -> Chunk:
    """The usual DrawMesh. With `own_colors`, the colours come from `OWN_BLOB`."""
    values = words.tolist()
    template = _plain_template(frozenset(name for name in _POINTERS if values[WORD[name]]), own_colors)
    words = words.copy()
    words[WORD["triangleCount"]] = 3 * values[WORD["triangleCount"]] & 0xFFFFFFFF
    return template.fill(words)


@functools.cache
def _plain_template(present: frozenset[str], own_colors: bool) -> _Template:
    """Its triangleCount word holds the number of indices."""
    lines: list[_Line] = [_BIND]
    lines += [(op.glEnableClientState, array) for name, array in _ARRAYS.items() if name in present]
    lines += _PLACE
    lines.append((op.glVertexPointer, 3, gl.FLOAT, 0, *_argument("vertices", 2)))
    lines.append((op.glTexCoordPointer, 2, gl.FLOAT, 0, *_argument("texcoords", 2)))
    if "colors" in present:
        # The Dreamcast port declares raylib's RGBA bytes as GL_BGRA, which swaps red and blue.
        colors: _Line = (OWN_BLOB, 0) if own_colors else tuple(_argument("colors", 2))
        lines.append((op.glColorPointer, gl.BGRA, gl.UNSIGNED_BYTE, 0, *colors))
    if "normals" in present:
        lines.append((op.glNormalPointer, gl.FLOAT, 0, *_argument("normals", 2)))
    if "indices" in present:
        lines.append((op.rlDrawVertexArrayElements, 0, *_argument("triangleCount"), *_argument("indices", 2)))
    else:
        lines.append((op.rlDrawVertexArray, 0, *_argument("vertexCount")))
    lines += [(op.rlPopMatrix,), *((op.glDisableClientState, array) for array in _ARRAYS.values())]
    return _Template.of([*lines, (op.rlDisableTexture,)])


_strip_templates: weakref.WeakKeyDictionary[Submesh, dict[tuple[bool, bool], _Template]] = weakref.WeakKeyDictionary()


def strip_draw(words: np.ndarray, submesh: Submesh, routed: bool, blending: bool) -> Chunk:
    """One glDrawArrays for each strip, whose vertices are in `OWN_BLOB`."""
    templates, shape = _strip_templates.setdefault(submesh, {}), (routed, routed and blending)
    if shape not in templates:
        templates[shape] = _strip_template(submesh, *shape)
    return templates[shape].fill(words)


def _strip_template(submesh: Submesh, routed: bool, unblend: bool) -> _Template:
    arrays, strips = (gl.VERTEX_ARRAY, gl.TEXTURE_COORD_ARRAY, gl.COLOR_ARRAY), submesh.strips
    position, uv, bgra = ((VERTEX.itemsize, OWN_BLOB, field[1]) for field in (VERTEX.fields or {}).values())
    before: list[_Line] = [
        (op.dcMeshStats, routed, not routed, len(strips), len(submesh.vertices)),
        *[(op.rlDisableColorBlend,)] * unblend,
        _BIND,
        *((op.glEnableClientState, array) for array in arrays),
        (op.glDisableClientState, gl.NORMAL_ARRAY),
        *_PLACE,
        (op.glVertexPointer, 3, gl.FLOAT, *position),
        (op.glTexCoordPointer, 2, gl.FLOAT, *uv),
        (op.glColorPointer, gl.BGRA, gl.UNSIGNED_BYTE, *bgra),
    ]
    after: list[_Line] = [
        (op.rlPopMatrix,),
        *((op.glDisableClientState, array) for array in reversed(arrays)),
        (op.rlDisableTexture,),
        *[(op.rlEnableColorBlend,)] * unblend,
    ]
    frame, split = _Template.of(before + after), sum(len(line) - 1 for line in before)
    draws = np.column_stack((np.full(len(strips), gl.TRIANGLE_STRIP, np.uint32), strips["first"], strips["count"]))
    ops = np.insert(frame.ops, len(before), np.full(len(strips), op.glDrawArrays))
    return _Template(ops, np.insert(frame.args, split, draws.ravel()), frame.targets, frame.sources)
