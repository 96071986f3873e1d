"""The dlti dialect."""

from xdsl.dialects.dlti import DLTI

DIALECT = DLTI
