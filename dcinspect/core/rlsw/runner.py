"""Runs frames in one context: the kernel for most calls, and Python for textures, fog, meshes and each pass's end."""

from __future__ import annotations

from collections.abc import Container
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from dcinspect.core import gl
from dcinspect.core.dcmesh.runtime import MeshRuntime
from dcinspect.core.errors import InputError
from dcinspect.core.gldc.events import GlFailure
from dcinspect.core.gldc.fog import QueuedFog
from dcinspect.core.layout import read_only
from dcinspect.core.replay.replay import copied
from dcinspect.core.replay.runner import MAX_PASSES
from dcinspect.core.rlsw.context import MAX_PRIMITIVES
from dcinspect.core.rlsw.fog import formula_of_request, formula_of_settings
from dcinspect.core.rlsw.interpreter import run_calls
from dcinspect.core.rlsw.machine import Checkpoint, first_checkpoint, pack_state, unpack_state
from dcinspect.core.rlsw.renderer import Drawn, draw
from dcinspect.core.rlsw.sheets import Options, Sheets
from dcinspect.core.rlsw.textures import Level, Textures
from dcinspect.core.switches import Switches
from dcinspect.core.trace.arguments import unpack
from dcinspect.core.trace.blobs import BlobTable
from dcinspect.core.trace.call import Call
from dcinspect.core.trace.table import CALLS
from dcinspect.core.trace.trace import Chunk, Trace

MAX_SAMPLED_TEXELS = 1 << 27
_DESKTOP_MESHES = MeshRuntime(Switches.of("stock"))
"""It is never told of a sidecar."""
Sampled = tuple[list[Level], Level | None]


class DrawnPass(NamedTuple):
    call: int
    target: int | None
    drawn: Drawn
    styles: np.ndarray
    draws: np.ndarray
    primitives: np.ndarray


class Runner:
    def __init__(self, trace: Trace, sheets: Sheets, options: Options, memory: np.ndarray, start: Checkpoint) -> None:
        self._memory, context = memory, memory[0]
        self._trace, self._sheets, self._options, self._context = trace, sheets, options, context
        self._state, self._filled, self._derived = context["state"], context["filled"], context["derived"]
        self._scratch, self._arrays = np.zeros(16, np.uint32), self._state["arrays"]["blob"]
        self._queued_fog: QueuedFog | None = None
        self._restore(start)

    def _restore(self, start: Checkpoint) -> None:
        unpack_state(self._context, start.state)
        self._textures, self._fog = Textures(self._trace, self._context, start.contents), start.fog

    def checkpoint(self) -> Checkpoint:
        return Checkpoint(pack_state(self._state), self._textures.contents, self._fog)

    def run(self, frame: int, wanted: Container[int] = ()) -> list[DrawnPass]:
        """Run a frame, and draw its passes that are `wanted`. The context then holds its tally and its errors."""
        self._frame, self._wanted, self._pass_index = frame, wanted, 0
        self._passes: list[DrawnPass] = []
        self._context["tally"] = 0
        self._begin_pass()
        calls = self._trace.frame_calls(frame)
        blobs = BlobTable.of(self._trace, calls, set(self._arrays.tolist()))
        self._run_calls(calls, blobs, int(self._trace.frame_starts[frame]))
        return self._passes

    def _run_calls(self, calls: Chunk, blobs: BlobTable, first_call: int) -> None:
        ops, args, place = read_only(calls.ops), read_only(calls.args), (0, 0)
        while place[0] < len(ops):
            index, word = place = run_calls(self._memory, self._scratch, blobs.rows, ops, args, place, first_call)
            if index < len(ops):
                spec = CALLS[ops[index]]
                if spec.name == "DrawMesh":
                    expansion = _DESKTOP_MESHES.apply(Call(self._trace, first_call + index), False)[1]
                    self._run_calls(expansion.calls, blobs.with_blobs(expansion.blobs), -1)
                else:
                    self._finish(spec.name, unpack(spec, args[word : word + spec.words], self._trace))
                place = index + 1, word + spec.words

    def _finish(self, name: str, args: tuple[Any, ...]) -> None:
        if name in ("glKosSwapBuffers", "glKosFlushToTexture"):
            self._end_pass(args[0] if args else None)
        elif name.startswith("glKosQueueFog"):
            self._queued_fog = QueuedFog(name.endswith("Flat"), args)
        elif name == "glKosShutdown":
            self._restore(first_checkpoint())
            self._begin_pass()
        elif not self._context["inside"]:
            self._derived["style_fresh"] = False
            if name.startswith("glFog"):
                self._set_fog(args[0], args[1], name.startswith("glFogi"))
            else:
                self._textures.run(name, args)

    def _set_fog(self, name: int, value: Any, is_integer: bool) -> None:
        with suppress(GlFailure):
            self._fog = self._fog.after(name, value, is_integer or name == gl.FOG_MODE)
            self._state["fog"] = formula_of_settings(self._fog)

    def _begin_pass(self) -> None:
        """What a program does not clear is undefined in OpenGL. Here it is clear already, as on the console."""
        context = self._context
        context["filled"] = context["derived"] = 0
        context["inside"], context["drawing"] = False, self._pass_index in self._wanted
        context["background_color"], context["background_depth"] = (
            self._state["clear_color"],
            self._state["clear_depth"],
        )
        self._textures.replaced.clear()

    def _refuse(self, what: str) -> InputError:
        place = f"frame {self._frame - self._trace.prologue}"
        return InputError(f"it has more than {what}, which is the reference view's limit", self._trace.info.name, place)

    def _end_pass(self, target: int | None) -> None:
        context, drawn = self._context, None
        if self._pass_index == MAX_PASSES:
            raise self._refuse(f"{MAX_PASSES} passes")
        styles = context["styles"][: self._filled["styles"]]
        if self._queued_fog:  # It is meant for the whole scene that was being built.
            self._state["fog"] = styles["fog"] = formula_of_request(self._queued_fog)
            self._queued_fog = None
        if context["drawing"]:
            drawn = self._draw(styles)
            tables = (copied(context[name][: self._filled[name]]) for name in ("styles", "draws", "primitives"))
            self._passes.append(DrawnPass(int(context["call"]), target, drawn, *tables))
        if target:
            sampled = [level for levels, palette in self._sampled(styles)[0] for level in (*levels, palette) if level]
            level = self._textures.render_to(target, (self._frame, self._pass_index), tuple(sampled))
            if level and drawn:
                self._sheets.make(level, self._options, drawn.image)
        self._pass_index += 1
        self._begin_pass()

    def _sampled(self, styles: np.ndarray) -> tuple[list[Sampled], np.ndarray, np.ndarray]:
        """The different textures of some styles, which styles have one, and which of them it is."""
        textured = np.flatnonzero(styles["texture"])
        image, palette, bank = (styles["sampler"][name] for name in ("image", "palette", "shared_bank"))
        keys = image[textured].astype(np.int64) << 32 | palette[textured].astype(np.uint32)
        _, first, which = np.unique(keys, return_index=True, return_inverse=True)
        names = (column[textured[first]].tolist() for column in (styles["texture"], image, palette, bank))
        return list(map(self._textures.sampled, *names)), textured, which

    def _draw(self, styles: np.ndarray) -> Drawn:
        if self._filled["overflowed"]:
            raise self._refuse(f"{MAX_PRIMITIVES:,} primitives in a pass or vertices in a draw")
        sampled, textured, which = self._sampled(styles)
        if sum(level.size[0] * level.size[1] for levels, _ in sampled for level in levels) > MAX_SAMPLED_TEXELS:
            raise self._refuse(f"{MAX_SAMPLED_TEXELS:,} texels in use in a pass")
        sheets = [self._sheets.sheet(levels, palette, self._options) for levels, palette in sampled]
        styles["address"][textured] = np.array([sheet.ctypes.data for sheet in sheets], np.int64)[which]
        return draw(self._memory)
