"""raylib's input, so that a game's loop runs unchanged. Nobody plays a scene: nothing is ever pressed or moved."""

from __future__ import annotations

import string

from dcinspect.core.scene.structs import Vector2

_DIGITS = "ZERO ONE TWO THREE FOUR FIVE SIX SEVEN EIGHT NINE"
_PAD_BUTTONS = """LEFT_FACE_UP LEFT_FACE_RIGHT LEFT_FACE_DOWN LEFT_FACE_LEFT RIGHT_FACE_UP RIGHT_FACE_RIGHT
    RIGHT_FACE_DOWN RIGHT_FACE_LEFT LEFT_TRIGGER_1 LEFT_TRIGGER_2 RIGHT_TRIGGER_1 RIGHT_TRIGGER_2 MIDDLE_LEFT MIDDLE
    MIDDLE_RIGHT"""
CODES = {
    prefix + name: code
    for prefix, names, first in (
        ("KEY_", "SPACE", 32),
        ("KEY_", _DIGITS, ord("0")),
        ("KEY_", " ".join(string.ascii_uppercase), ord("A")),
        ("KEY_", "ESCAPE ENTER TAB BACKSPACE INSERT DELETE RIGHT LEFT DOWN UP", 256),
        ("MOUSE_BUTTON_", "LEFT RIGHT MIDDLE", 0),
        ("GAMEPAD_BUTTON_", _PAD_BUTTONS, 1),
        ("GAMEPAD_AXIS_", "LEFT_X LEFT_Y RIGHT_X RIGHT_Y", 0),
    )
    for code, name in enumerate(names.split(), first)
}


def _never(*which: int) -> bool:
    return False


IsKeyDown = IsKeyPressed = IsKeyReleased = IsMouseButtonDown = IsMouseButtonPressed = IsMouseButtonReleased = _never
IsGamepadAvailable = IsGamepadButtonDown = IsGamepadButtonPressed = IsGamepadButtonReleased = _never


def GetGamepadAxisMovement(gamepad: int, axis: int) -> float:
    return 0.0


def GetMousePosition() -> Vector2:
    return Vector2()


def GetMouseWheelMove() -> float:
    return 0.0
