"""
Compares the LLVM IR that two commits make of every lit input, example and workload. Both compile
the inputs of the working tree. It prints what differs, and exits with 1 if anything does.
"""

import argparse
import hashlib
import json
import os
import subprocess
import sys
import tarfile
import tempfile
from difflib import unified_diff
from io import BytesIO
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
RECORDER = Path(__file__).with_name("record.py")
FOLDERS = ("tests/filecheck", "examples", "benchmarks/kernels")


def git(*arguments):
    return subprocess.run(["git", *arguments], cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout


def read_inputs():
    """By file and first line, each part that `--split-input-file` would make."""
    inputs = {}
    for path in sorted(path for each in FOLDERS for path in (ROOT / each).rglob("*.mlir")):
        line = 1
        for part in path.read_text(errors="replace").split("// -----"):
            inputs[f"{path.relative_to(ROOT)}:{line}"] = part
            line += part.count("\n")
    return inputs


def record(package_folder, inputs):
    environment = os.environ | {"PYTHONPATH": str(package_folder)}
    options = {"input": json.dumps(inputs), "stdout": subprocess.PIPE, "text": True}
    done = subprocess.run([sys.executable, RECORDER], env=environment, check=True, **options)
    return json.loads(done.stdout)


def record_commit(commit, inputs):
    """Kept in `build`, as a series of changes is compared with one commit."""
    key = git("rev-parse", f"{commit}:xgpu") + RECORDER.read_bytes() + json.dumps(inputs).encode()
    saved = ROOT / "build" / "replay" / hashlib.sha256(key).hexdigest()
    if not saved.exists():
        with tempfile.TemporaryDirectory() as folder:
            with tarfile.open(fileobj=BytesIO(git("archive", commit, "xgpu"))) as archive:
                archive.extractall(folder, filter="data")
            results = record(folder, inputs)
        saved.parent.mkdir(parents=True, exist_ok=True)
        saved.with_suffix(".part").write_text(json.dumps(results))
        saved.with_suffix(".part").replace(saved)
    return json.loads(saved.read_text())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old", help="a commit")
    parser.add_argument("new", nargs="?", help="another; by default the working tree")
    flags, inputs = parser.parse_args(), read_inputs()
    old = record_commit(flags.old, inputs)
    new = record_commit(flags.new, inputs) if flags.new else record(ROOT, inputs)
    changed = [name for name in old if old[name] != new[name]]
    for name in changed:
        lines = old[name].splitlines(), new[name].splitlines()
        print(*unified_diff(*lines, name, name, n=1, lineterm=""), sep="\n")
    refused = sum(result.startswith("refused") for result in new.values())
    print(f"{len(changed)} of {len(new)} differ; {len(new) - refused} are IR, {refused} are errors")
    return bool(changed)


sys.exit(main())
