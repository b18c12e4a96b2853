"""Runs frames on one machine: the kernel for most calls, the driver and the mesh runtime for the rest."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from struct import Struct
from typing import Any

import numpy as np

from dcinspect.core import gl
from dcinspect.core.annotations import Edit
from dcinspect.core.counters import BATCHER_COUNTERS
from dcinspect.core.errors import InputError
from dcinspect.core.gldc.context import COUNTERS
from dcinspect.core.gldc.driver import Driver
from dcinspect.core.gldc.events import Event
from dcinspect.core.gldc.journal import Change, Journal
from dcinspect.core.gldc.scene import send_scene
from dcinspect.core.gldc.state import BLEND
from dcinspect.core.gldc.textures import TextureMemory
from dcinspect.core.gldc.vram import Content, digest
from dcinspect.core.layout import read_only, struct
from dcinspect.core.pvr2 import header
from dcinspect.core.pvr2.registers import HEIGHT, WIDTH, Registers
from dcinspect.core.pvr2.scene import Picture, Scene
from dcinspect.core.pvr2.texture import texture_span
from dcinspect.core.replay.editing import edited_stream
from dcinspect.core.replay.interpreter import run_calls
from dcinspect.core.replay.machine import Checkpoint, Machine
from dcinspect.core.replay.mesh_draws import MeshDraws
from dcinspect.core.rlgl.batcher import BATCHER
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
_CHUNKS_AHEAD = 2
_TEXTURED_MASK = header.bits(header.TYPE, -1) | header.bits(header.TEXTURED, 1)
_TEXTURED_POLYGON = header.bits(header.TYPE, header.POLYGON) | header.bits(header.TEXTURED, 1)
_span = lru_cache(maxsize=4096)(texture_span)
_OWN_NAMES = ("calls", "passes", "texture_bytes", "leaked_bytes")
_OWN_COUNTERS = Struct(f"={len(_OWN_NAMES)}q")
_TALLY = struct(gldc=COUNTERS, batcher=BATCHER["counters"], own=struct(**dict.fromkeys(_OWN_NAMES, "i8")))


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


def named_counters(tallies: list[bytes]) -> dict[str, np.ndarray]:
    """Each counter of some frames, but for the ones that the tile accelerator decides."""
    rows = np.frombuffer(b"".join(tallies), _TALLY)
    named = {name: rows[part][name] for part in ("gldc", "batcher", "own") for name in _TALLY[part].names or ()}
    by_reason = named.pop("by_reason")
    flushes = {f"flush_{reason}": counts for reason, counts in zip(REASONS, by_reason.T, strict=True)}
    return named | {name: flushes[name] for name in flushes.keys() & BATCHER_COUNTERS} | {"flushes": by_reason.sum(1)}


class Runner:
    def __init__(self, program: Program, machine: Machine, start: Checkpoint, *, unseen: bool = False) -> None:
        """With `unseen`, the scenes are only counted, and their colours may be wrong. The state is the same."""
        self._unseen = unseen
        self._program, self._machine, self._last_saved = program, machine, start
        self._driver_state, self.meshes = start.driver, start.meshes
        self._context, self._state = machine.context, machine.context.state
        self._arrays = self._state.arrays["blob"]
        self._sent = self._context.sent.view(np.uint32).reshape(-1, 8)
        self._sent_origins = self._context.sent_origins
        self._counters = self._context.counters.raw, machine.batcher.counters.raw
        self._chunk_calls = range(0)
        self._coming: dict[int, Callable[[], Chunk]] = {}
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
        first, stop = program.trace.frame_starts[frame : frame + 2].tolist()
        if first not in self._chunk_calls:
            self._enter_chunk(program.trace.chunk_of(first))
        self._call_count, offset = stop - first, self._chunk_calls.start
        if keep is None:
            start = first - offset, int(self._chunk.starts[first - offset])
            self._numbers: Sequence[int] = self._chunk_calls
            self._run_calls(self._ops[: stop - offset], self._args, self._blobs, start, offset)
        else:
            calls = self._chunk.cut(first - offset, stop - offset).select(keep)
            self._numbers = (first + np.flatnonzero(keep)).tolist()
            self._run_calls(read_only(calls.ops), read_only(calls.args), self._blobs, (0, 0), first)
        self._driver_state = self._driver.state
        return self._driver.journal

    def tally(self) -> bytes:
        """The last frame's counters, for `named_counters`."""
        allocator, journal = self._driver_state.textures.allocator, self._driver.journal
        own = self._call_count, journal.render_pass, allocator.size - allocator.free_bytes, journal.leaked_bytes
        return b"".join((*self._counters, _OWN_COUNTERS.pack(*own)))

    def counters(self) -> dict[str, int]:
        return {name: values.item() for name, values in named_counters([self.tally()]).items()}

    def _enter_chunk(self, number: int) -> None:
        """A run that goes on into a second chunk loads the next ones on other cores."""
        trace = self._program.trace
        load = self._coming.pop(number, partial(trace.chunk, number))
        for later in range(number + 1, min(number + 1 + _CHUNKS_AHEAD, len(trace.chunk_starts) - 1)):
            if self._chunk_calls and later not in self._coming:
                self._coming[later] = in_background(partial(trace.chunk, later))
        chunk, self._chunk_calls = load(), range(*trace.chunk_starts[number : number + 2].tolist())
        # A render target is known by its scene's bytes, so those must be right.
        self._context.skips_colors = self._unseen and op.glKosFlushToTexture not in chunk.ops
        self._chunk, self._ops, self._args = chunk, read_only(chunk.ops), read_only(chunk.args)
        self._blobs = BlobTable.of(trace, chunk, set(self._arrays.tolist()))
        self._mesh_draws = MeshDraws(trace, self.meshes, self._blobs)

    def _run_calls(
        self, ops: np.ndarray, args: np.ndarray, blobs: BlobTable, start: tuple[int, int], first_call: int
    ) -> None:
        """As the kernel `run_calls`, with the calls that it stops at."""
        machine, (index, word) = self._machine, start
        while index < len(ops):
            index, word = run_calls(machine.one, machine.scratch, blobs.rows, ops, args, (index, word), first_call)
            if index < len(ops):
                spec = CALLS[ops[index]]
                words = args[word : word + spec.words]
                if spec.opcode == op.glKosSwapBuffers:
                    self._end_scene(None)
                elif spec.opcode == op.DrawMesh:
                    self._draw_mesh(self._numbers[index], words)
                elif spec.layer is Layer.MODEL:
                    self._model_call(Call(self._program.trace, self._numbers[index]))
                else:
                    self._finish(spec.name, unpack(spec, words, self._program.trace))
                index, word = index + 1, word + spec.words

    def _draw_mesh(self, call: int, words: np.ndarray) -> None:
        draw = self._mesh_draws.expand(call, words, bool(self._state.caps & BLEND))
        if draw.routed:
            self._driver.journal.routed_calls.add(call)
        self._run_calls(draw.ops, draw.args, draw.blobs, (0, 0), -1)

    def _model_call(self, call: Call) -> None:
        """Only DrawMesh makes calls."""
        meshes, expansion = self.meshes.apply(call, bool(self._state.caps & BLEND))
        self._driver.journal.leaked_bytes += expansion.leaked_bytes
        if meshes is not self.meshes:
            self.meshes, self._mesh_draws = meshes, MeshDraws(call.trace, meshes, self._blobs)

    def _finish(self, name: str, args: tuple[Any, ...]) -> None:
        if name == "glKosFlushToTexture":
            self._render_to_texture(*args[:2])
        elif name != "rlGenTextureMipmaps":
            self._driver.run(name, args)
        elif self._program.switches["mipmaps"]:
            texture, width, height = args[:3]
            ops, words = [op.glBindTexture], [gl.TEXTURE_2D, texture]
            if width == height and width > 0 and width & width - 1 == 0:
                ops, words = [*ops, op.glGenerateMipmap], [*words, gl.TEXTURE_2D]
            columns = read_only(np.array(ops, np.uint16)), read_only(np.array(words, np.uint32))
            self._run_calls(*columns, self._blobs, (0, 0), -1)

    def _end_scene(self, target: int | None) -> SentScene:
        driver, journal, trace = self._driver, self._driver.journal, self._program.trace
        if journal.render_pass == MAX_PASSES:
            cause = f"it has more than {MAX_PASSES} passes, which is the limit"
            raise InputError(cause, trace.info.name, f"frame {self._frame - trace.prologue}")
        if held := int(self._machine.batcher.state.held):
            journal.note(Event.BATCH_LEFT_BEHIND, held)
        registers = driver.begin_scene()
        count = send_scene(self._context.one)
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
