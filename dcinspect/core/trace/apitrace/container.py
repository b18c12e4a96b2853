"""The compression around a .trace: Snappy as `apitrace trace` writes it, or gzip, Zstandard or Brotli from `repack`."""

from __future__ import annotations

import gzip
import os
import zlib
from collections.abc import Iterator
from typing import IO

import cramjam
import numpy as np
import zstandard

from dcinspect.core.cache import MIB
from dcinspect.core.errors import InputError

SNAPPY_MAGIC = b"at"
MAX_CHUNK_BYTES = 16 * MIB
"""apitrace writes chunks of 1 MiB."""
MAX_BROTLI_BYTES = 256 * MIB
FREE_BYTES, MAX_RATIO = 256 * MIB, 200
"""A file may expand to FREE_BYTES and MAX_RATIO times its size. Snappy cannot reach that."""
_GZIP_MAGIC, _ZSTD_MAGIC = b"\x1f\x8b", b"\x28\xb5\x2f\xfd"
_REPACK = "`apitrace repack --snappy` writes a file that has no such limit"


class Container:
    """A file's expanded bytes, a block at a time."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file = file
        self.size = os.fstat(file.fileno()).st_size
        self.cut_short = False

    def blocks(self) -> Iterator[bytes]:
        expanded = 0
        try:
            for block in self._expand():
                expanded += len(block)
                if expanded > FREE_BYTES + MAX_RATIO * self.size:
                    raise InputError(f"it expands to more than {MAX_RATIO} times its size; {_REPACK}")
                yield block
        except EOFError:
            self.cut_short = True
        except (cramjam.DecompressionError, zstandard.ZstdError, zlib.error, gzip.BadGzipFile) as error:
            raise InputError(f"damaged data ({error})", place=f"before byte {self.file.tell()}") from None

    def _expand(self) -> Iterator[bytes]:
        magic = self.file.read(len(_ZSTD_MAGIC))
        self.file.seek(0)
        if magic.startswith(SNAPPY_MAGIC):
            return self._snappy()
        if magic.startswith(_GZIP_MAGIC):
            unzipped = gzip.GzipFile(fileobj=self.file)
            return iter(lambda: unzipped.read1(MIB), b"")
        if magic == _ZSTD_MAGIC:
            reader = zstandard.ZstdDecompressor().stream_reader(self.file, read_across_frames=True, closefd=False)
            return iter(lambda: reader.read(MIB), b"")
        return self._brotli()

    def _snappy(self) -> Iterator[bytes]:
        self.file.seek(len(SNAPPY_MAGIC))
        while size := int.from_bytes(self.file.read(4), "little"):
            if size > MAX_CHUNK_BYTES:
                raise cramjam.DecompressionError(f"a chunk claims {size:,} bytes")
            chunk = self.file.read(size)
            if len(chunk) < size:
                raise EOFError
            if (expanded := cramjam.snappy.decompress_raw_len(chunk)) > MAX_CHUNK_BYTES:
                raise cramjam.DecompressionError(f"a chunk claims to expand to {expanded:,} bytes")
            yield bytes(cramjam.snappy.decompress_raw(chunk))

    def _brotli(self) -> Iterator[bytes]:
        """Brotli has no magic number, and cramjam expands it only in one piece, here into pages not yet touched."""
        room = np.empty(MAX_BROTLI_BYTES, np.uint8)
        try:
            size = cramjam.brotli.decompress_into(self.file.read(MAX_BROTLI_BYTES), room.data)
        except cramjam.DecompressionError:
            limit = f"{MAX_BROTLI_BYTES // MIB} MiB"
            raise InputError(
                f"it is not an apitrace recording, or it is a Brotli one that expands past {limit}; {_REPACK}"
            ) from None
        for start in range(0, size, MIB):
            yield room[start : min(start + MIB, size)].tobytes()
