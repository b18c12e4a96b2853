"""Draws a trace on the real rlsw and on Mesa's llvmpipe, through ctypes. It shares no logic with the reference view."""

import ctypes
import functools
import importlib.util
import os
from pathlib import Path

import numpy as np

from dcinspect.core import gl
from dcinspect.core.pixels import rgba_pixels
from dcinspect.core.trace.call import Call
from dcinspect.core.trace.table import BY_NAME, Kind, Layer

WIDTH, HEIGHT = 640, 480
CAPS = {
    "ColorBlend": gl.BLEND,
    "DepthTest": gl.DEPTH_TEST,
    "BackfaceCulling": gl.CULL_FACE,
    "ScissorTest": gl.SCISSOR_TEST,
}
C_TYPES = {Kind.FLOAT: ctypes.c_float, Kind.DOUBLE: ctypes.c_double, Kind.UBYTE: ctypes.c_ubyte}


def stock_rlgl(name, args):
    """The GL calls that an rlgl call makes without the batcher."""
    word = name.removeprefix("rlEnable").removeprefix("rlDisable")
    on = name.startswith("rlEnable") or (name == "rlSetTexture" and args[0] != 0)
    if word in ("Texture", "rlSetTexture"):
        switch = ("glEnable" if on else "glDisable", (gl.TEXTURE_2D,))
        return [switch, ("glBindTexture", (gl.TEXTURE_2D, args[0] if on else 0))]
    if word in CAPS:
        return [("glEnable" if on else "glDisable", (CAPS[word],))]
    others = {
        "DepthMask": lambda: ("glDepthMask", (on,)),
        "WireMode": lambda: ("glPolygonMode", (gl.FRONT_AND_BACK, gl.LINE if on else gl.FILL)),
        "rlClearColor": lambda: ("glClearColor", [channel / 255 for channel in args]),
        "rlClearScreenBuffers": lambda: ("glClear", (gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT,)),
        "rlSetLineWidth": lambda: ("glLineWidth", args),
        "rlSetCullFace": lambda: ("glCullFace", (gl.BACK if args[0] else gl.FRONT,)),
        "rlVertex2i": lambda: ("glVertex2f", args),
        "rlDrawVertexArray": lambda: ("glDrawArrays", (gl.TRIANGLES, *args)),
        "rlDrawVertexArrayElements": lambda: ("glDrawElements", (gl.TRIANGLES, args[1], gl.UNSIGNED_SHORT, args[2])),
    }
    if word in others:
        return [others[word]()]
    return [(f"gl{name[2:]}", args)] if f"gl{name[2:]}" in BY_NAME else []


def without_glu(name, args):
    if name == "gluPerspective":
        top = np.tan(np.radians(args[0] / 2)) * args[2]
        return [("glFrustum", (-top * args[1], top * args[1], -top, top, *args[2:]))]
    if name == "gluLookAt":
        eye, centre, up = np.reshape(args, (3, 3))
        back = (eye - centre) / np.linalg.norm(eye - centre)
        side = np.cross(up, back) / np.linalg.norm(np.cross(up, back))
        turn = np.eye(4)
        turn[:3, :3] = side, np.cross(back, side), back
        return [("glMultMatrixf", (turn.T.ravel(),)), ("glTranslatef", -eye)]
    if name == "gluOrtho2D":
        return [("glOrtho", (*args, -1, 1))]
    return [("glTexImage2D", (args[0], 0, *args[1:4], 0, *args[4:])), ("glGenerateMipmap", args[:1])]


def gl_calls(trace, frame):
    for index in range(*trace.frame_starts[frame : frame + 2]):
        call = Call(trace, index)
        if call.spec.layer is Layer.GL:
            yield call.name, call.args
        elif call.spec.layer in (Layer.RLGL, Layer.GLU):
            yield from (stock_rlgl if call.spec.layer is Layer.RLGL else without_glu)(call.name, call.args)


def address(array):
    return array.ctypes.data_as(ctypes.c_void_p)


def c_arguments(trace, name, args):
    for parameter, value in zip(BY_NAME[name].parameters, args, strict=True):
        c_type = C_TYPES.get(parameter.kind, ctypes.c_int)
        if parameter.kind is Kind.POINTER:
            yield value and address(trace.read(value))
        elif parameter.kind is Kind.IDS or parameter.length:
            yield (c_type * max(len(value), 4))(*value)
        else:
            yield c_type(value)


@functools.cache
def load_llvmpipe():
    os.environ["GALLIUM_DRIVER"] = "llvmpipe"
    try:
        library = ctypes.CDLL("libOSMesa.so.8")
    except OSError:
        return None
    library.OSMesaCreateContextExt.restype = ctypes.c_void_p
    return library


def llvmpipe_image(trace, frame):
    """The first row is the top. A new texture is filtered by GL_NEAREST, as in rlsw and GLdc."""
    mesa, pixels = load_llvmpipe(), np.zeros((HEIGHT, WIDTH, 4), np.uint8)
    context = ctypes.c_void_p(mesa.OSMesaCreateContextExt(gl.RGBA, 24, 0, 0, None))
    mesa.OSMesaMakeCurrent(context, address(pixels), gl.UNSIGNED_BYTE, WIDTH, HEIGHT)
    mesa.glClear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT)
    mesa.glPixelStorei(gl.UNPACK_ALIGNMENT, 1)
    for number in range(frame + 1):
        for name, args in gl_calls(trace, number):
            is_new = name == "glBindTexture" and not mesa.glIsTexture(args[1])
            if name == "glTexParameteri" and args[2] == gl.MIRRORED_REPEAT:
                args = (*args[:2], 0x8370)
            if name != "glGenTextures" and hasattr(mesa, name):
                getattr(mesa, name)(*c_arguments(trace, name, args))
            for key in (gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER) if is_new else ():
                mesa.glTexParameteri(gl.TEXTURE_2D, key, gl.NEAREST)
    mesa.glFinish()
    mesa.OSMesaDestroyContext(context)
    return pixels[::-1, :, :3]


@functools.cache
def load_rlsw():
    spec = importlib.util.find_spec("raylib")
    files = Path(spec.origin).parent.glob("_raylib_cffi*") if spec else []
    library = next((ctypes.CDLL(str(file)) for file in files if file.suffix in (".so", ".pyd")), None)
    return library if hasattr(library, "swInit") else None


class RealRlsw:
    """Turns frames into lists of sw* calls. Vertices go in as few arrays as possible, so Python costs little."""

    def __init__(self, trace):
        self.trace, self.sw = trace, load_rlsw()
        self.sw.swInit(WIDTH, HEIGHT)
        self.sw.swGetColorBuffer.restype = ctypes.POINTER(ctypes.c_uint8 * (4 * WIDTH * HEIGHT))
        self.names, self.bound, self.texturing, self.pointers, self.enabled = {0: 0}, 0, False, {}, set()
        self.color, self.uv, self.block, self.waiting, self.batch = (255,) * 4, (0, 0), [], [], None

    def close(self):
        self.sw.swClose()

    def image(self):
        pixels = np.array(self.sw.swGetColorBuffer(None, None).contents, np.uint8)
        return pixels.reshape(HEIGHT, WIDTH, 4)[::-1, :, :3]

    def draw(self, frame):
        """Draw a frame, and return the calls that draw it again."""
        self.steps = []
        for name, args in gl_calls(self.trace, frame):
            self.take(name, args)
        self.flush()
        return self.steps

    def step(self, name, *args):
        self.steps.append((getattr(self.sw, name), args))
        getattr(self.sw, name)(*args)

    def flush(self):
        if self.waiting:
            (mode, texture), rows = self.batch, np.array(self.waiting, np.float32)
            self.step("swEnable" if texture else "swDisable", gl.TEXTURE_2D)
            self.step("swBindTexture", self.names[texture])
            self.step("swBindArray", gl.VERTEX_ARRAY, address(rows[:, :3].copy()))
            self.step("swBindArray", gl.TEXTURE_COORD_ARRAY, address(rows[:, 3:5].copy()))
            self.step("swBindArray", gl.COLOR_ARRAY, address(rows[:, 5:].astype(np.uint8)))
            self.step("swDrawArrays", mode, 0, len(rows))
            self.waiting = []

    def add(self, mode, vertices):
        if mode == gl.TRIANGLE_STRIP:
            corners = [(n + n % 2, n + 1 - n % 2, n + 2) for n in range(len(vertices) - 2)]
            mode, vertices = gl.TRIANGLES, [vertices[corner] for three in corners for corner in three]
        if (batch := (mode, self.bound * self.texturing)) != self.batch:
            self.flush()
        size = {gl.POINTS: 1, gl.LINES: 2, gl.TRIANGLES: 3, gl.QUADS: 4}[mode]
        self.batch = batch
        self.waiting += vertices[: len(vertices) // size * size]

    def element(self, array, index, current):
        if array not in self.enabled:
            return current
        size, kind, stride, pointer = self.pointers[array]
        numbers = np.dtype({gl.FLOAT: "<f4", gl.UNSIGNED_BYTE: "u1"}[kind])
        count = min(size, 4)
        values = np.frombuffer(self.trace.read(pointer), numbers, count, index * (stride or count * numbers.itemsize))
        return values[[2, 1, 0, 3]] if size == gl.BGRA else values

    def take(self, name, args):
        arrays = {"Vertex": gl.VERTEX_ARRAY, "TexCoord": gl.TEXTURE_COORD_ARRAY, "Color": gl.COLOR_ARRAY}
        if name.endswith("Pointer"):
            self.pointers[arrays.get(name[2:-7])] = args
        elif name.endswith("ClientState"):
            self.enabled = self.enabled | {*args} if "Enable" in name else self.enabled - {*args}
        elif name == "glDrawArrays":
            pairs = list(zip(arrays.values(), ((), self.uv, self.color), strict=True))
            indices = range(args[1], args[1] + args[2])
            self.add(args[0], [[x for array, now in pairs for x in self.element(array, at, now)] for at in indices])
        elif name == "glBegin":
            self.mode, self.block = args[0], []
        elif name == "glEnd":
            self.add(self.mode, self.block)
            self.block = []
        elif name.startswith("glVertex"):
            self.block.append((*(*args, 0)[:3], *self.uv, *self.color))
        elif name.startswith("glColor") and name != "glColorMask":
            self.color = (*(args if name.endswith("ub") else [round(255 * part) for part in args]), 255)[:4]
        elif name == "glTexCoord2f":
            self.uv = args
        elif name == "glBindTexture":
            self.bound = args[1]
        elif args == (gl.TEXTURE_2D,) and name in ("glEnable", "glDisable"):
            self.texturing = name == "glEnable"
        elif hasattr(self.sw, f"sw{name[2:]}"):
            self.flush()
            self.change_state(name, args)

    def change_state(self, name, args):
        if name == "glGenTextures":
            made = (ctypes.c_uint * args[0])()
            self.sw.swGenTextures(args[0], made)
            self.names.update(zip(args[1], made, strict=True))
        elif name == "glTexImage2D":
            pixels = rgba_pixels(self.trace.read(args[-1]), *args[3:5], *args[6:8])
            self.step("swBindTexture", self.names[self.bound])
            self.step("swTexImage2D", *args[3:5], gl.RGBA, gl.UNSIGNED_BYTE, address(pixels))
        elif name == "glTexParameteri":
            self.step("swBindTexture", self.names[self.bound])
            self.step("swTexParameteri", *args[1:])
        elif name == "glClearDepth":
            self.step("swClearDepth", ctypes.c_float(args[0]))
        elif name == "glPolygonMode":
            self.step("swPolygonMode", args[1])
        else:
            self.step(f"sw{name[2:]}", *c_arguments(self.trace, name, args))


def rlsw_image(trace, frame):
    peer = RealRlsw(trace)
    try:
        for number in range(frame + 1):
            peer.draw(number)
        return peer.image()
    finally:
        peer.close()


def agreement(first, second):
    """The share of pixels within 8 levels."""
    return float((np.abs(first.astype(int) - second).max(axis=2) <= 8).mean())
