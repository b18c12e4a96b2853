"""Mesa's llvmpipe, through OSMesa, drawing a frame's finished triangles from a display list on every core.

It gets the real textures with their mip levels, and the headers' blending, alpha test, depth test, culling and fog. It
does not transform, clip, light or sort, and it makes no id buffer.
"""

import ctypes
import os

import numpy as np

from benchmarks.measure import Skipped, least
from dcinspect.core import gl
from dcinspect.core.pvr2 import header
from dcinspect.core.pvr2.registers import HEIGHT, WIDTH
from dcinspect.core.pvr2.texture import decode

_COMPILE, _RENDERER, _RGBA8, _TEXTURE_MAX_LEVEL, _NEAREST_MIPMAP_NEAREST = 0x1300, 0x1F01, 0x8058, 0x813D, 0x2700
_DEPTH_BITS = 24


class Llvmpipe:
    def __init__(self) -> None:
        os.environ["GALLIUM_DRIVER"] = "llvmpipe"
        try:
            self._mesa = ctypes.CDLL("libOSMesa.so.8")
        except OSError:
            raise Skipped("needs libOSMesa") from None
        self._mesa.OSMesaCreateContextExt.restype, self._mesa.glGetString.restype = ctypes.c_void_p, ctypes.c_char_p
        self._pixels = np.zeros((HEIGHT, WIDTH, 4), np.uint8)
        context = ctypes.c_void_p(self._mesa.OSMesaCreateContextExt(gl.RGBA, _DEPTH_BITS, 0, 0, None))
        self._mesa.OSMesaMakeCurrent(context, self._pixels.ctypes, gl.UNSIGNED_BYTE, WIDTH, HEIGHT)
        if b"llvmpipe" not in self._mesa.glGetString(_RENDERER):
            raise Skipped("this Mesa has no llvmpipe")
        self._mesa.glBlendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA)
        self._mesa.glAlphaFunc(gl.GREATER, ctypes.c_float(0.5))
        self._mesa.glDepthFunc(gl.LEQUAL)
        self._mesa.glFogf(gl.FOG_DENSITY, ctypes.c_float(0.01))
        for array in (gl.VERTEX_ARRAY, gl.TEXTURE_COORD_ARRAY, gl.COLOR_ARRAY):
            self._mesa.glEnableClientState(array)

    def seconds(self, frame, repeats: int) -> float:
        """The least time for each of the frame's passes, added up."""
        return sum(least(repeats, self._draw, self._display_list(each.scene)) for each in frame.passes)

    def _draw(self, display_list: int) -> None:
        self._mesa.glDepthMask(True)
        self._mesa.glClear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT)
        self._mesa.glCallList(display_list)
        self._mesa.glFinish()

    def _display_list(self, scene) -> int:
        triangles = scene.triangles[scene.triangles["header"] >= 0]
        odd = (triangles["records"][:, 0] - scene.strips["first"][triangles["strip"]]) % 2 == 1
        corners = np.where(odd[:, None], triangles["records"][:, [1, 0, 2]], triangles["records"])
        records, firsts = np.unique(triangles["header"], return_index=True)
        runs = list(zip(scene.ta[records, :4].tolist(), np.split(corners, firsts[1:]), strict=True))
        sampled = {(tsp, word) for (control, _, tsp, word), _ in runs if header.get(header.TEXTURED, control)}
        textures = {words: self._upload(scene, *words) for words in sampled}
        display_list = self._mesa.glGenLists(1)
        self._mesa.glNewList(display_list, _COMPILE)
        for words, run in runs:
            self._set_state(*words[:3], textures.get(tuple(words[2:]), 0))
            self._add_triangles(scene.ta[run.ravel()])
        self._mesa.glEndList()
        self._draw(display_list)
        assert self._pixels[..., :3].any(axis=2).mean() > 0.3, "llvmpipe drew too little"
        return display_list

    def _upload(self, scene, tsp: int, word: int) -> int:
        name, levels = ctypes.c_uint(), decode(tsp, word, scene.registers, scene.vram)
        self._mesa.glGenTextures(1, ctypes.byref(name))
        self._mesa.glBindTexture(gl.TEXTURE_2D, name)
        for level, texels in enumerate(map(np.ascontiguousarray, levels)):
            shape = (_RGBA8, texels.shape[1], texels.shape[0], 0, gl.RGBA, gl.UNSIGNED_BYTE)
            self._mesa.glTexImage2D(gl.TEXTURE_2D, level, *shape, texels.ctypes)
        linear = header.get(header.FILTER, tsp) != header.POINT
        smaller = _NEAREST_MIPMAP_NEAREST if len(levels) > 1 else gl.NEAREST
        self._mesa.glTexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST + linear)
        self._mesa.glTexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, smaller + linear)
        self._mesa.glTexParameteri(gl.TEXTURE_2D, _TEXTURE_MAX_LEVEL, len(levels) - 1)
        return name.value

    def _set_state(self, control: int, isp: int, tsp: int, texture: int) -> None:
        list_type, cull = header.get(header.LIST, control), header.get(header.CULL, isp)
        for cap, on in (
            (gl.TEXTURE_2D, texture),
            (gl.BLEND, list_type == header.TR),
            (gl.ALPHA_TEST, list_type == header.PT),
            (gl.DEPTH_TEST, header.get(header.DEPTH_COMPARE, isp) != header.ALWAYS),
            (gl.CULL_FACE, cull >= header.CULL_NEGATIVE),
            (gl.FOG, header.get(header.FOG, tsp) == header.FOG_TABLE),
        ):
            (self._mesa.glEnable if on else self._mesa.glDisable)(cap)
        self._mesa.glFrontFace(gl.CW if cull == header.CULL_POSITIVE else gl.CCW)
        self._mesa.glDepthMask(not header.get(header.NO_DEPTH_WRITE, isp))
        self._mesa.glBindTexture(gl.TEXTURE_2D, texture)

    def _add_triangles(self, vertices: np.ndarray) -> None:
        """Back from the screen to clip space, so that interpolation has the same perspective."""
        x, y, depth = vertices[:, header.X : header.Z + 1].view(np.float32).T
        clip = np.column_stack([2 * x / WIDTH - 1, 2 * y / HEIGHT - 1, (1 - depth) / (1 + depth), np.ones_like(x)])
        clip, uv = clip / depth[:, None], vertices[:, header.U : header.V + 1].copy()
        colors = vertices[:, header.ARGB].copy()
        self._mesa.glVertexPointer(4, gl.FLOAT, 0, clip.ctypes)
        self._mesa.glTexCoordPointer(2, gl.FLOAT, 0, uv.ctypes)
        self._mesa.glColorPointer(4, gl.UNSIGNED_BYTE, 0, colors.ctypes)
        self._mesa.glDrawArrays(gl.TRIANGLES, 0, len(vertices))
