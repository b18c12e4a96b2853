"""Numbers as words in messages."""

_PLURALS = {"vertex": "vertices", "flush": "flushes", "pass": "passes", "mesh": "meshes"}


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun if count == 1 else _PLURALS.get(noun, f'{noun}s')}"


def frame_spans(frames: list[int], most: int = 6) -> str:
    """Ascending frame numbers as text, such as "frames 0 to 5, 9"."""
    starts = [index for index, frame in enumerate(frames) if not index or frame != frames[index - 1] + 1]
    spans = [(frames[start], frames[stop - 1]) for start, stop in zip(starts, [*starts[1:], len(frames)], strict=True)]
    text = ", ".join(str(first) if first == last else f"{first} to {last}" for first, last in spans[:most])
    return f"frame{'s' * (len(frames) > 1)} {text}{f', ... ({len(frames):,} in all)' * (len(spans) > most)}"
