"""A numba pipeline for functions that only kernels call, which shortens the first compile by about a third.

numba optimises every function, with all its callees, and makes machine code of it, at every level of a call tree.
This pipeline leaves both to the kernel at the top. It overrides internals, so pyproject.toml bounds numba's version.
"""

from __future__ import annotations

import functools
from typing import Any

from numba import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

# numba spells out a record's type, field by field, for messages that it seldom shows.
types.Record.__repr__ = functools.cache(types.Record.__repr__)


class _NeverRun:
    """Stands for the code generator, of which numba asks one thing more for code that is never run by itself."""

    def set_env(self, name: str, environment: Any) -> None:
        pass


class _LinkOnlyLibrary(JITCodeLibrary):
    @property
    def codegen(self) -> Any:
        return _NeverRun() if self._finalized else self._codegen

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0


class LinkOnlyCompiler(Compiler):
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _LinkOnlyLibrary(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)
