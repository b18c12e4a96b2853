import pytest

from dcinspect.core import gl
from dcinspect.core.opening import read_trace
from tests.apitrace.recording import Recording, calls_of, snappy


@pytest.fixture
def rec():
    """A recording of a program that has opened a 640x480 window."""
    return Recording().window()


@pytest.fixture
def read(tmp_path):
    """`read(recording or a file's bytes)` gives its Trace."""

    def opened(content):
        path = tmp_path / "mon jeu é.TRACE"
        path.write_bytes(snappy(bytes(content.stream)) if isinstance(content, Recording) else content)
        return read_trace(path)

    return opened


@pytest.fixture
def ported(rec, read):
    """`ported()` ends `rec`'s frame and gives the calls that it becomes, less those named."""

    def calls(*hide):
        rec.swap()
        return calls_of(read(rec), ("glKosInit", "glKosSwapBuffers", *hide))

    return calls


@pytest.fixture
def start_raylib():
    """`start_raylib(rec)` records what InitWindow does on OpenGL 1.1."""

    def start(rec):
        rec.glDepthFunc(gl.LEQUAL)
        rec.glDisable(gl.DEPTH_TEST)
        rec.glBlendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA)
        rec.glEnable(gl.BLEND)
        rec.glCullFace(gl.BACK)
        rec.glFrontFace(gl.CCW)
        rec.glEnable(gl.CULL_FACE)
        rec.glHint(gl.PERSPECTIVE_CORRECTION_HINT, gl.NICEST)
        rec.glShadeModel(gl.SMOOTH)
        rec.glClearColor(0.0, 0.0, 0.0, 1.0)
        rec.glClearDepth(1.0)
        rec.glClear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT)
        rec.glViewport(0, 0, 640, 480)
        rec.glMatrixMode(gl.PROJECTION)
        rec.glLoadIdentity()
        rec.glOrtho(0.0, 640.0, 480.0, 0.0, 0.0, 1.0)
        rec.glMatrixMode(gl.MODELVIEW)
        rec.glLoadIdentity()
        rec.glBindTexture(gl.TEXTURE_2D, 1)
        font = (gl.LUMINANCE_ALPHA, 128, 128, 0, gl.LUMINANCE_ALPHA, gl.UNSIGNED_BYTE, b"\xff\0\xff\xff" * 8192)
        rec.glTexImage2D(gl.TEXTURE_2D, 0, *font)
        rec.glBindTexture(gl.TEXTURE_2D, 0)

    return start
