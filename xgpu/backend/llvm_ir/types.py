"""Types, as LLVM IR spells them and as it mangles them into the names of intrinsics."""

from collections.abc import Sequence
from itertools import count
from typing import cast

from xdsl.dialects.builtin import IntegerType
from xdsl.ir import Attribute

from xgpu.backend.mappings import SIMPLE_TYPES
from xgpu.dialects import llvm
from xgpu.support.errors import Error

from .values import identifier, quote


def integer_width(type: Attribute) -> int | None:
    return cast(IntegerType, type).width.data if type.__class__ is IntegerType else None


class TypePrinter:
    """Prints types, and collects the definitions of the named structs among them."""

    def __init__(self) -> None:
        self._definitions: dict[str, str] = {}
        self._numbers = count()
        self._unnamed = ""
        # Hashing an attribute walks all of it, which costs as much as printing it.
        self._by_id: dict[int, tuple[Attribute, str]] = {}

    def definitions(self) -> list[str]:
        return [f"{name} = type {body}" for name, body in self._definitions.items()]

    def numbered_struct(self, fields: Sequence[Attribute]) -> str:
        """A struct that is the same type as no other."""
        name = f"%{next(self._numbers)}"
        self._definitions[name] = "opaque"
        self._definitions[name] = self._body(llvm.StructType(fields))
        return name

    def text(self, type: Attribute) -> str:
        if (known := self._by_id.get(id(type))) is None:
            known = self._by_id[id(type)] = type, self._spell(type)
        return known[1]

    def _spell(self, type: Attribute) -> str:
        if (width := integer_width(type)) is not None:
            return f"i{width}"
        if (simple := SIMPLE_TYPES.get(type.__class__)) is not None:
            return simple[0]
        if (vector := llvm.as_vector(type)) is not None and len(vector.shape) == 1:
            scale = "vscale x " if llvm.is_scalable(vector) else ""
            return f"<{scale}{vector.element_count()} x {self.text(vector.element_type)}>"
        match type:
            case llvm.PointerType():
                return f"ptr addrspace({type.address_space})" if type.address_space else "ptr"
            case llvm.ArrayType():
                return f"[{type.size} x {self.text(type.element_type)}]"
            case llvm.StructType():
                return self._spell_struct(type)
            case llvm.FunctionType():
                inputs = [*map(self.text, type.inputs), *["..."] * type.is_variadic]
                return f"{self.text(type.output)} ({', '.join(inputs)})"
            case llvm.TargetExtType():
                parts = [*map(self.text, type.type_params), *(str(n.data) for n in type.int_params)]
                return f"target({', '.join([quote(type.ext_type_name.data), *parts])})"
            case _:
                raise Error(f"LLVM IR has no type like {type}", hint="lower it to the llvm dialect")

    def _spell_struct(self, struct: llvm.StructType) -> str:
        if struct.identifier is None:
            return self._body(struct)
        if struct.identifier:
            name = identifier("%", struct.identifier)
        else:
            name = self._unnamed = self._unnamed or f"%{next(self._numbers)}"
        if name not in self._definitions and not struct.is_self_reference:
            self._definitions[name] = "opaque"
            if not struct.is_opaque:
                self._definitions[name] = self._body(struct)
        return name

    def _body(self, struct: llvm.StructType) -> str:
        body = f"{{ {', '.join(map(self.text, struct.fields))} }}" if struct.fields else "{}"
        return f"<{body}>" if struct.is_packed else body


def mangle(type: Attribute) -> str:
    if (width := integer_width(type)) is not None:
        return f"i{width}"
    if (simple := SIMPLE_TYPES.get(type.__class__)) is not None:
        return simple[1]
    if (vector := llvm.as_vector(type)) is not None:
        scale = "nx" if llvm.is_scalable(vector) else ""
        return f"{scale}v{vector.element_count()}{mangle(vector.element_type)}"
    match type:
        case llvm.PointerType():
            return f"p{type.address_space}"
        case llvm.ArrayType():
            return f"a{type.size}{mangle(type.element_type)}"
        case llvm.StructType() if type.identifier is not None:
            return f"s_{type.identifier}s"
        case llvm.StructType():
            return f"sl_{''.join(map(mangle, type.fields))}s"
        case llvm.TargetExtType():
            parts = [*map(mangle, type.type_params), *(str(n.data) for n in type.int_params)]
            return f"t{'_'.join([type.ext_type_name.data, *parts])}t"
        case _:
            raise Error(f"an intrinsic cannot be overloaded on {type}")
