"""What dialects are built from."""

from .assembly_format import *
from .dialect import *
from .enums import *
from .intrinsic import *
from .operation import *
from .struct_attribute import *
from .symbols import *
from .traits import *
