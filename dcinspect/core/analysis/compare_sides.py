"""What can be compared: a frame as the console or the reference view draws it, or a picture from a file."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from dcinspect.core.analysis.compare_draws import Draws, console_draws, reference_draws
from dcinspect.core.analysis.views import CONSOLE, REFERENCE, VIEWS
from dcinspect.core.capture import Capture
from dcinspect.core.errors import InputError
from dcinspect.core.files import open_input
from dcinspect.core.frame.frame import Frame
from dcinspect.core.frame.primitive import Primitive
from dcinspect.core.progress import Progress, no_progress
from dcinspect.core.pvr2.registers import HEIGHT, WIDTH
from dcinspect.core.switches import SWITCHES, Group, Switches

if TYPE_CHECKING:
    from dcinspect.core.frame.reference import ReferencePrimitive

Facts = dict[str, str]


def describe_side(view: str, switches: Switches) -> str:
    """Such as `PowerVR2, fork, batcher off`: the view, and only the switches that it reads."""
    is_reference = view == REFERENCE
    fixes = {
        name: on for name, on in switches.fixes.items() if (SWITCHES[name].group is Group.REFERENCE) == is_reference
    }
    flips = [f"{name} {'on' if on else 'off'}" for name, on in fixes.items()]
    return ", ".join([VIEWS[view].title, *[switches.profile] * (not is_reference), *flips])


@dataclass(frozen=True, eq=False)
class Side:
    """The screen of a frame. Nothing is drawn until its image is asked for."""

    frame: Frame
    view: str = CONSOLE

    @classmethod
    def of(cls, capture: Capture, number: int, view: str, progress: Progress = no_progress) -> Side:
        """With progress while earlier frames are replayed."""
        if view == REFERENCE:
            capture.reference(number, progress)
        return cls(capture.frame(number, progress), view)

    @property
    def label(self) -> str:
        capture = self.frame.capture
        name = capture.path.name if capture.path else "the demo"
        return f"{name}, frame {self.frame.number}: {describe_side(self.view, capture.switches)}"

    @property
    def image(self) -> np.ndarray:
        return VIEWS[self.view].image(self.frame.passes[-1])

    @property
    def counters(self) -> dict[str, int]:
        """The reference view has no batcher and no GLdc to count."""
        return {} if self.view == REFERENCE else self.frame.counters

    @property
    def draws(self) -> Draws:
        return reference_draws(self.frame) if self.view == REFERENCE else console_draws(self.frame)

    def pick(self, x: int, y: int) -> Primitive | ReferencePrimitive | None:
        return (self.frame.reference if self.view == REFERENCE else self.frame).pick(x, y)

    def console_primitive(self, x: int, y: int) -> Primitive | None:
        found = self.pick(x, y)
        return found if found is None or isinstance(found, Primitive) else found.console

    def facts(self, x: int, y: int) -> Facts:
        """A pixel's colour, and the primitive that won it."""
        found, facts = self.pick(x, y), _color_facts(self.image, x, y)
        if found is None:
            return facts | {"Drawn by": "nothing: it is the background"}
        call = found.call
        facts["Drawn by"] = (
            f"{f'{call.helper}: ' if call.helper else ''}{call.name}, call {call.index - self.frame.first_call}"
        )
        if call.source:
            facts["Source"] = str(call.source)
        if isinstance(found, Primitive):
            return facts | _console_facts(found)
        facts |= {"Mode": found.mode, "Texture": str(found.texture or "none")}
        return facts | {"On the console": _fate(found, self.frame, x, y)}


def _color_facts(image: np.ndarray, x: int, y: int) -> Facts:
    return {"RGB": " ".join(map(str, image[y, x].tolist()))}


def _console_facts(primitive: Primitive) -> Facts:
    texture, flush, header = primitive.texture, primitive.flush, primitive.header
    facts = {"Mode": primitive.submission.mode, "Texture": str(texture.id) if texture else "none"}
    if texture:
        facts["Stored as"] = texture.format
    facts["List"] = f"{primitive.list}, {header['src_blend']}/{header['dst_blend']}" if header else primitive.list
    return facts | {"Flush": f"{flush.reason} ({flush.detail})" if flush else "not batched"}


def _fate(found: ReferencePrimitive, frame: Frame, x: int, y: int) -> str:
    """What the console made of the same calls."""
    primitive, winner = found.console, frame.pick(x, y)
    if primitive is None:
        return "no triangle is sent"
    shows = winner is not None and primitive.render_pass.target is None and primitive.strip == winner.strip
    fate = f"{primitive.list} triangle {primitive.triangle}, which {'shows' if shows else 'does not show'} here"
    texture = primitive.render_pass.textures.get(found.texture)
    if texture and texture.stored.rejection:
        return f"{fate}. Texture {texture.id} was refused: {texture.stored.rejection}"
    return fate


@dataclass(frozen=True, eq=False)
class Screenshot:
    """A picture of the whole screen, such as a console's or an emulator's. It has no counters and no draws."""

    label: str
    image: np.ndarray
    view = None
    draws = None

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> Screenshot:
        """A picture of another size is scaled, if it has the screen's shape."""
        import PIL.Image

        from dcinspect.core.scene.images import decode_image

        with open_input(path) as file:
            picture = PIL.Image.fromarray(np.asarray(decode_image(file, path).pixels)[..., :3])
        size = f"{picture.width}x{picture.height}"
        if picture.width * HEIGHT != picture.height * WIDTH:
            raise InputError(f"it is {size}; crop it to the screen, which is {WIDTH}x{HEIGHT} or any 4:3 size", path)
        label = Path(path).name + ("" if picture.width == WIDTH else f", scaled from {size}")
        return cls(label, np.asarray(picture.resize((WIDTH, HEIGHT), PIL.Image.Resampling.BOX)))

    @property
    def counters(self) -> dict[str, int]:
        return {}

    def facts(self, x: int, y: int) -> Facts:
        return _color_facts(self.image, x, y)


def is_screenshot(path: Path) -> bool:
    return path.suffix.lower() == ".png"
