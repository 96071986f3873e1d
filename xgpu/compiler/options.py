"""What a user can choose about a compile. Nothing here needs xDSL."""

from typing import NamedTuple


class Options(NamedTuple):
    optimize: bool = True
    """Run xgpu's own optimisations. LLVM's run either way."""
    infer: bool = True
    """Take the launches in the module to be the only ones of the kernels that they launch."""
    line_tables: bool = False
    """Mark the assembly with the source lines that it came from."""
