"""The switches that change the emulation, and the two profiles that set them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum

from dcinspect.core.errors import InputError

PROFILES = ("fork", "stock")
DEFAULT_PROFILE = "fork"


class Group(Enum):
    PATCH = "The fork's patches"
    WHAT_IF = "What-ifs"
    REFERENCE = "Reference view"


@dataclass(frozen=True)
class Switch:
    name: str
    group: Group
    summary: str
    on_in: tuple[str, ...] = ()


def _patch(name: str, summary: str, on_in: tuple[str, ...] = ("fork",)) -> Switch:
    return Switch(name, Group.PATCH, summary, on_in)


SWITCHES = {
    switch.name: switch
    for switch in (
        _patch("batcher", "Collects rlBegin blocks into large array draws. Off: each block is a GLdc submission."),
        _patch("deferred_unbind", "Delays rlSetTexture(0) in case the texture returns. Off: it flushes at once."),
        _patch("puc_fast_path", "A cheaper path for position, UV and colour arrays. The vertices are the same."),
        _patch("clip_edge", "The rewritten near-plane edge formula, with its epsilon."),
        _patch("opb_overflow", "Four overflow sets instead of two: more tile bins, 450 KiB less for textures."),
        _patch("pt_blend", "Blends punch-through by alpha. Off: ONE/ZERO, and failed texels paint boxes.", PROFILES),
        _patch("deferred_fog", "Applies queued fog between scenes. Off: at once, while the last frame may render."),
        _patch("oom_guard", "GL_OUT_OF_MEMORY when a texture conversion does not fit in free RAM. Off: a crash."),
        _patch("mipmaps", "rlGenTextureMipmaps works on square power-of-two textures. Off: it does nothing."),
        _patch("dcmesh", "Draws models from their sidecar's strips. Off: the usual DrawMesh."),
        _patch("opaque_routing", '"Patch E": sends opaque, textured DCMesh draws to the opaque list.'),
        _patch("reupload_guard", "Frees a mesh's id array when it is uploaded again. Off: the bytes leak."),
        _patch("sh4zam", "raymath and the normal matrix at the precision of the SH4's fsca and fsrra.", ()),
        Switch("strict_textures", Group.WHAT_IF, "Mends the batcher's three wrong-texture bugs."),
        Switch("flush_on_direct_gl", Group.WHAT_IF, "Flushes before direct GL calls, rlViewport and a new pass."),
        Switch("pretransform", Group.WHAT_IF, "Transforms vertices as they are batched, so matrices stop flushing."),
        Switch("mesh_colors", Group.WHAT_IF, "Keeps red and blue in place in DrawMesh and UploadMesh."),
        Switch("autosort", Group.WHAT_IF, "Sorts the translucent list for each pixel, whatever the game asked."),
        Switch("rlsw_fast_rcp", Group.REFERENCE, "A reciprocal from a seed and two Newton-Raphson steps."),
        Switch("rlsw_matrix_kernels", Group.REFERENCE, "Vector 4x4 kernels, with a row-major copy of the MVP."),
        Switch("rlsw_pot_wrap", Group.REFERENCE, "Repeats power-of-two textures with a bit mask."),
        Switch("rlsw_pot_only", Group.REFERENCE, "The bit mask alone: repeat on other textures is an error."),
        Switch("rlsw_rgb565", Group.REFERENCE, "An R5G6B5 framebuffer."),
    )
}


@dataclass(frozen=True)
class Switches:
    """A profile and the switches that are on. `switches["batcher"]` reads one."""

    profile: str
    on: frozenset[str]
    free_ram: int | None = None
    """Bytes of main RAM that a texture conversion may use, for `oom_guard`. None: it always fits."""

    @classmethod
    def of(cls, profile: str = DEFAULT_PROFILE, fixes: Mapping[str, bool] | None = None) -> Switches:
        if profile not in PROFILES:
            raise InputError(f"there is no profile {profile!r}; choose {' or '.join(PROFILES)}")
        on = frozenset(name for name, switch in SWITCHES.items() if profile in switch.on_in)
        return cls(profile, on).with_fixes(fixes or {})

    def with_fixes(self, fixes: Mapping[str, bool]) -> Switches:
        for name, value in fixes.items():
            if name not in SWITCHES:
                raise InputError(f"there is no switch {name!r}; the switches are {', '.join(SWITCHES)}")
            if value not in (True, False):
                raise InputError(f"the switch {name} takes True or False, not {value!r}")
        return replace(self, on=frozenset(name for name in SWITCHES if fixes.get(name, name in self.on)))

    def for_console(self) -> Switches:
        """Without the switches that only the reference view reads."""
        return replace(self, on=frozenset(name for name in self.on if SWITCHES[name].group is not Group.REFERENCE))

    @property
    def fixes(self) -> dict[str, bool]:
        """The switches that differ from the profile."""
        return {name: self[name] for name, switch in SWITCHES.items() if self[name] != (self.profile in switch.on_in)}

    def __getitem__(self, name: str) -> bool:
        return SWITCHES[name].name in self.on
