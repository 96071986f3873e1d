"""From the llvm, nvvm and rocdl dialects to machine code."""
