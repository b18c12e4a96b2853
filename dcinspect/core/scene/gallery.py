"""The example scenes. Each file's docstring has its title first and `Switch: name` last; none is run to list it."""

from __future__ import annotations

import ast
from pathlib import Path
from typing import NamedTuple

from dcinspect.core.resources import RESOURCES
from dcinspect.core.switches import SWITCHES


class Example(NamedTuple):
    title: str
    path: Path
    switch: str
    description: str
    """What it shows, and what flipping the switch does."""


def _example(path: Path) -> Example:
    title, *description, last = (ast.get_docstring(ast.parse(path.read_bytes())) or "").splitlines()
    return Example(title.removesuffix("."), path, last.removeprefix("Switch: "), " ".join(description).strip())


def examples() -> list[Example]:
    """In the order of their switches."""
    found = map(_example, (RESOURCES / "scenes").glob("*.py"))
    return sorted(found, key=lambda example: list(SWITCHES).index(example.switch))
