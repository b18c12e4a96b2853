"""One pass over a chunk's opcodes that finds where each call's arguments are, and which of them name blobs."""

import numpy as np

from dcinspect.core.jit import kernel
from dcinspect.core.trace.table import CALLS, WORDS, Kind

_POINTER_WORDS = {
    spec.opcode: offsets
    for spec in CALLS
    if (offsets := [p.offset for p in spec.parameters if p.kind in (Kind.POINTER, Kind.IDS)])
}
"""For each opcode that has pointers, the argument words that hold their blob numbers."""
_POINTER_BITS = np.array([sum(1 << word for word in _POINTER_WORDS.get(spec.opcode, ())) for spec in CALLS])
_POINTER_COUNTS = np.array([len(_POINTER_WORDS.get(spec.opcode, ())) for spec in CALLS], np.uint8)
UNKNOWN_OPCODE = -1


@kernel
def find_starts(ops: np.ndarray, starts: np.ndarray) -> int:
    """Fill in `starts`, and return how many pointers there are, or UNKNOWN_OPCODE."""
    word = pointers = 0
    for call in range(len(ops)):
        if ops[call] >= len(WORDS):
            return UNKNOWN_OPCODE
        starts[call] = word
        word += WORDS[ops[call]]
        pointers += _POINTER_COUNTS[ops[call]]
    starts[len(ops)] = word
    return pointers


@kernel
def renumber(stored: np.ndarray, opcodes: np.ndarray, out: np.ndarray) -> None:
    """`opcodes[stored]`, without numpy's pass to widen the indices. The caller checks them."""
    for call in range(len(stored)):
        out[call] = opcodes[stored[call]]


@kernel
def find_pointers(ops: np.ndarray, starts: np.ndarray, positions: np.ndarray) -> None:
    found = 0
    for call in range(len(ops)):
        bits, word = _POINTER_BITS[ops[call]], starts[call]
        while bits:
            if bits & 1:
                positions[found] = word
                found += 1
            bits, word = bits >> 1, word + 1
