"""The addresses of blocks, which `llvm.indirectbr` jumps to."""

from xdsl.dialects.builtin import IntAttr, SymbolRefAttr
from xdsl.irdl import prop_def, result_def, traits_def
from xdsl.traits import ConstantLike, Pure
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.utils import DialectOp, lookup_symbol

from .attributes import BlockAddressAttr, BlockTagAttr
from .functions import FuncOp
from .types import PointerType


class BlockTagOp(DialectOp, op="llvm.blocktag"):
    """Gives its block a number that is unique in the function."""

    tag = prop_def(BlockTagAttr)

    assembly_format = "$tag attr-dict"

    def __init__(self, tag: int) -> None:
        super().__init__(properties={"tag": BlockTagAttr(IntAttr(tag))})


class BlockAddressOp(DialectOp, op="llvm.blockaddress"):
    """The address of a tagged block."""

    block_addr = prop_def(BlockAddressAttr)
    res = result_def(PointerType)

    traits = traits_def(Pure(), ConstantLike())
    assembly_format = "$block_addr attr-dict `:` type($res)"

    def __init__(self, function: str, tag: int) -> None:
        address = BlockAddressAttr(SymbolRefAttr(function), BlockTagAttr(IntAttr(tag)))
        super().__init__(result_types=[PointerType()], properties={"block_addr": address})

    def verify_(self) -> None:
        name, tag = self.block_addr.function, self.block_addr.tag
        if not isinstance(function := lookup_symbol(self, name), FuncOp):
            raise VerifyException(f"names {name}, which is no LLVM function")
        if not any(isinstance(op, BlockTagOp) and op.tag == tag for op in function.walk()):
            raise VerifyException(f"finds no block with the tag {tag.id.data} in {name}")
