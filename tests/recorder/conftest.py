"""Builds the C programs beside these tests with the recorder, and runs them."""

import os
import re
import shutil
import subprocess
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import pytest

from dcinspect.core.opening import read_trace
from dcinspect.core.recorder.install import install
from dcinspect.core.trace.call import Call

PROGRAMS = Path(__file__).parent / "programs"


def need(program):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    return program


class Workshop:
    """Each object and program is built once for the session."""

    def __init__(self, folder):
        self.folder, self.recorder, self.programs = folder, folder / "recorder", PROGRAMS
        install(self.recorder)
        types = re.search(
            r"typedef struct.*\} Model;", (self.recorder / "dctrace.c").read_text().split("ASSUMED_RAYLIB", 1)[1], re.S
        )
        (folder / "raylib_types.h").write_text(types[0])
        self.compile, self.build, self.count = cache(self._compile), cache(self._build), 0

    need = staticmethod(need)

    def new_path(self, name):
        self.count += 1
        return self.folder / f"{self.count}-{name}"

    def tool(self, *command, cwd=None):
        done = subprocess.run([need(command[0]), *map(str, command[1:])], capture_output=True, text=True, cwd=cwd)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def _compile(self, source, flags="", cc="gcc", stub=True):
        path = (self.recorder if source == "dctrace.c" else PROGRAMS) / source
        output, includes = self.new_path("object.o"), [self.recorder, self.folder, *[PROGRAMS / "stub"] * stub]
        self.tool(cc, "-g", *flags.split(), *(f"-I{folder}" for folder in includes), "-c", path, "-o", output)
        return output

    def archive(self, *objects):
        output = self.new_path("library.a")
        self.tool("gcc-ar", "rcs", output, *objects)
        return output

    def link(self, *inputs, cc="gcc", name="game"):
        output = self.new_path(name)
        self.tool(cc, *inputs, f"-Wl,@{self.recorder / 'dctrace.ldflags'}", "-o", output)
        return output

    def _build(self, sources, flags="", cc="gcc"):
        """A program on the stub GL, with the same flags for every file."""
        objects = [self.compile(source, flags, cc) for source in (*sources.split(), "dctrace.c", "stub_gl.c")]
        return self.link(*objects, *flags.split(), cc=cc)

    def line(self, source, comment):
        lines = (PROGRAMS / source).read_text().splitlines()
        return next(number for number, line in enumerate(lines, 1) if line.endswith(f"/* {comment} */"))


@pytest.fixture(scope="session")
def workshop(tmp_path_factory):
    if os.name != "posix" or os.uname().sysname != "Linux":
        pytest.skip("the test programs are built on Linux")
    need("gcc")
    return Workshop(tmp_path_factory.mktemp("workshop"))


@pytest.fixture
def run(tmp_path):
    """Run a program in the test's folder. Keywords are the recorder's options."""

    def run_program(*command, **options):
        environment = {name: value for name, value in os.environ.items() if not name.startswith("DCTRACE_")}
        environment |= {f"DCTRACE_{name.upper()}": str(value) for name, value in options.items()}
        done = subprocess.run(list(map(str, command)), capture_output=True, cwd=tmp_path, env=environment, timeout=60)
        path = tmp_path / options.get("file", "game.dctrace")
        return SimpleNamespace(
            code=done.returncode, out=done.stdout, said=done.stderr.decode(), path=path, trace=lambda: read_trace(path)
        )

    return run_program


@pytest.fixture
def calls_of():
    """A frame's calls as (name, arguments), with each pointer's bytes in its place."""

    def of(trace, frame):
        first, stop = trace.frame_starts[trace.prologue + frame :][:2]
        calls = [Call(trace, index) for index in range(first, stop)]
        return [
            (call.name, tuple(trace.read(arg).tobytes() if hasattr(arg, "blob") else arg for arg in call.args))
            for call in calls
        ]

    return of


@pytest.fixture
def frames_of(calls_of):
    return lambda trace: [calls_of(trace, frame) for frame in range(trace.frame_count - trace.prologue)]
