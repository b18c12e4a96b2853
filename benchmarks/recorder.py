"""The recorder's cost for each call, and the time and memory to open a long recording. Needs gcc, on Linux.

python benchmarks/recorder.py [FRAMES]
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import dcinspect
from dcinspect.core.recorder.install import install

PROGRAMS = Path(__file__).parent.parent / "tests" / "recorder" / "programs"
GAME = """
#include <stdlib.h>
#include "toy_raylib.h"
int main(int count, char **arguments)
{
    InitWindow(640, 480, "");
    for (int frame = 0; frame < atoi(arguments[1]); frame++) {
        for (int i = 0; i < 1250; i++) DrawRectangle(i % 50 * 12, i / 50 * 16 + frame % 64, 10, 10, (Color){0});
        EndDrawing();
    }
}
"""


def build(folder: Path) -> None:
    install(folder)
    (folder / "game.c").write_text(GAME)
    source = (folder / "dctrace.c").read_text()
    (folder / "raylib_types.h").write_text(
        source[source.index("typedef struct { float x, y; }") : source.index("} Model;") + 8]
    )
    files = ["game.c", *(PROGRAMS / name for name in ("toy_core.c", "toy_shapes.c", "stub_gl.c"))]
    command = ["gcc", "-g", "-O2", "-I.", f"-I{PROGRAMS}", f"-I{PROGRAMS / 'stub'}", *files]
    subprocess.run([*command, "-o", "plain"], cwd=folder, check=True)
    subprocess.run([*command, "dctrace.c", "-Wl,@dctrace.ldflags", "-o", "recorded"], cwd=folder, check=True)


def cpu_seconds(program: Path, frames: int) -> float:
    before = os.times()
    subprocess.run([program, str(frames)], cwd=program.parent, check=True, capture_output=True)
    return sum(os.times()[2:4]) - sum(before[2:4])


def first_frame(path: Path) -> tuple[float, int]:
    start = time.perf_counter()
    capture = dcinspect.open(path)
    capture[0].pick(5, 5).call.source  # noqa: B018 (it is worked out on demand)
    return time.perf_counter() - start, capture.trace.call_count


def main() -> None:
    frames = int(sys.argv[1]) if len(sys.argv) > 1 else 10_000
    with tempfile.TemporaryDirectory() as name:
        folder, trace = Path(name), Path(name) / "game.dctrace"
        build(folder)
        cpu_seconds(folder / "recorded", 2)
        first_frame(trace)  # Loads the kernels.
        added = cpu_seconds(folder / "recorded", frames) - cpu_seconds(folder / "plain", frames)
        seconds, calls = first_frame(trace)
        print(f"{frames:,} frames, {calls:,} calls, {trace.stat().st_size / calls:.1f} bytes a call")
        print(f"recording adds {added / calls * 1e9:.1f} ns a call")
        print(f"to the first frame's picture, pick and source line: {seconds:.2f} s")
        print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MiB")


if __name__ == "__main__":
    main()
