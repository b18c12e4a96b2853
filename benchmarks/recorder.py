"""What the C recorder adds to each call of a program."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import dcinspect
from benchmarks.measure import ROOT, Row, Skipped, least, need
from dcinspect.core.recorder.install import install

FRAMES = 1000
PROGRAMS = ROOT / "tests" / "recorder" / "programs"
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


def run_seconds(program: Path) -> float:
    return least(
        3, partial(subprocess.run, [program, str(FRAMES)], cwd=program.parent, check=True, capture_output=True)
    )


def rows():
    if sys.platform != "linux":
        raise Skipped("needs Linux")
    need("gcc")
    with tempfile.TemporaryDirectory() as name:
        build(folder := Path(name))
        added = run_seconds(folder / "recorded") - run_seconds(folder / "plain")
        calls, size = dcinspect.open(folder / "game.dctrace").trace.call_count, (folder / "game.dctrace").stat().st_size
    yield Row("Recording on a PC", f"{added / calls * 1e9:.1f} ns and {size / calls:.1f} bytes a call")
