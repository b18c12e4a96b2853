"""Texture objects and their memory (texture.c). `uploads.py` fills them, and `texture_state.py` binds them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from dcinspect.core.gldc.allocator import Allocator
from dcinspect.core.gldc.context import MAX_TEXTURES, NO_CALL
from dcinspect.core.gldc.events import Crash, Event
from dcinspect.core.gldc.journal import Change, Journal
from dcinspect.core.gldc.mipmaps import level_offset
from dcinspect.core.gldc.palettes import Palettes
from dcinspect.core.gldc.texture_formats import Format
from dcinspect.core.gldc.texture_state import reset_textures
from dcinspect.core.gldc.vram import Content, Vram
from dcinspect.core.pvr2 import header


@dataclass(frozen=True)
class TextureObject:
    id: int
    width: int = 0
    height: int = 0
    format: Format = field(default=Format(header.ARGB1555))
    address: int = 0
    """0 while it has no memory."""
    size: int = 0
    base_offset: int = 0
    """Where level 0 starts, once the smaller levels are in front of it."""
    base_size: int = 0
    levels: int = 0
    """A bit for each level that is present."""
    upload: int = field(default=NO_CALL, compare=False)
    """The last call that gave it an image, or tried to."""
    rejection: str = ""
    """Why GLdc refused that image, if it did."""

    @property
    def level_count(self) -> int:
        return max(self.width, self.height).bit_length()

    @property
    def mipmap_complete(self) -> bool:
        needed = (1 << self.level_count) - 1
        return self.width == self.height and needed != 0 and self.levels & needed == needed

    def offset_of(self, level: int) -> int:
        return level_offset(self.format, self.height >> level) if self.width == self.height else self.base_offset


@dataclass(frozen=True)
class TextureMemory:
    """All that is known of textures outside the kernel's state, at one moment."""

    allocator: Allocator
    objects: Mapping[int, TextureObject] = field(default_factory=dict)
    vram: Vram = field(default_factory=Vram)
    palettes: Palettes = field(default_factory=Palettes)

    def __getitem__(self, texture: int) -> TextureObject:
        return self.objects.get(texture) or TextureObject(texture)


class TextureStore:
    """Changes texture memory during a frame, logs each change, and keeps the kernel's texture table in step."""

    def __init__(self, memory: TextureMemory, journal: Journal) -> None:
        self.memory, self.journal = memory, journal
        self.state = journal.context.state

    @property
    def bound(self) -> TextureObject:
        return self.memory[int(self.state.bound[self.state.unit])]

    def put(self, texture: TextureObject) -> TextureObject:
        self.memory = replace(self.memory, objects={**self.memory.objects, texture.id: texture})
        row = self.state.textures[texture.id]
        row["address"], row["base_offset"] = texture.address, texture.base_offset
        row["width"], row["height"], row["format_bits"] = texture.width, texture.height, texture.format.bits
        row["compressed"], row["paletted"] = texture.format.vq, texture.format.paletted
        row["mipmap_complete"] = texture.mipmap_complete
        return texture

    def generate(self, texture: int) -> None:
        """The trace says which id the program received."""
        if not 0 < texture < MAX_TEXTURES:
            self.journal.note(Event.TOO_MANY_TEXTURES, texture, MAX_TEXTURES)
            return
        self.delete(texture)
        self.state.textures[texture]["exists"] = True
        self.put(TextureObject(texture))

    def delete(self, texture: int) -> None:
        if not 0 < texture < MAX_TEXTURES or not self.state.textures[texture]["exists"]:
            return
        self.release(self.memory[texture])
        objects = {number: kept for number, kept in self.memory.objects.items() if number != texture}
        self.memory = replace(self.memory, objects=objects, palettes=self.memory.palettes.without(texture))
        reset_textures(self.state.textures[texture : texture + 1])
        self.state.bound[self.state.bound == texture] = 0
        if self.state.wanted_bound == texture:
            self.state.wanted_bound = 0

    def release(self, texture: TextureObject) -> TextureObject:
        if not texture.address:
            return texture
        self.journal.changed(Change.FREE, texture.id, texture.address, texture.size, lambda: True)
        self.memory = replace(self.memory, allocator=self.memory.allocator.release(texture.address))
        return self.put(replace(texture, address=0, size=0))

    def allocate(self, texture: TextureObject, size: int) -> TextureObject:
        """Give memory to a texture that has none, defragmenting if that is needed."""
        if not self.memory.allocator.allocate(size)[1]:
            self.defragment()
        if overlap := self.memory.allocator.real_overlap(size):
            self.journal.note(Event.ALLOCATIONS_OVERLAP, overlap)
        allocator, address = self.memory.allocator.allocate(size)
        if not address:
            self.put(replace(texture, rejection="it does not fit in texture memory"))
            raise Crash(Event.TEXTURE_MEMORY_FULL, size, allocator.free_bytes)
        self.memory = replace(self.memory, allocator=allocator)
        return self.put(replace(texture, address=address, size=size))

    def make_room_for_mipmaps(self, texture: TextureObject) -> TextureObject:
        """Free the block, allocate one for all levels, and copy level 0 to its end."""
        if texture.address and texture.base_offset:
            return texture
        level = self.memory.vram.copy_of(texture.address, texture.base_size) if texture.address else None
        offset = texture.offset_of(0)
        texture = self.put(
            replace(self.allocate(self.release(texture), texture.base_size + offset), base_offset=offset)
        )
        if level:
            self.write(Change.MOVE, texture.id, texture.address + offset, level, texture.base_size)
        return texture

    def defragment(self) -> None:
        allocator, moves = self.memory.allocator.defragment()
        self.memory = replace(self.memory, allocator=allocator)
        owners = {texture.address: texture for texture in self.memory.objects.values()}
        for source, destination, size in moves:
            owner = owners.pop(source, None)
            if owner:
                owners[destination] = self.put(replace(owner, address=destination))
            self.write(Change.MOVE, owner.id if owner else 0, destination, self.memory.vram.copy_of(source, size), size)

    def write(
        self, change: Change, texture: int, address: int, content: Content, size: int, rows: int = 1, pitch: int = 0
    ) -> None:
        """Write `rows` of `size` bytes each."""
        old, span = self.memory.vram, (address, max(size + (rows - 1) * pitch, 0))
        new = old.written(address, content, size, rows, pitch)
        self.memory = replace(self.memory, vram=new)
        self.journal.changed(change, texture, *span, lambda: old.version(*span) != new.version(*span))
