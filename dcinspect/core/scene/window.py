"""raylib's core module: the window, frames, time, cameras and the scissor.

Time advances by one frame at each swap, and random numbers are seeded.
"""

from __future__ import annotations

import math

from dcinspect.core import gl
from dcinspect.core.errors import InputError
from dcinspect.core.scene.colors import color_bytes
from dcinspect.core.scene.font import load_default_font
from dcinspect.core.scene.raymath import matrices
from dcinspect.core.scene.raymath.vectors import Vector2Transform, Vector3Transform
from dcinspect.core.scene.recording import current, emit, helper
from dcinspect.core.scene.structs import CAMERA_PERSPECTIVE, Camera2D, Camera3D, Matrix, Numbers, Vector2, Vector3
from dcinspect.core.trace.builder import MAX_FRAMES

BLEND_ALPHA, BLEND_ADDITIVE, BLEND_MULTIPLIED = range(3)
CAMERA_CUSTOM, CAMERA_FREE, CAMERA_ORBITAL, CAMERA_FIRST_PERSON, CAMERA_THIRD_PERSON = range(5)
_ORBIT_RADIANS_A_SECOND = 0.5
_STARTING_STATE: tuple[tuple[str, tuple[float, ...]], ...] = (
    ("glKosInit", ()),
    ("glDepthFunc", (gl.LEQUAL,)),
    ("glDisable", (gl.DEPTH_TEST,)),
    ("glBlendFunc", (gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA)),
    ("glEnable", (gl.BLEND,)),
    ("glCullFace", (gl.BACK,)),
    ("glFrontFace", (gl.CCW,)),
    ("glEnable", (gl.CULL_FACE,)),
    ("glHint", (gl.PERSPECTIVE_CORRECTION_HINT, gl.NICEST)),
    ("glShadeModel", (gl.SMOOTH,)),
    ("glClearColor", (0, 0, 0, 1)),
    ("glClearDepth", (1,)),
    ("glClear", (gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT,)),
)


@helper
def InitWindow(width: int = 640, height: int = 480, title: str = "") -> None:
    state = current().state
    state.width, state.height = width, height
    for name, values in _STARTING_STATE:
        emit(name, *values)
    emit("rlViewport", 0, 0, width, height)
    emit("rlMatrixMode", gl.PROJECTION)
    emit("rlLoadIdentity")
    emit("rlOrtho", 0, width, height, 0, -1, 1)
    emit("rlMatrixMode", gl.MODELVIEW)
    emit("rlLoadIdentity")
    load_default_font()


def CloseWindow() -> None:
    """Makes no call: what a program frees after its last frame changes no frame."""


def SetFrameCount(frames: int) -> None:
    """How many frames the scene runs for, in place of the user who would close the window. raylib lacks it."""
    if not 1 <= frames <= MAX_FRAMES:
        raise InputError(f"SetFrameCount takes 1 to {MAX_FRAMES:,} frames, not {frames}")
    recording = current()
    recording.close_after = recording.stop_after = int(frames)


def WindowShouldClose() -> bool:
    return GetFrameNumber() >= current().close_after


def GetFrameNumber() -> int:
    """The frame being drawn, from 0. raylib lacks it."""
    return current().builder.frame_count


def GetScreenWidth() -> int:
    return current().state.width


def GetScreenHeight() -> int:
    return current().state.height


def SetTargetFPS(fps: int) -> None:
    current().state.fps = fps if fps > 0 else 60


def GetFPS() -> int:
    return current().state.fps


def GetFrameTime() -> float:
    return 1 / GetFPS()


def GetTime() -> float:
    return GetFrameNumber() / GetFPS()


def SetRandomSeed(seed: int) -> None:
    current().state.random.seed(seed)


def GetRandomValue(low: int, high: int) -> int:
    return current().state.random.randint(*sorted((int(low), int(high))))


def _load_modelview(matrix: Matrix) -> None:
    emit("rlLoadIdentity")
    emit("rlMultMatrixf", matrices.MatrixToFloat(matrix))
    current().state.zoom = float(matrix.rows[0, 0])


@helper
def BeginDrawing() -> None:
    if current().state.font is None:
        raise InputError("BeginDrawing needs a window: call InitWindow first")
    _load_modelview(matrices.MatrixIdentity())


@helper
def EndDrawing() -> None:
    emit("rlDrawRenderBatchActive")
    current().end_frame()


@helper
def ClearBackground(color: Numbers) -> None:
    emit("rlClearColor", *color_bytes(color))
    emit("rlClearScreenBuffers")


def GetCameraMatrix(camera: Camera3D) -> Matrix:
    return matrices.MatrixLookAt(camera.position, camera.target, camera.up)


def GetCameraMatrix2D(camera: Camera2D) -> Matrix:
    (target_x, target_y), (offset_x, offset_y) = camera.target, camera.offset
    turn = matrices.MatrixRotate((0, 0, 1), math.radians(camera.rotation))
    view = matrices.MatrixMultiply(matrices.MatrixScale(camera.zoom, camera.zoom, 1), turn)
    view = matrices.MatrixMultiply(matrices.MatrixTranslate(-target_x, -target_y, 0), view)
    return matrices.MatrixMultiply(view, matrices.MatrixTranslate(offset_x, offset_y, 0))


@helper
def BeginMode2D(camera: Camera2D) -> None:
    emit("rlDrawRenderBatchActive")
    _load_modelview(GetCameraMatrix2D(camera))


@helper
def EndMode2D() -> None:
    emit("rlDrawRenderBatchActive")
    _load_modelview(matrices.MatrixIdentity())


def _view_volume(camera: Camera3D) -> tuple[float, ...]:
    """Left, right, bottom, top, near and far."""
    near, far = current().state.clip_planes
    in_perspective = camera.projection == CAMERA_PERSPECTIVE
    top = near * math.tan(math.radians(camera.fovy) / 2) if in_perspective else camera.fovy / 2
    right = top * GetScreenWidth() / GetScreenHeight()
    return -right, right, -top, top, near, far


@helper
def BeginMode3D(camera: Camera3D) -> None:
    emit("rlDrawRenderBatchActive")
    emit("rlMatrixMode", gl.PROJECTION)
    emit("rlPushMatrix")
    emit("rlLoadIdentity")
    emit("rlFrustum" if camera.projection == CAMERA_PERSPECTIVE else "rlOrtho", *_view_volume(camera))
    emit("rlMatrixMode", gl.MODELVIEW)
    _load_modelview(GetCameraMatrix(camera))
    emit("rlEnableDepthTest")


@helper
def EndMode3D() -> None:
    emit("rlDrawRenderBatchActive")
    emit("rlMatrixMode", gl.PROJECTION)
    emit("rlPopMatrix")
    emit("rlMatrixMode", gl.MODELVIEW)
    _load_modelview(matrices.MatrixIdentity())
    emit("rlDisableDepthTest")


def UpdateCamera(camera: Camera3D, mode: int) -> None:
    """Only CAMERA_ORBITAL moves without input."""
    if mode == CAMERA_ORBITAL:
        turn = matrices.MatrixRotate(camera.up, _ORBIT_RADIANS_A_SECOND * GetFrameTime())
        camera.position = Vector3Transform(Vector3(*camera.position) - camera.target, turn) + camera.target


def GetWorldToScreen(position: Numbers, camera: Camera3D) -> Vector2:
    project = matrices.MatrixFrustum if camera.projection == CAMERA_PERSPECTIVE else matrices.MatrixOrtho
    x, y, _, w = (project(*_view_volume(camera)).rows @ GetCameraMatrix(camera).rows @ (*position, 1)).tolist()
    return Vector2((1 + x / w) / 2 * GetScreenWidth(), (1 - y / w) / 2 * GetScreenHeight())


def GetWorldToScreen2D(position: Numbers, camera: Camera2D) -> Vector2:
    return Vector2Transform(position, GetCameraMatrix2D(camera))


def GetScreenToWorld2D(position: Numbers, camera: Camera2D) -> Vector2:
    return Vector2Transform(position, matrices.MatrixInvert(GetCameraMatrix2D(camera)))


@helper
def BeginScissorMode(x: int, y: int, width: int, height: int) -> None:
    emit("rlDrawRenderBatchActive")
    emit("rlEnableScissorTest")
    emit("rlScissor", int(x), GetScreenHeight() - int(y) - int(height), int(width), int(height))


@helper
def EndScissorMode() -> None:
    emit("rlDrawRenderBatchActive")
    emit("rlDisableScissorTest")


def BeginBlendMode(mode: int) -> None:
    """Does nothing, as on OpenGL 1.1. Flush and call glBlendFunc instead."""


def EndBlendMode() -> None:
    """Does nothing, as on OpenGL 1.1."""
