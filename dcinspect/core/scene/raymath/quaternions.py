"""raymath's Quaternion functions. A quaternion is (x, y, z, w)."""

from __future__ import annotations

import math

from dcinspect.core.scene.raymath.scalars import counted
from dcinspect.core.scene.raymath.vectors import Vector3CrossProduct, dot, fork_unit, unit
from dcinspect.core.scene.structs import Matrix, Numbers, Quaternion, Vector3

_NEARLY_PARALLEL = 0.95


def QuaternionIdentity() -> Quaternion:
    return Quaternion(0, 0, 0, 1)


def QuaternionLength(q: Numbers) -> float:
    return math.hypot(*q)


@counted
def QuaternionNormalize(q: Numbers) -> Quaternion:
    return fork_unit(Quaternion(*q))


def QuaternionInvert(q: Numbers) -> Quaternion:
    x, y, z, w = q
    return Quaternion(-x, -y, -z, w) / (dot(q, q) or 1)


def QuaternionMultiply(q1: Numbers, q2: Numbers) -> Quaternion:
    (*first, w1), (*second, w2) = q1, q2
    x, y, z = Vector3(*first) * w2 + Vector3(*second) * w1 + Vector3CrossProduct(first, second)
    return Quaternion(x, y, z, w1 * w2 - dot(first, second))


def QuaternionLerp(q1: Numbers, q2: Numbers, amount: float) -> Quaternion:
    return (Quaternion(*q2) - q1) * amount + q1


def QuaternionNlerp(q1: Numbers, q2: Numbers, amount: float) -> Quaternion:
    return unit(QuaternionLerp(q1, q2, amount))


@counted
def QuaternionSlerp(q1: Numbers, q2: Numbers, amount: float) -> Quaternion:
    """Along the shorter arc. Nearly equal rotations are blended linearly, as raymath does."""
    start, end = Quaternion(*q1), Quaternion(*q2) * math.copysign(1, dot(q1, q2))
    if dot(start, end) > _NEARLY_PARALLEL:
        return QuaternionNlerp(start, end, amount)
    arc = math.acos(dot(start, end))
    return (start * math.sin((1 - amount) * arc) + end * math.sin(amount * arc)) / math.sin(arc)


def _about(axis: Numbers, angle: float) -> Quaternion:
    if not any(axis):
        return QuaternionIdentity()
    x, y, z = unit(Vector3(*axis)) * math.sin(angle / 2)
    return Quaternion(x, y, z, math.cos(angle / 2))


@counted
def QuaternionFromAxisAngle(axis: Numbers, angle: float) -> Quaternion:
    return _about(axis, angle)


@counted
def QuaternionFromEuler(pitch: float, yaw: float, roll: float) -> Quaternion:
    pitched_and_yawed = QuaternionMultiply(_about((0, 1, 0), yaw), _about((1, 0, 0), pitch))
    return QuaternionMultiply(_about((0, 0, 1), roll), pitched_and_yawed)


def QuaternionToMatrix(q: Numbers) -> Matrix:
    x, y, z, w = q
    return Matrix(
        (1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y), 0),
        (2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x), 0),
        (2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y), 0),
        (0, 0, 0, 1),
    )
