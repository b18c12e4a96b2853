"""The controls for what-if edits that several panes share, and the banner that says the picture is edited."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QInputDialog, QMenu, QWidget

from dcinspect.core.analysis.views import REFERENCE
from dcinspect.core.pvr2 import header
from dcinspect.core.words import plural
from dcinspect.ui import theme
from dcinspect.ui.edit_targets import edit_words
from dcinspect.ui.model import Change, ViewModel
from dcinspect.ui.text import plain_label
from dcinspect.ui.widgets.controls import tool_button
from dcinspect.ui.widgets.image_view import ImageView

_ADDRESS_UNIT = 8
_MOST_NAMED = 3


def offer_edits(widget: QWidget, model: ViewModel) -> None:
    """Add Hide and Solo to a widget's context menu. They act on the selection."""
    for text, action in (("Hide or Show\tH", "hide"), ("Solo\tS", "solo")):
        widget.addAction(text).triggered.connect(partial(_toggle, model, action))
    widget.addAction("Remove This Frame's Edits\tShift+H").triggered.connect(model.editor.restore_frame)


def _toggle(model: ViewModel, action: str) -> None:
    model.editor.toggle(action)


def offer_edits_on_picture(view: ImageView, model: ViewModel) -> None:
    """A right click selects what is under it, and opens the menu."""

    def pop_up(position: QPoint) -> None:
        if pixel := view.pixel_at(position.toPointF()):
            model.pick(*pixel)
        menu.popup(view.mapToGlobal(position))

    menu = QMenu(view)
    offer_edits(menu, model)
    view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    view.customContextMenuRequested.connect(pop_up)


def field_menu(parent: QWidget, model: ViewModel, name: str, value: int, edited: bool) -> QMenu:
    """The values that a field of the selection's header can take. It deletes itself when it closes."""
    field, menu = header.BY_NAME[name], QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    if field == header.ADDRESS:
        menu.addAction("Another Address…").triggered.connect(lambda: _ask_address(parent, model, value))
    for each in () if field == header.ADDRESS else range(1 << field.width):
        action = menu.addAction(header.value_name(field, each))
        action.setCheckable(True)
        action.setChecked(each == value)
        if each != value:
            action.triggered.connect(lambda _=False, each=each: model.editor.set_field(name, each))
    if edited:
        menu.addSeparator()
        menu.addAction("The Game's Value").triggered.connect(lambda: model.editor.set_field(name, None))
    return menu


def _ask_address(parent: QWidget, model: ViewModel, value: int) -> None:
    def take(text: str) -> None:
        try:
            units, rest = divmod(int(text, 16), _ADDRESS_UNIT)
        except ValueError:
            units, rest = -1, 0
        if rest or not 0 <= units < 1 << header.ADDRESS.width:
            model.editor.said.emit("The address was not changed: it must be a multiple of 8 below 0x1000000, in hex.")
        else:
            model.editor.set_field("address", units)

    dialog = QInputDialog(parent)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle("Texture address")
    dialog.setLabelText("Bytes into video memory, in hex:")
    dialog.setTextValue(header.value_name(header.ADDRESS, value))
    dialog.textValueSelected.connect(take)
    dialog.open()


class EditBanner(QWidget):
    """It cannot be dismissed, and stays in every frame so that scrubbing does not resize the picture."""

    def __init__(self, model: ViewModel) -> None:
        super().__init__()
        self._model = model
        self.label = plain_label(shrink=True)
        self.restore = tool_button("Restore", "Remove this frame's edits (Shift+H).", model.editor.restore_frame)
        row = QHBoxLayout(self)
        row.setContentsMargins(12, 2, 2, 2)
        row.addWidget(self.label, 1)
        row.addWidget(self.restore)
        row.addWidget(tool_button("List", "List every edit.", lambda: model.pane_wanted.emit("Edits")))
        self.hide()
        model.changed.connect(self._follow)

    def _follow(self, change: Change) -> None:
        if not change & (Change.FRAME | Change.OPTIONS):
            return
        shown = self._model.shown
        edits, here = (shown.frame.capture.annotations.edits, shown.frame.edits) if shown else ((), ())
        self.setVisible(bool(edits))
        self.restore.setEnabled(bool(here))
        kinds = list(dict.fromkeys(map(edit_words, here)))
        named = ", ".join(kinds[:_MOST_NAMED]) + ", …" * (len(kinds) > _MOST_NAMED)
        elsewhere = f"This frame has no edit; other frames have {plural(len(edits), 'edit')}."
        edited = "Edited, so not the console's picture"
        if self._model.options.view == REFERENCE:
            edited = "Edited, but the reference view ignores edits"
        self.label.setText(f"{edited}: {named}" if here else elsewhere)
        font = self.label.font()
        font.setBold(bool(here))
        self.label.setFont(font)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.colors().notice))
            if self.restore.isEnabled():
                painter.fillRect(0, 0, 5, self.height(), QColor(theme.colors().warning))
