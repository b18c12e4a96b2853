"""Texture names and uploads. GLdc ignores glPixelStorei, so rows are packed tightly here, as a port must pack them.

Formats and sizes are left as they are: one that GLdc refuses fails in the replay as it would on a console.
"""

from __future__ import annotations

from functools import partial

import numpy as np

from dcinspect.core import gl
from dcinspect.core.trace import op
from dcinspect.core.trace.apitrace import code
from dcinspect.core.trace.apitrace.memory import PIXEL_UNPACK_BUFFER, Handlers, Memory

TYPE_BYTES = {gl.BYTE: 1, gl.UNSIGNED_BYTE: 1, gl.SHORT: 2, gl.UNSIGNED_SHORT: 2}
TYPE_BYTES |= {gl.INT: 4, gl.UNSIGNED_INT: 4, gl.FLOAT: 4, gl.DOUBLE: 8}
_UNSIGNED_INT_8_8_8_8 = 0x8035
_PACKED_BYTES = dict.fromkeys((gl.UNSIGNED_SHORT_4_4_4_4, gl.UNSIGNED_SHORT_5_5_5_1), 2)
_PACKED_BYTES |= dict.fromkeys(range(gl.UNSIGNED_SHORT_5_6_5, gl.UNSIGNED_SHORT_1_5_5_5_REV + 1), 2)
_PACKED_BYTES |= dict.fromkeys((_UNSIGNED_INT_8_8_8_8, gl.UNSIGNED_INT_8_8_8_8_REV, gl.UNSIGNED_INT_2_10_10_10_REV), 4)
_COMPONENTS = {gl.LUMINANCE_ALPHA: 2, gl.RGB: 3, gl.BGR: 3, gl.RGBA: 4, gl.BGRA: 4}
_UNPACK_SWAP_BYTES, _UNPACK_SKIP_ROWS, _UNPACK_SKIP_PIXELS = 0x0CF0, 0x0CF3, 0x0CF4
_PROXY_TEXTURE_2D = 0x8064


class Uploads:
    def __init__(self, writer: code.Writer, memory: Memory) -> None:
        self._writer, self._memory = writer, memory
        self.unpack = {gl.UNPACK_ALIGNMENT: 4, gl.UNPACK_ROW_LENGTH: 0, _UNPACK_SKIP_ROWS: 0, _UNPACK_SKIP_PIXELS: 0}

    def handlers(self) -> Handlers:
        return {
            "glPixelStorei": self._set_unpacking,
            "glPixelStoref": self._set_unpacking,
            "glGenTextures": partial(self._each_name, code.NEW_TEXTURE),
            "glDeleteTextures": partial(self._each_name, code.DELETE_TEXTURE),
            "glTexImage2D": self._image,
            "glTexSubImage2D": self._sub_image,
            "glColorTable": self._palette,
        }

    def _set_unpacking(self, pname: int, value: int, *_: int) -> None:
        if pname in self.unpack and (value in (1, 2, 4, 8) if pname == gl.UNPACK_ALIGNMENT else value >= 0):
            self.unpack[pname] = value
        elif pname == _UNPACK_SWAP_BYTES and value:
            self._writer.lack("glPixelStorei", pname)

    def _each_name(self, instruction: int, count: int, *names: int) -> None:
        for name in names:
            self._writer.emit(instruction, name)

    def _image(
        self, target: int, level: int, internal: int, width: int, height: int, border: int, layout: int, kind: int,
        pixels: int, *_: int,
    ) -> None:  # fmt: skip
        if target != gl.TEXTURE_2D:
            if target != _PROXY_TEXTURE_2D:
                self._writer.lack("glTexImage2D", target)
        elif level == 0:
            data = self._packed(width, height, layout, kind, pixels)
            self._writer.emit(op.glTexImage2D, target, level, internal, width, height, border, layout, kind, *data)
        else:
            # Uploading a level stops GLdc on an assertion, so a port has GLdc make the levels.
            self._writer.lack("glTexImage2D of a mipmap level")
            if level == 1:
                self._writer.emit(op.glGenerateMipmap, target)

    def _sub_image(
        self, target: int, level: int, x: int, y: int, width: int, height: int, layout: int, kind: int, pixels: int,
        *_: int,
    ) -> None:  # fmt: skip
        if target != gl.TEXTURE_2D:
            self._writer.lack("glTexSubImage2D", target)
        elif level:
            self._writer.lack("glTexSubImage2D of a mipmap level")
        else:
            data = self._packed(width, height, layout, kind, pixels)
            self._writer.emit(op.glTexSubImage2D, target, level, x, y, width, height, layout, kind, *data)

    def _palette(self, target: int, internal: int, width: int, layout: int, kind: int, table: int, *_: int) -> None:
        data = self._packed(width, 1, layout, kind, table)
        self._writer.emit(op.glColorTableEXT, target, internal, width, layout, kind, *data)

    def _packed(self, width: int, height: int, layout: int, kind: int, pixels: int) -> tuple[int, int]:
        """A pointer to the image's rows, end to end. If the recording has too few bytes, so has the result."""
        if width <= 0 or height <= 0:
            return 0, 0
        texel = _PACKED_BYTES.get(kind) or _COMPONENTS.get(layout, 1) * TYPE_BYTES.get(kind, 1)
        row, pitch = width * texel, (self.unpack[gl.UNPACK_ROW_LENGTH] or width) * texel
        pitch += -pitch % self.unpack[gl.UNPACK_ALIGNMENT]
        start = self.unpack[_UNPACK_SKIP_ROWS] * pitch + self.unpack[_UNPACK_SKIP_PIXELS] * texel
        size = (height - 1) * pitch + row
        if (data := self._memory.batch.blob(pixels)) is not None:
            data = data[start : start + size]
        elif buffer := self._memory.bound[PIXEL_UNPACK_BUFFER]:
            data = self._memory.read(buffer, pixels + start, size)
        if data is not None and len(data) == size and pitch > row and height > 1:
            data = np.ndarray((height, row), np.uint8, data, strides=(pitch, 1)).tobytes()
        return self._writer.store(data)
