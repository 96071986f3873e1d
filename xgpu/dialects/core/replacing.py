"""The base of the ops in the dialects that xDSL has too."""

from collections.abc import Sequence
from typing import Any, ClassVar

from typing_extensions import override
from xdsl.irdl import IRDLOperation
from xdsl.printer import Printer
from xdsl.traits import OpTrait

from xgpu.dialects.utils import DialectOp
from xgpu.xdsl_ext.extension import extended_op, inherit_builders


class CoreOp(DialectOp):
    """
    An op that xDSL lacks gives its name, as any `DialectOp`. One that xDSL has, but not as MLIR
    does, is a subclass of xDSL's and states what differs, as `xdsl_ext.extension` says:

        class ForOp(CoreOp, stock.ForOp): ...

    Its constructor takes whatever xDSL's takes.
    """

    WRONG_TRAITS: ClassVar[tuple[type[OpTrait], ...]] = ()
    """Traits of xDSL's op that are not inherited."""

    init_parts = IRDLOperation.__init__
    """IRDL's own constructor, for an op that cannot go through that of xDSL's op."""

    @override
    def __init_subclass__(cls, op: str | None = None, **kwargs: Any) -> None:
        if stock := extended_op(cls):
            inherit_builders(cls, stock)
        super().__init_subclass__(op=op or (stock and stock.name), **kwargs)

    def print_attributes(
        self, printer: Printer, properties: Sequence[str] = (), *, keyword: bool = False
    ) -> None:
        """Print the `attr-dict`, with those of `properties` that are set."""
        shown = {name: self.properties[name] for name in properties if name in self.properties}
        printer.print_op_attributes(self.attributes | shown, print_keyword=keyword)
