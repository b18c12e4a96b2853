"""GLdc's lights and material (lighting.c), with its caches and the slips in refreshing them.

GLdc has no spot cones and no back material, and raises to a power by a bit trick.
"""

from typing import Any

import numpy as np

from dcinspect.core import gl
from dcinspect.core.gldc.context import AMBIENT, DIFFUSE, EMISSION, MAX_LIGHTS, MODELVIEW, SPECULAR
from dcinspect.core.gldc.events import raise_error
from dcinspect.core.gldc.matrix import normalized, top, transform
from dcinspect.core.jit import Record, i64, inlined, inner
from dcinspect.core.layout import BYTE_MAX, ONE, ZERO, as_float, as_word, channels, clamped_byte, f32, pack_argb

_MAX_SHININESS, _TOO_FAR = f32(128), f32(100)
_EXPONENT_BIAS, _LEAST_EXPONENT, _MANTISSA, _WORD_RANGE = f32(126.94269504), f32(-126), f32(2**23), f32(2**32)
_PER_BYTE = ONE / BYTE_MAX


def reset_lighting(lighting: Record) -> None:
    lighting.material[:] = [(0.2, 0.2, 0.2, 1), (0.8, 0.8, 0.8, 1), (0, 0, 0, 1), (0, 0, 0, 1)]
    lighting.scene_ambient[:] = (0.2, 0.2, 0.2, 1)
    lighting.color_material = gl.AMBIENT_AND_DIFFUSE
    lights = lighting.lights
    lights["directional"], lights["position"], lights["attenuation"] = True, (0, 0, 1), (1, 0, 0)
    lights["colors"] = (0, 0, 0, 1)
    lights["colors"][0, DIFFUSE:] = 1
    for term in (AMBIENT, DIFFUSE, SPECULAR):
        _refresh(lighting, term)


@inner
def _refresh(lighting: Record, term: int) -> None:
    """Recompute what depends on one of the material's colours."""
    material = lighting.material
    for channel in range(4):
        if term != EMISSION:
            for index in range(MAX_LIGHTS):
                light = lighting.lights[index]
                light.products[term, channel] = light.colors[term, channel] * material[term, channel]
        if not DIFFUSE <= term <= SPECULAR:
            ambient = lighting.scene_ambient[channel] * material[AMBIENT, channel]
            lighting.base_color[channel] = ambient + material[EMISSION, channel]


@inner
def _store(color: np.ndarray, words: np.ndarray) -> bool:
    """Set a colour, and say whether that changed it."""
    differs = False
    for channel in range(4):
        differs |= as_word(color[channel]) != words[channel]
        color[channel] = as_float(words[channel])
    return differs


@inner
def set_light(context: Record, words: np.ndarray, is_vector: bool) -> None:
    lighting = context.state.lighting
    index, name, values = words[0] & 0xF, i64(words[1]), words[2:]
    if index >= MAX_LIGHTS:
        raise_error(context, gl.INVALID_VALUE)
        return
    light = lighting.lights[index]
    if gl.CONSTANT_ATTENUATION <= name <= gl.QUADRATIC_ATTENUATION:
        light.attenuation[name - gl.CONSTANT_ATTENUATION] = as_float(values[0])
    elif is_vector and gl.AMBIENT <= name <= gl.SPECULAR:
        if _store(light.colors[name - gl.AMBIENT], values):
            _refresh(lighting, name - gl.AMBIENT)
    elif is_vector and name == gl.POSITION:
        x, y, z, w = as_float(values[0]), as_float(values[1]), as_float(values[2]), as_float(values[3])
        light.directional = w == ZERO
        if not light.directional:
            x, y, z, w = transform(top(context, MODELVIEW), x, y, z, w)
            x, y, z = x / w, y / w, z / w
        light.position[0], light.position[1], light.position[2] = x, y, z
    elif not (gl.SPOT_DIRECTION if is_vector else gl.SPOT_EXPONENT) <= name <= gl.SPOT_CUTOFF:
        raise_error(context, gl.INVALID_ENUM)


@inner
def set_light_model(context: Record, words: np.ndarray, is_float: bool) -> None:
    """Only the ambient colour has any effect. A scalar call leaves its other channels undefined, so it is skipped."""
    lighting, name = context.state.lighting, words[0]
    if is_float and name == gl.LIGHT_MODEL_AMBIENT:
        if len(words) > 4 and _store(lighting.scene_ambient, words[1:]):
            _refresh(lighting, EMISSION)
    elif name != gl.LIGHT_MODEL_LOCAL_VIEWER and (is_float or name != gl.LIGHT_MODEL_COLOR_CONTROL):
        raise_error(context, gl.INVALID_ENUM)


@inner
def set_shininess(context: Record, face: int, name: int, value: float) -> None:
    if face == gl.BACK or name != gl.SHININESS:
        raise_error(context, gl.INVALID_ENUM)
    else:
        context.state.lighting.shininess = value if value < _MAX_SHININESS else _MAX_SHININESS


@inner
def material_terms(name: int) -> tuple[int, int]:
    """The material colours that an enumerant names, as a range."""
    if gl.AMBIENT <= name <= gl.SPECULAR:
        return name - gl.AMBIENT, name - gl.AMBIENT + 1
    if name == gl.EMISSION:
        return EMISSION, EMISSION + 1
    return (AMBIENT, DIFFUSE + 1) if name == gl.AMBIENT_AND_DIFFUSE else (0, 0)


@inner
def set_material(context: Record, words: np.ndarray) -> None:
    lighting = context.state.lighting
    first, stop = material_terms(i64(words[1]))
    if words[0] == gl.BACK or first == stop:
        set_shininess(context, words[0], words[1], as_float(words[2]))
        return
    differs = False
    for term in range(first, stop):
        differs |= _store(lighting.material[term], words[2:])
    for term in range(first, stop if differs else first):
        _refresh(lighting, term)


@inner
def set_color_material(context: Record, face: int, mode: int) -> None:
    if face == gl.FRONT_AND_BACK and material_terms(i64(mode))[1]:
        context.state.lighting.color_material = mode
    else:
        raise_error(context, gl.INVALID_ENUM)


@inner
def take_material_from(lighting: Record, argb: Any) -> None:
    """COLOR_MATERIAL. GLdc passes the mode's enumerant as its mask of caches, and so refreshes the wrong ones."""
    mode = i64(lighting.color_material)
    if mode == gl.SPECULAR:
        return
    color = channels(argb)
    first, stop = material_terms(mode)
    for term in range(first, stop):
        for channel in range(4):
            lighting.material[term, channel] = color[channel] * _PER_BYTE
    if mode == gl.DIFFUSE or mode == gl.AMBIENT_AND_DIFFUSE:
        _refresh(lighting, AMBIENT if mode == gl.DIFFUSE else DIFFUSE)


@inner
def _power(base: Any, exponent: Any) -> Any:
    logarithm = f32(as_word(base)) / _MANTISSA - _EXPONENT_BIAS
    word = _MANTISSA * (max(exponent * logarithm, _LEAST_EXPONENT) + _EXPONENT_BIAS)
    return as_float(i64(word) if word < _WORD_RANGE * _MANTISSA else 0)


@inlined
def _facing(normal: tuple[Any, Any, Any], x: Any, y: Any, z: Any) -> Any:
    """The cosine between a normal and a direction, or 0 if they point apart."""
    x, y, z = normalized(x, y, z)
    cosine = normal[0] * x + normal[1] * y + normal[2] * z
    return ZERO if cosine < ZERO else cosine


@inlined
def lit_color(lighting: Record, vertex: Record, normal: tuple[Any, Any, Any]) -> Any:
    """The colour of a vertex in eye space. Even a directional light shines from its position toward the vertex."""
    red, green, blue = lighting.base_color[0], lighting.base_color[1], lighting.base_color[2]
    for index in range(MAX_LIGHTS):
        light = lighting.lights[index]
        if not light.enabled:
            continue
        x, y, z = light.position[0] - vertex.x, light.position[1] - vertex.y, light.position[2] - vertex.z
        eye, strength = (ZERO, ZERO, ONE), ONE
        if not light.directional:
            distance, terms = np.sqrt(x * x + y * y + z * z), light.attenuation
            attenuation = terms[0] + terms[1] * distance + terms[2] * distance * distance
            if not attenuation < _TOO_FAR:
                continue
            eye = normalized(-vertex.x, -vertex.y, -vertex.z)
            strength = (-ONE if attenuation < ZERO else ONE) / np.sqrt(attenuation * attenuation)
        diffuse, specular = _facing(normal, x, y, z), ONE
        if lighting.shininess != ZERO:
            highlight = _facing(normal, x + eye[0], y + eye[1], z + eye[2])
            specular = _power(f32(diffuse != ZERO) * highlight, lighting.shininess)
        products = light.products
        red += (diffuse * products[DIFFUSE, 0] + products[AMBIENT, 0] + specular * products[SPECULAR, 0]) * strength
        green += (diffuse * products[DIFFUSE, 1] + products[AMBIENT, 1] + specular * products[SPECULAR, 1]) * strength
        blue += (diffuse * products[DIFFUSE, 2] + products[AMBIENT, 2] + specular * products[SPECULAR, 2]) * strength
    alpha = clamped_byte(lighting.base_color[3] * BYTE_MAX)
    return pack_argb(clamped_byte(red * BYTE_MAX), clamped_byte(green * BYTE_MAX), clamped_byte(blue * BYTE_MAX), alpha)
