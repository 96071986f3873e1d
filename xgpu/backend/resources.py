"""The registers and memory that kernels use, read from the output of the vendors' back ends."""

import re
from collections.abc import Iterable, Iterator
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

_PTX_FUNCTION = re.compile(
    r"^(?:\.\w+ )?\.(entry|func)\s+(?:\([^)]*\)\s*)?([\w$%]+)[^;{]*\{$(.*?)^\}", re.M | re.S
)
_PTX_COMMENT = re.compile(r"//.*")
_PTX_NAME = re.compile(r"(?<![.\w$%])[\w$%]+(?=\s*[,;+\])])")
"""A name in an operand's place. A kernel may have the name of an instruction."""
_YAML_NUMBERS = re.compile(r"^  [- ] \.(\w+):( +\d+|(?:\n +- \d+)+)$", re.M)
_PTX_SHARED = re.compile(r"\.shared \.align (\d+) \.[a-z]+(\d+) ([\w$%]+)(?:\[(\d+)\])?;")


class KernelResources(NamedTuple):
    registers: int
    """The registers of each thread. On AMD, vector and accumulator registers together."""
    scalar_registers: int
    spills: int
    """The spills of each thread: bytes stored on NVIDIA, and registers on AMD."""
    stack_bytes: int
    workgroup_bytes: int
    """The static workgroup memory of a block."""
    occupancy: int | None = None
    """LLVM's figure for the waves on one SIMD. NVIDIA has none."""
    barriers: int = 0
    """NVIDIA's named barriers."""


def _number(pattern: str, text: str) -> int:
    return int(match[1]) if (match := re.search(pattern, text)) else 0


def from_ptxas_log(log: str) -> dict[str, KernelResources]:
    """The resources of each kernel, read from the output of `ptxas -v`."""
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
            barriers=_number(r"used (\d+) barriers", text),
        )
    return resources


def from_amd_assembly(assembly: str) -> dict[str, KernelResources]:
    # Both the descriptors and the metadata list the kernels in the order of the module.
    descriptors = re.split(r"^\s*\.amdhsa_kernel ", assembly, flags=re.M)[1:]
    kernels = amd_kernel_metadata(assembly).items()
    return {
        name: KernelResources(
            registers=figures["vgpr_count"][0],
            scalar_registers=figures["sgpr_count"][0],
            spills=figures["vgpr_spill_count"][0] + figures["sgpr_spill_count"][0],
            stack_bytes=figures["private_segment_fixed_size"][0],
            workgroup_bytes=figures["group_segment_fixed_size"][0],
            occupancy=_number(r"; Occupancy: (\d+)", descriptor) or None,
        )
        for descriptor, (name, figures) in zip(descriptors, kernels, strict=False)
    }


def amd_kernel_metadata(assembly: str) -> dict[str, dict[str, list[int]]]:
    """For each kernel, the entries of its metadata that are a number or a list of them."""
    metadata = assembly.rpartition("\namdhsa.kernels:")[2].partition("\namdhsa.")[0]
    return {
        _yaml_name(entry): {
            key: [int(number) for number in re.findall(r"\d+", value)]
            for key, value in _YAML_NUMBERS.findall(entry)
        }
        for entry in re.split(r"^(?=  - \.)", metadata, flags=re.M)[1:]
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
    functions = _ptx_functions(ptx, sizes)
    for kernel in (name for name, function in functions.items() if function.kind == "entry"):
        yield kernel, sum(sizes.get(name, 0) for name in _reached(kernel, functions))


class Needs(NamedTuple):
    """The services that a kernel needs of the driver."""

    prints: bool
    grows_stack: bool
    """Whether the kernel recurses or has a dynamic alloca, so the driver cannot size its stack."""


def kernel_needs(ptx: str, kernel: str) -> Needs:
    functions = _ptx_functions(ptx, ["vprintf"])
    reached = _reached(kernel, functions)
    if any(".callprototype" in functions[name].body for name in reached & functions.keys()):
        return Needs("vprintf" in ptx, grows_stack=True)
    own = {name: functions[name] for name in reached & functions.keys()}
    try:
        TopologicalSorter({name: function.uses for name, function in own.items()}).prepare()
    except CycleError:
        return Needs("vprintf" in reached, grows_stack=True)
    return Needs("vprintf" in reached, any("\talloca." in each.body for each in own.values()))


class _PtxFunction(NamedTuple):
    kind: str
    body: str
    uses: set[str]


def _ptx_functions(ptx: str, symbols: Iterable[str]) -> dict[str, _PtxFunction]:
    """The functions of `ptx`, each with the functions and the `symbols` that it refers to."""
    found = _PTX_FUNCTION.findall(ptx)
    known = {*symbols, *(name for _, name, _ in found)}
    return {
        name: _PtxFunction(kind, body, known & set(_PTX_NAME.findall(_PTX_COMMENT.sub("", body))))
        for kind, name, body in found
    }


def _reached(kernel: str, functions: dict[str, _PtxFunction]) -> set[str]:
    reached, pending = {kernel}, [kernel]
    while pending:
        if (function := functions.get(pending.pop())) is not None:
            pending += function.uses - reached
            reached |= function.uses
    return reached
