"""Display lists, client arrays and buffer objects."""

import random

import numpy as np

from dcinspect.core import gl
from dcinspect.core.trace import op
from dcinspect.core.trace.apitrace import port
from dcinspect.core.trace.call import Call
from tests.apitrace.recording import Address, Frame, Recording

COMPILE, COMPILE_AND_EXECUTE = 0x1300, 0x1301
ARRAY_BUFFER, ELEMENT_BUFFER = 0x8892, 0x8893
FLOATS = np.arange(24, dtype="<f4").tobytes()


def test_a_list_is_expanded_in_a_group_with_the_line_that_called_it(rec, read):
    rec.glNewList(7, COMPILE)
    rec.glVertex2f(1.0, 2.0)
    rec.glEndList()
    rec.glCallList(7, stack=[Frame("demo", "draw", "demo.c", 9)])
    rec.swap()
    trace = read(rec)
    (index,) = np.flatnonzero(trace.frame_calls(0).ops == op.glVertex2f)
    assert Call(trace, index).groups == ("glCallList(7)",)
    assert Call(trace, index).source.line == 9


def test_call_lists_adds_the_base(rec, ported):
    for name in (100, 101, 102):
        rec.glNewList(name, COMPILE)
        rec.glLineWidth(float(name))
        rec.glEndList()
    rec.glListBase(101)
    rec.glCallLists(4, gl.BYTE, bytes([1, 255, 9, 0]))
    assert [call[1] for call in ported("push", "pop")] == [102, 100, 101]


def test_random_lists_expand_as_a_plain_interpreter_expands_them(read, monkeypatch):
    monkeypatch.setattr(port, "_FIRST_POOL_WORDS", 64)
    for seed in range(8):
        rng, rec, lists, expected = random.Random(seed), Recording(), {}, []

        def run(name, value, lists=lists, expected=expected):
            if name == "glLineWidth":
                expected.append(value)
                return
            for inner in lists.get(value, ()):
                run(*inner)

        for _ in range(150):
            name, mode = rng.randint(1, 6), rng.choice((COMPILE, COMPILE_AND_EXECUTE, None))
            body = [("glLineWidth", float(rng.randrange(1000))) for _ in range(rng.randrange(4))]
            body += [("glCallList", rng.randrange(name)) for _ in range(rng.randrange(3))]
            rng.shuffle(body)
            if mode:
                rec.glNewList(name, mode)
            for call in body:
                rec.call(*call)
                if mode != COMPILE:
                    run(*call)
            if mode:
                rec.glEndList()
                lists[name] = body
            if rng.random() < 0.1:
                count = rng.choice((1, 2, 2**31 - 1))
                rec.glDeleteLists(name, count)
                lists.update({gone: () for gone in lists if name <= gone < name + count})
        rec.swap()
        calls = read(rec).frame_calls(0)
        assert calls.select(calls.ops == op.glLineWidth).args.view("f4").tolist() == expected


def test_a_draw_in_a_list_keeps_the_arrays_that_it_was_compiled_with(rec, ported):
    rec.glNewList(1, COMPILE)
    rec.glEnableClientState(gl.VERTEX_ARRAY)
    rec.glVertexPointer(2, gl.FLOAT, 0, FLOATS, fake=True)
    rec.glDrawArrays(gl.TRIANGLES, 0, 3)
    rec.glDisableClientState(gl.VERTEX_ARRAY)
    rec.glEndList()
    rec.glEnableClientState(gl.COLOR_ARRAY)
    rec.glCallList(1)
    assert ported("push", "pop")[3:] == [
        ("glEnableClientState", gl.VERTEX_ARRAY),
        ("glDisableClientState", gl.COLOR_ARRAY),
        ("glVertexPointer", 2, gl.FLOAT, 0, FLOATS),
        ("glDrawArrays", gl.TRIANGLES, 0, 3),
        ("glDisableClientState", gl.VERTEX_ARRAY),
        ("glEnableClientState", gl.COLOR_ARRAY),
    ]


def buffer(rec, target, name, data):
    rec.glBindBufferARB(target, name)
    rec.glBufferDataARB(target, len(data), data, 0)


def test_a_draw_gets_the_part_of_a_buffer_that_it_reads_as_it_is_then(rec, ported):
    buffer(rec, ARRAY_BUFFER, 1, FLOATS)
    rec.glEnableClientState(gl.VERTEX_ARRAY)
    rec.glVertexPointer(2, gl.FLOAT, 0, Address(8))
    rec.glDrawArrays(gl.LINES, 1, 2)
    rec.glBufferSubData(ARRAY_BUFFER, 16, 4, b"sub!")
    rec.glDrawArrays(gl.LINES, 1, 2)
    rec.call("glMapBufferRange", ARRAY_BUFFER, 16, 16, 2, returns=Address(0x7F0000001000))
    rec.memcpy(Address(0x7F0000001004), b"map!", 4, fake=True)
    rec.glUnmapBuffer(ARRAY_BUFFER)
    rec.glMultiDrawArrays(gl.LINES, [1, 0], [2, 1], 2)
    calls = ported("glEnableClientState")
    expected = [FLOATS[16:32], b"sub!" + FLOATS[20:32], b"sub!map!" + FLOATS[24:32], FLOATS[8:16]]
    assert [call[-1] for call in calls[::2]] == expected
    assert [call[2:] for call in calls[1::2]] == [(0, 2), (0, 2), (0, 2), (0, 1)]


def test_interleaved_arrays_and_indices_come_from_a_vertex_array_object(rec, ported):
    rec.glBindVertexArray(1)
    buffer(rec, ARRAY_BUFFER, 1, FLOATS)
    buffer(rec, ELEMENT_BUFFER, 2, bytes([9, 0, 2, 1]))
    rec.glInterleavedArrays(0x2A27, 0, None)  # GL_T2F_V3F
    rec.glBindVertexArray(0)
    rec.glBindVertexArray(1)
    rec.glDrawRangeElements(gl.TRIANGLES, 0, 2, 3, gl.UNSIGNED_BYTE, Address(1))
    assert ported("glEnableClientState", "glDisableClientState") == [
        ("glVertexPointer", 3, gl.FLOAT, 20, FLOATS[8:60]),
        ("glTexCoordPointer", 2, gl.FLOAT, 20, FLOATS[:48]),
        ("glDrawElements", gl.TRIANGLES, 3, gl.UNSIGNED_BYTE, bytes([0, 2, 1])),
    ]


def test_the_second_units_coordinates_do_not_replace_the_firsts(rec, ported):
    rec.glEnableClientState(gl.VERTEX_ARRAY)
    for unit in (0, 1):
        rec.glClientActiveTexture(gl.TEXTURE0 + unit)
        rec.glEnableClientState(gl.TEXTURE_COORD_ARRAY)
        rec.glTexCoordPointer(2, gl.FLOAT, 0, bytes([unit]) * 8)
    rec.glDrawArrays(gl.POINTS, 0, 1)
    assert ported("glEnableClientState")[0] == ("glTexCoordPointer", 2, gl.FLOAT, 0, bytes(8))
