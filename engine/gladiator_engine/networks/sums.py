"""The inner loop of a network, written for LLVM, since kernels are compiled to work on one number at a time.

Each output is added up in the order of its inputs, and each product is rounded before it is added. So the
result is the same to the last bit on any processor, however many outputs that handles at once.
"""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types

from gladiator_engine.compiled.extensions import declare_function
from gladiator_engine.compiled.records import Array, Float32, Int32

ROW = 64  # outputs that are added up together; they fit any processor's registers


def add_rows(
    weights: Array[Float32],
    start: int,
    offsets: Array[Int32],
    factors: Array[Float32],
    count: int,
    out: Array[Float32],
    at: int,
) -> None:
    """Write at `out[at]` the sum of `count` rows: each begins at `start` + its offset, and has a factor."""
    for column in range(ROW):
        out[at + column] = sum(factors[k] * weights[start + offsets[k] + column] for k in range(count))


def _emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    weights, start, offsets, factors, count, out, at = (
        context.make_array(kind)(context, builder, value).data if isinstance(kind, types.Array) else value
        for kind, value in zip(signature.args, arguments, strict=True)
    )
    row = ir.VectorType(ir.FloatType(), ROW)
    zeros, all_first = ir.Constant(row, None), ir.Constant(ir.VectorType(cgutils.int32_t, ROW), None)

    def row_at(array: Any, index: Any) -> Any:
        return builder.bitcast(builder.gep(array, [index]), row.as_pointer())

    total, weights = cgutils.alloca_once_value(builder, zeros), builder.gep(weights, [start])
    with cgutils.for_range(builder, count) as loop:
        offset, factor = (builder.load(builder.gep(array, [loop.index])) for array in (offsets, factors))
        spread = builder.shuffle_vector(
            builder.insert_element(zeros, factor, offset.type(0)), zeros, all_first
        )
        product = builder.fmul(builder.load(row_at(weights, offset), align=4), spread)
        builder.store(builder.fadd(builder.load(total), product), total)
    builder.store(builder.load(total), row_at(out, at), align=4)
    return context.get_dummy_value()


declare_function(add_rows, types.none, _emit)
