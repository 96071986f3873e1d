"""Definitions of ockl's size functions and control constants, so most kernels need no library."""

from collections.abc import Mapping

# The launch tells a kernel its shape in the hidden arguments or, before version 5 of the code
# object, in the dispatch packet. LLVM knows these loads, and folds them if the size is required.
_HIDDEN_ARGUMENTS = """
  %base = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %whole.at = getelementptr inbounds i32, ptr addrspace(4) %base, i32 %axis
  %whole = load i32, ptr addrspace(4) %whole.at, !invariant.load !{}
  %sizes = getelementptr inbounds i8, ptr addrspace(4) %base, i64 12
  %size.at = getelementptr inbounds i16, ptr addrspace(4) %sizes, i32 %axis
  %size.16 = load i16, ptr addrspace(4) %size.at, !invariant.load !{}
  %size = zext i16 %size.16 to i32
  %rest.at = getelementptr inbounds i8, ptr addrspace(4) %size.at, i64 6
  %rest.16 = load i16, ptr addrspace(4) %rest.at, !invariant.load !{}
  %rest = zext i16 %rest.16 to i32
"""
_DISPATCH_PACKET = """
  %base = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  %sizes = getelementptr inbounds i8, ptr addrspace(4) %base, i64 4
  %size.at = getelementptr inbounds i16, ptr addrspace(4) %sizes, i32 %axis
  %size.16 = load i16, ptr addrspace(4) %size.at, !invariant.load !{}
  %size = zext i16 %size.16 to i32
  %grids = getelementptr inbounds i8, ptr addrspace(4) %base, i64 12
  %grid.at = getelementptr inbounds i32, ptr addrspace(4) %grids, i32 %axis
  %grid = load i32, ptr addrspace(4) %grid.at, !invariant.load !{}
  %whole = udiv i32 %grid, %size
  %rest = urem i32 %grid, %size
"""
_RESULTS = {
    "__ockl_get_local_size": """
  %x = call i32 @llvm.amdgcn.workgroup.id.x()
  %y = call i32 @llvm.amdgcn.workgroup.id.y()
  %z = call i32 @llvm.amdgcn.workgroup.id.z()
  %is.x = icmp eq i32 %axis, 0
  %is.y = icmp eq i32 %axis, 1
  %y.or.z = select i1 %is.y, i32 %y, i32 %z
  %group = select i1 %is.x, i32 %x, i32 %y.or.z
  %is.whole = icmp ult i32 %group, %whole
  %result = select i1 %is.whole, i32 %size, i32 %rest
""",
    "__ockl_get_num_groups": """
  %has.rest = icmp ne i32 %rest, 0
  %partial = zext i1 %has.rest to i32
  %result = add i32 %whole, %partial
""",
}


def geometry_functions(llvm_ir: str, abi_version: int) -> str:
    """The functions for the sizes of the block and the grid, if `llvm_ir` calls them."""
    reads = _DISPATCH_PACKET if abi_version < 500 else _HIDDEN_ARGUMENTS
    return "".join(
        f"define linkonce_odr i64 @{name}(i32 %axis) alwaysinline nounwind {{\n"
        "  %is.axis = icmp ult i32 %axis, 3\n  br i1 %is.axis, label %read, label %beyond\n"
        f"beyond:\n  ret i64 1\nread:{reads}{result}"
        "  %wide = zext i32 %result to i64\n  ret i64 %wide\n}\n"
        for name, result in _RESULTS.items()
        if f"@{name}(" in llvm_ir
    )


def control_constants(flags: Mapping[str, bool], numbers: Mapping[str, int]) -> str:
    """The `__oclc_*` constants, by which ocml and ockl choose among their variants."""
    values = {name: f"i8 {flag:d}" for name, flag in flags.items()}
    values |= {name: f"i32 {number}" for name, number in numbers.items()}
    return "".join(
        f"@__oclc_{name} = linkonce_odr addrspace(4) constant {value}\n"
        for name, value in values.items()
    )
