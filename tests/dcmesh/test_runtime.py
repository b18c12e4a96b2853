from dataclasses import replace

import numpy as np
import pytest

from dcinspect.core import gl
from dcinspect.core.dcmesh.convert import convert
from dcinspect.core.dcmesh.draw_calls import OWN_BLOB
from dcinspect.core.dcmesh.model import Material, Model
from dcinspect.core.dcmesh.runtime import MeshRuntime, Refusal, Routing
from dcinspect.core.dcmesh.sidecar import STRIP, VERTEX, Sidecar, Submesh
from dcinspect.core.switches import Switches
from dcinspect.core.trace.arguments import Pointer, unpack
from dcinspect.core.trace.builder import TraceBuilder
from dcinspect.core.trace.call import Call
from dcinspect.core.trace.call_log import read_call_log
from dcinspect.core.trace.table import CALLS
from tests.dcmesh.samples import grid

SHEET = grid(2, 2)
IDENTITY, WHITE = np.eye(4).ravel().tolist(), (255, 255, 255, 255)


def strips(opaque=True):
    return convert(Model((SHEET,), (Material(opaque=opaque),)))


def arrays(number, mesh=SHEET):
    parts = mesh.vertices, mesh.texcoords, mesh.normals, mesh.colors, mesh.indices
    return number, mesh.vertex_count, mesh.triangle_count, *parts


class Game:
    """Makes model calls, and keeps the runtime's state."""

    def __init__(self, **fixes):
        self.runtime, self.builder = MeshRuntime(Switches.of("fork", fixes)), TraceBuilder()

    def call(self, name, *values, blending=True):
        self.builder.call(name, *values)
        self.builder.call("glKosSwapBuffers")
        self.trace = self.builder.snapshot()
        self.runtime, expansion = self.runtime.apply(Call(self.trace, self.trace.call_count - 2), blending)
        return expansion

    def load(self, number, sidecar, meshes=None):
        meshes = meshes or [number]
        for mesh in meshes:
            self.call("UploadMesh", *arrays(mesh))
        data = sidecar.to_bytes() if isinstance(sidecar, Sidecar) else sidecar
        self.call("LoadModel", number, "a.glb", len(meshes), meshes, data)
        return self.runtime.models.get(number)

    def draw(self, number=1, texture=2, color=WHITE, blending=True):
        return self.call("DrawMesh", *arrays(number), texture, color, IDENTITY, blending=blending)

    def drawn_vertices(self):
        return self.draw().blobs[OWN_BLOB].view(VERTEX)

    def listed(self, expansion):
        calls = expansion.calls.check()
        specs = [CALLS[opcode] for opcode in calls.ops]
        return [(spec.name, *unpack(spec, calls.words(at), self.trace)) for at, spec in enumerate(specs)]


@pytest.mark.parametrize(
    ("fixes", "opaque", "draw", "routing"),
    [
        ({}, True, {}, Routing.APPLIED),
        ({}, False, {}, Routing.NOT_OPAQUE),
        ({}, True, {"texture": 0}, Routing.NO_TEXTURE),
        ({}, True, {"color": (255, 255, 255, 254)}, Routing.TINT_ALPHA),
        ({"opaque_routing": False}, True, {}, Routing.SWITCHED_OFF),
        ({"dcmesh": False}, True, {}, Routing.DCMESH_OFF),
        ({}, True, {"number": 9}, Routing.NOT_LINKED),
    ],
)
def test_opaque_routing_says_why(fixes, opaque, draw, routing):
    game = Game(**fixes)
    game.load(1, strips(opaque))
    expansion = game.draw(**draw)
    assert expansion.draw.routing is routing
    assert (("rlDisableColorBlend",) in game.listed(expansion)) == (routing is Routing.APPLIED)


def test_routing_leaves_blending_off_if_it_was_off():
    game = Game()
    game.load(1, strips())
    calls = game.listed(game.draw(blending=False))
    assert calls[0][:3] == ("dcMeshStats", 1, 0)
    assert not any("Blend" in call[0] for call in calls)


def test_the_registry_gives_the_lowest_free_entry_and_fills_up():
    game, sidecar = Game(), strips()
    loaded = [game.load(number, sidecar) for number in range(1, 66)]
    assert (loaded[63].slot, loaded[64].refusal) == (63, Refusal.REGISTRY_FULL)
    assert game.draw(65).draw.routing is Routing.NOT_LINKED
    game.call("UnloadModel", 6)
    game.load(70, sidecar)
    assert (game.draw(70).draw.handle, game.draw(6).draw.handle) == (0xDC000500, 0)


def test_sidecars_that_the_fork_does_not_accept():
    game = Game()
    old = Sidecar((replace(strips().submeshes[0], vertex_map=None),), version=1)
    refusals = [game.load(1, sidecar).refusal for sidecar in (None, strips().to_bytes()[:-1], old)]
    assert refusals == [Refusal.MISSING, Refusal.UNREADABLE, Refusal.WRONG_VERSION]


def test_links_stop_at_the_last_submesh_and_wrap_at_256():
    game = Game()
    game.load(1, Sidecar(strips().submeshes * 257), meshes=list(range(1, 259)))
    assert [game.draw(mesh).draw.handle for mesh in (256, 257, 258)] == [0xDC0000FF, 0xDC000000, 0]


@pytest.mark.parametrize(("mended", "bgra"), [(False, [250, 100, 10, 255]), (True, [10, 100, 250, 255])])
def test_upload_copies_through_the_map_and_swaps_red_and_blue(mended, bgra):
    game, submesh = Game(mesh_colors=mended), strips().submeshes[0]
    game.load(1, strips())
    assert game.drawn_vertices()["bgra"][0].tolist() == [10, 100, 250, 255]
    shorter = replace(SHEET, vertices=SHEET.vertices[:4] + 5)
    game.call("UploadMesh", *arrays(1, shorter))
    assert game.drawn_vertices()["bgra"][0].tolist() == bgra
    np.testing.assert_array_equal(game.drawn_vertices()["position"], shorter.vertices[submesh.vertex_map % 4])


def test_mesh_colors_mends_a_plain_draw_on_the_fast_path():
    game = Game(mesh_colors=True)
    expansion = game.draw()
    assert ("glColorPointer", gl.BGRA, gl.UNSIGNED_BYTE, 0, Pointer(OWN_BLOB)) in game.listed(expansion)
    assert expansion.blobs[OWN_BLOB][:4].tolist() == [10, 100, 250, 255]


def test_recentring_moves_the_strips_and_a_safe_upload_does_not():
    game = Game()
    game.load(1, strips())
    before = game.drawn_vertices()["position"]
    game.call("dcMeshUploadSafe", *arrays(1, replace(SHEET, vertices=SHEET.vertices * 9)))
    game.call("dcMeshRecenterGeometry", 1, 1, 2, 3)
    np.testing.assert_array_equal(game.drawn_vertices()["position"], before - (1, 2, 3))


@pytest.mark.parametrize(
    ("fixes", "call", "leaked"),
    [
        ({}, "dcMeshUploadSafe", 0),
        ({"reupload_guard": False}, "UploadMesh", 0),
        ({"reupload_guard": False}, "dcMeshUploadSafe", 36),
        ({"reupload_guard": False, "dcmesh": False}, "UploadMesh", 36),
    ],
)
def test_a_second_upload_leaks_without_the_guard_or_a_link(fixes, call, leaked):
    game = Game(**fixes)
    game.load(1, strips())
    assert game.call(call, *arrays(1)).leaked_bytes == leaked
    assert game.call(call, *arrays(2)).leaked_bytes == 0


@pytest.mark.parametrize("fixes", [{}, {"dcmesh": False}, {"mesh_colors": True}])
def test_the_same_calls_change_the_state_under_every_switch(fixes):
    game = Game(**fixes)
    states = [game.runtime]
    game.load(1, strips())
    for call in (("UploadMesh", *arrays(1)), ("UploadMesh", *arrays(1)), ("UnloadModel", 1)):
        states.append(game.runtime)
        game.call(*call)
    assert states[1] != states[2] == states[3]
    assert game.runtime == states[0] != states[1]


def test_the_expansion_makes_the_real_runtimes_calls(shared):
    """The log repeats the pointers before each draw, and has the glBlendFunc that changes nothing."""
    real = read_call_log(shared / "reference/cases/probe-dcmesh/calls.jsonl.gz")
    calls = [Call(real, index) for index in range(int(real.frame_starts[1]))]
    calls = [(call.name, *call.args) for call in calls if call.helper == "DrawModelEx" and call.name != "push"]
    names = [call[0] for call in calls]
    routed, plain = calls[: names.index("glBlendFunc")], calls[names.index("pop") + 1 :]
    plain = plain[: plain.index(("rlDisableTexture",)) + 1]

    def with_bytes(listed, read):
        return [tuple(bytes(read(v)) if isinstance(v, Pointer) else v for v in call) for call in listed]

    def argument(listed, name):
        return next(call[-1] for call in listed if call[0] == name)

    game, vertices = Game(), real.read(argument(routed, "glVertexPointer"))[: 451 * 24].view(VERTEX)
    found = np.array([call[2:] for call in routed if call[0] == "glDrawArrays"], STRIP)
    game.load(1, Sidecar((Submesh(0, True, vertices, found, np.zeros(451)),)))
    ours = game.call("DrawMesh", *arrays(1), 2, WHITE, argument(routed, "rlMultMatrixf"))
    expected = with_bytes(dict.fromkeys(routed), lambda at: vertices.tobytes()[at.offset :])
    assert with_bytes(game.listed(ours), lambda at: ours.blobs[at.blob][at.offset :]) == expected

    kinds = "glVertexPointer", "glTexCoordPointer", "glColorPointer", "rlDrawVertexArrayElements"
    positions, uvs, colors, indices = (real.read(argument(plain, kind)) for kind in kinds)
    mesh = 5, 231, 400, positions, uvs, None, colors, indices
    ours = game.call("DrawMesh", *mesh, 2, WHITE, argument(plain, "rlMultMatrixf"))
    assert with_bytes(game.listed(ours), game.trace.read) == with_bytes(plain, real.read)
