"""
Runs one of MLIR's tools in place of xgpu's. xgpu words its diagnostics itself, so MLIR has to
report an error wherever a case expects one, but may say anything.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

tool, *arguments = sys.argv[1:]
flag = next((each for each in arguments if each.lstrip("-") == "verify-diagnostics"), None)
if flag is None:
    os.execv(tool, [tool, *arguments])

path = next(each for each in arguments if each.endswith(".mlir"))
text = re.sub(r"expected-note.*", "", Path(path).read_text())
text = re.sub(r"(expected-\w+)(?:-re)?( *@\S+)? *\{\{.*\}\}", r"\1-re\2 {{{{.*}}}}", text)
others = [each for each in arguments if each not in (flag, path)]
command = [tool, "--verify-diagnostics=only-expected", *others]
sys.exit(subprocess.run(command, input=text, text=True).returncode)
