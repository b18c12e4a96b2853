"""Each command on a small and a large input, from starting Python to its exit."""

import tempfile
from pathlib import Path

from benchmarks.measure import Row, python, seconds, shown
from benchmarks.workloads import workload

COMMANDS = (
    "stats FILE --csv",
    "render FILE --frame -1 -o OUT.png",
    "render FILE --frame -1 --view rlsw -o OUT.png",
    "check FILE",
    "report FILE -o OUT.html",
    "costs FILE --frame -1",
    "diff FILE --frame -1 --fix batcher=off",
    "convert FILE --frames -10: -o OUT.dccap",
    "convert FILE -o OUT.jsonl",
    "FILE --frame -1 --screenshot OUT.png",
)


def command_seconds(command: str, path: Path) -> float:
    with tempfile.TemporaryDirectory() as folder:
        words = [path if word == "FILE" else word.replace("OUT", f"{folder}/out") for word in command.split()]
        return seconds(python, "-m", "dcinspect", *words)


def rows():
    small, large = workload("title"), workload("game", 300)
    for command in COMMANDS:
        quick = min(command_seconds(command, small) for _ in range(2))  # The first run may compile.
        yield Row(f"`{command}`", f"small {shown(quick)}; large {shown(command_seconds(command, large))}")
