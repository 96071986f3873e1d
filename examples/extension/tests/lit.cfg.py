"""Runs the tests with the tools of lit's own Python environment, or else those on the path."""

import os
import shutil
import sys

import lit.formats

config.name = os.path.basename(os.path.dirname(os.path.abspath(__file__)))
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir"]
config.excludes = ["Inputs", "Output"]

path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
config.environment["PATH"] = path
config.environment["PYTHONPATH"] = os.environ.get("PYTHONPATH", "")
if shutil.which("filecheck", path=path):
    config.substitutions.append((r"(?<=[|] )FileCheck ", "filecheck "))
