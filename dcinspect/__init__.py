"""dcinspect replays a Dreamcast game's calls through a model of raylib's rlgl, GLdc and the PowerVR2.

    capture = dcinspect.open("game.dctrace")
    capture[-1].pick(320, 240).flush.reason

Importing the package is cheap: numba loads with the first capture.
"""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING

from dcinspect.core.errors import InputError

if TYPE_CHECKING:
    from dcinspect.core.capture import Capture

__all__ = ["InputError", "open"]


def open(path: str | os.PathLike[str], profile: str | None = None, fixes: Mapping[str, bool] | None = None) -> Capture:
    """Open any input format. Without `profile` and `fixes`, a file opens with the switches that it names."""
    from dcinspect.core.opening import open_capture

    return open_capture(path, profile, fixes, run_scripts=True)
