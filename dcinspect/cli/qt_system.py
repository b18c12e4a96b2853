"""What Qt needs of the system: a display and, on Linux, libraries that its wheel does not bring.

run.py imports this before anything is installed, so it uses the standard library only.
"""

from __future__ import annotations

import ctypes
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

NATIVE = "native"
"""The platform on Windows and macOS, where Qt needs no help."""


class Library(NamedTuple):
    """A shared library, and its package for each package manager."""

    file: str
    apt: str
    dnf: str
    pacman: str


_ALWAYS = (
    Library("libGL.so.1", "libgl1", "libglvnd-glx", "libglvnd"),
    Library("libEGL.so.1", "libegl1", "libglvnd-egl", "libglvnd"),
    Library("libX11.so.6", "libx11-6", "libX11", "libx11"),
    Library("libxkbcommon.so.0", "libxkbcommon0", "libxkbcommon", "libxkbcommon"),
    Library("libglib-2.0.so.0", "libglib2.0-0", "glib2", "glib2"),
    Library("libdbus-1.so.3", "libdbus-1-3", "dbus-libs", "dbus"),
    Library("libfreetype.so.6", "libfreetype6", "freetype", "freetype2"),
    Library("libfontconfig.so.1", "libfontconfig1", "fontconfig", "fontconfig ttf-dejavu"),
    Library("libzstd.so.1", "libzstd1", "libzstd", "zstd"),
)
_BY_PLATFORM = {
    "xcb": (
        Library("libxkbcommon-x11.so.0", "libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11"),
        Library("libX11-xcb.so.1", "libx11-xcb1", "libX11-xcb", "libx11"),
        Library("libxcb-cursor.so.0", "libxcb-cursor0", "xcb-util-cursor", "xcb-util-cursor"),
        Library("libxcb-icccm.so.4", "libxcb-icccm4", "xcb-util-wm", "xcb-util-wm"),
        Library("libxcb-image.so.0", "libxcb-image0", "xcb-util-image", "xcb-util-image"),
        Library("libxcb-keysyms.so.1", "libxcb-keysyms1", "xcb-util-keysyms", "xcb-util-keysyms"),
        Library("libxcb-render-util.so.0", "libxcb-render-util0", "xcb-util-renderutil", "xcb-util-renderutil"),
        Library("libxcb-util.so.1", "libxcb-util1", "xcb-util", "xcb-util"),
        Library("libxcb-sync.so.1", "libxcb-sync1", "libxcb", "libxcb"),
        Library("libxcb-xkb.so.1", "libxcb-xkb1", "libxcb", "libxcb"),
        *(
            Library(f"libxcb-{part}.so.0", f"libxcb-{part}0", "libxcb", "libxcb")
            for part in ("randr", "render", "shape", "shm", "xfixes")
        ),
    ),
    "wayland": (
        Library("libwayland-client.so.0", "libwayland-client0", "libwayland-client", "wayland"),
        Library("libwayland-cursor.so.0", "libwayland-cursor0", "libwayland-cursor", "wayland"),
    ),
}
_INSTALLERS = {
    "apt": (["apt-get", "update"], ["apt-get", "install", "-y", "--no-install-recommends"]),
    "dnf": (["dnf", "install", "-y"],),
    "pacman": (["pacman", "-S", "--needed", "--noconfirm"],),
}
"""The commands of each package manager. The last takes the packages."""


def platform() -> str | None:
    """The Qt platform to use: the one that QT_QPA_PLATFORM names, else the display's. None without a display."""
    chosen = os.environ.get("QT_QPA_PLATFORM")
    if chosen and chosen != "xcb":
        return chosen
    if sys.platform in ("win32", "darwin"):
        return NATIVE
    wayland = os.environ.get("WAYLAND_DISPLAY")
    if not chosen and wayland and os.path.exists(os.path.join(os.environ.get("XDG_RUNTIME_DIR", ""), wayland)):
        return "wayland;xcb"
    return "xcb" if os.environ.get("DISPLAY") and _x_server_answers() else None


def go_offscreen() -> None:
    """Draw without a display, unless the user chose a platform that works. On Windows, Qt must be shown the fonts."""
    if not os.environ.get("QT_QPA_PLATFORM") or platform() is None:
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    if windows := os.environ.get("WINDIR"):
        os.environ.setdefault("QT_QPA_FONTDIR", os.path.join(windows, "Fonts"))


def _x_server_answers() -> bool:
    """DISPLAY often outlives its server, as in tmux after ssh, and Qt would then abort."""
    try:
        xcb = ctypes.CDLL("libxcb.so.1")
    except OSError:
        return True  # The check of the libraries says what to install.
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    failed = xcb.xcb_connection_has_error(connection)
    xcb.xcb_disconnect(connection)
    return not failed


def load_plugin(plugins: str, qt_platform: str) -> None:
    """Raise OSError if the platform's plug-in is in Qt's folder of plug-ins and does not load."""
    plugin = Path(plugins, "platforms", f"libq{qt_platform}.so")
    if plugin.is_file():
        ctypes.CDLL(str(plugin))


def missing_libraries(qt_platform: str | None) -> list[Library]:
    if sys.platform != "linux":
        return []
    first_choice = (qt_platform or "").partition(";")[0]
    return [library for library in (*_ALWAYS, *_BY_PLATFORM.get(first_choice, ())) if not _loads(library.file)]


def _loads(file: str) -> bool:
    try:
        ctypes.CDLL(file)
    except OSError:
        return False
    return True


def _commands(missing: list[Library]) -> list[list[str]]:
    """The commands that install them, as root; none where the package manager is not one that we know."""
    for manager, (*before, last) in _INSTALLERS.items():
        if shutil.which(last[0]):
            packages = {package for library in missing for package in getattr(library, manager).split()}
            return [*before, last + sorted(packages)]
    return []


def _is_root() -> bool:
    return hasattr(os, "geteuid") and os.geteuid() == 0


def advice(missing: list[Library], problem: str = "Qt cannot start") -> str:
    need = f"{problem} without {', '.join(library.file for library in missing)}."
    line = " && ".join(shlex.join(command if _is_root() else ["sudo", *command]) for command in _commands(missing))
    return (
        f"{need} To install what is missing, run:\n\n    {line}\n"
        if line
        else f"{need} Install what is missing with your package manager."
    )


def install(missing: list[Library]) -> None:
    """Install what is missing if that takes no password: as root, or through a sudo that asks for none."""
    prefix = [] if _is_root() else ["sudo", "-n"]
    if not missing or (prefix and not _sudo_is_free()):
        return
    for command in _commands(missing):
        print("+", shlex.join(prefix + command), file=sys.stderr, flush=True)
        subprocess.run(prefix + command, stdin=subprocess.DEVNULL, stdout=sys.stderr, check=False)


def _sudo_is_free() -> bool:
    """`-k` ignores a password that the user typed lately for something else."""
    command = ["sudo", "-n", "-k", "true"]
    return bool(shutil.which("sudo")) and subprocess.run(command, capture_output=True, check=False).returncode == 0
