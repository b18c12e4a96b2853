"""Writes a trace's frames as the C recorder would, call sites included, so that a long recording needs no compiler."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from dcinspect.core.trace import op
from dcinspect.core.trace.dctrace import layout
from dcinspect.core.trace.dctrace.layout import Block
from dcinspect.core.trace.layouts import layout_to_json
from dcinspect.core.trace.table import CALLS
from dcinspect.core.trace.trace import Chunk, Trace


def _sized(data: bytes) -> bytes:
    return len(data).to_bytes(4, "little") + data.ljust(layout.padded(len(data)), b"\0")


def _block(kind: Block, body: bytes, count: int) -> bytes:
    return layout.BLOCK_HEADER.pack(kind, len(body), count) + body


def _items(kind: Block, items: Sequence[bytes]) -> bytes:
    return _block(kind, b"".join(map(_sized, items)), len(items))


def _frame(calls: Chunk) -> bytes:
    """The recorder gives the site again for each outermost call."""
    changes = np.flatnonzero(np.diff(calls.sites, prepend=0) | (calls.ops == op.push))
    ops = np.insert(calls.ops + 1, changes, layout.SITE_OPCODE).astype(np.uint8)
    words = np.insert(calls.args, calls.starts[changes].astype(int), calls.sites[changes])
    return _block(Block.FRAME_END, _sized(ops.tobytes()) + words.tobytes(), len(calls.ops))


def write_dctrace(path: Path, trace: Trace, order: Sequence[int]) -> None:
    chunks = [trace.frame_calls(frame) for frame in range(trace.frame_count)]
    blob_count = max(int(calls.args[calls.pointer_words].max(initial=0)) for calls in chunks)
    frames = [_frame(calls) for calls in chunks]
    with path.open("wb") as file:
        file.write(layout.FILE_HEADER.pack(layout.MAGIC, layout.VERSION, 0))
        file.write(_items(Block.NAMES, [",".join(layout_to_json(spec)).encode() for spec in CALLS]))
        file.write(_items(Block.TEXT, [text.encode() for text in trace.strings]))
        file.write(_items(Block.SITES, [layout.SITE.pack(4 * site, bytes(8)) for site in range(len(trace.sites))]))
        file.write(_items(Block.DATA, [trace.storage.blob(1 + blob).tobytes() for blob in range(blob_count)]))
        file.writelines(frames[frame] for frame in order)
