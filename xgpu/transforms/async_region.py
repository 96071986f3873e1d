"""Makes the host's gpu ops asynchronous, up to the next op that could observe them."""

from dataclasses import dataclass
from typing import ClassVar

from xdsl.ir import Block, Operation, SSAValue
from xdsl.traits import IsTerminator

from xgpu.analysis.effects import Effects, effects_of
from xgpu.dialects import gpu
from xgpu.support.errors import Error
from xgpu.transforms.base import Pass
from xgpu.transforms.utils.editing import Emitter, replace_op


@dataclass(frozen=True)
class GpuAsyncRegionPass(Pass):
    """Chains the host's gpu ops with tokens, and waits before each other op that has an effect."""

    name: ClassVar[str] = "gpu-async-region"

    def run(self, root: Operation) -> None:
        for block in {op.parent: None for op in root.walk() if isinstance(op, gpu.AsyncOp)}:
            assert block is not None
            _chain(block)


def _chain(block: Block) -> None:
    token: SSAValue | None = None
    for op in list(block.ops):
        if isinstance(op, gpu.LaunchOp):
            hint = "run gpu-kernel-outlining first"
            raise Error.at(op, "cannot make a 'gpu.launch' asynchronous", hint=hint)
        if isinstance(op, gpu.WaitOp):
            if token and token not in op.operands:
                op.operands = [*op.operands, token]
            token = op.asyncToken
        elif isinstance(op, gpu.AsyncOp):
            token = _after(op, token or Emitter.before(op)(gpu.WaitOp(is_async=True)))
        elif token and (op.has_trait(IsTerminator) or effects_of(op) != Effects.NONE):
            Emitter.before(op).op(gpu.WaitOp([token]))
            token = None


def _after(op: gpu.AsyncOp, token: SSAValue) -> SSAValue:
    """Replace `op` with one that also waits for `token`, and return the new op's token."""
    if token not in op.asyncDependencies:
        op.depend_on([token, *op.asyncDependencies])
    extra = [gpu.AsyncTokenType()] if op.asyncToken is None else []
    new = type(op).create(
        operands=op.operands,
        result_types=[*op.result_types, *extra],
        properties=dict(op.properties),
        attributes=dict(op.attributes),
    )
    replace_op(op, Emitter.before(op).op(new).results[: len(op.results)])
    return new.results[-1]
