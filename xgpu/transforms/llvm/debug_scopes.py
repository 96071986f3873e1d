"""Gives functions the debug scopes without which their locations do not reach LLVM IR."""

import posixpath
from dataclasses import dataclass
from typing import ClassVar, Literal, cast

from xdsl.dialects.builtin import (
    ArrayAttr,
    BoolAttr,
    CallSiteLoc,
    FileLineColLoc,
    FusedLoc,
    IntAttr,
    LocationAttr,
    NameLoc,
    StringAttr,
)
from xdsl.ir import Attribute, Operation

from xgpu.dialects import llvm
from xgpu.transforms.base import Pass, ops_within
from xgpu.xdsl_ext.builtin.attributes import new_distinct


@dataclass(frozen=True)
class DIScopeForLLVMFuncOpPass(Pass):
    """
    Gives a subprogram to each `llvm.func` that has none, and a scope to each of its locations that
    is in another file or was inlined.
    """

    name: ClassVar[str] = "ensure-debug-info-scope-on-llvm-func"

    emission_kind: Literal["None", "Full", "LineTablesOnly", "DebugDirectivesOnly"] = (
        "LineTablesOnly"
    )
    """How much debug information LLVM is to emit."""

    def run(self, root: Operation) -> None:
        unit = root.location.metadata if isinstance(root.location, FusedLoc) else None
        if not isinstance(unit, llvm.DICompileUnitAttr):
            unit = llvm.DICompileUnitAttr.of(
                id=new_distinct(),
                sourceLanguage=llvm.DwarfLanguage("DW_LANG_C"),
                file=_file(_position(root.location)) or _named_file("<unknown>"),
                producer=StringAttr("MLIR"),
                isOptimized=BoolAttr.from_bool(True),
                emissionKind=llvm.EmissionKindAttr(self.emission_kind),
            )
        for function in ops_within(root, llvm.FuncOp):
            if function.subprogram is None:
                _add_scopes(function, unit)


def _position(location: Attribute) -> FileLineColLoc | None:
    """The first place in a file that `location` names, in the outermost caller."""
    match location:
        case FileLineColLoc():
            return location
        case NameLoc():
            return _position(location.location)
        case CallSiteLoc():
            return _position(location.caller)
        case FusedLoc():
            parts = cast(ArrayAttr[Attribute], location.locations)
            return next(filter(None, map(_position, parts)), None)
        case _:
            return None


def _named_file(path: str) -> llvm.DIFileAttr:
    directory, name = posixpath.split(path)
    return llvm.DIFileAttr(StringAttr(name), StringAttr(directory))


def _file(position: FileLineColLoc | None) -> llvm.DIFileAttr | None:
    return None if position is None else _named_file(position.filename.data)


def _add_scopes(function: llvm.FuncOp, unit: llvm.DICompileUnitAttr) -> None:
    start, is_defined = _position(function.location), not function.is_declaration
    file, line = _file(start) or unit.file, IntAttr(1) if start is None else start.line
    flags = llvm.DISubprogramFlags.MASKS
    subprogram = llvm.DISubprogramAttr.of(
        id=new_distinct() if is_defined else None,
        compileUnit=unit if is_defined else None,
        scope=file,
        name=function.sym_name,
        linkageName=function.sym_name,
        file=file,
        line=line,
        scopeLine=line,
        subprogramFlags=llvm.DISubprogramFlags(
            flags["Optimized"] | flags["Definition"] * is_defined
        ),
        type=llvm.DISubroutineTypeAttr.of(callingConvention=llvm.DwarfConvention("DW_CC_normal")),
    )
    function.location = FusedLoc(ArrayAttr([function.location]), subprogram)
    for op in function.body.walk():
        if isinstance(location := op.location, CallSiteLoc):
            op.location = CallSiteLoc(_in_own_file(location.callee, subprogram), location.caller)
        elif _file(_position(location)) != file:
            op.location = cast(LocationAttr, _in_own_file(location, subprogram))


def _in_own_file(location: Attribute, scope: llvm.DIScopeAttr) -> Attribute:
    if (file := _file(_position(location))) is None:
        return location
    scope = llvm.DILexicalBlockFileAttr(scope, file, IntAttr(0))
    inner = _in_own_file(location.callee, scope) if isinstance(location, CallSiteLoc) else location
    return FusedLoc(ArrayAttr([inner]), scope)
