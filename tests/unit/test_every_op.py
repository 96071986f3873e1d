"""What must hold for each op of gpu, llvm, nvvm, nvgpu, rocdl and amdgpu."""

import inspect
import re

import llvmlite.binding
import pytest
from xdsl.irdl import IRDLOperation
from xdsl.traits import NoMemoryEffect

from docs.generator import DIALECT_NAMES
from docs.generator.cases import FILECHECK, valid_modules
from docs.generator.ops import ops_of
from xgpu.backend.llvm_ir import to_llvm_ir
from xgpu.dialects.utils import IntrinsicOp
from xgpu.ir import Convergent

OPS = [op for dialect in DIALECT_NAMES for op in ops_of(dialect)]

INVOLVES_OTHER_THREADS = re.compile(
    r"gpu\.(all_reduce|barrier|shuffle|rotate|subgroup_(reduce|broadcast|mma_(co?mp|load|store)))"
    r"|nvvm\.(shfl|vote|match|redux|elect|bar|mma|wmma|ldmatrix|stmatrix|cluster\.(arrive|wait))"
    r"|nvgpu\.(ldmatrix|mma|warpgroup\.mma(\.store)?$)"
    r"|(rocdl|amdgpu).*(mfma|wmma|barrier|dpp|swizzle|permute|lane|ballot|\.tr|cvt\.scale\.)"
)


@pytest.fixture(scope="module")
def translated():
    return list(valid_modules(sorted((FILECHECK / "Target").rglob("*.mlir"))))


def names_in(modules):
    return {op.name for module in modules for op in module.walk()}


def missing(dialects, modules):
    return sorted({op.name for name in dialects for op in ops_of(name)} - names_in(modules))


def test_it_has_a_round_trip_case():
    files = [path for path in FILECHECK.rglob("*.mlir") if "GENERIC_ROUNDTRIP" in path.read_text()]
    # This file goes through both syntaxes on its way to LLVM IR.
    files.append(FILECHECK / "Target/LLVMIR/llvmir-intrinsics.mlir")
    assert missing(DIALECT_NAMES, valid_modules(files)) == []


def test_it_has_a_case_of_its_translation(translated):
    inline = valid_modules((FILECHECK / "Conversion/NVVMToLLVM").glob("*.mlir"))
    assert missing(["llvm", "nvvm", "rocdl"], [*translated, *inline]) == []


def test_it_has_a_case_of_its_lowering(translated):
    paths = [*FILECHECK.glob("Conversion/*GPU*/*.mlir"), *FILECHECK.glob("Dialect/GPU/outl*.mlir")]
    assert missing(["gpu", "nvgpu", "amdgpu"], [*translated, *valid_modules(paths)]) == [
        "gpu.warp_execute_on_lane_0"  # which has no lowering
    ]


def test_it_has_a_typed_constructor():
    for op in OPS:
        if op.__init__ is IRDLOperation.__init__:
            fields = op.get_irdl_definition()
            assert [*fields.operands, *fields.results, *fields.properties] == [], op.name
            continue
        _, *parameters = inspect.signature(op.__init__).parameters.values()
        for parameter in parameters:
            assert parameter.annotation is not parameter.empty, op.name
            assert "Any" not in str(parameter.annotation).split("."), op.name


def test_if_it_involves_other_threads_it_is_convergent_and_never_pure():
    for op in OPS:
        if INVOLVES_OTHER_THREADS.match(op.name):
            assert op.has_trait(Convergent), op.name
        assert not (op.has_trait(Convergent) and op.has_trait(NoMemoryEffect)), op.name


def test_it_is_pure_only_if_llvm_says_so_of_its_intrinsic(translated):
    """LLVM gives the declaration of an intrinsic the attributes that it knows it to have."""
    wrong, checked = set(), 0
    for module in translated:
        ops = [op for op in module.walk() if isinstance(op, IntrinsicOp)]
        # This one is convergent only so that the optimiser does not copy it into branches.
        ops = [op for op in ops if op.name != "llvm.intr.is.constant"]
        if not (pure := [op for op in ops if op.has_trait(NoMemoryEffect)]):
            continue
        parsed = llvmlite.binding.parse_assembly(to_llvm_ir(module))
        declared = {f.name: b" ".join(f.attributes).decode() for f in parsed.functions}
        for op in pure:
            name = op.intrinsic_call().name
            if fitting := [each for each in declared if f"{each}.".startswith(f"{name}.")]:
                attributes = declared[min(fitting, key=len)]
                checked += 1
                if "convergent" in attributes or "memory(none)" not in attributes:
                    wrong.add((op.name, attributes))
    assert checked > 300
    assert wrong == set()
