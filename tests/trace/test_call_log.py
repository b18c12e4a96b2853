import gzip
import json
import math
import struct

import numpy as np
import pytest

from dcinspect import InputError
from dcinspect.core.trace import builder, call_log, lines
from dcinspect.core.trace.call import Call
from dcinspect.core.trace.call_log import read_call_log
from dcinspect.core.trace.call_log_writer import write_call_log
from dcinspect.core.trace.line_scanner import scan

HEADER = '{"format":"dcinspect-calls","version":1,"width":640,"height":480}'
SWAP = '["glKosSwapBuffers"]'
BODY = [
    '["blob",7,"AQIDBA=="]',
    '["push","Größe"]',
    '["glVertexPointer",3,5126,0,{"blob":7,"offset":1}]',
    '["glColor4fv",[1,0,0,0.5]]',
    '["glDepthMask",true]',
    '["pop"]',
    SWAP,
]


@pytest.fixture
def read(tmp_path):
    def read_content(*content):
        path = tmp_path / "a.jsonl"
        path.write_bytes(content[0] if isinstance(content[0], bytes) else "\n".join([HEADER, *content]).encode())
        return read_call_log(path)

    return read_content


def test_calls_keep_their_arguments_and_groups(read):
    trace = read(*BODY)
    assert trace.read(Call(trace, 1).args[3]).tolist() == [2, 3, 4]
    assert (str(Call(trace, 2)), Call(trace, 2).helper) == ("glColor4fv({1, 0, 0, 0.5})", "Größe")
    assert (trace.frame_count, trace.call_count, Call(trace, 3).args) == (1, 6, (1,))


@pytest.mark.parametrize(
    "save",
    [
        gzip.compress,
        lambda text: gzip.compress(text[:100]) + gzip.compress(text[100:]),
        lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"),
        lambda text: b"\n \n" + text.replace(b"\n", b" \n\t\n  ") + b"\n\n",
        lambda text: text.replace(b",", b", "),
    ],
)
@pytest.mark.parametrize("block", [5, 1 << 18])
def test_a_log_as_people_save_it_reads_as_a_clean_one(read, contents, monkeypatch, save, block):
    clean = contents(read(*BODY))
    monkeypatch.setattr(lines, "_BLOCK_BYTES", block)
    assert contents(read(save("\n".join([HEADER, *BODY]).encode()))) == clean


def test_calls_after_the_last_swap_that_draw_nothing_are_in_no_frame(read):
    trace = read(SWAP, '["pop"]', '["glKosShutdown"]')
    assert (trace.frame_count, Call(trace, 2).name, trace.info.unfinished) == (1, "glKosShutdown", False)


def test_a_blob_that_is_defined_again_changes_later_pointers_only(read):
    pointer = '["glNormalPointer",0,0,{"blob":1}]'
    trace = read('["blob",1,"AQ=="]', pointer, '["blob",1,"Ag=="]', pointer, SWAP)
    assert [trace.read(Call(trace, n).args[2]).tolist() for n in (0, 1)] == [[1], [2]]


def test_a_site_lasts_until_the_next_at(read, monkeypatch):
    monkeypatch.setattr(lines, "_BLOCK_BYTES", 7)
    trace = read('["pop"]', '["site",9,"a.c",3]', '["at",9]', '["pop"]', '["pop"]', '["at",null]', SWAP)
    assert [str(Call(trace, n).source) for n in range(4)] == ["None", "a.c:3", "a.c:3", "None"]


def test_floats_that_json_lacks_are_read(read):
    trace = read('["glColor4f",NaN,-Infinity,"inf",1e300]', '["glTexCoord1f",-0]', '[ "glTexCoord1f", -0 ]', SWAP)
    assert str(Call(trace, 0)) == "glColor4f(nan, -inf, inf, inf)"
    assert [math.copysign(1, Call(trace, n).args[0]) for n in (1, 2)] == [-1, -1]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('["glBegin",4', "not valid JSON"),
        ('["glBegin",04]', "not valid JSON"),
        ('["glLineWidth",1.]', "not valid JSON"),
        ('["glBegin",4]]', "not valid JSON"),
        ("[" * 5000, "not valid JSON"),
        ("[]", "begins with a name"),
        ('{"a":1}', "begins with a name"),
        ('["glBegun",4]', "'glBegun' is not a call"),
        ('["glBegin"]', "takes 1 arguments, not 0"),
        ('["glBegin",1.5]', "mode must be a whole number"),
        ('["glBegin",4294967296]', "mode must be a whole number"),
        ('["glColor3ub",0,256,0]', "g must be a whole number from 0 to 255"),
        ('["glLineWidth","wide"]', "width must be a number"),
        ('["glLoadMatrixf",[1,2]]', "must have 16 elements"),
        ('["glNormalPointer",0,0,{"blob":5}]', "no line before this one defines blob 5"),
        ('["glNormalPointer",0,0,{"blub":5}]', "a pointer is"),
        ('["blob",1,"a!"]', "not base64"),
        ('["at",3]', "defines site 3"),
        ('["site"]', "a site is"),
    ],
    ids=lambda text: text[:30],
)
def test_an_error_names_file_line_and_cause(read, line, cause):
    with pytest.raises(InputError, match=rf"a\.jsonl: line 30003: .*{cause}"):
        read(*['["glVertex2f",1,2]', '["push","a"]'] * 15000, "", line, SWAP)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\n\n", "it is empty"),
        (HEADER.encode(), "holds no frame"),
        (SWAP.encode(), "line 1: a call log begins with"),
        (HEADER.encode("utf-16"), "UTF-16"),
        (HEADER.replace(":1,", ":2,").encode(), "version 2 and comes from a newer dcinspect"),
        (HEADER.replace("640", "320").encode(), "640x480"),
        (HEADER.replace("}", ',"prologue":1}\n').encode() + SWAP.encode(), "no frame after its prologue"),
        (gzip.compress(f"{HEADER}\n{SWAP}".encode())[:-9], "cut short"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_usable_log_says_why(read, content, cause):
    with pytest.raises(InputError, match=rf"a\.jsonl: .*{cause}"):
        read(content)


@pytest.mark.parametrize(
    ("module", "limit", "filler", "cause"),
    [
        (call_log, "MAX_BLOB_LINE_BYTES", b"A", "longer than the limit"),
        (call_log, "MAX_LINE_BYTES", b"[0,", "longer than the limit"),
        (call_log, "_FREE_LINES", b"\n", "lines without calls"),
        (lines, "FREE_EXPANSION", b" ", "expands more than"),
        (builder, "MAX_FRAME_CALLS", b'["pop"]\n', "calls in one frame"),
        (builder, "MAX_FRAMES", SWAP.encode() + b"\n", "frames"),
    ],
)
def test_a_log_that_expands_hugely_stops_at_a_limit(read, monkeypatch, module, limit, filler, cause):
    monkeypatch.setattr(module, limit, 1000)
    monkeypatch.setattr(lines, "MAX_EXPANSION_RATIO", 100 if module is lines else 2000)
    with pytest.raises(InputError, match=cause):
        read(gzip.compress(f"{HEADER}\n".encode() + filler * 2_000_000))


def test_the_scanner_rounds_as_the_json_parser_does():
    rng = np.random.default_rng(0)
    floats = rng.integers(0, 0x7F000000, 3000, np.uint32).view(np.float32)
    halfway = (floats.astype(float) + np.nextafter(floats, np.float32(np.inf))) / 2
    numbers = [*map(str, floats), *map(repr, halfway.tolist()), *(f"{x:.25f}" for x in rng.random(50))]
    numbers += [f"{x:.{n % 19}{'fEg'[n % 3]}}" for n, x in enumerate(rng.normal(0, 1000, 3000))]
    for name, code in (("glLineWidth", "<f"), ("glClearDepth", "<d")):
        _, sizes, words = scan("".join(f'["{name}",{number}]\n' for number in numbers).encode())
        taken = [number for number, size in zip(numbers, sizes, strict=True) if size]
        assert len(taken) > len(numbers) / 3
        expected = b"".join(struct.pack(code, json.loads(number, parse_int=float)) for number in taken)
        assert words.reshape(len(taken), -1)[:, 1:].tobytes() == expected


def test_mutated_logs_read_alike_with_and_without_the_scanner(
    tmp_path, read, random_trace, contents, mutate, fuzz_seeds
):
    def outcome(text):
        try:
            return contents(read(text))
        except InputError as error:
            assert error.path
            return error.place

    write_call_log(random_trace(), tmp_path / "whole.jsonl")
    whole = (tmp_path / "whole.jsonl").read_bytes().splitlines()
    for seed in fuzz_seeds(500):
        line = whole[seed % len(whole)]
        start = f'{HEADER}\n["site",1,"a.c",1]\n["blob",1,""]\n'.encode() if seed % len(whole) else b""
        text = start + mutate(line, seed) + f"\n{SWAP}\n".encode()
        assert outcome(text) == outcome(text.replace(b"\n", b" \n")), text
