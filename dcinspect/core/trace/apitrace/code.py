"""Code: what lies between the recorded calls and the trace, and what display lists store.

It is a stream of 32-bit words. An instruction is an opcode, a site and the argument words. Its opcodes are those of
the call table, and the ones here, which `machine.py` carries out.
"""

from __future__ import annotations

from array import array

import numpy as np

from dcinspect.core import gl
from dcinspect.core.jit import i64, inner
from dcinspect.core.trace import op
from dcinspect.core.trace.apitrace.lacks import Lacks
from dcinspect.core.trace.builder import TraceBuilder
from dcinspect.core.trace.table import CALLS, Kind

SITE, ARGUMENTS = 1, 2
"""Offsets in an instruction."""

_KINDS = [[parameter.kind for parameter in spec.parameters for _ in range(max(1, parameter.length))] for spec in CALLS]
_SIZES = [ARGUMENTS + spec.words for spec in CALLS]


def _instruction(argument_count: int) -> int:
    _KINDS.append([Kind.UINT] * argument_count)
    _SIZES.append(ARGUMENTS + argument_count)
    return len(_SIZES) - 1


NEW_LIST = _instruction(2)  # name, mode
END_LIST = _instruction(0)
DELETE_LISTS = _instruction(2)  # first name, count
CALL_LIST = _instruction(1)  # name
CALL_LIST_FROM_BASE = _instruction(1)  # name less the list base
LIST_BASE = _instruction(1)
PUSH_ATTRIB = _instruction(1)  # mask
POP_ATTRIB = _instruction(0)
NEW_TEXTURE = _instruction(1)  # the program's name for it
DELETE_TEXTURE = _instruction(1)
BORROW_ARRAYS = _instruction(1)  # the bits of the arrays that a draw in a display list was compiled with
RETURN_ARRAYS = _instruction(0)
WINDOW = _instruction(4)  # x, y, width, height
LACK = _instruction(2)  # a name among `Lacks`, an enumerant or 0

SIZES = np.array(_SIZES, np.int64)
"""The words of each instruction."""
LONGEST = int(SIZES.max())

NO_MORE, INTEGER, BYTE, FLOAT, DOUBLE = range(5)
_ENCODINGS = {Kind.UBYTE: BYTE, Kind.FLOAT: FLOAT, Kind.DOUBLE: DOUBLE}
ENCODINGS = np.array(
    [[_ENCODINGS.get(kind, INTEGER) for kind in kinds] + [NO_MORE] * (LONGEST - len(kinds)) for kinds in _KINDS],
    np.uint8,
)
"""How each of an instruction's values is stored, for those that take only numbers."""

NEVER_COMPILED = np.isin(
    np.arange(len(SIZES)),
    (
        *(NEW_LIST, END_LIST, DELETE_LISTS, NEW_TEXTURE, DELETE_TEXTURE, WINDOW, op.push, op.pop),
        *(op.glEnableClientState, op.glDisableClientState, op.glFlush, op.glFinish, op.glKosSwapBuffers),
    ),
)
"""The instructions that act at once, even between glNewList and glEndList."""

ARRAYS = (gl.VERTEX_ARRAY, gl.TEXTURE_COORD_ARRAY, gl.NORMAL_ARRAY, gl.COLOR_ARRAY)
"""The client arrays that GLdc has."""


@inner
def array_bit(array: int) -> int:
    return 1 << array - gl.VERTEX_ARRAY


@inner
def leading_words(source: np.ndarray, at: int) -> tuple[int, int, int, int]:
    """An instruction's opcode and first three argument words, or 0 for those that it lacks."""
    opcode = i64(source[at])
    count, at = SIZES[opcode] - ARGUMENTS, at + ARGUMENTS
    first, second = i64(source[at]) if count > 0 else 0, i64(source[at + 1]) if count > 1 else 0
    return opcode, first, second, i64(source[at + 2]) if count > 2 else 0


class Writer:
    """Collects the code for the calls that Python handles, without sites, which `encode` fills in."""

    def __init__(self, builder: TraceBuilder, lacks: Lacks) -> None:
        self.builder, self.lacks = builder, lacks
        self.words = array("q")

    def emit(self, opcode: int, *words: int) -> None:
        self.words.extend((opcode, 0, *words))

    def lack(self, name: str, enumerant: int = 0) -> None:
        self.emit(LACK, self.lacks.number(name), enumerant)

    def store(self, data: bytes | None) -> tuple[int, int]:
        """The two words of a pointer to some bytes."""
        return (0, 0) if data is None else self.builder.blob(data)
