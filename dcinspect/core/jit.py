"""The compiler flags and the disk cache of every numba kernel.

`@kernel` marks a function that Python calls, and `@inner` one that kernels call. Neither uses fastmath, because
geometry must round as the C code does. Neither counts references or allocates: the caller passes every buffer in.
"""

from __future__ import annotations

import functools
import hashlib
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.core.caching import FunctionCache, UserProvidedCacheLocator
from numba.core.runtime import rtsys
from numba.extending import register_jitable

from dcinspect.core.jit_linking import LinkOnlyCompiler

Function = TypeVar("Function", bound=Callable[..., Any])
Record = Any
"""One element of a structured array. In a kernel it is a bare pointer whose fields are attributes."""
i64: Any = numba.int64
"""Widens an integer in a kernel, so that the functions it is passed to are compiled for one type."""

_PACKAGE = Path(__file__).parent.parent
_IMPORT = re.compile(rb"^from dcinspect\.([\w.]+) import (\([^)]*\)|.*)", re.MULTILINE)
_FLAGS: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_INNER_FLAGS = _FLAGS | {"pipeline_class": LinkOnlyCompiler}


def cache_folder() -> Path:
    """Where compiled kernels are kept. Kernels with bounds checks get a folder of their own."""
    root = os.environ.get("DCINSPECT_CACHE") or platformdirs.user_cache_dir("dcinspect", appauthor=False)
    return Path(root) / f"numba-{numba.__version__}{'-checked' if numba.config.BOUNDSCHECK else ''}"


@functools.cache
def _source(path: Path) -> tuple[bytes, list[Path]]:
    """A module's text, and the modules of ours that it imports."""
    text = path.read_bytes()
    candidates = []
    for module, names in _IMPORT.findall(text):
        base = _PACKAGE.joinpath(*module.decode().split("."))
        candidates += [base, *(base / name.decode() for name in re.findall(rb"\w+", names))]
    return text, [file for candidate in candidates if (file := candidate.with_suffix(".py")).is_file()]


@functools.cache
def source_stamp(path: Path) -> str:
    """A hash of a module and all that it imports. numba's own stamp misses a change to a callee in another file."""
    reached, waiting = set(), [path]
    while waiting:
        if (module := waiting.pop()) not in reached:
            reached.add(module)
            waiting += _source(module)[1]
    return hashlib.sha256(b"".join(_source(module)[0] for module in sorted(reached))).hexdigest()[:16]


class StampedLocator(UserProvidedCacheLocator):
    """Tells numba to keep a kernel in the user's cache folder, under its `source_stamp`."""

    def get_cache_path(self) -> str:
        return str(cache_folder() / self.get_source_stamp())

    def get_source_stamp(self) -> str:
        return source_stamp(Path(self._py_file))

    @classmethod
    def from_function(cls, py_func: Callable[..., Any], py_file: str) -> StampedLocator:
        return cls(py_func, py_file)


class _QuickCache(FunctionCache):
    """numba sets up its whole compiler before it loads a cached kernel, which takes longer than loading all of ours."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


def kernel(function: Function) -> Function:
    """Compile `function` on its first call, cached on disk where that can be written. It releases the GIL."""
    dispatcher = numba.njit(nogil=True, **_FLAGS)(function)
    others = numba.config.CACHE_LOCATOR_CLASSES
    numba.config.CACHE_LOCATOR_CLASSES = f"{__name__}.StampedLocator"
    try:
        if _cache_is_writable():
            dispatcher._cache = _QuickCache(function)
    finally:
        numba.config.CACHE_LOCATOR_CLASSES = others
    return cast(Function, dispatcher)


def inner(function: Function) -> Function:
    """Let kernels call `function`. It stays an ordinary Python function too."""
    # Left unsaid, `forceinline` is inherited, and all below an inlined caller is compiled a second time.
    return cast(Function, register_jitable(forceinline=False, **_INNER_FLAGS)(function))


def inlined(function: Function) -> Function:
    """As `inner`, for a small function in a hot loop: LLVM always inlines it."""
    return cast(Function, register_jitable(forceinline=True, **_INNER_FLAGS)(function))


def array_view(function: Function) -> Function:
    """As `inner`, for a function that returns part of an array or a record, which numba allows only with counting."""
    return cast(Function, register_jitable(forceinline=True, **_INNER_FLAGS | {"_nrt": True})(function))


@functools.cache
def _cache_is_writable() -> bool:
    try:
        cache_folder().mkdir(parents=True, exist_ok=True)
    except OSError:
        return False
    return os.access(cache_folder(), os.W_OK)
