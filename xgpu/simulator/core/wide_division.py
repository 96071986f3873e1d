"""Division of 128-bit integers, which LLVM leaves to a C compiler's support library."""

_FUNCTIONS = {"udiv": "udiv", "umod": "urem", "div": "sdiv", "mod": "srem"}


def wide_division_ir() -> str:
    """LLVM expands a wider division in place. `optnone` keeps it from being narrowed again."""
    return "".join(
        f"""
define i128 @__{name}ti3(i128 %left, i128 %right) noinline optnone {{
  %dividend = {"s" if operation[0] == "s" else "z"}ext i128 %left to i192
  %divisor = {"s" if operation[0] == "s" else "z"}ext i128 %right to i192
  %wide = {operation} i192 %dividend, %divisor
  %result = trunc i192 %wide to i128
  ret i128 %result
}}
"""
        for name, operation in _FUNCTIONS.items()
    )
