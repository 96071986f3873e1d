"""Holds the GPU dialects against MLIR 22's own definitions of them."""

import json
import keyword
import os
import re
import subprocess
from functools import cache
from pathlib import Path

import pytest
from xdsl.irdl import OptionalDef, VariadicDef
from xdsl.traits import (
    AlwaysSpeculatable,
    IsTerminator,
    MemoryReadEffect,
    MemoryWriteEffect,
    NoMemoryEffect,
)

from xgpu.dialects import DIALECTS

LLVM = Path(os.environ.get("LLVM_BIN", "/usr/lib/llvm-22/bin")).parent
TABLEGEN, INCLUDE = LLVM / "bin" / "llvm-tblgen", LLVM / "include"
FILES = {
    "amdgpu": ["AMDGPU/IR/AMDGPU.td"],
    "gpu": ["GPU/IR/GPUOps.td"],
    "llvm": ["LLVMIR/LLVMOps.td", "LLVMIR/LLVMIntrinsicOps.td"],
    "nvgpu": ["NVGPU/IR/NVGPUOps.td"],
    "nvvm": ["LLVMIR/NVVMOps.td"],
    "rocdl": ["LLVMIR/ROCDLOps.td"],
}

RENAMED = {
    ("gpu.return", "operands"): "arguments",
    ("gpu.warp_execute_on_lane_0", "results"): "outputs",
    ("llvm.call_intrinsic", "results"): "result",
    ("llvm.indirectbr", "successors"): "destinations",
    ("llvm.inline_asm", "operands"): "operands_",
    ("nvvm.wgmma.mma_async", "results"): "res",
}
"""xDSL's `Operation` has taken these names. A Python keyword also gets a `_`, as in `in_`."""

HAS_A_DEFAULT = {"op_bundle_sizes", "linkage"}
"""Properties that may be left out here, though MLIR's generic form must give them."""

PURE_HERE = re.compile(
    r"llvm\.intr\.matrix\.(multiply|transpose)"
    r"|nvvm\.(convert\..*|dot\.accumulate\..*|mapa|tcgen05\.mma_smem_desc)"
)
"""The .td says nothing about the effects of these, which only compute."""

pytestmark = [
    pytest.mark.skipif(
        not (TABLEGEN.exists() and (INCLUDE / "mlir").exists()),
        reason="needs llvm-tblgen and MLIR 22's .td files (llvm-22 and libmlir-22-dev)",
    ),
    pytest.mark.parametrize("dialect", FILES),
]


class Definition:
    """One op of a .td file."""

    def __init__(self, record, records):
        self.record, self.records = record, records
        self.name = f"{self.follow(record['opDialect'])['name']}.{record['opName']}"

    def follow(self, reference):
        return self.records[reference["def"]]

    def constraints(self, part):
        for reference, name in self.record[part]["args"]:
            constraint = self.follow(reference)
            if "OpVariable" in constraint["!superclasses"]:
                constraint = self.follow(constraint["constraint"])
            yield name, constraint

    def is_property(self, constraint):
        return not {"Attr", "Property"}.isdisjoint(constraint["!superclasses"])

    def fields(self, part):
        return [
            (self.own_name(name), self.count(constraint))
            for name, constraint in self.constraints(part)
            if not self.is_property(constraint)
        ]

    def own_name(self, name):
        return f"{name}_" if keyword.iskeyword(name) else RENAMED.get((self.name, name), name)

    def count(self, constraint):
        kinds = constraint["!superclasses"]
        return "?" if "Optional" in kinds else "*" * any(k.startswith("Variadic") for k in kinds)

    def properties(self):
        """By name, whether the text of an op must give it."""
        return {
            name: not (constraint.get("isOptional") or constraint.get("defaultValue"))
            for name, constraint in self.constraints("arguments")
            if self.is_property(constraint)
        }

    def traits(self, holder=None):
        for reference in (holder or self.record)["traits"]:
            trait = self.follow(reference)
            yield trait
            if "TraitList" in trait["!superclasses"]:
                yield from self.traits(trait)

    def has_trait(self, name):
        return any(trait["!name"] == name for trait in self.traits())

    def effects(self):
        """None if the .td leaves them unknown."""
        values = (
            self.follow(each)
            for p in ("arguments", "results")
            for each, _ in self.record[p]["args"]
        )
        lists = [value["decorators"] for value in values if value.get("decorators")]
        lists += [t["effects"] for t in self.traits() if "MemoryEffects" in t["!superclasses"]]
        return {self.follow(e)["effect"] for each in lists for e in each} if lists else None


@cache
def definitions(dialect):
    found = {}
    for file in FILES[dialect]:
        command = [TABLEGEN, "--dump-json", "-I", INCLUDE, INCLUDE / "mlir" / "Dialect" / file]
        records = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
        ops = (Definition(records[name], records) for name in records["!instanceof"]["Op"])
        found |= {op.name: op for op in ops if op.name.startswith(f"{dialect}.")}
    return found


def pairs(dialect):
    return [(op, definitions(dialect)[op.name]) for op in DIALECTS[dialect]().operations]


def fields(declared, expected):
    """Any name will do for a field that the .td leaves unnamed."""
    unnamed = {index for index, (name, _) in enumerate(expected) if name is None}
    return [
        (
            None if index in unnamed else name,
            "?" if isinstance(field, OptionalDef) else "*" * isinstance(field, VariadicDef),
        )
        for index, (name, field) in enumerate(declared)
    ]


def test_names(dialect):
    assert {op.name for op in DIALECTS[dialect]().operations} == definitions(dialect).keys()


@pytest.mark.parametrize("part", ["operands", "results", "regions", "successors"])
def test_fields(dialect, part):
    differences = {}
    for op, definition in pairs(dialect):
        theirs = definition.fields("arguments" if part == "operands" else part)
        if (ours := fields(getattr(op.get_irdl_definition(), part), theirs)) != theirs:
            differences[op.name] = (ours, theirs)
    assert differences == {}


def test_properties(dialect):
    differences = {}
    for op, definition in pairs(dialect):
        ours = {
            name: not isinstance(field, OptionalDef) and field.default_value is None
            for name, field in op.get_irdl_definition().properties.items()
            if not name.endswith("SegmentSizes")
        }
        theirs = definition.properties()
        theirs |= {name: ours.get(name) for name in HAS_A_DEFAULT & theirs.keys()}
        if difference := ours.items() ^ theirs.items():
            differences[op.name] = difference
    assert differences == {}


def test_terminators(dialect):
    ours = {op.name for op, _ in pairs(dialect) if op.has_trait(IsTerminator)}
    assert ours == {name for name, op in definitions(dialect).items() if op.has_trait("Terminator")}


def test_an_op_is_free_of_effects_only_if_it_is_in_mlir(dialect):
    for op, definition in pairs(dialect):
        if definition.effects() is None and PURE_HERE.fullmatch(op.name):
            continue
        if op.has_trait(NoMemoryEffect):
            assert definition.effects() == set(), op.name
        if op.has_trait(AlwaysSpeculatable):
            assert definition.has_trait("AlwaysSpeculatable"), op.name


def test_an_op_that_only_reads_does_not_write_in_mlir(dialect):
    for op, definition in pairs(dialect):
        if op.has_trait(MemoryReadEffect) and not op.has_trait(MemoryWriteEffect):
            assert not any("Write" in each for each in definition.effects() or ()), op.name
