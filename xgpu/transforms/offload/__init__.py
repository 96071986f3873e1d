"""Turns stencils, linalg ops and parallel loops in host code into launches."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from typing_extensions import override
from xdsl.dialects.builtin import FunctionType, ModuleOp, TensorType
from xdsl.ir import Attribute, Operation

from xgpu.dialects import gpu
from xgpu.dialects.core import affine, func, scf
from xgpu.dialects.missing_passes import BUFFERIZE
from xgpu.dialects.utils import reachable_symbols
from xgpu.support.errors import Error
from xgpu.transforms.base import ProgramPass, ops_within
from xgpu.transforms.canonicalize import canonicalize
from xgpu.transforms.fold_alias_ops import fold_views
from xgpu.transforms.lower_affine import LowerAffinePass
from xgpu.transforms.utils.loops import forall_to_parallel

from .affine_loops import parallelize_affine_loops
from .host import HostOnlyOps, host_ops
from .launches import launch_loops
from .memory import place_buffers
from .shapes import check_tile_sizes


@dataclass(frozen=True)
class OffloadPipeline(ProgramPass):
    """
    Turns each `stencil.apply`, linalg op on memrefs, `scf.parallel`, `scf.forall` and parallel
    affine loop of a host function into a `gpu.launch`, with the contiguous dimension on thread x.
    """

    name: ClassVar[str] = "gpu-offload-pipeline"

    tile_sizes: tuple[int, ...] = ()
    """The threads of a block in x, y and z. By default they suit the sizes of each nest."""

    @override
    def run(self, root: Operation) -> None:
        if not isinstance(root, ModuleOp):
            raise Error.at(root, f"pass '{self.name}' runs on whole modules")
        check_tile_sizes(self.tile_sizes)
        dialects = _dialects_in(root)
        if "stencil" in dialects:
            from xgpu.transforms.stencil_to_loops import lower_stencils

            lower_stencils(root)
        earlier = set(ops_within(root, gpu.LaunchOp))
        host_only = HostOnlyOps()
        for function in _host_functions(root, has_linalg="linalg" in dialects):
            _parallelize(function, host_only, has_linalg="linalg" in dialects)
            launch_loops(function, self.tile_sizes, host_only)
        if "linalg" in dialects:
            from xgpu.transforms.linalg_to_loops import lower_linalg

            lower_linalg(root)
        if launches := [op for op in ops_within(root, gpu.LaunchOp) if op not in earlier]:
            place_buffers(root, launches)


def _parallelize(function: func.FuncOp, host_only: HostOnlyOps, *, has_linalg: bool) -> None:
    """Make all that can run in parallel an `scf.parallel`."""
    for op in list(host_ops(function)):
        if isinstance(op, scf.ForallOp):
            forall_to_parallel(op)
    _simplify(function)
    if has_linalg:
        from .structured import parallelize_linalg

        parallelize_linalg(function)
    parallelize_affine_loops(function, host_only)
    LowerAffinePass().run(function)
    _simplify(function)


def _simplify(function: Operation) -> None:
    """Afterwards, subscripts are those of whole buffers, and constant sizes are constants."""
    fold_views(function)
    canonicalize(function, rewrites=False, simplify_regions=False)


def _dialects_in(module: ModuleOp) -> set[str]:
    """Those of its ops and their types. A tensor is an error."""
    names = set[str]()
    for op in module.walk():
        names.add(op.dialect_name())
        for type in _types_defined_by(op):
            if isinstance(type, TensorType):
                raise Error.at(op, f"cannot offload code that has a {type}", hint=BUFFERIZE)
            names.add(type.name.partition(".")[0])
    return names


def _types_defined_by(op: Operation) -> Iterator[Attribute]:
    yield from op.result_types
    if isinstance(signature := op.properties.get("function_type"), FunctionType):
        yield from (*signature.inputs, *signature.outputs)


def _host_functions(module: ModuleOp, *, has_linalg: bool) -> list[func.FuncOp]:
    """One that a kernel may come to call cannot launch anything."""
    functions = [op for op in module.ops if isinstance(op, func.FuncOp)]
    kinds: list[type[Operation]] = [gpu.LaunchOp, scf.ParallelOp, scf.ForallOp, affine.ParallelOp]
    if has_linalg:
        from xgpu.dialects.core.linalg import LinalgStructuredOperation

        kinds.append(LinalgStructuredOperation)
    callers = [op for each in functions for op in each.walk() if isinstance(op, tuple(kinds))]
    called = set[Operation]()
    for caller in callers:
        called.update(reachable_symbols(caller, module, called))
    return [function for function in functions if function not in called]
