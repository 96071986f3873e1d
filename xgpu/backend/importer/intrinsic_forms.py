"""
Finds the op that stands for a call of an intrinsic. Ops say which call they are, and there is no
second table: the ops that are named like the intrinsic are tried until one gives the same call.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from functools import cache
from itertools import islice, product
from typing import Any, NamedTuple, cast

from xdsl.dialects.builtin import BoolAttr, IntAttr, IntegerAttr, UnitAttr, i32
from xdsl.ir import Attribute, Block, SSAValue
from xdsl.irdl import OptionalDef, PropertyDef, VariadicDef
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects import DIALECTS
from xgpu.dialects.utils import IntrinsicOp, StructAttr
from xgpu.support.errors import Error

_DIALECTS = {"nvvm": "nvvm", "amdgcn": "rocdl"}
_MANGLED_TYPES = re.compile(
    r"(?:\.(?:(?:nx)?v\d+|a\d+)*(?:i\d+|b?f\d+|ppcf128|p\d+|x86amx))*(?:\.(?:a\d+)*sl?_.*)?"
)
_FAMILIES = {"membar": "memory", "setmaxnreg": "setmaxregister"}
"""The first word of an intrinsic's name, where that of its op differs."""
_MOST_TRIALS = 4096


class Signature(NamedTuple):
    name: str
    argument_types: tuple[Attribute, ...]
    constants: tuple[Attribute | None, ...]
    """For each argument, its value if it is a number."""
    result_types: tuple[Attribute, ...]


class Form(NamedTuple):
    kind: type[IntrinsicOp]
    operands: Sequence[Sequence[int]]
    """For each of the op's operands, the positions of the arguments that it takes."""
    properties: Mapping[str, Attribute | None]

    def build(
        self, values: Mapping[int, SSAValue], result_types: Sequence[Attribute]
    ) -> IntrinsicOp:
        return self.kind.build(
            operands=[[values[position] for position in group] for group in self.operands],
            result_types=[result_types] * len(self.kind.get_irdl_definition().results),
            properties=self.properties,
        )


def _squashed(name: str) -> str:
    return re.sub(r"[._]", "", name)


@cache
def _ops_of(dialect: str) -> dict[str, list[type[IntrinsicOp]]]:
    """By name without its dialect and its punctuation, and by the first word of that and a dot."""
    table: dict[str, list[type[IntrinsicOp]]] = {}
    for kind in DIALECTS[dialect]().operations:
        if issubclass(kind, IntrinsicOp):
            name = re.sub(r"^(?:llvm\.(?:intr|nvvm|amdgcn)|\w+)\.", "", kind.INTRINSIC or kind.name)
            table.setdefault(_squashed(name), []).append(kind)
            if dialect == "nvvm" and not name.startswith("read."):
                table.setdefault(re.split(r"[.\d]", name)[0] + ".", []).append(kind)
    return table


def ops_named_like(intrinsic: str, *, relatives: bool = False) -> Iterator[type[IntrinsicOp]]:
    """`relatives` are the ops with the same first word, whose properties may make up the rest."""
    words = intrinsic.split(".")[1:]
    dialect = _DIALECTS.get(words[0], "llvm")
    words, table = words[dialect != "llvm" :], _ops_of(dialect)
    if relatives:
        yield from table.get(f"{_FAMILIES.get(words[0], words[0])}.", ()) if words else ()
        return
    for length in range(min(len(words), 16), 0, -1):
        if _MANGLED_TYPES.fullmatch(".".join(["", *words[length:]])):
            yield from table.get(_squashed("".join(words[:length])), ())


def find_form(signature: Signature) -> Form | None:
    values = dict(enumerate(Block(arg_types=signature.argument_types).args))
    kinds = [*ops_named_like(signature.name), *ops_named_like(signature.name, relatives=True)]
    for kind in dict.fromkeys(kinds):
        if len(signature.result_types) <= len(kind.get_irdl_definition().results) <= 1:
            for form in islice(_forms(kind, signature), _MOST_TRIALS):
                if _gives(form, signature, values):
                    return form
    return None


def _gives(form: Form, signature: Signature, values: Mapping[int, SSAValue]) -> bool:
    try:
        op = form.build(values, signature.result_types)
        op.get_irdl_definition().verify(op)
        op.verify_()
        name, arguments, overloads = op.intrinsic_call()
    except (VerifyException, Error, ValueError):
        return False
    suffix = signature.name.removeprefix(name)
    return (
        signature.name.startswith(name)
        and bool(_MANGLED_TYPES.fullmatch(suffix) if overloads else not suffix)
        and len(arguments) == len(values)
        and all(
            argument is values[position] or argument == signature.constants[position]
            for position, argument in enumerate(arguments)
        )
    )


def _forms(kind: type[IntrinsicOp], signature: Signature) -> Iterator[Form]:
    definition, total = kind.get_irdl_definition(), len(signature.argument_types)
    operands = dict(definition.operands)
    fields = kind.ARGUMENTS or (*operands, *kind.IMMEDIATES)
    if (
        sum(
            isinstance(each, VariadicDef) and not isinstance(each, OptionalDef)
            for each in operands.values()
        )
        > 1
    ):
        return
    immediates = {definition.accessor_names[f][0] for f in fields if f not in operands}
    options = {
        name: _choices(each, signature.name)
        for name, each in definition.properties.items()
        if name not in immediates and kind.dialect_name() == "nvvm"
    }
    for counts in product(*(_counts(operands.get(field), total) for field in fields)):
        # Some ops add constant arguments of their own.
        if sum(counts) > total or None in signature.constants[sum(counts) :]:
            continue
        positions = iter(range(total))
        taken = {field: list(islice(positions, n)) for field, n in zip(fields, counts, strict=True)}
        groups = [taken.pop(name, []) for name in operands]
        given = {
            definition.accessor_names[field][0]: signature.constants[position]
            for field, (position,) in taken.items()
        }
        if None not in given.values():
            for chosen in product(*options.values()):
                yield Form(kind, groups, given | dict(zip(options, chosen, strict=True)))


def _counts(operand: object, total: int) -> Sequence[int]:
    if isinstance(operand, OptionalDef):
        return 1, 0
    return range(total, -1, -1) if isinstance(operand, VariadicDef) else (1,)


def _choices(definition: PropertyDef, intrinsic: str) -> Sequence[Attribute | None]:
    """The values of a property that are worth a trial for an intrinsic of this name."""
    numbers = [int(each) for each in dict.fromkeys(re.findall(r"(?<=[.xmnk])\d{1,4}", intrinsic))]
    values: list[Attribute] = [UnitAttr(), BoolAttr.from_bool(False), BoolAttr.from_bool(True)]
    values += [IntegerAttr(number, i32) for number in numbers]
    bases = definition.constr.get_bases()
    for base in bases or ():
        if cases := cast(type[StrEnum] | None, getattr(base, "ENUM", None)):
            named = [case for case in cases if f".{case.replace('_', '.')}." in f"{intrinsic}."]
            # A name may leave a case out or shorten it, as `ldmatrix` does a row-major layout.
            values += map(cast(Any, base), named if named and len(cases) > 8 else cases)
        elif issubclass(base, StructAttr):
            sizes = dict(re.findall(r"([mnk])(\d{1,4})(?=[nk.])", intrinsic))
            if sizes.keys() == dict(base.get_irdl_definition().parameters).keys():
                values.append(base.of(**{key: IntAttr(int(size)) for key, size in sizes.items()}))
    is_optional = isinstance(definition, OptionalDef) or definition.default_value is not None
    allowed = [value for value in values if bases and definition.constr.verifies(value)]
    return [None] * (is_optional or not allowed) + allowed
