"""A table of some submissions, of any frames. Choosing one selects it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from dcinspect.core.analysis.places import place
from dcinspect.core.annotations import Selection
from dcinspect.core.frame.frame import Frame
from dcinspect.core.progress import Progress
from dcinspect.ui import scopes, theme
from dcinspect.ui.model import ViewModel
from dcinspect.ui.widgets.table import Cell, Column, Row, Table

Draws = Sequence[tuple[Frame, int]]


class DrawTable(Table):
    def __init__(self, model: ViewModel, title: str) -> None:
        super().__init__(title, [Column("List", 5), Column(title), Column("Verts", 5, numeric=True)])
        self._model = model
        self._draws: Draws = ()
        self.chosen.connect(self._select)

    def set_draws(self, draws: Draws, shown: Frame) -> None:
        """The current row stays while the draws do."""
        named, before = ([(frame.number, index) for frame, index in each] for each in (draws, self._draws))
        self._draws, row = draws, self.currentIndex().row()
        self.set_rows(len(draws), partial(_row, draws, shown))
        self.move_to(row if named == before else None)

    def _select(self, row: int) -> None:
        frame, index = self._draws[row]
        submission, model = frame.submissions[index], self._model

        def find(progress: Progress) -> Selection:
            primitive = submission.primitive
            return primitive.selection if primitive else Selection(max(submission.call.index - frame.first_call, 0))

        done = partial(model.go_to_selection, frame.number, None, scope=scopes.draw_scope)
        if model.capture is frame.capture:
            model.worker.submit("select", find, done)


def _row(draws: Draws, shown: Frame, row: int) -> Row:
    frame, index = draws[row]
    submission = frame.submissions[index]
    where = [f"frame {frame.number}"] * (frame.number != shown.number)
    if len(frame.passes) > 1:
        where.append("screen" if submission.render_pass.target is None else f"pass {submission.render_pass.index}")
    text = place(submission.first_call) + (f" ({', '.join(where)})" if where else "")
    return Cell(submission.list, theme.LIST_COLORS[submission.list]), text, submission.vertex_count
