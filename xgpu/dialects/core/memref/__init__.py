"""MLIR's `memref` dialect."""

from xgpu.dialects.utils import collect_dialect

from .access import *
from .allocation import *
from .base import *
from .dma import *
from .layout import *
from .metadata import *
from .reassociation import *
from .views import *

DIALECT = collect_dialect("memref", globals())
