"""raylib's palette and colour functions. None of them makes a call."""

from __future__ import annotations

import colorsys

from dcinspect.core.scene.structs import Color, Numbers, Vector3

LIGHTGRAY = Color(200, 200, 200)
GRAY = Color(130, 130, 130)
DARKGRAY = Color(80, 80, 80)
YELLOW = Color(253, 249, 0)
GOLD = Color(255, 203, 0)
ORANGE = Color(255, 161, 0)
PINK = Color(255, 109, 194)
RED = Color(230, 41, 55)
MAROON = Color(190, 33, 55)
GREEN = Color(0, 228, 48)
LIME = Color(0, 158, 47)
DARKGREEN = Color(0, 117, 44)
SKYBLUE = Color(102, 191, 255)
BLUE = Color(0, 121, 241)
DARKBLUE = Color(0, 82, 172)
PURPLE = Color(200, 122, 255)
VIOLET = Color(135, 60, 190)
DARKPURPLE = Color(112, 31, 126)
BEIGE = Color(211, 176, 131)
BROWN = Color(127, 106, 79)
DARKBROWN = Color(76, 63, 47)
WHITE = Color(255, 255, 255)
BLACK = Color(0, 0, 0)
BLANK = Color(0, 0, 0, 0)
MAGENTA = Color(255, 0, 255)
RAYWHITE = Color(245, 245, 245)


def color_bytes(color: Numbers) -> Color:
    """Three or four numbers as the bytes that C would store: truncated, and opaque without an alpha."""
    return Color(*[int(channel) & 0xFF for channel in color])


def ColorAlpha(color: Numbers, alpha: float) -> Color:
    red, green, blue, _ = color_bytes(color)
    return Color(red, green, blue, int(255 * min(max(alpha, 0), 1)))


Fade = ColorAlpha


def ColorTint(color: Numbers, tint: Numbers) -> Color:
    return Color(*(a * b // 255 for a, b in zip(color_bytes(color), color_bytes(tint), strict=True)))


def ColorLerp(color1: Numbers, color2: Numbers, factor: float) -> Color:
    share = min(max(factor, 0), 1)
    return color_bytes(a + (b - a) * share for a, b in zip(color_bytes(color1), color_bytes(color2), strict=True))


def ColorBrightness(color: Numbers, factor: float) -> Color:
    """Towards black for a factor down to -1, and towards white up to 1."""
    limit = 255 if factor > 0 else 0
    return ColorLerp(color, (limit, limit, limit, color_bytes(color).a), abs(factor))


def ColorFromHSV(hue: float, saturation: float, value: float) -> Color:
    return color_bytes(255 * channel for channel in colorsys.hsv_to_rgb(hue / 360 % 1, saturation, value))


def ColorToHSV(color: Numbers) -> Vector3:
    red, green, blue, _ = color_bytes(color)
    hue, saturation, value = colorsys.rgb_to_hsv(red / 255, green / 255, blue / 255)
    return Vector3(360 * hue, saturation, value)


def ColorFromNormalized(normalized: Numbers) -> Color:
    return color_bytes(255 * channel for channel in normalized)


def GetColor(hexValue: int) -> Color:
    """From 0xRRGGBBAA."""
    return Color(*hexValue.to_bytes(4, "big"))
