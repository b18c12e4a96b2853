"""Runs frames on one machine: the kernel for most calls, the driver and the mesh runtime for the rest."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

import numpy as np

from dcinspect.core import gl
from dcinspect.core.annotations import Edit
from dcinspect.core.counters import BATCHER_COUNTERS
from dcinspect.core.dcmesh.runtime import Routing
from dcinspect.core.errors import InputError
from dcinspect.core.gldc.driver import Driver
from dcinspect.core.gldc.events import Event
from dcinspect.core.gldc.journal import Change, Journal
from dcinspect.core.gldc.scene import send_scene
from dcinspect.core.gldc.state import BLEND
from dcinspect.core.gldc.textures import TextureMemory
from dcinspect.core.gldc.vram import Content, digest
from dcinspect.core.layout import read_only
from dcinspect.core.pvr2 import header
from dcinspect.core.pvr2.registers import HEIGHT, WIDTH, Registers
from dcinspect.core.pvr2.scene import Picture, Scene
from dcinspect.core.pvr2.texture import texture_span
from dcinspect.core.replay.editing import edited_stream
from dcinspect.core.replay.interpreter import run_calls
from dcinspect.core.replay.machine import Checkpoint, Machine
from dcinspect.core.rlgl.reasons import REASONS
from dcinspect.core.switches import Switches
from dcinspect.core.threads import in_background
from dcinspect.core.trace import op
from dcinspect.core.trace.arguments import unpack
from dcinspect.core.trace.blobs import BlobTable
from dcinspect.core.trace.call import Call
from dcinspect.core.trace.table import CALLS, Layer
from dcinspect.core.trace.trace import Chunk, Trace

MAX_PASSES = 256
_TEXTURED_MASK = header.bits(header.TYPE, -1) | header.bits(header.TEXTURED, 1)
_TEXTURED_POLYGON = header.bits(header.TYPE, header.POLYGON) | header.bits(header.TEXTURED, 1)
_span = lru_cache(maxsize=4096)(texture_span)
_NO_SITES = np.zeros(0, np.uint32)


@dataclass(frozen=True, eq=False)
class SentScene:
    """What the PowerVR2 was given for one scene. The arrays are the machine's until they are copied."""

    call: int
    target: int | None
    ta: np.ndarray
    origins: np.ndarray
    registers: Registers
    textures: TextureMemory

    @property
    def scene(self) -> Scene:
        return self._once("scene", lambda: Scene(self.ta, self.registers, self.textures.vram))

    @property
    def picture(self) -> Picture:
        return self._once("picture", self.scene.render)

    def _once(self, name: str, make: Callable[[], Any]) -> Any:
        """Python 3.11's `cached_property` holds one lock for all instances, and would let one thread render."""
        made = vars(self)
        return made[name] if name in made else made.setdefault(name, make())


@dataclass(frozen=True)
class Program:
    """A trace under some switches."""

    trace: Trace
    trace_key: bytes
    """Differs between traces whose blobs may differ."""
    switches: Switches
    render_target: Callable[[int, int], np.ndarray]
    """The 565 pixels of a frame's pass, for whoever samples them later."""
    edits: tuple[Edit, ...] = ()


def sampled_spans(ta: np.ndarray) -> list[tuple[int, int]]:
    """The address and size of each texture that a stream's headers name."""
    controls = ta[:, header.CONTROL]
    headers = ta[np.flatnonzero(controls & _TEXTURED_MASK == _TEXTURED_POLYGON), header.TSP : header.TEXTURE + 1]
    return sorted({_span(*words) for words in headers.tolist()})


class Runner:
    def __init__(self, program: Program, machine: Machine, start: Checkpoint) -> None:
        self._program, self._machine, self._last_saved = program, machine, start
        self._driver_state, self.meshes = start.driver, start.meshes
        self._context, self._state = machine.context, machine.context.state
        self._arrays = self._state.arrays["blob"]
        self._sent = self._context.sent.view(np.uint32).reshape(-1, 8)
        self._sent_origins = self._context.sent_origins
        self._chunk_number, self._blobs = -1, BlobTable({})
        self._next_chunk: Callable[[], Chunk] | None = None
        machine.restore(start)

    def checkpoint(self) -> Checkpoint:
        state, buffers, origins = self._machine.save(self._last_saved.buffers)
        self._last_saved = Checkpoint(state, buffers, self._driver_state, self.meshes, origins)
        return self._last_saved

    def run(self, frame: int, on_scene: Callable[[SentScene], None], keep: np.ndarray | None = None) -> Journal:
        """Run a frame, or only its calls in the mask `keep`. The machine then holds its counters and its log."""
        program = self._program
        self._machine.begin_frame()
        self._frame, self._on_scene = frame, on_scene
        self._driver = Driver(self._driver_state, self._context, program.trace, program.trace_key, program.switches)
        first_call = int(program.trace.frame_starts[frame])
        blobs, calls = self._blobs_at(first_call), program.trace.frame_calls(frame)
        self._positions = range(len(calls.ops)) if keep is None else np.flatnonzero(keep).tolist()
        calls = calls if keep is None else calls.select(keep)
        self._run_calls(calls, blobs, first_call)
        self._driver_state = self._driver.state
        return self._driver.journal

    def counters(self) -> dict[str, int]:
        """Those of the last frame run, but for the ones that the tile accelerator decides."""
        gldc, batcher = self._context.counters, self._machine.batcher.counters
        by_reason = dict(zip(REASONS, batcher.by_reason.tolist(), strict=True))
        allocator, starts = self._driver_state.textures.allocator, self._program.trace.frame_starts
        return {
            **dict(zip(gldc.names, gldc.record.item(), strict=True)),
            **{
                f"flush_{reason}": count for reason, count in by_reason.items() if f"flush_{reason}" in BATCHER_COUNTERS
            },
            "flushes": sum(by_reason.values()),
            "batched_vertices": int(batcher.batched_vertices),
            "cancelled_unbinds": int(batcher.cancelled_unbinds),
            "calls": int(starts[self._frame + 1] - starts[self._frame]),
            "passes": self._driver.journal.render_pass,
            "texture_bytes": allocator.size - allocator.free_bytes,
            "leaked_bytes": self._driver.journal.leaked_bytes,
        }

    def _blobs_at(self, first_call: int) -> BlobTable:
        """Those of a frame's chunk. A run that goes on into a second chunk loads each next one on another core."""
        trace = self._program.trace
        if (number := trace.chunk_of(first_call)) != self._chunk_number:
            chunk = self._next_chunk() if self._next_chunk and number == self._chunk_number + 1 else trace.chunk(number)
            goes_on = self._chunk_number >= 0 and number + 2 < len(trace.chunk_starts)
            self._next_chunk = in_background(partial(trace.chunk, number + 1)) if goes_on else None
            self._chunk_number, self._blobs = number, BlobTable.of(trace, chunk, set(self._arrays.tolist()))
        return self._blobs

    def _run_calls(self, calls: Chunk, blobs: BlobTable, first_call: int) -> None:
        machine, ops, args = self._machine, read_only(calls.ops), read_only(calls.args)
        index = word = 0
        while index < len(ops):
            index, word = run_calls(machine.record, machine.scratch, blobs.rows, ops, args, (index, word), first_call)
            if index < len(ops):
                spec = CALLS[ops[index]]
                if spec.layer is Layer.MODEL:
                    self._model_call(Call(self._program.trace, first_call + self._positions[index]), blobs)
                else:
                    self._finish(spec.name, unpack(spec, args[word : word + spec.words], self._program.trace), blobs)
                index, word = index + 1, word + spec.words

    def _model_call(self, call: Call, blobs: BlobTable) -> None:
        self.meshes, expansion = self.meshes.apply(call, bool(self._state.caps & BLEND))
        self._driver.journal.leaked_bytes += expansion.leaked_bytes
        if expansion.draw and expansion.draw.routing is Routing.APPLIED:
            self._driver.journal.routed_calls.add(call.index)
        self._run_calls(expansion.calls, blobs.with_blobs(expansion.blobs), -1)

    def _finish(self, name: str, args: tuple[Any, ...], blobs: BlobTable) -> None:
        if name == "glKosSwapBuffers":
            self._end_scene(None)
        elif name == "glKosFlushToTexture":
            self._render_to_texture(*args[:2])
        elif name != "rlGenTextureMipmaps":
            self._driver.run(name, args)
        elif self._program.switches["mipmaps"]:
            texture, width, height = args[:3]
            ops, words = [op.glBindTexture], [gl.TEXTURE_2D, texture]
            if width == height and width > 0 and width & width - 1 == 0:
                ops, words = [*ops, op.glGenerateMipmap], [*words, gl.TEXTURE_2D]
            self._run_calls(Chunk(np.array(ops, np.uint16), np.array(words, np.uint32), _NO_SITES), blobs, -1)

    def _end_scene(self, target: int | None) -> SentScene:
        driver, journal, trace = self._driver, self._driver.journal, self._program.trace
        if journal.render_pass == MAX_PASSES:
            cause = f"it has more than {MAX_PASSES} passes, which is the limit"
            raise InputError(cause, trace.info.name, f"frame {self._frame - trace.prologue}")
        if held := int(self._machine.batcher.state.held):
            journal.note(Event.BATCH_LEFT_BEHIND, held)
        registers = driver.begin_scene()
        count = send_scene(self._context.record)
        ta, origins = self._sent[:count], self._sent_origins[:count]
        if edits := [edit for edit in self._program.edits if edit.frame == self._frame - trace.prologue]:
            ta, origins = edited_stream(ta, origins, registers, edits, int(trace.frame_starts[self._frame]))
        sent = SentScene(journal.call, target, ta, origins, registers, driver.store.memory)
        self._on_scene(sent)
        return sent

    def _render_to_texture(self, target: int, row_pixels: int) -> None:
        """KOS renders the whole screen's size, whatever the target's, with rows `row_pixels` apart."""
        store, frame, index = self._driver.store, self._frame, self._driver.journal.render_pass
        sent, address, vram = self._end_scene(target), store.memory[target].address, store.memory.vram
        if not address or row_pixels < WIDTH or row_pixels % 4:
            self._driver.journal.note(Event.NO_SCENE_BEGUN, target, row_pixels)
            return
        spans, render = sampled_spans(sent.ta), self._program.render_target
        key = digest(sent.ta, *vars(sent.registers).values(), [vram.version(*span) for span in spans])
        content = Content(key, lambda: render(frame, index), vram.contents_in(spans), (frame, index))
        store.write(Change.RENDER, target, address, content, 2 * WIDTH, HEIGHT, 2 * min(row_pixels, 1 << 22))
