"""What a frame's log records besides draws: GL errors, and events that GLdc does not report.

Where the real code would stop or corrupt memory, the model notes an event and carries on safely.
"""

from enum import IntEnum

from dcinspect.core.gldc.context import MAX_LOGGED
from dcinspect.core.jit import Record, inner


class Event(IntEnum):
    """Those below FIRST_HARMLESS would stop or corrupt a console. TEXT says what each one's two numbers are."""

    BAD_MATRIX_MODE = 0
    STACK_OVERFLOW = 1
    STACK_UNDERFLOW = 2
    BAD_PRIMITIVE = 3
    ODD_QUAD_STRIP = 4
    LISTS_FULL = 5
    READ_OUTSIDE_ARRAY = 6
    UNKNOWN_TEXTURE = 7
    TOO_MANY_TEXTURES = 8
    NO_PALETTE = 9
    TEXTURE_MEMORY_FULL = 10
    ALLOCATIONS_OVERLAP = 11
    WORK_BUFFER_OVERRUN = 12
    NO_RAM_FOR_CONVERSION = 13
    UNALIGNED_UPLOAD = 14
    BAD_UPLOAD = 15
    NOT_IMPLEMENTED = 16
    BAD_PALETTE_FORMAT = 17

    NO_SCENE_BEGUN = 100
    LEFTOVER_VERTICES = 101
    END_WITHOUT_BEGIN = 102
    CLEAR_AFTER_DRAW = 103
    WRONG_TEXTURE = 104
    STATE_UNDER_BATCH = 105
    DRAW_PASSED_BATCH = 106
    BATCH_LEFT_BEHIND = 107
    SHORT_LIST = 108
    SHORT_UPLOAD = 109


FIRST_HARMLESS = 100
TEXT = {
    Event.BAD_MATRIX_MODE: "Matrix mode {0:#x} points past GLdc's four stacks.",
    Event.STACK_OVERFLOW: "The matrix stack is full at {0} matrices, and GLdc's assertion stops the program.",
    Event.STACK_UNDERFLOW: "It pops the last matrix, so later matrix calls write outside the stack.",
    Event.BAD_PRIMITIVE: "GLdc stops on primitive mode {0} with {1} vertices.",
    Event.ODD_QUAD_STRIP: "A quad strip of {0} vertices, an odd count, overwrites the records before it.",
    Event.LISTS_FULL: "This draw's {0:,} records take the frame's lists past all of a console's RAM. It is left out.",
    Event.READ_OUTSIDE_ARRAY: "It reads outside an array's recorded data (16-bit indices are signed). Zeros stand in.",
    Event.UNKNOWN_TEXTURE: "Binding texture {0}, which was never generated, dereferences NULL.",
    Event.TOO_MANY_TEXTURES: "Texture id {0} is past GLdc's {1} texture objects.",
    Event.NO_PALETTE: "Texture {0} is drawn with a palette that does not exist.",
    Event.TEXTURE_MEMORY_FULL: "{0:,} bytes do not fit in texture memory, with {1:,} free. GLdc exits.",
    Event.ALLOCATIONS_OVERLAP: "GLdc's allocator would hand out {0:#x}, the end of an unaligned texture, again.",
    Event.WORK_BUFFER_OVERRUN: "The upload writes {0:,} bytes into a buffer of {1:,}.",
    Event.NO_RAM_FOR_CONVERSION: "The conversion needs {0:,} bytes of RAM with {1:,} free, and writes through NULL.",
    Event.UNALIGNED_UPLOAD: "Mip level {0} is not 32-byte aligned, and GLdc's assertion stops the program.",
    Event.BAD_UPLOAD: "GLdc stops on this upload: its data or destination is NULL, or a size is impossible.",
    Event.NOT_IMPLEMENTED: "GLdc stops with 'Not Implemented'.",
    Event.BAD_PALETTE_FORMAT: "GLdc stops on palette format {0:#x}.",
    Event.NO_SCENE_BEGUN: "KOS begins no scene for texture {0} with rows of {1} pixels, so nothing is rendered to it.",
    Event.LEFTOVER_VERTICES: "Submission {0} has {1} vertices that do not complete a primitive.",
    Event.END_WITHOUT_BEGIN: "glEnd without glBegin draws the {0} waiting vertices in the last mode.",
    Event.CLEAR_AFTER_DRAW: "A clear with mask {0:#x} after a draw erases nothing.",
    Event.WRONG_TEXTURE: "From this vertex on, submission {0} has another texture than the {1} it asked for.",
    Event.STATE_UNDER_BATCH: "It changes the state of the {1} vertices that were waiting for submission {0}.",
    Event.DRAW_PASSED_BATCH: "Submission {0} goes ahead of {1} vertices that were batched before it.",
    Event.BATCH_LEFT_BEHIND: "The scene ends with {0} vertices still in the batch; they land in the next one.",
    Event.SHORT_LIST: "A list with only {1} records is not sent, so submission {0} is lost.",
    Event.SHORT_UPLOAD: "The upload reads {0:,} bytes and the trace holds {1:,}. Zeros stand in.",
}


class GlFailure(Exception):
    """Ends a call that the driver runs, with a GL error."""

    def __init__(self, code: int, detail: str) -> None:
        self.code, self.detail = code, detail


class Crash(Exception):
    """Ends a call that the driver runs, where the real code would stop."""

    def __init__(self, kind: Event, first: int = 0, second: int = 0) -> None:
        self.kind, self.first, self.second = kind, first, second


@inner
def raise_error(context: Record, code: int) -> None:
    context.counters.gl_errors += 1
    if context.logged.errors < MAX_LOGGED:
        error = context.errors[context.logged.errors]
        error.code, error.call = code, context.call
        context.logged.errors += 1


@inner
def note_at(context: Record, call: int, kind: Event, first: int, second: int) -> None:
    context.counters.crashes += kind.value < FIRST_HARMLESS
    if context.logged.events < MAX_LOGGED:
        event = context.events[context.logged.events]
        event.kind, event.call, event.first, event.second = kind.value, call, first, second
        context.logged.events += 1


@inner
def note(context: Record, kind: Event, first: int, second: int) -> None:
    """Log an event of the current call."""
    note_at(context, context.call, kind, first, second)
