"""Cuts one kernel out of its module, for one kind of launch."""

from xdsl.dialects.builtin import StringAttr, UnitAttr
from xdsl.ir import Block, Operation

from xgpu.analysis.aliasing import widens
from xgpu.analysis.facts import BufferFacts, LaunchFacts
from xgpu.analysis.functions import defined_functions, is_kernel
from xgpu.analysis.launch_bounds import stated_bounds
from xgpu.analysis.references import reachable, references
from xgpu.analysis.variables import written_globals
from xgpu.dialects import gpu
from xgpu.dialects.utils import symbol_name

from .arguments import assume_arguments
from .infer_launch_bounds import Extents, bound_callees, state
from .interfaces import SPECIALIZED


class Specializer:
    def __init__(self, module: gpu.ModuleOp) -> None:
        self._module = module
        self._graph = references(module)
        self._order = {op: position for position, op in enumerate(self._graph)}
        self._named = {symbol_name(op): op for op in self._graph}
        self._unnamed = [op for op in self._graph if symbol_name(op) is None]
        self.has_state = bool(written_globals(module))
        """Whether launches may communicate through a global, and so must share one module."""

    def specialize(self, name: str, facts: LaunchFacts) -> gpu.ModuleOp:
        """A module with only the kernel `name` and what it needs, which assumes `facts`."""
        module = self._module.clone_without_regions()
        needed = reachable(self._graph, [self._named[name], *self._unnamed])
        copies = {op: op.clone() for op in sorted(needed, key=self._order.__getitem__)}
        module.body.add_block(Block(copies.values()))
        kernel = copies[self._named[name]]
        for function in defined_functions(module):
            if not is_kernel(function):
                _make_private(function)
        kernel.attributes[SPECIALIZED] = UnitAttr()
        launch = Extents.of(stated_bounds(kernel).check_launch(facts.grid, facts.block))
        threads = min(launch.threads, facts.most_threads or launch.threads)
        state(kernel, launch._replace(threads=threads), bound_threads=bool(facts.most_threads))
        bound_callees(module)
        arguments = facts.arguments
        # Buffers are distinct only as far as their sizes reach.
        if any(map(widens, module.walk())):
            arguments = [
                each._replace(is_distinct=False) if isinstance(each, BufferFacts) else each
                for each in arguments
            ]
        assume_arguments(kernel, arguments)
        return module


def _make_private(function: Operation) -> None:
    place = function.attributes if isinstance(function, gpu.FuncOp) else function.properties
    place["sym_visibility"] = StringAttr("private")
