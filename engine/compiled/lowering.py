"""Tells LLVM two things about kernels that Numba cannot assume of Python at large."""

from typing import Any

from llvmlite import ir as llvm_ir
from numba.core import ir, lowering, typed_passes, types
from numba.core.compiler_machinery import register_pass


class _Lower(lowering.Lower):
    def pre_lower(self) -> None:
        """No index is negative, so none needs wrapping round."""
        calls = self.fndesc.calltypes
        for node, signature in calls.items():
            if isinstance(node, ir.SetItem) or getattr(node, "op", None) == "getitem":
                container, index, *value = signature.args
                if isinstance(container, types.Array) and isinstance(index, types.Integer):
                    dict.__setitem__(calls, node, signature.replace(args=(container, types.uintp, *value)))
        super().pre_lower()

    def lower_inst(self, statement: Any) -> None:
        """Fields with different names never overlap, so a write to one leaves the others known."""
        access = statement.value if isinstance(statement, ir.Assign) else statement
        record = access.target if isinstance(access, ir.SetAttr) else None
        record = access.value if getattr(access, "op", None) == "getattr" else record
        block = self.builder.block
        first = len(block.instructions)
        super().lower_inst(statement)
        if record and isinstance(self.typeof(record.name), types.Record):
            for instruction in block.instructions[first:]:
                if isinstance(instruction, llvm_ir.LoadInstr | llvm_ir.StoreInstr):
                    if isinstance(instruction.operands[-1], llvm_ir.CastInstr):  # the field, not a variable
                        instruction.set_metadata("tbaa", self._alias_tag(access.attr))

    def _alias_tag(self, field: str) -> Any:
        node, zero = self.module.add_metadata, llvm_ir.IntType(64)(0)
        kind = node([field, node(["record fields"]), zero])
        return node([kind, kind, zero])


@register_pass(mutates_CFG=True, analysis_only=False)
class Lowering(typed_passes.NativeLowering):
    _name = "gladiator_lowering"
    lowering_class = _Lower
