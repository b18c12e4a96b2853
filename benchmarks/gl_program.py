"""A desktop OpenGL program for apitrace to record: `gl_program.py immediate` or `gl_program.py arrays`."""

import sys
from ctypes import CDLL, c_float, c_int, c_ulong, c_void_p

FRAMES, QUADS_A_FRAME = 100, 1000
GLX_RGBA, GLX_DOUBLEBUFFER, COLOR_BUFFER_BIT = 4, 5, 0x4000
QUADS, FLOAT, VERTEX_ARRAY, TEXTURE_COORD_ARRAY = 7, 0x1406, 0x8074, 0x8078

x11, gl = CDLL("libX11.so.6"), CDLL("libGL.so.1")
x11.XOpenDisplay.restype = gl.glXChooseVisual.restype = gl.glXCreateContext.restype = c_void_p
display = c_void_p(x11.XOpenDisplay(None))
visual = c_void_p(gl.glXChooseVisual(display, 0, (c_int * 3)(GLX_RGBA, GLX_DOUBLEBUFFER, 0)))
window = c_ulong(x11.XCreateSimpleWindow(display, x11.XDefaultRootWindow(display), 0, 0, 640, 480, 0, 0, 0))
gl.glXMakeCurrent(display, window, c_void_p(gl.glXCreateContext(display, visual, None, True)))


def immediate(corners):
    gl.glBegin(QUADS)
    for x, y in zip(corners[::2], corners[1::2], strict=True):
        gl.glTexCoord2f(c_float(x), c_float(y))
        gl.glVertex2f(c_float(x), c_float(y))
    gl.glEnd()


def arrays(corners):
    data = (c_float * 8)(*corners)
    gl.glVertexPointer(2, FLOAT, 0, data)
    gl.glTexCoordPointer(2, FLOAT, 0, data)
    gl.glDrawArrays(QUADS, 0, 4)


gl.glEnableClientState(VERTEX_ARRAY)
gl.glEnableClientState(TEXTURE_COORD_ARRAY)
for frame in range(FRAMES):
    gl.glClear(COLOR_BUFFER_BIT)
    for quad in range(QUADS_A_FRAME):
        x, y = quad % 40 / 20 - 1 + frame / 1000, quad // 40 / 13 - 1
        globals()[sys.argv[1]]((x, y, x + 0.02, y, x + 0.02, y + 0.02, x, y + 0.02))
    gl.glXSwapBuffers(display, window)
