from xdsl.irdl import irdl_attr_definition

from xgpu.dialects.utils import StructAttr


@irdl_attr_definition
class DIGlobalVariableExpressionAttr(StructAttr):
    name = "llvm.di_global_variable_expression"
