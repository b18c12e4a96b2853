"""Small TA streams for tests, written out or random."""

import hashlib

import numpy as np

from dcinspect.core.pvr2 import header as h
from dcinspect.core.pvr2.registers import Registers
from dcinspect.core.pvr2.scene import Scene

END_OF_LIST = [[0] * 8]
BY_ALPHA = {"src_blend": h.SRC_ALPHA, "dst_blend": h.INV_SRC_ALPHA}
RANDOM_AREA = (96, 64)
"""Random scenes stay in this corner of the screen, so that the plain renderer is quick."""


class Memory:
    def __init__(self, data=b""):
        self.data = np.frombuffer(bytes(data), np.uint8)
        self._key = hashlib.sha256(self.data).digest()

    def read(self, address, size):
        part = self.data[address : address + size]
        return np.pad(part, (0, size - len(part)))

    def version(self, address, size):
        return self._key, address, size


def polygon(list_type=h.OP, **fields):
    """A header as GLdc would send it, with fields changed by name."""
    usual = {"type": h.POLYGON, "list": list_type, "strip_length_valid": 1, "strip_length": 3, "shade": 1}
    usual |= {"depth_compare": h.GEQUAL, "cull": h.CULL_SMALL, "src_blend": h.ONE, "fog": h.FOG_OFF, "vertex_alpha": 1}
    words = [0] * 8
    for name, value in (usual | fields).items():
        words[h.BY_NAME[name].word] |= h.bits(h.BY_NAME[name], int(value))
    return [words]


def user_clip(*rectangle):
    return [[h.USER_CLIP << 29, 0, 0, 0, *rectangle]]


def strip(points, colors=0xFFFFFFFF, offsets=0):
    """`points` are (x, y, z) or (x, y, z, u, v)."""
    records = np.zeros((len(points), 8), np.uint32)
    records[:, 1 : 1 + len(points[0])] = np.array(points, np.float32).view(np.uint32)
    records[:, 0], records[:, h.ARGB], records[:, h.OFFSET_ARGB] = 0xE0000000, colors, offsets
    records[-1, 0] = 0xF0000000
    return records.tolist()


def quad(left, top, right, bottom, z=1.0, color=0xFFFFFFFF):
    """Two clockwise triangles that show a whole texture."""
    corners = [(left, top, z, 0, 0), (right, top, z, 1, 0), (left, bottom, z, 0, 1), (right, bottom, z, 1, 1)]
    return strip(corners, color)


def scene_of(*parts, vram=b"", **registers):
    ta = np.array([record for part in parts for record in part], np.uint32).reshape(-1, 8)
    return Scene(ta, Registers(**registers), Memory(vram))


def random_header(rng, list_type):
    """Half of its fields are random, so that the usual values meet each other as well."""
    fields = {"textured": rng.random() < 0.7, "width": rng.integers(3), "height": rng.integers(3)}
    fields |= {"address": rng.integers(256), "shading": h.MODULATE_ALPHA, "format": h.ARGB1555}
    fields |= {} if list_type == h.OP else BY_ALPHA
    often = ("depth_compare", "filter", "shading", "fog", "format", "mipmapped", "palette_bank")
    fixed = ("type", "list", "strip_length_valid", "short_uv", *fields.keys() - {"shading", "format", *BY_ALPHA})
    for name, field in h.BY_NAME.items():
        if name not in fixed and rng.random() < (0.5 if name in often else 0.2):
            fields[name] = rng.integers(1 << field.width)
    return polygon(list_type, **fields)


def random_strip(rng):
    count, size = rng.integers(3, 7), rng.choice([6, 30, 120])
    places = rng.random(2) * RANDOM_AREA + size * (rng.random((count, 2)) - 0.5)
    places = np.minimum(places, np.subtract(RANDOM_AREA, 1))
    places = np.round(places * 2) / 2 if rng.random() < 0.5 else places  # edges through samples
    depths = rng.choice([0.25, 1.0]) * np.ones(count) if rng.random() < 0.5 else rng.uniform(0.05, 2, count)
    colors = rng.integers(1 << 32, size=count if rng.random() < 0.5 else 1) | rng.choice([0, 0xFF000000])
    points = np.column_stack([places, depths, rng.uniform(-2, 2, (count, 2))])
    return strip(points, colors, rng.integers(1 << 32, size=count))


def random_scene(seed, strips=14):
    rng, parts = np.random.default_rng(seed), [user_clip(1, 0, 1, 0)]
    for list_type in h.LIST_NAMES:
        for _ in range(strips):
            parts += [random_header(rng, list_type), random_strip(rng)]
        parts.append(END_OF_LIST)
    return scene_of(
        *parts,
        vram=rng.bytes(16384),
        bg_color=int(rng.integers(1 << 24)),
        bg_depth=float(rng.choice([0, 0.25])),
        autosort=seed % 2 == 1,
        pt_alpha_ref=int(rng.choice([0, 128, 255])),
        fog_color=int(rng.integers(1 << 32)),
        fog_density=0xC005,
        fog_table=rng.integers(1 << 16, size=128).astype(np.uint16),
        palette_format=int(rng.integers(4)),
        palette=rng.integers(1 << 32, size=1024).astype(np.uint32),
    )
