"""Lifts the GL calls of raylib's OpenGL 1.1 back end to the rlgl calls that made them, so that the batcher applies.

It is inference: a game's own GL call looks like rlgl's, and rlDrawRenderBatchActive, which makes no GL call, is put
back where raylib's Begin and End functions have it. Three things that the Dreamcast's raylib does its own way are
changed to match: the default font's format, the near plane in 2D and DrawMesh's colour order. DrawGrid is not.
"""

from __future__ import annotations

import numpy as np

from dcinspect.core import gl
from dcinspect.core.trace import op
from dcinspect.core.trace.arguments import Pointer
from dcinspect.core.trace.builder import TraceBuilder
from dcinspect.core.trace.table import BY_NAME, CALLS, WORDS
from dcinspect.core.trace.trace import Chunk

_START_UP = (
    (op.glDepthFunc, gl.LEQUAL),
    (op.glDisable, gl.DEPTH_TEST),
    (op.glBlendFunc, gl.SRC_ALPHA),
    (op.glEnable, gl.BLEND),
    (op.glCullFace, gl.BACK),
    (op.glFrontFace, gl.CCW),
    (op.glEnable, gl.CULL_FACE),
    (op.glHint, gl.PERSPECTIVE_CORRECTION_HINT),
    (op.glShadeModel, gl.SMOOTH),
    (op.glClearColor, 0),
    (op.glClearDepth, 0),
    (op.glClear, gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT),
)
"""rlglInit's calls, each with its first word."""

_IN_BLOCKS = "Begin End Vertex2f Vertex3f TexCoord2f Normal3f Color4ub Color3f Color4f"
_ANYWHERE = """MatrixMode PushMatrix PopMatrix LoadIdentity Translatef Rotatef Scalef MultMatrixf Ortho Frustum Viewport
Scissor ColorMask"""
_RENAMED = np.arange(len(CALLS), dtype=np.uint16)
for _stem in f"{_IN_BLOCKS} {_ANYWHERE}".split():
    _RENAMED[BY_NAME[f"gl{_stem}"].opcode] = BY_NAME[f"rl{_stem}"].opcode
_RENAMED[op.glLineWidth] = op.rlSetLineWidth

_BY_FIRST_WORD = {
    (op.glEnable, gl.BLEND): op.rlEnableColorBlend,
    (op.glDisable, gl.BLEND): op.rlDisableColorBlend,
    (op.glEnable, gl.DEPTH_TEST): op.rlEnableDepthTest,
    (op.glDisable, gl.DEPTH_TEST): op.rlDisableDepthTest,
    (op.glEnable, gl.CULL_FACE): op.rlEnableBackfaceCulling,
    (op.glDisable, gl.CULL_FACE): op.rlDisableBackfaceCulling,
    (op.glEnable, gl.SCISSOR_TEST): op.rlEnableScissorTest,
    (op.glDisable, gl.SCISSOR_TEST): op.rlDisableScissorTest,
    (op.glEnable, gl.LINE_SMOOTH): op.rlEnableSmoothLines,
    (op.glDisable, gl.LINE_SMOOTH): op.rlDisableSmoothLines,
    (op.glDepthMask, 1): op.rlEnableDepthMask,
    (op.glDepthMask, 0): op.rlDisableDepthMask,
    (op.glClear, gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT): op.rlClearScreenBuffers,
}
_DRAWING = (op.glEnd, op.glDrawArrays, op.glDrawElements, op.glClear)
_TEXTURE_WORK = (op.glBindTexture, op.glDeleteTextures)
_MOST_WAITING = 1 << 20
_FONT_SIZE = 128
_NEAR_HIGH_WORD, _HIGH_WORD_OF_MINUS_ONE = 9, 0xBFF00000
_NO_CALLS = Chunk(np.zeros(0, np.uint16), np.zeros(0, np.uint32), np.zeros(0, np.uint32))


def insert_calls(calls: Chunk, before: np.ndarray, opcode: int, words: np.ndarray | None = None) -> Chunk:
    """Add a call of no words, or of one from `words`, before each of some calls, with that call's site."""
    args = calls.args if words is None else np.insert(calls.args, calls.starts[before].astype(int), words)
    sites = np.insert(calls.sites, before, calls.sites.take(before, mode="clip")) if len(calls.sites) else calls.sites
    return Chunk(np.insert(calls.ops, before, opcode), args, sites)


def starts_raylib(calls: Chunk) -> bool:
    """Whether raylib's start-up for OpenGL 1.1 is among some calls."""
    return _after_start_up(calls) > 0


def _after_start_up(calls: Chunk) -> int:
    found, edit = np.flatnonzero(calls.ops == _START_UP[0][0]), _Edit(calls)
    for step, (opcode, word) in enumerate(_START_UP):
        found = found[edit.is_call(found + step, opcode, word)]
    return int(found[0]) + len(_START_UP) if len(found) else 0


def _join(first: Chunk, second: Chunk) -> Chunk:
    """Always a copy."""
    pair = first, second
    with_sites = len(first.sites) or len(second.sites)
    sites = [part.sites if len(part.sites) or not with_sites else np.zeros(len(part.ops), np.uint32) for part in pair]
    ops, args = [part.ops for part in pair], [part.args for part in pair]
    return Chunk(np.concatenate(ops), np.concatenate(args), np.concatenate(sites))


class _Edit:
    """Changes to some calls, all named by their positions among the unchanged ones."""

    def __init__(self, calls: Chunk) -> None:
        self.calls = calls
        self.ops, self.args = calls.ops.copy(), calls.args.copy()
        self.kept = np.ones(len(calls.ops), bool)

    def word(self, positions: np.ndarray, offset: int = 0) -> np.ndarray:
        return self.calls.args[self.calls.starts[positions] + offset]

    def find(self, opcode: int, first_word: int | None = None) -> np.ndarray:
        found = np.flatnonzero(self.calls.ops == opcode)
        return found if first_word is None else found[self.word(found) == first_word]

    def is_call(self, positions: np.ndarray, opcode: int, first_word: int | None = None) -> np.ndarray:
        found = (positions >= 0) & (positions < len(self.ops))
        found[found] = self.calls.ops[positions[found]] == opcode
        if first_word is not None:
            found[found] = self.word(positions[found]) == first_word
        return found

    def replace(self, positions: np.ndarray, opcode: int, *words: np.ndarray | int) -> None:
        """The new call must have no more words than the old."""
        self.ops[positions] = opcode
        for offset, values in enumerate(words):
            self.args[self.calls.starts[positions] + offset] = values

    def result(self, inserted: dict[int, np.ndarray]) -> Chunk:
        """`inserted` gives, for calls without arguments, the positions that they go before, in that order."""
        old, new = WORDS.take(self.calls.ops), WORDS.take(self.ops) * self.kept
        in_use = np.repeat(np.tile((True, False), len(old)), np.column_stack((new, old - new)).ravel())
        sites = self.calls.sites[self.kept] if len(self.calls.sites) else self.calls.sites
        calls = Chunk(self.ops[self.kept], self.args[in_use], sites)
        moved = np.append(0, np.cumsum(self.kept))
        for opcode, positions in inserted.items():
            before = np.sort(moved[positions])
            calls = insert_calls(calls, before, opcode)
            moved += np.searchsorted(before, moved, "right")
        return calls


class Lifter:
    """Takes a trace's calls in order, from some in which `starts_raylib`, with `builder`'s blob numbers.

    With `infer_frames` the calls have no swaps, and one is added for each ClearBackground after the first.
    """

    def __init__(self, builder: TraceBuilder, infer_frames: bool = False) -> None:
        self._builder, self._infer_frames = builder, infer_frames
        self._waiting = _NO_CALLS
        self._started = self._cleared = self._has_font = False

    @property
    def notes(self) -> list[str]:
        notes = [
            "It is a raylib program. Its rlgl calls are inferred from the GL calls that they made, "
            "and so are the batcher's flushes and their causes."
        ]
        if self._infer_frames:
            notes.append("No buffer swap was recorded, so its frames are inferred: one starts at each ClearBackground.")
        return notes

    def feed(self, calls: Chunk) -> Chunk:
        """The lifted calls so far. Those after the last drawing wait, since what follows may change their meaning."""
        start_up = 0 if self._started else _after_start_up(calls)
        self._started = True
        head, calls = calls.cut(0, start_up), _join(self._waiting, calls.cut(start_up, len(calls.ops)))
        ends = np.flatnonzero(np.isin(calls.ops, (op.glEnd, op.glClear, op.glKosSwapBuffers)))
        stop = int(ends[-1]) + 1 if len(ends) else len(calls.ops) * (len(calls.ops) > _MOST_WAITING)
        self._waiting = calls.cut(stop, len(calls.ops))
        return _join(head, self._lift(calls.cut(0, stop)))

    def finish(self) -> Chunk:
        return self._lift(self._waiting, last=True)

    def _lift(self, calls: Chunk, last: bool = False) -> Chunk:
        edit = _Edit(calls)
        edit.ops = np.where(_in_foreign_block(edit), calls.ops, _RENAMED.take(calls.ops))
        for (opcode, word), replacement in _BY_FIRST_WORD.items():
            edit.replace(edit.find(opcode, word), replacement)
        _lift_textures(edit)
        _lift_state(edit)
        _lift_meshes(edit)
        if not self._has_font:
            self._match_start_up(edit)
        resets = edit.find(op.glLoadIdentity)
        resets = resets[edit.is_call(resets + 1, op.glMultMatrixf) & ~edit.is_call(resets - 1, op.glMatrixMode)]
        frame_starts = _frame_starts(edit, resets)
        swaps = self._inferred_swaps(edit, frame_starts, last)
        flushes = np.concatenate((np.setdiff1d(resets, frame_starts), _mode_changes(edit), swaps))
        lifted = edit.result({op.rlDrawRenderBatchActive: flushes, op.glKosSwapBuffers: swaps})
        if self._infer_frames and len(lifted.sites):
            ends = np.flatnonzero(lifted.ops == op.glKosSwapBuffers)
            lifted.sites[ends - 1] = lifted.sites[ends] = 0  # Nothing tells where the program called EndDrawing.
        return lifted

    def _inferred_swaps(self, edit: _Edit, frame_starts: np.ndarray, last: bool) -> np.ndarray:
        """A frame ends before any texture work that follows its drawing, as does the last if the program cleaned up."""
        if not self._infer_frames:
            return frame_starts[:0]
        end = len(edit.ops)
        if not self._cleared and len(frame_starts):
            frame_starts, self._cleared = frame_starts[1:], True
        if last and self._cleared:
            frame_starts = np.append(frame_starts, end)
        texture_work = np.append(np.flatnonzero(np.isin(edit.ops, _TEXTURE_WORK)), end)
        swaps = np.minimum(frame_starts, texture_work[np.searchsorted(texture_work, _last_drawing(edit, frame_starts))])
        return swaps[swaps < end]

    def _match_start_up(self, edit: _Edit) -> None:
        """The first texture is the default font, which is grey and alpha on a desktop and RGBA on the Dreamcast."""
        for position in edit.find(op.glTexImage2D)[:1].tolist():
            self._has_font = True
            words = edit.args[edit.calls.starts[position] :]
            _, _, _, width, height, _, layout, _, blob, offset = words[:10].tolist()
            if (width, height, layout) == (_FONT_SIZE, _FONT_SIZE, gl.LUMINANCE_ALPHA):
                alpha = self._builder.snapshot().read(Pointer(blob, offset))[1::2]
                font = self._builder.blob(np.where(alpha, 0xFFFFFFFF, 0xFF).astype("<u4").tobytes())
                words[2], words[6], words[8:10] = gl.RGBA, gl.RGBA, font


def _last_drawing(edit: _Edit, before: np.ndarray) -> np.ndarray:
    """The last draw or clear before each of some calls, or -1."""
    drawing = np.flatnonzero(np.isin(edit.calls.ops, _DRAWING))
    return np.append(-1, drawing)[np.searchsorted(drawing, before)]


def _frame_starts(edit: _Edit, resets: np.ndarray) -> np.ndarray:
    """Where BeginDrawing is, for each ClearBackground: at the last reset of the modelview since any drawing."""
    clears = edit.find(op.glClear)
    clears = clears[edit.is_call(clears - 1, op.glClearColor)] - 1
    reset = np.append(-1, resets)[np.searchsorted(resets, clears)]
    return np.where(reset > _last_drawing(edit, clears), reset, clears)


def _in_foreign_block(edit: _Edit) -> np.ndarray:
    """The calls from a glBegin in a mode that rlgl lacks to its glEnd: the game made those itself."""
    begins, ends = edit.find(op.glBegin), np.append(edit.find(op.glEnd), len(edit.ops) - 1)
    begins = begins[~np.isin(edit.word(begins), (gl.LINES, gl.TRIANGLES, gl.QUADS))]
    stops = ends[np.searchsorted(ends, begins)] + 1
    size = len(edit.ops) + 1
    return np.cumsum(np.bincount(begins, minlength=size) - np.bincount(stops, minlength=size))[:-1] > 0


def _lift_textures(edit: _Edit) -> None:
    """rlSetTexture makes the calls of rlEnableTexture or rlDisableTexture. In raylib only DrawMesh uses those two."""
    binds = edit.find(op.glBindTexture)
    on = binds[edit.is_call(binds - 1, op.glEnable, gl.TEXTURE_2D)]
    off = binds[edit.is_call(binds - 1, op.glDisable, gl.TEXTURE_2D) & (edit.word(binds, 1) == 0)]
    for pairs in (on, off):
        edit.kept[pairs - 1] = False
        edit.replace(pairs, op.rlSetTexture, edit.word(pairs, 1))
    edit.replace(on[edit.is_call(on + 1, op.glEnableClientState) | (edit.word(on, 1) == 0)], op.rlEnableTexture)
    edit.replace(off[edit.is_call(off - 2, op.glDisableClientState)], op.rlDisableTexture)


def _lift_state(edit: _Edit) -> None:
    edit.replace(edit.find(op.glCullFace, gl.FRONT), op.rlSetCullFace, 0)
    edit.replace(edit.find(op.glCullFace, gl.BACK), op.rlSetCullFace, 1)
    modes = edit.find(op.glPolygonMode, gl.FRONT_AND_BACK)
    edit.replace(modes[edit.word(modes, 1) == gl.LINE], op.rlEnableWireMode)
    edit.replace(modes[edit.word(modes, 1) == gl.FILL], op.rlDisableWireMode)

    clears = edit.find(op.glClearColor)
    colors = np.array([edit.word(clears, channel) for channel in range(4)]).view(np.float32)
    with np.errstate(invalid="ignore"):
        levels = np.rint(np.clip(colors, 0, 1) * 255)
        from_bytes = (levels / np.float32(255) == colors).all(axis=0)
    edit.replace(clears[from_bytes], op.rlClearColor, *levels[:, from_bytes].astype(np.uint32))

    # SetupViewport's near plane is at 0 on a desktop, and at -1 on the Dreamcast.
    orthos = edit.find(op.glOrtho)
    orthos = orthos[edit.is_call(orthos - 3, op.glViewport) & (edit.word(orthos, _NEAR_HIGH_WORD) == 0)]
    edit.args[edit.calls.starts[orthos] + _NEAR_HIGH_WORD] = _HIGH_WORD_OF_MINUS_ONE


def _lift_meshes(edit: _Edit) -> None:
    """DrawMesh's draws are those of triangles that its rlPopMatrix follows."""
    arrays, elements = edit.find(op.glDrawArrays, gl.TRIANGLES), edit.find(op.glDrawElements, gl.TRIANGLES)
    arrays = arrays[edit.is_call(arrays + 1, op.glPopMatrix)]
    elements = elements[edit.is_call(elements + 1, op.glPopMatrix) & (edit.word(elements, 2) == gl.UNSIGNED_SHORT)]
    edit.replace(arrays, op.rlDrawVertexArray, edit.word(arrays, 1), edit.word(arrays, 2))
    edit.replace(elements, op.rlDrawVertexArrayElements, 0, *(edit.word(elements, word) for word in (1, 3, 4)))
    made = np.append(-1, np.flatnonzero(edit.calls.ops != op.dcUnsupported))
    colors = made[np.searchsorted(made, np.concatenate((arrays, elements))) - 1]
    colors = colors[edit.is_call(colors, op.glColorPointer, 4)]
    edit.replace(colors[edit.word(colors, 1) == gl.UNSIGNED_BYTE], op.glColorPointer, gl.BGRA)


def _mode_changes(edit: _Edit) -> np.ndarray:
    """Where EndDrawing and the Begin and End functions of 3D and scissor mode draw the batch."""
    projections = edit.find(op.glMatrixMode, gl.PROJECTION)
    stacked = edit.is_call(projections + 1, op.glPushMatrix) | edit.is_call(projections + 1, op.glPopMatrix)
    scissors = [edit.find(opcode, gl.SCISSOR_TEST) for opcode in (op.glEnable, op.glDisable)]
    return np.concatenate((projections[stacked], *scissors, edit.find(op.glKosSwapBuffers)))
