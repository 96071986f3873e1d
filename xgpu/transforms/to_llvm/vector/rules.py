"""The rule sets for vector ops, and the errors for the ops that none of them takes."""

from collections.abc import Callable
from typing import Literal, NamedTuple, TypeAlias, TypeVar

from xdsl.dialects.builtin import TensorType
from xdsl.ir import Operation

from xgpu.dialects import llvm
from xgpu.dialects.core import vector
from xgpu.dialects.missing_passes import BUFFERIZE
from xgpu.support.errors import Error
from xgpu.transforms.conversion import Replacement, RuleSet

_RuleT = TypeVar("_RuleT", bound=Callable[..., Replacement])

ContractLowering: TypeAlias = Literal["dot", "outerproduct", "parallelarith"]
TransposeLowering: TypeAlias = Literal["eltwise", "shuffle1d", "shuffle16x16"]


class Options(NamedTuple):
    reassociate: bool = False
    narrow_indices: bool = False
    vector_alignment: bool = False
    contract: ContractLowering = "dot"
    transpose: TransposeLowering = "eltwise"


DEFAULTS = Options()

RULES = RuleSet[[]]()
"""Every rule. Besides llvm ops they make arith, memref and ub ops."""
REWRITES = RuleSet[[]]()
"""The rules that change no types: from vector ops to simpler ones."""
TUNABLE = RuleSet[[Options]]()
"""The rules that take options, to go before `RULES`."""
REFUSALS = RuleSet[[]]()
"""The errors for what no later pass lowers either. The other sets have them too."""


def rewrite(*kinds: type[Operation]) -> Callable[[_RuleT], _RuleT]:
    return lambda rule: RULES.on(*kinds)(REWRITES.on(*kinds)(rule))


@REFUSALS.on(*vector.DIALECT.operations)
@TUNABLE.on(*vector.DIALECT.operations)
@rewrite(*vector.DIALECT.operations)
def refuse_unsupported(op: Operation, *_: object) -> Replacement:
    types = (*op.operand_types, *op.result_types)
    if isinstance(op, vector.ScalableOp) or any(map(llvm.is_scalable, types)):
        raise Error(f"cannot lower '{op.name}': xgpu does not support scalable vectors")
    if any(isinstance(type, TensorType) for type in types):
        raise Error(
            f"cannot lower '{op.name}': xgpu does not support tensors",
            hint=BUFFERIZE,
        )
    return None
