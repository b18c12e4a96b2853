"""The call table: each call's name, layer and parameters, and how they lie in a trace's argument words.

Readers, the interpreter, the call browser and the C recorder's wrappers all derive from it. An opcode is a position
in this table, so it may change between releases: files store names.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import Enum

import numpy as np

from dcinspect.core.trace import declarations


class Layer(Enum):
    GL = "gl"
    GLU = "glu"
    KOS = "glKos"
    RLGL = "rlgl"
    MODEL = "model"
    MARKER = "marker"


class Kind(Enum):
    """A parameter's type. Each element takes one 32-bit word, except where noted."""

    ENUM = "enum"
    MODE = "mode"  # a primitive mode
    FACTOR = "factor"  # a blend factor
    MASK = "mask"  # glClear's bits
    BOOL = "bool"
    UBYTE = "ubyte"
    INT = "int"
    UINT = "uint"
    FLOAT = "float"
    DOUBLE = "double"  # two words, the low one first
    POINTER = "pointer"  # two words: the blob's number (0 for NULL) and a byte offset
    IDS = "ids"  # a pointer to as many 32-bit ids as the parameter before it says
    TEXTURE = "texture"  # a texture's memory, as its id (0 for NULL)
    CONFIG = "config"  # eight words: CONFIG_FIELDS
    TEXT = "text"  # an index into the trace's strings


CONFIG_FIELDS = {
    "autosort_enabled": 0,
    "fsaa_enabled": 0,
    "internal_palette_format": 0x8056,
    "initial_op_capacity": 4096,
    "initial_tr_capacity": 4096,
    "initial_pt_capacity": 2048,
    "initial_immediate_capacity": 4096,
    "texture_twiddle": 1,
}
"""GLdcConfig's fields, with the values that glKosInit gives them."""

_WIDE = {Kind.DOUBLE: 2, Kind.POINTER: 2, Kind.IDS: 2, Kind.CONFIG: len(CONFIG_FIELDS)}
_PARAMETER = re.compile(r"(\w+) (\w+)(?:\[(\.\.)?(\d+)\])?")


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: Kind
    offset: int
    """Its first word among the call's."""
    length: int
    """The elements of an array, or 0 for a single value."""
    padded: bool
    """The call's `pname` decides how many elements count (`vector_length`); the rest are zero."""

    @property
    def words(self) -> int:
        return _WIDE.get(self.kind, 1) * max(1, self.length)


@dataclass(frozen=True)
class CallSpec:
    opcode: int
    name: str
    layer: Layer
    parameters: tuple[Parameter, ...]
    words: int


def _parse(opcode: int, layer: Layer, name: str, listed: str) -> CallSpec:
    parameters, offset = [], 0
    for kind, parameter, dots, length in _PARAMETER.findall(listed):
        parameters.append(Parameter(parameter, Kind(kind), offset, int(length or 0), bool(dots)))
        offset += parameters[-1].words
    return CallSpec(opcode, name, layer, tuple(parameters), offset)


_DECLARED = [
    (layer, name, listed)
    for layer in Layer
    for name, listed in re.findall(r"(\w+)\(([^)]*)\)", getattr(declarations, layer.name))
]
CALLS = tuple(_parse(opcode, *declared) for opcode, declared in enumerate(_DECLARED))
BY_NAME = {spec.name: spec for spec in CALLS}
WORDS = np.array([spec.words for spec in CALLS], np.uint8)
"""The argument words of each opcode."""
