"""The kernel that runs code as an OpenGL server would: it compiles and calls display lists, and emits GLdc's calls."""

from __future__ import annotations

import numpy as np

from dcinspect.core.jit import Record, i64, inner, kernel
from dcinspect.core.trace import op
from dcinspect.core.trace.apitrace import calls, code, settings
from dcinspect.core.trace.apitrace.keys import number_of
from dcinspect.core.trace.apitrace.state import LIST_NESTING, add_call, copy_call, count_lack, output_is_full

DONE, PAUSED, POOL_FULL = range(3)
LIST_LABEL = 1 << 31
"""Marks a push whose text is a display list's number."""
_STEPS_BETWEEN_PAUSES = 1 << 20
_COMPILE_AND_EXECUTE = 0x1301


@inner
def _new_list(machine: Record, name: int, mode: int) -> None:
    if name and not machine.compiling:
        number = number_of(machine.list_numbers, name, True)
        machine.compiling = number
        machine.out_of_names |= number == 0
        machine.list_names[number], machine.list_count = name, max(machine.list_count, number)
        machine.compile_start, machine.also_executing = machine.pool_used, mode == _COMPILE_AND_EXECUTE


@inner
def _end_list(machine: Record) -> None:
    if machine.compiling:
        machine.list_starts[machine.compiling] = machine.compile_start
        machine.list_sizes[machine.compiling] = machine.pool_used - machine.compile_start
        machine.compiling = 0


@inner
def _delete_lists(machine: Record, first: int, count: int) -> None:
    """Goes through the range or through all lists, whichever is shorter."""
    machine.steps += min(count, machine.list_count)
    for index in range(min(count, machine.list_count)):
        number = number_of(machine.list_numbers, first + index, False) if count < machine.list_count else index + 1
        if first <= machine.list_names[number] < first + count:
            machine.list_sizes[number] = 0


@inner
def _call_list(machine: Record, name: int) -> None:
    number, depth = number_of(machine.list_numbers, name, False), machine.depth
    if machine.list_sizes[number] and depth < LIST_NESTING:
        machine.cursors[depth] = machine.list_starts[number]
        machine.stops[depth] = machine.list_starts[number] + machine.list_sizes[number]
        machine.callers[depth] = machine.site
        machine.depth += 1
        machine.args[add_call(machine, op.push)] = LIST_LABEL | number


@inner
def _carry_out(machine: Record, opcode: int, first: int, last: int) -> None:
    """One of the instructions that are not calls, given its last two words."""
    if opcode in (code.CALL_LIST, code.CALL_LIST_FROM_BASE):
        _call_list(machine, last if opcode == code.CALL_LIST else (machine.list_base + last) & 0xFFFFFFFF)
    elif opcode == code.LACK:
        count_lack(machine, first, last)
    elif opcode == code.NEW_LIST:
        _new_list(machine, first, last)
    elif opcode == code.END_LIST:
        _end_list(machine)
    elif opcode == code.DELETE_LISTS:
        _delete_lists(machine, first, last)
    elif opcode == code.LIST_BASE:
        machine.list_base = last
    elif opcode == code.PUSH_ATTRIB:
        settings.push(machine, last)
    elif opcode == code.POP_ATTRIB:
        settings.pop(machine)
    elif opcode == code.NEW_TEXTURE:
        calls.texture_id(machine, last)
    elif opcode == code.DELETE_TEXTURE:
        calls.delete_texture(machine, last)
    elif opcode in (code.BORROW_ARRAYS, code.RETURN_ARRAYS):
        calls.use_arrays(machine, last if opcode == code.BORROW_ARRAYS else machine.program_arrays)
    elif opcode == code.WINDOW:
        machine.width, machine.height = first, last
        machine.windows += 1


@inner
def _execute(machine: Record, source: np.ndarray, at: int) -> None:
    opcode = i64(source[at])
    if calls.VERTICES[opcode]:
        copy_call(machine, source, at)
        machine.block_vertices += 1
    elif opcode < code.NEW_LIST:
        calls.port_call(machine, source, at)
    else:
        end = at + code.SIZES[opcode]
        _carry_out(machine, opcode, i64(source[end - 2]), i64(source[end - 1]))


@kernel
def run(machine: Record, batch: np.ndarray, pool: np.ndarray) -> int:
    """Carry on from `machine.position` in a batch's code, into an emptied output."""
    machine.call_count = machine.word_count = machine.steps = 0
    machine.period += 1
    while machine.steps < _STEPS_BETWEEN_PAUSES and not output_is_full(machine):
        if machine.depth:
            level = machine.depth - 1
            source, at = pool, machine.cursors[level]
            machine.steps += 1
            machine.site = machine.callers[level]
            if at == machine.stops[level]:
                machine.depth = level
                add_call(machine, op.pop)
                continue
            machine.cursors[level] += code.SIZES[pool[at]]
            if pool[at + code.SITE]:
                machine.site = pool[at + code.SITE]
        elif machine.position < len(batch):
            source, at = batch, machine.position
            size, compiled = code.SIZES[batch[at]], machine.compiling and not code.NEVER_COMPILED[batch[at]]
            if compiled:
                if machine.pool_used + size > len(pool):
                    return POOL_FULL
                for word in range(size):
                    pool[machine.pool_used + word] = batch[at + word]
                machine.pool_used += size
            machine.position += size
            machine.site = batch[at + code.SITE]
            if compiled and not machine.also_executing:
                continue
        else:
            return DONE
        _execute(machine, source, at)
    return PAUSED
