"""MLIR's structured `linalg` ops."""

from xdsl.dialects.linalg import Linalg

from xgpu.dialects.utils import collect_dialect

from .elementwise import *
from .named import *
from .products import *
from .regions import *
from .scalars import *
from .structured import *
from .windows import *

DIALECT = collect_dialect("linalg", globals(), extends=Linalg)
