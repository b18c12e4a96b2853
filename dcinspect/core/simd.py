"""Explicit vectors for kernels. They are LLVM vectors, so one source compiles to AVX2, SSE2 or NEON.

The arithmetic, bitwise and comparison operators work lane by lane. A scalar operand takes the vector's lane type, so
nothing is promoted to 64 bits. Integers wrap, `>>` follows the lane's sign, and a comparison gives a mask. A shift
count must be less than the lane's width. Nothing here checks an index, and nothing here runs outside a kernel.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import intrinsic, lower_builtin, models, register_model

Vector = Any
"""A vector value in a kernel."""
Lowering = tuple[Any, Callable[..., Any]]
_INDEX = ir.IntType(32)
_AVX2_PERMUTE = "llvm.x86.avx2.permd"


class Kind(types.Type):
    """The type of a vector: `count` lanes of one scalar type. A mask has boolean lanes."""

    def __init__(self, lane: Any, count: int) -> None:
        self.lane, self.count = lane, count
        super().__init__(f"{lane}x{count}")

    @property
    def is_float(self) -> bool:
        return isinstance(self.lane, types.Float)

    @property
    def is_signed(self) -> bool:
        return getattr(self.lane, "signed", False)


@register_model(Kind)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Kind) -> None:
        super().__init__(manager, kind, ir.VectorType(manager.lookup(kind.lane).get_value_type(), kind.count))


F32x4, F32x8, F64x4 = Kind(types.float32, 4), Kind(types.float32, 8), Kind(types.float64, 4)
I32x4, I32x8, U32x4, U32x8 = (Kind(lane, count) for lane in (types.int32, types.uint32) for count in (4, 8))
I16x16, U16x16 = Kind(types.int16, 16), Kind(types.uint16, 16)
U8x4, U8x8, U8x32 = (Kind(types.uint8, count) for count in (4, 8, 32))


def _shuffle(builder: Any, first: Any, second: Any, lanes: Sequence[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.Constant(ir.VectorType(_INDEX, len(lanes)), list(lanes)))


def _pack(builder: Any, scalars: Sequence[Any]) -> Any:
    packed = ir.Constant(ir.VectorType(scalars[0].type, len(scalars)), None)
    for index, scalar in enumerate(scalars):
        packed = builder.insert_element(packed, scalar, _INDEX(index))
    return packed


def _as_vector(context: Any, builder: Any, value: Any, value_type: Any, kind: Kind) -> Any:
    if isinstance(value_type, Kind):
        return value
    single = _pack(builder, [context.cast(builder, value, value_type, kind.lane)])
    return _shuffle(builder, single, single, [0] * kind.count)


def _operands(context: Any, builder: Any, values: Sequence[Any], value_types: Sequence[Any], kind: Kind) -> list[Any]:
    return [_as_vector(context, builder, *pair, kind) for pair in zip(values, value_types, strict=True)]


def _common_kind(*operands: Any) -> Kind | None:
    kinds = {operand for operand in operands if not isinstance(operand, types.Number)}
    return kind if len(kinds) == 1 and isinstance(kind := kinds.pop(), Kind) else None


def _call(builder: Any, name: str, *operands: Any) -> Any:
    """An LLVM intrinsic whose result has the type of its first operand."""
    result = operands[0].type
    suffix = f"v{result.count}{result.element.intrinsic_name}" if isinstance(result, ir.VectorType) else result
    function_type = ir.FunctionType(result, [operand.type for operand in operands])
    return builder.call(cgutils.get_or_insert_function(builder.module, function_type, f"{name}.{suffix}"), operands)


def _compare(builder: Any, kind: Kind, relation: str, left: Any, right: Any) -> Any:
    if kind.is_float:
        return (builder.fcmp_unordered if relation == "!=" else builder.fcmp_ordered)(relation, left, right)
    return (builder.icmp_signed if kind.is_signed else builder.icmp_unsigned)(relation, left, right)


def _define_operator(function: Any, emit: Callable[..., Any], gives_mask: bool = False, arity: int = 2) -> None:
    @infer_global(function)
    class Typing(AbstractTemplate):
        def generic(self, operands: Sequence[Any], _: Any) -> Any:
            kind = _common_kind(*operands)
            return kind and signature(Kind(types.boolean, kind.count) if gives_mask else kind, *operands)

    def lower(context: Any, builder: Any, call: Any, values: Sequence[Any]) -> Any:
        kind = next(operand for operand in call.args if isinstance(operand, Kind))
        return emit(builder, kind, *_operands(context, builder, values, call.args, kind))

    for operands in [(Kind,)] if arity == 1 else [(Kind, Kind), (Kind, types.Number), (types.Number, Kind)]:
        lower_builtin(function, *operands)(lower)


def _instruction(for_float: str, for_signed: str, for_unsigned: str) -> Callable[..., Any]:
    def emit(builder: Any, kind: Kind, *operands: Any) -> Any:
        return getattr(builder, for_float if kind.is_float else for_signed if kind.is_signed else for_unsigned)(
            *operands
        )

    return emit


def _relation(relation: str) -> Callable[..., Any]:
    return lambda builder, kind, left, right: _compare(builder, kind, relation, left, right)


def _choice(relation: str) -> Callable[..., Any]:
    return lambda builder, kind, a, b: builder.select(_compare(builder, kind, relation, a, b), a, b)


def _absolute(builder: Any, kind: Kind, value: Any) -> Any:
    return _call(builder, "llvm.fabs", value) if kind.is_float else _call(builder, "llvm.abs", value, cgutils.false_bit)


def minimum(first: Vector, second: Vector) -> Vector:
    """The lesser in each lane, or `second` where either is NaN."""


def maximum(first: Vector, second: Vector) -> Vector:
    """The greater in each lane, or `second` where either is NaN."""


def add_saturated(first: Vector, second: Vector) -> Vector:
    """The sum of unsigned lanes, held at the greatest value."""


def floor(value: Vector) -> Vector:
    """Float lanes, rounded down."""


for _name, _instructions in {
    "add": ("fadd", "add", "add"),
    "sub": ("fsub", "sub", "sub"),
    "mul": ("fmul", "mul", "mul"),
    "truediv": ("fdiv", "", ""),
    "and": ("", "and_", "and_"),
    "or": ("", "or_", "or_"),
    "xor": ("", "xor", "xor"),
    "lshift": ("", "shl", "shl"),
    "rshift": ("", "ashr", "lshr"),
}.items():
    for _prefix in ("__", "__i"):
        _define_operator(getattr(operator, f"{_prefix}{_name}__"), _instruction(*_instructions))
for _name, _symbol in {"lt": "<", "le": "<=", "eq": "==", "ne": "!=", "ge": ">=", "gt": ">"}.items():
    _define_operator(getattr(operator, _name), _relation(_symbol), gives_mask=True)
_define_operator(operator.invert, _instruction("", "not_", "not_"), arity=1)
_define_operator(abs, _absolute, arity=1)
_define_operator(floor, lambda builder, _, value: _call(builder, "llvm.floor", value), arity=1)
_define_operator(minimum, _choice("<"))
_define_operator(maximum, _choice(">"))
_define_operator(add_saturated, lambda builder, _, first, second: _call(builder, "llvm.uadd.sat", first, second))


@intrinsic
def splat(_: Any, kind: Any, scalar: Any) -> Lowering:
    """A vector with `scalar` in every lane."""

    def emit(context: Any, builder: Any, call: Any, values: Any) -> Any:
        return _as_vector(context, builder, values[1], call.args[1], call.return_type)

    return kind.instance_type(kind, scalar), emit


@intrinsic
def select(_: Any, mask: Any, chosen: Any, otherwise: Any) -> Lowering:
    """`chosen` in the mask's lanes and `otherwise` in the rest. One of the two may be a scalar."""

    def emit(context: Any, builder: Any, call: Any, values: Any) -> Any:
        return builder.select(values[0], *_operands(context, builder, values[1:], call.args[1:], call.return_type))

    return signature(_common_kind(chosen, otherwise), mask, chosen, otherwise), emit


@intrinsic
def convert(_: Any, kind: Any, value: Any) -> Lowering:
    """Each lane's value in another type. A float is cut toward zero; one that does not fit gives some integer."""
    target = kind.instance_type

    def emit(context: Any, builder: Any, call: Any, values: Any) -> Any:
        result, wider = context.get_value_type(target), target.lane.bitwidth > value.lane.bitwidth
        if value.is_float and not target.is_float:
            frozen = ir.instructions.Instruction(builder.block, result, "freeze", [builder.fptosi(values[1], result)])
            builder._insert(frozen)  # unfrozen, a lane out of range would let LLVM drop the masks that bound an index
            return frozen
        if target.is_float:
            name = ("fpext" if wider else "fptrunc") if value.is_float else "sitofp" if value.is_signed else "uitofp"
        else:
            name = ("sext" if value.is_signed else "zext") if wider else "trunc"
        return getattr(builder, name)(values[1], result)

    return target(kind, value), emit


@intrinsic
def view(_: Any, kind: Any, value: Any) -> Lowering:
    """The same bits as another kind of the same size."""

    def emit(context: Any, builder: Any, call: Any, values: Any) -> Any:
        return builder.bitcast(values[1], context.get_value_type(call.return_type))

    return kind.instance_type(kind, value), emit


@intrinsic
def cut(_: Any, value: Any, bits: Any) -> Lowering:
    """Keeps the `bits` most significant bits of a float or of each float lane, which rounds toward zero."""
    kind = value if isinstance(value, Kind) else Kind(value, 1)
    whole = Kind(types.Integer.from_bitwidth(kind.lane.bitwidth), kind.count)

    def emit(context: Any, builder: Any, call: Any, values: Any) -> Any:
        dropped = builder.sub(values[1].type(24 if kind.lane == types.float32 else 53), values[1])
        mask = _as_vector(context, builder, builder.shl(dropped.type(-1), dropped), types.int64, whole)
        return builder.bitcast(builder.and_(builder.bitcast(values[0], mask.type), mask), values[0].type)

    return value(value, types.int64), emit


@intrinsic
def bits_of(_: Any, mask: Any) -> Lowering:
    """A mask as an integer, with lane 0 in bit 0."""

    def emit(context: Any, builder: Any, call: Any, values: Any) -> Any:
        return builder.zext(builder.bitcast(values[0], ir.IntType(mask.count)), ir.IntType(64))

    return types.int64(mask), emit


@intrinsic
def mask_of(_: Any, bits: Any) -> Lowering:
    """The mask of eight lanes that a byte stands for."""

    def emit(context: Any, builder: Any, call: Any, values: Any) -> Any:
        spread = _as_vector(context, builder, values[0], types.uint32, U32x8)
        each = ir.Constant(spread.type, [1 << lane for lane in range(8)])
        return builder.icmp_unsigned("==", builder.and_(spread, each), each)

    return Kind(types.boolean, 8)(types.uint32), emit


@intrinsic
def count_bits(_: Any, bits: Any) -> Lowering:
    """How many bits of an integer are set."""
    return types.int64(types.int64), lambda context, builder, call, values: _call(builder, "llvm.ctpop", values[0])


@intrinsic
def lane_of(_: Any, value: Any, index: Any) -> Lowering:
    """One lane, as a scalar."""
    return value.lane(value, types.int64), lambda context, builder, call, values: builder.extract_element(*values)


@intrinsic
def permute(_: Any, value: Any, lanes: Any) -> Lowering:
    """For each lane, the lane of `value` that `lanes` names."""

    def emit(context: Any, builder: Any, call: Any, values: Any) -> Any:
        if value == lanes == U32x8 and "+avx2" in context.codegen().magic_tuple()[2]:  # LLVM does not find it alone
            function_type = ir.FunctionType(values[0].type, [values[0].type] * 2)
            return builder.call(cgutils.get_or_insert_function(builder.module, function_type, _AVX2_PERMUTE), values)
        chosen = [builder.extract_element(values[1], _INDEX(lane)) for lane in range(lanes.count)]
        return _pack(builder, [builder.extract_element(values[0], lane) for lane in chosen])

    return value(value, lanes), emit


def shuffler(*lanes: int) -> Any:
    """A function of two vectors that picks these lanes from them, the second's being numbered after the first's."""

    def shuffle(_: Any, first: Any, second: Any) -> Lowering:
        result = Kind(first.lane, len(lanes))
        return result(first, second), lambda context, builder, call, values: _shuffle(
            builder, values[0], values[1], lanes
        )

    return intrinsic(shuffle)


def _pointer(context: Any, builder: Any, memory: Any, memory_type: Any, element: Any) -> Any:
    """`memory` is a C-contiguous array, or an address."""
    if isinstance(memory_type, types.Integer):
        return builder.inttoptr(memory, element.as_pointer())
    if memory_type.layout != "C":
        raise TypeError("vectors need a C-contiguous array")
    return builder.bitcast(context.make_array(memory_type)(context, builder, memory).data, element.as_pointer())


def _vector_pointer(context: Any, builder: Any, memory: Any, memory_type: Any, index: Any, kind: Kind) -> Any:
    lanes = _pointer(context, builder, memory, memory_type, context.get_value_type(kind.lane))
    start = builder.gep(lanes, [builder.mul(index, index.type(kind.count))])
    return builder.bitcast(start, context.get_value_type(kind).as_pointer())


@intrinsic
def load(_: Any, kind: Any, memory: Any, index: Any) -> Lowering:
    """Vector number `index` of an array, taken as a flat row of vectors of this kind."""

    def emit(context: Any, builder: Any, call: Any, values: Any) -> Any:
        return builder.load(_vector_pointer(context, builder, values[1], memory, values[2], call.return_type), align=1)

    return kind.instance_type(kind, memory, types.int64), emit


class _VolatileStore(ir.instructions.StoreInstr):
    """LLVM turns a select and a plain store into a masked store, which is slow on AMD."""

    def descr(self, buf: list[str]) -> None:
        value, pointer = (f"{operand.type} {operand.get_reference()}" for operand in self.operands)
        buf.append(f"store volatile {value}, {pointer}, align 1\n")


@intrinsic
def store(_: Any, memory: Any, index: Any, value: Any) -> Lowering:
    """The reverse of `load`."""

    def emit(context: Any, builder: Any, call: Any, values: Any) -> None:
        pointer = _vector_pointer(context, builder, values[0], memory, values[1], value)
        builder._insert(_VolatileStore(builder.block, values[2], pointer))

    return types.void(memory, types.int64, value), emit


def _load_each(builder: Any, base: Any, indices: Any, lanes: Sequence[int], element: Any) -> Any:
    offsets = [builder.zext(builder.extract_element(indices, _INDEX(lane)), ir.IntType(64)) for lane in lanes]
    pointers = [builder.bitcast(builder.gep(base, [offset]), element.as_pointer()) for offset in offsets]
    return _pack(builder, [builder.load(pointer, align=1) for pointer in pointers])


@intrinsic
def gather(_: Any, kind: Any, memory: Any, indices: Any) -> Lowering:
    """For each lane, the element of `memory` at that lane's index, which must not be negative."""

    def emit(context: Any, builder: Any, call: Any, values: Any) -> Any:
        element = context.get_value_type(call.return_type.lane)
        base = _pointer(context, builder, values[1], memory, element)
        return _load_each(builder, base, values[2], range(indices.count), element)

    return kind.instance_type(kind, memory, indices), emit


@intrinsic
def gather_pairs(_: Any, memory: Any, indices: Any) -> Lowering:
    """Two U32x8: the words at eight indices and the words after them, in one load for each pair."""

    def emit(context: Any, builder: Any, call: Any, values: Any) -> Any:
        base = _pointer(context, builder, values[0], memory, _INDEX)
        pairs = [_load_each(builder, base, values[1], lanes, ir.IntType(64)) for lanes in ((0, 1, 4, 5), (2, 3, 6, 7))]
        low, high = (builder.bitcast(half, context.get_value_type(U32x8)) for half in pairs)
        both = [_shuffle(builder, low, high, [n + word for n in (0, 2, 8, 10, 4, 6, 12, 14)]) for word in (0, 1)]
        return context.make_tuple(builder, call.return_type, both)

    return types.UniTuple(U32x8, 2)(memory, indices), emit
