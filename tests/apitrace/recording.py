"""Writes small .trace files, following apitrace's description of its format."""

import struct
from typing import NamedTuple

import cramjam

from dcinspect.core.trace.call import Call

ENUM_NAMES = {"GL_TEXTURE_GEN_S": 0x0C60, "GL_TEXTURE_1D": 0x0DE0, "GL_LINE": 0x1B01, "GL_POSITION": 0x1203}


class Enum(int):
    pass


class Mask(int):
    pass


class Address(int):
    pass


class Double(float):
    pass


class Struct(tuple):
    pass


class Frame(NamedTuple):
    module: str
    function: str = ""
    file: str = ""
    line: int = 0
    offset: int = 0


def uint(value):
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + uint(value >> 7)


def string(text):
    data = text if isinstance(text, bytes) else text.encode()
    return uint(len(data)) + data


def snappy(stream, chunk=1 << 20):
    pieces = (bytes(cramjam.snappy.compress_raw(stream[at : at + chunk])) for at in range(0, len(stream), chunk))
    return b"at" + b"".join(struct.pack("<I", len(piece)) + piece for piece in pieces)


class Recording:
    """`recording.glVertex2f(1.0, 2.0)` records that call."""

    def __init__(self, version=6):
        properties = uint(version) + string("process.name") + string("/usr/games/demo") + string("")
        self.stream = bytearray(uint(version) + properties * (version >= 6))
        self.count = 0
        self._ids = {}

    def __getattr__(self, name):
        return lambda *args, **details: self.leave(self.enter(name, *args, **details))

    def call(self, name, *args, outputs=(), returns=None):
        self.leave(self.enter(name, *args), dict(enumerate(outputs, len(args))), returns)

    def enter(self, name, *args, fake=False, stack=(), thread=0):
        names = uint(len(args)) + b"".join(string(f"arg{index}") for index in range(len(args)))
        self.stream += b"\0" + uint(thread) + self._signature("function", name, string(name) + names)
        if stack:
            self.stream += b"\4" + uint(len(stack)) + b"".join(map(self._frame, stack))
        self._details(dict(enumerate(args)), b"\5\1" * fake)
        self.count += 1
        return self.count - 1

    def leave(self, number, outputs=None, returns=None):
        self.stream += b"\1" + uint(number)
        self.stream += b"" if returns is None else b"\2" + self._value(returns)
        self._details(outputs or {}, b"")

    def window(self, width=640, height=480):
        self.glXMakeCurrent(Address(1), 2, Address(3))
        self.glViewport(0, 0, width, height, fake=True)
        self.glScissor(0, 0, width, height, fake=True)
        return self

    def swap(self):
        self.glXSwapBuffers(Address(1), 2)

    def _details(self, args, more):
        for index, value in args.items():
            self.stream += b"\1" + uint(index) + self._value(value)
        self.stream += more + b"\0"

    def _signature(self, kind, key, definition):
        ids = self._ids.setdefault(kind, {})
        return uint(ids[key]) if key in ids else uint(ids.setdefault(key, len(ids))) + definition

    def _frame(self, frame):
        texts = b"".join(bytes([detail]) + string(text) for detail, text in enumerate(frame[:3], 1) if text)
        return self._signature("frame", frame, texts + b"\4" + uint(frame.line) + b"\5" + uint(frame.offset) + b"\0")

    def _value(self, value):
        match value:
            case None | bool():
                return bytes([(None, False, True).index(value)])
            case Enum():
                names = b"".join(string(name) + self._value(number) for name, number in ENUM_NAMES.items())
                return b"\x09" + self._signature("enum", 0, uint(len(ENUM_NAMES)) + names) + self._value(int(value))
            case Mask():
                return b"\x0a" + self._signature("mask", 0, uint(1) + string("GL_BIT") + uint(256)) + uint(value)
            case Address():
                return b"\x0d" + uint(value)
            case int():
                return (b"\3" if value < 0 else b"\4") + uint(abs(value))
            case Double():
                return b"\6" + struct.pack("<d", value)
            case float():
                return b"\5" + struct.pack("<f", value)
            case str() | bytes():
                return (b"\7" if isinstance(value, str) else b"\x08") + string(value)
            case Struct():
                members = string("struct") + uint(len(value)) + string("member") * len(value)
                return b"\x0c" + self._signature("struct", len(value), members) + b"".join(map(self._value, value))
        return b"\x0b" + uint(len(value)) + b"".join(map(self._value, value))


def calls_of(trace, hide=("glKosInit", "glKosSwapBuffers")):
    """Each call as a tuple of its name and arguments, with a pointer as the bytes from there on."""
    found = []
    for index in range(trace.call_count):
        call = Call(trace, index)
        if call.name not in hide:
            args = (trace.read(arg).tobytes() if hasattr(arg, "blob") else arg for arg in call.args)
            found.append((call.name, *args))
    return found
