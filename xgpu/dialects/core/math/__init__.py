"""The math dialect: xDSL's ops where they are right, and xgpu's for the rest."""

from xgpu.dialects.utils import collect_dialect

from .kept import *
from .ops import *

DIALECT = collect_dialect("math", globals())
