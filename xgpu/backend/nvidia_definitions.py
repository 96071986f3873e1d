"""Definitions of the libdevice functions that are one instruction, so they need no library."""

_INTRINSICS = {
    "ceil": ("ceil", 1),
    "copysign": ("copysign", 2),
    "fabs": ("fabs", 1),
    "floor": ("floor", 1),
    "fma": ("fma", 3),
    "fmax": ("maxnum", 2),
    "fmin": ("minnum", 2),
    "rint": ("roundeven", 1),
    "sqrt": ("sqrt", 1),
}
_PRECISIONS = (("f", "float", "f32"), ("", "double", "f64"))


def instruction_functions(
    llvm_ir: str, *, has_library: bool, correct_sqrt: bool, flush: bool
) -> str:
    """Definitions of libdevice functions in `llvm_ir`; with a library, only approximate sqrt."""
    definitions: list[str] = []
    for stem, (intrinsic, count) in _INTRINSICS.items():
        for suffix, type, overload in _PRECISIONS:
            callee = f"llvm.{intrinsic}.{overload}"
            if (stem, type, correct_sqrt) == ("sqrt", "float", False):
                callee = f"llvm.nvvm.sqrt.approx{'.ftz' * flush}.f"
            elif has_library or flush:
                continue
            if (name := f"@__nv_{stem}{suffix}(") in llvm_ir:
                operands = ", ".join(f"{type} %x{index}" for index in range(count))
                definitions.append(
                    f"define linkonce_odr {type} {name}{operands}) alwaysinline nounwind {{\n"
                    f"  %result = call {type} @{callee}({operands})\n"
                    f"  ret {type} %result\n}}\n"
                )
    return "".join(definitions)
