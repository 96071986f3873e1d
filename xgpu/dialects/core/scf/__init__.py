"""The scf dialect: structured control flow."""

from xgpu.dialects.utils import collect_dialect

from .branches import *
from .loops import *
from .parallel import *

DIALECT = collect_dialect("scf", globals())
