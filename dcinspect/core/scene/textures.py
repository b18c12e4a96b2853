"""raylib's texture functions: uploads and parameters. `sprites.py` draws them."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from dcinspect.core import gl
from dcinspect.core.errors import InputError
from dcinspect.core.scene import images
from dcinspect.core.scene.low_level import glDeleteTextures, glGenTextures
from dcinspect.core.scene.recording import current, direct, emit, helper
from dcinspect.core.scene.structs import Numbers, Texture2D

TEXTURE_FILTER_POINT, TEXTURE_FILTER_BILINEAR, TEXTURE_FILTER_TRILINEAR = range(3)
TEXTURE_WRAP_REPEAT, TEXTURE_WRAP_CLAMP, TEXTURE_WRAP_MIRROR_REPEAT = range(3)
_DESKTOP_MIRRORED_REPEAT = 0x8370
"""What rlgl sends. GLdc has a number of its own, and ignores this one."""
_DREAMCAST_SUFFIXES = (".pvr", ".dtex", ".tex", ".dt", ".kmg")
_GL_FORMATS = {
    images.PIXELFORMAT_UNCOMPRESSED_GRAYSCALE: (gl.LUMINANCE, gl.UNSIGNED_BYTE),
    images.PIXELFORMAT_UNCOMPRESSED_GRAY_ALPHA: (gl.LUMINANCE_ALPHA, gl.UNSIGNED_BYTE),
    images.PIXELFORMAT_UNCOMPRESSED_R5G6B5: (gl.RGB, gl.UNSIGNED_SHORT_5_6_5),
    images.PIXELFORMAT_UNCOMPRESSED_R8G8B8: (gl.RGB, gl.UNSIGNED_BYTE),
    images.PIXELFORMAT_UNCOMPRESSED_R5G5B5A1: (gl.RGBA, gl.UNSIGNED_SHORT_5_5_5_1),
    images.PIXELFORMAT_UNCOMPRESSED_R4G4B4A4: (gl.RGBA, gl.UNSIGNED_SHORT_4_4_4_4),
    images.PIXELFORMAT_UNCOMPRESSED_R8G8B8A8: (gl.RGBA, gl.UNSIGNED_BYTE),
}


@contextmanager
def _new_texture() -> Iterator[int]:
    """The calls around an upload. A new texture repeats and is point sampled."""
    emit("glBindTexture", gl.TEXTURE_2D, 0)
    emit("glPixelStorei", gl.UNPACK_ALIGNMENT, 1)
    number = glGenTextures(1)
    emit("glBindTexture", gl.TEXTURE_2D, number)
    yield number
    for parameter in (gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T):
        emit("glTexParameteri", gl.TEXTURE_2D, parameter, gl.REPEAT)
    for parameter in (gl.TEXTURE_MAG_FILTER, gl.TEXTURE_MIN_FILTER):
        emit("glTexParameteri", gl.TEXTURE_2D, parameter, gl.NEAREST)
    emit("glBindTexture", gl.TEXTURE_2D, 0)


@helper
def LoadTextureFromImage(image: images.Image) -> Texture2D:
    layout, element = _GL_FORMATS[image.format]
    with _new_texture() as number:
        emit("glTexImage2D", gl.TEXTURE_2D, 0, layout, image.width, image.height, 0, layout, element, image.data)
    return Texture2D(number, image.width, image.height, 1, image.format)


@helper
def LoadTexture(fileName: str | os.PathLike[str]) -> Texture2D:
    path = Path(os.fsdecode(fileName))
    if path.suffix.lower() not in _DREAMCAST_SUFFIXES:
        return LoadTextureFromImage(images.LoadImage(path))
    from dcinspect.core.scene import texture_files  # It brings in numba, which most scripts do without.

    stored = texture_files.read_texture_file(path)
    with _new_texture() as number:
        texture_files.upload(stored)
    levels = stored.layout.width.bit_length() if texture_files.has_mipmaps(stored.layout) else 1
    return Texture2D(number, stored.layout.width, stored.layout.height, levels)


@helper
def UnloadTexture(texture: Texture2D) -> None:
    if texture.id:
        glDeleteTextures(1, texture.id)


@helper
def UpdateTextureRec(texture: Texture2D, rec: Numbers, pixels: Any) -> None:
    """`pixels` is an image, or bytes or an array in the texture's format."""
    if texture.format not in _GL_FORMATS:
        raise InputError("only a texture that was made from an image can be updated")
    layout, element = _GL_FORMATS[texture.format]
    if isinstance(pixels, images.Image):
        pixels = images.Image(pixels.pixels, texture.format).data
    data = (
        bytes(pixels)
        if isinstance(pixels, bytes | bytearray)
        else np.array(pixels).astype("u1" if element == gl.UNSIGNED_BYTE else "<u2")
    )
    emit("glBindTexture", gl.TEXTURE_2D, texture.id)
    emit("glTexSubImage2D", gl.TEXTURE_2D, 0, *map(int, rec), layout, element, data)


@helper
def UpdateTexture(texture: Texture2D, pixels: Any) -> None:
    UpdateTextureRec(texture, (0, 0, texture.width, texture.height), pixels)


@helper
def GenTextureMipmaps(texture: Texture2D) -> None:
    """Stock raylib leaves the texture's `mipmaps` at 1, so SetTextureFilter then picks filters without them."""
    if texture.width == texture.height and texture.width.bit_count() == 1 and current().is_built_with("mipmaps"):
        texture.mipmaps = texture.width.bit_length()
    emit("rlGenTextureMipmaps", texture.id, texture.width, texture.height, texture.format, [texture.mipmaps])


@direct
def rlTextureParameters(id: int, param: int, value: int) -> None:
    emit("glBindTexture", gl.TEXTURE_2D, id)
    emit("glTexParameteri", gl.TEXTURE_2D, param, value)
    emit("glBindTexture", gl.TEXTURE_2D, 0)


@helper
def SetTextureFilter(texture: Texture2D, filter: int) -> None:
    plain = (gl.NEAREST, gl.LINEAR, gl.LINEAR)[filter]
    mipmapped = (gl.NEAREST_MIPMAP_NEAREST, gl.LINEAR_MIPMAP_NEAREST, gl.LINEAR_MIPMAP_LINEAR)[filter]
    rlTextureParameters(texture.id, gl.TEXTURE_MIN_FILTER, mipmapped if texture.mipmaps > 1 else plain)
    rlTextureParameters(texture.id, gl.TEXTURE_MAG_FILTER, plain)


@helper
def SetTextureWrap(texture: Texture2D, wrap: int) -> None:
    for parameter in (gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T):
        rlTextureParameters(texture.id, parameter, (gl.REPEAT, gl.CLAMP_TO_EDGE, _DESKTOP_MIRRORED_REPEAT)[wrap])
