"""Ops that stand in for those of xDSL's that are wrong or lack something."""

from collections.abc import Sequence
from typing import Any

from xdsl.ir import Operation
from xdsl.irdl import IRDLOperation
from xdsl.printer import Printer

from xgpu.dialects.utils import DialectOp


class CoreOp(DialectOp):
    """
    An op of a dialect that xDSL has too. With `replaces=Stock` it is an instance of xDSL's op, so
    xDSL's passes still recognise it; it must then keep the field names of `Stock`.
    """

    # Constructors must reach IRDL's without passing through the one of the replaced op.
    __init__ = IRDLOperation.__init__

    def __init_subclass__(
        cls, op: str | None = None, replaces: type[Operation] | None = None, **kwargs: Any
    ) -> None:
        super().__init_subclass__(op=replaces.name if replaces else op, **kwargs)
        # IRDL cannot read a class that it has already processed, so the base comes afterwards.
        if replaces is not None:
            cls.__bases__ += (replaces,)

    def print_attributes(
        self, printer: Printer, properties: Sequence[str] = (), *, keyword: bool = False
    ) -> None:
        """Print the `attr-dict`, with those of `properties` that are set."""
        shown = {name: self.properties[name] for name in properties if name in self.properties}
        printer.print_op_attributes(self.attributes | shown, print_keyword=keyword)
