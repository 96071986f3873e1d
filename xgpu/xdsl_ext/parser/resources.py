"""Names for the blobs of one text, in the table that xDSL keeps for the whole process."""

import re
from functools import cached_property
from itertools import chain, count

from xdsl.dialect_interfaces.op_asm import OpAsmDialectInterface

from xgpu.xdsl_ext.parser.lexer import STRING

_COMMENT = r"//[^\n]*+"
_GAP = rf"(?:\s|{_COMMENT})*+"
_ENTRY = re.compile(rf"{_COMMENT}|{STRING}|([\w$.]++)(?:{_GAP}:{_GAP}({STRING}))?")


class ResourceNames:
    """Names a text's blobs. Each keeps its own, unless another text gave it to other bytes."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._names: dict[str, str] = {}

    @cached_property
    def _blobs(self) -> dict[str, str]:
        """The text's blobs by name, read ahead since they come after their uses."""
        return {each[1]: each[2][1:-1] for each in _ENTRY.finditer(self._text) if each[2]}

    def declare(self, key: str, table: OpAsmDialectInterface) -> str:
        if key not in self._names:
            blob = self._blobs.get(key, "")
            names = chain([key], (f"{key}_{number}" for number in count()))
            name = next(each for each in names if table.lookup(each) in (None, blob))
            if table.lookup(name) is None:
                name = table.declare_resource(name)
                if blob.startswith("0x"):  # The parser refuses any other when it gets there.
                    table.parse_resource(name, blob)
            self._names[key] = name
        return self._names[key]
