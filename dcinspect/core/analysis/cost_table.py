"""The one table of coefficients behind every time estimate, and a user's overrides of it."""

from __future__ import annotations

import contextlib
import math
import tomllib
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, NamedTuple

import platformdirs

from dcinspect.core.errors import InputError
from dcinspect.core.files import atomic_write, open_input
from dcinspect.core.pvr2.timing import Coefficients, coefficient

FRAME_MS = 1000 / 60
_MOST_BYTES = 1 << 20
_FITTED = (
    "A guess, fitted to the one published figure: 15 to 20 microseconds for a four-vertex immediate submission,"
    " and about 3 ms saved by batching 200 sprites"
)
_GUESS, OVERRIDDEN = "A guess", "Your costs file"


@dataclass(frozen=True)
class Sh4Coefficients:
    """Microseconds of rlgl's and GLdc's work. The game's own code is not in a trace, and so not in the estimate."""

    submission: float = coefficient(8.0, "Microseconds for a submission, whatever its size", _FITTED)
    header: float = coefficient(3.0, "Microseconds to build a polygon header", _FITTED)
    bind: float = coefficient(1.0, "Microseconds for a glBindTexture", _FITTED)
    immediate_vertex: float = coefficient(0.6, "Microseconds for a glVertex and its attribute calls", _FITTED)
    batched_vertex: float = coefficient(0.35, "Microseconds to add a vertex to rlgl's batch", _FITTED)
    puc_vertex: float = coefficient(0.24, "Microseconds for a vertex on the PUC path", "The fork's guess: 40% less")
    fast_vertex: float = coefficient(0.4, "Microseconds for a vertex on the fast path", _FITTED)
    generic_vertex: float = coefficient(0.8, "Microseconds for a vertex on the generic path", _GUESS)
    lit_vertex: float = coefficient(0.6, "Microseconds for each light on a vertex", _GUESS)
    record: float = coefficient(0.15, "Microseconds to test, divide and send a record", _FITTED)
    clip_edge: float = coefficient(0.7, "Microseconds to make a vertex on the near plane", _GUESS)


class CostRow(NamedTuple):
    section: str
    name: str
    value: float
    meaning: str
    source: str


@dataclass(frozen=True)
class Costs:
    sh4: Sh4Coefficients = field(default_factory=Sh4Coefficients)
    pvr2: Coefficients = field(default_factory=Coefficients)

    def rows(self) -> list[CostRow]:
        """Every coefficient. One that was overridden gives that as its source."""
        rows = []
        for section in fields(self):
            values = getattr(self, section.name)
            for entry in fields(values):
                value = getattr(values, entry.name)
                source = entry.metadata["source"] if value == entry.default else OVERRIDDEN
                rows.append(CostRow(section.name, entry.name, value, entry.metadata["meaning"], source))
        return rows

    def as_toml(self) -> str:
        """A costs file with these values. Those that are the defaults are commented out."""
        lines = ["# dcinspect's time estimates. Uncomment a line and change it to override that coefficient."]
        for section, name, value, meaning, source in self.rows():
            lines += [f"\n[{section}]"] * (f"\n[{section}]" not in lines)
            lines += [f"## {meaning}. {source}.", f"{'# ' * (source != OVERRIDDEN)}{name} = {value:g}"]
        return "\n".join(lines) + "\n"


def user_costs_path() -> Path:
    return platformdirs.user_config_path("dcinspect", appauthor=False) / "costs.toml"


def user_costs() -> Costs:
    return read_costs(user_costs_path()) if user_costs_path().is_file() else Costs()


def read_costs(path: Path) -> Costs:
    with open_input(path) as file:
        data = file.read(_MOST_BYTES + 1)
    try:
        if len(data) > _MOST_BYTES:
            raise InputError("it is larger than any costs file")
        return _overridden(Costs(), tomllib.loads(data.decode("utf-8-sig")))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"it is not TOML: {error}", path) from None
    except InputError as error:
        raise error.at(path) from None


def override_cost(path: Path, section: str, name: str, value: float | None) -> None:
    """Set a coefficient in a costs file, or with None take it out. The rest of the file stays, comments included."""
    import tomlkit

    if value is not None:
        _overridden(Costs(), {section: {name: value}})
    text = ""
    if path.is_file():
        read_costs(path)
        text = path.read_bytes().decode("utf-8-sig")
    document = tomlkit.parse(text)
    if value is None:
        document.get(section, {}).pop(name, None)
    else:
        document.setdefault(section, {})[name] = value
    with contextlib.suppress(OSError):  # atomic_write says what is wrong.
        path.parent.mkdir(parents=True, exist_ok=True)
    with atomic_write(path) as file:
        file.write(tomlkit.dumps(document).encode())


def _overridden(costs: Costs, sections: dict[str, Any]) -> Costs:
    known = {row[:2] for row in costs.rows()}
    for section, values in sections.items():
        if section not in ("sh4", "pvr2") or not isinstance(values, dict):
            raise InputError(f"{section[:60]!r} is not a section; the sections are [sh4] and [pvr2]")
        for name, value in values.items():
            if (section, name) not in known:
                raise InputError(f"[{section}] has no coefficient {name[:60]!r}")
            is_number = type(value) in (int, float) and 0 <= value < math.inf
            if not is_number or value > 1e12 or (name == "clock_hz" and value < 1):
                raise InputError(f"{name} must be a positive number, not {repr(value)[:60]}")
        costs = replace(costs, **{section: replace(getattr(costs, section), **values)})
    return costs
