"""GLdc's memory as one record: its state, its buffers, and the log of a frame's provenance.

Kernels take it as `context`. A checkpoint copies `state`, `origin` and what is waiting in the buffers.
"""

from dcinspect.core.counters import GLDC_COUNTERS
from dcinspect.core.layout import struct

MAX_TEXTURES, MAX_LIGHTS, STACK_DEPTH, SHARED_PALETTES = 1088, 8, 31, 64
MAX_RECORDS = 1 << 19
"""Records in one frame's lists. They would fill all 16 MiB of a console's RAM; draws past it are left out."""
MAX_LOGGED = 1 << 16
"""Errors, and events, listed for one frame. Counters go on counting."""

OPAQUE, PUNCH_THROUGH, TRANSLUCENT = range(3)
"""GLdc's lists, in the order that it sends them."""
POSITION, UV, SECOND_UV, COLOR, NORMAL = range(5)
"""Vertex attributes. A set of them has the bit `1 << attribute` for each."""
MODELVIEW, PROJECTION, TEXTURE_MATRIX, COLOR_MATRIX = range(4)
AMBIENT, DIFFUSE, SPECULAR, EMISSION = range(4)
PUC_PATH, FAST_PATH, GENERIC_PATH = range(3)
NO_CALL = -1

VERTEX_FLAG, LAST_VERTEX_FLAG, USER_CLIP_FLAG = 0xE0000000, 0xF0000000, 0x20000000
RECORD = struct(flag="u4", x="f4", y="f4", z="f4", u="f4", v="f4", argb="u4", w="f4")
"""32 bytes of a list: a vertex, or a header or clip record with its words in the same places."""
RECORD_ORIGIN = struct(call="i4", submission="i4")
SENT_ORIGIN = struct(call="i4", submission="i4", clipped="i4")
STAGED = struct(x="f4", y="f4", z="f4", w="f4", u="f4", v="f4", argb="u4", nx="f4", ny="f4", nz="f4", call="i4",
                wanted_texture="i4")  # fmt: skip
"""A vertex on its way in. `wanted_texture` is what stock rlgl would have had bound for it, or 0."""

MATRIX = ("f4", 16)
ARRAY = struct(blob="u4", offset="u4", components="i4", type="i4", stride="i4")
TEXTURE = struct(
    exists="?", mipmap_complete="?", compressed="?", paletted="?", has_palette="?", shading="u1", mip_bias="u1",
    min_filter="i4", mag_filter="i4", wrap_bits="i4", shared_bank="i4",
    address="i4", base_offset="i4", width="i4", height="i4", format_bits="u4", bank_bits="u4",
)  # fmt: skip
"""What a header needs of a texture object. The bits are in their places in the header's words."""
LIGHT = struct(
    enabled="?", directional="?", position=("f4", 3), attenuation=("f4", 3), colors=("f4", (3, 4)),
    products=("f4", (3, 4)),
)  # fmt: skip
LIGHTING = struct(
    lights=(LIGHT, MAX_LIGHTS), counted="i4", material=("f4", (4, 4)), shininess="f4", scene_ambient=("f4", 4),
    base_color=("f4", 4), color_material="i4",
)  # fmt: skip
MATRICES = struct(
    stacks=("f4", (4, STACK_DEPTH, 16)), tops=("i4", 4), mode="i4", viewport=MATRIX, normal=MATRIX, normal_stale="?"
)
IMMEDIATE = struct(
    active="?", mode="u4", attributes="i4", held="i4", u="f4", v="f4", argb="u4", nx="f4", ny="f4", nz="f4"
)
STATE = struct(
    dirty="?", caps="i4", depth_func="u4", depth_mask="u4", cull_face="u4", front_face="u4", shade_model="u4",
    source_factor="u4", destination_factor="u4", half_line_width="f4", half_point_size="f4", scissor=("i4", 4),
    clear_color=("f4", 3), bg_color="u4", bg_depth="f4", alpha_reference="i4", user_clip=("i4", 4), autosort="?",
    color_masked="?", polygon_offset="?", polygon_mode="?",
    unit="i4", bound=("i4", 2), wanted_enabled="?", wanted_bound="i4", bank_bits=("u4", SHARED_PALETTES),
    client_unit="i4", enabled_arrays="i4", arrays=(ARRAY, 5), list_lengths=("i4", 3), normals_written="i4",
    immediate=IMMEDIATE, matrices=MATRICES, lighting=LIGHTING, textures=(TEXTURE, MAX_TEXTURES),
)  # fmt: skip
"""`alpha_reference` is -1 until glAlphaFunc. `wanted_*` shadow unit 0 as stock rlgl would have left it."""
ORIGIN = struct(dirty="i4", scissor="i4", blend_func="i4", color_mask="i4", polygon_offset="i4", polygon_mode="i4")
"""The calls behind parts of the state. `dirty` is the first since the last header."""

SUBMISSION = struct(
    call="i4", first_call="i4", flush="i4", render_pass="i4", list="i4", mode="i4", path="i4", vertex_count="i4",
    record_count="i4", new_header="?", list_was_empty="?", indexed="?", immediate="?", header_call="i4",
    texture="i4", bound_texture="i4", caps="i4", lights="i4", matrix="u4", alpha_reference="i4",
    scissor=("i4", 4), scissor_call="i4", ignored_call="i4", slow_array="i4", slow_components="i4", slow_type="i4",
)  # fmt: skip
"""A draw that made records. `list` is the hardware's number. `texture` is what the state samples, and
`bound_texture` what is bound with texturing on, even without memory. `matrix` is a hash of the vertex transform.
`ignored_call` set something that GLdc drops and desktop GL would apply here. `slow_*` name what missed the fast path.
"""
ERROR = struct(code="i4", call="i4")
EVENT = struct(kind="i4", call="i4", first="i8", second="i8")
COUNTERS = struct(**dict.fromkeys([*GLDC_COUNTERS, "triangles", "gl_errors", "crashes"], "i8"))
PROGRESS = struct(passes="i4", records="i4", submissions="i4", errors="i4", events="i4", sent="i4")
"""How far this frame has filled the log."""
SWITCHES = struct(puc_fast_path="?", clip_edge="?", pt_blend="?", sh4zam="?", autosort="?")
DERIVED = struct(fresh="?", projection=MATRIX, combined=MATRIX, hash="u4", textures="?", colors="?")
"""Products of the matrices, made when a draw needs them. `textures` and `colors`: that matrix is not the identity."""

CONTEXT = struct(
    call="i4", skips_colors="?", state=STATE, origin=ORIGIN, switches=SWITCHES, counters=COUNTERS, logged=PROGRESS,
    derived=DERIVED, operand=MATRIX,
    immediate_vertices=(STAGED, MAX_RECORDS), gathered=(STAGED, MAX_RECORDS), normals=("f4", (MAX_RECORDS, 3)),
    lists=(RECORD, (3, MAX_RECORDS)), list_origins=(RECORD_ORIGIN, (3, MAX_RECORDS)),
    sent=(RECORD, 5 * MAX_RECORDS + 16), sent_origins=(SENT_ORIGIN, 5 * MAX_RECORDS + 16),
    submissions=(SUBMISSION, MAX_RECORDS), errors=(ERROR, MAX_LOGGED), events=(EVENT, MAX_LOGGED),
)  # fmt: skip
"""`skips_colors`: nobody will see the scenes, so lighting keeps its state and works out no colour."""
