"""Inline assembly."""

import re
from collections.abc import Sequence, Set

from xdsl.dialects.builtin import (
    ArrayAttr,
    StringAttr,
    UnitAttr,
)
from xdsl.ir import Attribute, Operation
from xdsl.irdl import (
    opt_prop_def,
    opt_result_def,
    prop_def,
    traits_def,
    var_operand_def,
)
from xdsl.traits import EffectInstance, MemoryEffect, MemoryEffectKind
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.utils import (
    CodeOf,
    DialectOp,
    unit_if,
)
from xgpu.ir import Call

from .attributes import TailCallKindAttr
from .calls import optional_result
from .constraints import ANY_TYPE
from .enums import AsmDialect
from .enums import TailCallKind as TailCall
from .syntax import (
    Value,
)

_TOUCHES_MEMORY = re.compile(r"~\{memory\}|\*")
"""Matches a memory clobber, or an operand that is passed by address."""


class _AssemblyEffect(MemoryEffect):
    @classmethod
    def get_effects(cls, op: Operation) -> Set[EffectInstance]:
        assert isinstance(op, InlineAsmOp)
        if op.has_side_effects is None and not _TOUCHES_MEMORY.search(op.constraints.data):
            return set()
        return {EffectInstance(MemoryEffectKind.READ), EffectInstance(MemoryEffectKind.WRITE)}


class InlineAsmOp(DialectOp, op="llvm.inline_asm"):
    """Runs a piece of the target's assembly. Several results come as one struct."""

    operands_ = var_operand_def(ANY_TYPE)
    asm_string = prop_def(StringAttr)
    constraints = prop_def(StringAttr)
    has_side_effects = opt_prop_def(UnitAttr)
    is_align_stack = opt_prop_def(UnitAttr)
    tail_call_kind = prop_def(TailCallKindAttr, TailCallKindAttr(TailCall.NONE))
    asm_dialect = opt_prop_def(CodeOf(AsmDialect))
    operand_attrs = opt_prop_def(ArrayAttr[Attribute])
    res = opt_result_def(ANY_TYPE)

    traits = traits_def(_AssemblyEffect(), Call(is_inline=True))
    assembly_format = (
        "(`has_side_effects` $has_side_effects^)? (`is_align_stack` $is_align_stack^)? "
        "(`tail_call_kind` `=` $tail_call_kind^)? (`asm_dialect` `=` $asm_dialect^)? "
        "(`operand_attrs` `=` $operand_attrs^)? attr-dict $asm_string `,` $constraints "
        "$operands_ `:` functional-type($operands_, $res)"
    )

    def __init__(
        self,
        assembly: str,
        constraints: str,
        operands: Sequence[Value] = (),
        result_type: Attribute | None = None,
        *,
        has_side_effects: bool = False,
        is_align_stack: bool = False,
        dialect: AsmDialect | None = None,
    ) -> None:
        super().__init__(
            operands=[operands],
            result_types=[optional_result(result_type)],
            properties={
                "asm_string": StringAttr(assembly),
                "constraints": StringAttr(constraints),
                "has_side_effects": unit_if(has_side_effects),
                "is_align_stack": unit_if(is_align_stack),
                "asm_dialect": None if dialect is None else dialect.attr(),
            },
        )

    def verify_(self) -> None:
        if self.tail_call_kind.data is TailCall.MUST_TAIL:
            raise VerifyException("cannot be a 'musttail' call")
