"""Changes how the linker treats symbols."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from xdsl.dialects.builtin import SymbolRefAttr
from xdsl.ir import Operation
from xdsl.rewriter import InsertPoint
from xdsl.traits import SymbolTable

from xgpu.dialects import llvm
from xgpu.dialects.utils import lookup_symbol, symbol_name
from xgpu.support.errors import Error
from xgpu.transforms.base import Pass, child_ops, ops_within
from xgpu.transforms.utils.editing import Emitter

_COMDAT = "__llvm_comdat"


@dataclass(frozen=True)
class UseDefaultVisibilityPass(Pass):
    """Gives a visibility to each function, global and alias that states none."""

    name: ClassVar[str] = "llvm-use-default-visibility"

    visibility: Literal["default", "hidden", "protected"] = "default"
    """The visibility to give."""

    def run(self, root: Operation) -> None:
        for op in ops_within(root, llvm.GlobalValueOp):
            if op.visibility is llvm.Visibility.DEFAULT:
                op.visibility_ = llvm.Visibility[self.visibility.upper()].attr()


@dataclass(frozen=True)
class AddComdatsPass(Pass):
    """Gives each `linkonce` or `linkonce_odr` function a comdat, as Windows' linker needs."""

    name: ClassVar[str] = "llvm-add-comdats"

    def run(self, root: Operation) -> None:
        if not root.has_trait(SymbolTable):
            raise Error.at(root, f"'{self.name}' runs on a module, and not on '{root.name}'")
        mergeable = (llvm.Linkage.LINKONCE, llvm.Linkage.LINKONCE_ODR)
        functions = [
            op
            for op in child_ops(root)
            if isinstance(op, llvm.FuncOp) and op.linkage.data in mergeable and op.comdat is None
        ]
        if not functions:
            return
        start = Emitter(InsertPoint.at_start(root.regions[0].block), root.location)
        table = lookup_symbol(root, _COMDAT) or start.op(llvm.ComdatOp(_COMDAT))
        if not isinstance(table, llvm.ComdatOp):
            raise Error.at(table, f"'{self.name}' needs the name @{_COMDAT} for its comdat")
        listed = {symbol_name(op) for op in table.body.ops}
        for function in functions:
            if (name := function.sym_name.data) not in listed:
                first = Emitter(InsertPoint.at_start(table.body.block), table.location)
                first.op(llvm.ComdatSelectorOp(name, llvm.Comdat.ANY))
            function.comdat = SymbolRefAttr(_COMDAT, [name])
