"""The PowerVR2 model alone, from records, on heavy scenes of each kind that it handles differently."""

import numpy as np

from benchmarks.measure import Row, least, shown
from dcinspect.core.pvr2 import header
from dcinspect.core.pvr2.scene import Scene
from tests.pvr2.scenes import BY_ALPHA, polygon, scene_of, strip

TEXTURED = {"textured": 1, "format": header.ARGB4444, "shading": header.MODULATE_ALPHA, "filter": header.BILINEAR}
TEXTURED |= {"width": 4, "height": 4}
CORNERS = np.array([(0, 0), (1, 0), (0, 1), (1, 1)])


def squares(list_type: int, count: int, side: int, autosort: bool = False, **fields: int) -> Scene:
    """Squares at random places and depths, tilted so that some cross."""
    rng, fields = np.random.default_rng(0), TEXTURED | (BY_ALPHA if list_type != header.OP else {}) | fields
    parts = [polygon(list_type, depth_write=list_type == header.TR, **fields)]
    for _ in range(count):
        places = rng.random(2) * (640, 480) + (CORNERS - 0.5) * side
        parts.append(strip(np.column_stack([places, rng.uniform(0.1, 1) + rng.random(4) / 10, CORNERS]), 0xC0FFFFFF))
    return scene_of(*parts, vram=rng.bytes(1 << 16), autosort=autosort, pt_alpha_ref=100)


def row(name: str, scene: Scene) -> Row:
    def again() -> Scene:
        return Scene(scene.ta, scene.registers, scene.vram)

    jobs = {"picture": lambda: again().render(), "statistics": lambda: again().statistics.tiles}
    jobs["history"] = lambda: scene.history(320, 240)
    return Row(name, "; ".join(f"{job} {shown(least(9, run))}" for job, run in jobs.items()))


def rows():
    yield row("6,000 opaque squares of 3 pixels", squares(header.OP, 6000, 3))
    yield row("2,000 mipmapped ones of 50", squares(header.OP, 2000, 50, mipmapped=1))
    yield row("3,000 punch-through ones of 40", squares(header.PT, 3000, 40))
    yield row("3,000 translucent ones of 32", squares(header.TR, 3000, 32))
    yield row("3,000 autosorted ones of 32", squares(header.TR, 3000, 32, autosort=True))
    yield row("300 autosorted ones of 200", squares(header.TR, 300, 200, autosort=True))
