"""`mem2reg` and `sroa`. Importing the dialects' files gives their ops the traits of `ir.slots`."""

from . import llvm as llvm
from . import llvm_bulk as llvm_bulk
from . import memref as memref
