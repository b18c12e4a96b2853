import os
import subprocess
import sys

import pytest

from dcinspect.cli import qt_system

CURSOR = [library for library in qt_system._BY_PLATFORM["xcb"] if "cursor" in library.file]


@pytest.fixture
def machine(monkeypatch):
    """A Linux machine with only the given programs. Commands are recorded, and not run."""

    def make(*programs, root=False, sudo_asks=True):
        ran = []

        def run(command, **_):
            ran.append(" ".join(command))
            return subprocess.CompletedProcess(command, int(sudo_asks))

        monkeypatch.setattr(qt_system.shutil, "which", lambda name: name in programs)
        monkeypatch.setattr(qt_system.subprocess, "run", run)
        monkeypatch.setattr(os, "geteuid", lambda: 0 if root else 1000, raising=False)
        return ran

    monkeypatch.setattr(sys, "platform", "linux")
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    return make


@pytest.mark.parametrize(
    ("manager", "expected"),
    [
        ("apt-get", "sudo apt-get update && sudo apt-get install -y --no-install-recommends libxcb-cursor0"),
        ("dnf", "sudo dnf install -y xcb-util-cursor"),
        ("pacman", "sudo pacman -S --needed --noconfirm xcb-util-cursor"),
        ("other", "libxcb-cursor.so.0"),
    ],
)
def test_the_advice_is_the_exact_command(machine, manager, expected):
    machine(manager)
    assert expected in qt_system.advice(CURSOR)


@pytest.mark.parametrize(
    ("rights", "expected"),
    [
        ({"root": True}, ["dnf install -y xcb-util-cursor"]),
        ({"sudo_asks": False}, ["sudo -n -k true", "sudo -n dnf install -y xcb-util-cursor"]),
        ({}, ["sudo -n -k true"]),
    ],
)
def test_libraries_are_installed_only_where_that_takes_no_password(machine, rights, expected):
    ran = machine("dnf", "sudo", **rights)
    qt_system.install([])
    qt_system.install(CURSOR)
    assert ran == expected


def test_only_a_window_on_x_needs_the_x_libraries(machine, monkeypatch):
    monkeypatch.setattr(qt_system, "_loads", lambda file: file != CURSOR[0].file)
    assert [qt_system.missing_libraries(name) for name in ("xcb", "offscreen", None)] == [CURSOR, [], []]


def test_the_platform_is_the_users_choice_or_a_display_that_answers(machine, monkeypatch, tmp_path):
    monkeypatch.setenv("WAYLAND_DISPLAY", str(tmp_path / "gone"))
    assert qt_system.platform() is None
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    assert qt_system.platform() is None
    monkeypatch.delenv("QT_QPA_PLATFORM")
    monkeypatch.setenv("DISPLAY", "set")
    for answers, expected in ((False, None), (True, "xcb")):
        monkeypatch.setattr(qt_system, "_x_server_answers", lambda answers=answers: answers)
        assert qt_system.platform() == expected
    monkeypatch.setenv("QT_QPA_PLATFORM", "vnc")
    assert qt_system.platform() == "vnc"
