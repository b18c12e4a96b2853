"""A text file, gzipped or not, as a stream of lists of lines, in bounded memory."""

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


def line_blocks(file: BinaryIO, max_line_bytes: int, progress: Progress) -> Iterator[list[bytes]]:
    """The lines without their line feeds or a leading BOM. An error belongs to the line after the last one given."""
    pieces: list[bytes] = []
    waiting = 0
    for number, block in enumerate(_blocks(file, progress)):
        *lines, rest = (block if number else block.removeprefix(codecs.BOM_UTF8)).split(b"\n")
        if lines:
            lines[0] = b"".join([*pieces, lines[0]])
            pieces, waiting = [], 0
            yield lines
        pieces.append(rest)
        waiting += len(rest)
        if waiting > max_line_bytes:
            raise InputError(f"the line is longer than the limit of {max_line_bytes // MIB} MiB")
    if waiting:
        yield [b"".join(pieces)]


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
