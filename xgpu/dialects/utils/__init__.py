"""Base classes, constraints and syntax that the dialects share."""

from .constraints import *
from .dialect import *
from .enums import *
from .functions import *
from .intrinsic import *
from .lazy_dialect import *
from .operand_lists import *
from .operation import *
from .properties import *
from .struct_attribute import *
from .symbols import *
from .syntax import *
from .traits import *
from .vectors import *
