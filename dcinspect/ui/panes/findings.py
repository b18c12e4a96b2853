"""The Findings pane: what is wrong or slow in this frame or over the trace, where it shows, and what to try."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtWidgets import QSplitter, QVBoxLayout, QWidget

from dcinspect.core.analysis.findings.finding import SEVERITIES, Finding
from dcinspect.core.analysis.findings.search import ADVICE_FRAMES, Recurring
from dcinspect.core.annotations import Selection
from dcinspect.core.frame.frame import Frame
from dcinspect.core.frame.primitive import Primitive
from dcinspect.core.words import frame_spans, milliseconds, plural
from dcinspect.ui import theme
from dcinspect.ui.model import Change, ViewModel
from dcinspect.ui.panes.base import Pane
from dcinspect.ui.panes.primitive import call_text
from dcinspect.ui.scopes import FoundScope
from dcinspect.ui.shown import Shown
from dcinspect.ui.survey import Survey
from dcinspect.ui.text import plain_label, tooltip
from dcinspect.ui.widgets.controls import Chooser, tool_button
from dcinspect.ui.widgets.report import Report, ReportView, Span
from dcinspect.ui.widgets.table import Cell, Column, Row, Table

THIS_FRAME, TRACE_ERRORS, TRACE_ALL = range(3)
_REACHES = ("This frame", "Trace: errors", "Trace: all")
_REACH_TIP = f"Trace: all seeks warnings in every frame too, and advice in up to {ADVICE_FRAMES}. That takes longer."
_COLUMNS = (
    Column("Severity", 9),
    Column("Finding"),
    Column("Frames", 6, True, "How many frames have it"),
    Column("Saves (est.)", 8, True, "The estimated time that following the advice would save in a frame"),
)
_FRAMES_COLUMN = 2
_MOST_CALLS = 4
_NOUNS = ("error", "warning", "piece of advice")
Found = Finding | Recurring


class FindingsPane(Pane):
    watches = Change.FRAME | Change.FINDINGS | Change.THEME

    def __init__(self, model: ViewModel) -> None:
        super().__init__(model)
        self.listed: Sequence[Found] = ()
        self._frame: Frame | None = None
        """The frame that `_here` is of."""
        self._here: list[Finding] = []
        self._wanted: Recurring | None = None
        """To be selected once its frame is shown."""
        self.reach = Chooser("Reach", _REACH_TIP, _REACHES)
        self.summary = plain_label(dim=True, shrink=True)
        self.stop = tool_button("Stop", "Stop the search of the trace, or go on with it.", self._stop_or_resume)
        self.fix = tool_button("Try the fix", "", self._try_fix)
        for button in (self.stop, self.fix):
            button.setAutoRaise(False)
        self.table, self.details = Table("Findings", _COLUMNS), ReportView("The finding")
        self._lay_out()
        self.reach.activated.connect(self._list)
        self.table.chosen.connect(self._choose)
        self.details.followed.connect(lambda link: model.show_call(int(link)))

    def _lay_out(self) -> None:
        """The controls are over the table alone, since the pane is low and the text needs its height."""
        left, splitter = QWidget(), QSplitter(childrenCollapsible=False)
        column = QVBoxLayout(left)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        bar = self.add_bar(self.reach, self.summary, self.stop, self.fix)
        bar.setStretch(1, 1)
        self.body.removeItem(bar)
        column.addLayout(bar)
        column.addWidget(self.table)
        splitter.addWidget(left)
        splitter.addWidget(self.details)
        splitter.setSizes([5400, 4600])
        self.body.addWidget(splitter, 1)
        self.setFocusProxy(self.table)

    @property
    def current(self) -> Found | None:
        row = self.table.currentIndex().row()
        return self.listed[row] if 0 <= row < len(self.listed) else None

    def refresh(self, shown: Shown, change: Change) -> None:
        if change & Change.FRAME:
            frame = shown.frame
            self.ask(lambda progress: frame.findings, lambda found: self._take(frame, found))
        if change & Change.THEME or self.reach.currentIndex() != THIS_FRAME:
            self._list()
        else:
            self._summarize()
            if self.current is None:
                self._describe()

    def _take(self, frame: Frame, found: list[Finding]) -> None:
        self._frame, self._here = frame, found
        self._select_wanted()
        self._list()

    def _list(self) -> None:
        """The cursor stays on a finding of the same code, so that one can be watched from frame to frame."""
        old, reach, survey = self.current, self.reach.currentIndex(), self.model.survey
        if reach == TRACE_ALL and not survey.others.wanted:
            survey.search_all()
        listed: Sequence[Found] = self._here if reach == THIS_FRAME else survey.errors.found.listed()
        if reach == TRACE_ALL:
            listed = [*listed, *survey.others.found.listed()]
        self.listed = listed
        self.table.setColumnHidden(_FRAMES_COLUMN, reach == THIS_FRAME)
        self.table.set_rows(len(listed), lambda row: _row(listed[row]))
        alike = (row for row, each in enumerate(listed) if old and (each.code, each.place) == (old.code, old.place))
        rows = sorted(alike, key=lambda row: old is None or listed[row].message != old.message)
        position = self.table.verticalScrollBar().value()
        self.table.move_to(rows[0] if rows else None)
        self.table.verticalScrollBar().setValue(position)
        self._summarize()
        self._describe()

    def _summarize(self) -> None:
        survey = self.model.survey
        counts = [sum(each.severity == severity for each in self.listed) for severity in SEVERITIES]
        found = ", ".join(plural(count, noun) for count, noun in zip(counts, _NOUNS, strict=True) if count)
        text = _progress(survey) or found or "Nothing found"
        self.summary.setText(f" {text}")
        self.summary.setToolTip(tooltip(text))
        self.stop.setVisible(survey.unfinished is not None)
        self.stop.setText("Go on" if survey.stopped else "Stop")

    def _describe(self) -> None:
        found, report = self.current, Report()
        if found is not None:
            _add_finding(report, found)
        else:
            report.paragraph(_about_errors(self.model.survey))
            hint = "Click a finding to see its calls and its pixels, and what to change."
            report.paragraph(Span(hint * bool(self.listed), dim=True))
        self.details.set_report(report)
        self.fix.setEnabled(bool(found and found.fix))
        words = f"Turn {_fix_words(found)}, and compare." if found and found.fix else "No switch tries this advice."
        self.fix.setToolTip(tooltip(words))

    def _stop_or_resume(self) -> None:
        survey = self.model.survey
        (survey.resume if survey.stopped else survey.stop)()

    def _choose(self, row: int) -> None:
        found = self.listed[row]
        self._describe()
        if isinstance(found, Finding):
            self._select(found)
        else:
            self._wanted = found
            self.model.go_to(found.example)
            self._select_wanted()

    def _select_wanted(self) -> None:
        wanted, frame = self._wanted, self._frame
        if wanted is not None and frame is not None and frame.number == self.model.number:
            self._wanted = None
            same = (each for each in self._here if (each.code, each.message) == (wanted.code, wanted.message))
            if frame.number == wanted.example and (finding := next(same, None)):
                self._select(finding)

    def _select(self, finding: Finding) -> None:
        if self.shown_with(finding.frame):
            scope = FoundScope(finding.frame, finding.triangles, finding.pixels)
            self.model.select(lambda frame: _first_of(finding), scope, by=self)

    def _try_fix(self) -> None:
        """Compare's A keeps the switches as they were, and its B follows the window."""
        found, capture = self.current, self.model.capture
        if found is not None and capture is not None:
            if isinstance(found, Recurring):
                self.model.go_to(found.example)
            self.model.set_switches(capture.switches.with_fixes(found.fix))
            self.model.compare_switches(capture.switches, None)


def _first_of(finding: Finding) -> Primitive | Selection | None:
    """A primitive where there is one, since the picture goes to its pass."""
    frame, calls, primitive = finding.frame, finding.calls.table, finding.primitive
    if primitive is None and len(calls) and any(finding.pixels(each).any() for each in frame.passes):
        primitive = frame.primitive_of_call(int(calls[0]))
    return primitive or next((Selection(call) for call in (calls - frame.first_call).tolist() if call >= 0), None)


def _progress(survey: Survey) -> str:
    if (search := survey.unfinished) is None:
        return ""
    doing = "Stopped at" if survey.stopped else "Seeking errors in" if search is survey.errors else "Seeking more in"
    return f"{doing} frame {search.reached:,} of {survey.frame_count:,}"


def _about_errors(survey: Survey) -> str:
    frames, reached = survey.error_frames, survey.errors.reached
    text = "No frame of the trace has an error."
    if frames:
        text = f"The trace has errors in {frame_spans(frames)}. F8 goes to the next."
    elif reached < survey.frame_count:
        text = f"No error in the {plural(reached, 'frame')} searched so far."
    return f"{text} The search stopped: {survey.problem}" if survey.problem else text


def _row(found: Found) -> Row:
    saving = "" if found.saving_ms is None else milliseconds(found.saving_ms)
    text = Cell(f"{found.code}: {found.place}" if found.place else found.code, tip=found.message)
    frames = Cell(f"{len(found.frames):,}", tip=frame_spans(found.frames)) if isinstance(found, Recurring) else ""
    return Cell(found.severity, theme.SEVERITY_COLORS[found.severity]), text, frames, saving


def _fix_words(found: Found) -> str:
    return " and ".join(f"{name} {'on' if on else 'off'}" for name, on in found.fix.items())


def _add_finding(report: Report, found: Found) -> None:
    report.paragraph(Span(found.message, bold=True))
    report.paragraph([found.advice, Span(f" To try it, turn {_fix_words(found)}." * bool(found.fix), dim=True)])
    if isinstance(found, Recurring):
        report.paragraph(Span(f"In {frame_spans(found.frames)}. The text is of frame {found.example}.", dim=True))
    elif found.calls:
        text: list[str | Span] = [Span("Calls: ", dim=True)]
        for call in found.calls[:_MOST_CALLS]:
            text += [*call_text(call, found.frame), ", "]
        rest = len(found.calls) - _MOST_CALLS
        report.paragraph([*text[:-1], Span(f" and {rest:,} more" * (rest > 0), dim=True)])
