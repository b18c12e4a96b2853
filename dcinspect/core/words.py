"""Numbers as words in messages."""

_LEAST_MS = 0.005
_PLURALS = {
    "vertex": "vertices",
    "piece of advice": "pieces of advice",
    "pixel differs": "pixels differ",
    "crash on a console": "crashes on a console",
}


def plural(count: int, noun: str) -> str:
    """Such as "1 header" and "1,200 flushes"."""
    regular = noun + ("es" if noun.endswith(("s", "sh", "ch")) else "s")
    return f"{count:,} {noun if count == 1 else _PLURALS.get(noun, regular)}"


def frame_spans(frames: list[int], most: int = 6) -> str:
    """Ascending frame numbers as text, such as "frames 0 to 5, 9"."""
    starts = [index for index, frame in enumerate(frames) if not index or frame != frames[index - 1] + 1]
    spans = [(frames[start], frames[stop - 1]) for start, stop in zip(starts, [*starts[1:], len(frames)], strict=True)]
    text = ", ".join(str(first) if first == last else f"{first} to {last}" for first, last in spans[:most])
    return f"frame{'s' * (len(frames) > 1)} {text}{f', ... ({len(frames):,} in all)' * (len(spans) > most)}"


def size_text(size: int) -> str:
    """Such as "512 bytes", "42.7 KiB" and "4.25 MiB"."""
    if size < 1 << 10:
        return plural(size, "byte")
    amount, unit = (size / (1 << 10), "KiB") if size < 1 << 20 else (size / (1 << 20), "MiB")
    return f"{amount:,.0f} {unit}" if amount >= 100 else f"{amount:.3g} {unit}"


def milliseconds(time_ms: float) -> str:
    return "< 0.01 ms" if 0 < time_ms < _LEAST_MS else f"{time_ms:,.2f} ms"


def saving_text(time_ms: float) -> str:
    return f"saves {'about ' * (not 0 < time_ms < _LEAST_MS)}{milliseconds(time_ms)} a frame (estimate)"
