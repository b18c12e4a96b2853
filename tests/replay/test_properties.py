"""What holds for any sequence of calls."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import dcinspect
from dcinspect.core import gl
from dcinspect.core.opening import capture_of
from dcinspect.core.switches import SWITCHES
from dcinspect.core.trace import op
from dcinspect.core.trace.builder import DRAWING_OPS, TraceBuilder
from dcinspect.core.trace.table import CALLS, Kind
from dcinspect.core.trace.trace import Chunk
from tests.support.programs import random_program


def outcome(frame):
    passes = [(each.target, each.ta.tobytes(), each.image.tobytes()) for each in frame.passes]
    return frame.counters, [(flush.reason, flush.vertex_count) for flush in frame.flushes], passes


@pytest.mark.parametrize("profile", ["fork", "stock"])
@pytest.mark.parametrize("seed", range(6))
def test_provenance_covers_every_record(seed, profile):
    for frame in random_program(seed).capture(profile):
        for render_pass in frame.passes:
            made = render_pass.is_vertex
            assert all(frame.call(call).spec.opcode in DRAWING_OPS for call in np.unique(render_pass.record_call[made]))
            assert (render_pass.record_submission[made] >= 0).all()
            rows = frame.submissions.table[render_pass.record_submission[made]]
            assert (rows["render_pass"] == render_pass.index).all()
            assert (
                (rows["first_call"] <= render_pass.record_call[made]) & (render_pass.record_call[made] <= rows["call"])
            ).all()
            for triangle in range(0, len(render_pass.scene.triangles), 7):
                primitive = render_pass.primitive(triangle)
                assert frame.find(primitive.selection) == primitive
        assert sum(len(each.scene.triangles) for each in frame.passes) == frame.counters["triangles"]
        assert all(flush.submission is None or flush.submission.flush == flush for flush in frame.flushes)


@pytest.mark.parametrize("seed", range(6))
def test_a_frame_does_not_depend_on_the_order_of_visits(seed):
    program = random_program(seed, frames=10, steps=20)
    in_order = [outcome(frame) for frame in program.capture()]
    capture, order = program.capture(), np.random.default_rng(seed).permutation(10).tolist() * 2
    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(lambda number: outcome(capture[number]), order)) == [
            in_order[number] for number in order
        ]
    counted = program.capture().counters()
    assert [{name: column[number] for name, column in counted.items()} for number in range(10)] == [
        each[0] for each in in_order
    ]


@pytest.mark.parametrize("seed", range(6))
def test_a_saved_range_equals_the_original_under_both_profiles(seed, tmp_path):
    program, path = random_program(seed, frames=14, steps=12), tmp_path / "range.dccap"
    program.capture().save(path, range(10, 13))
    for profile in ("fork", "stock"):
        assert [outcome(frame) for frame in dcinspect.open(path, profile)] == [
            outcome(frame) for frame in program.capture(profile)[10:13]
        ]


def _wild_arguments(spec, rng, builder, enums):
    words = []
    for parameter in spec.parameters:
        for _ in range(max(parameter.length, 1)):
            wild = rng.random() < 0.1
            if parameter.kind in (Kind.POINTER, Kind.IDS):
                data = rng.integers(0, 256 if rng.random() < 0.5 else 2, rng.choice([0, 8, 64, 4096]), np.uint8)
                words += [
                    int(rng.integers(9)) if wild else builder.blob(data.tobytes()).blob,
                    int(rng.integers(3)) * wild,
                ]
            elif wild:
                words += rng.choice(
                    [0xFFFFFFFF, 0x7FFFFFFF, 0x80000000, 0x7F800000, 1 << 20],
                    parameter.words // max(parameter.length, 1),
                ).tolist()
            elif parameter.kind in (Kind.FLOAT, Kind.DOUBLE):
                words += (
                    np.array([rng.normal() * 30], "f4" if parameter.kind is Kind.FLOAT else "f8").view("u4").tolist()
                )
            elif parameter.kind is Kind.CONFIG:
                words += [*rng.integers(0, 2, 2), gl.RGBA4, 0, 0, 0, 0, 1]
            elif parameter.kind is Kind.ENUM or parameter.name == "param":
                words.append(int(rng.choice(enums.get(parameter.name, enums[""]))))
            else:
                words.append(int(rng.choice([0, 0, 1, 2, 3, 4, 7, 8, 8, 16])))
    return words


def test_any_calls_with_any_arguments_replay(fuzz_seeds):
    every = [value for name, value in vars(gl).items() if name.isupper()]
    formats = [gl.RGB, gl.RGBA, gl.BGRA, gl.ALPHA, gl.COLOR_INDEX, gl.COLOR_INDEX4_EXT, gl.COLOR_INDEX8_EXT]
    enums = {
        "": every,
        "target": [gl.TEXTURE_2D] * 6 + [gl.TEXTURE_ENV, gl.SHARED_TEXTURE_PALETTE_EXT],
        "format": formats,
        "internalFormat": [*formats, gl.RGBA8, gl.RGB565_KOS, gl.PALETTE4_RGB8_OES, gl.COMPRESSED_RGB_565_VQ_KOS],
        "type": [gl.UNSIGNED_BYTE] * 4 + [*range(gl.BYTE, gl.DOUBLE + 1), gl.UNSIGNED_SHORT_5_6_5],
        "array": [gl.VERTEX_ARRAY, gl.NORMAL_ARRAY, gl.COLOR_ARRAY, gl.TEXTURE_COORD_ARRAY],
        "cap": [gl.TEXTURE_2D, gl.BLEND, gl.LIGHTING, gl.LIGHT0, gl.SCISSOR_TEST, gl.SHARED_TEXTURE_PALETTE_EXT],
    }
    often = [op.rlVertex3f, op.glVertex3f] * 20 + [op.glEnd, op.glTexImage2D, op.glDrawArrays, op.glEnable] * 8
    for seed in fuzz_seeds(25):
        rng, builder = np.random.default_rng(seed), TraceBuilder()
        ops = [*rng.choice([*range(len(CALLS)), *often], 400).tolist(), op.glKosSwapBuffers]
        words = [word for opcode in ops for word in _wild_arguments(CALLS[opcode], rng, builder, enums)]
        builder.extend(Chunk(np.array(ops, np.uint16), np.array(words, np.uint32), np.zeros(0, np.uint32)))
        capture = capture_of(builder.finish(), None, None, {name: bool(rng.integers(2)) for name in SWITCHES})
        frame = capture[-1]
        assert frame.passes[-1].image.shape == (480, 640, 3), seed
        assert all(event.message for event in frame.events)
        assert all(each.header_reason and each.list_reason and each.path_reason for each in frame.submissions)
        for texture in frame.passes[-1].textures.values():
            assert bool(texture.levels()) == bool(texture.address)
            texture.source()
