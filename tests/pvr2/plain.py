"""The renderer as the rules read: one tile and one triangle at a time, in numpy, with no shortcut.

It takes well-formed streams that fit in memory. Colours are arrays of red, green, blue and alpha.
"""

from itertools import product
from typing import NamedTuple

import numpy as np

from dcinspect.core.pvr2 import header as h
from dcinspect.core.pvr2.texture import decode

F32 = np.float32
COMPARES = [np.less, np.equal, np.less_equal, np.greater, np.not_equal, np.greater_equal]


class Triangle(NamedTuple):
    index: int
    words: list
    corners: np.ndarray
    clip: list

    def field(self, name):
        return h.get(h.BY_NAME[name], self.words[h.BY_NAME[name].word])

    def values(self, word):
        return self.corners[:, word].view(F32).astype(float)


def cut(value, bits=24):
    fraction, exponent = np.frexp(value)
    return np.ldexp(np.trunc(fraction * 2**bits), exponent - bits)


def total(first, second, third):
    return cut(cut(first + second) + third)


def channels(argb):
    return np.asarray(argb, np.int64)[..., None] >> [16, 8, 0, 24] & 255


def weight(value):
    return value + (value == 255)


def triangles_of(ta, clip):
    found, words, strip = [], None, []
    for record in ta:
        kind = record[0] >> 29
        if kind == h.USER_CLIP:
            clip = record[4:].tolist()
        elif kind == h.POLYGON:
            words = record[:4].tolist()
        elif kind == h.VERTEX:
            strip.append(record)
            if len(strip) >= 3:
                corners = strip[-3:] if len(strip) % 2 else [strip[-2], strip[-3], strip[-1]]
                found.append(Triangle(len(found), words, np.array(corners), clip))
            strip = [] if h.get(h.END_OF_STRIP, record[0]) else strip
    return found


def in_tile(triangle, column, row):
    x, y, (left, top, right, bottom) = triangle.values(h.X) // 32, triangle.values(h.Y) // 32, triangle.clip
    inside = left <= column <= right and top <= row <= bottom
    allowed = [True, False, inside, not inside][triangle.field("user_clip")]
    return allowed and x.min() <= column <= x.max() and y.min() <= row <= y.max()


class Raster:
    """A triangle over the samples of one tile."""

    def __init__(self, triangle, column, row):
        self.triangle, (self.j, self.i) = triangle, np.mgrid[:32, :32]
        self.left, self.top = 32 * column + 0.5, 32 * row + 0.5
        x, y, z = (triangle.values(word) for word in (h.X, h.Y, h.Z))
        (x1, y1), (x2, y2) = np.roll([x, y], -1, axis=1), np.roll([x, y], -2, axis=1)
        self.edges = np.array([cut(y1 - y2), cut(x2 - x1), cut(cut(x1 * y2) - cut(x2 * y1))])
        self.determinant = total(*self.edges[2])
        self.terms = cut(z * (self.edges if self.determinant else np.diag([0, 0, 1])))
        self.inverse = cut(1 / self.determinant) if self.determinant else 1
        self.sums = total(*self.terms[0]), total(*self.terms[1]), total(*self.terms[2, [0, 2, 1]])

    def start(self, a, b, c):
        return total(cut(a * self.left), cut(b * self.top), c)

    def covered(self):
        mode, y = self.triangle.field("cull"), self.triangle.values(h.Y)
        if mode and (abs(self.determinant) <= F32(0.01) or mode == (2 if self.determinant < 0 else 3)):
            return np.zeros((32, 32), bool)
        rows = self.top - 0.5 + self.j
        inside = (np.floor(y.min()) <= rows) & (rows <= np.floor(y.max() + 0.5))
        for a, b, c in self.edges.T * (-1 if self.determinant < 0 else 1):
            value = cut(self.start(a, b, c), 20) + cut(a, 20) * self.i + cut(b, 20) * self.j
            tie = cut(max(abs(a), abs(b)), 1) * 2**-14
            inside &= value >= -tie if (b if abs(a) <= tie else a) >= 0 else value > tie
        return inside

    def depth(self):
        a, b, start = cut(np.array([*self.sums[:2], self.start(*self.sums)]) * self.inverse, 20)
        unit = max(cut(max(abs(a), abs(b)), 1) * 2**-20, cut(abs(start), 1) * 2**-25, 2**-126)
        a, b, start = np.trunc(np.array([a, b, start]) / unit) * unit
        return cut(start + a * self.i + b * self.j, 19)

    def plane(self, values=None):
        """Of an attribute over w, or of 1/w."""
        sums = self.sums if values is None else total(*cut(values * self.terms).T)
        return cut(np.array(sums) * self.inverse)

    def at_samples(self, plane):
        a, b, c = cut(plane, 16).astype(F32)
        return cut((self.left + self.i).astype(F32) * a + (self.top + self.j).astype(F32) * b + c, 16)

    def reciprocal(self):
        return F32(1 - 2**-16) / self.at_samples(self.plane())

    def interpolate(self, values):
        return self.at_samples(self.plane(values)) * self.reciprocal()

    def colors(self, word):
        corners = channels(self.triangle.corners[:, word])
        if not self.triangle.field("shade"):
            corners[:] = corners[2]
        result = np.stack([self.interpolate(channel) + F32(0.5) for channel in corners.T], -1)
        result, same = np.clip(result, 0, 255).astype(int), (corners == corners[2]).all(axis=0)
        ignores_alpha = word == h.ARGB and not self.triangle.field("vertex_alpha")
        flat = [same[:3].all() and (same[3] or ignores_alpha)] * 3 + [same[3]]
        return np.where(flat, corners[2], result) | [0, 0, 0, 255 * ignores_alpha]


def mip_distance(raster, width):
    triangle = raster.triangle
    u, v, w = raster.plane(triangle.values(h.U)), raster.plane(triangle.values(h.V)), raster.plane()
    place = np.array(
        [triangle.values(h.X)[0], triangle.values(h.Y)[0], 1] if triangle.field("exact_mip") else [0, 0, 1]
    )
    sides = [sorted(abs(p[step] * (w @ place) - (p @ place) * w[step]) for p in (u, v)) for step in (0, 1)]
    length = max(longer + 27146 / 65536 * shorter for shorter, longer in sides)
    scale = cut(length * width * (triangle.field("mip_bias") or 4) / 4, 8)
    return np.maximum(cut(cut(cut(raster.reciprocal(), 8) ** 2, 8) * scale, 8), 1)


def wrap(texel, size, clamps, mirrors):
    if clamps:
        return np.clip(texel, 0, size - 1)
    return np.where(mirrors & texel // size, size - 1 - texel % size, texel % size)


def sample(raster, levels):
    """The texels, and the weight of a trilinear pass."""
    field, (height, width, _) = raster.triangle.field, levels[0].shape
    mode, chosen, fade = field("filter"), np.zeros((32, 32), int), 256
    if len(levels) > 1:
        fraction, exponent = np.frexp(mip_distance(raster, width))
        share = 2 * (fraction * 256 - 128).astype(int)[..., None]
        share[share == 254] = 256
        chosen = np.minimum(exponent - 1 + (mode == h.TRILINEAR_B), len(levels) - 1)
        fade = {h.TRILINEAR_A: 256 - share, h.TRILINEAR_B: share}.get(mode, 256)
    filtered = mode == h.BILINEAR or (mode != h.POINT and len(levels) > 1)
    s, t = (
        np.floor(raster.interpolate(raster.triangle.values(word)) * (256 * size)).astype(int) - 128 * filtered >> chosen
        for word, size in ((h.U, width), (h.V, height))
    )
    along, down = ((place[..., None] & 255) // 8 * filtered for place in (s, t))
    texels = np.zeros((32, 32, 4), int)
    for number, level in enumerate(levels):
        columns = [wrap(s // 256 + n, level.shape[1], field("clamp_u"), field("mirror_u")) for n in (0, 1)]
        rows = [wrap(t // 256 + n, level.shape[0], field("clamp_v"), field("mirror_v")) for n in (0, 1)]
        upper, lower = (level[row, columns[0]] * (32 - along) + level[row, columns[1]] * along >> 5 for row in rows)
        texels[chosen == number] = (upper * (32 - down) + lower * down >> 5)[chosen == number]
    return texels | [0, 0, 0, 255 * field("texel_alpha")], fade


def fog_amount(depth, registers):
    exponent = np.uint8(registers.fog_density & 255).view(np.int8)
    density = F32((registers.fog_density >> 8) / 128 * 2.0 ** int(exponent))
    fraction, exponent = np.frexp(np.clip(np.nan_to_num(density * depth), 1, 255.9999))
    entry, between = np.divmod(((2 * fraction - 1) * 4096).astype(int), 256)
    word = registers.fog_table[16 * (exponent - 1) + entry].astype(int)
    return (word & 255) * between + (word >> 8) * (256 - between) >> 8


def shade(raster, scene):
    triangle, registers = raster.triangle, scene.registers
    color, fade, offset = raster.colors(h.ARGB), 256, None
    if triangle.field("textured"):
        texel, fade = sample(raster, decode(*triangle.words[2:], registers, scene.vram))
        cover, own = weight(texel[..., 3:]), color[..., 3:]
        rgb, alpha = [
            (texel, texel[..., 3:]),
            (texel * color >> 8, texel[..., 3:]),
            ((texel * cover >> 8) + (color * (256 - cover) >> 8), own),
            (texel * color >> 8, np.minimum(cover * weight(own) >> 8, 255)),
        ][triangle.field("shading")]
        color = np.concatenate([rgb[..., :3], alpha], -1)
        if triangle.field("offset_color"):
            offset = raster.colors(h.OFFSET_ARGB)
            color[..., :3] = np.minimum(color + offset, 255)[..., :3]
    fog, amount = channels(registers.fog_color), fog_amount(raster.at_samples(raster.plane()), registers)[..., None]
    if triangle.field("fog") == h.FOG_TABLE:
        color[..., :3] = (color * (256 - amount) + fog * amount >> 8)[..., :3]
    elif triangle.field("fog") == h.FOG_VERTEX and offset is not None:
        color[..., :3] = (color * (256 - offset[..., 3:]) + 127 * offset[..., 3:] >> 8)[..., :3]
    elif triangle.field("fog") == h.FOG_TABLE_2:
        color[..., :3], color[..., 3:] = fog[:3], amount
    return color * fade >> 8


class Tile:
    def __init__(self, scene):
        self.scene = scene
        self.color = np.broadcast_to(channels(scene.registers.bg_color | 0xFF000000), (32, 32, 4)).copy()
        self.depth, self.ids = np.full((32, 32), scene.registers.bg_depth), np.full((32, 32), -1)

    def blend(self, triangle, source, mask, destination):
        def weights(factor, other):
            values = [0 * other, other, source[..., 3:] + 0 * other, destination[..., 3:] + 0 * other][factor >> 1]
            return 256 - weight(values) if factor & 1 else weight(values)

        added = source * weights(triangle.field("src_blend"), destination) >> 8
        kept = weights(triangle.field("dst_blend"), source)
        self.color[mask] = np.minimum(added + (destination * kept >> 8), 255)[mask]
        shows = (added[..., :3] != 0).any(-1) | (kept[..., :3] != 256).any(-1) | (triangle.field("list") == h.OP)
        self.ids[mask & shows] = triangle.index

    def draw_as_sent(self, rasters):
        for raster in rasters:
            triangle, depth, mode = raster.triangle, raster.depth(), raster.triangle.field("depth_compare")
            passed = raster.covered() & (COMPARES[mode - 1](depth, self.depth) if 0 < mode < 7 else mode == 7)
            if not triangle.field("depth_write"):
                self.depth[passed] = depth[passed]
            self.blend(triangle, shade(raster, self.scene), passed, self.color * (triangle.field("list") != h.OP))

    def draw_sorted(self, rasters, punches):
        depths, colors = [r.depth() for r in rasters], [shade(r, self.scene) for r in rasters]
        ties = self.depth != self.scene.registers.bg_depth
        live = [
            r.covered() & ((z > self.depth) | (z == self.depth) & ties) for r, z in zip(rasters, depths, strict=True)
        ]
        far_to_near, waiting = np.argsort(depths, axis=0, kind="stable"), np.ones((32, 32), bool)
        for layer in far_to_near[::-1] if punches else far_to_near:
            for number, (raster, color) in enumerate(zip(rasters, colors, strict=True)):
                mask = (layer == number) & live[number] & waiting
                if not mask.any():
                    continue
                if punches:
                    passed = color[..., 3] >= self.scene.registers.pt_alpha_ref
                    color = np.dstack([color[..., :3], 255 * passed])
                    self.depth[mask & passed] = depths[number][mask & passed]
                    waiting &= ~(mask & passed)
                self.blend(raster.triangle, color, mask, self.color)


def render(scene, width, height):
    """The image, ids and depth of the screen's top left corner."""
    triangles, tiles = triangles_of(scene.ta, scene.registers.user_clip), {}
    for row, column in product(range(height // 32), range(width // 32)):
        tile = tiles[row, column] = Tile(scene)
        for list_type in h.LIST_NAMES:
            here = [
                Raster(t, column, row) for t in triangles if t.field("list") == list_type and in_tile(t, column, row)
            ]
            with np.errstate(all="ignore"):
                if list_type == h.PT:
                    for first in range(0, len(here), 20):
                        tile.draw_sorted(here[first : first + 20], punches=True)
                elif list_type == h.TR and scene.registers.autosort and here:
                    tile.draw_sorted(here, punches=False)
                else:
                    tile.draw_as_sent(here)

    def joined(name):
        return np.vstack(
            [
                np.hstack([getattr(tiles[row, column], name) for column in range(width // 32)])
                for row in range(height // 32)
            ]
        )

    return joined("color")[..., :3], joined("ids"), joined("depth")
