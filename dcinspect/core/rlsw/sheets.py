"""Makes the texels that `textures.py` only describes, and keeps them. A sheet is a texture's mip levels end to end."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence

import numpy as np

from dcinspect.core.cache import MIB, SizedCache
from dcinspect.core.rlsw.textures import Level

Options = frozenset[str]
"""The reference view's switches that are on."""


class Sheets:
    """`render` draws a pass of a frame again. Any thread may ask."""

    def __init__(self, render: Callable[[int, int, Options], np.ndarray]) -> None:
        self._render = render
        self._made: SizedCache[np.ndarray] = SizedCache(128 * MIB, lambda texels: texels.nbytes + 256)

    def _key(self, level: Level, options: Options) -> Hashable:
        return level.key, options if level.rendered else None

    def make(self, level: Level, options: Options, picture: np.ndarray | None = None) -> np.ndarray:
        """From its base, and from `picture` if its render is at hand."""
        given = [self.texels(level.base, options)] if level.base else []
        if level.render:
            given.append(self._render(*level.render, options) if picture is None else picture)
        return self._made.put(self._key(level, options), level.make(*given))

    def texels(self, level: Level, options: Options) -> np.ndarray:
        """A texture that feeds back into itself is made from thousands before it, so this does not recurse."""
        waiting, opened = [level], set()
        while True:
            last = waiting[-1]
            made = self._made.find(self._key(last, options))
            if made is None and last.key not in opened:
                opened.add(last.key)
                waiting += [need for need in (last.base, *last.sampled) if need]
                continue
            made = self.make(last, options) if made is None else made
            waiting.pop()
            if not waiting:
                return made

    def sheet(self, levels: Sequence[Level], palette: Level | None, options: Options) -> np.ndarray:
        if len(levels) == 1 and not palette:
            return np.ascontiguousarray(self.texels(levels[0], options))

        def join() -> np.ndarray:
            joined = np.concatenate([self.texels(level, options).ravel() for level in levels])
            return self.texels(palette, options).view(np.uint32).take(joined) if palette else joined

        return self._made.get((palette and palette.key, *(self._key(level, options) for level in levels)), join)
