"""Small GL programs, written call by call."""

import numpy as np

from dcinspect.core import gl
from dcinspect.core.opening import capture_of
from dcinspect.core.trace.builder import TraceBuilder

RED, GREEN, BLUE, WHITE, BLACK = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255), (0, 0, 0)


class Program(TraceBuilder):
    """`program.glEnable(cap)` records the call. It starts in pixels, from the top left, with a cleared screen."""

    def __init__(self, seed=0):
        super().__init__()
        self.chance = np.random.default_rng(seed)
        self.glKosInit()
        self.project("glOrtho", 0, 640, 480, 0, -1, 1)

    def __getattr__(self, name):
        if not name.startswith(("gl", "rl")):
            raise AttributeError(name)
        return lambda *args: self.call(name, *args)

    def project(self, name, *args):
        self.glMatrixMode(gl.PROJECTION)
        self.glLoadIdentity()
        self.call(name, *args)
        self.glMatrixMode(gl.MODELVIEW)

    def data(self, values, kind=np.uint8):
        return self.blob(np.asarray(values, kind).tobytes())

    def texture(self, number, pixels, source=gl.RGBA, internal=gl.RGBA, **parameters):
        """Parameters are such as `TEXTURE_WRAP_S=gl.CLAMP`."""
        height, width = np.shape(pixels)[:2]
        self.glGenTextures(1, [number])
        self.glBindTexture(gl.TEXTURE_2D, number)
        self.glTexImage2D(gl.TEXTURE_2D, 0, internal, width, height, 0, source, gl.UNSIGNED_BYTE, self.data(pixels))
        for name, value in parameters.items():
            self.glTexParameteri(gl.TEXTURE_2D, getattr(gl, name), value)
        self.glEnable(gl.TEXTURE_2D)

    def noise(self, *shape):
        return self.chance.integers(0, 256, shape)

    def quad(self, box, color=WHITE, uv=(0, 0, 1, 1), z=0, layer="gl"):
        self.call(f"{layer}Color4ub", *(*color, 255)[:4])
        self.call(f"{layer}Begin", gl.QUADS)
        for across, down in ((0, 1), (0, 3), (2, 3), (2, 1)):
            self.call(f"{layer}TexCoord2f", uv[across], uv[down])
            self.call(f"{layer}Vertex3f", box[across], box[down], z)
        self.call(f"{layer}End")

    def scatter(self, mode=gl.TRIANGLES, count=30, low=(-40, -40, -1), high=(680, 520, 1), uv=(0, 1)):
        """Random vertices, with random colours, normals and texture coordinates."""
        self.glBegin(mode)
        for _ in range(count):
            self.glColor4ub(*self.noise(4).tolist())
            self.glTexCoord2f(*self.chance.uniform(*uv, 2).tolist())
            self.glNormal3f(*self.chance.normal(0, 0.6, 3).tolist())
            self.glVertex3f(*self.chance.uniform(low, high).tolist())
        self.glEnd()

    def capture(self, **fixes):
        self.glKosSwapBuffers()
        return capture_of(self.finish(), fixes=fixes)

    def image(self, **fixes):
        return self.capture(**fixes).reference(-1).image


def color_at(image, x, y):
    return tuple(image[y, x].tolist())
