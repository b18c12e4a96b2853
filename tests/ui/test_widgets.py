import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtTest import QTest

from dcinspect.ui.text import tooltip
from dcinspect.ui.widgets.image_view import Camera, ImageView
from dcinspect.ui.widgets.outline import Outline, Tree, stops_of
from dcinspect.ui.widgets.report import Report, ReportView, Span
from dcinspect.ui.widgets.table import Column, Table

MARKUP = '<b title="x">bold</b> & <img src="file:///nothing">'


def shown(qtbot, widget):
    qtbot.addWidget(widget)
    widget.resize(400, 300)
    widget.show()
    qtbot.waitExposed(widget)
    return widget


def test_a_long_table_makes_only_the_rows_in_view(qtbot):
    made = set()
    table = shown(qtbot, Table("test", [Column("Number", 8, True), Column("Text")]))
    table.set_rows(200_000, lambda row: made.add(row) or (row, "text"))
    table.grab()
    table.move_to(150_000)
    table.selectAll()
    table.grab()
    assert 150_000 in made
    assert len(made) < 100


def test_an_outline_lists_what_a_plain_walk_of_the_tree_does(qtbot):
    outline = shown(qtbot, Outline("test", [Column("Node")]))
    for seed in range(30):
        random = np.random.default_rng(seed)
        depth = [0]
        for _ in range(60):
            depth.append(int(random.integers(0, depth[-1] + 2)))
        is_open = random.random(len(depth)) < 0.6
        outline.set_tree(Tree(np.array(depth), stops_of(np.array(depth)), np.arange(61), is_open, lambda n: [n]))
        expected, closed_at = [], None
        for node, level in enumerate(depth):
            if closed_at is None or level <= closed_at:
                expected.append(node)
                closed_at = None if is_open[node] else level
        assert outline.nodes.tolist() == expected
        outline.reveal(wanted := int(random.integers(61)))
        assert outline.current_node == wanted


def test_a_row_opens_by_its_arrow_or_enter_and_stays_open_in_the_next_tree(qtbot):
    depth = np.array([0, 1, 1, 0])
    tree = Tree(depth, stops_of(depth), np.arange(4), np.zeros(4, bool), lambda node: [node])
    outline = shown(qtbot, Outline("test", [Column("Node")]))
    outline.set_tree(tree)
    QTest.mouseClick(outline.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(8, 8))
    outline.set_tree(tree)
    assert outline.nodes.tolist() == [0, 1, 2, 3]
    outline.move_to(0)
    QTest.keyClick(outline, Qt.Key.Key_Return)
    assert outline.nodes.tolist() == [0, 3]


def test_zooming_keeps_the_pixel_under_the_mouse_and_moves_a_linked_view(qtbot):
    camera = Camera()
    views = [shown(qtbot, ImageView("test", camera)) for _ in range(2)]
    for view in views:
        view.set_image(np.zeros((30, 40, 3), np.uint8))
    mouse = QPointF(125, 75)
    views[0].zoom_by(1, mouse)
    assert [(view.zoom, view.pixel_at(mouse)) for view in views] == [(12, (12, 7))] * 2


def test_a_drag_pans_and_picks_nothing(qtbot):
    view, picked = shown(qtbot, ImageView("test")), []
    view.set_image(np.zeros((30, 40, 3), np.uint8))
    view.picked.connect(lambda *pixel: picked.append(pixel))
    QTest.mousePress(view, Qt.MouseButton.LeftButton, pos=QPoint(105, 105))
    QTest.mouseMove(view, QPoint(155, 125))
    QTest.mouseRelease(view, Qt.MouseButton.LeftButton, pos=QPoint(155, 125))
    assert (picked, view.pixel_at(QPointF(155, 125))) == ([], (10, 10))


def test_markup_in_a_report_or_a_tooltip_stays_text(qtbot):
    report, view = Report(), shown(qtbot, ReportView("test"))
    report.heading(MARKUP)
    report.facts([(MARKUP, Span(MARKUP, tip=MARKUP, link=MARKUP))])
    report.table([[MARKUP]])
    report.code([(1, MARKUP)], 1)
    view.set_report(report)
    assert view.toPlainText().replace("\xa0", " ").count(MARKUP) == 5
    assert QTextDocumentFragment.fromHtml(tooltip(MARKUP)).toPlainText() == MARKUP
