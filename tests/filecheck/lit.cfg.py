"""Runs the cases through xgpu or, with `-Doracle=mlir`, through MLIR 22 and LLVM's FileCheck."""

import os
import sys
from pathlib import Path

import lit.formats

here = Path(__file__).parent
llvm_bin = Path(os.environ.get("LLVM_BIN", "/usr/lib/llvm-22/bin"))
is_oracle = lit_config.params.get("oracle") == "mlir"

config.name = "mlir" if is_oracle else "xgpu"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir", ".ll"]
config.excludes = ["Inputs"]
config.test_source_root = str(here)
config.test_exec_root = str(here.parents[1] / "build" / "lit" / config.name)
config.environment["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
config.environment["XGPU_CACHE_DIR"] = str(Path(config.test_exec_root, "cache"))

if (llvm_bin / "llc").exists():
    config.available_features.add("llvm")
    config.substitutions.append(("%llc", str(llvm_bin / "llc")))

config.substitutions += [
    (
        "XGPU_ROUNDTRIP",
        "xgpu-opt %s --split-input-file | xgpu-opt --split-input-file | FileCheck %s",
    ),
    (
        "XGPU_GENERIC_ROUNDTRIP",
        "xgpu-opt %s --split-input-file --mlir-print-op-generic"
        " | xgpu-opt --split-input-file | FileCheck %s",
    ),
]

if is_oracle:
    config.available_features.add("mlir-oracle")
    oracle = f"{sys.executable} {here / 'oracle.py'}"
    config.substitutions += [
        (r"\bxgpu-opt\b", f"{oracle} {llvm_bin / 'mlir-opt'}"),
        (r"\bxgpu-translate\b", f"{oracle} {llvm_bin / 'mlir-translate'}"),
        (r"\bFileCheck\b", str(llvm_bin / "FileCheck")),
    ]
else:
    config.substitutions.append((r"\bFileCheck\b", "filecheck"))
