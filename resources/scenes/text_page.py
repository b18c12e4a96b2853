"""Text and the deferred unbind.

Each glyph binds the font and unbinds it again. The fork cancels those unbinds, so the page is one batch. With the
switch off, each glyph flushes and needs a header.

Switch: deferred_unbind
"""

from raylib import *

InitWindow(640, 480, "Text and the deferred unbind")
SetFrameCount(60)
PAGE = """A glyph is one textured quad:

  rlSetTexture(font)
  rlBegin(RL_QUADS) ... rlEnd()
  rlSetTexture(0)

The last line only leaves a note. If the
next quad wants the same texture, the
note is dropped and the batch goes on."""

while not WindowShouldClose():
    BeginDrawing()
    ClearBackground((24, 28, 44))
    DrawRectangle(40, 90, 560, 300, DARKBLUE)
    DrawText(PAGE, 70, 120, 20, RAYWHITE)
    DrawText(f"frame {GetFrameNumber()}", 70, 345, 20, GOLD)
    EndDrawing()
