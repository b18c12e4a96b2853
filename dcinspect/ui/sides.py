"""What the user chose for each side of Compare. What is not chosen follows the window. No Qt."""

from __future__ import annotations

from dataclasses import dataclass

from dcinspect.core.analysis.compare_sides import Screenshot, Side, describe_side
from dcinspect.core.analysis.views import CONSOLE, REFERENCE
from dcinspect.core.capture import Capture
from dcinspect.core.frame.frame import Frame
from dcinspect.core.progress import Progress
from dcinspect.core.switches import Switches


@dataclass(frozen=True)
class SideChoice:
    view: str = CONSOLE
    switches: Switches | None = None
    number: int | None = None
    file: Capture | Screenshot | None = None
    """Another capture has its own switches, until `switches` says otherwise."""

    def capture(self, window: Capture) -> Capture:
        capture = self.file if isinstance(self.file, Capture) else window
        return capture if self.switches is None else capture.with_switches(self.switches)

    def side(self, shown: Frame, progress: Progress) -> Side | Screenshot:
        """A capture that is shorter than the window's stays on its last frame."""
        if isinstance(self.file, Screenshot):
            return self.file
        capture = self.capture(shown.capture)
        return Side.of(
            capture, min(shown.number if self.number is None else self.number, len(capture) - 1), self.view, progress
        )

    def label(self, window: Capture) -> str:
        if isinstance(self.file, Screenshot):
            return self.file.label
        parts = [self.file.path.name] if self.file is not None and self.file.path else []
        parts += [] if self.number is None else [f"frame {self.number}"]
        return ", ".join([*parts, describe_side(self.view, self.capture(window).switches)])


AT_FIRST = SideChoice(), SideChoice(REFERENCE)
