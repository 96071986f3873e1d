"""Turns the body of each `gpu.launch` into a kernel."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from xdsl.dialects.builtin import (
    IndexType,
    IntegerAttr,
    ModuleOp,
    SymbolRefAttr,
    UnitAttr,
)
from xdsl.ir import Attribute, Operation, Region, SSAValue
from xdsl.parser import Parser
from xdsl.rewriter import InsertPoint, Rewriter
from xdsl.traits import ConstantLike
from xdsl.utils.exceptions import ParseError, VerifyException

from xgpu.analysis.register_budget import BUDGET_ATTRIBUTES
from xgpu.analysis.variables import written_globals
from xgpu.dialects import gpu, make_context
from xgpu.dialects.core import arith, dlti, memref
from xgpu.dialects.utils import SymbolNamer, lookup_symbol, reachable_symbols, symbol_name
from xgpu.dialects.utils.constants import constant_integer
from xgpu.dialects.utils.symbols import symbols_named_by
from xgpu.support.errors import Error, Note
from xgpu.transforms.base import ProgramPass, ops_within

_LARGEST_KNOWN_SIZE = 2**31 - 1


@dataclass(frozen=True)
class SinkIndexComputationsPass(ProgramPass):
    """Copies constants, sizes and comparisons into each launch, to save it arguments."""

    name = "gpu-launch-sink-index-computations"

    def run(self, root: Operation) -> None:
        for launch in ops_within(root, gpu.LaunchOp):
            _sink_into(launch)


@dataclass(frozen=True)
class KernelOutliningPass(ProgramPass):
    """Moves each `gpu.launch` body to a kernel in a `gpu.module`, with its constant sizes."""

    name = "gpu-kernel-outlining"

    data_layout_str: str = ""
    """A `#dlti.dl_spec` for the new modules."""

    def run(self, root: Operation) -> None:
        layout = self._layout()
        if not isinstance(root, ModuleOp):
            raise Error.at(root, f"'{self.name}' runs on a builtin.module, not on '{root.name}'")
        _refuse_split_globals(root)
        namer = SymbolNamer(root)
        for function in list(root.ops):
            if (name := symbol_name(function)) is None:
                continue
            last = function
            for launch in _launches_in(function):
                kernel_name = _name(launch.function) or f"{name}_kernel"
                module = gpu.ModuleOp(namer.unique(_name(launch.module) or kernel_name))
                module.location = launch.location
                if layout is not None:
                    module.attributes["dlti.dl_spec"] = layout
                _outline(launch, kernel_name, module)
                _copy_symbols(root, module)
                Rewriter.insert_op(module, InsertPoint.after(last))
                last = module
                root.attributes[gpu.CONTAINER_MODULE] = UnitAttr()

    def _layout(self) -> Attribute | None:
        if not self.data_layout_str:
            return None
        try:
            layout = Parser(make_context(), self.data_layout_str).parse_attribute()
        except (ParseError, VerifyException):
            layout = None
        if not isinstance(layout, dlti.DataLayoutSpecAttr):
            raise Error(f"'data-layout-str' must be a #dlti.dl_spec, not '{self.data_layout_str}'")
        return layout


def _refuse_split_globals(root: ModuleOp) -> None:
    """Raise an error if a global that changes is shared, as each kernel would get its own copy."""
    launches = ops_within(root, gpu.LaunchOp)
    reached = {launch: list(reachable_symbols(launch, root)) for launch in launches}
    if not any(reached.values()) or not (written := written_globals(root)):
        return
    users: dict[Operation, Operation] = dict(_used_by_the_host(root, reached))
    for launch, symbols in reached.items():
        for variable in (each for each in symbols if each in written):
            if (other := users.setdefault(variable, launch)) is not launch:
                who = "another launch" if isinstance(other, gpu.LaunchOp) else "host code"
                raise Error.at(
                    launch,
                    f"this launch uses the global @{symbol_name(variable)}, and so does {who}, "
                    "but a kernel gets a copy of its own",
                    hint="get and gpu.host_register the global outside the launch, so that it is "
                    "an argument, or put it in a gpu.module with the kernels that share it",
                    notes=[
                        Note.at(other, f"{who} uses it here"),
                        Note.at(written[variable], "it may be changed here"),
                    ],
                )


def _used_by_the_host(
    root: ModuleOp, reached: dict[gpu.LaunchOp, list[Operation]]
) -> Iterator[tuple[Operation, Operation]]:
    """The device symbols that host code also reaches outside its launches, each with a user."""
    on_device = {symbol for symbols in reached.values() for symbol in symbols}
    in_launches = {op for launch in reached for op in launch.walk()}
    pending = [op for op in root.ops if op not in on_device and not isinstance(op, gpu.ModuleOp)]
    while pending:
        for op in (each for each in pending.pop().walk() if each not in in_launches):
            for name in symbols_named_by(op):
                if (symbol := lookup_symbol(root, name)) is not None and symbol in on_device:
                    on_device.remove(symbol)
                    pending.append(symbol)
                    yield symbol, op


def _name(reference: SymbolRefAttr | None) -> str | None:
    return None if reference is None else reference.root_reference.data


def _launches_in(op: Operation) -> Iterator[gpu.LaunchOp]:
    for launch in ops_within(op, gpu.LaunchOp):
        around = isinstance(op, gpu.ModuleOp)
        inner = (each for each in launch.body.walk() if isinstance(each, gpu.AnyLaunchOp))
        if nested := (launch if around else next(inner, None)):
            raise Error.at(
                nested,
                "cannot outline a launch from device code: only the host can launch a kernel",
                notes=[Note.at(op if around else launch, "the device code starts here")],
            )
        yield launch


def _captured_values(region: Region) -> list[SSAValue]:
    """The values that `region` uses from outside, in the order of first use."""
    ops = list(region.walk(region_first=True))
    inside = {*ops, *(op.parent for op in ops)}
    return list({v: None for op in ops for v in op.operands if v.owner not in inside})


def _sink_into(launch: gpu.LaunchOp) -> None:
    captured = dict.fromkeys(_captured_values(launch.body))
    sunk: dict[Operation, None] = {}
    stays = set[Operation]()

    def sinks(value: SSAValue) -> bool:
        op = value.owner
        if not isinstance(op, Operation) or op in stays:
            return False
        if op not in sunk:
            is_cheap = op.has_trait(ConstantLike, value_if_unregistered=False) or isinstance(
                op, memref.DimOp | arith.SelectOp | arith.CmpiOp
            )
            if not is_cheap or not all(sinks(each) or each in captured for each in op.operands):
                stays.add(op)
                return False
            sunk[op] = None
        return True

    for value in captured:
        sinks(value)
    copies: dict[SSAValue, SSAValue] = {}
    clones = [op.clone(copies) for op in sunk]
    _substitute(launch.body, copies)
    Rewriter.insert_op(clones, InsertPoint.at_start(launch.entry))


def _substitute(region: Region, values: dict[SSAValue, SSAValue]) -> None:
    for op in region.walk():
        for index, operand in enumerate(op.operands):
            if operand in values:
                op.operands[index] = values[operand]


def _constant_size(value: SSAValue) -> int | None:
    """`value`, if it is a constant that a kernel's attributes can hold."""
    size = constant_integer(value)
    return size if size is not None and 0 < size <= _LARGEST_KNOWN_SIZE else None


def _known_size(values: Sequence[SSAValue]) -> list[int] | None:
    sizes = [size for size in map(_constant_size, values) if size is not None]
    return sizes if len(sizes) == 3 else None


def _outline(launch: gpu.LaunchOp, name: str, module: gpu.ModuleOp) -> None:
    """Move the body of `launch` to a kernel of `module`, and launch that."""
    captured = _captured_values(launch.body)
    attributions = (*launch.workgroup_attributions, *launch.private_attributions)
    kernel = gpu.FuncOp(
        name,
        [value.type for value in captured],
        kernel=True,
        workgroup=[buffer.type for buffer in launch.workgroup_attributions],
        private=[buffer.type for buffer in launch.private_attributions],
        known_block_size=_known_size(launch.block_size),
        known_grid_size=_known_size(launch.grid_size),
        known_cluster_size=_known_size(launch.cluster_size),
    )
    kernel.attributes |= {k: v for k, v in launch.attributes.items() if k in BUDGET_ATTRIBUTES}
    kinds = [gpu.BlockIdOp, gpu.ThreadIdOp, gpu.GridDimOp, gpu.BlockDimOp]
    # A launch binds the last three to its operands, which count the blocks of one cluster.
    kinds += [gpu.ClusterIdOp, gpu.ClusterDimBlocksOp] if launch.cluster_size else []
    indices = [kind(axis) for kind in kinds for axis in range(3)]
    call = gpu.LaunchFuncOp(
        SymbolRefAttr(module.sym_name, [name]),
        launch.grid_size,
        launch.block_size,
        captured,
        cluster=launch.cluster_size,
        dynamic_shared_bytes=launch.dynamicSharedMemorySize,
        after=launch.asyncDependencies,
        is_async=launch.asyncToken is not None,
    )
    for new in (kernel, call, *indices):
        new.location = launch.location
    old_values = (*captured, *attributions, *launch.index_arguments)
    new_values = (*kernel.entry.args, *(op.result for op in indices))
    _substitute(launch.body, dict(zip(old_values, new_values, strict=True)))
    kernel.entry.add_ops(indices)
    _move_body(launch, kernel)
    _bound_partly_known(launch, kernel.body.walk())
    module.body.block.add_op(kernel)
    Rewriter.replace_op(launch, call)


def _move_body(launch: gpu.LaunchOp, kernel: gpu.FuncOp) -> None:
    entry, *others = launch.body.blocks
    for op in list(entry.ops):
        kernel.entry.add_op(entry.detach_op(op))
    kernel.body.add_block(map(launch.body.detach_block, others))
    for block in kernel.body.blocks:
        if isinstance(end := block.last_op, gpu.TerminatorOp):
            leave = gpu.ReturnOp()
            leave.location = end.location
            Rewriter.replace_op(end, leave)


def _bound_partly_known(launch: gpu.LaunchOp, ops: Iterable[Operation]) -> None:
    """Turn known sizes into `upper_bound`s, where `known_block_size` and its kin lack all three."""
    levels = {
        (gpu.ThreadIdOp, gpu.BlockDimOp): launch.block_size,
        (gpu.BlockIdOp, gpu.GridDimOp): launch.grid_size,
        (gpu.ClusterBlockIdOp, gpu.ClusterDimBlocksOp): launch.cluster_size,
    }
    partly: dict[type[Operation], Sequence[SSAValue]] = {
        kind: sizes
        for kinds, sizes in levels.items()
        for kind in kinds
        if sizes and not _known_size(sizes)
    }
    for op in ops:
        if isinstance(op, gpu.IndexOp) and type(op) in partly:
            size = _constant_size(partly[type(op)][op.axis])
            if size is not None and op.upper_bound is None:
                op.upper_bound = IntegerAttr(size, IndexType())


def _copy_symbols(source: ModuleOp, module: gpu.ModuleOp) -> None:
    """Give `module` a copy of each symbol of `source` that its kernel needs, directly or not."""
    (kernel,) = module.body.block.ops
    for symbol in reachable_symbols(kernel, source):
        if (name := symbol_name(symbol)) == symbol_name(kernel):
            raise Error.at(kernel, f"refers to @{name}, which is also the name of its kernel")
        module.body.block.add_op(symbol.clone())
