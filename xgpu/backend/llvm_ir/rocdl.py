"""The rocdl ops that are not one intrinsic call, and the dialect's attributes."""

from xdsl.dialects.builtin import ArrayAttr, IntegerAttr, IntegerType, UnitAttr, i1, i32, i64
from xdsl.ir import Attribute, Operation
from xdsl.utils.exceptions import VerifyException
from xdsl.utils.hints import isa

from xgpu.backend.mappings import ACCESS_HINTS
from xgpu.dialects import llvm, rocdl
from xgpu.support.errors import Error, Note

from .builder import Builder
from .extension import Extension, Function
from .values import Value, words

EXTENSION = Extension()

_UNIFORM = "rocdl.uniform_work_group_size"
_UNSAFE_ATOMICS = "rocdl.unsafe_fp_atomics"
_COUNTS = {
    "rocdl.num_vgpr": ("amdgpu-num-vgpr", "registers"),
    "rocdl.waves_per_eu": ("amdgpu-waves-per-eu", "wavefronts"),
}
_DIMENSION_GETTER = llvm.FunctionType([i32], i64)


@EXTENSION.op(rocdl.BarrierOp)
def _barrier(op: rocdl.BarrierOp, builder: Builder) -> None:
    builder.emit('fence syncscope("workgroup") release')
    builder.call_intrinsic("llvm.amdgcn.s.barrier", [])
    builder.emit('fence syncscope("workgroup") acquire')


def _ranged_call(
    op: rocdl.RangedOp, builder: Builder, name: str, type: IntegerType, *arguments: Attribute
) -> Value:
    """Call a function that gives `type`, whatever widths the op and its range have."""
    known = ""
    if op.range is not None:
        lower, upper = (bound % (1 << op.range.width) for bound in op.range.bounds)
        upper = min(upper or 1 << op.range.width, 1 << type.bitwidth)
        if lower >= upper:
            raise Error(f"no {type} is in the range of '{op.name}'")
        if upper - lower < 1 << type.bitwidth:
            bounds = llvm.ConstantRangeAttr(type.bitwidth, lower, upper).bounds
            known = f"range({type} {bounds[0]}, {bounds[1]})"
    values = [builder.value(argument) for argument in arguments]
    inputs = ", ".join(value.type_text for value in values)
    builder.module.declarations.setdefault(f"@{name}", f"declare {type} @{name}({inputs})")
    call = words("call", known, f"{type} @{name}({', '.join(map(str, values))})")
    result = builder.emit(call, type)
    if op.res.first_use is None:
        return result
    if not isa(wanted := op.res.type, IntegerType):
        raise Error(f"an id or a size is an integer, not {wanted}")
    return builder.cast("trunc" if wanted.bitwidth < type.bitwidth else "zext", result, wanted)


@EXTENSION.op(rocdl.SpecialRegisterOp)
def _register(op: rocdl.SpecialRegisterOp, builder: Builder) -> Value:
    return _ranged_call(op, builder, op.intrinsic_name(), i32)


@EXTENSION.op(rocdl.DimensionOp)
def _dimension(op: rocdl.DimensionOp, builder: Builder) -> Value:
    rival = builder.module.symbols.get(op.FUNCTION)
    if rival and not (isinstance(rival, llvm.FuncOp) and rival.function_type == _DIMENSION_GETTER):
        raise Error(
            f"'{op.name}' needs '{op.FUNCTION}' to be a function of type {_DIMENSION_GETTER}",
            notes=[Note.at(rival, "it is defined differently here")],
        )
    return _ranged_call(op, builder, op.FUNCTION, i64, IntegerAttr(op.axis, i32))


@EXTENSION.op(rocdl.BufferAtomicOp)
def _buffer_atomic(op: rocdl.BufferAtomicOp, builder: Builder) -> None:
    name, arguments, overloads = op.intrinsic_call()
    builder.call_intrinsic(name, arguments, op.vdata.type, overloads, op=op)


@EXTENSION.op(rocdl.MatrixCoreOp)
def _matrix_core(op: rocdl.MatrixCoreOp, builder: Builder) -> Value | None:
    """Call a matrix intrinsic. As in MLIR, the type of an unused result is not checked."""
    name, arguments, overloads = op.intrinsic_call()
    type = op.args[2].type if len(op.args) > 2 else op.res.type
    if type != op.res.type and op.res.first_use is not None:
        raise Error(f"'{op.name}' gives {type}, like its accumulator, and not {op.res.type}")
    return builder.call_intrinsic(name, arguments, type, overloads, op=op)


def _uses_code_object_4(function: Operation) -> bool:
    module = function.parent_op()
    targets = module and module.properties.get("targets")
    versions = {
        target.abi.data
        for target in (targets.data if isa(targets, ArrayAttr) else ())
        if isinstance(target, rocdl.TargetAttr)
    }
    return versions == {"400"}


@EXTENSION.function_attribute(rocdl.KERNEL, *rocdl.LAUNCH_ATTRIBUTES, "amdgpu-")
def describe_launch(op: llvm.FuncOp, function: Function) -> None:
    try:
        flat_size, required_size, max_workgroups = rocdl.LaunchAttributes.of(op)
    except VerifyException as problem:
        raise Error(f"'{op.name}' op {problem}") from None
    strings = function.strings
    if rocdl.KERNEL in op.attributes:
        if op.function_type.outputs:
            raise Error(f"a kernel cannot return a value, but this gives {op.function_type.output}")
        function.calling_convention = "amdgpu_kernel"
        flat_size = flat_size or rocdl.DEFAULT_FLAT_SIZE
        # MLIR's launches have no partial workgroups.
        strings.setdefault("uniform-work-group-size", "true")
        if _uses_code_object_4(op):
            strings.setdefault("amdgpu-implicitarg-num-bytes", "56")
    if flat_size is not None:
        strings[rocdl.LLVM_FLAT_SIZE] = ",".join(map(str, flat_size))
    if required_size is not None:
        sizes = (f"i32 {size}" for size in required_size)
        function.attachments["reqd_work_group_size"] = function.metadata.node(*sizes)
    strings.pop(rocdl.LLVM_TOTAL_WORKGROUPS, None)
    if max_workgroups is not None:
        strings[rocdl.LLVM_MAX_WORKGROUPS] = ",".join(map(str, max_workgroups))


def _flag(op: Operation, name: str) -> str:
    value = op.attributes[name]
    if not isa(value, IntegerAttr) or value.type != i1:
        raise Error(f"'{name}' must be true or false, not {value}")
    return "true" if value.value.data else "false"


@EXTENSION.function_attribute(_UNIFORM)
def _uniform(op: llvm.FuncOp, function: Function) -> None:
    function.strings["uniform-work-group-size"] = _flag(op, _UNIFORM)


@EXTENSION.function_attribute(_UNSAFE_ATOMICS)
def _unsafe_atomics(op: llvm.FuncOp, function: Function) -> None:
    function.strings["amdgpu-unsafe-fp-atomics"] = _flag(op, _UNSAFE_ATOMICS)


@EXTENSION.function_attribute(*_COUNTS)
def _counts(op: llvm.FuncOp, function: Function) -> None:
    for name, (key, counted) in _COUNTS.items():
        if (value := op.attributes.get(name)) is None:
            continue
        if not isa(value, IntegerAttr) or value.type == i1 or not 0 <= value.value.data < 2**32:
            raise Error(f"'{name}' must be a count of {counted}, not {value}")
        function.strings[key] = str(value.value.data)


@EXTENSION.instruction_attribute(*ACCESS_HINTS)
def _access_hints(op: Operation, builder: Builder) -> None:
    for name, kind in ACCESS_HINTS.items():
        if (value := op.attributes.get(name)) is not None:
            if not isinstance(value, UnitAttr):
                raise Error(f"'{name}' takes no value, but has {value}")
            builder.attach(kind, builder.metadata.node())
