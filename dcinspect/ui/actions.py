"""Every command of the window, as data: its menu, its keys and what it does."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from dcinspect.ui.window import Window


class Action(NamedTuple):
    name: str
    menu: str
    text: str
    run: Callable[[Window], object]
    keys: tuple[str, ...] = ()
    icon: str = ""
    checked: Callable[[Window], bool] | None = None
    needs_capture: bool = True
    starts_group: bool = False


def _option(name: str, text: str, key: str, starts_group: bool = False) -> Action:
    def is_on(window: Window) -> bool:
        return bool(getattr(window.model.options, name))

    def flip(window: Window) -> None:
        window.model.set_options(**{name: not is_on(window)})

    return Action(name, "View", text, flip, (key,), checked=is_on, starts_group=starts_group)


MENUS = ("File", "Edit", "View", "Frame", "Help")
# fmt: off
ACTIONS = (
    Action("open", "File", "&Open…", lambda w: w.choose_file(), ("Ctrl+O",), "open", needs_capture=False),
    Action("reload", "File", "Re&load", lambda w: w.watcher.reload(), ("F5",), starts_group=True),
    Action("watch", "File", "&Follow Changes to the File", lambda w: w.watcher.set_enabled(not w.watcher.enabled),
           checked=lambda w: w.watcher.enabled),
    Action("elf", "File", "C&hoose the Program's ELF…", lambda w: w.choose_elf()),
    Action("save", "File", "&Save", lambda w: w.document.save(), ("Ctrl+S",), "save", starts_group=True),
    Action("save_as", "File", "Save &As…", lambda w: w.document.save_as(), ("Ctrl+Shift+S",)),
    Action("save_range", "File", "Save a Ra&nge…", lambda w: w.document.save_range()),
    Action("save_picture", "File", "Save the &Picture…", lambda w: w.save_picture()),
    Action("quit", "File", "&Quit", lambda w: w.close(), ("Ctrl+Q",), needs_capture=False, starts_group=True),

    Action("undo", "Edit", "&Undo the Edit", lambda w: w.model.editor.undo(), ("Ctrl+Z",)),
    Action("redo", "Edit", "&Redo the Edit", lambda w: w.model.editor.redo(), ("Ctrl+Shift+Z", "Ctrl+Y")),
    Action("hide", "Edit", "&Hide or Show the Selection", lambda w: w.model.editor.toggle("hide"), ("H",),
           starts_group=True),
    Action("solo", "Edit", "&Solo the Selection", lambda w: w.model.editor.toggle("solo"), ("S",)),
    Action("restore", "Edit", "Remove This &Frame's Edits", lambda w: w.model.editor.restore_frame(), ("Shift+H",)),

    _option("up_to_selection", "Draw Only &Up to the Selection", "Ctrl+U"),
    _option("outline", "&Outline the Selection", "Ctrl+L"),
    _option("dither", "565 &Dithered Output", "Ctrl+D"),
    _option("grid", "Pixel &Grid", "Ctrl+'"),
    Action("rearrange", "View", "Re&arrange Panes", lambda w: w.panes.set_locked(not w.panes.locked),
           checked=lambda w: not w.panes.locked, needs_capture=False, starts_group=True),
    Action("reset_layout", "View", "&Reset Layout", lambda w: w.panes.reset(), needs_capture=False),

    Action("play", "Frame", "&Play", lambda w: w.playback.set_playing(not w.playback.playing), ("Space",), "play",
           checked=lambda w: w.playback.playing),
    Action("first", "Frame", "&First Frame", lambda w: w.model.go_to(0), ("Home",), "first"),
    Action("previous", "Frame", "P&revious Frame", lambda w: w.model.go_to(w.model.number - 1), ("Left",), "previous"),
    Action("next", "Frame", "&Next Frame", lambda w: w.model.go_to(w.model.number + 1), ("Right",), "next"),
    Action("last", "Frame", "&Last Frame", lambda w: w.model.go_to(w.model.frame_count - 1), ("End",), "last"),
    Action("go_to", "Frame", "&Go to Frame", lambda w: w.toolbar.focus_number(), ("Ctrl+G",)),
    Action("previous_error", "Frame", "Previous Frame with Err&ors", lambda w: w.model.go_to_error(-1), ("Shift+F8",)),
    Action("next_error", "Frame", "Next Frame with &Errors", lambda w: w.model.go_to_error(1), ("F8",)),
    Action("previous_draw", "Frame", "Pre&vious Draw", lambda w: w.model.step_draw(-1), ("Up",), starts_group=True),
    Action("next_draw", "Frame", "Next &Draw", lambda w: w.model.step_draw(1), ("Down",)),
    Action("deselect", "Frame", "&Clear the Selection", lambda w: w.model.clear_selection(), ("Ctrl+Shift+A",)),
    Action("find", "Frame", "F&ind a Call", lambda w: w.panes.focus("Calls"), ("Ctrl+F",)),
    Action("bookmark", "Frame", "&Bookmark", lambda w: w.model.toggle_bookmark(), ("Ctrl+B",), "bookmark",
           checked=lambda w: w.model.number in w.model.bookmarks, starts_group=True),
    Action("previous_bookmark", "Frame", "Previous Bookmar&k", lambda w: w.model.go_to_bookmark(-1), ("Shift+F2",)),
    Action("next_bookmark", "Frame", "Ne&xt Bookmark", lambda w: w.model.go_to_bookmark(1), ("F2",)),
    Action("note", "Frame", "&Write a Note", lambda w: w.panes.focus("Notes"), ("Ctrl+N",)),

    Action("keys", "Help", "&Keys and Mouse", lambda w: w.show_keys(), ("F1",), needs_capture=False),
    Action("about", "Help", "&About dcinspect", lambda w: w.show_about(), needs_capture=False),
)
# fmt: on

OTHER_KEYS = (
    ("Click the picture", "Select what is drawn there"),
    ("Drag, wheel", "Pan and zoom the picture"),
    ("+  -  0  1", "Zoom in, out, to fit, to 100%"),
    ("Shift+arrows", "Pick the next pixel; with Ctrl, 16 away"),
    ("Enter", "Open or close a row of a tree"),
    ("Ctrl+C", "Copy the selected rows as text"),
    ("Ctrl+1 to Ctrl+9", "Go to a pane"),
    ("Esc", "Cancel long work, or go back to the picture"),
)
"""What the widgets do themselves, for the help."""
