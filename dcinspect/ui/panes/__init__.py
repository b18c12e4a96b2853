"""The list of panes. A new pane is a subclass of `base.Pane` in a module here, and one line below."""

from __future__ import annotations

from enum import Enum, auto
from typing import NamedTuple


class Area(Enum):
    LEFT = auto()
    CENTER = auto()
    RIGHT = auto()
    LOWER_RIGHT = auto()
    BOTTOM = auto()


class PaneEntry(NamedTuple):
    title: str
    area: Area
    where: str
    """Its module in this package and its class. The module is imported when the pane first shows."""


PANES = (
    PaneEntry("Frame", Area.CENTER, "frame.FramePane"),
    PaneEntry("Passes", Area.CENTER, "passes.PassesPane"),
    PaneEntry("Textures", Area.CENTER, "textures.TexturesPane"),
    PaneEntry("Fog", Area.CENTER, "fog.FogPane"),
    PaneEntry("Meshes", Area.CENTER, "meshes.MeshesPane"),
    PaneEntry("Compare", Area.CENTER, "compare.ComparePane"),
    PaneEntry("Cost", Area.CENTER, "cost.CostPane"),
    PaneEntry("Lists", Area.LEFT, "lists.ListsPane"),
    PaneEntry("Flushes", Area.LEFT, "flushes.FlushesPane"),
    PaneEntry("Calls", Area.LEFT, "calls.CallsPane"),
    PaneEntry("Primitive", Area.RIGHT, "primitive.PrimitivePane"),
    PaneEntry("Pixel", Area.RIGHT, "pixel.PixelPane"),
    PaneEntry("Fixes", Area.LOWER_RIGHT, "fixes.FixesPane"),
    PaneEntry("Counters", Area.BOTTOM, "counters.CountersPane"),
    PaneEntry("Findings", Area.BOTTOM, "findings.FindingsPane"),
    PaneEntry("Budgets", Area.BOTTOM, "budgets.BudgetsPane"),
    PaneEntry("SH4ZAM", Area.BOTTOM, "sh4zam.Sh4zamPane"),
    PaneEntry("Edits", Area.BOTTOM, "edits.EditsPane"),
    PaneEntry("Notes", Area.BOTTOM, "notes.NotesPane"),
)
"""Panes of one area are tabs in this order, with the first in front."""
