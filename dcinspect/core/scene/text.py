"""raylib's text functions: one textured quad for each visible character. Fonts are not loaded from files."""

from __future__ import annotations

from typing import Any

from dcinspect.core.errors import InputError
from dcinspect.core.scene.colors import LIME
from dcinspect.core.scene.font import DEFAULT_SIZE, Font
from dcinspect.core.scene.recording import current, emit, helper
from dcinspect.core.scene.sprites import DrawTexturePro, place
from dcinspect.core.scene.structs import Numbers, Rectangle, Vector2

Text = str | bytes


def GetFontDefault() -> Font:
    font = current().state.font
    if font is None:
        raise InputError("text needs a window: call InitWindow first")
    return font


def SetTextLineSpacing(spacing: int) -> None:
    current().state.line_spacing = spacing


def TextFormat(text: str, *values: Any) -> str:
    return text % values


def _lines(text: Text) -> list[str]:
    return (text.decode(errors="replace") if isinstance(text, bytes) else str(text)).split("\n")


def _glyph(font: Font, character: str) -> Rectangle:
    return font.recs.get(character) or font.recs["?"]


@helper
def DrawTextCodepoint(font: Font, codepoint: int, position: Numbers, fontSize: float, tint: Numbers) -> None:
    source, scale = _glyph(font, chr(codepoint)), fontSize / font.baseSize
    DrawTexturePro(font.texture, source, (*position, source.width * scale, source.height * scale), (0, 0), 0, tint)


@helper
def DrawTextEx(font: Font, text: Text, position: Numbers, fontSize: float, spacing: float, tint: Numbers) -> None:
    left, y = position
    for line in _lines(text):
        x = left
        for character in line:
            if character not in " \t":
                DrawTextCodepoint(font, ord(character), (x, y), fontSize, tint)
            x += _glyph(font, character).width * fontSize / font.baseSize + spacing
        y += fontSize + current().state.line_spacing


def _size_and_spacing(font_size: int) -> tuple[int, int]:
    size = max(int(font_size), DEFAULT_SIZE)
    return size, size // DEFAULT_SIZE


@helper
def DrawText(text: Text, posX: int, posY: int, fontSize: int, color: Numbers) -> None:
    DrawTextEx(GetFontDefault(), text, (int(posX), int(posY)), *_size_and_spacing(fontSize), color)


@helper
def DrawTextPro(
    font: Font,
    text: Text,
    position: Numbers,
    origin: Numbers,
    rotation: float,
    fontSize: float,
    spacing: float,
    tint: Numbers,
) -> None:
    place(position, origin, rotation)
    DrawTextEx(font, text, (0, 0), fontSize, spacing, tint)
    emit("rlPopMatrix")


@helper
def DrawFPS(posX: int, posY: int) -> None:
    """Shows the target rate: a scene is not timed."""
    DrawText(f"{current().state.fps:2} FPS", posX, posY, 20, LIME)


def MeasureTextEx(font: Font, text: Text, fontSize: float, spacing: float) -> Vector2:
    if not text:
        return Vector2()
    lines = _lines(text)
    widest = max(sum(_glyph(font, character).width for character in line) for line in lines)
    gaps = (max(map(len, lines)) - 1) * spacing
    height = len(lines) * fontSize + (len(lines) - 1) * current().state.line_spacing
    return Vector2(widest * fontSize / font.baseSize + gaps, height)


def MeasureText(text: Text, fontSize: int) -> int:
    return int(MeasureTextEx(GetFontDefault(), text, *_size_and_spacing(fontSize)).x)
