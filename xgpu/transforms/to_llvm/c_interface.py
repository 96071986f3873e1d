"""`_mlir_ciface_NAME`: a function for C, which takes memrefs and returns structs by pointer."""

from collections.abc import Sequence

from xdsl.ir import Attribute, Block, SSAValue
from xdsl.rewriter import InsertPoint

from xgpu.dialects import llvm
from xgpu.dialects.core import func, memref
from xgpu.support.errors import Error
from xgpu.transforms.conversion import (
    ConversionRewriter,
    MemRefDescriptor,
    UnrankedMemRefDescriptor,
    index_constant,
    stack_allocate,
)

from .functions import Attributes, pack_arguments, parameter_attributes


def add_c_interface(
    rewriter: ConversionRewriter,
    original: func.FuncOp,
    lowered: llvm.FuncOp,
    attributes: Attributes,
) -> None:
    """
    If `original` has a body, its C interface calls it. If not, C defines the interface, and
    `lowered` gets a body that calls that.
    """
    if lowered.function_type.is_variadic:
        raise Error("a variadic function cannot have a C interface")
    types, inputs = rewriter.types, original.function_type.inputs.data
    output = types.result_type(original.function_type.outputs)
    by_pointer = isinstance(output, llvm.StructType)
    arguments = [llvm.PointerType() if memref.as_any(t) else types.convert(t) for t in inputs]
    arg_attrs = parameter_attributes(types, original.arg_attrs, len(inputs))
    if by_pointer:
        type = llvm.FunctionType([llvm.PointerType(), *arguments], None)
    else:
        type = llvm.FunctionType(arguments, output)
    interface = llvm.FuncOp(
        f"_mlir_ciface_{original.sym_name.data}",
        type,
        arg_attrs=[{}, *arg_attrs] if by_pointer else arg_attrs,
        res_attrs=[] if by_pointer or output is None else [lowered.result_attributes],
        attributes=attributes,
    )
    if rewriter.symbol_namer().unique(interface.sym_name.data) != interface.sym_name.data:
        raise Error(f"the name of its C interface, '{interface.sym_name.data}', is taken")
    rewriter.insert(interface)
    resume, caller = rewriter.insertion_point, lowered if lowered.is_declaration else interface
    entry = Block(arg_types=caller.function_type.inputs)
    caller.body.add_block(entry)
    rewriter.insertion_point = InsertPoint.at_end(entry)
    if caller is lowered:
        lowered.linkage = llvm.LinkageAttr(llvm.Linkage.PRIVATE)
        result = _call_c(rewriter, interface, inputs, entry.args, output if by_pointer else None)
    else:
        result = _call_from_c(rewriter, lowered, inputs, entry.args[by_pointer:])
        if by_pointer and result is not None:
            rewriter.insert(llvm.StoreOp(result, entry.args[0]))
            result = None
    rewriter.insert(llvm.ReturnOp(result))
    rewriter.insertion_point = resume


def _call(
    rewriter: ConversionRewriter, callee: llvm.FuncOp, operands: Sequence[SSAValue]
) -> SSAValue | None:
    return next(iter(rewriter.insert(llvm.CallOp.to(callee, operands)).results), None)


def _call_from_c(
    rewriter: ConversionRewriter,
    callee: llvm.FuncOp,
    inputs: Sequence[Attribute],
    arguments: Sequence[SSAValue],
) -> SSAValue | None:
    operands: list[SSAValue] = []
    for type, argument in zip(inputs, arguments, strict=True):
        if memref.as_any(type) is None:
            operands.append(argument)
            continue
        kind = MemRefDescriptor if memref.as_ranked(type) else UnrankedMemRefDescriptor
        descriptor = rewriter.emit(llvm.LoadOp(argument, rewriter.types.convert(type)))
        operands += kind(rewriter, descriptor, type).unpack()
    return _call(rewriter, callee, operands)


def _call_c(
    rewriter: ConversionRewriter,
    callee: llvm.FuncOp,
    inputs: Sequence[Attribute],
    arguments: Sequence[SSAValue],
    struct: Attribute | None,
) -> SSAValue | None:
    def slot(type: Attribute) -> SSAValue:
        return stack_allocate(rewriter, type, index_constant(rewriter, 1))

    operands = [] if struct is None else [slot(struct)]
    for type, pack in zip(inputs, pack_arguments(rewriter, inputs, arguments), strict=True):
        value = pack()
        operands.append(value if memref.as_any(type) is None else slot(value.type))
        if operands[-1] is not value:
            rewriter.insert(llvm.StoreOp(value, operands[-1]))
    result = _call(rewriter, callee, operands)
    return result if struct is None else rewriter.emit(llvm.LoadOp(operands[0], struct))
