"""OpenGL's lighting equation, for each vertex, with the front material on both sides."""

import math
from typing import Any

import numpy as np

from dcinspect.core import gl
from dcinspect.core.gldc.context import AMBIENT, DIFFUSE, EMISSION, MAX_LIGHTS, MODELVIEW, SPECULAR
from dcinspect.core.gldc.lighting import material_terms
from dcinspect.core.jit import Record, inlined, inner
from dcinspect.core.layout import BYTE_MAX, ONE, ZERO, as_float, as_int, f32, i64
from dcinspect.core.rlsw.context import ALPHA, W, X, Y, Z
from dcinspect.core.rlsw.matrices import times, top
from dcinspect.core.rlsw.state import COLOR_MATERIAL, NORMALIZE
from dcinspect.core.simd import F32x4, Vector, lane_of, load, store
from dcinspect.core.trace import op

NO_CONE = f32(180)
_TOWARD_EYE = np.array([0, 0, 1, 0], np.float32)
_PER_INT = f32(2.0**-31)


@inner
def _read(out: np.ndarray, words: np.ndarray) -> None:
    for index in range(4):
        out[index] = as_float(words[index])


@inner
def _set_light(state: Record, light: Record, name: int, values: np.ndarray) -> None:
    if gl.CONSTANT_ATTENUATION <= name <= gl.QUADRATIC_ATTENUATION:
        light.attenuation[name - gl.CONSTANT_ATTENUATION] = as_float(values[0])
    elif name == gl.SPOT_EXPONENT:
        light.exponent = as_float(values[0])
    elif name == gl.SPOT_CUTOFF:
        light.cutoff = as_float(values[0])
    elif len(values) > 1 and gl.AMBIENT <= name <= gl.SPECULAR:
        _read(light.colors[name - gl.AMBIENT], values)
    elif len(values) > 1 and gl.POSITION <= name <= gl.SPOT_DIRECTION:
        vector = light.position[:] if name == gl.POSITION else light.direction[:]
        _read(vector, values)
        if name == gl.SPOT_DIRECTION:
            vector[W] = ZERO
        store(vector, 0, times(top(state, MODELVIEW), load(F32x4, vector, 0)))


@inner
def run_lighting_call(state: Record, opcode: int, words: np.ndarray) -> None:
    lighting, first, second = state.lighting, i64(words[0]), i64(words[1])
    if opcode <= op.glLightfv:
        if gl.LIGHT0 <= first < gl.LIGHT0 + MAX_LIGHTS:
            _set_light(state, lighting.lights[first - gl.LIGHT0], second, words[2:])
    elif opcode <= op.glLightModeliv:
        if first == gl.LIGHT_MODEL_LOCAL_VIEWER:
            lighting.local_viewer = second != 0
        for channel in range(4 if first == gl.LIGHT_MODEL_AMBIENT and len(words) > 4 else 0):
            word = words[1 + channel]
            lighting.scene_ambient[channel] = as_float(word) if opcode == op.glLightModelfv else as_int(word) * _PER_INT
    elif first == gl.BACK:
        pass
    elif opcode == op.glColorMaterial:
        keep_material(state)
        lighting.color_material = second if material_terms(second)[1] else lighting.color_material
    elif second == gl.SHININESS:
        lighting.shininess = f32(as_int(words[2])) if opcode == op.glMateriali else as_float(words[2])
    elif opcode == op.glMaterialfv:
        start, stop = material_terms(second)
        for term in range(start, stop):
            _read(lighting.material[term], words[2:])


@inner
def keep_material(state: Record) -> None:
    """Before GL_COLOR_MATERIAL may stop following the current colour: the material keeps the last that it took."""
    start, stop = material_terms(i64(state.lighting.color_material))
    for term in range(start, stop if state.caps & COLOR_MATERIAL else start):
        store(state.lighting.material, term, load(F32x4, state.current.values, 0) / BYTE_MAX)


@inlined
def _dot(first: Vector, second: Vector) -> Any:
    product = first * second
    return lane_of(product, X) + lane_of(product, Y) + lane_of(product, Z)


@inlined
def _unit(vector: Vector) -> Vector:
    length = np.sqrt(_dot(vector, vector))
    return vector / length if length > ZERO else vector


@inlined
def _material(state: Record, term: int, color: Vector) -> Vector:
    start, stop = material_terms(i64(state.lighting.color_material))
    return color if state.caps & COLOR_MATERIAL and start <= term < stop else load(F32x4, state.lighting.material, term)


@inner
def _reach(light: Record, eye: Vector) -> tuple[Vector, Any]:
    """The direction toward a light, and the share of it that arrives."""
    toward, strength = load(F32x4, light.position, 0), ONE
    if light.position[W] != ZERO:
        toward = toward / light.position[W] - eye
        distance, terms = np.sqrt(_dot(toward, toward)), light.attenuation
        strength = ONE / (terms[0] + (terms[1] + terms[2] * distance) * distance)
    toward = _unit(toward)
    if light.cutoff != NO_CONE:
        cosine = -_dot(toward, _unit(load(F32x4, light.direction, 0)))
        in_cone = cosine >= math.cos(math.radians(light.cutoff))
        strength *= f32(max(cosine, ZERO) ** light.exponent) if in_cone else ZERO
    return toward, strength


@inner
def light_vertex(context: Record, values: np.ndarray, source: Record) -> None:
    """Replace the colour in `values`."""
    state, lighting = context.state, context.state.lighting
    eye = times(top(state, MODELVIEW), load(F32x4, source.position, 0))
    eye, normal = eye / lane_of(eye, W), times(context.derived.normal, load(F32x4, source.normal, 0))
    normal = _unit(normal) if state.caps & NORMALIZE else normal
    viewer = ZERO - _unit(eye) if lighting.local_viewer else load(F32x4, _TOWARD_EYE, 0)
    color = load(F32x4, values, 0) / BYTE_MAX
    ambient, diffuse = _material(state, AMBIENT, color), _material(state, DIFFUSE, color)
    total = _material(state, EMISSION, color) + ambient * load(F32x4, lighting.scene_ambient, 0)
    for index in range(MAX_LIGHTS):
        light = lighting.lights[index]
        if not light.enabled:
            continue
        toward, strength = _reach(light, eye)
        added, facing = ambient * load(F32x4, light.colors, AMBIENT), _dot(normal, toward)
        if facing > ZERO:
            highlight = f32(max(_dot(normal, _unit(toward + viewer)), ZERO) ** lighting.shininess)
            added += diffuse * load(F32x4, light.colors, DIFFUSE) * facing
            added += _material(state, SPECULAR, color) * load(F32x4, light.colors, SPECULAR) * highlight
        total += added * strength
    store(values, 0, total * BYTE_MAX)
    values[ALPHA] = lane_of(diffuse, ALPHA) * BYTE_MAX
