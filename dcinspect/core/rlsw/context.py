"""The reference view's memory as one record: OpenGL's state, and the shapes of the pass that is being built.

A colour word has red in its low byte. Window coordinates run from the top left, as the console's do.
"""

from dcinspect.core.gldc.context import ARRAY, ERROR, MATRIX, MAX_LIGHTS, MAX_LOGGED, MAX_TEXTURES, SHARED_PALETTES
from dcinspect.core.layout import struct

MAX_VERTICES = MAX_PRIMITIVES = 1 << 19
"""In one draw, and in one pass."""
MAX_TRAPEZOIDS = 2 * MAX_PRIMITIVES
MAX_CORNERS = 16
"""Of a clipped polygon. A quad gains at most one at each of six planes."""
STACK_DEPTH = 32
NONE = -1
BAND = 16
"""The rows that are drawn together."""
LEFT, TOP, RIGHT, BOTTOM = range(4)
X, Y, Z, W = range(4)
RED, GREEN, BLUE, ALPHA, U, V, DISTANCE, Q = range(8)
"""The lanes of a vertex's values: a colour from 0 to 255, texture coordinates, the fog distance, and 1."""
ALL_CHANNELS, ALPHA_CHANNEL, COLOR_CHANNELS = 0xFFFFFFFF, 0xFF000000, 0x00FFFFFF
MASKED = 0
"""The wrap mode that stands for GL_REPEAT where a bit mask does it."""
DIVIDE, TRIANGLE, QUAD, LINE = range(4)
"""Where geometry takes reciprocals."""

VECTOR, VALUES, BOX = ("f4", 4), ("f4", 8), ("i4", 4)
CURRENT = struct(values=VALUES, position=VECTOR, normal=VECTOR)
TEXTURE = struct(
    image="i4", palette="i4", width="i4", height="i4", levels="i4", channels="u4", paletted="?", mipmapped="?",
    shared_bank="i4", min_filter="i4", mag_filter="i4", wrap=("i4", 2),
)  # fmt: skip
"""`image` and `palette` are the calls that last changed them, or NONE. `channels` masks those that it has."""
FOG = struct(mode="i4", scale="f4", offset="f4", strength="f4", color="u4")
"""With d = offset + scale * distance, what stays visible is d, exp(-d) or exp(-d * d)."""
STYLE = struct(
    box=BOX, depth_func="i4", depth_write="?", blend="?", fogged="?", alpha_func="i4", alpha_reference="f4",
    source_factor="i4", destination_factor="i4", write_mask="u4", environment="i4", texture="i4", sampler=TEXTURE,
    fog=FOG, address="i8",
)  # fmt: skip
"""All that decides what a fragment does. `texture` is 0 for none, and `address` is that of its texels."""

LIGHT = struct(
    enabled="?", colors=("f4", (3, 4)), position=VECTOR, direction=VECTOR, exponent="f4", cutoff="f4",
    attenuation=("f4", 3),
)  # fmt: skip
LIGHTING = struct(
    lights=(LIGHT, MAX_LIGHTS), material=("f4", (4, 4)), shininess="f4", scene_ambient=VECTOR, local_viewer="?",
    color_material="i4",
)  # fmt: skip
STATE = struct(
    current=CURRENT, caps="i4", depth_func="i4", depth_write="?", depth_range=("f4", 2), alpha_func="i4",
    alpha_reference="f4", source_factor="i4", destination_factor="i4", write_mask="u4", cull_face="i4", front_face="i4",
    flat="?", polygon_modes=("i4", 2), offset_factor="f4", offset_units="f4", line_width="f4", point_size="f4",
    viewport=BOX, scissor=BOX, clear_color="u4", clear_depth="f4", fog=FOG, lighting=LIGHTING,
    matrix_mode="i4", tops=("i4", 4), stacks=("f4", (4, STACK_DEPTH, 16)),
    enabled_arrays="i4", arrays=(ARRAY, 5), client_unit="i4",
    unit="i4", bound="i4", environment="i4", shared_palettes=("i4", SHARED_PALETTES), textures=(TEXTURE, MAX_TEXTURES),
)  # fmt: skip
"""What lasts from frame to frame. It is the same under every switch."""

DERIVED = struct(
    style_fresh="?", matrices_fresh="?", normal_fresh="?", textures="?", colors="?", combined=MATRIX, rows=MATRIX,
    normal=MATRIX, window_scale=VECTOR, window_offset=VECTOR,
)  # fmt: skip
"""`rows` is `combined` row by row. `textures` and `colors`: that matrix is not the identity."""
VERTEX = struct(values=VALUES, clip=VECTOR, window=VECTOR, outside="i4", call="i4")
"""`window` has 1/w for its w, and is set only if the vertex is `outside` no plane."""
DRAW = struct(
    first_call="i4", mode="i4", vertex_count="i4", style="i4", texture="i4", polygon_mode="i4", offset="?",
)  # fmt: skip
PRIMITIVE = struct(call="i4", last_call="i4", draw="i4")
"""A point, line, triangle or quad, with the calls that made its earliest and latest vertices."""
SHAPE = struct(
    origin=VALUES, across=VALUES, down=VALUES, x="f4", y="f4", z="f4", z_across="f4", z_down="f4", style="i4",
    primitive="i4", color="u4", flat="?", perspective="?",
)  # fmt: skip
"""The planes of a convex polygon, around the pixel (x, y). With `perspective` they hold values divided by w."""
EDGE = struct(x="f4", y="f4", slope="f4")
TRAPEZOID = struct(top="i4", bottom="i4", shape="i4", left=EDGE, right=EDGE)
FILLED = struct(styles="i4", draws="i4", primitives="i4", shapes="i4", trapezoids="i4", overflowed="?")
TALLY = struct(reciprocals=("i8", 4), products="i8", transforms="i8", refreshes="i8", errors="i8")
SWITCHES = struct(fast_rcp="?", matrix_kernels="?", pot_wrap="?", pot_only="?", rgb565="?")

CONTEXT = struct(
    call="i4", drawing="?", inside="?", draws_mesh="?", mode="i4", held="i4", state=STATE, derived=DERIVED,
    switches=SWITCHES, filled=FILLED, tally=TALLY, background_color="u4", background_depth="f4",
    primitive_color="u4", operand=MATRIX, fetched=CURRENT, corners=("i4", (2, MAX_CORNERS)),
    outline=("f4", (MAX_CORNERS, 2)), errors=(ERROR, MAX_LOGGED), vertices=(VERTEX, MAX_VERTICES + 2 * MAX_CORNERS),
    styles=(STYLE, MAX_PRIMITIVES), draws=(DRAW, MAX_PRIMITIVES), primitives=(PRIMITIVE, MAX_PRIMITIVES),
    shapes=(SHAPE, MAX_PRIMITIVES), trapezoids=(TRAPEZOID, MAX_TRAPEZOIDS), bands=("u4", MAX_TRAPEZOIDS),
)  # fmt: skip
"""Without `drawing`, only the state and the styles are kept. `bands` has a bit for each band that a trapezoid meets."""
