"""Says why a command pauses when its kernels are not in the cache yet."""

from __future__ import annotations

import functools

from numba.core import event

from dcinspect.cli.output import tell


class _Notice(event.Listener):
    told = False

    def on_start(self, _: event.Event) -> None:
        if not self.told:
            self.told = True
            tell("compiling for this machine, which is done once and can take a minute")

    def on_end(self, _: event.Event) -> None:
        pass


@functools.cache
def announce_compiling() -> None:
    event.register("numba:compile", _Notice())
