"""Every rl*, gl*, glu* and glKos* call of the table as a Python function, with their constants.

Most take their C arguments unchanged. Here are the exceptions: output parameters, arrays and the end of a frame.
"""

from __future__ import annotations

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numpy as np

from dcinspect.core import gl
from dcinspect.core.errors import InputError
from dcinspect.core.scene.recording import current, direct, emit
from dcinspect.core.scene.structs import Matrix
from dcinspect.core.trace.arguments import Pointer
from dcinspect.core.trace.table import BY_NAME, CALLS, CONFIG_FIELDS, CallSpec, Kind, Layer

_ELEMENTS = {
    gl.BYTE: "i1",
    gl.UNSIGNED_BYTE: "u1",
    gl.SHORT: "<i2",
    gl.UNSIGNED_SHORT: "<u2",
    gl.INT: "<i4",
    gl.UNSIGNED_INT: "<u4",
    gl.FLOAT: "<f4",
    gl.DOUBLE: "<f8",
    gl.UNSIGNED_INT_2_10_10_10_REV: "<u4",
    gl.UNSIGNED_INT_8_8_8_8_REV: "<u4",
} | {value: "<u2" for name, value in vars(gl).items() if name.startswith("UNSIGNED_SHORT_")}
_ARRAY_DRAWS = ("glDrawArrays", "glDrawElements", "rlDrawVertexArray", "rlDrawVertexArrayElements")
_SHARED_WITH_RLGL = (
    "LINES TRIANGLES QUADS MODELVIEW PROJECTION TEXTURE FLOAT UNSIGNED_BYTE TEXTURE_WRAP_S TEXTURE_WRAP_T"
)

CONSTANTS = {f"GL_{name}": value for name, value in vars(gl).items() if name.isupper()}
CONSTANTS |= {f"RL_{name}": getattr(gl, name) for name in _SHARED_WITH_RLGL.split()}
CONSTANTS |= {"GL_FALSE": 0, "GL_TRUE": 1, "RL_CULL_FACE_FRONT": 0, "RL_CULL_FACE_BACK": 1}


def _as_bytes(spec: CallSpec, values: tuple[Any, ...]) -> bytes:
    """A call's last argument as C would hold it. Numbers are converted to the call's `type`; bytes stay as they are."""
    named = dict(zip((parameter.name for parameter in spec.parameters), values, strict=True))
    if isinstance(values[-1], bytes | bytearray):
        return bytes(values[-1])
    array = np.asarray(values[-1])
    element = "<u2" if spec.name == "rlDrawVertexArrayElements" else _ELEMENTS.get(named.get("type", 0))
    is_raw = array.dtype.names or (array.dtype == np.uint8 and element != "<f4" and "format" in named)
    return (array if is_raw or element is None else array.astype(element)).tobytes()


def _with_data(spec: CallSpec, values: tuple[Any, ...]) -> tuple[Any, ...]:
    if len(values) != len(spec.parameters) or values[-1] is None:
        return values
    return (*values[:-1], current().store(spec.name, _as_bytes(spec, values)))


def _owner(array: np.ndarray) -> np.ndarray:
    return array.base if isinstance(array.base, np.ndarray) else array


def _array_arguments(spec: CallSpec, values: tuple[Any, ...]) -> tuple[Any, ...]:
    """A view of interleaved vertices, such as `vertices["uv"]`, points into them as it would in C."""
    array = values[-1] if len(values) == len(spec.parameters) else None
    if not isinstance(array, np.ndarray) or array.flags.c_contiguous:
        return _with_data(spec, values)
    *first, element, stride, _ = values
    owner = _owner(array)
    if stride == array.strides[0] and array.dtype == _ELEMENTS.get(element, "V") and owner.flags.c_contiguous:
        whole = current().store("vertices", owner.tobytes())
        return (*values[:-1], whole._replace(offset=array.ctypes.data - owner.ctypes.data))
    return _with_data(spec, (*first, element, 0, array))


def _set_array(spec: CallSpec, values: tuple[Any, ...], written: Pointer | None = None) -> None:
    """Write a gl*Pointer call, unless the array still is what `written` points to."""
    stored = _array_arguments(spec, values)
    if written is None or stored[-1] != written:
        emit(spec.name, *stored)
    array, watched = values[-1], current().state.arrays
    if isinstance(array, bytes | None) or (isinstance(array, np.ndarray) and not _owner(array).flags.writeable):
        watched.pop(spec.name, None)
    else:
        watched[spec.name] = (values, stored[-1])


def _as_vector(value: Any) -> Any:
    if isinstance(value, Matrix):
        return value.rows.T
    return np.asarray(value) if hasattr(value, "__len__") else value


def _function(spec: CallSpec) -> Callable[..., None]:
    has_data = bool(spec.parameters) and spec.parameters[-1].kind is Kind.POINTER
    has_vector = any(parameter.length for parameter in spec.parameters)

    def call(*values: Any) -> None:
        if spec.name in _ARRAY_DRAWS:  # C reads the arrays now, and the scene may have changed them.
            for name, (arguments, written) in list(current().state.arrays.items()):
                _set_array(BY_NAME[name], arguments, written)
        if has_vector:
            values = tuple(map(_as_vector, values))
        emit(spec.name, *(_with_data(spec, values) if has_data else values))

    def set_array(*values: Any) -> None:
        _set_array(spec, values)

    function = set_array if spec.name.endswith("Pointer") else call
    function.__name__ = function.__qualname__ = spec.name
    function.__doc__ = f"{spec.name}({', '.join(parameter.name for parameter in spec.parameters)})"
    return direct(function)


def _generate(kind: str, n: int, out: list[int] | None) -> Any:
    ids = [current().new_id(kind) for _ in range(n)]
    emit(f"glGen{kind}", n, ids)
    if out is not None:
        out[:n] = ids
    return ids[0] if n == 1 else ids


def _delete(kind: str, n: int, ids: Any) -> None:
    listed = np.ravel(ids)[:n].tolist()
    if len(listed) < n:
        raise InputError(f"glDelete{kind}: n is {n}, and there are {len(listed)} ids")
    emit(f"glDelete{kind}", n, listed)
    current().state.names.get(kind, set()).difference_update(listed)


@direct
def glGenTextures(n: int, textures: list[int] | None = None) -> Any:
    """Returns the id, or a list of them when `n` is not 1."""
    return _generate("Textures", n, textures)


@direct
def glDeleteTextures(n: int, textures: Any) -> None:
    _delete("Textures", n, textures)


@direct
def glGenFramebuffersEXT(n: int, framebuffers: list[int] | None = None) -> Any:
    return _generate("FramebuffersEXT", n, framebuffers)


@direct
def glDeleteFramebuffersEXT(n: int, framebuffers: Any) -> None:
    _delete("FramebuffersEXT", n, framebuffers)


@direct
def glKosSwapBuffers() -> None:
    current().end_frame()


def glKosTextureData(texture: int) -> int:
    """What glKosFlushToTexture takes for a texture's memory."""
    return texture


def GLdcConfig(**fields: int) -> SimpleNamespace:
    """What glKosInitEx takes, with glKosInit's values where none is given."""
    return SimpleNamespace(**CONFIG_FIELDS | fields)


def glKosInitConfig(config: SimpleNamespace) -> None:
    vars(config).update(CONFIG_FIELDS)


@direct
def glKosInitEx(config: SimpleNamespace) -> None:
    emit("glKosInitEx", vars(config))


def rlCheckRenderBatchLimit(vCount: int) -> bool:
    """Does nothing, as on OpenGL 1.1."""
    return False


def rlSetClipPlanes(nearPlane: float, farPlane: float) -> None:
    current().state.clip_planes = (nearPlane, farPlane)


_LAYERS = (Layer.GL, Layer.GLU, Layer.KOS, Layer.RLGL)
globals().update({spec.name: _function(spec) for spec in CALLS if spec.layer in _LAYERS and spec.name not in globals()})
globals().update(CONSTANTS)
