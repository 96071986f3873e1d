"""Replaces users' types by those that their rules give."""

from typing import cast

from xdsl.dialects.builtin import MemRefType, UnrankedMemRefType, VectorType
from xdsl.ir import Attribute, TypeAttribute

from xgpu.support.errors import Error

from .rules import is_foreign
from .user_rules import Patterns, extension_rules, type_rules

_MAX_STEPS = 100


class UserTypes:
    """The type rules of `patterns`, and then those of extensions."""

    def __init__(self, patterns: Patterns) -> None:
        self._patterns = [*patterns, *extension_rules()]

    def substitute(self, type: Attribute) -> Attribute:
        """`type` once no rule takes it or its elements; the same object if none did."""
        given = type
        for _ in range(_MAX_STEPS):
            if (new := self._step(type)) is type:
                return type
            type = new
        raise Error(f"the rules for {given} give one type after another, without end")

    def _step(self, type: Attribute) -> Attribute:
        kind = type.__class__
        if issubclass(kind, MemRefType | UnrankedMemRefType | VectorType):
            shaped = cast(MemRefType | UnrankedMemRefType | VectorType, type)
            if (new := self._step(old := shaped.element_type)) is old:
                return type
            return shaped.new([new if each is old else each for each in shaped.parameters])
        for rule in type_rules(self._patterns, kind) if is_foreign(kind) else ():
            if isinstance(new := rule(type), TypeAttribute):
                return new
            if new is not None:
                raise Error(f"the rule for {type} gave {new!r:.80}, which is not a type")
        return type
