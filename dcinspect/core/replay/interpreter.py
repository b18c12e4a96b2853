"""The loop over a frame's calls: rlgl first, then GLdc."""

import numpy as np

from dcinspect.core.gldc import dispatch as gldc
from dcinspect.core.gldc.events import Event, note
from dcinspect.core.jit import Record, i64, inner, kernel
from dcinspect.core.layout import as_int, as_word, f32, unsigned
from dcinspect.core.rlgl import batcher as batching
from dcinspect.core.rlgl import dispatch as rlgl
from dcinspect.core.rlgl import reasons
from dcinspect.core.trace import op
from dcinspect.core.trace.table import WORDS


@inner
def _add_mesh_stats(counters: Record, words: np.ndarray) -> None:
    counters.patchE_hits += words[0]
    counters.patchE_fallbacks += words[1]
    counters.strip_count += words[2]
    counters.strip_vertices_total += words[3]


@kernel
def run_calls(
    machines: np.ndarray,
    scratch: np.ndarray,
    blobs: np.ndarray,
    ops: np.ndarray,
    args: np.ndarray,
    start: tuple[int, int],
    first_call: int,
) -> tuple[int, int]:
    """Run from `start`, a call's index and its first argument word, and return the same for where it stopped.

    It stops at the end, or at a call that Python must finish. Calls are credited to `first_call` plus their index;
    with a negative `first_call`, to the call that is current. `scratch` takes the arguments that rlgl makes.
    """
    context, batcher, (index, word) = machines[0].context, machines[0].batcher, start
    while index < len(ops):
        if batcher.state.inside and batcher.switches.batcher:
            index, word = rlgl.batch_values(batcher, context, ops, args, (index, word), first_call)
        opcode = i64(ops[unsigned(index)])
        next_word = word + WORDS[unsigned(opcode)]
        words = args[word:next_word]
        if first_call >= 0:
            context.call = first_call + index
        is_direct = opcode < op.rlBegin or opcode == op.rlViewport

        if op.rlVertex2i <= opcode <= op.rlColor4f:
            if opcode == op.rlVertex2i:
                scratch[0], scratch[1] = as_word(f32(as_int(words[0]))), as_word(f32(as_int(words[1])))
                opcode, words = op.rlVertex2f, scratch[:2]
            if batching.is_full(batcher) and opcode <= op.rlVertex3f and batcher.state.inside:
                batching.flush(batcher, context, reasons.CAPACITY, 0)
            kept = batcher.switches.batcher and rlgl.batch_value(batcher, context, opcode, words)
            opcode = rlgl.NOTHING if kept else rlgl.GL_CALLS[opcode, 0]
        elif opcode >= op.push:
            if opcode == op.dcMeshStats:
                _add_mesh_stats(context.counters, words)
            opcode = rlgl.NOTHING
        elif opcode > op.rlDrawVertexArrayElements or opcode == op.rlGenTextureMipmaps:
            break
        elif opcode >= op.rlBegin:
            opcode = rlgl.execute(batcher, context, opcode, words, scratch)
            words = scratch[: WORDS[max(opcode, 0)]]

        if gldc.is_current_value(opcode):
            gldc.set_current(context, opcode, words)
        elif opcode != rlgl.NOTHING:
            if is_direct and batcher.switches.flush_on_direct_gl and not batcher.state.inside:
                batching.make_way(batcher, context)
            watched = is_direct and batcher.state.held > 0
            before, submissions = batching.signature(batcher, context) if watched else 0, context.logged.submissions
            if not gldc.execute(context, blobs, opcode, words):
                break
            if watched:
                batching.watch_direct_call(batcher, context, before)
                if context.logged.submissions > submissions:
                    note(context, Event.DRAW_PASSED_BATCH, submissions, batcher.state.held)
        index, word = index + 1, next_word
    return index, word
