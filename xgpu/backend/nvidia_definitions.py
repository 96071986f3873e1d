"""Those of libdevice's functions that are one exact instruction, for machines without it."""

_INTRINSICS = {
    "ceil": ("ceil", 1),
    "copysign": ("copysign", 2),
    "fabs": ("fabs", 1),
    "floor": ("floor", 1),
    "fma": ("fma", 3),
    "fmax": ("maxnum", 2),
    "fmin": ("minnum", 2),
    "rint": ("roundeven", 1),
}
_PRECISIONS = (("f", "float", "f32"), ("", "double", "f64"))


def exact_functions(llvm_ir: str) -> str:
    """The definitions of those that `llvm_ir` has need of."""
    definitions: list[str] = []
    for stem, (intrinsic, count) in _INTRINSICS.items():
        for suffix, type, overload in _PRECISIONS:
            if (name := f"@__nv_{stem}{suffix}(") in llvm_ir:
                operands = ", ".join(f"{type} %x{index}" for index in range(count))
                definitions.append(
                    f"define linkonce_odr {type} {name}{operands}) alwaysinline nounwind {{\n"
                    f"  %result = call {type} @llvm.{intrinsic}.{overload}({operands})\n"
                    f"  ret {type} %result\n}}\n"
                )
    return "".join(definitions)
