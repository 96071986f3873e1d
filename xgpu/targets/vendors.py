"""The properties that all chips of a vendor share."""

from typing import Literal, NamedTuple


class Vendor(NamedTuple):
    name: str
    dialect: str
    triple: str
    assembly_language: Literal["ptx", "amdgcn"]
    toolkit_variables: tuple[str, ...]
    """The environment variables that can name the root of the vendor's toolkit."""
    default_toolkit: str
    has_named_barriers: bool
    private_space: int
    """The address space of the stack."""
    max_block: tuple[int, int, int]
    max_grid: tuple[int, int, int]
    max_subgroup_size: int
    default_max_threads: int
    """The largest block of a kernel that states no bound."""
    max_grid_threads: int = 2**63
    """The most threads of a grid along one axis."""
    max_threads: int = 1024
    global_space: int = 1
    workgroup_space: int = 3
    constant_space: int = 4


NVIDIA = Vendor(
    name="NVIDIA",
    dialect="nvvm",
    triple="nvptx64-nvidia-cuda",
    assembly_language="ptx",
    toolkit_variables=("CUDA_HOME", "CUDA_PATH", "CUDA_ROOT"),
    default_toolkit="/usr/local/cuda",
    has_named_barriers=True,
    private_space=0,
    max_block=(1024, 1024, 64),
    max_grid=(2**31 - 1, 65535, 65535),
    max_subgroup_size=32,
    default_max_threads=1024,
)

AMD = Vendor(
    name="AMD",
    dialect="rocdl",
    triple="amdgcn-amd-amdhsa",
    assembly_language="amdgcn",
    toolkit_variables=("ROCM_PATH", "ROCM_ROOT", "ROCM_HOME"),
    default_toolkit="/opt/rocm",
    has_named_barriers=False,
    private_space=5,
    max_block=(1024, 1024, 1024),
    # HIP's limit for x. It keeps ids positive as 32-bit integers, which the lowering relies on.
    max_grid=(2**31 - 1, 2**31 - 1, 2**31 - 1),
    max_subgroup_size=64,
    default_max_threads=256,
    # HSA's dispatch packet counts threads, in 32 bits.
    max_grid_threads=2**32 - 1,
)

AMD_DATA_LAYOUT = (
    "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32"
    "-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256"
    "-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
)
"""AMD's data layout as MLIR 22 spells it, which is the back end's without `m:e`."""
