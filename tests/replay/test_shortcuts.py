"""The quick ways through a trace give what the plain ways give."""

import numpy as np

from dcinspect.core.opening import capture_of
from dcinspect.core.pvr2.memory import measure, measure_each
from dcinspect.core.pvr2.registers import Registers
from dcinspect.core.pvr2.ta import tile_columns
from dcinspect.core.scene import raylib as rl
from dcinspect.core.scene.recording import Recording
from tests.support.programs import random_program


def recorded(draw, frames=3):
    with Recording() as recording:
        rl.InitWindow(640, 480, "")
        sphere = rl.LoadModelFromMesh(rl.GenMeshSphere(1, 6, 6))
        for frame in range(frames):
            rl.BeginDrawing()
            rl.BeginMode3D(rl.Camera3D((0, 0, 9), (0, 0, 0)))
            draw(sphere, frame)
            rl.EndMode3D()
            rl.EndDrawing()
    return recording.builder.finish()


def test_counting_a_lit_trace_leaves_the_state_that_showing_it_does():
    def draw(sphere, frame):
        for cap in (rl.GL_LIGHTING, rl.GL_LIGHT0, rl.GL_COLOR_MATERIAL):
            rl.glEnable(cap)
        rl.DrawModel(sphere, (0, 0, 0), 1, (80 * frame, 200, 9, 255))
        rl.rlBegin(rl.RL_TRIANGLES)
        rl.rlVertices(np.eye(3), colors=[(frame, 2, 3, 255), (40, frame, 60, 255), (200, 100, 50 * frame, 255)])
        rl.rlEnd()

    trace = recorded(draw)
    counted, shown = capture_of(trace), capture_of(trace)
    counted.counters()
    streams = [frame.passes[0].ta.tobytes() for frame in shown]
    assert counted.replay.checkpoint(3) == shown.replay.checkpoint(3)
    assert counted[2].passes[0].ta.tobytes() == streams[2]


def test_each_draw_of_one_mesh_has_its_own_place_and_tint():
    def draw(sphere, frame):
        for x, tint in ((-3, rl.WHITE), (0, rl.WHITE), (3, rl.BLACK)):
            rl.DrawModel(sphere, (x, 0, 0), 1, tint)

    frame = capture_of(recorded(draw, 1))[0]
    draws = [call.index for call in frame.calls if call.name == "DrawMesh"]
    assert [frame.pick(x, 240).call.index for x in (127, 320, 513)] == draws


def test_scenes_measure_together_as_they_do_alone():
    passes = [each for frame in random_program(3, frames=8).capture() for each in frame.passes]
    alone = [measure(each.ta, each.registers) for each in passes]
    stops, clips = np.cumsum([len(each.ta) for each in passes]).tolist(), [each.registers.user_clip for each in passes]
    sizes, blocks = measure_each(np.concatenate([each.ta for each in passes]), stops, clips, tile_columns(Registers()))
    assert sizes.any() and sizes.tolist() == [usage.parameter_bytes for usage in alone]
    assert blocks.tolist() == [usage.overflow_blocks for usage in alone]
