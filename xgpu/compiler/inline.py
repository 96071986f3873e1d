"""The `inline` pass, which runs other passes on each function."""

from dataclasses import dataclass

from xdsl.ir import Operation
from xdsl.traits import SymbolTable

from xgpu.support.errors import Error
from xgpu.transforms.base import Pass
from xgpu.transforms.inlining import Inliner

from .pipeline_syntax import Nested, parse_nestable


@dataclass(frozen=True)
class InlinerPass(Pass):
    """
    Replaces each `func.call` and `llvm.call` by the body of its callee, simplifies the functions,
    and removes the private ones that nothing uses. Calls of a recursive function stay.
    """

    name = "inline"

    default_pipeline: str = "canonicalize"
    """The passes that simplify a function."""
    op_pipelines: tuple[str, ...] = ()
    """Other passes for some kinds of function, as in `func.func(cse)`."""
    max_iterations: int = 4
    """How often simplifying a function and inlining its calls may take turns."""
    inlining_threshold: int = 2**32 - 1
    """The most ops that a callee may have, as a percentage of those of its caller."""

    def run(self, root: Operation) -> None:
        if not root.has_trait(SymbolTable):
            raise Error.at(root, f"'inline' runs on a module, and not on '{root.name}'")
        default = parse_nestable(self.default_pipeline)
        special: dict[str, tuple[Pass, ...]] = {}
        for each in parse_nestable(",".join(self.op_pipelines)):
            if not isinstance(each, Nested):
                raise Error(f"'op-pipelines' needs an op's name, as in 'func.func({each})'")
            special[each.anchor] = each.passes

        def simplify(function: Operation) -> None:
            for each in special.get(function.name, default):
                each.run(function)

        limit = self.inlining_threshold if 0 <= self.inlining_threshold < 2**32 - 1 else None
        Inliner(root, simplify, self.max_iterations, limit).run()
