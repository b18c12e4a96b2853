"""Small programs for tests: any call of the table as a method, and the few things that every program does."""

import numpy as np

from dcinspect.core import gl
from dcinspect.core.opening import capture_of
from dcinspect.core.trace.builder import TraceBuilder

WHITE, RED, GREEN, BLUE = (255, 255, 255, 255), (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255)


class Program:
    """Starts with GLdc initialised and a projection in pixels, y down."""

    def __init__(self, **config):
        self.builder, self.textures = TraceBuilder(), 0
        self.glKosInitEx(config).glMatrixMode(gl.PROJECTION).glOrtho(0, 640, 480, 0, -1, 1).glMatrixMode(gl.MODELVIEW)

    def __getattr__(self, name):
        def call(*args):
            self.builder.call(name, *args)
            return self

        return call

    def swap(self):
        return self.rlDrawRenderBatchActive().glKosSwapBuffers()

    def perspective(self):
        return self.glMatrixMode(gl.PROJECTION).glLoadIdentity().gluPerspective(60, 4 / 3, 1, 100).glMatrixMode(0x1700)

    def blend(self):
        return self.glEnable(gl.BLEND).glBlendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA)

    def texture(self, pixels=WHITE, size=(8, 8), internal=gl.RGBA):
        """Make a texture from a colour or an RGBA array, leave it bound, and return its id."""
        pixels = np.asarray(pixels, np.uint8)
        pixels = np.broadcast_to(pixels, (size[1], size[0], 4)) if pixels.ndim == 1 else pixels
        self.textures += 1
        self.glGenTextures(1, [self.textures]).glBindTexture(gl.TEXTURE_2D, self.textures)
        height, width = pixels.shape[:2]
        self.glTexImage2D(gl.TEXTURE_2D, 0, internal, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, pixels)
        return self.textures

    def target(self, width=1024, height=512, internal=gl.RGB565_KOS):
        return self.texture((0, 0, 0, 255), (width, height), internal)

    def _quad(self, layer, x, y, width, height, color, z):
        getattr(self, f"{layer}Begin")(gl.QUADS)
        getattr(self, f"{layer}Color4ub")(*color)
        for u, v in ((0, 0), (0, 1), (1, 1), (1, 0)):
            getattr(self, f"{layer}TexCoord2f")(u, v)
            getattr(self, f"{layer}Vertex3f")(x + u * width, y + v * height, z)
        return getattr(self, f"{layer}End")()

    def quad(self, x=10, y=10, width=50, height=50, color=WHITE, z=0):
        """Straight to GLdc."""
        return self._quad("gl", x, y, width, height, color, z)

    def rl_quad(self, x=10, y=10, width=50, height=50, color=WHITE, z=0):
        return self._quad("rl", x, y, width, height, color, z)

    def sprite(self, texture, x=10, y=10, **rest):
        """As raylib's DrawTexture does."""
        return self.push("DrawTexture").rlSetTexture(texture).rl_quad(x, y, **rest).rlSetTexture(0).pop()

    def immediate(self, mode, points):
        self.glBegin(mode)
        for point in points:
            self.glVertex3f(*point, *[0] * (3 - len(point)))
        return self.glEnd()

    def capture(self, profile="fork", **fixes):
        return capture_of(self.builder.finish(), None, profile, fixes)

    def frame(self, profile="fork", **fixes):
        """End the frame, and give it replayed."""
        return self.swap().capture(profile, **fixes)[-1]


def vertices(frame, index=-1):
    """A pass's vertex records as floats."""
    render_pass = frame.passes[index]
    return render_pass.ta[render_pass.is_vertex].view(np.float32)


def colors(frame):
    return vertices(frame).view(np.uint32)[:, 6].tolist()


def error_names(frame):
    return [error.name.removeprefix("GL_") for error in frame.gl_errors]


def event_names(frame):
    return [event.kind.name for event in frame.events]


def random_program(seed, frames=6, steps=40):
    """A plausible but careless game: state and textures that outlive frames, and every way to draw."""
    rng, program = np.random.default_rng(seed), Program(autosort_enabled=seed % 4 == 3)
    target, live = program.target(), [program.texture(rng.integers(0, 256, (8, 8, 4)))]

    def pick(*choices):
        return choices[rng.integers(len(choices))]

    def place():
        return *rng.integers(-40, 600, 2).tolist(), *rng.integers(1, 200, 2).tolist()

    def color():
        return rng.integers(0, 256, 4).tolist()

    def arrays():
        count = int(rng.integers(3, 14))
        points = (rng.random((count, 3)) * (640, 480, 3) - (0, 0, 1.5)).astype("f4")
        program.glEnableClientState(gl.VERTEX_ARRAY).glVertexPointer(3, gl.FLOAT, 0, points)
        program.glEnableClientState(gl.NORMAL_ARRAY).glNormalPointer(gl.FLOAT, 0, rng.random((count, 3), "f4"))
        program.glDrawArrays(int(rng.integers(10)), 0, count).glDisableClientState(gl.NORMAL_ARRAY)

    def replace_texture():
        if len(live) > 2:
            program.glDeleteTextures(1, [live.pop(int(rng.integers(len(live))))])
        live.append(program.texture(rng.integers(0, 256, (pick(8, 16, 64), pick(8, 16, 64), 4))))

    def patch():
        program.glBindTexture(gl.TEXTURE_2D, pick(*live))
        program.glTexSubImage2D(gl.TEXTURE_2D, 0, 2, 2, 4, 4, gl.RGBA, gl.UNSIGNED_BYTE, rng.bytes(64))

    caps = (gl.BLEND, gl.ALPHA_TEST, gl.DEPTH_TEST, gl.FOG, gl.SCISSOR_TEST, gl.LIGHTING, gl.LIGHT0, gl.TEXTURE_2D)
    common = [
        lambda: program.sprite(pick(target, *live), *place()[:2], color=color()),
        lambda: program.rl_quad(*place(), color(), rng.random()),
        lambda: program.quad(*place(), color(), rng.random()),
        lambda: program.rlBegin(gl.LINES).rlVertex2f(*place()[:2]).rlVertex2f(*place()[:2]).rlEnd(),
        lambda: pick(program.glEnable, program.glDisable)(pick(*caps)),
        lambda: program.rlPushMatrix().rlRotatef(rng.random() * 40, 0, 0, 1).rl_quad(*place()).rlPopMatrix(),
        arrays,
    ]
    rare = [
        replace_texture,
        patch,
        lambda: program.rlTranslatef(1, 1, 0),
        lambda: program.rlScissor(*place()),
        lambda: program.glAlphaFunc(gl.GREATER, rng.random()),
        lambda: program.glFogfv(gl.FOG_COLOR, rng.random(4)).glFogf(gl.FOG_DENSITY, rng.random()),
        lambda: program.glKosQueueFogTableLinear(1, *rng.random(3), 0.1, 2),
        lambda: program.glKosFlushToTexture(target, 1024, 512),
        lambda: program.glBindTexture(gl.TEXTURE_2D, pick(*live)).glGenerateMipmap(gl.TEXTURE_2D),
        lambda: program.rlClearColor(*color()).rlClearScreenBuffers(),
    ]
    for _ in range(frames):
        for _ in range(steps):
            pick(*(rare if rng.random() < 0.08 else common))()
        pick(program.swap, program.glKosSwapBuffers)()
    return program
