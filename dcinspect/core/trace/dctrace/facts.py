"""What a recording says of its program: the stack that it was built on, and what a user should know."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from dcinspect.core.switches import DEFAULT_PROFILE, Switches
from dcinspect.core.trace.trace import Site

_RAYLIB_PATCHES = ("batcher", "deferred_unbind", "mipmaps", "dcmesh", "opaque_routing", "reupload_guard")
_MISALIGNED_SHOWN = 4
_NOTES = {
    "skipped_pass": "The program rendered to a texture before these frames, and what it drew there is not recorded.",
    "bypassed": "Link-time optimisation may have hidden calls, so frames may be wrong. Link with -fno-lto.",
    "raylib_unseen": "raylib was linked, but only GL calls were recorded: its batches are already formed.",
}


def number(text: str | None) -> int:
    return int(text) if text and text.isascii() and text.isdigit() and len(text) <= 10 else 0


def _stacks(facts: Mapping[str, str]) -> tuple[str | None, str | None]:
    """The profile of the program's raylib and that of its GLdc, where it had them."""
    batcher = {"0": "stock", "1": "fork"}.get(facts.get("batcher", ""))
    raylib, gldc = batcher or facts.get("raylib"), facts.get("gldc") or facts.get("canary")
    return (raylib if raylib in ("fork", "stock") else None), (gldc if gldc in ("fork", "stock") else None)


def profile_of(facts: Mapping[str, str]) -> str | None:
    stacks = _stacks(facts)
    return "fork" if "fork" in stacks or facts.get("canary") == "fork" else stacks[0] or stacks[1]


def switches_of(facts: Mapping[str, str]) -> Switches:
    """A program may be linked with the fork of only one of the two libraries."""
    switches = Switches.of(profile_of(facts) or DEFAULT_PROFILE, {"sh4zam": facts.get("sh4zam") == "1"})
    raylib, gldc = _stacks(facts)[0], facts.get("gldc")
    if (raylib, gldc) == ("stock", "fork"):
        return switches.with_fixes(dict.fromkeys(_RAYLIB_PATCHES, False))
    if (raylib, gldc) == ("fork", "stock"):
        gldc_patches = Switches.of("fork").on - Switches.of("stock").on - set(_RAYLIB_PATCHES)
        return switches.with_fixes(dict.fromkeys(gldc_patches, False))
    return switches


def notes_of(facts: Mapping[str, str], listed: Sequence[tuple[str, str]], sites: Sequence[Site]) -> Iterator[str]:
    """`listed` has every value of the names that repeat."""
    yield from (note for name, note in _NOTES.items() if name in facts)
    if first := number(facts.get("first")):
        yield f"Frame 0 is the program's frame {first:,}."
    if facts.get("window", "640x480") != "640x480":
        yield f"The program's window was {facts['window'][:20]}. A console shows 640x480, and so does this."
    places = [tuple(map(number, value.partition(" ")[::2])) for name, value in listed if name == "misaligned"]
    shown = [f"0x{address:08x} from {sites[n - 1]}" for n, address in places[:_MISALIGNED_SHOWN] if 0 < n <= len(sites)]
    if shown:
        more = f", and at least {len(places) - len(shown)} more" * (len(places) > len(shown))
        yield f"An aligned SH4ZAM loader would fault on matrices that are not 8-byte aligned: {'; '.join(shown)}{more}."
