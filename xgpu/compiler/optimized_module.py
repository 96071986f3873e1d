"""Device code as LLVM's optimiser leaves it, read back into the llvm, nvvm and rocdl dialects."""

from xdsl.dialects.builtin import ModuleOp, UnknownLoc
from xdsl.ir import Operation

from xgpu.backend.codegen import MachineCode
from xgpu.backend.importer import ImportOptions, import_llvm
from xgpu.backend.llvm_ir import to_llvm_ir
from xgpu.support.errors import Location
from xgpu.syntax.source import Source

from .device_code import DeviceCode

_NAME = "<optimised LLVM IR>"


def optimized_module(code: DeviceCode, *, unlinked: tuple[str, ...] = ()) -> ModuleOp:
    """
    The code that the chip's back end starts from, with ops located in the source of `code`. Library
    functions that start with one of `unlinked` stay calls.
    """
    text = to_llvm_ir(code.module, line_tables=True, triple=code.triple)
    machine_code = MachineCode(text, code.chip, code.options._replace(unlinked=unlinked))
    source = Source(machine_code.optimized_llvm_ir, _NAME)
    module = import_llvm(source, ImportOptions(quiet=True))
    module.location = UnknownLoc()
    for symbol in module.ops:
        _fill_in_lines(symbol)
    return module


def _has_line(op: Operation) -> bool:
    location = Location.within(op.location)
    return location is not None and location.file != _NAME and location.line > 0


def _fill_in_lines(symbol: Operation) -> None:
    """LLVM drops the line of an op that it moves or merges. That gets the line of a neighbour."""
    if not _has_line(symbol):
        symbol.location = UnknownLoc()
    for block in (block for region in symbol.regions for block in region.blocks):
        ops = list(block.ops)[::-1]
        following = next((op.location for op in ops if _has_line(op)), symbol.location)
        for op in ops:
            following = op.location = op.location if _has_line(op) else following
