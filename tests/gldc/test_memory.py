import numpy as np
import pytest

from dcinspect.core.gldc.allocator import Allocator
from dcinspect.core.gldc.memory_map import Region, memory_map
from dcinspect.core.gldc.vram import Content, Vram, digest

POOL = Region("Textures", 0x10000, 64 * 2048)


def test_large_blocks_are_aligned_and_small_ones_stay_within_a_block():
    allocator, addresses = Allocator.of(POOL), []
    for size in (300, 2048, 1536, 256, 512):
        allocator, address = allocator.allocate(size)
        addresses.append(address - POOL.address)
    assert addresses == [0, 2048, 512, 4096, 4352]


def test_an_unaligned_last_resort_is_one_that_gldc_would_overlap():
    allocator, _ = Allocator.of(Region("Textures", 2048, 4096)).allocate(512)
    allocator, address = allocator.allocate(3584)
    assert (address, allocator.free_bytes, allocator.real_overlap(256)) == (2560, 0, 2048 + 3584)


@pytest.mark.parametrize("seed", range(8))
def test_allocations_never_overlap(seed):
    rng, allocator = np.random.default_rng(seed), Allocator.of(POOL)
    for _ in range(200):
        if allocator.allocations and rng.random() < 0.4:
            allocator = allocator.release(allocator.allocations[rng.integers(len(allocator.allocations))].address)
        elif rng.random() < 0.1:
            allocator, _ = allocator.defragment()
        else:
            allocator, _ = allocator.allocate(int(2 ** rng.uniform(5, 15)))
        edges = [edge for address, size in sorted(allocator.allocations) for edge in (address, address + size)]
        assert edges == sorted(edges) and all(0 <= edge - POOL.address <= POOL.size for edge in edges)
        assert allocator.size - allocator.free_bytes == sum(-(-size // 256) * 256 for _, size in allocator.allocations)


def test_the_map_covers_all_of_video_memory():
    regions = memory_map(4, False)
    assert [region.address for region in regions] == np.cumsum([0] + [region.size for region in regions])[:-1].tolist()
    assert sum(region.size for region in regions) == 8 << 20


@pytest.mark.parametrize("seed", range(6))
def test_lazy_memory_equals_a_plain_array(seed):
    rng, vram, plain = np.random.default_rng(seed), Vram(), np.zeros(2048, np.uint8)
    for _ in range(150):
        address, size, rows = int(rng.integers(600)), int(rng.integers(1, 90)), int(rng.choice([1, 2, 5, 9]))
        pitch, data = size + int(rng.integers(40)), rng.integers(0, 256, size * rows, np.uint8)
        before = vram.version(1900, 100)
        vram = vram.written(address, Content(digest(data), data.copy), size, rows, pitch)
        for row in range(rows):
            plain[address + row * pitch :][:size] = data[row * size :][:size]
        start = int(rng.integers(1000))
        assert np.array_equal(vram.read(start, 700), plain[start : start + 700])
        assert vram.version(1900, 100) == before


def test_a_long_chain_of_copies_needs_no_recursion():
    vram = Vram().written(0, Content(b"start of a chain", lambda: np.zeros(4, np.uint8)), 4)
    for _ in range(3000):
        vram = vram.written(0, vram.derive(0, 4, "add one", lambda data: data + 1), 4)
    assert vram.read(0, 1)[0] == 3000 % 256
