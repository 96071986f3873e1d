"""A short run of `xgpu-opt` loads little, and its patches change nothing but speed."""

import json
import subprocess
import sys
from importlib import import_module

import pytest

from benchmarks.launches import Case
from benchmarks.start_up import SAXPY_RUNS
from xgpu.tools import opt
from xgpu.transforms.conversion import RulesOnDemand
from xgpu.transforms.gpu_common.lowering import CORE_DIALECTS

SAXPY = str(Case("saxpy", "full").path)

COUNTED_RUN = """
import json, sys
from xgpu.tools.opt import main

started = []
sys.addaudithook(lambda event, _: event == "subprocess.Popen" and started.append(event))
assert main() == 0

from xdsl.irdl import IRDLOperation

def descendants(kind):
    return {kind}.union(*map(descendants, kind.__subclasses__()))

# A definition gives the op a verifier of its fields.
verifiers = [vars(kind).get("verify_") for kind in descendants(IRDLOperation)]
defined = sum(getattr(each, "__module__", "") == "xdsl.irdl.operations" for each in verifiers)
print(json.dumps([list(sys.modules), defined, started]), file=sys.stderr)
"""

DESCRIBE_XDSL = """
import dataclasses, json, re, sys
from xgpu.xdsl_ext import short_run

if sys.argv[1] == "tuned":
    short_run.tune_for_short_run()

from xdsl.dialects import get_all_dialects
from xdsl.ir import ParametrizedAttribute
from xdsl.irdl import IRDLOperation

def text(*parts):
    return re.sub(r" at 0x\\w+", "", repr(parts))

described = {}
for name in ("builtin", "dlti", *short_run.CORE_DIALECTS):
    dialect = get_all_dialects()[name]()
    for op in (op for op in dialect.operations if issubclass(op, IRDLOperation)):
        fields = dict(vars(op.get_irdl_definition()))
        traits = sorted(map(text, fields.pop("traits")))
        fields["options"] = sorted(map(text, fields["options"]))
        fields["properties"] = sorted(fields["properties"].items())
        described[op.name] = text(fields, traits, "parse" in vars(op), "print" in vars(op))
    for kind in dialect.attributes:
        if issubclass(kind, ParametrizedAttribute):
            definition = kind.get_irdl_definition()
            names = [field.name for field in dataclasses.fields(kind)]
            described[kind.__name__] = text(definition, names, "__eq__" in vars(kind))

from xdsl.dialects.builtin import i32

for change in (lambda: setattr(i32, "width", 1), lambda: delattr(i32, "width")):
    try:
        change()
    except dataclasses.FrozenInstanceError as refusal:
        described[str(refusal)] = repr(i32)
print(json.dumps(described))
"""


def python(script, *arguments):
    command = [sys.executable, "-c", script, *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True)


@pytest.mark.parametrize("run", ["lower saxpy to NVVM", "lower saxpy to ROCDL"])
def test_lowering_saxpy_loads_little_and_gives_what_an_untuned_process_does(run, tmp_path):
    done = python(COUNTED_RUN, SAXPY, *SAXPY_RUNS[run])
    modules, defined_ops, started = json.loads(done.stderr)
    # When a limit is reached, `make bench BENCH=start` says whether it may be raised.
    assert sum(name.startswith(("xgpu.", "xdsl.")) for name in modules) <= 330
    assert 20 < defined_ops <= 70
    assert not started
    assert not {"numpy", "llvmlite", "xdsl.dialects.vector", "xdsl.universe"} & set(modules)

    assert opt.main([SAXPY, *SAXPY_RUNS[run], "-o", str(tmp_path / "untuned.mlir")]) == 0
    assert done.stdout == (tmp_path / "untuned.mlir").read_text()


def test_deferring_leaves_xdsls_definitions_as_they_are():
    tuned, plain = (json.loads(python(DESCRIBE_XDSL, mode).stdout) for mode in ("tuned", "plain"))
    assert len(plain) > 200
    assert "cannot delete field 'width'" in plain
    assert tuned == plain


@pytest.mark.parametrize(
    ("home", "module"),
    [
        *((name, f"to_llvm.{name}") for name in CORE_DIALECTS),
        ("amdgpu", "amdgpu_to_rocdl"),
        ("nvgpu", "nvgpu_to_nvvm"),
        ("collectives", "gpu_to_nvvm.warps"),
        ("matrices", "gpu_to_nvvm.matrix"),
    ],
)
def test_rules_on_demand_are_found_for_each_of_their_ops(home, module):
    rules = import_module(f"xgpu.transforms.{module}").RULES
    on_demand = RulesOnDemand(home, lambda: rules)
    assert [kind for kind, rule in rules if rule not in on_demand.rules_for(kind)] == []
