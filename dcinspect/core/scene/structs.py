"""raylib's small structs. Wherever a helper takes a vector, a colour or a rectangle, a tuple does too."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

Numbers = Iterable[float]
"""A vector, colour or rectangle, as its struct or as any sequence of its fields."""
CAMERA_PERSPECTIVE, CAMERA_ORTHOGRAPHIC = range(2)


class _Fields:
    """Unpacks and indexes like a tuple of its fields."""

    def __iter__(self) -> Iterator[Any]:
        return iter(self.__dict__.values())

    def __len__(self) -> int:
        return len(vars(self))

    def __getitem__(self, index: int) -> Any:
        return tuple(self)[index]


class _Vector(_Fields):
    """The operators that raymath has in C++."""

    def __add__(self, other: Numbers) -> Self:
        return type(self)(*map(operator.add, self, other))

    def __sub__(self, other: Numbers) -> Self:
        return type(self)(*map(operator.sub, self, other))

    def __mul__(self, factor: float) -> Self:
        return type(self)(*[a * factor for a in self])

    __rmul__ = __mul__

    def __truediv__(self, divisor: float) -> Self:
        return self * (1 / divisor)

    def __neg__(self) -> Self:
        return self * -1


@dataclass
class Vector2(_Vector):
    x: float = 0.0
    y: float = 0.0


@dataclass
class Vector3(_Vector):
    x: float = 0.0
    y: float = 0.0
    z: float = 0.0


@dataclass
class Vector4(_Vector):
    x: float = 0.0
    y: float = 0.0
    z: float = 0.0
    w: float = 0.0


Quaternion = Vector4


@dataclass
class Color(_Fields):
    r: int = 0
    g: int = 0
    b: int = 0
    a: int = 255


@dataclass
class Rectangle(_Fields):
    x: float = 0.0
    y: float = 0.0
    width: float = 0.0
    height: float = 0.0


class Matrix:
    """Made from 16 numbers row by row, as in C. `m0` to `m15` count down the columns."""

    __slots__ = ("rows",)

    def __init__(self, *elements: Any) -> None:
        self.rows = np.array(elements or [0] * 16, np.float64).reshape(4, 4)

    def __repr__(self) -> str:
        return f"Matrix({', '.join(f'{element:g}' for element in self.rows.flat)})"


def _element(row: int, column: int) -> property:
    return property(
        lambda matrix: float(matrix.rows[row, column]),
        lambda matrix, value: matrix.rows.__setitem__((row, column), value),
    )


for _index in range(16):
    setattr(Matrix, f"m{_index}", _element(_index % 4, _index // 4))


@dataclass
class Camera3D:
    position: Vector3 = field(default_factory=Vector3)
    target: Vector3 = field(default_factory=Vector3)
    up: Vector3 = field(default_factory=lambda: Vector3(0, 1, 0))
    fovy: float = 45.0
    projection: int = CAMERA_PERSPECTIVE

    def __post_init__(self) -> None:
        self.position, self.target, self.up = Vector3(*self.position), Vector3(*self.target), Vector3(*self.up)


Camera = Camera3D


@dataclass
class Camera2D:
    offset: Vector2 = field(default_factory=Vector2)
    target: Vector2 = field(default_factory=Vector2)
    rotation: float = 0.0
    zoom: float = 1.0

    def __post_init__(self) -> None:
        self.offset, self.target = Vector2(*self.offset), Vector2(*self.target)


@dataclass
class BoundingBox(_Fields):
    min: Vector3
    max: Vector3


@dataclass
class Ray(_Fields):
    position: Vector3
    direction: Vector3


@dataclass
class Texture2D:
    id: int = 0
    width: int = 0
    height: int = 0
    mipmaps: int = 1
    format: int = 0


Texture = Texture2D
