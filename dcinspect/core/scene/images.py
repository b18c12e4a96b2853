"""raylib's images, which live in main RAM and make no calls. Pillow reads the files."""

from __future__ import annotations

import os
import warnings
from typing import Any

import numpy as np
import PIL.Image

from dcinspect.core.errors import InputError
from dcinspect.core.scene.colors import color_bytes
from dcinspect.core.scene.recording import current
from dcinspect.core.scene.structs import Color, Numbers

(
    PIXELFORMAT_UNCOMPRESSED_GRAYSCALE,
    PIXELFORMAT_UNCOMPRESSED_GRAY_ALPHA,
    PIXELFORMAT_UNCOMPRESSED_R5G6B5,
    PIXELFORMAT_UNCOMPRESSED_R8G8B8,
    PIXELFORMAT_UNCOMPRESSED_R5G5B5A1,
    PIXELFORMAT_UNCOMPRESSED_R4G4B4A4,
    PIXELFORMAT_UNCOMPRESSED_R8G8B8A8,
) = range(1, 8)
_FORMAT_OF_MODE = {
    "L": PIXELFORMAT_UNCOMPRESSED_GRAYSCALE,
    "LA": PIXELFORMAT_UNCOMPRESSED_GRAY_ALPHA,
    "RGB": PIXELFORMAT_UNCOMPRESSED_R8G8B8,
    "RGBA": PIXELFORMAT_UNCOMPRESSED_R8G8B8A8,
}
_PACKED_BITS = {
    PIXELFORMAT_UNCOMPRESSED_R5G6B5: (5, 6, 5, 0),
    PIXELFORMAT_UNCOMPRESSED_R5G5B5A1: (5, 5, 5, 1),
    PIXELFORMAT_UNCOMPRESSED_R4G4B4A4: (4, 4, 4, 4),
}
_LOWEST_OPAQUE_ALPHA = 51
"""raylib's threshold for a 1-bit alpha."""
_LARGEST_SIDE = 8192


class Image:
    """`Image(array)` takes bytes shaped (height, width, 3 or 4). `pixels` is always RGBA, whatever the format."""

    def __init__(self, pixels: Any, format: int | None = None) -> None:
        pixels = np.asarray(pixels).astype(np.uint8)
        if pixels.ndim != 3 or pixels.shape[2] not in (3, 4):
            raise InputError(f"an Image takes an array shaped (height, width, 3 or 4), not {pixels.shape}")
        self.format = format or _FORMAT_OF_MODE["RGBA"[: pixels.shape[2]]]
        self.pixels = np.full((*pixels.shape[:2], 4), 255, np.uint8)
        self.pixels[..., : pixels.shape[2]] = pixels

    @property
    def width(self) -> int:
        return self.pixels.shape[1]

    @property
    def height(self) -> int:
        return self.pixels.shape[0]

    @property
    def data(self) -> bytes:
        """The bytes that raylib would hold in this format."""
        if self.format not in _PACKED_BITS:
            mode = next(mode for mode, format in _FORMAT_OF_MODE.items() if format == self.format)
            return PIL.Image.fromarray(self.pixels).convert(mode).tobytes()
        packed = np.zeros(self.pixels.shape[:2], "<u2")
        for channel, bits in zip(np.moveaxis(self.pixels, 2, 0), _PACKED_BITS[self.format], strict=True):
            levels = channel >= _LOWEST_OPAQUE_ALPHA if bits == 1 else np.rint(channel / 255 * (2**bits - 1))
            packed = packed << bits | levels.astype("<u2")
        return packed.tobytes()


def decode_image(source: Any, name: str | os.PathLike[str]) -> Image:
    """A picture from a path or a binary file, with the channels that raylib's loader would keep."""
    try:
        with warnings.catch_warnings(action="ignore"), PIL.Image.open(source) as picture:
            if max(picture.size) > _LARGEST_SIDE:
                raise InputError(f"it is {picture.width}x{picture.height}; the limit is {_LARGEST_SIDE} a side", name)
            is_gray = picture.mode in ("1", "L", "LA", "I", "I;16")
            mode = ("L" if is_gray else "RGB") + "A" * picture.has_transparency_data
            narrow = PIL.Image.fromarray((np.asarray(picture) >> 8).astype("u1")) if picture.mode[0] == "I" else picture
            return Image(narrow.convert("RGBA"), _FORMAT_OF_MODE[mode])
    except PIL.UnidentifiedImageError:
        raise InputError("it is no picture that Pillow can read", name) from None
    except (OSError, ValueError, SyntaxError, PIL.Image.DecompressionBombError) as error:
        raise InputError(f"cannot read it: {getattr(error, 'strerror', None) or error}", name) from None


def LoadImage(fileName: str | os.PathLike[str]) -> Image:
    return decode_image(fileName, os.fsdecode(fileName))


def UnloadImage(image: Image) -> None:
    """Python frees it."""


def _blend(start: Numbers, end: Numbers, amount: np.ndarray) -> Image:
    first, last = np.array(color_bytes(start)), np.array(color_bytes(end))
    return Image(first + (last - first) * np.clip(amount, 0, 1)[..., None])


def GenImageColor(width: int, height: int, color: Numbers) -> Image:
    return _blend(color, color, np.zeros((height, width)))


def GenImageChecked(width: int, height: int, checksX: int, checksY: int, col1: Numbers, col2: Numbers) -> Image:
    y, x = np.indices((height, width))
    return _blend(col1, col2, (x // checksX + y // checksY) % 2)


def GenImageGradientLinear(width: int, height: int, direction: float, start: Numbers, end: Numbers) -> Image:
    """`direction` is in degrees: 0 runs downwards and 90 to the right."""
    y, x = np.indices((height, width))
    right, down = np.sin(np.radians(direction)), np.cos(np.radians(direction))
    along = (x - width / 2) * right + (y - height / 2) * down
    return _blend(start, end, 0.5 + along / (abs(right) * width + abs(down) * height))


def GenImageGradientRadial(width: int, height: int, density: float, inner: Numbers, outer: Numbers) -> Image:
    y, x = np.indices((height, width))
    distance = np.hypot(x - width / 2, y - height / 2) / (min(width, height) / 2)
    return _blend(inner, outer, (distance - density) / max(1 - density, 1e-6))


def GenImageWhiteNoise(width: int, height: int, factor: float) -> Image:
    noise = np.random.default_rng(current().state.random.getrandbits(32)).random((height, width))
    return _blend((0, 0, 0), (255, 255, 255), noise < factor)


def ImageCopy(image: Image) -> Image:
    return Image(image.pixels, image.format)


def ImageFormat(image: Image, newFormat: int) -> None:
    if newFormat not in (*_FORMAT_OF_MODE.values(), *_PACKED_BITS):
        raise InputError(f"ImageFormat: {newFormat} is not one of the uncompressed 8- and 16-bit formats")
    image.format = newFormat


def ImageResize(image: Image, newWidth: int, newHeight: int) -> None:
    image.pixels = np.array(PIL.Image.fromarray(image.pixels).resize((newWidth, newHeight)))


def ImageResizeNN(image: Image, newWidth: int, newHeight: int) -> None:
    rows, columns = np.arange(newHeight) * image.height // newHeight, np.arange(newWidth) * image.width // newWidth
    image.pixels = image.pixels[np.ix_(rows, columns)]


def _area(rectangle: Numbers) -> tuple[slice, slice]:
    x, y, width, height = map(int, rectangle)
    return slice(max(y, 0), max(y + height, 0)), slice(max(x, 0), max(x + width, 0))


def ImageCrop(image: Image, crop: Numbers) -> None:
    image.pixels = image.pixels[_area(crop)].copy()


def ImageFlipVertical(image: Image) -> None:
    image.pixels = image.pixels[::-1].copy()


def ImageFlipHorizontal(image: Image) -> None:
    image.pixels = image.pixels[:, ::-1].copy()


def ImageDrawRectangle(dst: Image, posX: int, posY: int, width: int, height: int, color: Numbers) -> None:
    dst.pixels[_area((posX, posY, width, height))] = tuple(color_bytes(color))


def ImageDrawPixel(dst: Image, posX: int, posY: int, color: Numbers) -> None:
    ImageDrawRectangle(dst, posX, posY, 1, 1, color)


def ImageDrawCircle(dst: Image, centerX: int, centerY: int, radius: int, color: Numbers) -> None:
    y, x = np.indices(dst.pixels.shape[:2])
    dst.pixels[np.hypot(x - centerX, y - centerY) <= radius] = tuple(color_bytes(color))


def GetImageColor(image: Image, x: int, y: int) -> Color:
    return Color(*image.pixels[y, x].tolist())
