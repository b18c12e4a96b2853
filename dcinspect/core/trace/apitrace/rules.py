"""Which call of GLdc's stands for each function of desktop OpenGL, where only the numbers need converting."""

from __future__ import annotations

import re
from typing import NamedTuple

from dcinspect.core.trace import op
from dcinspect.core.trace.apitrace import code
from dcinspect.core.trace.table import BY_NAME, Kind, Layer

NOTHING, BY_HAND = -1, -2
"""In the place of an opcode: the call leaves no code, or Python writes it."""


class Rule(NamedTuple):
    opcode: int = NOTHING
    divisor: float = 1.0
    """Integer colours and normals are fractions of their type's maximum."""
    lacking: bool = False
    """GLdc has no such call, or only one that does less."""


_VENDOR = re.compile(r"(ARB|EXT|OES|KHR|APPLE)$")
_SWAP = re.compile(r"(glX|egl|wgl)Swap(Layer|Multiple)?Buffers.*|CGLFlushDrawable")
WINDOW_SYSTEM = re.compile(r"(glX|egl|wgl|CGL)[A-Z].*")
_WITHOUT_EFFECT = re.compile(
    r"gl(Get|Is|Are|Debug|Object(Ptr)?Label|Prioritize|StringMarker|(Unl|L)ockArrays|FlushMapped"
    r"|Gen(Lists|Buffers|VertexArrays)|FrameTerminator).*"
)
_FORM = re.compile(
    r"gl(Vertex|TexCoord|MultiTexCoord|Color|Normal|Rect|Translate|Scale|Rotate|(?:Load|Mult)(?:Transpose)?Matrix)"
    r"([1-4]?)(u?[bsi]|f|d)v?"
)
_MAXIMUM = {"b": 2**7 - 1, "ub": 2**8 - 1, "s": 2**15 - 1, "us": 2**16 - 1, "i": 2**31 - 1, "ui": 2**32 - 1}
_MOST_COMPONENTS = {"Vertex": "3", "TexCoord": "2", "MultiTexCoord": "2"}

_OPCODES = {
    _VENDOR.sub("", name): spec.opcode
    for name, spec in BY_NAME.items()
    if spec.layer is Layer.GL and not any(p.kind in (Kind.POINTER, Kind.IDS) for p in spec.parameters)
}
_OPCODES |= {f"glTexParameter{form}": op.glTexParameteri for form in ("f", "fv", "iv")}
_OPCODES |= {f"glTexEnv{form}": op.glTexEnvi for form in ("f", "fv", "iv")}
_OPCODES |= {
    "glLighti": op.glLightf,
    "glOrthof": op.glOrtho,
    "glFrustumf": op.glFrustum,
    "glCallList": code.CALL_LIST,
    "glListBase": code.LIST_BASE,
    "glDeleteLists": code.DELETE_LISTS,
    "glPushAttrib": code.PUSH_ATTRIB,
    "glPopAttrib": code.POP_ATTRIB,
    "glPopDebugGroup": op.pop,
}
# GLdc does not know the program's texture ids in a framebuffer, and would do nothing with them.
del _OPCODES["glFramebufferTexture2D"]
_LESSER = {"glBlendFuncSeparate": op.glBlendFunc} | {n: _OPCODES[n] for n in _OPCODES if n.startswith("glCopyTex")}
_FAKE = {"glViewport": Rule(code.WINDOW), "glScissor": Rule()}
"""apitrace records the window's size as these two calls when a context is first made current."""


def plain_name(name: str) -> str:
    """A function's name without the suffix of the extension that it came from."""
    return _VENDOR.sub("", name)


def rule_for(name: str, fake: bool) -> Rule:
    name = plain_name(name)
    if fake and name in _FAKE:
        return _FAKE[name]
    if name in _LESSER:
        return Rule(_LESSER[name], lacking=True)
    if name in _OPCODES:
        return Rule(_OPCODES[name])
    if form := _FORM.fullmatch(name):
        return _float_form(*form.groups())
    if _SWAP.fullmatch(name):
        return Rule(op.glKosSwapBuffers)
    draws_nothing = WINDOW_SYSTEM.fullmatch(name) or _WITHOUT_EFFECT.fullmatch(name) or not name.startswith("gl")
    return Rule(lacking=not draws_nothing)


def _float_form(stem: str, components: str, element: str) -> Rule:
    most = _MOST_COMPONENTS.get(stem, components)
    opcode = _OPCODES.get(f"gl{stem}{components}f", _OPCODES.get(f"gl{stem}{most}f", NOTHING))
    divisor = _MAXIMUM.get(element, 1) if stem in ("Color", "Normal") else 1
    return Rule(opcode, divisor, lacking=components > most)
