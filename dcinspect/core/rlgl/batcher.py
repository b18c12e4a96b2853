"""The fork's batcher (rlgl_dc_batch.h), bugs included, and the what-ifs that mend or extend it.

It holds 24-byte vertices (position, UV, BGRA) and submits them as one glDrawArrays. Here they also carry provenance.
"""

from typing import Any

from dcinspect.core import gl
from dcinspect.core.gldc import attributes, draw, state, texture_state
from dcinspect.core.gldc.context import COLOR, MAX_RECORDS, MAX_TEXTURES, MODELVIEW, NO_CALL, NORMAL, POSITION, STAGED
from dcinspect.core.gldc.events import Event, note_at
from dcinspect.core.gldc.immediate import stage
from dcinspect.core.gldc.matrix import mix, refresh_products, top, transform
from dcinspect.core.gldc.poly_header import can_sample, header_words
from dcinspect.core.jit import Record, i64, inlined, inner
from dcinspect.core.layout import ONE, as_word, struct, unsigned
from dcinspect.core.rlgl import reasons

CAPACITY, MARGIN = 4080, 120
"""rlBegin flushes at the capacity, and a vertex at the capacity plus the margin."""
VERTEX_BYTES = 24
_UNKNOWN = -1

FLUSH = struct(reason="i4", call="i4", vertex_count="i4", submission="i4", before="i8", after="i8")
"""`before` and `after` are the batch's texture or mode, and the one that ended it."""
STATE = struct(
    held="i4", mode="u4", texture="i8", bound="i8", unbind_pending="?", inside="?",
    u="f4", v="f4", argb="u4", nx="f4", ny="f4", nz="f4",
)  # fmt: skip
"""`bound` is the batcher's cache of what GLdc has bound. The normal stays zero."""
WATCH = struct(signature="u4", held="i4", call="i4")
"""The state that the first `held` vertices were batched under, and the direct call that changed it since."""
BATCHER = struct(
    state=STATE, watch=WATCH,
    switches=struct(batcher="?", deferred_unbind="?", strict_textures="?", flush_on_direct_gl="?", pretransform="?"),
    counters=struct(by_reason=("i8", len(reasons.REASONS)), batched_vertices="i8", cancelled_unbinds="i8"),
    logged="i4", vertices=(STAGED, CAPACITY + MARGIN), flushes=(FLUSH, MAX_RECORDS),
)  # fmt: skip


def reset_batcher(batch: Record) -> None:
    batch.argb, batch.bound = 0xFFFFFFFF, _UNKNOWN


@inner
def forget_binding(batcher: Record) -> None:
    batcher.state.bound = _UNKNOWN


@inner
def set_gl_texture(context: Record, enabled: bool, texture: int) -> None:
    state.set_capability(context, gl.TEXTURE_2D, enabled)
    texture_state.bind(context, gl.TEXTURE_2D, texture)


@inner
def flush(batcher: Record, context: Record, reason: int, after: int) -> None:
    """Submit the batch, if it holds anything. `after` is the texture or mode that asks for it."""
    batch = batcher.state
    if batch.held == 0:
        return
    stale = batcher.switches.strict_textures and texture_state.enabled_texture(context.state) != batch.texture
    if batch.bound != batch.texture or stale:
        if batch.texture:
            set_gl_texture(context, True, batch.texture)
        else:
            state.set_capability(context, gl.TEXTURE_2D, False)
        batch.bound = batch.texture
    submission = _draw(batcher, context)
    batcher.counters.by_reason[reason] += 1
    batcher.counters.batched_vertices += batch.held
    if batcher.logged < MAX_RECORDS:
        row = batcher.flushes[batcher.logged]
        row.reason, row.call, row.vertex_count, row.submission = reason, context.call, batch.held, submission
        row.before, row.after = batch.mode if reason == reasons.MODE else batch.texture, after
        if submission >= 0:
            context.submissions[submission].flush = batcher.logged
        batcher.logged += 1
    watch = batcher.watch
    if watch.held and watch.call != NO_CALL and submission >= 0:
        note_at(context, watch.call, Event.STATE_UNDER_BATCH, submission, watch.held)
    batch.held = watch.held = 0


@inner
def _draw(batcher: Record, context: Record) -> int:
    """The glDrawArrays, which replaces the game's pointers and leaves its arrays off. Its submission, or -1."""
    current, coordinates = context.state, attributes.coordinate_array(context.state)
    for attribute in (POSITION, coordinates, COLOR):
        size, kind = attributes.FAST_LAYOUTS[attribute]
        attributes.set_pointer(context, attribute, size, kind, VERTEX_BYTES, 0, 0)
    used = 1 << POSITION | 1 << coordinates | 1 << COLOR
    current.enabled_arrays = (current.enabled_arrays | used) & ~(1 << NORMAL)
    context.counters.draw_arrays_calls += 1
    submission = -1
    if draw.open_submission(context, batcher.state.mode, batcher.state.held, True):
        submission = context.logged.submissions
        attributes.choose_path(context)
        draw.submit(
            context, batcher.vertices[: batcher.state.held], current.enabled_arrays, batcher.switches.pretransform
        )
    current.enabled_arrays &= ~used
    return submission


@inner
def resolve_unbind(batcher: Record, context: Record) -> None:
    batch = batcher.state
    if batch.unbind_pending:
        set_gl_texture(context, False, 0)
        batch.texture, batch.unbind_pending, batch.bound = 0, False, _UNKNOWN


@inlined
def begin_block(batcher: Record, context: Record, mode: int) -> None:
    """A pending unbind takes effect only if the batch is empty, so an untextured block can join a textured batch."""
    batch, wanted = batcher.state, texture_state.wanted_texture(context.state)
    reason, after = reasons.CAPACITY if batch.held >= CAPACITY else -1, i64(mode)
    if mode != batch.mode:
        reason = reasons.MODE
    elif batcher.switches.strict_textures and wanted != batch.texture:
        reason, after = reasons.TEXTURE, wanted
    if reason >= 0:
        flush(batcher, context, reason, after)
    if batcher.switches.strict_textures:
        batch.texture, batch.unbind_pending = wanted, False
    elif batch.unbind_pending and batch.held == 0:
        batch.texture, batch.unbind_pending = 0, False
    batch.mode, batch.inside = mode, True


@inner
def is_full(batcher: Record) -> bool:
    return batcher.state.held >= CAPACITY + MARGIN


@inlined
def add_vertex(batcher: Record, context: Record, x: Any, y: Any, z: Any) -> None:
    """The batch must not be full."""
    vertex = batcher.vertices[unsigned(batcher.state.held)]
    stage(context, vertex, batcher.state, x, y, z)
    if batcher.switches.pretransform:
        vertex.x, vertex.y, vertex.z, vertex.w = transform(top(context, MODELVIEW), x, y, z, ONE)
    batcher.state.held += 1


@inlined
def set_texture(batcher: Record, context: Record, texture: int) -> None:
    """rlSetTexture, which makes no GL call of its own."""
    batch = batcher.state
    if texture == 0 and batcher.switches.deferred_unbind:
        batch.unbind_pending = True
        return
    batcher.counters.cancelled_unbinds += batch.unbind_pending and texture == batch.texture
    if texture != batch.texture:
        flush(batcher, context, reasons.TEXTURE, texture)
    batch.texture, batch.unbind_pending = texture, texture == 0
    resolve_unbind(batcher, context)


@inner
def make_way(batcher: Record, context: Record) -> None:
    """`flush_on_direct_gl`: submit the batch, and leave GLdc's texture as stock rlgl would have."""
    current = context.state
    flush(batcher, context, reasons.STATE, 0)
    resolve_unbind(batcher, context)
    enabled = current.caps & state.TEXTURE_2D != 0
    if current.unit == 0 and (enabled != current.wanted_enabled or current.bound[0] != current.wanted_bound):
        set_gl_texture(context, current.wanted_enabled, current.wanted_bound)
    forget_binding(batcher)


@inner
def signature(batcher: Record, context: Record) -> Any:
    """A hash of all that would decide the batch's header and vertices if it were flushed now, but the binding."""
    current, texture = context.state, batcher.state.texture
    refresh_products(context)
    sampled = 0 < texture < MAX_TEXTURES and can_sample(current.textures[texture])
    digest = mix(0, current.caps & state.LIGHTING)
    for word in header_words(context, texture if sampled else -1):
        digest = mix(digest, word)
    for index in range(4 if current.caps & state.SCISSOR_TEST else 0):
        digest = mix(digest, current.scissor[index])
    if not batcher.switches.pretransform:
        return mix(digest, context.derived.hash)
    for index in range(16):
        digest = mix(digest, as_word(context.derived.projection[index]))
    return digest


@inner
def watch_direct_call(batcher: Record, context: Record, before: Any) -> None:
    """After a direct call under a waiting batch, whose `signature` was `before`."""
    watch = batcher.watch
    if watch.held == 0 or watch.call == NO_CALL:
        watch.signature, watch.held, watch.call = before, batcher.state.held, NO_CALL
    if signature(batcher, context) == watch.signature and watch.held == batcher.state.held:
        watch.call = NO_CALL
    elif watch.call == NO_CALL:
        watch.call = context.call
