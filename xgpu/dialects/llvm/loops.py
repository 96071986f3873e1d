"""Hints to LLVM's loop transformations, which a loop's back edge carries."""

from collections.abc import Mapping
from typing import ClassVar

from xdsl.dialects.builtin import ArrayAttr, BoolAttr, FusedLoc, IntegerAttr, NoneAttr
from xdsl.ir import Attribute, ParametrizedAttribute
from xdsl.parser import AttrParser

from xgpu.xdsl_ext.deferred import attr_definition

from .aliasing import AccessGroupAttr
from .metadata import MetadataAttr, parse_node


class _Annotation(MetadataAttr):
    """The base of `LoopAnnotationAttr`, which lets the hints within that refer to it."""


class _Hint(MetadataAttr):
    """A hint to one loop transformation. A `followup` annotates the loops that it leaves behind."""

    @classmethod
    def parse_value(cls, parser: AttrParser, key: str) -> Attribute:
        if key.startswith("followup"):
            return parse_node(parser, LoopAnnotationAttr)
        return super().parse_value(parser, key)


@attr_definition
class LoopVectorizeAttr(_Hint):
    name = "llvm.loop_vectorize"

    disable: BoolAttr | NoneAttr
    predicateEnable: BoolAttr | NoneAttr
    scalableEnable: BoolAttr | NoneAttr
    width: IntegerAttr | NoneAttr
    followupVectorized: _Annotation | NoneAttr
    followupEpilogue: _Annotation | NoneAttr
    followupAll: _Annotation | NoneAttr


@attr_definition
class LoopInterleaveAttr(_Hint):
    name = "llvm.loop_interleave"

    count: IntegerAttr


@attr_definition
class LoopUnrollAttr(_Hint):
    name = "llvm.loop_unroll"

    disable: BoolAttr | NoneAttr
    count: IntegerAttr | NoneAttr
    runtimeDisable: BoolAttr | NoneAttr
    full: BoolAttr | NoneAttr
    followupUnrolled: _Annotation | NoneAttr
    followupRemainder: _Annotation | NoneAttr
    followupAll: _Annotation | NoneAttr


@attr_definition
class LoopUnrollAndJamAttr(_Hint):
    name = "llvm.loop_unroll_and_jam"

    disable: BoolAttr | NoneAttr
    count: IntegerAttr | NoneAttr
    followupOuter: _Annotation | NoneAttr
    followupInner: _Annotation | NoneAttr
    followupRemainderOuter: _Annotation | NoneAttr
    followupRemainderInner: _Annotation | NoneAttr
    followupAll: _Annotation | NoneAttr


@attr_definition
class LoopLICMAttr(_Hint):
    name = "llvm.loop_licm"

    disable: BoolAttr | NoneAttr
    versioningDisable: BoolAttr | NoneAttr


@attr_definition
class LoopDistributeAttr(_Hint):
    name = "llvm.loop_distribute"

    disable: BoolAttr | NoneAttr
    followupCoincident: _Annotation | NoneAttr
    followupSequential: _Annotation | NoneAttr
    followupFallback: _Annotation | NoneAttr
    followupAll: _Annotation | NoneAttr


@attr_definition
class LoopPipelineAttr(_Hint):
    name = "llvm.loop_pipeline"

    disable: BoolAttr | NoneAttr
    initiationinterval: IntegerAttr | NoneAttr


@attr_definition
class LoopPeeledAttr(_Hint):
    name = "llvm.loop_peeled"

    count: IntegerAttr | NoneAttr


@attr_definition
class LoopUnswitchAttr(_Hint):
    name = "llvm.loop_unswitch"

    partialDisable: BoolAttr | NoneAttr


@attr_definition
class LoopAnnotationAttr(_Annotation):
    name = "llvm.loop_annotation"

    disableNonforced: BoolAttr | NoneAttr
    vectorize: LoopVectorizeAttr | NoneAttr
    interleave: LoopInterleaveAttr | NoneAttr
    unroll: LoopUnrollAttr | NoneAttr
    unrollAndJam: LoopUnrollAndJamAttr | NoneAttr
    licm: LoopLICMAttr | NoneAttr
    distribute: LoopDistributeAttr | NoneAttr
    pipeline: LoopPipelineAttr | NoneAttr
    peeled: LoopPeeledAttr | NoneAttr
    unswitch: LoopUnswitchAttr | NoneAttr
    mustProgress: BoolAttr | NoneAttr
    isVectorized: BoolAttr | NoneAttr
    startLoc: FusedLoc | NoneAttr
    endLoc: FusedLoc | NoneAttr
    parallelAccesses: ArrayAttr[AccessGroupAttr]

    DEFAULTS: ClassVar[Mapping[str, Attribute]] = {"parallelAccesses": ArrayAttr([])}
    ELEMENTS: ClassVar[Mapping[str, type[ParametrizedAttribute]]] = {
        "parallelAccesses": AccessGroupAttr
    }
