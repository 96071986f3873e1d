"""Launching a region or a kernel."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import ClassVar, TypeAlias, TypeVar

from xdsl.dialects import builtin
from xdsl.dialects.builtin import (
    FlatSymbolRefAttrConstr,
    IndexType,
    IntegerAttr,
    SymbolRefAttr,
    i32,
    i64,
)
from xdsl.ir import Attribute, Block, BlockArgument, Region, SSAValue
from xdsl.irdl import (
    AttrSetConstraint,
    VarConstraint,
    operand_def,
    opt_operand_def,
    opt_prop_def,
    prop_def,
    region_def,
    traits_def,
    var_operand_def,
)
from xdsl.parser import Parser, UnresolvedOperand
from xdsl.printer import Printer
from xdsl.traits import CallableOpInterface, HasParent, IsTerminator, Pure, RecursiveMemoryEffect
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.utils import SEGMENTED, DialectOp, lookup_symbol, parse_index
from xgpu.ir import HoldsBranches, UsesOnDevice
from xgpu.support.errors import Error

from .attributes import AddressSpace
from .discardable import CONTAINER_MODULE, KERNEL, is_kernel
from .functions import WORKGROUP_COUNT, FuncOp, workgroup_count
from .host import AsyncOp, token_types
from .modules import BinaryOp, ModuleOp
from .syntax import (
    parse_async,
    parse_attributions,
    print_async,
    print_attributions,
    verify_attributions,
)
from .types import AsyncTokenType

_T = TypeVar("_T")
_Sizes: TypeAlias = Sequence[SSAValue]
_NO_CLUSTER = (None, None, None)
_SIZE_TYPE = AttrSetConstraint.get(IndexType(), i32, i64)


class AnyLaunchOp(AsyncOp):
    """Runs a grid of blocks of threads. The grid counts blocks, also where there are clusters."""

    irdl_options = SEGMENTED

    def _sizes(self, what: str) -> tuple[SSAValue, ...]:
        sizes = (getattr(self, f"{what}Size{axis}") for axis in "XYZ")
        return tuple(size for size in sizes if size is not None)

    @property
    def grid_size(self) -> tuple[SSAValue, ...]:
        return self._sizes("grid")

    @property
    def block_size(self) -> tuple[SSAValue, ...]:
        return self._sizes("block")

    @property
    def cluster_size(self) -> tuple[SSAValue, ...]:
        """The blocks in a cluster along x, y and z, or nothing."""
        return self._sizes("cluster")

    def _verify_cluster(self) -> None:
        if len(self.cluster_size) not in (0, 3):
            raise VerifyException("needs all three cluster sizes, or none")
        if len({size.type for size in self.cluster_size}) > 1:
            raise VerifyException("has cluster sizes of different types")


def _parse_shared_size(parser: Parser) -> SSAValue | None:
    if not parser.parse_optional_keyword("dynamic_shared_memory_size"):
        return None
    return parser.resolve_operand(parser.parse_unresolved_operand(), i32)


def _print_shared_size(printer: Printer, size: SSAValue | None) -> None:
    if size is not None:
        printer.print_string(" dynamic_shared_memory_size ")
        printer.print_operand(size)


def _resolve(parser: Parser, operands: Sequence[UnresolvedOperand], type: Attribute) -> _Sizes:
    return [parser.resolve_operand(operand, type) for operand in operands]


def _parse_three(parser: Parser, parse: Callable[[], _T]) -> list[_T]:
    start = parser.pos
    if len(found := parser.parse_comma_separated_list(parser.Delimiter.PAREN, parse)) != 3:
        parser.raise_error("expected three values, for x, y and z", start)
    return found


class LaunchOp(AnyLaunchOp, op="gpu.launch"):
    """
    Runs its body on the device. The body's arguments are the block ids, the thread ids, the
    grid size and the block size; with clusters, their ids and size; then the attributions.
    """

    gridSizeX = operand_def(IndexType)
    gridSizeY = operand_def(IndexType)
    gridSizeZ = operand_def(IndexType)
    blockSizeX = operand_def(IndexType)
    blockSizeY = operand_def(IndexType)
    blockSizeZ = operand_def(IndexType)
    clusterSizeX = opt_operand_def(IndexType)
    clusterSizeY = opt_operand_def(IndexType)
    clusterSizeZ = opt_operand_def(IndexType)
    dynamicSharedMemorySize = opt_operand_def(i32)
    module = opt_prop_def(FlatSymbolRefAttrConstr)
    function = opt_prop_def(FlatSymbolRefAttrConstr)
    body = region_def()
    traits = traits_def(RecursiveMemoryEffect(), HoldsBranches())

    def __init__(
        self,
        grid: _Sizes,
        block: _Sizes,
        *,
        cluster: _Sizes = (),
        dynamic_shared_bytes: SSAValue | None = None,
        workgroup: Sequence[Attribute] = (),
        private: Sequence[Attribute] = (),
        body: Region | None = None,
        after: Sequence[SSAValue] = (),
        is_async: bool = False,
    ) -> None:
        if body is None:
            indices = [IndexType()] * (18 if cluster else 12)
            body = Region(Block(arg_types=(*indices, *workgroup, *private)))
        super().__init__(
            operands=[after, *grid, *block, *(cluster or _NO_CLUSTER), dynamic_shared_bytes],
            result_types=[token_types(is_async)],
            attributes={WORKGROUP_COUNT: IntegerAttr(len(workgroup), i64)},
            regions=[body],
        )

    @property
    def entry(self) -> Block:
        assert self.body.first_block is not None
        return self.body.first_block

    @property
    def index_arguments(self) -> tuple[BlockArgument, ...]:
        """The ids and sizes: all of the body's arguments but the attributions."""
        return self.entry.args[: 18 if self.cluster_size else 12]

    @property
    def block_ids(self) -> tuple[BlockArgument, ...]:
        return self.index_arguments[0:3]

    @property
    def thread_ids(self) -> tuple[BlockArgument, ...]:
        return self.index_arguments[3:6]

    @property
    def grid_dims(self) -> tuple[BlockArgument, ...]:
        return self.index_arguments[6:9]

    @property
    def block_dims(self) -> tuple[BlockArgument, ...]:
        return self.index_arguments[9:12]

    @property
    def cluster_ids(self) -> tuple[BlockArgument, ...]:
        return self.index_arguments[12:15]

    @property
    def cluster_dims(self) -> tuple[BlockArgument, ...]:
        return self.index_arguments[15:18]

    @property
    def workgroup_attributions(self) -> tuple[BlockArgument, ...]:
        return self.entry.args[len(self.index_arguments) :][: workgroup_count(self)]

    @property
    def private_attributions(self) -> tuple[BlockArgument, ...]:
        return self.entry.args[len(self.index_arguments) + workgroup_count(self) :]

    def verify_(self) -> None:
        self._verify_cluster()
        needed = (18 if self.cluster_size else 12) + max(workgroup_count(self), 0)
        if self.body.first_block is None or len(self.entry.args) < needed:
            raise VerifyException(f"needs a body with at least {needed} arguments")
        if any(argument.type != IndexType() for argument in self.index_arguments):
            raise VerifyException("needs a body whose ids and sizes have type index")
        verify_attributions(self.workgroup_attributions, AddressSpace.WORKGROUP)
        verify_attributions(self.private_attributions, AddressSpace.PRIVATE)
        for block in self.body.blocks:
            end = block.last_op
            if end is not None and not end.successors and not isinstance(end, TerminatorOp):
                raise Error.at(end, f"'{end.name}' op cannot end a gpu.launch; use gpu.terminator")

    @classmethod
    def parse(cls, parser: Parser) -> LaunchOp:
        def parse_name() -> Parser.Argument:
            return parser.parse_argument(expect_type=False).resolve(IndexType())

        def parse_size() -> tuple[Parser.Argument, SSAValue]:
            name = parse_name()
            parser.parse_punctuation("=")
            return name, parse_index(parser)

        def parse_level() -> tuple[list[Parser.Argument], list[Parser.Argument], _Sizes]:
            ids = _parse_three(parser, parse_name)
            parser.parse_keyword("in")
            sizes = _parse_three(parser, parse_size)
            return ids, [name for name, _ in sizes], [size for _, size in sizes]

        token, dependencies = parse_async(parser)
        has_clusters = parser.parse_optional_keyword("clusters")
        cluster_ids, cluster_dims, cluster = parse_level() if has_clusters else ((), (), ())
        parser.parse_keyword("blocks")
        block_ids, grid_dims, grid = parse_level()
        parser.parse_keyword("threads")
        thread_ids, block_dims, block = parse_level()
        shared_size = _parse_shared_size(parser)
        names: dict[str, Attribute] = {}
        for key in ("module", "function"):
            if parser.parse_optional_keyword(key):
                with parser.in_parens():
                    names[key] = SymbolRefAttr(parser.parse_symbol_name())
        workgroup = parse_attributions(parser, "workgroup")
        private = parse_attributions(parser, "private")
        indices = [*block_ids, *thread_ids, *grid_dims, *block_dims, *cluster_ids, *cluster_dims]
        op = cls(
            grid,
            block,
            cluster=cluster,
            dynamic_shared_bytes=shared_size,
            workgroup=workgroup.types,
            body=parser.parse_region([*indices, *workgroup.arguments, *private.arguments]),
            after=_resolve(parser, dependencies, AsyncTokenType()),
            is_async=bool(token),
        )
        return op.with_attributes(names | parser.parse_optional_attr_dict())

    def print(self, printer: Printer) -> None:
        def print_size(pair: tuple[SSAValue, SSAValue]) -> None:
            printer.print_list(pair, printer.print_ssa_value, " = ")

        print_async(printer, self.asyncToken is not None, self.asyncDependencies)
        for keyword, ids, dims, sizes in (
            ("clusters", self.cluster_ids, self.cluster_dims, self.cluster_size),
            ("blocks", self.block_ids, self.grid_dims, self.grid_size),
            ("threads", self.thread_ids, self.block_dims, self.block_size),
        ):
            if sizes:
                with printer.delimited(f" {keyword}(", ")"):
                    printer.print_list(ids, printer.print_ssa_value)
                with printer.delimited(" in (", ")"):
                    printer.print_list(zip(dims, sizes, strict=True), print_size)
        _print_shared_size(printer, self.dynamicSharedMemorySize)
        for key in ("module", "function"):
            if key in self.properties:
                with printer.delimited(f" {key}(", ")"):
                    printer.print_attribute(self.properties[key])
        print_attributions(printer, "workgroup", self.workgroup_attributions)
        print_attributions(printer, "private", self.private_attributions)
        printer.print_string(" ")
        printer.print_region(self.body, print_entry_block_args=False)
        printer.print_op_attributes(self.attributes, reserved_attr_names=(WORKGROUP_COUNT,))


class TerminatorOp(DialectOp, op="gpu.terminator"):
    """Ends the body of a `gpu.launch`."""

    traits = traits_def(HasParent(LaunchOp), IsTerminator(), Pure())
    assembly_format = "attr-dict"


class LaunchFuncOp(AnyLaunchOp, op="gpu.launch_func"):
    """Runs the kernel `@module::@name`, on the stream `asyncObject` if there is one."""

    T: ClassVar = VarConstraint("T", _SIZE_TYPE)

    kernel = prop_def(SymbolRefAttr)
    gridSizeX = operand_def(T)
    gridSizeY = operand_def(T)
    gridSizeZ = operand_def(T)
    blockSizeX = operand_def(T)
    blockSizeY = operand_def(T)
    blockSizeZ = operand_def(T)
    clusterSizeX = opt_operand_def(_SIZE_TYPE)
    clusterSizeY = opt_operand_def(_SIZE_TYPE)
    clusterSizeZ = opt_operand_def(_SIZE_TYPE)
    dynamicSharedMemorySize = opt_operand_def(i32)
    kernelOperands = var_operand_def()
    asyncObject = opt_operand_def()
    traits = traits_def(UsesOnDevice())

    def __init__(
        self,
        kernel: SymbolRefAttr,
        grid: _Sizes,
        block: _Sizes,
        args: Sequence[SSAValue] = (),
        *,
        cluster: _Sizes = (),
        dynamic_shared_bytes: SSAValue | None = None,
        stream: SSAValue | None = None,
        after: Sequence[SSAValue] = (),
        is_async: bool = False,
    ) -> None:
        sizes = (*grid, *block, *(cluster or _NO_CLUSTER))
        super().__init__(
            operands=[after, *sizes, dynamic_shared_bytes, args, stream],
            result_types=[token_types(is_async)],
            properties={"kernel": kernel},
        )

    @property
    def module_name(self) -> str:
        return self.kernel.root_reference.data

    @property
    def kernel_name(self) -> str:
        return (self.kernel.root_reference, *self.kernel.nested_references)[-1].data

    def container(self) -> builtin.ModuleOp | None:
        """The module in which `kernel` is looked up."""
        around = self.parent_op()
        while around is not None and not isinstance(around, builtin.ModuleOp):
            around = around.parent_op()
        return around

    def verify_(self) -> None:
        self._verify_cluster()
        container = self.container()
        if container is None or CONTAINER_MODULE not in container.attributes:
            raise VerifyException(
                f"must be in a module that has the attribute '{CONTAINER_MODULE}'"
            )
        module = lookup_symbol(container, self.module_name)
        if isinstance(module, BinaryOp):
            return
        if not isinstance(module, ModuleOp):
            raise VerifyException(
                f"refers to @{self.module_name}, which is no gpu.module or gpu.binary"
            )
        kernel = lookup_symbol(container, self.kernel)
        if kernel is None or not (
            kernel.has_trait(CallableOpInterface) or "function_type" in kernel.properties
        ):
            raise VerifyException(f"refers to {self.kernel}, which is no function")
        if not is_kernel(kernel):
            raise VerifyException(f"refers to {self.kernel}, which lacks the attribute '{KERNEL}'")
        # A lowered kernel has another signature.
        if isinstance(kernel, FuncOp):
            self._verify_arguments(kernel.function_type.inputs.data)

    def _verify_arguments(self, expected: Sequence[Attribute]) -> None:
        if (count := len(self.kernelOperands)) != len(expected):
            raise VerifyException(
                f"passes {count} arguments, but {self.kernel} takes {len(expected)}"
            )
        for index, (value, type) in enumerate(zip(self.kernelOperands, expected, strict=True)):
            if value.type != type:
                raise VerifyException(
                    f"passes {value.type} as argument #{index}, but {self.kernel} takes {type}"
                )

    @classmethod
    def parse(cls, parser: Parser) -> LaunchFuncOp:
        def parse_typed() -> SSAValue:
            operand = parser.parse_unresolved_operand()
            parser.parse_punctuation(":")
            return parser.resolve_operand(operand, parser.parse_type())

        def parse_sizes() -> list[UnresolvedOperand]:
            parser.parse_keyword("in")
            return _parse_three(parser, parser.parse_unresolved_operand)

        token, dependencies = parse_async(parser)
        stream = None
        if parser.parse_optional_punctuation("<"):
            stream = parse_typed()
            parser.parse_punctuation(">")
        start = parser.pos
        if not isinstance(kernel := parser.parse_optional_attribute(), SymbolRefAttr):
            parser.raise_error("expected a kernel, such as @module::@name", start)
        cluster = parse_sizes() if parser.parse_optional_keyword("clusters") else []
        parser.parse_keyword("blocks")
        grid = parse_sizes()
        parser.parse_keyword("threads")
        block = parse_sizes()
        type = parser.parse_type() if parser.parse_optional_punctuation(":") else IndexType()
        shared_size = _parse_shared_size(parser)
        has_args = parser.parse_optional_keyword("args")
        op = cls(
            kernel,
            _resolve(parser, grid, type),
            _resolve(parser, block, type),
            parser.parse_comma_separated_list(parser.Delimiter.PAREN, parse_typed)
            if has_args
            else (),
            cluster=_resolve(parser, cluster, type),
            dynamic_shared_bytes=shared_size,
            stream=stream,
            after=_resolve(parser, dependencies, AsyncTokenType()),
            is_async=bool(token),
        )
        return op.with_attributes(parser.parse_optional_attr_dict())

    def print(self, printer: Printer) -> None:
        def print_typed(value: SSAValue) -> None:
            printer.print_operand(value)
            printer.print_string(" : ")
            printer.print_attribute(value.type)

        print_async(printer, self.asyncToken is not None, self.asyncDependencies)
        if self.asyncObject is not None:
            with printer.delimited(" <", ">"):
                print_typed(self.asyncObject)
        printer.print_string(" ")
        printer.print_attribute(self.kernel)
        levels = {
            "clusters": self.cluster_size,
            "blocks": self.grid_size,
            "threads": self.block_size,
        }
        for keyword, sizes in levels.items():
            if sizes:
                with printer.delimited(f" {keyword} in (", ")"):
                    printer.print_list(sizes, printer.print_operand)
        if self.gridSizeX.type != IndexType():
            printer.print_string(f" : {self.gridSizeX.type}")
        _print_shared_size(printer, self.dynamicSharedMemorySize)
        if self.kernelOperands:
            with printer.delimited(" args(", ")"):
                printer.print_list(self.kernelOperands, print_typed)
        printer.print_op_attributes(self.attributes)
