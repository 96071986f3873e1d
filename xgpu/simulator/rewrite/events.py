"""Events about the kernel's ops. A handler adds native code with `copier.native`, or none."""

from typing import NamedTuple

from xdsl.ir import Operation

from xgpu.dialects import llvm

from .copier import Copier
from .plan import Plan


class FunctionPlanned(NamedTuple):
    """A function is about to be copied. An observer that will suspend in it adds that effect."""

    plan: Plan


class FunctionEntered(NamedTuple):
    copier: Copier
    function: llvm.FuncOp


class OpReached(NamedTuple):
    copier: Copier
    op: Operation


class OpExecuted(NamedTuple):
    """The op, which is no terminator, has its results."""

    copier: Copier
    op: Operation
