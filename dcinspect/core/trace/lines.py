"""A text file, gzipped or not, as a stream of blocks of whole lines, in bounded memory."""

from __future__ import annotations

import codecs
import gzip
import os
import zlib
from collections.abc import Iterator
from typing import BinaryIO

from dcinspect.core.cache import MIB
from dcinspect.core.errors import InputError
from dcinspect.core.progress import Progress

GZIP_MAGIC = b"\x1f\x8b"
FREE_EXPANSION = 512 * MIB
MAX_EXPANSION_RATIO = 400
_BLOCK_BYTES = 1 << 18


def line_blocks(file: BinaryIO, max_line_bytes: int, progress: Progress) -> Iterator[bytes]:
    """Each block ends with a line feed, and the first has no BOM. An error belongs to the first line not yet given."""
    waiting = bytearray()
    for number, block in enumerate(_blocks(file, progress)):
        lines, line_feed, rest = (block if number else block.removeprefix(codecs.BOM_UTF8)).rpartition(b"\n")
        if line_feed:
            lines, waiting = b"".join((waiting, lines, line_feed)), bytearray()
            yield lines
        waiting += rest
        if len(waiting) > max_line_bytes:
            raise InputError(f"the line is longer than the limit of {max_line_bytes // MIB} MiB")
    if waiting:
        yield b"".join((waiting, b"\n"))


def _blocks(file: BinaryIO, progress: Progress) -> Iterator[bytes]:
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    zipped = file.read(len(GZIP_MAGIC)) == GZIP_MAGIC
    file.seek(0)
    text = gzip.GzipFile(fileobj=file, mode="rb") if zipped else file
    try:
        while block := text.read(_BLOCK_BYTES):
            if text.tell() > FREE_EXPANSION + MAX_EXPANSION_RATIO * file.tell():
                raise InputError(
                    f"it expands more than {MAX_EXPANSION_RATIO} times, which is the limit; unzip it first"
                )
            yield block
            progress(min(file.tell(), size), size)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"the gzip data from here on is cut short or damaged ({error})") from None
