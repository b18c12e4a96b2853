"""The C tables that the recorder shares with dcinspect: the file's constants, the opcodes and GL's enumerants."""

from __future__ import annotations

import re

from dcinspect.core import gl
from dcinspect.core.trace.arguments import vector_length
from dcinspect.core.trace.builder import DRAWING_OPS
from dcinspect.core.trace.dctrace.layout import MAGIC, VERSION, Block
from dcinspect.core.trace.layouts import layout_to_json
from dcinspect.core.trace.table import BY_NAME, CALLS, CONFIG_FIELDS, CallSpec, Layer

_GL = {name: value for name, value in vars(gl).items() if name.isupper() and isinstance(value, int)}
_ROLES = {
    "DRAW": r"[gr]l(Begin|End)|dcUnsupported",
    "ATTRIBUTE": r"[gr]l(Color[34]|Normal3|TexCoord[12]|MultiTexCoord|SetTexture).*",
    "MATRIX": r"[gr]l(PushMatrix|PopMatrix|LoadIdentity|\w+Matrixf|Translatef|Rotatef|Scalef|Ortho|Frustum)",
}
_SHARED_PALETTES = 64


def _role(spec: CallSpec) -> str:
    """What the recorder does with a call while it waits for the frames that are wanted."""
    if spec.opcode in DRAWING_OPS:
        return "DRAW"
    matched = (role for role, names in _ROLES.items() if re.fullmatch(names, spec.name))
    return next(matched, "MARKER" if spec.layer is Layer.MARKER else "STATE")


def _in_raylib(spec: CallSpec) -> str:
    """The call that a GL call stands for when raylib makes it. raylib makes these only through rlgl."""
    twin = "rl" + spec.name.removeprefix("gl")
    lifted = _role(spec) == "MATRIX" or spec.name in ("glMatrixMode", "glViewport", "glScissor")
    return twin if lifted and twin in BY_NAME else spec.name


def file_constants() -> str:
    lines = [f'#define FILE_MAGIC "\\{MAGIC[0]:o}{MAGIC[1:].decode()}"', f"#define FILE_VERSION {VERSION}"]
    return "\n".join(lines + [f"#define BLOCK_{kind.name} 0x{kind.value:08X}u" for kind in Block])


def opcodes() -> str:
    """Opcode 0 changes the call site. The rest follow the call table, and the file lists their names."""
    return "\n".join(
        [
            "typedef enum {\n    OP_SITE,",
            *(f"    OP_{spec.name}," for spec in CALLS),
            "} Op;\n\nenum { STATE, MARKER, DRAW, ATTRIBUTE, MATRIX };",
            f"#define ATTRIBUTE_OPS {sum(_role(spec) == 'ATTRIBUTE' for spec in CALLS)}\n",
            "static const struct {\n    uint8_t words, role, in_raylib;\n} OPS[] = {",
            *(f"    [OP_{spec.name}] = {{{spec.words}, {_role(spec)}, OP_{_in_raylib(spec)}}}," for spec in CALLS),
            "};\n\nstatic const char *const CALL_LAYOUTS[] = {",
            "\n".join(f'    "{",".join(layout_to_json(spec))}",' for spec in CALLS) + "\n};\n",
            f"#define DEFAULT_CONFIG {', '.join(map(str, CONFIG_FIELDS.values()))}",
        ]
    )


def vector_lengths() -> str:
    lengths = {value: (name, vector_length(value)) for name, value in _GL.items() if vector_length(value) > 1}
    return "\n".join(
        [
            "/* How many elements glLightfv and its like read. */",
            "static int vector_length(unsigned pname)\n{\n    switch (pname) {",
            *(f"    case GL_{name}: return {length};" for name, length in lengths.values()),
            "    default: return 1;\n    }\n}",
        ]
    )


def enums_used_by(source: str) -> str:
    """The recorder includes no GL header, since each platform's declares the calls a little differently."""
    used = sorted(set(re.findall(r"\bGL_(\w+)", source)) & _GL.keys())
    return _definitions({name: _GL[name] for name in used if not name.endswith("_KOS")})


def kos_enums() -> str:
    palettes = {f"SHARED_TEXTURE_PALETTE_{n}_KOS": gl.SHARED_TEXTURE_PALETTE_0_KOS + n for n in range(_SHARED_PALETTES)}
    return _definitions({name: value for name, value in _GL.items() if name.endswith("_KOS")} | palettes)


def _definitions(values: dict[str, int]) -> str:
    return "\n".join(f"#define GL_{name} 0x{value:04X}" for name, value in values.items())
