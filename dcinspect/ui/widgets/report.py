"""A page of headings, facts, tables and pictures. All text is escaped here, so callers pass it as it is."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QUrl, Signal
from PySide6.QtGui import QImage, QPainter, QTextDocument
from PySide6.QtWidgets import QFrame, QTextBrowser

from dcinspect.ui import theme
from dcinspect.ui.text import escape, fixed_font, tooltip
from dcinspect.ui.widgets.image_view import checkerboard, to_qimage


class Span(NamedTuple):
    text: str
    bold: bool = False
    dim: bool = False
    warning: bool = False
    fixed: bool = False
    swatch: str = ""
    tip: str = ""
    link: str = ""
    """What `ReportView.followed` carries when it is clicked."""


Text = str | Span | list[str | Span]


class Report:
    """Holds no Qt object, so the worker can fill it in."""

    def __init__(self) -> None:
        self.blocks: list[tuple[str, Any]] = []

    def heading(self, text: Text) -> None:
        self.blocks.append(("heading", text))

    def paragraph(self, text: Text) -> None:
        self.blocks.append(("paragraph", text))

    def facts(self, facts: Iterable[tuple[str, Text]]) -> None:
        """Names beside values, which wrap."""
        self.blocks.append(("facts", list(facts)))

    def table(self, rows: Iterable[Sequence[Text]], right: Sequence[int] = ()) -> None:
        """Striped rows. The columns in `right` are numbers."""
        self.blocks.append(("table", (list(rows), right)))

    def code(self, lines: Iterable[tuple[int, str]], marked: int) -> None:
        """Numbered source lines."""
        self.blocks.append(("code", (list(lines), marked)))

    def picture(self, pixels: np.ndarray, longest_side: int = 128) -> None:
        self.blocks.append(("picture", (pixels, longest_side)))


class ReportView(QTextBrowser):
    followed = Signal(str)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setOpenLinks(False)
        self.document().setDocumentMargin(7)
        self._colors = theme.colors()
        self._links: list[str] = []
        self._pictures = 0
        self.anchorClicked.connect(self._follow)

    def set_report(self, report: Report) -> None:
        """The scroll position stays, so that a field can be watched from one selection to the next."""
        position = self.verticalScrollBar().value()
        self.document().clear()
        self._colors, self._links, self._pictures = theme.colors(), [], 0
        self.setHtml("".join(getattr(self, f"_{kind}")(content) for kind, content in report.blocks))
        if position:
            self.document().size()  # Lays out the whole page, which the scroll bar's range needs.
            self.verticalScrollBar().setValue(position)

    def _follow(self, url: QUrl) -> None:
        self.followed.emit(self._links[int(url.path())])

    def _text(self, text: Text) -> str:
        if isinstance(text, list):
            return "".join(map(self._text, text))
        if isinstance(text, str):
            return escape(text)
        styles = (
            (text.bold, "font-weight:600"),
            (text.dim, f"color:{self._colors.dim}"),
            (text.warning, f"color:{self._colors.warning}"),
            (text.fixed, f"font-family:'{fixed_font().family()}'"),
        )
        style = ";".join(style for wanted, style in styles if wanted)
        title = f' title="{escape(tooltip(text.tip))}"' if text.tip else ""
        html = f'<span style="{style}"{title}>{escape(text.text)}</span>'
        if text.link:
            self._links.append(text.link)
            html = f'<a href="link:{len(self._links) - 1}" style="text-decoration:none">{html}</a>'
        return f'<span style="color:{escape(text.swatch)}">■</span>&nbsp;{html}' if text.swatch else html

    def _heading(self, text: Text) -> str:
        return f'<p style="margin-top:10px;margin-bottom:3px;font-weight:600">{self._text(text)}</p>'

    def _paragraph(self, text: Text) -> str:
        return f'<p style="margin-top:2px;margin-bottom:2px">{self._text(text)}</p>'

    def _facts(self, facts: list[tuple[str, Text]]) -> str:
        name_style = f"color:{self._colors.dim};white-space:nowrap;padding-right:8px"
        rows = (f'<tr><td style="{name_style}">{escape(n)}</td><td>{self._text(v)}</td></tr>' for n, v in facts)
        return f'<table cellspacing="0" cellpadding="2">{"".join(rows)}</table>'

    def _table(self, content: tuple[list[Sequence[Text]], Sequence[int]]) -> str:
        rows, right = content
        html = ""
        for number, row in enumerate(rows):
            cells = (
                f'<td align="{"right" if column in right else "left"}">{self._text(cell)}</td>'
                for column, cell in enumerate(row)
            )
            html += f'<tr bgcolor="{self._colors.base if number % 2 else self._colors.stripe}">{"".join(cells)}</tr>'
        return f'<table width="99%" cellspacing="0" cellpadding="2">{html}</table>'

    def _code(self, content: tuple[list[tuple[int, str]], int]) -> str:
        lines, marked = content
        style = f"font-family:'{fixed_font().family()}';white-space:pre-wrap"
        rows = (
            f'<tr bgcolor="{self._colors.notice if number == marked else self._colors.stripe}">'
            f'<td align="right" style="color:{self._colors.dim};white-space:nowrap;padding-right:6px">{number}</td>'
            f'<td width="100%" style="{style}">{escape(line)}</td></tr>'
            for number, line in lines
        )
        return f'<table width="99%" cellspacing="0" cellpadding="1">{"".join(rows)}</table>'

    def _picture(self, content: tuple[np.ndarray, int]) -> str:
        pixels, longest_side = content
        source, ratio = to_qimage(pixels), self.devicePixelRatioF()
        scale = longest_side / max(source.width(), source.height())
        width, height = max(1, round(source.width() * scale)), max(1, round(source.height() * scale))
        image = QImage(round(width * ratio), round(height * ratio), QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            painter.fillRect(image.rect(), checkerboard())
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, scale * ratio < 1)
            painter.drawImage(image.rect(), source)
        self._pictures += 1
        name = f"picture:{self._pictures}"
        self.document().addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), image)
        return f'<p style="margin-top:4px"><img src="{name}" width="{width}" height="{height}"></p>'
