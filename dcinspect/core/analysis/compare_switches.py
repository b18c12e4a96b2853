"""What each reference switch does to one frame: the operations it replaces, and the pixels it changes."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from dcinspect.core.capture import Capture
from dcinspect.core.frame.reference import ReferenceFrame
from dcinspect.core.progress import Progress, no_progress
from dcinspect.core.switches import SWITCHES, Group

REFERENCE_SWITCHES = [name for name, switch in SWITCHES.items() if switch.group is Group.REFERENCE]
_RECIPROCALS_PER_BLOCK = 3
_PLACES = ("perspective divides", "in triangle set-up", "in quads", "in lines")


class SwitchEffect(NamedTuple):
    name: str
    operations: dict[str, int]
    """What it replaces in this frame, by what they are."""
    changed_pixels: int
    """Between off and on, with the other switches as they are."""

    @property
    def replaces(self) -> str:
        return ", ".join(f"{count:,} {what}" for what, count in self.operations.items() if count) or "nothing"


def _operations(name: str, off: ReferenceFrame, on: ReferenceFrame) -> dict[str, int]:
    tally, passes = on.drawn.tally, [each.drawn for each in on.drawn.passes]
    masked = {"texture coordinate wraps": sum(drawn.maskable for drawn in passes)}
    match name:
        case "rlsw_fast_rcp":
            spans = _RECIPROCALS_PER_BLOCK * sum(drawn.blocks for drawn in passes)
            return dict(zip(_PLACES, tally["reciprocals"], strict=True)) | {"in spans": spans}
        case "rlsw_matrix_kernels":
            names = {"vertex transforms": "transforms", "matrix products": "products", "MVP refreshes": "refreshes"}
            return {what: tally[counted] for what, counted in names.items()}
        case "rlsw_pot_wrap":
            return masked
        case "rlsw_pot_only":
            clamped = sum(each.drawn.unmaskable for each in off.drawn.passes)
            return masked | {
                "other wraps, now clamped": clamped,
                "calls refused": len(on.gl_errors) - len(off.gl_errors),
            }
    return {"32-bit pixel writes": sum(drawn.written for drawn in passes)}


def switch_effect(capture: Capture, number: int, name: str, progress: Progress = no_progress) -> SwitchEffect:
    off, on = (capture.with_fixes(**{name: state}).reference(number, progress) for state in (False, True))
    unequal = off.image != on.image
    changed = np.count_nonzero(unequal[..., 0] | unequal[..., 1] | unequal[..., 2])
    return SwitchEffect(name, _operations(name, off, on), int(changed))


def switch_effects(capture: Capture, number: int, progress: Progress = no_progress) -> list[SwitchEffect]:
    return [switch_effect(capture, number, name, progress) for name in REFERENCE_SWITCHES]
