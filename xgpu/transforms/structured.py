"""The lowerings that come before a conversion to llvm, for IR that misses them in its pipeline."""

from xdsl.ir import Operation

from .complex_to_standard import ConvertComplexToStandardPass
from .expand_strided_metadata import ExpandStridedMetadataPass
from .lower_affine import LowerAffinePass
from .round_exactly import RoundExactlyPass
from .scf_to_cf import ConvertSCFToCFPass


def lower_structured(root: Operation) -> None:
    for kind in (
        ExpandStridedMetadataPass,
        LowerAffinePass,
        ConvertComplexToStandardPass,
        RoundExactlyPass,
        ConvertSCFToCFPass,
    ):
        kind().run(root)
