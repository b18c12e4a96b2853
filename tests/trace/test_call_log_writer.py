import gzip

import numpy as np
import pytest

from dcinspect.core.opening import read_trace
from dcinspect.core.trace import op
from dcinspect.core.trace.builder import TraceBuilder
from dcinspect.core.trace.call_log_writer import write_call_log
from dcinspect.core.trace.trace import Chunk, TraceInfo


@pytest.mark.parametrize("seed", range(6))
def test_every_call_comes_back_bit_for_bit(tmp_path, random_trace, contents, seed):
    trace, path = random_trace(seed), tmp_path / ("a.jsonl", "b.JSONL.GZ")[seed % 2]
    write_call_log(trace, path)
    assert contents(read_trace(path)) == contents(trace)
    assert path.read_bytes().startswith((b'{"format"', b"\x1f\x8b")[seed % 2])


def test_any_float_comes_back(tmp_path):
    words = np.random.default_rng(1).integers(0, 1 << 32, 150_000, np.uint32)
    builder = TraceBuilder()
    builder.extend(Chunk(np.full(50_000, op.glVertex3f, np.uint16), words, words[:0]))
    write_call_log(builder.finish(), tmp_path / "a.jsonl")
    trace = read_trace(tmp_path / "a.jsonl")
    assert np.array_equal(trace.frame_calls(0).args, words)
    assert trace.info.unfinished


def test_a_source_file_longer_than_a_line_comes_back(tmp_path):
    builder, info = TraceBuilder(), TraceInfo("a", sources={"big.c": "\x01" * 1_500_000})
    builder.call("glKosSwapBuffers")
    write_call_log(builder.finish(info), tmp_path / "a.jsonl")
    assert read_trace(tmp_path / "a.jsonl").info == info


def test_lines_are_written_as_people_would_write_them(tmp_path):
    builder = TraceBuilder()
    builder.call("glGenTextures", 2, [3, 4])
    builder.call("glFogfv", 0x0B62, [0.1])
    builder.call("glColor3f", 0.6, float("nan"), -float("inf"))
    builder.call("glKosSwapBuffers")
    write_call_log(builder.finish(), tmp_path / "a.jsonl.gz")
    lines = gzip.decompress((tmp_path / "a.jsonl.gz").read_bytes()).decode().splitlines()
    assert lines[0] == '{"format":"dcinspect-calls","version":1,"width":640,"height":480}'
    assert lines[-4:-1] == ['["glGenTextures",2,[3,4]]', '["glFogfv",2914,[0.1]]', '["glColor3f",0.6,"nan","-inf"]']


@pytest.mark.parametrize("case", ["gldc-lights", "probe-rtt-hud", "probe-texture-formats", "probe-dcmesh"])
def test_reference_logs_come_back(shared, tmp_path, contents, case):
    trace = read_trace(shared / "reference" / "cases" / case / "calls.jsonl.gz")
    write_call_log(trace, tmp_path / "a.jsonl")
    assert contents(read_trace(tmp_path / "a.jsonl")) == contents(trace)
