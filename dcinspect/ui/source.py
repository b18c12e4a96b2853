"""What the window opens: a file or the demo, with the command line's options."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from dcinspect.core.capture import Capture
from dcinspect.core.opening import frame_number, open_capture, open_demo
from dcinspect.core.progress import Progress


@dataclass(frozen=True)
class Source:
    """What to open, and how."""

    path: Path | None = None
    """None is the demo."""
    frame: int | None = None
    profile: str | None = None
    fixes: Mapping[str, bool] | None = None
    trusted: bool = False
    """It may run, if it is a script."""
    free_ram: int | None = None
    elf: Path | None = None

    @property
    def name(self) -> str:
        return "the demo" if self.path is None else self.path.name

    def read(self, progress: Progress) -> Capture:
        if self.path is None:
            return open_demo(self.profile, self.fixes, progress, free_ram=self.free_ram)
        return open_capture(
            self.path, self.profile, self.fixes, progress,
            run_scripts=self.trusted, elf=self.elf, free_ram=self.free_ram,
        )  # fmt: skip

    def load(self, progress: Progress) -> Capture:
        """Also replay the first frame to show, so that a file which fails at once does not replace the open one."""
        capture = self.read(progress)
        number = frame_number(capture, self.frame)
        capture.frame(number, progress)
        return capture.with_annotations(replace(capture.annotations, frame=number))
