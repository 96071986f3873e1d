from xdsl.irdl import irdl_attr_definition

from xgpu.dialects.utils import StructAttr


@irdl_attr_definition
class LoopAnnotationAttr(StructAttr):
    name = "llvm.loop_annotation"
