"""Opcodes by name, as in `op.glBegin`. They are plain integers, which kernels fold into constants."""

from dcinspect.core.trace.table import CALLS

globals().update({spec.name: spec.opcode for spec in CALLS})


def __getattr__(name: str) -> int:
    raise AttributeError(f"the call table has no {name}")
