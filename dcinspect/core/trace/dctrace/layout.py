"""The constants of the .dctrace format, which docs/dctrace-format.md describes. The recorder's C is given these."""

from __future__ import annotations

import struct
from enum import IntEnum

MAGIC = b"\x89DCTRACE"
VERSION = 1
FILE_HEADER = struct.Struct("<8sII")
"""The magic, the version and a stamp that differs from run to run."""
BLOCK_HEADER = struct.Struct("<III")
"""The kind, the bytes that follow, and how many calls or items those hold."""
SITE = struct.Struct("<i8s")
"""A return address as a distance from ANCHOR, and the code before it."""
ANCHOR = "dctrace_flush"
SITE_OPCODE = 0


def _tag(letters: bytes) -> int:
    return int.from_bytes(letters, "little")


class Block(IntEnum):
    NAMES = _tag(b"NAME")
    CALLS = _tag(b"CALL")
    FRAME_END = _tag(b"SWAP")
    DATA = _tag(b"DATA")
    TEXT = _tag(b"TEXT")
    SITES = _tag(b"SITE")
    FACT = _tag(b"FACT")


def padded(size: int) -> int:
    """Opcodes and items are padded to whole words."""
    return size + -size % 4
