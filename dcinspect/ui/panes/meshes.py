"""The Meshes pane: a model's submeshes and strips, what a sidecar buys it, and making one."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFileDialog,
    QPushButton,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from dcinspect.core.analysis.model_study import Alternatives, alternatives
from dcinspect.core.dcmesh.convert import convert_file
from dcinspect.core.dcmesh.model_files import MODEL_SUFFIXES, sidecar_path
from dcinspect.core.dcmesh.orbit import NO_STRIP, Orbit
from dcinspect.core.dcmesh.trial import as_opened, is_trial, with_sidecar
from dcinspect.core.opening import read_trace
from dcinspect.core.progress import Progress
from dcinspect.core.trace.trace import Trace
from dcinspect.core.words import plural
from dcinspect.ui import dialogs, scopes, theme
from dcinspect.ui.model import Change, ViewModel
from dcinspect.ui.panes import mesh_content as content
from dcinspect.ui.panes.base import Pane
from dcinspect.ui.shown import Shown
from dcinspect.ui.text import plain_label, shorten, tooltip
from dcinspect.ui.widgets.bar_chart import BarChart
from dcinspect.ui.widgets.boxes import split
from dcinspect.ui.widgets.orbit_view import OrbitView
from dcinspect.ui.widgets.report import ReportView
from dcinspect.ui.widgets.table import Table
from dcinspect.ui.worker import Lane

_TIPS = {
    "Weld": "Merge vertices that differ only in what the format drops, such as normals. "
    "Not for a mesh whose vertices the game moves or colours one by one.",
    "Try fresh strips": "Replay with a freshly made sidecar for this model. No file is written.",
    "Undo": "Go back to the sidecars that the file was opened with.",
    "Convert…": "Write a .dcmesh sidecar for a model file.",
}


class MeshesPane(Pane):
    watches = Change.FRAME | Change.SELECTION | Change.THEME

    def __init__(self, model: ViewModel) -> None:
        super().__init__(model)
        self.subject: content.Subject | None = None
        self.options: Alternatives | None = None
        self.orbit: Orbit | None = None
        self.strip = NO_STRIP
        self._lit: range | None = None
        self._wanted: int | None = None
        self._add_controls()
        self._add_views()

    def _add_controls(self) -> None:
        self.models = QComboBox(minimumContentsLength=12)
        self.models.setAccessibleName("Model")
        self.models.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.models.activated.connect(self._choose_model)
        self._said = plain_label(dim=True, shrink=True)
        self.weld = QCheckBox("Weld")
        self.weld.toggled.connect(self._show_strips)
        self.try_fresh, self.undo, self.convert = map(QPushButton, ("Try fresh strips", "Undo", "Convert…"))
        self.try_fresh.clicked.connect(self._try_fresh)
        self.undo.clicked.connect(self._undo)
        self.convert.clicked.connect(self._convert)
        buttons = self.weld, self.try_fresh, self.undo, self.convert
        for button in buttons:
            button.setToolTip(tooltip(_TIPS[button.text()]))
        bar = self.add_bar(self.models, self._said, *buttons)
        bar.setStretch(0, 1)
        bar.setStretch(1, 1)

    def _add_views(self) -> None:
        self.orbit_view, self.report = OrbitView(), ReportView("The model's sidecar and costs")
        self.report.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.orbit_view.moved.connect(self._draw)
        self.orbit_view.picked.connect(self._choose_strip)
        self.submeshes = Table("Submeshes", content.SUBMESH_COLUMNS)
        self.submeshes.chosen.connect(self._choose_submesh)
        self.strips = Table("Strips", content.STRIP_COLUMNS)
        self.strips.chosen.connect(self._choose_strip)
        self.vertices = Table("The strip's vertices", content.VERTEX_COLUMNS)
        self.lengths, histogram = BarChart("Strips by length"), QWidget()
        column = QVBoxLayout(histogram)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.lengths)
        column.addStretch()
        self._strip_page = split(self.strips, self.vertices, (5, 9))
        self.tabs = QTabWidget(documentMode=True)
        for page, title in ((self.submeshes, "Submeshes"), (self._strip_page, "Strips"), (histogram, "Strip lengths")):
            self.tabs.addTab(page, title)
        above = split(self.orbit_view, self.report, (1, 1))
        self.body.addWidget(split(above, self.tabs, (3, 2), vertical=True), 1)

    def refresh(self, shown: Shown, change: Change) -> None:
        if change & Change.FRAME or self.subject is None:
            frame, wanted, earlier = shown.frame, self._wanted, self.subject
            self.ask(lambda progress: content.find_subject(frame, wanted, earlier), self._show_subject)
        elif change & Change.THEME:
            self._show_report()
            self._draw()
        if change & Change.SELECTION and not change & Change.FRAME:
            self._follow_selection()

    def _choose_model(self) -> None:
        self._wanted = self.models.currentData()
        if self.model.shown:
            self.refresh(self.model.shown, Change.FRAME)

    def _show_subject(self, subject: content.Subject | str) -> None:
        if isinstance(subject, str):
            self.subject = None
            self.say(subject)
            return
        earlier, self.subject = self.subject, subject
        loaded = [(shorten(each.loaded.path, 80), each.loaded.call) for each in subject.found.models]
        if loaded != [(self.models.itemText(row), self.models.itemData(row)) for row in range(self.models.count())]:
            self.models.clear()
            for name, call in loaded:
                self.models.addItem(name, call)
        self.models.setCurrentIndex(self.models.findData(subject.report.loaded.call))
        self.undo.setVisible(is_trial(subject.report.trace))
        row = self.submeshes.currentIndex().row()
        self.submeshes.set_rows(subject.submesh_count(), subject.submesh_row)
        if earlier and earlier.study is subject.study:
            self.submeshes.move_to(row)
        else:
            self.options = None
            self.model.worker.drop((self, "options"))
        if self.options is None and not self.model.worker.has((self, "options")):
            work = partial(alternatives, subject.study)
            self.ask(work, self._show_options, key="options", lane=Lane.BACKGROUND, label="Making strips")
        self._show_options(self.options)

    def _show_options(self, options: Alternatives | None) -> None:
        self.options = options
        self.try_fresh.setEnabled(bool(options and options.fresh))
        self._show_report()
        self._show_strips()

    def _show_report(self) -> None:
        if self.subject:
            self.report.set_report(content.model_report(self.subject, self.options))

    def _show_strips(self) -> None:
        """The model's own strips, or else the fresh ones."""
        own = self.subject.study.sidecar if self.subject else None
        sidecar = own or (self.options.fresh.get(self.weld.isChecked()) if self.options else None)
        self.model.worker.drop((self, "orbit"))
        if self.orbit and self.orbit.sidecar is sidecar:
            self._draw()
            self._follow_selection()
        elif sidecar:
            self._take_orbit(None)
            self.ask(lambda progress: Orbit(sidecar), self._take_orbit, key="orbit")
        else:
            self._take_orbit(None)

    def _take_orbit(self, orbit: Orbit | None) -> None:
        self.orbit = orbit
        self.lengths.set_bars(content.length_bars(orbit) if orbit else [])
        if orbit:
            self.strips.set_rows(int(orbit.first_strips[-1]), partial(content.strip_row, orbit))
        else:
            self.strips.set_rows(0, lambda row: ())
        self._mark(NO_STRIP)
        self._follow_selection()

    def _mark(self, strip: int, lit: range | None = None) -> None:
        orbit = self.orbit
        self.strip = strip if orbit and strip < orbit.first_strips[-1] else NO_STRIP
        self._lit = lit
        if self.strips.currentIndex().row() != self.strip:
            self.strips.move_to(self.strip)
        if orbit and self.strip != NO_STRIP:
            self._lit = range(strip, strip + 1)
            self.submeshes.move_to(orbit.locate(strip)[0])
            self.vertices.set_rows(len(orbit.vertices_of(strip)), partial(content.vertex_row, orbit, strip))
        else:
            self.vertices.set_rows(0, lambda row: ())
        self._draw()

    def _draw(self) -> None:
        orbit, key = self.orbit, (self, "picture")
        if orbit is None or self.subject is None:
            self.model.worker.drop(key)
            self.orbit_view.set_picture(None, "There are no strips to show." if self.options else "Making strips…")
            return
        source = "The sidecar" if orbit.sidecar is self.subject.study.sidecar else "A fresh sidecar, not in use"
        caption = f"{source}: {plural(int(orbit.first_strips[-1]), 'strip')}"
        render = partial(orbit.render, self.orbit_view.view, int(theme.colors().canvas[1:], 16), self._lit, self.strip)
        show = partial(self.orbit_view.set_picture, caption=caption)
        self.model.worker.submit(key, lambda progress: render(), show, late=True)

    def _choose_strip(self, strip: int) -> None:
        subject, orbit = self.subject, self.orbit
        self._mark(strip)
        if subject and orbit and self.strip != NO_STRIP:
            self.tabs.setCurrentWidget(self._strip_page)
            if orbit.sidecar is subject.study.sidecar:
                self.model.select(lambda frame: subject.primitive_of(*orbit.locate(strip)), by=self)

    def _choose_submesh(self, number: int) -> None:
        if self.orbit:
            bounds = self.orbit.first_strips[number : number + 2].tolist()
            self._mark(NO_STRIP, range(*bounds) if len(bounds) == 2 else range(0))
        if (subject := self.subject) and number in subject.draws:
            call = subject.draws[number][0] - subject.frame.first_call
            self.model.select_calls(call, call, by=self)

    def _follow_selection(self) -> None:
        shown, subject, orbit = self.model.shown, self.subject, self.orbit
        if self.model.chooser is self or not (shown and shown.primitive and subject and orbit):
            return
        primitive = shown.primitive
        if shown.frame.log is subject.frame.log and self.model.scope is scopes.strip_scope:
            self.ask(lambda progress: subject.strip_of(primitive, orbit), self._mark, key="selection")

    def _try_fresh(self) -> None:
        if self.subject and self.options:
            report, sidecar = self.subject.report, self.options.fresh[self.weld.isChecked()]
            self._replay(report.trace, with_sidecar(report.trace, report.loaded, sidecar.to_bytes()))
            self.model.set_fix("dcmesh", True)

    def _undo(self) -> None:
        if capture := self.model.capture:
            self._replay(capture.trace, as_opened(capture.trace))

    def _replay(self, old: Trace, new: Trace) -> None:
        """Put one trace in the place of another, unless the window has gone on to a third."""
        if (capture := self.model.capture) and capture.trace is old:
            self.model.replace_capture(capture.with_other_trace(new))

    def _ask_model_file(self) -> Path | None:
        capture = self.model.capture
        if capture and capture.path and capture.path.suffix.lower() in MODEL_SUFFIXES:
            return capture.path
        folder = str(capture.path.parent) if capture and capture.path else ""
        kinds = f"glTF models ({' '.join(f'*{suffix}' for suffix in MODEL_SUFFIXES)})"
        name = QFileDialog.getOpenFileName(self, "Choose the model to convert", folder, kinds)[0]
        return Path(name) if name else None

    def _convert(self) -> None:
        capture, weld, source = self.model.capture, self.weld.isChecked(), self._ask_model_file()
        target = source and dialogs.ask_save_path(self, "Write the sidecar", sidecar_path(source), "DCMesh sidecar")
        if capture is None or source is None or target is None:
            return

        def work(progress: Progress) -> Trace | None:
            convert_file(source, target, weld, progress)
            return read_trace(source, progress) if (source, target) == (capture.path, sidecar_path(source)) else None

        def done(reopened: Trace | None) -> None:
            self._said.setText(f"Wrote {target.name}")
            if reopened:
                self._replay(capture.trace, reopened)

        self.model.worker.submit(object(), work, done, lane=Lane.FILE, label=f"Converting {source.name}")
