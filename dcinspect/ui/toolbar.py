"""The toolbar: files, the transport, the frame number with its scrubber, the profile and the view."""

from __future__ import annotations

from collections.abc import Mapping

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QAction, QPalette
from PySide6.QtWidgets import QComboBox, QLabel, QSpinBox, QToolBar

from dcinspect.core.analysis.colors import FAULT_COLOR
from dcinspect.core.analysis.limits import faulty_frames
from dcinspect.core.analysis.views import VIEWS
from dcinspect.core.capture import Capture
from dcinspect.core.switches import PROFILES
from dcinspect.core.words import plural
from dcinspect.ui import theme
from dcinspect.ui.model import Change, ViewModel
from dcinspect.ui.text import plain_label, tooltip
from dcinspect.ui.widgets.controls import Chooser
from dcinspect.ui.widgets.timeline import Timeline

_PROFILE_TIP = "The stack to replay on. fork: the patched raylib and GLdc. stock: both as they are released."
_ASSUMED_TIP = "The file does not say which stack its program was built on. If it was another, choose that one here."


class Toolbar(QToolBar):
    def __init__(self, model: ViewModel, actions: Mapping[str, QAction]) -> None:
        super().__init__("Toolbar")
        self._model = model
        self._marked: Capture | None = None
        self.setObjectName("toolbar")
        self.setMovable(False)
        self.setIconSize(QSize(16, 16))
        self.toggleViewAction().setVisible(False)
        for group in (("open", "save"), ("first", "previous", "play", "next", "last")):
            self.addActions([actions[name] for name in group])
            self.addSeparator()
        self.number = QSpinBox()
        self.number.setKeyboardTracking(False)
        self.number.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.number.setAccessibleName("Frame number")
        self.number.setMinimumWidth(self.fontMetrics().horizontalAdvance("0000000000"))
        self.timeline = Timeline()
        self.profile = QComboBox()
        self.profile.addItems(PROFILES)
        self.profile.setAccessibleName("Profile")
        self.profile.setToolTip(tooltip(_PROFILE_TIP))
        tip = "\n".join(f"{view.title}: {view.summary}" for view in VIEWS.values())
        self.view = Chooser("View", tip, [view.title for view in VIEWS.values()])
        self._add_label("Frame")
        self.addWidget(self.number)
        self.last = self._add_label("")
        self.addWidget(self.timeline)
        self.addAction(actions["bookmark"])
        self.addSeparator()
        self._add_label("Profile")
        self.addWidget(self.profile)
        self.remark = self._add_label("")
        self.addSeparator()
        self._add_label("View")
        self.addWidget(self.view)
        self.view.setMaxVisibleItems(len(VIEWS))
        self.view.activated.connect(lambda index: model.set_options(view=list(VIEWS)[index]))
        self.number.valueChanged.connect(model.go_to)
        self.timeline.valueChanged.connect(model.go_to)
        self.profile.textActivated.connect(model.set_profile)
        model.changed.connect(self._follow)
        self._follow(~Change(0))

    def focus_number(self) -> None:
        self.number.setFocus()
        self.number.selectAll()

    def _add_label(self, text: str) -> QLabel:
        label = plain_label(text)
        label.setContentsMargins(6, 0, 6, 0)
        self.addWidget(label)
        return label

    def _follow(self, change: Change) -> None:
        model = self._model
        if change & (Change.CAPTURE | Change.CURSOR):
            for control in (self.number, self.timeline):
                with QSignalBlocker(control):
                    control.setEnabled(model.capture is not None)
                    control.setMaximum(max(model.frame_count - 1, 0))
                    control.setValue(model.number)
        if change & Change.OPTIONS:
            self.view.setCurrentIndex(list(VIEWS).index(model.options.view))
        stale = model.shown is not None and model.shown.frame.capture is not self._marked
        if stale or change & (Change.COUNTERS | Change.FINDINGS):
            self._mark_faults()
        if change & (Change.NOTES | Change.THEME):
            self.timeline.set_marks(theme.BOOKMARK_COLOR, {*model.bookmarks, *model.notes})
        if change & (Change.CAPTURE | Change.THEME):
            self.last.setText(f"/ {self.number.maximum()}")
            self.profile.setEnabled(model.capture is not None)
            self._remark_on_profile()

    def _mark_faults(self) -> None:
        """The limits come from a frame, and depend on the switches, so this is done again when that catches up."""
        frame = self._model.shown.frame if self._model.shown else None
        self._marked = frame.capture if frame else None
        faulty = faulty_frames(frame, self._model.counters) if frame else ()
        self.timeline.set_marks(FAULT_COLOR, {*faulty, *self._model.survey.error_frames}, below=True)

    def _remark_on_profile(self) -> None:
        capture = self._model.capture
        if capture is None:
            return
        self.profile.setCurrentText(capture.switches.profile)
        fixes = capture.switches.fixes
        remarks = {"assumed": _ASSUMED_TIP} if capture.assumed_profile else {}
        if fixes:
            changed = ", ".join(f"{name} {'on' if on else 'off'}" for name, on in fixes.items())
            remarks[f"{plural(len(fixes), 'switch')} changed"] = changed
        if edits := self._model.edits:
            remarks[plural(len(edits), "edit")] = "Draws are hidden or edited, so pictures differ from a console's."
        self.remark.setText(", ".join(remarks))
        self.remark.setToolTip(tooltip("\n".join(remarks.values())))
        palette = QPalette()
        palette.setColor(self.remark.foregroundRole(), theme.colors().warning)
        self.remark.setPalette(palette)
