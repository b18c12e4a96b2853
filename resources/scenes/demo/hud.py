"""What is drawn over the race: text, the speedometer, the map and the results."""

import math

from raylib import *

INK = (28, 20, 48, 255)
PANEL = Fade(INK, 0.6)
_PLACES = ("1st", "2nd", "3rd", "4th")
_DIAL, _DIAL_START, _DIAL_SWEEP = Vector2(566, 408), 135, 270
_TOP_SPEED = 160
_TIME_AT_START = 83.2


def shadowed(text, x, y, size, color):
    DrawText(text, x + max(size // 15, 1), y + max(size // 15, 1), size, INK)
    DrawText(text, x, y, size, color)


def clock(seconds):
    minutes, seconds = divmod(_TIME_AT_START + seconds, 60)
    return f"{minutes:.0f}:{seconds:05.2f}"


def on_dial(share, radius):
    angle = math.radians(_DIAL_START + _DIAL_SWEEP * share)
    return _DIAL + Vector2(math.cos(angle), math.sin(angle)) * radius


def draw_speedometer(speed):
    share = speed / _TOP_SPEED
    DrawCircleV(_DIAL, 56, PANEL)
    DrawRing(_DIAL, 47, 53, _DIAL_START, _DIAL_START + _DIAL_SWEEP * share, 24, ColorLerp(GOLD, RED, share**3))
    shadowed(f"{speed:.0f}", _DIAL.x - MeasureText(f"{speed:.0f}", 20) / 2, _DIAL.y + 18, 20, WHITE)
    DrawText("km/h", _DIAL.x - 11, _DIAL.y + 39, 10, LIGHTGRAY)
    DrawLineEx(on_dial(share, -8), on_dial(share, 42), 4, RED)
    for tick in range(9):
        DrawLineV(on_dial(tick / 8, 36), on_dial(tick / 8, 44), WHITE)
    DrawCircleSector(_DIAL, 5, 0, 360, 12, WHITE)


def draw_map(target):
    """The middle of the first pass's picture, at half its size."""
    DrawRectangle(14, 334, 132, 132, INK)
    DrawTexturePro(target, (192, 112, 256, 256), (16, 336, 128, 128), (0, 0), 0, WHITE)
    DrawRectangle(16, 450, 128, 14, PANEL)
    DrawText("MAPLE LAKE", 50, 452, 10, WHITE)


def draw_race(order, player, speed, target):
    DrawRectangleRounded((8, 10, 104, 130), 0.15, 4, PANEL)
    shadowed("LAP 3/3", 16, 19, 20, GOLD)
    shadowed(clock(GetTime()), 16, 43, 20, WHITE)
    place = _PLACES[order.index(player)]
    shadowed(place[0], 548, 8, 70, GOLD)
    shadowed(place[1:], 590, 16, 30, GOLD)
    for row, kart in enumerate(order):
        DrawRectangle(16, 72 + 15 * row, 9, 9, kart.paint)
        shadowed(f"{row + 1} {kart.name}", 30, 72 + 15 * row, 10, GOLD if kart is player else WHITE)
    draw_map(target)
    draw_speedometer(speed)


def draw_results(order, finish_times, shown):
    """`shown` goes from 0 to 1 as the board slides in."""
    top = 480 - 330 * (1 - (1 - shown) ** 3)
    shadowed("FINISH!", 320 - MeasureText("FINISH!", 70) / 2, 60, 70, GOLD)
    DrawRectangleRounded((160, top, 320, 140), 0.15, 6, Fade(INK, 0.8))
    for row, kart in enumerate(order):
        DrawRectangle(180, top + 18 + 30 * row, 14, 14, kart.paint)
        DrawText(f"{_PLACES[row]}  {kart.name}", 206, top + 16 + 30 * row, 20, WHITE if row else GOLD)
        DrawText(clock(finish_times[row]), 388, top + 16 + 30 * row, 20, WHITE if row else GOLD)
