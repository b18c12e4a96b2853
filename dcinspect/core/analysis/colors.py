"""Colours that pictures and panes share. Colour-blind users can tell those of each set apart."""

from __future__ import annotations

import numpy as np

LIST_COLORS = {"OP": "#4477dd", "PT": "#ddaa33", "TR": "#cc5577"}
"""Paul Tol's."""
FAULT_COLOR = "#c62828"
SELECTION_COLOR = "#ffe94a"
"""Drawn over pictures, so it is the same in both themes."""
_DIMMING = 130
RAMP = ("#30307a", "#2c728e", "#28ae80", "#addc30", "#fff3a0")
"""From little to much. It gets lighter all the way."""


def rgb(color: str) -> np.ndarray:
    return np.frombuffer(bytes.fromhex(color[1:]), np.uint8)


def hex_color(channels: np.ndarray) -> str:
    return f"#{channels[:3].astype(np.uint8).tobytes().hex()}"


def ramp(values: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """The RGB bytes of values on RAMP, along which the ascending `stops` are evenly spaced."""
    places = np.interp(values, stops, np.linspace(0, 1, len(stops)))
    knots, channels = np.linspace(0, 1, len(RAMP)), np.array([rgb(color) for color in RAMP]).T
    return np.stack([np.interp(places, knots, each) for each in channels], axis=-1).round().astype(np.uint8)


def distinct(numbers: np.ndarray) -> np.ndarray:
    """RGB bytes for each number, far in hue and lightness from those of its neighbours."""
    turns = numbers[:, None] * 0.381966 + np.array([0, 1 / 3, 2 / 3])
    return (135 + 22 * (numbers[:, None] % 3 - 1) + 90 * np.cos(2 * np.pi * turns)).astype(np.uint8)


def spotlight(mask: np.ndarray) -> np.ndarray:
    """RGBA to lay over a picture. It dims all but a mask, and outlines that from outside so its pixels stay true."""
    padded = np.pad(mask, 1)
    across = padded[:, :-2] | padded[:, 1:-1] | padded[:, 2:]
    near = across[:-2] | across[1:-1] | across[2:]
    inks = np.array([(0, 0, 0, _DIMMING), (*rgb(SELECTION_COLOR), 255), (0, 0, 0, 0)], np.uint8)
    return inks.take(near.astype(np.uint8) + mask, axis=0)
