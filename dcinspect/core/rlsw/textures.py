"""The calls that fill textures and colour tables. They only note how to make the texels, which checkpoints share."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from dcinspect.core import gl
from dcinspect.core.dcmesh.shared_map import SharedMap
from dcinspect.core.gldc.context import MAX_TEXTURES, SHARED_PALETTES
from dcinspect.core.gldc.texture_formats import VQ_FORMATS
from dcinspect.core.gldc.uploads import OES_PALETTES, Image, padded_bytes
from dcinspect.core.jit import Record
from dcinspect.core.rlsw import texels
from dcinspect.core.rlsw.context import ALL_CHANNELS, NONE
from dcinspect.core.trace.trace import Trace

MAX_SIDE = 8192
_TABLES, _SHARED_TABLES = MAX_TEXTURES, 2 * MAX_TEXTURES
"""Where each texture's colour table, and each shared one, is among the contents."""


@dataclass(frozen=True, eq=False)
class Level:
    """One mip level or colour table, as a call left it."""

    key: tuple[int, int]
    """That call, and the level's number."""
    size: tuple[int, int]
    make: Callable[..., np.ndarray]
    """Takes the texels of `base` if there is one, and then the picture of `render` if there is one."""
    base: Level | None = None
    render: tuple[int, int] | None = None
    """A frame and a pass."""
    sampled: tuple[Level, ...] = ()
    """What that pass samples."""
    rendered: bool = False
    """A render is among all that it is made from, so its texels depend on the switches."""


class Content(NamedTuple):
    call: int
    levels: Mapping[int, Level]
    compressed: Image | None = None
    """The upload of a VQ texture."""

    def chain(self) -> list[Level]:
        """Level 0, and those after it that have the sizes of its mip levels."""
        chain = [self.levels[0]] if 0 in self.levels else []
        while chain and (level := self.levels.get(len(chain))) and level.size == _halved(chain[-1].size):
            chain.append(level)
        return chain


def _halved(size: tuple[int, int]) -> tuple[int, int]:
    return max(size[0] // 2, 1), max(size[1] // 2, 1)


def reset_textures(rows: np.ndarray) -> None:
    """As in rlsw, a new texture is filtered by GL_NEAREST, so it is complete without mip levels."""
    rows.view(np.uint8)[:] = 0
    rows["image"] = rows["palette"] = NONE
    rows["min_filter"], rows["mag_filter"], rows["wrap"] = gl.NEAREST, gl.NEAREST, gl.REPEAT


@dataclass
class Textures:
    """Keeps `contents` and the kernel's rows in step."""

    trace: Trace
    context: Record
    contents: SharedMap[Content]
    replaced: dict[int, Content] = field(default_factory=dict)
    """By call: what this pass may have sampled before it was changed."""

    def __post_init__(self) -> None:
        self._state, self._rows = self.context["state"], self.context["state"]["textures"]

    def run(self, name: str, args: tuple[Any, ...]) -> None:
        bound = 0 if self._state["unit"] else int(self._state["bound"])
        match name, args:
            case "glDeleteTextures", (_, textures):
                for texture in {texture for texture in textures if 0 < texture < MAX_TEXTURES}:
                    self._delete(texture)
            case "glColorTableEXT", (target, _, width, *source):
                self._color_table(self._table_of(target, bound), 0, Image(width, 1, *source), whole=True)
            case "glColorSubTableEXT", (target, start, count, *source):
                self._color_table(self._table_of(target, bound), start, Image(count, 1, *source), whole=False)
            case "rlGenTextureMipmaps", (texture, *_) if texture < MAX_TEXTURES and not self._state["unit"]:
                self._state["bound"] = texture
                self._generate_mipmaps(texture)
            case _, (gl.TEXTURE_2D, *rest) if bound:
                self._image_call(bound, name, rest)

    def _image_call(self, texture: int, name: str, args: list[Any]) -> None:
        match name, args:
            case "glTexImage2D", (level, internal_format, width, height, 0, *source):
                self._image(texture, level, internal_format, Image(width, height, *source))
            case "glTexSubImage2D", (level, x, y, *image):
                self._sub_image(texture, level, x, y, Image(*image))
            case "gluBuild2DMipmaps", (internal_format, *image):
                self._image(texture, 0, internal_format, Image(*image))
                self._generate_mipmaps(texture)
            case "glGenerateMipmap", _:
                self._generate_mipmaps(texture)
            case "glCompressedTexImage2DARB", (0, kind, width, height, 0, _, data):
                self._compressed_image(texture, Image(width, height, kind, 0, data))
            case "glCompressedTexSubImage2DARB", (0, 0, 0, width, height, _, _, data):
                content = self.contents.get(texture)
                if content and content.compressed and content.compressed[:2] == (width, height):
                    self._compressed_image(texture, content.compressed._replace(data=data))

    @property
    def _call(self) -> int:
        return int(self.context["call"])

    def _levels(self, slot: int) -> Mapping[int, Level]:
        content = self.contents.get(slot)
        return content.levels if content else {}

    def _replace(self, slot: int, content: Content | None) -> None:
        if old := self.contents.get(slot):
            self.replaced[old.call] = old
        self.contents = self.contents.set(slot, content)

    def _put(self, texture: int, levels: Mapping[int, Level], compressed: Image | None = None) -> None:
        content, row = Content(self._call, levels, compressed), self._rows[texture]
        self._replace(texture, content)
        chain = content.chain()
        row["image"], row["levels"], row["mipmapped"] = (
            content.call,
            len(chain),
            bool(chain) and chain[-1].size == (1, 1),
        )
        row["width"], row["height"] = chain[0].size if chain else (0, 0)

    def _delete(self, texture: int) -> None:
        self._replace(texture, None)
        self._replace(_TABLES + texture, None)
        reset_textures(self._rows[texture : texture + 1])
        if self._state["bound"] == texture:
            self._state["bound"] = 0

    def _image(self, texture: int, level: int, internal_format: int, image: Image) -> None:
        row, trace, paletted = self._rows[texture], self.trace, image.source in texels.INDEX_SOURCES
        fits = 0 <= level < MAX_SIDE.bit_length() and min(image[:2]) > 0 and max(image[:2]) <= MAX_SIDE
        if not (fits and texels.is_readable(image)):
            return
        channels = texels.channels_of(internal_format)
        others = self._levels(texture) if paletted == row["paletted"] else {}
        row["paletted"], row["channels"] = paletted, channels
        made = Level((self._call, level), image[:2], lambda: texels.read_texels(trace, image, channels))
        self._put(texture, {**others, level: made})

    def _sub_image(self, texture: int, level: int, x: int, y: int, image: Image) -> None:
        row, trace, old = self._rows[texture], self.trace, self._levels(texture).get(level)
        if not (old and texels.is_readable(image) and (image.source in texels.INDEX_SOURCES) == row["paletted"]):
            return
        if 0 <= x < x + image.width <= old.size[0] and 0 <= y < y + image.height <= old.size[1]:
            channels = int(row["channels"])
            made = self._patched(old, x, y, image[:2], lambda: texels.read_texels(trace, image, channels))
            self._put(texture, {**self._levels(texture), level: made})

    def _patched(self, old: Level, x: int, y: int, size: tuple[int, int], read: Callable[[], np.ndarray]) -> Level:
        key = self._call, old.key[1]
        if size == old.size:
            return Level(key, size, read)
        return Level(key, old.size, lambda base: texels.pasted(base, read(), x, y), old, rendered=old.rendered)

    def _generate_mipmaps(self, texture: int) -> None:
        levels = [level for level in [self._levels(texture).get(0)] if level]
        while levels and (last := levels[-1]).size != (1, 1):
            levels.append(
                Level((self._call, len(levels)), _halved(last.size), texels.halved, last, rendered=last.rendered)
            )
        if levels:
            self._put(texture, dict(enumerate(levels)))

    def _compressed_image(self, texture: int, image: Image) -> None:
        trace, row, call = self.trace, self._rows[texture], self._call
        if image.source in OES_PALETTES and min(image[:2]) > 0 and max(image[:2]) <= MAX_SIDE:
            self._put(texture, {0: Level((call, 0), image[:2], lambda: texels.read_oes_image(trace, image))})
        elif image.source in VQ_FORMATS and texels.has_twiddled_sides(image) and min(image[:2]) > 1:
            layout = texels.vq_layout(image)

            def level_of(number: int) -> Level:
                def decode() -> np.ndarray:
                    return texels.decode_vq(layout, padded_bytes(trace, image.data, layout.size), number)

                return Level((call, number), (image.width >> number, image.height >> number), decode)

            count = image.width.bit_length() if layout.mipmapped else 1
            self._put(texture, {number: level_of(number) for number in range(count)}, image)
        else:
            return
        row["paletted"], row["channels"] = False, texels.channels_of(image.source)

    def _table_of(self, target: int, bound: int) -> int | None:
        shared = 0 if target == gl.SHARED_TEXTURE_PALETTE_EXT else target - gl.SHARED_TEXTURE_PALETTE_0_KOS
        if 0 <= shared < SHARED_PALETTES:
            return _SHARED_TABLES + shared
        return _TABLES + bound if target == gl.TEXTURE_2D and bound else None

    def _color_table(self, slot: int | None, start: int, given: Image, whole: bool) -> None:
        table, trace, size = texels.as_color_table(given), self.trace, (texels.PALETTE_SIZE, 1)
        fits = 0 <= start < start + table.width <= texels.PALETTE_SIZE
        if slot is None or not (fits and texels.is_readable(table)) or table.source in texels.INDEX_SOURCES:
            return
        blank = Level((NONE, 0), size, lambda: np.zeros((1, texels.PALETTE_SIZE, 4), np.uint8))
        old = blank if whole else self._levels(slot).get(0, blank)
        made = self._patched(old, start, 0, table[:2], lambda: texels.read_texels(trace, table, ALL_CHANNELS))
        self._replace(slot, Content(self._call, {0: made}))
        if slot >= _SHARED_TABLES:
            self._state["shared_palettes"][slot - _SHARED_TABLES] = self._call
        else:
            self._rows[slot - _TABLES]["palette"] = self._call

    def sampled(self, texture: int, image: int, palette: int, bank: int) -> tuple[list[Level], Level | None]:
        """The mip levels and the colour table that a style of this pass names."""
        slots = (texture, _TABLES + texture, _SHARED_TABLES + bank)
        current = {content.call: content for content in map(self.contents.get, slots) if content}
        levels = (current.get(image) or self.replaced[image]).chain()
        return levels, None if palette == NONE else (current.get(palette) or self.replaced[palette]).levels[0]

    def render_to(self, texture: int, render: tuple[int, int], sampled: tuple[Level, ...]) -> Level | None:
        """glKosFlushToTexture: the screen's top row becomes the texture's first."""
        old = self._levels(texture).get(0) if texture < MAX_TEXTURES else None
        if old is None or self._rows[texture]["paletted"]:
            return None
        made = Level((self._call, 0), old.size, _with_picture, old.base if old.render else old, render, sampled, True)
        self._put(texture, {**self._levels(texture), 0: made})
        return made


def _with_picture(base: np.ndarray, picture: np.ndarray) -> np.ndarray:
    return texels.pasted(base, np.dstack((picture, np.full(picture.shape[:2], 255, np.uint8))), 0, 0)
