"""Seeded properties of the whole model on random scenes."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import chain

import numpy as np
import pytest

from dcinspect.core.pvr2 import header as h
from dcinspect.core.pvr2.history import BACKGROUND, Outcome
from dcinspect.core.pvr2.scene import RenderOptions, Scene
from dcinspect.core.pvr2.timing import estimate
from tests.pvr2 import plain
from tests.pvr2.scenes import RANDOM_AREA, random_scene

WIDTH, HEIGHT = RANDOM_AREA
NAN_DEPTH_AMONG_PUNCH_THROUGH = 1476


def test_the_tuned_renderer_equals_the_plain_one(fuzz_seeds):
    for seed in fuzz_seeds(6):
        scene = random_scene(seed, strips=24 if seed % 4 == 3 else 12)
        picture, (image, ids, depth) = scene.render(), plain.render(scene, WIDTH, HEIGHT)
        assert len(np.unique(ids)) > 10
        for name, expected in {"image": image, "ids": ids, "depth": depth}.items():
            np.testing.assert_array_equal(getattr(picture, name)[:HEIGHT, :WIDTH], expected, f"{name}, seed {seed}")


@pytest.mark.parametrize("seed", range(8))
def test_history_ends_in_the_pixels_colour(seed):
    scene, rng = random_scene(seed, strips=40), np.random.default_rng(seed)
    scene = Scene(scene.ta, replace(scene.registers, fsaa=seed >= 6), scene.vram)
    options = RenderOptions(limit=len(scene.ta) * 4 // 5 if seed % 3 == 0 else None)
    picture = scene.render(options)
    for x, y in rng.integers((WIDTH // 2 if seed >= 6 else WIDTH, HEIGHT), size=(25, 2)):
        fragments = scene.history(x, y, options)
        assert fragments[-1].color[:3] == tuple(picture.image[y, x])
        blended = [fragment.triangle for fragment in fragments if fragment.source]
        assert picture.ids[y, x] in [BACKGROUND, *blended]
        assert all(f.covered_by is not None for f in fragments if f.fate in (Outcome.COVERED, Outcome.DEPTH))


@pytest.mark.parametrize("seed", range(4))
def test_statistics_agree_with_history_and_with_each_other(seed):
    scene = random_scene(seed)
    statistics, counts = scene.statistics, scene.statistics.triangles
    assert counts["covered"].sum() == statistics.overdraw.sum() > 0
    assert counts["shaded"].sum() == statistics.shaded.sum() == statistics.tiles["shaded"].sum()
    assert counts["visible"].sum() == (scene.render().ids >= 0).sum()
    assert (counts["visible"] <= counts["contributed"]).all()
    assert (counts["shaded"] <= counts["covered"] - counts["failed_depth"]).all()
    for x, y in np.random.default_rng(seed).integers(RANDOM_AREA, size=(20, 2)):
        fragments = scene.history(x, y)
        assert statistics.overdraw[y, x] == sum(f.stored_depth is not None for f in fragments)
        assert statistics.shaded[y, x] == sum(f.source is not None for f in fragments)


def test_a_limit_draws_what_a_shorter_stream_would():
    scene = random_scene(2)
    for limit in (0, 40, 130, len(scene.ta) - 20):
        shorter = Scene(scene.ta[: limit + 1], scene.registers, scene.vram)
        assert np.array_equal(scene.render(RenderOptions(limit=limit)).image, shorter.render().image)


def test_threads_can_render_at_once():
    scenes = [random_scene(seed) for seed in range(4)] * 4
    with ThreadPoolExecutor(4) as pool:
        images = list(pool.map(lambda scene: scene.render().image, scenes))
    assert all(np.array_equal(image, scene.render().image) for image, scene in zip(images, scenes, strict=True))


def test_any_words_are_safe(fuzz_seeds):
    odd = np.array([np.nan, np.inf, -np.inf, 3e38, -3e38, 1e-44, 0, -1, 1e9], np.float32).view(np.uint32)
    for seed in chain([NAN_DEPTH_AMONG_PUNCH_THROUGH], fuzz_seeds(16)):
        scene, rng = random_scene(seed, strips=6), np.random.default_rng(seed)
        ta, chance = scene.ta.copy(), rng.random(scene.ta.shape)
        ta = np.where(chance < 0.05, rng.integers(1 << 32, size=ta.shape, dtype=np.uint32), ta)
        ta = np.where((chance > 0.93) & (np.arange(8) != h.CONTROL), rng.choice(odd, ta.shape), ta)
        scene = Scene(ta, scene.registers, scene.vram)
        picture = scene.render()
        assert -1 <= picture.ids.min() <= picture.ids.max() < len(scene.triangles)
        assert estimate(scene).render_ms > 0
        assert scene.statistics.fog.shape == picture.ids.shape
        for x, y in rng.integers(RANDOM_AREA, size=(4, 2)):
            assert scene.history(x, y)[-1].color[:3] == tuple(picture.image[y, x]), seed
