"""`gpu.func`, and the ops for printing and dynamic shared memory in its body."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.dialects.builtin import (
    DYNAMIC_INDEX,
    ArrayAttr,
    DenseArrayBase,
    DictionaryAttr,
    FunctionType,
    IndexType,
    IntegerAttr,
    MemRefType,
    StringAttr,
    SymbolNameConstraint,
    i8,
    i32,
    i64,
)
from xdsl.ir import Attribute, Block, BlockArgument, Operation, Region, SSAValue
from xdsl.irdl import (
    attr_def,
    base,
    opt_prop_def,
    prop_def,
    region_def,
    result_def,
    traits_def,
    var_operand_def,
)
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import (
    HasParent,
    IsolatedFromAbove,
    IsTerminator,
    Pure,
    SymbolOpInterface,
)
from xdsl.utils.exceptions import VerifyException
from xdsl.utils.hints import isa

from xgpu.dialects.utils import (
    DialectOp,
    FunctionInterface,
    parse_parameters,
    parse_results,
    print_parameters,
    print_results,
    unit_if,
)
from xgpu.ir import GlobalAddress, SideEffect

from .attributes import AddressSpace, AddressSpaceAttr
from .discardable import KERNEL, KNOWN_SIZES, is_kernel, verify_known_size
from .modules import ModuleOp
from .syntax import parse_attributions, print_attributions, verify_attributions
from .types import INTEGER_OR_FLOAT

WORKGROUP_COUNT = "workgroup_attributions"


def workgroup_count(op: Operation) -> int:
    count = op.attributes.get(WORKGROUP_COUNT)
    return count.value.data if isa(count, IntegerAttr) else 0


class FuncOp(DialectOp, op="gpu.func"):
    """
    A kernel or a device function. The arguments of its body are its parameters, then its
    workgroup buffers, then its private ones.
    """

    sym_name = attr_def(SymbolNameConstraint())
    function_type = prop_def(FunctionType)
    arg_attrs = opt_prop_def(ArrayAttr[DictionaryAttr])
    res_attrs = opt_prop_def(ArrayAttr[DictionaryAttr])
    workgroup_attrib_attrs = opt_prop_def(ArrayAttr[DictionaryAttr])
    private_attrib_attrs = opt_prop_def(ArrayAttr[DictionaryAttr])
    known_block_size = opt_prop_def(DenseArrayBase)
    known_grid_size = opt_prop_def(DenseArrayBase)
    known_cluster_size = opt_prop_def(DenseArrayBase)
    body = region_def()
    traits = traits_def(
        HasParent(ModuleOp), IsolatedFromAbove(), SymbolOpInterface(), FunctionInterface()
    )

    def __init__(
        self,
        name: str,
        inputs: Sequence[Attribute],
        outputs: Sequence[Attribute] = (),
        *,
        body: Region | None = None,
        kernel: bool = False,
        workgroup: Sequence[Attribute] = (),
        private: Sequence[Attribute] = (),
        known_block_size: Sequence[int] | None = None,
        known_grid_size: Sequence[int] | None = None,
        known_cluster_size: Sequence[int] | None = None,
    ) -> None:
        sizes = zip(
            KNOWN_SIZES, (known_block_size, known_grid_size, known_cluster_size), strict=True
        )
        if body is None:
            body = Region(Block(arg_types=(*inputs, *workgroup, *private)))
        super().__init__(
            properties={
                "function_type": FunctionType.from_lists(inputs, outputs),
                **{key: DenseArrayBase.from_list(i32, size) for key, size in sizes if size},
            },
            attributes={
                KERNEL: unit_if(kernel),
                "sym_name": StringAttr(name),
                WORKGROUP_COUNT: IntegerAttr(len(workgroup), i64),
            },
            regions=[body],
        )

    def respell_stock_attributes(self) -> None:
        if "kernel" in self.attributes:
            self.attributes[KERNEL] = self.attributes.pop("kernel")

    @property
    def is_kernel(self) -> bool:
        return is_kernel(self)

    @property
    def entry(self) -> Block:
        assert self.body.first_block is not None
        return self.body.first_block

    @property
    def args(self) -> tuple[BlockArgument, ...]:
        """The parameters, without the attributions."""
        return self.entry.args[: len(self.function_type.inputs)]

    @property
    def workgroup_attributions(self) -> tuple[BlockArgument, ...]:
        return self.entry.args[len(self.function_type.inputs) :][: workgroup_count(self)]

    @property
    def private_attributions(self) -> tuple[BlockArgument, ...]:
        return self.entry.args[len(self.function_type.inputs) + workgroup_count(self) :]

    def add_workgroup_attribution(self, type: Attribute) -> BlockArgument:
        count = workgroup_count(self)
        self.attributes[WORKGROUP_COUNT] = IntegerAttr(count + 1, i64)
        return self.entry.insert_arg(type, len(self.function_type.inputs) + count, self.location)

    def verify_(self) -> None:
        for name in KNOWN_SIZES:
            if name in self.properties:
                verify_known_size(name, self.properties[name])
        inputs = self.function_type.inputs.data
        if self.is_kernel and self.function_type.outputs.data:
            raise VerifyException("is a kernel, so it cannot return anything")
        if self.body.first_block is None:
            raise VerifyException("needs a body")
        needed = len(inputs) + workgroup_count(self)
        if not len(inputs) <= needed <= len(self.entry.args):
            raise VerifyException(f"needs a body with at least {needed} arguments")
        for argument, type in zip(self.args, inputs, strict=True):
            if argument.type != type:
                raise VerifyException(
                    f"takes {type} as argument #{argument.index}, but its body has {argument.type}"
                )
        verify_attributions(self.workgroup_attributions, AddressSpace.WORKGROUP)
        verify_attributions(self.private_attributions, AddressSpace.PRIVATE)

    @classmethod
    def parse(cls, parser: Parser) -> FuncOp:
        name = parser.parse_symbol_name().data
        inputs, outputs = parse_parameters(parser, named=True), parse_results(parser)
        workgroup = parse_attributions(parser, "workgroup")
        private = parse_attributions(parser, "private")
        kernel = parser.parse_optional_keyword("kernel") is not None
        written = parser.parse_optional_attr_dict_with_keyword()
        body = parser.parse_region([*inputs.arguments, *workgroup.arguments, *private.arguments])
        op = cls(
            name, inputs.types, outputs.types, body=body, kernel=kernel, workgroup=workgroup.types
        )
        keys = ("arg_attrs", "res_attrs", "workgroup_attrib_attrs", "private_attrib_attrs")
        for key, parameters in zip(keys, (inputs, outputs, workgroup, private), strict=True):
            if parameters.attributes is not None:
                op.properties[key] = parameters.attributes
        return op.with_attributes({} if written is None else written.data)

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_symbol_name(self.sym_name.data)
        print_parameters(printer, self.args, self.arg_attrs)
        print_results(printer, self.function_type.outputs.data, self.res_attrs)
        print_attributions(
            printer, "workgroup", self.workgroup_attributions, self.workgroup_attrib_attrs
        )
        print_attributions(printer, "private", self.private_attributions, self.private_attrib_attrs)
        if self.is_kernel:
            printer.print_string(" kernel")
        sizes = {name: size for name, size in self.properties.items() if name in KNOWN_SIZES}
        printer.print_op_attributes(
            dict(sorted((self.attributes | sizes).items())),
            reserved_attr_names=(KERNEL, "sym_name", WORKGROUP_COUNT),
            print_keyword=True,
        )
        printer.print_string(" ")
        printer.print_region(self.body, print_entry_block_args=False)


class ReturnOp(DialectOp, op="gpu.return"):
    """Leaves a `gpu.func`."""

    arguments = var_operand_def()
    traits = traits_def(HasParent(FuncOp), IsTerminator(), Pure())
    assembly_format = "attr-dict ($arguments^ `:` type($arguments))?"

    def __init__(self, *values: SSAValue) -> None:
        super().__init__(operands=[values])

    def verify_(self) -> None:
        function = self.parent_op()
        if isinstance(function, FuncOp):
            given, declared = tuple(self.operand_types), function.function_type.outputs.data
            if given != declared:
                raise VerifyException(
                    f"returns ({', '.join(map(str, given))}) "
                    f"from a function that returns ({', '.join(map(str, declared))})"
                )


class PrintfOp(DialectOp, op="gpu.printf"):
    """Prints from the device, as C's `printf` does."""

    format = prop_def(StringAttr)
    args = var_operand_def(INTEGER_OR_FLOAT | base(IndexType))
    traits = traits_def(SideEffect())
    assembly_format = "$format attr-dict (`,` $args^ `:` type($args))?"

    def __init__(self, format: str, *args: SSAValue) -> None:
        super().__init__(operands=[args], properties={"format": StringAttr(format)})


class DynamicSharedMemoryOp(DialectOp, op="gpu.dynamic_shared_memory"):
    """The workgroup memory whose size the launch gave, as bytes."""

    resultMemref = result_def(MemRefType)
    traits = traits_def(Pure(), GlobalAddress())
    assembly_format = "attr-dict `:` type($resultMemref)"

    def __init__(self) -> None:
        space = AddressSpaceAttr(AddressSpace.WORKGROUP)
        super().__init__(result_types=[MemRefType(i8, [DYNAMIC_INDEX], memory_space=space)])

    def verify_(self) -> None:
        type, wanted = self.resultMemref.type, DynamicSharedMemoryOp().resultMemref.type
        if MemRefType(type.element_type, type.shape, memory_space=type.memory_space) != wanted:
            raise VerifyException(f"must give {wanted}, not {type}")
