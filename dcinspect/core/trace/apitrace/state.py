"""The record that the machine works on, and how calls are added to its output."""

from __future__ import annotations

import numpy as np

from dcinspect.core.jit import Record, i64, inner
from dcinspect.core.trace import op
from dcinspect.core.trace.apitrace import code
from dcinspect.core.trace.apitrace.keys import number_of, table_field

OUTPUT_CALLS, OUTPUT_WORDS = 1 << 17, 1 << 19
MAX_NAMES = 1 << 19
"""Of display lists, and of textures."""
MAX_LACKS = 1 << 12
LIST_NESTING, ATTRIB_NESTING = 64, 16
"""OpenGL's own limits. It ignores calls that go deeper."""
TEXTURE_IDS = 1088
"""GLdc's MAX_TEXTURE_COUNT."""
SETTINGS, SETTING_WORDS = 256, 8

MACHINE = np.dtype(
    [
        ("position", "i8"),  # in the batch's code
        ("steps", "i8"),
        ("site", "i8"),
        ("call_count", "i8"),
        ("word_count", "i8"),
        ("out_of_names", "i8"),
        # The window
        ("width", "i8"),
        ("height", "i8"),
        ("windows", "i8"),
        ("has_swaps", "i8"),
        # What has been drawn
        ("drew", "i8"),
        ("drew_in_frame", "i8"),
        ("depth_writers", "i8"),
        ("perspectives", "i8"),  # a bit for each projection on the stack, the top one lowest
        ("block_mode", "i8"),
        ("block_vertices", "i8"),
        ("block_normals", "i8"),
        # Display lists: their code is in the pool
        ("compiling", "i8"),
        ("also_executing", "i8"),
        ("compile_start", "i8"),
        ("pool_used", "i8"),
        ("list_base", "i8"),
        ("list_count", "i8"),
        ("depth", "i8"),
        ("cursors", "i8", (LIST_NESTING,)),
        ("stops", "i8", (LIST_NESTING,)),
        ("callers", "i8", (LIST_NESTING,)),
        table_field("list_numbers", MAX_NAMES),
        ("list_names", "i8", (MAX_NAMES,)),
        ("list_starts", "i8", (MAX_NAMES,)),
        ("list_sizes", "i8", (MAX_NAMES,)),
        # Textures and client arrays
        table_field("texture_numbers", MAX_NAMES),
        ("texture_ids", "i8", (MAX_NAMES,)),
        ("id_in_use", "i8", (TEXTURE_IDS,)),
        ("program_arrays", "i8"),
        ("gldc_arrays", "i8"),
        # Settings: for each, the instruction that last set it
        table_field("setting_numbers", SETTINGS),
        ("settings", "u4", (SETTINGS, SETTING_WORDS)),
        ("attrib_depth", "i8"),
        ("attrib_masks", "i8", (ATTRIB_NESTING,)),
        ("saved_settings", "u4", (ATTRIB_NESTING, SETTINGS, SETTING_WORDS)),
        # What GLdc lacks: for each, the count in its dcUnsupported, which is open while its period lasts
        table_field("lack_numbers", MAX_LACKS),
        ("lack_names", "i8", (MAX_LACKS,)),
        ("lack_enumerants", "i8", (MAX_LACKS,)),
        ("lack_periods", "i8", (MAX_LACKS,)),
        ("lack_count_words", "i8", (MAX_LACKS,)),
        ("period", "i8"),
        # Output
        ("args", "u4", (OUTPUT_WORDS,)),
        ("sites", "u4", (OUTPUT_CALLS,)),
        ("ops", "u2", (OUTPUT_CALLS,)),
    ],
    align=True,
)


@inner
def output_is_full(machine: Record) -> bool:
    """One instruction adds at most a call for each setting, and a few more."""
    calls_left, words_left = OUTPUT_CALLS - machine.call_count, OUTPUT_WORDS - machine.word_count
    return calls_left < 2 * SETTINGS or words_left < 2 * SETTINGS * SETTING_WORDS


@inner
def add_call(machine: Record, opcode: int) -> int:
    """Append a call, and return where its argument words go."""
    at = machine.word_count
    machine.ops[machine.call_count], machine.sites[machine.call_count] = opcode, machine.site
    machine.call_count += 1
    machine.word_count += code.SIZES[opcode] - code.ARGUMENTS
    return at


@inner
def copy_call(machine: Record, source: np.ndarray, at: int) -> int:
    """Append the instruction at `source[at]` as a call, and return where its argument words went."""
    to = add_call(machine, i64(source[at]))
    for word in range(machine.word_count - to):
        machine.args[to + word] = source[at + code.ARGUMENTS + word]
    return to


@inner
def count_lack(machine: Record, name: int, enumerant: int) -> None:
    """Add one to this frame's dcUnsupported for a lack. Its text is the lack's number here; 0 takes the overflow."""
    lack = number_of(machine.lack_numbers, name << 32 | enumerant, True)
    if machine.lack_periods[lack] != machine.period:
        at = add_call(machine, op.dcUnsupported)
        machine.args[at], machine.args[at + 1] = lack, 0
        machine.lack_names[lack], machine.lack_enumerants[lack] = name, enumerant
        machine.lack_periods[lack], machine.lack_count_words[lack] = machine.period, at + 1
    machine.args[machine.lack_count_words[lack]] += 1
