"""The Fixes pane: each switch, what it does, and what flipping it would change in this frame."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtWidgets import QCheckBox, QFrame, QHBoxLayout, QScrollArea, QSpinBox, QVBoxLayout, QWidget

from dcinspect.core.analysis.compare_switches import switch_effect
from dcinspect.core.analysis.views import REFERENCE
from dcinspect.core.capture import Capture
from dcinspect.core.errors import InputError
from dcinspect.core.frame.frame import Frame
from dcinspect.core.progress import Progress
from dcinspect.core.switches import SWITCHES, Group, Switch, Switches
from dcinspect.core.words import plural
from dcinspect.ui.model import Change, ViewModel
from dcinspect.ui.panes.base import Pane
from dcinspect.ui.shown import Shown
from dcinspect.ui.text import plain_label, signed, tooltip
from dcinspect.ui.widgets.controls import tool_button
from dcinspect.ui.worker import Lane

_REST_MS = 400
"""How long the frame must stay before the effects are measured."""
_MOST_CALLS = 20_000_000
"""Each effect replays the trace up to this frame. Further in than this, that waits for the user to ask."""
_COUNTED = {
    "submit_vertices_calls": "submission",
    "headers_emitted": "header",
    "gl_errors": "GL error",
    "leaked_bytes": "leaked byte",
    "crashes": "crash site",
}
_KIB = 1024
_RAM_KIB = 32 * 1024


def _time_changes(frame: Frame, flipped: Frame) -> list[str]:
    try:
        changes = {"SH4": flipped.cost.sh4_ms - frame.cost.sh4_ms, "PowerVR2": flipped.cost.pvr_ms - frame.cost.pvr_ms}
    except InputError:
        return ["no estimate (see Cost)"]
    texts = (f"{chip}\xa0{change:+,.2f}\xa0ms (est.)" for chip, change in changes.items() if round(change, 2))
    return [text.replace("-", "\N{MINUS SIGN}") for text in texts]


def describe_effect(frame: Frame, flipped: Frame) -> str:
    parts = []
    for name, noun in _COUNTED.items():
        if change := flipped.counters[name] - frame.counters[name]:
            parts.append(f"{signed(change)} {noun}{'' if abs(change) == 1 else 's'}")
    parts += _time_changes(frame, flipped)
    one, other = frame.passes[-1].image, flipped.passes[-1].image
    differs = one != other
    if pixels := int(np.count_nonzero(differs[..., 0] | differs[..., 1] | differs[..., 2])):
        return ", ".join((*parts, f"{plural(pixels, 'pixel')} changed"))
    return ", ".join((*parts, "same picture")) if parts else "same draws and picture"


class SwitchRow(QWidget):
    def __init__(self, switch: Switch, model: ViewModel) -> None:
        super().__init__()
        self.switch = switch
        self.box = QCheckBox(switch.name)
        self.box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.box.setAccessibleDescription(switch.summary)
        self.box.clicked.connect(lambda: model.set_fix(switch.name, self.box.isChecked()))
        self.effect = plain_label(wrap=True)
        self.top = QHBoxLayout()
        self.top.addWidget(self.box)
        self.top.addStretch()
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 3, 0, 3)
        column.setSpacing(0)
        column.addLayout(self.top)
        for label in (plain_label(switch.summary, wrap=True, dim=True), self.effect):
            label.setIndent(20)
            column.addWidget(label)


class FixesPane(Pane):
    watches = Change.CAPTURE | Change.FRAME | Change.OPTIONS

    def __init__(self, model: ViewModel) -> None:
        super().__init__(model)
        self.rows = {name: SwitchRow(switch, model) for name, switch in SWITCHES.items()}
        self._variants: dict[Switches, Capture] = {}
        self._variants_of: Capture | None = None
        self._rest = QTimer(self, singleShot=True)
        self._rest.timeout.connect(lambda: self._measure(asked=False))
        self.measure = tool_button(
            "Measure the effects on this frame",
            "Each one replays the trace from its start, which takes a while this far in.",
            lambda: self._measure(asked=True),
        )
        self.measure.setAutoRaise(False)
        self.measure.hide()
        self.free_ram = QSpinBox(minimum=-1, maximum=_RAM_KIB, singleStep=64, suffix=" KiB free")
        self.free_ram.setKeyboardTracking(False)
        self.free_ram.setSpecialValueText("Ample free RAM")
        self.free_ram.setAccessibleName("Free RAM")
        self.free_ram.setToolTip(tooltip("The main RAM that is free when a texture is converted."))
        self.free_ram.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.free_ram.wheelEvent = lambda event: event.ignore()  # type: ignore[method-assign]
        self.free_ram.valueChanged.connect(self._set_free_ram)
        self.rows["oom_guard"].top.addWidget(self.free_ram)
        self.area = QScrollArea(widgetResizable=True)
        self.area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.area.setFrameShape(QFrame.Shape.NoFrame)
        self.area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.area.setWidget(self._list())
        self.body.addWidget(self.measure, alignment=Qt.AlignmentFlag.AlignHCenter)
        self.body.addWidget(self.area)

    def _list(self) -> QWidget:
        page = QWidget()
        column = QVBoxLayout(page)
        column.setContentsMargins(7, 4, 7, 4)
        column.setSpacing(0)
        for group in Group:
            heading = plain_label(group.value)
            font = heading.font()
            font.setBold(True)
            heading.setFont(font)
            heading.setContentsMargins(0, 8 if column.count() else 0, 0, 0)
            column.addWidget(heading)
            for row in (row for row in self.rows.values() if row.switch.group is group):
                column.addWidget(row)
        column.addStretch()
        return page

    @property
    def settled(self) -> bool:
        return super().settled and not self._rest.isActive()

    def drop_work(self) -> None:
        if self._rest.isActive():
            self._rest.stop()
            self.invalidate()
        super().drop_work()

    def refresh(self, shown: Shown, change: Change) -> None:
        capture = self.model.capture or shown.frame.capture
        self.drop_asked()
        for name, row in self.rows.items():
            row.box.setChecked(capture.switches[name])
            row.effect.setEnabled(False)
        if change & Change.CAPTURE:
            with QSignalBlocker(self.free_ram):
                ram = capture.switches.free_ram
                self.free_ram.setValue(-1 if ram is None else min(ram // _KIB, _RAM_KIB))
        self._rest.start(0 if self._variants_of is None else _REST_MS)

    def _set_free_ram(self, kib: int) -> None:
        if self.model.capture is not None:
            self.model.set_switches(replace(self.model.capture.switches, free_ram=None if kib < 0 else kib * _KIB))

    def _measure(self, asked: bool) -> None:
        shown = self.model.shown
        if shown is None or shown.frame.capture is not self.model.capture:
            return
        frame, capture = shown.frame, shown.frame.capture
        far = frame.first_call > _MOST_CALLS
        self.measure.setVisible(far and not asked)
        # The flipped captures have checkpoints of their own, so that they do not evict the shown one's.
        kept = self._variants if self._variants_of is capture and not far else {}
        self._variants, self._variants_of = {}, capture
        for name, row in self.rows.items():
            if row.switch.group is not Group.REFERENCE:
                switches = capture.switches.with_fixes({name: not capture.switches[name]})
                variant = kept.get(switches) or Capture(capture.trace, switches, annotations=capture.annotations)
                if not far:
                    self._variants[switches] = variant
                work = partial(_effect, name, frame, None if far and not asked else variant)
                label = f"Measuring {name}" if asked else ""
                self.ask(work, partial(self._show_effect, row), key=name, lane=Lane.BACKGROUND, label=label)
            elif self.model.options.view == REFERENCE:
                work = partial(_reference_effect, name, frame)
                self.ask(work, partial(self._show_effect, row), key=name, lane=Lane.BACKGROUND)
            else:
                row.effect.setText("Choose the reference view to see its effect.")

    def _show_effect(self, row: SwitchRow, effect: tuple[bool, str]) -> None:
        matters, text = effect
        row.box.setEnabled(matters)
        row.effect.setEnabled(matters)
        row.effect.setText(text)

    def fail(self, error: Exception) -> None:
        """The switches stay in reach whatever became of a measurement."""
        self.measure.show()


def _effect(name: str, frame: Frame, variant: Capture | None, progress: Progress) -> tuple[bool, str]:
    """Whether the switch can matter, and a line on why not or on what it changes."""
    if reason := frame.capture.why_inapplicable(name):
        return False, reason
    state = "off" if frame.capture.switches[name] else "on"
    if variant is None:
        return True, f"If {state}: not measured"
    effect = describe_effect(frame, variant.frame(frame.number, progress))
    variant.replay.forget_frames()
    return True, f"If {state}: {effect}"


def _reference_effect(name: str, frame: Frame, progress: Progress) -> tuple[bool, str]:
    effect = switch_effect(frame.capture, frame.number, name, progress)
    return True, f"Replaces {effect.replaces}. Changes {plural(effect.changed_pixels, 'pixel')}."
