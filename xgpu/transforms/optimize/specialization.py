"""Cuts one kernel out of its module, for one kind of launch."""

from xdsl.dialects.builtin import IntegerAttr, StringAttr, UnitAttr
from xdsl.ir import Block, Operation
from xdsl.utils.hints import isa

from xgpu.analysis.facts import BufferFacts, LaunchFacts
from xgpu.analysis.functions import defined_functions, is_kernel
from xgpu.analysis.launch_bounds import stated_bounds
from xgpu.analysis.references import reachable, references
from xgpu.dialects import gpu, llvm
from xgpu.dialects.core import memref
from xgpu.dialects.utils import symbol_name
from xgpu.targets import NVIDIA

from .arguments import assume_arguments
from .base import integer_in
from .infer_launch_bounds import Extents, bound_callees, state
from .interfaces import SPECIALIZED


class Specializer:
    def __init__(self, module: gpu.ModuleOp) -> None:
        self._module = module
        self._graph = references(module)
        self._order = {op: position for position, op in enumerate(self._graph)}
        self._named = {symbol_name(op): op for op in self._graph}
        self._unnamed = [op for op in self._graph if symbol_name(op) is None]
        self.has_state = any(map(_outlives_a_launch, self._graph))
        """Launches may talk through a global, so they must all use one copy of the module."""

    def specialize(self, name: str, facts: LaunchFacts) -> gpu.ModuleOp:
        """A module with only the kernel `name` and what it needs, right where `facts` hold."""
        module = self._module.clone_without_regions()
        needed = reachable(self._graph, [self._named[name], *self._unnamed])
        copies = {op: op.clone() for op in sorted(needed, key=self._order.__getitem__)}
        module.body.add_block(Block(copies.values()))
        kernel = copies[self._named[name]]
        for function in defined_functions(module):
            if not is_kernel(function):
                _make_private(function)
        kernel.attributes[SPECIALIZED] = UnitAttr()
        state(kernel, Extents.of(stated_bounds(kernel).check_launch(facts.grid, facts.block)))
        bound_callees(module)
        arguments = facts.arguments
        # Buffers are distinct as far as their sizes reach, and such a cast may reach further.
        if any(isinstance(op, memref.ReinterpretCastOp) for op in module.walk()):
            arguments = [
                each._replace(is_distinct=False) if isinstance(each, BufferFacts) else each
                for each in arguments
            ]
        assume_arguments(kernel, arguments)
        return module


def _make_private(function: Operation) -> None:
    place = function.attributes if isinstance(function, gpu.FuncOp) else function.properties
    place["sym_visibility"] = StringAttr("private")


def _outlives_a_launch(op: Operation) -> bool:
    if not isinstance(op, memref.GlobalOp | llvm.GlobalOp) or "constant" in op.properties:
        return False
    if isinstance(op, llvm.GlobalOp):
        return integer_in(op.properties, "addr_space") != NVIDIA.workgroup_space
    space = memref.memory_space(op.type)
    if isinstance(space, gpu.AddressSpaceAttr):
        return space.data != gpu.AddressSpace.WORKGROUP
    return not isa(space, IntegerAttr) or space.value.data != NVIDIA.workgroup_space
