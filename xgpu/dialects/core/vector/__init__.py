"""MLIR's `vector` dialect."""

from xgpu.dialects.utils import collect_dialect

from .base import *
from .elements import *
from .masks import *
from .memory import *
from .printing import *
from .products import *
from .reductions import *
from .scalable import *
from .shapes import *
from .transfers import *

DIALECT = collect_dialect("vector", globals())
