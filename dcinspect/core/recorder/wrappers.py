"""Makes the recorder's C wrappers: from the call table, and from the signatures of the functions around those calls.

A function that already has a wrapper under resources/recorder/parts gets none here.
"""

from __future__ import annotations

import re
import textwrap
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from dcinspect.core.recorder import signatures
from dcinspect.core.trace.table import BY_NAME, CALLS, CONFIG_FIELDS, CallSpec, Kind, Layer, Parameter

_C_TYPES = {
    Kind.BOOL: "unsigned char",
    Kind.UBYTE: "unsigned char",
    Kind.INT: "int",
    Kind.FLOAT: "float",
    Kind.DOUBLE: "double",
    Kind.POINTER: "const void *",
    Kind.IDS: "const unsigned *",
    Kind.TEXTURE: "void *",
    Kind.CONFIG: "const GLdcConfig *",
}
_WORDS = {
    Kind.INT: "(uint32_t){0}",
    Kind.FLOAT: "float_word({0})",
    Kind.DOUBLE: "DOUBLE_WORDS({0})",
    Kind.IDS: "send_data({0}, 4 * (uint64_t)(unsigned)n), 0",
    Kind.TEXTURE: "texture_at({0})",
    Kind.CONFIG: ", ".join(f"{{0}}->{field}" for field in CONFIG_FIELDS),
}
_TEXTURE_IDS = ("texture", "id")
_RESULTS = {"gluBuild2DMipmaps": "int"}

# What a wrapper does whether or not its call is recorded.
_ALWAYS = {
    "BeginDrawing": "drawing_begun = 1;",
    "glBegin": "gl_begins++;",
    "glEnableClientState": "enable_array(array, 1);",
    "glDisableClientState": "enable_array(array, 0);",
    "glClientActiveTextureARB": "client_texture = texture;",
    "glKosFlushToTexture": "note_pass_while_waiting();",
    "rlMultMatrixf": "memcpy(last_transform, m, sizeof last_transform);",
}


@dataclass(frozen=True)
class Function:
    result: str
    name: str
    types: Sequence[str]
    names: Sequence[str]
    in_gldc_only: bool = False

    def wrapper(self, before: Sequence[str], after: Sequence[str]) -> str:
        """The C function that runs `before`, the real function and `after`."""
        parameters = (kind + " " * (kind[-1] != "*") + name for kind, name in zip(self.types, self.names, strict=True))
        macro = "KOS_WRAPPER" if self.in_gldc_only else "WRAPPER"
        real = f"REAL({self.name})({', '.join(self.names)});"
        if self.in_gldc_only:
            real = f"if (HAS_KOS({self.name})) {real}"
        if self.result != "void":
            real, after = f"{self.result} result = {real}", [*after, "return result;"]
        lines = [f"{macro}({self.result}, {self.name}, ({', '.join(parameters) or 'void'}))", "{"]
        lines += [*(f"    {line}" for line in (*before, real, *after)), "}"]
        return "\n".join(textwrap.fill(line, 120, subsequent_indent=" " * 8) for line in lines)


def _parse(listed: str) -> Iterator[Function]:
    for result, name, parameters in re.findall(r"(?:(\w+) )?(\w+)\(([^)]*)\)", listed):
        types = parameters.split(", ") if parameters else []
        yield Function(result or "void", name, types, "abcdefghijkl"[: len(types)])


def _declare(spec: CallSpec) -> Function:
    types = [("const {} *" if p.length else "{}").format(_C_TYPES.get(p.kind, "unsigned")) for p in spec.parameters]
    names = [parameter.name for parameter in spec.parameters]
    return Function(_RESULTS.get(spec.name, "void"), spec.name, types, names, spec.layer is Layer.KOS)


def _data_words(spec: CallSpec) -> str:
    names = [parameter.name for parameter in spec.parameters]
    if "imageSize" in names:
        return "send_data(data, (unsigned)imageSize), 0"
    width = "width" if "width" in names else "count"
    return f"send_image(data, {width}, {'height' if 'height' in names else 1}, format, type), 0"


def _words(spec: CallSpec, parameter: Parameter, value: str) -> str:
    """The C expressions of a parameter's argument words."""
    if parameter.kind is Kind.POINTER:
        return _data_words(spec)
    if parameter.kind is Kind.UINT and parameter.name in _TEXTURE_IDS:
        return f"texture_id({value})"
    word = _WORDS.get(parameter.kind, "{0}")
    if not parameter.length:
        return word.format(value)
    elements = [word.format(f"{value}[{index}]") for index in range(parameter.length)]
    if parameter.padded:
        elements[1:] = [f"vector_length(pname) > {at} ? {element} : 0" for at, element in enumerate(elements) if at]
    return ", ".join(elements)


def _recording(spec: CallSpec, function: Function) -> str:
    """A wrapper of `function` that records the call `spec`."""
    words = ", ".join(_words(spec, *pair) for pair in zip(spec.parameters, function.names, strict=True))
    record = f"record(OP_{spec.name}, {f'WORDS({words})' if words else 'NULL'});"
    if spec.name.endswith("Matrixf"):
        before = ["if (enter(CALLER)) {", "    check_matrix(m);", f"    {record}", "}"]
    else:
        before = [f"if (enter(CALLER)) {record}"]
    if spec.name in _ALWAYS:
        before.append(_ALWAYS[spec.name])
    return function.wrapper(before, ["leave();"])


def _labelling(function: Function, scope: str, before: Sequence[str] = (), after: Sequence[str] = ()) -> str:
    entry = f'Scope outer = enter_raylib(CALLER, "{function.name}", {scope});'
    check = f"CHECK_AGAINST_RAYLIB_H({function.name}({', '.join(function.names)}));"
    return function.wrapper([check, entry, *before], [*after, "leave_raylib(outer);"])


def _drawing_model(function: Function) -> str:
    style = next((f"AS_{word.upper()}" for word in ("Wires", "Points") if word in function.name), "AS_SOLID")
    record = f"if (recorded) record_model(&{function.names[0]}, {function.names[-1]}, {style});"
    return _labelling(function, "IN_RAYLIB", ["int recorded = enter(CALLER);"], [record, "leave();"])


def wrappers(written: Collection[str]) -> Iterator[str]:
    """Every wrapper but those of the functions named in `written`."""
    for spec in CALLS:
        if spec.layer is not Layer.MARKER and spec.name not in written:
            yield _recording(spec, _declare(spec))
    for name, recorded in signatures.RENAMED.items():
        yield _recording(BY_NAME[recorded], replace(_declare(BY_NAME[recorded]), name=name))
    for signature, recorded in signatures.ALIASES.items():
        yield _recording(BY_NAME[recorded], next(_parse(signature)))
    for function in _parse(signatures.SWAPS):
        yield function.wrapper(["if (enter(CALLER)) record_swap(1);"], ["leave();"])
    for function in _parse(signatures.UNSUPPORTED):
        yield function.wrapper([f'if (enter(CALLER)) record_unsupported("{function.name}");'], ["leave();"])
    for function in _parse(signatures.RAYLIB):
        yield _labelling(function, "IN_RAYLIB")
    for function in _parse(signatures.RCORE):
        yield _labelling(function, "IN_RCORE", [_ALWAYS[function.name]] if function.name in _ALWAYS else [])
    for function in _parse(signatures.RCORE_FLUSHING):
        yield _labelling(function, "IN_RCORE", ["record_hidden(OP_rlDrawRenderBatchActive, NULL);"])
    for function in _parse(signatures.MESH_MAKERS):
        upload = "if (enter(CALLER) && result.vertices) record_upload(OP_UploadMesh, &result);"
        yield _labelling(function, "IN_RAYLIB", after=[upload, "leave();"])
    yield from map(_drawing_model, _parse(signatures.MODEL_DRAWS))
