"""What kernels use of a chip, read from the output of the vendors' back ends."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_PTX_FUNCTION = re.compile(
    r"^(?:\.\w+ )?\.(entry|func)\s+(?:\([^)]*\)\s*)?([\w$%]+)[^;{]*\{$(.*?)^\}", re.M | re.S
)
_PTX_SHARED = re.compile(r"\.shared \.align (\d+) \.[a-z]+(\d+) ([\w$%]+)(?:\[(\d+)\])?;")


class KernelResources(NamedTuple):
    registers: int
    """For each thread. On AMD, vector and accumulator registers together."""
    scalar_registers: int
    spills: int
    """Bytes that each thread stores on NVIDIA, and registers on AMD."""
    stack_bytes: int
    workgroup_bytes: int
    """Static memory alone."""
    occupancy: int | None = None
    """LLVM's figure for the waves on one SIMD. NVIDIA has none."""


def _number(pattern: str, text: str) -> int:
    return int(match[1]) if (match := re.search(pattern, text)) else 0


def from_ptxas_log(log: str) -> dict[str, KernelResources]:
    """`log` is the output of `ptxas -v`."""
    _, *parts = re.split(r"Compiling entry function '([^']*)'", log)
    resources: dict[str, KernelResources] = {}
    for name, text in zip(parts[::2], parts[1::2], strict=True):
        own = text.partition(f"Function properties for {name}\n")[2]
        resources[name] = KernelResources(
            registers=_number(r"Used (\d+) registers", text),
            scalar_registers=0,
            spills=_number(r"(\d+) bytes spill stores", own),
            stack_bytes=_number(r"(\d+) bytes stack frame", own),
            workgroup_bytes=_number(r"(\d+) bytes smem", text),
        )
    return resources


def from_amd_assembly(assembly: str) -> dict[str, KernelResources]:
    code, _, metadata = assembly.rpartition(".amdgpu_metadata")
    # Both the descriptors and the metadata list the kernels in the order of the module.
    descriptors = re.split(r"^\s*\.amdhsa_kernel ", code, flags=re.M)[1:]
    entries = re.split(r"^  - (?=\.)", metadata, flags=re.M)[1:]
    return {
        _yaml_name(entry): KernelResources(
            registers=_number(r"\.vgpr_count: +(\d+)", entry),
            scalar_registers=_number(r"\.sgpr_count: +(\d+)", entry),
            spills=sum(_number(rf"\.{kind}gpr_spill_count: +(\d+)", entry) for kind in "sv"),
            stack_bytes=_number(r"\.private_segment_fixed_size: +(\d+)", entry),
            workgroup_bytes=_number(r"\.group_segment_fixed_size: +(\d+)", entry),
            occupancy=_number(r"; Occupancy: (\d+)", descriptor) or None,
        )
        for descriptor, entry in zip(descriptors, entries, strict=False)
    }


def _yaml_name(entry: str) -> str:
    # The symbol is `name.kd`, which YAML never mistakes for a number or a truth value.
    text = re.findall(r"^    \.symbol: +(.*)", entry, re.M)[0]
    if text.startswith("'"):
        text = text[1:-1].replace("''", "'")
    elif text.startswith('"'):
        text = text[1:-1].encode("latin-1", "backslashreplace").decode("unicode_escape")
    return text.removesuffix(".kd")


def static_workgroup_bytes(ptx: str) -> Iterator[tuple[str, int]]:
    """For each kernel, the size of the shared variables that it and its callees refer to."""
    sizes = {
        name: int(bits) // 8 * int(count or 1) for _, bits, name, count in _PTX_SHARED.findall(ptx)
    }
    if not sizes:
        return
    functions = {name: (kind, body) for kind, name, body in _PTX_FUNCTION.findall(ptx)}
    known = sizes.keys() | functions.keys()
    uses = {
        name: known & set(re.findall(r"[\w$%]+", body)) for name, (_, body) in functions.items()
    }
    for kernel in (name for name, (kind, _) in functions.items() if kind == "entry"):
        reached, pending = {kernel}, [kernel]
        while pending:
            fresh = uses.get(pending.pop(), set()) - reached
            reached |= fresh
            pending += fresh
        yield kernel, sum(sizes.get(name, 0) for name in reached)
