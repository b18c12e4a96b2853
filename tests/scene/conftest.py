import pytest

from dcinspect.core.opening import capture_of
from dcinspect.core.scene import raylib
from dcinspect.core.scene.recording import Recording
from dcinspect.core.trace.call import Call


@pytest.fixture
def recording():
    """A scene with its window open."""
    with Recording() as recording:
        raylib.InitWindow(640, 480, "")
        yield recording


@pytest.fixture
def calls_of():
    """`calls_of(draw)` gives the calls that a function makes after InitWindow."""

    def calls(draw):
        with Recording() as recording:
            raylib.InitWindow(640, 480, "")
            first = recording.builder.call_count
            draw()
            stop = recording.builder.call_count
            raylib.EndDrawing()
        trace = recording.builder.finish()
        return [Call(trace, index) for index in range(first, stop)]

    return calls


@pytest.fixture
def script(tmp_path):
    """`script(text)` saves a scene script and gives its path."""

    def save(text, name="scene.py"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return save


@pytest.fixture
def replayed():
    """`replayed(scene, profile)` records a function that draws whole frames, and gives its capture."""

    def replay(scene, profile="fork"):
        with Recording() as recording:
            raylib.InitWindow(640, 480, "")
            scene()
        return capture_of(recording.builder.finish(), profile=profile)

    return replay
