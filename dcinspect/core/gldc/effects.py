"""What GLdc does to a submission's records after it has made them (tnl_effects.c)."""

import numpy as np

from dcinspect.core.gldc.context import COLOR_MATRIX, TEXTURE_MATRIX
from dcinspect.core.gldc.lighting import lit_color, take_material_from
from dcinspect.core.gldc.matrix import columns_of, place, refresh_normal_matrix, top, transform
from dcinspect.core.gldc.state import COLOR_MATERIAL
from dcinspect.core.jit import Record, inner
from dcinspect.core.layout import ONE, ZERO, channels, clamped_byte, pack_argb


@inner
def light_and_project(context: Record, records: np.ndarray) -> None:
    """Record k is lit with normal k of one shared buffer, whichever vertex it came from and whoever wrote that."""
    refresh_normal_matrix(context)
    state, normals, turn = context.state, context.normals, context.state.matrices.normal
    state.normals_written = max(state.normals_written, len(records))
    projection = columns_of(context.derived.projection)
    for index in range(len(records)):
        record = records[index]
        x, y, z, _ = transform(turn, normals[index, 0], normals[index, 1], normals[index, 2], ZERO)
        normals[index, 0], normals[index, 1], normals[index, 2] = x, y, z
        if state.lighting.counted and (index == len(records) - 1 or not context.skips_colors):
            if state.caps & COLOR_MATERIAL:
                take_material_from(state.lighting, record.argb)
            record.argb = lit_color(state.lighting, record, (x, y, z))
        place(record, projection, record)


@inner
def apply_texture_matrix(context: Record, records: np.ndarray) -> None:
    matrix = top(context, TEXTURE_MATRIX)
    for index in range(len(records)):
        record = records[index]
        record.u, record.v, _, _ = transform(matrix, record.u, record.v, ZERO, ONE)


@inner
def apply_color_matrix(context: Record, records: np.ndarray) -> None:
    """The matrix acts on channels from 0 to 255."""
    matrix = top(context, COLOR_MATRIX)
    for index in range(len(records)):
        red, green, blue, alpha = channels(records[index].argb)
        red, green, blue, alpha = transform(matrix, red, green, blue, alpha)
        records[index].argb = pack_argb(clamped_byte(red), clamped_byte(green), clamped_byte(blue), clamped_byte(alpha))
