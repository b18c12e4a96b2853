"""raymath's Vector2 and Vector3 functions. Those that the SH4ZAM plan has no use for are not counted."""

from __future__ import annotations

import math
import operator
from typing import TypeVar

from dcinspect.core.scene.raymath.scalars import counted, fork_inverse_root
from dcinspect.core.scene.structs import Matrix, Numbers, Vector2, Vector3, Vector4

Vector = TypeVar("Vector", Vector2, Vector3, Vector4)


def dot(first: Numbers, second: Numbers) -> float:
    return sum(map(operator.mul, first, second))


def unit(vector: Vector) -> Vector:
    """Exactly normalised, whatever the switch. A zero vector stays zero."""
    return vector / (math.hypot(*vector) or 1)


def fork_unit(vector: Vector) -> Vector:
    """Normalised through `fsrra` with `sh4zam`."""
    return vector * fork_inverse_root(dot(vector, vector) or 1)


def Vector2Zero() -> Vector2:
    return Vector2()


def Vector2One() -> Vector2:
    return Vector2(1, 1)


def Vector2Add(v1: Numbers, v2: Numbers) -> Vector2:
    return Vector2(*v1) + v2


def Vector2Subtract(v1: Numbers, v2: Numbers) -> Vector2:
    return Vector2(*v1) - v2


def Vector2Scale(v: Numbers, scale: float) -> Vector2:
    return Vector2(*v) * scale


def Vector2Negate(v: Numbers) -> Vector2:
    return -Vector2(*v)


def Vector2Multiply(v1: Numbers, v2: Numbers) -> Vector2:
    return Vector2(*(a * b for a, b in zip(v1, v2, strict=True)))


def Vector2Lerp(v1: Numbers, v2: Numbers, amount: float) -> Vector2:
    return (Vector2(*v2) - v1) * amount + v1


def Vector2Normalize(v: Numbers) -> Vector2:
    return unit(Vector2(*v))


@counted
def Vector2Angle(v1: Numbers, v2: Numbers) -> float:
    (x1, y1), (x2, y2) = v1, v2
    return math.atan2(x1 * y2 - y1 * x2, x1 * x2 + y1 * y2)


@counted
def Vector2Rotate(v: Numbers, angle: float) -> Vector2:
    turned = complex(*v) * complex(math.cos(angle), math.sin(angle))
    return Vector2(turned.real, turned.imag)


def Vector2Transform(v: Numbers, mat: Matrix) -> Vector2:
    return Vector2(*(mat.rows[:2] @ (*v, 0, 1)).tolist())


def Vector3Zero() -> Vector3:
    return Vector3()


def Vector3One() -> Vector3:
    return Vector3(1, 1, 1)


def Vector3Add(v1: Numbers, v2: Numbers) -> Vector3:
    return Vector3(*v1) + v2


def Vector3Subtract(v1: Numbers, v2: Numbers) -> Vector3:
    return Vector3(*v1) - v2


def Vector3Scale(v: Numbers, scalar: float) -> Vector3:
    return Vector3(*v) * scalar


def Vector3Negate(v: Numbers) -> Vector3:
    return -Vector3(*v)


def Vector3Multiply(v1: Numbers, v2: Numbers) -> Vector3:
    return Vector3(*(a * b for a, b in zip(v1, v2, strict=True)))


def Vector3Min(v1: Numbers, v2: Numbers) -> Vector3:
    return Vector3(*map(min, v1, v2))


def Vector3Max(v1: Numbers, v2: Numbers) -> Vector3:
    return Vector3(*map(max, v1, v2))


def Vector3Lerp(v1: Numbers, v2: Numbers, amount: float) -> Vector3:
    return (Vector3(*v2) - v1) * amount + v1


def Vector3CrossProduct(v1: Numbers, v2: Numbers) -> Vector3:
    (x1, y1, z1), (x2, y2, z2) = v1, v2
    return Vector3(y1 * z2 - z1 * y2, z1 * x2 - x1 * z2, x1 * y2 - y1 * x2)


def Vector3Perpendicular(v: Numbers) -> Vector3:
    """The cross product with the axis that `v` is least along."""
    sizes = [abs(part) for part in v]
    return Vector3CrossProduct(v, [float(axis == sizes.index(min(sizes))) for axis in range(3)])


def Vector3Reflect(v: Numbers, normal: Numbers) -> Vector3:
    return Vector3(*normal) * (-2 * dot(v, normal)) + v


@counted
def Vector3Normalize(v: Numbers) -> Vector3:
    return fork_unit(Vector3(*v))


@counted
def Vector3Transform(v: Numbers, mat: Matrix) -> Vector3:
    return Vector3(*(mat.rows[:3] @ (*v, 1)).tolist())


@counted
def Vector3Angle(v1: Numbers, v2: Numbers) -> float:
    return math.atan2(math.hypot(*Vector3CrossProduct(v1, v2)), dot(v1, v2))


def rotated(v: Numbers, axis: Numbers, angle: float) -> Vector3:
    """Rodrigues' formula."""
    direction = unit(Vector3(*axis))
    across = Vector3CrossProduct(direction, v)
    return across * math.sin(angle) + Vector3CrossProduct(direction, across) * (1 - math.cos(angle)) + v


@counted
def Vector3RotateByAxisAngle(v: Numbers, axis: Numbers, angle: float) -> Vector3:
    return rotated(v, axis, angle)


def Vector3RotateByQuaternion(v: Numbers, q: Numbers) -> Vector3:
    *axis, w = q
    along = Vector3(*axis) * (2 * dot(axis, v))
    return along + Vector3(*v) * (w * w - dot(axis, axis)) + Vector3CrossProduct(axis, v) * (2 * w)


def Vector3Length(v: Numbers) -> float:
    return math.hypot(*v)


def Vector3LengthSqr(v: Numbers) -> float:
    return dot(v, v)


def Vector3Distance(v1: Numbers, v2: Numbers) -> float:
    return math.dist(tuple(v1), tuple(v2))


Vector2Length, Vector2LengthSqr, Vector2Distance = Vector3Length, Vector3LengthSqr, Vector3Distance
Vector2DotProduct = Vector3DotProduct = dot
