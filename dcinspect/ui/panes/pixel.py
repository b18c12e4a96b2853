"""The Pixel pane: every fragment of the selected pixel in the hardware's order, and what became of each."""

from __future__ import annotations

from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter

from dcinspect.core.analysis.places import place
from dcinspect.core.analysis.views import REFERENCE
from dcinspect.core.frame.fragment import Fragment
from dcinspect.core.frame.render_pass import RenderPass
from dcinspect.core.pvr2.history import Color, Outcome
from dcinspect.core.words import plural
from dcinspect.ui import theme
from dcinspect.ui.edit_controls import offer_edits
from dcinspect.ui.model import Change, ViewModel
from dcinspect.ui.panes.base import Pane
from dcinspect.ui.panes.primitive import call_text
from dcinspect.ui.shown import Shown, ViewOptions
from dcinspect.ui.text import plain_label
from dcinspect.ui.widgets.report import Report, ReportView, Span, Text
from dcinspect.ui.widgets.table import Cell, Column, Row, Table

_COLUMNS = (
    Column("List", 5),
    Column("Drawn by"),
    Column("Fate", 9),
    Column("Result", 10, tip="The pixel's red, green and blue after this fragment"),
)
_FATES = {
    Outcome.DEPTH: "failed depth",
    Outcome.ALPHA: "failed alpha",
    Outcome.OVERFLOW: "overflow",
}


@dataclass(frozen=True, eq=False)
class History:
    render_pass: RenderPass
    pixel: tuple[int, int]
    fragments: list[Fragment]

    def row(self, index: int) -> Row:
        fragment = self.fragments[index]
        primitive, lost = fragment.primitive, fragment.fate not in (Outcome.DRAWN, Outcome.AVERAGED)
        paints = fragment.source is not None or primitive is None
        result = Cell(_hex(fragment.color)[1:], _hex(fragment.color)) if paints else Cell("")
        fate = Cell(_fate(fragment), tip=fragment.why, dim=lost)
        if primitive is None:
            return "", Cell(_name(fragment), dim=lost), fate, result
        name = Cell(_name(fragment), tip=place(primitive.call), dim=lost)
        return Cell(primitive.list, theme.LIST_COLORS[primitive.list]), name, fate, result


class PixelPane(Pane):
    watches = Change.PICTURE | Change.SELECTION | Change.THEME

    def __init__(self, model: ViewModel) -> None:
        super().__init__(model)
        self.history: History | None = None
        self.summary = plain_label(wrap=True, shrink=True)
        self.table, self.details = Table("Fragments", _COLUMNS), ReportView("The fragment")
        splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        splitter.addWidget(self.table)
        splitter.addWidget(self.details)
        splitter.setSizes([4200, 5800])
        self.add_bar(self.summary)
        self.body.addWidget(splitter, 1)
        self.setFocusProxy(self.table)
        offer_edits(self.table, model)
        self.table.chosen.connect(self._choose)
        self.details.followed.connect(lambda link: model.show_call(int(link)))

    def refresh(self, shown: Shown, change: Change) -> None:
        pixel, render_pass, known = self.model.pixel, shown.render_pass, self.history
        if pixel is None:
            self.drop_asked()
            self.say("No pixel is selected.\n\nClick the picture to see everything that was drawn there.")
        elif known is not None and known.render_pass is render_pass and known.pixel == pixel:
            self.drop_asked()
            self._follow()
        else:
            self.ask(lambda progress: History(render_pass, pixel, render_pass.history(*pixel)), self._take)

    def _take(self, history: History) -> None:
        self.history = history
        self.table.set_rows(len(history.fragments), history.row)
        self._follow()

    def _follow(self) -> None:
        history, shown = self.history, self.model.shown
        if history is None or shown is None:
            return
        if not history.fragments:
            self.say("That pixel is outside the picture.")
            return
        self.summary.setText(_summary(history, self.model.options))
        row = self.table.currentIndex().row()
        if self.model.chooser is not self or row < 0:
            rows = range(len(history.fragments))[::-1]
            selected = (n for n in rows if shown.primitive and history.fragments[n].primitive == shown.primitive)
            row = next(selected, next((n for n in rows if history.fragments[n].fate is Outcome.DRAWN), 0))
            self.table.move_to(row)
        self.details.set_report(_describe(history.fragments, row))

    def _choose(self, row: int) -> None:
        if (history := self.history) is not None:
            self.model.select(lambda frame: history.fragments[row].primitive, by=self, pixel=history.pixel)


def _hex(color: Color) -> str:
    return f"#{bytes(color[:3]).hex().upper()}"


def _fate(fragment: Fragment) -> str:
    return _FATES.get(fragment.fate, fragment.fate.value)


def _name(fragment: Fragment) -> str:
    if fragment.call is None:
        return "Both samples" if fragment.fate is Outcome.AVERAGED else "Background"
    return fragment.call.helper or fragment.call.name


def _summary(history: History, options: ViewOptions) -> str:
    count = sum(fragment.primitive is not None for fragment in history.fragments)
    text = f"Pixel {history.pixel[0]}, {history.pixel[1]}: {plural(count, 'fragment')}, in the order drawn"
    if options.view == REFERENCE:
        return f"{text} by the PowerVR2, not by the reference view."
    if options.up_to_selection or options.lists != ViewOptions.lists:
        return f"{text}, with those that the picture now leaves out."
    return text


def _color(color: Color, with_alpha: bool = True) -> Span:
    red, green, blue, alpha = color
    return Span(f"{red}, {green}, {blue}" + f", alpha {alpha}" * with_alpha, swatch=_hex(color))


def _describe(fragments: list[Fragment], row: int) -> Report:
    report, fragment = Report(), fragments[row]
    facts: list[tuple[str, Text]] = []
    if primitive := fragment.primitive:
        facts.append(("Drawn by", call_text(primitive.call, primitive.render_pass.frame)))
    if fragment.why:
        facts.append(("Lost", Span(fragment.why, warning=True)))
    if winner := fragment.lost_to:
        facts.append(("Lost to", call_text(winner.call, winner.render_pass.frame)))
    if fragments[-1].fate is Outcome.AVERAGED and fragment is not fragments[-1]:
        facts.append(("Sample", "The right one of two" if fragment.sample else "The left one of two"))
    facts.append(("Depth", _depth(fragment)))
    facts += _stages(fragment)
    if fragment.blend:
        source, tile = fragment.blend
        times = "\N{MULTIPLICATION SIGN}"
        facts += [("Tile", _color(fragments[row - 1].color)), ("Blend", f"new {times} {source} + tile {times} {tile}")]
    if fragment.blend or primitive is None:
        facts.append(("Result", _color(fragment.color, with_alpha=False)))
    report.facts(facts)
    return report


def _depth(fragment: Fragment) -> str:
    """With enough digits to tell it from the stored depth."""
    depth, stored = fragment.depth, fragment.stored_depth
    if stored is None:
        return f"{depth:.5g}"
    digits = 9 if depth != stored and f"{depth:.5g}" == f"{stored:.5g}" else 5
    return f"{depth:.{digits}g}, tested {fragment.depth_test} against {stored:.{digits}g}"


def _stages(fragment: Fragment) -> list[tuple[str, Text]]:
    texel, shaded, fogged, source = fragment.texel, fragment.shaded, fragment.fogged, fragment.source
    if shaded is None or fogged is None or source is None:
        return []
    stages: list[tuple[str, Text]] = [
        ("Texel", _color(texel) if texel else Span("Not textured", dim=True)),
        ("Shaded", _color(shaded)),
        ("Fogged", _color(fogged) if fogged != shaded else Span("No change", dim=True)),
    ]
    return stages if source == fogged else [*stages, ("New", _color(source))]
