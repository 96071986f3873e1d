"""MLIR's `gpu` dialect."""

from xgpu.dialects.utils import collect_dialect

from .attributes import *
from .collectives import *
from .compilation import *
from .discardable import *
from .discardable import DiscardableAttributes as _Verifier
from .functions import *
from .host import *
from .indices import *
from .launches import *
from .matrices import *
from .modules import *
from .sparse import *
from .types import *
from .warp_execute import *

DIALECT = collect_dialect("gpu", globals(), _Verifier())
