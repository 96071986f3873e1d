"""The options of an import."""

from typing import NamedTuple


class ImportOptions(NamedTuple):
    like_mlir: bool = False
    """
    Give what `mlir-translate` gives. Otherwise the module prints as the LLVM IR that it came from:
    it keeps the data layout's text and the vendors' attributes, intrinsics become nvvm and rocdl
    ops, and an op without debug information is located at its line of the input.
    """
    expensive_warnings: bool = False
    """Also warn of each attachment and debug record that is dropped."""
    drop_composite_elements: bool = False
    """Leave out the members of types in debug information."""
    structs_as_literals: bool = False
    unregistered_intrinsics: bool = False
    """Import every intrinsic as an `llvm.call_intrinsic`."""
    quiet: bool = False
    """Do not warn of what is dropped."""
