"""From what the user asked to see to what the panes show: the frame, its picture and the selection. No Qt."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from dcinspect.core.analysis.limits import Fault, faults
from dcinspect.core.analysis.overlays import Overlay, Subject
from dcinspect.core.analysis.views import CONSOLE, REFERENCE, VIEWS, OverlayView
from dcinspect.core.annotations import Selection
from dcinspect.core.capture import Capture
from dcinspect.core.frame.frame import Frame
from dcinspect.core.frame.primitive import Primitive
from dcinspect.core.frame.render_pass import RenderPass
from dcinspect.core.frame.rows import Calls
from dcinspect.core.progress import Progress
from dcinspect.core.pvr2.header import LIST_NAMES, X, Y
from dcinspect.core.pvr2.scene import Picture, RenderOptions
from dcinspect.core.pvr2.writeout import pack565, unpack565
from dcinspect.core.trace.trace import Trace
from dcinspect.ui.scopes import FoundScope, Scope
from dcinspect.ui.tracking import carry

SCREEN = -1
"""The index of a frame's last pass."""
_MOST_OUTLINED = 3000


@dataclass(frozen=True)
class ViewOptions:
    view: str = CONSOLE
    """A name in `VIEWS`."""
    lists: frozenset[int] = frozenset(LIST_NAMES)
    up_to_selection: bool = False
    dither: bool = False
    outline: bool = True
    grid: bool = True


@dataclass(frozen=True)
class Request:
    capture: Capture
    number: int
    pass_index: int | None
    """None follows the selection, or else shows the screen."""
    selection: Selection | None
    selected_in: int
    """The frame that `selection` and `scope` count their calls in."""
    scope: Scope
    options: ViewOptions


@dataclass(frozen=True, eq=False)
class Shown:
    """Everything in here belongs together, even while the model has moved on to another request."""

    request: Request
    frame: Frame
    render_pass: RenderPass
    selection: Selection | None
    scope: Scope
    """The request's, carried over to this frame."""
    primitive: Primitive | None
    """What the selection names here. It may be in another pass."""
    picture: Picture
    image: np.ndarray
    """What the Frame pane shows: the picture after the view options."""
    outline: np.ndarray
    """The corners of the selection's triangles in this pass, (n, 3, 2), the selected one first."""
    drawn: RenderOptions
    """What `picture` leaves out."""
    overlay: Overlay | None
    faults: list[Fault]
    area: np.ndarray | None
    """A mask of the pixels of a finding that is selected."""

    def is_of(self, frame: Frame) -> bool:
        return self.frame.capture is frame.capture and self.frame.number == frame.number

    def pick(self, x: int, y: int) -> Primitive | Selection | None:
        """In the reference view: the console's primitive from the same calls, or the call alone if it has none."""
        if self.overlay is not None and (triangle := int(self.overlay.ids[y, x])) >= 0:
            return self.render_pass.primitive(triangle)
        if self.request.options.view != REFERENCE:
            return self.render_pass.pick(x, y, self.picture)
        found = self.frame.reference.passes[self.render_pass.index].pick(x, y)
        if found is None:
            return None
        return found.console or Selection(found.call.index - self.frame.first_call, pixel=(x, y))


def pass_name(render_pass: RenderPass) -> str:
    return "Screen" if render_pass.target is None else f"Pass {render_pass.index}: to texture {render_pass.target}"


def show(request: Request, last: Shown | None, progress: Progress) -> Shown:
    """The frame of `last` is used again if it is the same one, with all that it has cached."""
    if last is not None and last.frame.capture is request.capture and last.frame.number == request.number:
        frame = last.frame
    else:
        frame = request.capture.frame(request.number, progress)
    selection, scope = selection_in(frame, request)
    primitive = frame.find(selection) if selection else None
    render_pass = _choose_pass(frame, request.pass_index, primitive)
    selected = np.zeros(0, np.intp)
    if primitive is not None and primitive.render_pass.index == render_pass.index:
        selected = np.append(primitive.triangle, np.flatnonzero(scope(primitive)))
    subject, view = _render(render_pass, request.options, selected), VIEWS[request.options.view]
    picture, overlay = subject.picture, view.paint(subject) if isinstance(view, OverlayView) else None
    if request.options.view == REFERENCE:
        request.capture.reference(request.number, progress)  # `frame.reference` would seek without progress.
    image = overlay.image if overlay else picture.image if view.name == CONSOLE else view.image(render_pass)
    image = unpack565(pack565(image, dither=True)) if request.options.dither and not overlay else image
    frame.counters  # noqa: B018 (cached here, so that the window's thread only reads them)
    area = scope.area(render_pass) if isinstance(scope, FoundScope) else None
    outline = _corners(render_pass, selected if area is None else selected[:0])
    return Shown(
        request,
        frame,
        render_pass,
        selection,
        scope,
        primitive,
        picture,
        image,
        outline,
        subject.options,
        overlay,
        faults(frame),
        area,
    )


def selection_in(frame: Frame, request: Request) -> tuple[Selection | None, Scope]:
    if request.selection is None or request.selected_in == frame.number:
        return request.selection, request.scope
    if request.selected_in >= len(frame.capture):
        return None, request.scope
    old = _calls_of(frame.capture.trace, request.selected_in)
    return carry(old, frame.calls, request.selection, request.scope)


@lru_cache(maxsize=1)
def _calls_of(trace: Trace, number: int) -> Calls:
    return Calls(trace, int(trace.frame_starts[trace.prologue + number]), trace.frame_calls(trace.prologue + number))


def _choose_pass(frame: Frame, index: int | None, primitive: Primitive | None) -> RenderPass:
    if index is None and primitive is not None:
        return primitive.render_pass
    return frame.passes[index if index is not None and index < len(frame.passes) else SCREEN]


def _render(render_pass: RenderPass, options: ViewOptions, selected: np.ndarray) -> Subject:
    limit = None
    if options.up_to_selection and len(selected):
        limit = int(render_pass.scene.triangles["records"][selected].max())
    if limit is None and options.lists == ViewOptions.lists:
        return Subject(render_pass, render_pass.picture)
    drawn = RenderOptions(limit=limit, lists=options.lists)
    return Subject(render_pass, render_pass.render(drawn), drawn)


def _corners(render_pass: RenderPass, triangles: np.ndarray) -> np.ndarray:
    """A scope of very many triangles is thinned evenly, since the window's thread draws them."""
    if not len(triangles):
        return np.zeros((0, 3, 2), np.float32)
    records = render_pass.scene.triangles["records"][triangles[:: 1 + len(triangles) // _MOST_OUTLINED]]
    corners = render_pass.ta[records][..., X : Y + 1].view(np.float32)
    return corners * (0.5, 1) if render_pass.registers.fsaa else corners
