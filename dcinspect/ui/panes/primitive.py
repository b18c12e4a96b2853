"""The Primitive pane: who drew the selection, what flushed it, its header, vertices and texture, and its source."""

from __future__ import annotations

from PySide6.QtGui import QCursor

from dcinspect.core.frame.frame import Frame
from dcinspect.core.frame.log_rows import Flush
from dcinspect.core.frame.primitive import Header, Primitive
from dcinspect.core.pvr2.header import BY_NAME, WORD_NAMES
from dcinspect.core.trace import op
from dcinspect.core.trace.call import Call
from dcinspect.core.words import plural
from dcinspect.ui import theme
from dcinspect.ui.edit_controls import field_menu
from dcinspect.ui.editor import edits_of_selection
from dcinspect.ui.model import Change, ViewModel
from dcinspect.ui.panes.base import Pane
from dcinspect.ui.shown import Shown, pass_name
from dcinspect.ui.text import shorten
from dcinspect.ui.widgets.report import Report, ReportView, Span, Text

_MOST_VERTICES = 12
_SOURCE_REACH = 2


class PrimitivePane(Pane):
    watches = Change.FRAME | Change.SELECTION | Change.THEME

    def __init__(self, model: ViewModel) -> None:
        super().__init__(model)
        self.view = ReportView("Primitive")
        self.body.addWidget(self.view)
        self.view.followed.connect(self._follow_link)

    def refresh(self, shown: Shown, change: Change) -> None:
        selection, primitive, frame = shown.selection, shown.primitive, shown.frame
        if primitive is not None:
            self.ask(lambda progress: _describe(primitive, _edited(shown)), self.view.set_report)
        elif any(edit.action == "hide" for edit in edits_of_selection(shown)):
            self.drop_asked()
            self.say("An edit hides the selection.\n\nPress H to show it again.")
        elif selection is not None and 0 <= selection.call < len(frame.calls):
            self.ask(lambda progress: _describe_call(frame, frame.calls[selection.call]), self.view.set_report)
        elif shown.request.selection is not None:
            self.say("The selection is not drawn in this frame.")
        elif self.model.pixel is not None:
            self.say("Nothing is drawn at that pixel: it is the background.")
        else:
            self.say("Nothing is selected.\n\nClick the picture or a row, or press Down to step through the draws.")

    def _follow_link(self, link: str) -> None:
        """A link is a call's number, or the name of a header field to edit."""
        shown = self.model.shown
        if link not in BY_NAME:
            self.model.show_call(int(link))
        elif shown and shown.primitive and shown.primitive.header:
            menu = field_menu(self, self.model, link, shown.primitive.header.value(link), link in _edited(shown))
            menu.popup(QCursor.pos() if self.view.underMouse() else self.mapToGlobal(self.rect().center()))


def _edited(shown: Shown) -> set[str]:
    return {edit.field for edit in edits_of_selection(shown)}


def call_text(call: Call, frame: Frame) -> list[str | Span]:
    """The function around a call, and then the call, which is a link if it is in this frame."""
    here = call.index >= frame.first_call
    tip = f"{call}\n{' > '.join(call.groups)}".strip()
    name = Span(call.name, link=str(call.index) if here else "", tip=tip, bold=not call.helper)
    earlier = "" if here else f", frame {call.frame}" if call.frame >= 0 else ", before frame 0"
    return [Span(call.helper, bold=True), " · ", name, earlier] if call.helper else [name, earlier]


def flush_text(flush: Flush) -> list[str | Span]:
    """The reason, and the detail where that says more than the call's name."""
    reason = Span(flush.reason, bold=True, swatch=theme.REASON_COLORS[flush.reason])
    return [reason] if flush.detail == flush.call.name else [reason, f": {flush.detail.removeprefix('texture ')}"]


def _describe(primitive: Primitive, edited: set[str]) -> Report:
    report, frame, flush = Report(), primitive.render_pass.frame, primitive.flush
    report.facts(_facts(primitive))
    _add_source(report, "Drawn at", primitive.call)
    if flush is not None:
        _add_source(report, "Flushed at", flush.call)
    if primitive.header is not None:
        _add_header(report, primitive.header, edited)
    _add_vertices(report, primitive)
    if texture := primitive.texture:
        report.heading(f"Texture {texture.id}")
        where = f"{texture.size:,} bytes at 0x{texture.address:06X}"
        report.paragraph(f"{texture.width} \N{MULTIPLICATION SIGN} {texture.height}, {texture.format}, {where}")
        if texture.upload is not None:
            report.paragraph(["Uploaded by ", *call_text(texture.upload, frame)])
        for level in texture.levels()[:1]:
            report.picture(level)
    return report


def _facts(primitive: Primitive) -> list[tuple[str, Text]]:
    submission, flush, frame = primitive.submission, primitive.flush, primitive.render_pass.frame
    size = plural(submission.vertex_count, "vertex")
    flushed: Text = ["Not batched. Submitted by ", *call_text(submission.call, frame)]
    if flush is not None:
        flushed = [*flush_text(flush), ", by ", *call_text(flush.call, frame)]
    kind = Span(primitive.list, bold=True, swatch=theme.LIST_COLORS[primitive.list])
    path = Span(f"{submission.path} path", tip=submission.path_reason)
    facts: list[tuple[str, Text]] = [
        ("Drawn by", call_text(primitive.call, frame)),
        ("List", [kind, f": {submission.list_reason}"]),
        ("Flush", flushed),
        ("Header", submission.header_reason),
        ("Draw", [f"{size} of {submission.mode}, ", path]),
    ]
    if submission.path == "generic":
        facts.append(("Why slow", submission.path_reason))
    if primitive.render_pass.target is not None:
        facts.append(("In", pass_name(primitive.render_pass)))
    return facts


def _describe_call(frame: Frame, call: Call) -> Report:
    report = Report()
    report.heading(str(call.args[0]) if call.spec.opcode == op.push else shorten(str(call), 400))
    report.paragraph(Span("No triangle of this frame starts here.", dim=True))
    facts: list[tuple[str, Text]] = [("In", " > ".join(call.groups))] if call.groups else []
    for index in (frame.flushes.table["call"] == call.index).nonzero()[0]:
        flush = frame.flushes[index]
        facts.append(("Flush", [*flush_text(flush), f", {plural(flush.vertex_count, 'vertex')}"]))
    for index in (frame.gl_errors.table["call"] == call.index).nonzero()[0][:8]:
        error = frame.gl_errors[index]
        facts.append(("Error", Span(f"{error.name} {error.detail}", warning=True)))
    for index in (frame.events.table["call"] == call.index).nonzero()[0][:8]:
        event = frame.events[index]
        facts.append(("Crash" if event.would_crash else "Note", Span(event.message, warning=event.would_crash)))
    report.facts(facts)
    _add_source(report, "Called at", call)
    return report


def _add_source(report: Report, title: str, call: Call) -> None:
    """Only text that the trace holds is shown: a path from a file is never opened."""
    if (site := call.source) is None:
        return
    name = site.file.replace("\\", "/").rpartition("/")[2]
    place = Span(str(site._replace(file=name, function="")), tip=str(site))
    report.heading([f"{title} ", place, Span(f" in {site.function}" if site.function else "", dim=True)])
    lines = call.trace.info.sources.get(site.file, "").split("\n")
    if site.file in call.trace.info.sources and 1 <= site.line <= len(lines):
        numbers = range(max(site.line - _SOURCE_REACH, 1), min(site.line + _SOURCE_REACH, len(lines)) + 1)
        texts = [shorten(lines[number - 1].rstrip().expandtabs(4), 200) for number in numbers]
        indent = min((len(text) - len(text.lstrip()) for text in texts if text), default=0)
        report.code(zip(numbers, (text[indent:] for text in texts), strict=True), site.line)


def _add_header(report: Report, header: Header, edited: set[str]) -> None:
    fields, previous = header.fields, header.previous
    report.heading(["Header ", Span("(click a value to edit it)", dim=True)])
    if previous is not None:
        changed = ", ".join(field.name for field in fields if field.changed)
        report.paragraph(Span(f"● Changed: {changed}" if changed else "The same as the one before it.", warning=True))
    rows: list[list[Text]] = []
    for word, (name, value) in enumerate(zip(WORD_NAMES, header.words, strict=True)):
        rows.append([Span(f"{name} word", dim=True), Span(f"0x{value:08X}", dim=True, fixed=True)])
        for field in (field for field in fields if field.word == word):
            part = BY_NAME[field.name]
            tip = f"{field.meaning}\nBits {part.shift + part.width - 1} to {part.shift}: 0x{field.value:X}"
            was = [Span(f" ● was {previous[field.name]}", warning=True)] if previous and field.changed else []
            remark = [Span(" edited", bold=True, warning=True)] if field.name in edited else was
            text = Span(field.text, bold=field.changed, link=field.name)
            rows.append([Span(f"\xa0\xa0{field.name}", tip=tip), [text, *remark]])
    report.table(rows)


def _add_vertices(report: Report, primitive: Primitive) -> None:
    vertices, corners = primitive.vertices, primitive.corners.table
    first = max(0, min(int((vertices.table < corners.min()).sum()) - 3, len(vertices) - _MOST_VERTICES))
    listed = vertices[first : first + _MOST_VERTICES]
    part = f"{first} to {first + len(listed) - 1} of " if len(listed) < len(vertices) else ""
    report.heading(["Vertices ", Span(f"({part}{len(vertices):,} in its strip)", dim=True)])
    rows: list[list[Text]] = [[Span(title, dim=True) for title in ("x", "y", "1/w", "u", "v", "RGBA")]]
    for vertex in listed:
        numbers = (f"{vertex.x:.5g}", f"{vertex.y:.5g}", f"{vertex.depth:.3g}", f"{vertex.u:.3g}", f"{vertex.v:.3g}")
        tip = f"x {vertex.x:.9g}, y {vertex.y:.9g}, 1/w {vertex.depth:.9g}, u {vertex.u:.9g}, v {vertex.v:.9g}"
        span = Span("", dim=vertex.record not in corners, warning=vertex.clipped, tip=f"{tip}\n{vertex.call}")
        texts = (*numbers, bytes(vertex.color).hex().upper() + ("*" if vertex.clipped else ""))
        rows.append([span._replace(text=text) for text in texts])
    report.table(rows, right=range(6))
    if any(vertex.clipped for vertex in listed):
        report.paragraph(Span("* Made by near clipping.", warning=True))
