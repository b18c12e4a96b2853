"""Traces that use every call with awkward arguments, and a way to compare two traces."""

import numpy as np
import pytest

from dcinspect.core.trace.arguments import Pointer
from dcinspect.core.trace.builder import TraceBuilder
from dcinspect.core.trace.table import CALLS, Kind
from dcinspect.core.trace.trace import Chunk, Site, TraceInfo

INFO = TraceInfo(
    "gäme.dctrace", "stock", True, False, ("A note.",), {"main.c": 'int "x";\r\n\0', "empty.c": ""}, ("shz_sinf",)
)
AWKWARD_WORDS = [0, 0x80000000, 1, 0x7F800000, 0xFF800000, 0x7FC00000, 0xFFC00000, 0x7F800001, 0x15AE43FD, 0x7FF00000]


def _random_words(parameter, builder, rng):
    kind = parameter.kind
    if kind in (Kind.POINTER, Kind.IDS):
        blob = builder.blob(rng.bytes(int(rng.integers(0, 40)))).blob
        return [blob, int(rng.choice([0, 0, 4, 100]))] if rng.random() < 0.8 else [0, 0]
    if kind is Kind.TEXT:
        return [builder.text(str(rng.choice(["DrawText", 'a "b"\n\\', "größe ✓", ""])))]
    words = rng.integers(0, 256 if kind is Kind.UBYTE else 1 << 32, parameter.words)
    if kind is not Kind.UBYTE:
        words = np.where(rng.random(len(words)) < 0.3, rng.choice(AWKWARD_WORDS, len(words)), words)
    return words.tolist()


@pytest.fixture
def random_trace():
    def make(seed=0, frames=3, calls=200):
        rng, builder = np.random.default_rng(seed), TraceBuilder()
        sites = [0, *(builder.site(Site("src/é.c", line, "draw", 0x8C010000 + line)) for line in range(3))]
        for frame in range(frames):
            specs = [CALLS[n] for n in rng.permutation(len(CALLS))[:calls] if CALLS[n].name != "glKosSwapBuffers"]
            args = [word for spec in specs for p in spec.parameters for word in _random_words(p, builder, rng)]
            where = rng.choice(sites, len(specs)) if frame else []
            ops = [spec.opcode for spec in specs]
            builder.extend(Chunk(np.array(ops, np.uint16), np.array(args, np.uint32), np.array(where, np.uint32)))
            builder.call("glKosSwapBuffers")
            builder.snapshot()  # Ends the chunk.
            if not frame:
                builder.end_prologue()
        builder.call("glKosShutdown")
        return builder.finish(INFO)

    return make


def _argument(trace, parameter, words):
    if parameter.kind in (Kind.POINTER, Kind.IDS):
        return words[0] and (trace.read(Pointer(words[0])).tobytes(), words[1])
    return trace.strings[words[0]] if parameter.kind is Kind.TEXT and words[0] < len(trace.strings) else words


@pytest.fixture
def contents():
    """All that a trace says, without the numbers that it gives to blobs, strings and sites."""

    def of(trace):
        calls = []
        for chunk in map(trace.chunk, range(len(trace.chunk_starts) - 1)):
            for position, opcode in enumerate(chunk.ops.tolist()):
                words, spec = chunk.words(position).tolist(), CALLS[opcode]
                site = int(chunk.sites[position]) if len(chunk.sites) else 0
                arguments = [_argument(trace, p, words[p.offset : p.offset + p.words]) for p in spec.parameters]
                calls.append((spec.name, arguments, trace.sites[site - 1 : site] if site else ()))
        return calls, trace.frame_starts.tolist(), trace.prologue, trace.info

    return of
