"""The part of GLdc that runs in Python: start-up, fog, texture memory and framebuffer objects.

These calls are rare, and what they leave is immutable values that checkpoints share.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from dcinspect.core import gl
from dcinspect.core.gldc import fog
from dcinspect.core.gldc.allocator import Allocator
from dcinspect.core.gldc.attributes import reset_arrays
from dcinspect.core.gldc.context import MAX_TEXTURES, NO_CALL
from dcinspect.core.gldc.events import Crash, Event, GlFailure
from dcinspect.core.gldc.immediate import reset_immediate
from dcinspect.core.gldc.journal import FogStep, Journal
from dcinspect.core.gldc.lighting import reset_lighting
from dcinspect.core.gldc.matrix import reset_matrices
from dcinspect.core.gldc.memory_map import texture_pool
from dcinspect.core.gldc.palettes import ENTRY_FORMATS, NO_BANK_BITS, Palettes
from dcinspect.core.gldc.state import TWIDDLE, reset_state
from dcinspect.core.gldc.texture_state import reset_textures
from dcinspect.core.gldc.textures import TextureMemory, TextureStore
from dcinspect.core.gldc.uploads import Image, Uploads
from dcinspect.core.jit import Record
from dcinspect.core.pvr2.registers import Registers
from dcinspect.core.switches import Switches
from dcinspect.core.trace.table import CONFIG_FIELDS
from dcinspect.core.trace.trace import Trace


def reset_gldc(state: Record) -> None:
    """Make `state` what glKosInit leaves. A trace that never calls it starts so too."""
    state.raw.fill(0)
    reset_state(state)
    reset_matrices(state.matrices)
    reset_lighting(state.lighting)
    reset_immediate(state.immediate)
    reset_arrays(state.arrays)
    reset_textures(state.textures)
    state.bank_bits[:] = NO_BANK_BITS


def overflow_sets(switches: Switches) -> int:
    return 4 if switches["opb_overflow"] else 2


@dataclass(frozen=True)
class DriverState:
    textures: TextureMemory
    has_started: bool = False
    running: bool = False
    fsaa: bool = False
    fog_settings: fog.FogSettings = field(default_factory=fog.FogSettings)
    fog_registers: fog.FogRegisters = field(default_factory=fog.FogRegisters)
    queued_fog: fog.QueuedFog | None = None
    queued_by: int = field(default=NO_CALL, compare=False)
    framebuffers: frozenset[int] = frozenset()
    framebuffer: int = 0

    @classmethod
    def at_start(cls, switches: Switches) -> DriverState:
        return cls(TextureMemory(Allocator.of(texture_pool(overflow_sets(switches), False))))


class Driver:
    """Runs one frame's calls. `trace_key` names the trace's blobs in the keys of what is uploaded from them."""

    def __init__(self, state: DriverState, context: Record, trace: Trace, trace_key: bytes, switches: Switches) -> None:
        self._state, self._switches = state, switches
        self.journal = Journal(context)
        self.store = TextureStore(state.textures, self.journal)
        self._uploads = Uploads(self.store, trace, trace_key, switches)

    @property
    def state(self) -> DriverState:
        unchanged = self._state.textures is self.store.memory
        return self._state if unchanged else replace(self._state, textures=self.store.memory)

    def run(self, name: str, args: tuple[Any, ...]) -> None:
        try:
            if name.startswith("glFog"):
                self._set_fog(args[0], args[1], is_integer=name.startswith("glFogi"))
            elif name.startswith("glKosQueueFog"):
                self._queue_fog(fog.QueuedFog(name.endswith("Flat"), args))
            elif name.startswith("glKos"):
                self._start_or_stop(name, args)
            elif "Framebuffer" in name:
                self._framebuffer_call(name, args)
            else:
                self._texture_call(name, args)
        except GlFailure as failure:
            self.journal.error(failure.code, failure.detail)
        except Crash as crash:
            self.journal.note(crash.kind, crash.first, crash.second)

    def begin_scene(self) -> Registers:
        """Apply the queued fog, as GLdc does once the last scene is done, and read the registers."""
        state, current, palettes = self._state, self.store.state, self.store.memory.palettes
        if state.queued_fog:
            registers = fog.write_request(state.fog_registers, state.queued_fog)
            self.journal.fog_step(FogStep.APPLIED, state.queued_by, state.fog_registers, registers)
            self._state = state = replace(state, fog_registers=registers, queued_fog=None)
        reference = current.alpha_reference
        return Registers(
            bg_color=current.bg_color,
            bg_depth=current.bg_depth,
            autosort=current.autosort or self._switches["autosort"],
            pt_alpha_ref=Registers.pt_alpha_ref if reference < 0 else reference,
            fog_color=state.fog_registers.color,
            fog_density=state.fog_registers.density,
            fog_table=np.frombuffer(state.fog_registers.table, np.uint16),
            palette_format=palettes.entry_format,
            palette=np.frombuffer(palettes.entries, np.uint32),
            user_clip=tuple(current.user_clip.tolist()),
            overflow_sets=overflow_sets(self._switches),
            fsaa=state.fsaa,
        )

    def _set_fog(self, name: int, value: Any, is_integer: bool) -> None:
        settings = self._state.fog_settings.after(name, value, is_integer)
        if settings != self._state.fog_settings:
            self._state = replace(self._state, fog_settings=settings)
            self._write_fog(fog.write_settings(self._state.fog_registers, settings))

    def _queue_fog(self, request: fog.QueuedFog) -> None:
        state, journal = self._state, self.journal
        if not self._switches["deferred_fog"]:
            self._write_fog(fog.write_request(state.fog_registers, request))
            return
        if state.queued_fog:
            journal.fog_step(FogStep.LOST, state.queued_by, state.fog_registers, state.fog_registers)
        journal.fog_step(FogStep.QUEUED, journal.call, state.fog_registers, state.fog_registers)
        self._state = replace(state, queued_fog=request, queued_by=journal.call)

    def _write_fog(self, registers: fog.FogRegisters) -> None:
        self.journal.fog_step(FogStep.WRITTEN, self.journal.call, self._state.fog_registers, registers)
        self._state = replace(self._state, fog_registers=registers)

    def _start_or_stop(self, name: str, args: tuple[Any, ...]) -> None:
        state, current, memory = self._state, self.store.state, self.store.memory
        if name == "glKosShutdown":
            current.list_lengths[:] = 0
            self._state = replace(state, running=False)
            return
        if state.running:
            return
        config = args[0] if args else CONFIG_FIELDS
        fsaa = bool(config["fsaa_enabled"])
        if state.has_started:  # GLdc forgets its objects, but its allocator keeps what they held.
            reset_gldc(current)
            self.journal.context.derived.fresh = False
            memory = replace(memory, objects={}, palettes=Palettes())
        elif not memory.allocator.allocations:
            memory = replace(memory, allocator=Allocator.of(texture_pool(overflow_sets(self._switches), fsaa)))
        current.autosort = bool(config["autosort_enabled"])
        current.caps = current.caps | TWIDDLE if config["texture_twiddle"] else current.caps & ~TWIDDLE
        self._state = replace(state, has_started=True, running=True, fsaa=fsaa)
        self.store.memory = memory
        if (entry_format := ENTRY_FORMATS.get(config["internal_palette_format"])) is None:
            raise Crash(Event.BAD_PALETTE_FORMAT, config["internal_palette_format"])
        self.store.memory = replace(memory, palettes=replace(memory.palettes, entry_format=entry_format))

    def _framebuffer_call(self, name: str, args: tuple[Any, ...]) -> None:
        """GLdc keeps framebuffer objects and draws to none of them, so only their errors show."""
        known, bound = self._state.framebuffers, self._state.framebuffer
        if name == "glGenFramebuffersEXT":
            known |= set(args[1])
        elif name == "glDeleteFramebuffersEXT":
            known -= set(args[1])
        elif name == "glBindFramebufferEXT":
            bound = args[1]
        elif args[3] and not (args[3] < MAX_TEXTURES and self.store.state.textures[args[3]]["exists"]):
            raise GlFailure(gl.INVALID_OPERATION, f"there is no texture {args[3]}")
        elif not bound:
            raise GlFailure(gl.INVALID_OPERATION, "no framebuffer is bound")
        self._state = replace(self._state, framebuffers=known, framebuffer=bound if bound in known else 0)

    def _texture_call(self, name: str, args: tuple[Any, ...]) -> None:
        uploads = self._uploads
        match name, args:
            case "glGenTextures", (_, textures):
                for texture in textures[:MAX_TEXTURES]:
                    self.store.generate(texture)
            case "glDeleteTextures", (_, textures):
                for texture in dict.fromkeys(textures):
                    self.store.delete(texture)
            case "glTexImage2D", (target, level, internal_format, width, height, border, *source):
                uploads.image(target, level, internal_format, border, Image(width, height, *source))
            case "glTexSubImage2D", (target, level, x, y, *image):
                uploads.sub_image(target, level, x, y, Image(*image))
            case "glCompressedTexImage2DARB", (target, level, kind, width, height, border, size, data):
                uploads.compressed_image(target, level, kind, border, size, Image(width, height, kind, 0, data))
            case "glCompressedTexSubImage2DARB", (target, _, x, y, width, height, kind, size, data):
                uploads.compressed_sub_image(target, x, y, size, Image(width, height, kind, 0, data))
            case "glColorTableEXT", (target, internal_format, width, *source):
                uploads.color_table(target, internal_format, Image(width, 1, *source))
            case "glColorSubTableEXT", _:
                raise GlFailure(gl.INVALID_OPERATION, "GLdc never accepts this call")
            case "glGenerateMipmap", (target,):
                uploads.generate_mipmaps(target)
            case "gluBuild2DMipmaps", (_, _, width, height, _, _, data):
                self.run("glTexImage2D", (gl.TEXTURE_2D, 0, 3, width, height, 0, gl.RGB, gl.UNSIGNED_BYTE, data))
                uploads.generate_mipmaps(gl.TEXTURE_2D)
            case "glDefragmentTextureMemory_KOS", _:
                self.store.defragment()
            case _:  # The glCopyTex calls.
                raise Crash(Event.NOT_IMPLEMENTED)
