"""raymath's Matrix functions. `MatrixMultiply(a, b)` applies `a` first, as raylib's does."""

from __future__ import annotations

import math

import numpy as np

from dcinspect.core.scene.raymath.scalars import counted, fork_inverse_root, fork_sincos
from dcinspect.core.scene.raymath.vectors import Vector3CrossProduct, dot, rotated, unit
from dcinspect.core.scene.structs import Matrix, Numbers, Vector3

_X, _Y, _Z = range(3)


def MatrixIdentity() -> Matrix:
    return Matrix(np.eye(4))


def MatrixToFloat(mat: Matrix) -> list[float]:
    """The 16 floats that rlMultMatrixf and glLoadMatrixf take."""
    return mat.rows.T.ravel().tolist()


def MatrixTranspose(mat: Matrix) -> Matrix:
    return Matrix(mat.rows.T)


def MatrixDeterminant(mat: Matrix) -> float:
    return float(np.linalg.det(mat.rows))


def MatrixTranslate(x: float, y: float, z: float) -> Matrix:
    return Matrix((1, 0, 0, x), (0, 1, 0, y), (0, 0, 1, z), (0, 0, 0, 1))


def MatrixScale(x: float, y: float, z: float) -> Matrix:
    return Matrix(np.diag((x, y, z, 1)))


@counted
def MatrixMultiply(left: Matrix, right: Matrix) -> Matrix:
    return Matrix(right.rows @ left.rows)


@counted
def MatrixInvert(mat: Matrix) -> Matrix:
    """SH4ZAM divides by the determinant through `fsrra` of its square. A singular matrix gives NaN."""
    determinant = MatrixDeterminant(mat)
    if not determinant:
        return Matrix(np.full(16, math.nan))
    return Matrix(np.linalg.inv(mat.rows) * (abs(determinant) * fork_inverse_root(determinant * determinant)))


def _about(axis: int, sine: float, cosine: float) -> np.ndarray:
    first, second = (axis + 1) % 3, (axis + 2) % 3
    rows = np.eye(4)
    rows[first, first] = rows[second, second] = cosine
    rows[second, first], rows[first, second] = sine, -sine
    return rows


@counted
def MatrixRotateX(angle: float) -> Matrix:
    return Matrix(_about(_X, *fork_sincos(angle)))


@counted
def MatrixRotateY(angle: float) -> Matrix:
    return Matrix(_about(_Y, *fork_sincos(angle)))


@counted
def MatrixRotateZ(angle: float) -> Matrix:
    return Matrix(_about(_Z, *fork_sincos(angle)))


def _about_each(angles: Numbers) -> list[np.ndarray]:
    return [_about(axis, math.sin(angle), math.cos(angle)) for axis, angle in enumerate(angles)]


@counted
def MatrixRotateXYZ(angle: Numbers) -> Matrix:
    x, y, z = _about_each(angle)
    return Matrix(x @ y @ z)


@counted
def MatrixRotateZYX(angle: Numbers) -> Matrix:
    x, y, z = _about_each(angle)
    return Matrix(z @ y @ x)


@counted
def MatrixRotate(axis: Numbers, angle: float) -> Matrix:
    rows = np.eye(4)
    for column, basis in enumerate(((1, 0, 0), (0, 1, 0), (0, 0, 1))):
        rows[:3, column] = tuple(rotated(basis, axis, angle))
    return Matrix(rows)


def MatrixLookAt(eye: Numbers, target: Numbers, up: Numbers) -> Matrix:
    back = unit(Vector3(*eye) - target)
    right = unit(Vector3CrossProduct(up, back))
    axes = (right, Vector3CrossProduct(back, right), back)
    return Matrix(*((*axis, -dot(axis, eye)) for axis in axes), (0, 0, 0, 1))


def MatrixFrustum(left: float, right: float, bottom: float, top: float, near: float, far: float) -> Matrix:
    width, height, depth = right - left, top - bottom, far - near
    return Matrix(
        (2 * near / width, 0, (right + left) / width, 0),
        (0, 2 * near / height, (top + bottom) / height, 0),
        (0, 0, -(far + near) / depth, -2 * far * near / depth),
        (0, 0, -1, 0),
    )


@counted
def MatrixPerspective(fovY: float, aspect: float, near: float, far: float) -> Matrix:
    top = near * math.tan(fovY / 2)
    return MatrixFrustum(-top * aspect, top * aspect, -top, top, near, far)


def MatrixOrtho(left: float, right: float, bottom: float, top: float, near: float, far: float) -> Matrix:
    width, height, depth = right - left, top - bottom, far - near
    return Matrix(
        (2 / width, 0, 0, -(right + left) / width),
        (0, 2 / height, 0, -(top + bottom) / height),
        (0, 0, -2 / depth, -(far + near) / depth),
        (0, 0, 0, 1),
    )
