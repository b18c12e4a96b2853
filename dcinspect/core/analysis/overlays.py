"""Pictures of how a pass was drawn, each with its legend. `views.py` lists them."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from dcinspect.core.analysis.colors import FAULT_COLOR, LIST_COLORS, distinct, hex_color, ramp, rgb
from dcinspect.core.analysis.wireframe import edges
from dcinspect.core.frame.render_pass import RenderPass
from dcinspect.core.pvr2.header import LIST_NAMES
from dcinspect.core.pvr2.memory import BLOCK_ENTRIES, NEVER_LOST
from dcinspect.core.pvr2.registers import TILE, WIDTH
from dcinspect.core.pvr2.renderer import background_depth
from dcinspect.core.pvr2.scene import EVERYTHING, Picture, RenderOptions
from dcinspect.core.pvr2.statistics import Statistics
from dcinspect.core.words import plural

_NOTHING, _GREY, _EDGE, _HIDDEN_EDGE, _CLIPPED = "#101014", "#77777c", "#f4f4f4", "#3f74b5", "#ff9d1c"
_LAYER_STOPS = np.array([1, 2, 3, 4, 6, 8, 16])
_ENTRY_STOPS = np.array([1, 8, 16, 32, 64, 128, 256])
_FOG_STOPS = np.linspace(0, 255, 5)
_DEPTH_STOPS, _DEPTH_SHADES = 5, 1024


class Key(NamedTuple):
    color: str
    text: str


class Overlay(NamedTuple):
    image: np.ndarray
    """uint8 (480, 640, 3)."""
    caption: str
    keys: list[Key]
    ids: np.ndarray
    """The triangle that a click on each pixel picks, or -1."""
    read: Callable[[int, int], str]
    """What it shows at (x, y), in words. It only looks things up."""


@dataclass(frozen=True, eq=False)
class Subject:
    """A pass as it is shown: `picture` was drawn with `options`."""

    render_pass: RenderPass
    picture: Picture
    options: RenderOptions = EVERYTHING

    @cached_property
    def statistics(self) -> Statistics:
        scene = self.render_pass.scene
        return scene.statistics if self.options is EVERYTHING else scene.inspect(self.options)

    def faded(self) -> np.ndarray:
        """The picture in dark greys, to draw over."""
        grey = np.asarray(Image.fromarray(self.picture.image).convert("L"))
        return np.repeat((16 + grey // 4)[..., None], 3, axis=2)


def _ramp_keys(stops: np.ndarray, texts: Sequence[str]) -> list[Key]:
    return [Key(hex_color(color), text) for color, text in zip(ramp(stops, stops), texts, strict=True)]


def _count_scale(stops: np.ndarray) -> tuple[np.ndarray, list[Key]]:
    """A colour for each count up to the last stop, and the legend."""
    colors = ramp(np.arange(stops[-1] + 1), stops)
    colors[0] = rgb(_NOTHING)
    return colors, [Key(_NOTHING, "0"), *_ramp_keys(stops, [*map(str, stops[:-1]), f"{stops[-1]}+"])]


def wireframe(subject: Subject) -> Overlay:
    scene, image = subject.render_pass.scene, subject.faded()
    front, behind = edges(scene, np.flatnonzero(scene.drawn(subject.options)), subject.picture)
    image[behind >= 0], image[front >= 0] = rgb(_HIDDEN_EDGE), rgb(_EDGE)
    ids = np.where(front >= 0, front, np.where(behind >= 0, behind, subject.picture.ids))
    keys = [Key(_EDGE, "in sight"), Key(_HIDDEN_EDGE, "behind a surface")]
    return Overlay(image, "Edges of the triangles that are not culled", keys, ids, _triangle_reader(ids))


def _triangle_reader(ids: np.ndarray) -> Callable[[int, int], str]:
    return lambda x, y: f"triangle {ids[y, x]:,}" if ids[y, x] >= 0 else "background"


def clipped(subject: Subject) -> Overlay:
    render_pass, scene, image = subject.render_pass, subject.render_pass.scene, subject.faded()
    cut = render_pass.record_clipped[scene.triangles["records"]].any(axis=1) & scene.drawn(subject.options)
    image[np.append(cut, False)[subject.picture.ids]] = rgb(_CLIPPED)
    lines = np.maximum(*edges(scene, np.flatnonzero(cut), subject.picture))
    image[lines >= 0] = rgb(_EDGE)
    ids, keys = np.where(lines >= 0, lines, subject.picture.ids), [Key(_CLIPPED, "in sight"), Key(_EDGE, "edges")]
    caption = f"{plural(int(cut.sum()), 'triangle')} made by near clipping"
    return Overlay(image, caption, keys if cut.any() else [], ids, _triangle_reader(ids))


def depth(subject: Subject) -> Overlay:
    """The scale follows the depths that there are, since a HUD's can be a million times the world's."""
    depths = subject.picture.depth
    written = np.isfinite(depths) & (depths != background_depth(subject.render_pass.registers))
    image, keys = np.full((*depths.shape, 3), rgb(_NOTHING)), [Key(_NOTHING, "not written")]
    if len(values := depths[written]):
        sample = np.append(values[:: 1 + len(values) // 4096], (values.min(), values.max()))
        stops = np.unique(np.quantile(sample, np.linspace(0, 1, _DEPTH_STOPS), method="nearest"))
        shades = np.interp(values, stops, np.linspace(0, _DEPTH_SHADES, len(stops))).astype(np.intp)
        image[written] = ramp(np.arange(_DEPTH_SHADES + 1), np.array([0, _DEPTH_SHADES])).take(shades, axis=0)
        keys += _ramp_keys(stops, [f"{stop:.4g}" for stop in stops])
    caption = "Depth (1/w), far to near"
    return Overlay(image, caption, keys, subject.picture.ids, lambda x, y: f"depth {depths[y, x]:.6g}")


def _counted(subject: Subject, counts: np.ndarray, what: str, noun: str) -> Overlay:
    colors, keys = _count_scale(_LAYER_STOPS)
    image, caption = colors.take(counts, axis=0, mode="clip"), f"{what} (mean {counts.mean():.2f}, most {counts.max()})"
    return Overlay(image, caption, keys, subject.picture.ids, lambda x, y: plural(int(counts[y, x]), noun))


def overdraw(subject: Subject) -> Overlay:
    return _counted(subject, subject.statistics.shaded, "Fragments shaded", "shaded fragment")


def coverage(subject: Subject) -> Overlay:
    return _counted(subject, subject.statistics.overdraw, "Triangles over a pixel", "triangle")


def fog(subject: Subject) -> Overlay:
    amounts = subject.statistics.fog
    image = np.where(amounts[..., None] > 0, ramp(np.arange(256), _FOG_STOPS).take(amounts, axis=0), subject.faded())
    shares = ["a trace", *(f"{stop / 255:.0%}" for stop in _FOG_STOPS[1:])]
    keys = [Key("#303030", "none"), *_ramp_keys(_FOG_STOPS, shares)]
    return Overlay(image, "Fog amount", keys, subject.picture.ids, lambda x, y: f"fog {amounts[y, x] / 255:.0%}")


def _grouped(subject: Subject, groups: np.ndarray, colors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each pixel in its triangle's colour, with a dark line between groups; and each pixel's group, or -1."""
    ids = subject.picture.ids
    image = np.vstack([colors, rgb(_NOTHING)]).take(ids, axis=0)
    at = np.append(groups.astype(np.int32), np.int32(-1)).take(ids)
    border = np.zeros(at.shape, bool)
    border[:, 1:] = (at[:, 1:] != at[:, :-1]) & (at[:, :-1] >= 0)
    border[1:] |= (at[1:] != at[:-1]) & (at[:-1] >= 0)
    image[border] //= 2
    return image, at


def _numbered(subject: Subject, groups: np.ndarray, noun: str, name: Callable[[int], str]) -> Overlay:
    present, order = np.unique(groups, return_inverse=True)
    image, at = _grouped(subject, groups, distinct(order))
    caption = f"A colour for each {noun}, of {len(present):,} with triangles; colours repeat"
    keys = [Key(_NOTHING, "background")]
    return Overlay(image, caption, keys, subject.picture.ids, _group_reader(at, name))


def _group_reader(at: np.ndarray, name: Callable[[int], str]) -> Callable[[int, int], str]:
    return lambda x, y: name(int(at[y, x])) if at[y, x] >= 0 else "background"


def by_list(subject: Subject) -> Overlay:
    lists = subject.render_pass.scene.triangles["list"]
    colors = np.array([rgb(LIST_COLORS.get(LIST_NAMES.get(number, ""), _GREY)) for number in range(8)])
    image, at = _grouped(subject, lists, colors[lists])
    keys = [*(Key(color, name) for name, color in LIST_COLORS.items()), Key(_NOTHING, "background")]
    image = image - image // 4 + subject.faded() - 16
    return Overlay(
        image, "The list of what shows", keys, subject.picture.ids, _group_reader(at, LIST_NAMES.__getitem__)
    )


def by_header(subject: Subject) -> Overlay:
    headers = subject.render_pass.scene.triangles["header"]
    return _numbered(subject, headers, "header", lambda record: f"header at record {record:,}")


def by_strip(subject: Subject) -> Overlay:
    return _numbered(subject, subject.render_pass.scene.triangles["strip"], "strip", lambda strip: f"strip {strip:,}")


def by_batch(subject: Subject) -> Overlay:
    frame, draws = subject.render_pass.frame, subject.render_pass.triangle_submissions
    flushes = frame.submissions.table["flush"][draws]
    image, at = _grouped(subject, draws, np.where(flushes[:, None] >= 0, distinct(flushes), rgb(_GREY)))

    def name(draw: int) -> str:
        flush = frame.submissions[draw].flush
        return f"batch {flush.index:,}, ended by {flush.reason}" if flush else f"submission {draw:,}, not batched"

    caption = f"A colour for each batch, of {len(np.unique(flushes[flushes >= 0])):,}; colours repeat"
    keys = [Key(_GREY, "not batched"), Key(_NOTHING, "background")]
    return Overlay(image, caption, keys, subject.picture.ids, _group_reader(at, name))


@functools.lru_cache(maxsize=2048)
def _digits(count: int) -> np.ndarray:
    """How much ink each pixel of a tile has, from 0 to 1."""
    tile = Image.new("L", (TILE, TILE))
    ImageDraw.Draw(tile).text((3, 2), str(count) if count < 10_000 else f"{count // 1000}k", 255)
    return np.asarray(tile, np.float32)[..., None] / 255


def tiles(subject: Subject) -> Overlay:
    """Of the whole scene, whatever is left out of the picture."""
    usage, (colors, keys) = subject.render_pass.scene.usage, _count_scale(_ENTRY_STOPS)
    entries, lost = usage.entries.sum(axis=0), (usage.lost_from < NEVER_LOST) & (usage.entries > 0)
    width, heat = WIDTH // entries.shape[1], colors.take(entries, axis=0, mode="clip")
    if usage.blocks_overflowed:
        heat[(lost & (usage.extra_blocks > 0)).any(axis=0)] = rgb(FAULT_COLOR)
        keys.append(Key(FAULT_COLOR, "overflowed"))
    image = (heat - heat // 8).repeat(TILE, axis=0).repeat(width, axis=1) + (subject.faded() - 16) // 2
    image[::TILE], image[:, ::width] = image[::TILE] // 2, image[:, ::width] // 2
    for row, column in np.argwhere(entries).tolist() if width == TILE else ():
        tile, ink = image[row * TILE :, column * TILE :][:TILE, :TILE], _digits(int(entries[row, column]))
        tile[:] = tile * (1 - ink) + ink * (255 if heat[row, column, 1] < 150 else 0)

    def read(x: int, y: int) -> str:
        row, column = y // TILE, x // width
        counts = zip(LIST_NAMES.values(), usage.entries[:, row, column].tolist(), strict=True)
        blocks = plural(int(usage.extra_blocks[:, row, column].sum()), "extra block")
        return f"{', '.join(f'{name} {count}' for name, count in counts)}; {blocks}"

    return Overlay(image, f"Entries in a tile ({BLOCK_ENTRIES} to a block)", keys, subject.picture.ids, read)


def with_legend(image: np.ndarray, overlay: Overlay) -> np.ndarray:
    """The image with the overlay's legend in a strip under it."""
    strip = Image.new("RGB", (image.shape[1], 40), "white")
    draw, left = ImageDraw.Draw(strip), 6.0
    draw.text((left, 4), overlay.caption, "black")
    for color, text in overlay.keys:
        draw.rectangle((left, 23, left + 10, 33), color, "black")
        draw.text((left + 15, 22), text, "black")
        left += 29 + draw.textlength(text)
    return np.vstack([image, np.asarray(strip)])
