"""Floats whose Python operators emit arith and math ops."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from xdsl.ir import Operation, SSAValue

from xgpu.dialects.core import arith, math
from xgpu.transforms.conversion import ConversionRewriter
from xgpu.transforms.utils.editing import constant_of


@dataclass(frozen=True)
class Real:
    value: SSAValue
    rewriter: ConversionRewriter
    fastmath: arith.FastMathFlagsAttr | None

    def like(self, other: Real | float) -> Real:
        if isinstance(other, Real):
            return other
        return self.holding(self.rewriter.emit(constant_of(self.value.type, other)))

    def holding(self, value: SSAValue) -> Real:
        return Real(value, self.rewriter, self.fastmath)

    def apply(self, kind: Callable[..., Operation], *others: Real | float) -> Real:
        op = kind(self.value, *(self.like(each).value for each in others))
        if self.fastmath is not None:
            op.properties["fastmath"] = self.fastmath
        return self.holding(self.rewriter.emit(op))

    def compare(self, predicate: str, other: Real | float) -> Test:
        compared = arith.CmpfOp(self.value, self.like(other).value, predicate)
        return Test(self.rewriter.emit(compared), self)

    def __add__(self, other: Real | float) -> Real:
        return self.apply(arith.AddfOp, other)

    def __sub__(self, other: Real | float) -> Real:
        return self.apply(arith.SubfOp, other)

    def __mul__(self, other: Real | float) -> Real:
        return self.apply(arith.MulfOp, other)

    def __truediv__(self, other: Real | float) -> Real:
        return self.apply(arith.DivfOp, other)

    def __neg__(self) -> Real:
        return self.apply(arith.NegfOp)

    def __abs__(self) -> Real:
        return self.apply(math.AbsFOp)

    def is_zero(self) -> Test:
        return self.compare("oeq", 0)

    def is_infinite(self) -> Test:
        return abs(self).compare("oeq", float("inf"))

    def is_nan(self) -> Test:
        return self.compare("uno", self)


@dataclass(frozen=True)
class Test:
    value: SSAValue
    source: Real

    def __and__(self, other: Test) -> Test:
        return Test(self.source.rewriter.emit(arith.AndIOp(self.value, other.value)), self.source)

    def __or__(self, other: Test) -> Test:
        return Test(self.source.rewriter.emit(arith.OrIOp(self.value, other.value)), self.source)

    def choose(self, yes: Real | float, no: Real | float) -> Real:
        chosen = arith.SelectOp(self.value, self.source.like(yes).value, self.source.like(no).value)
        return self.source.holding(self.source.rewriter.emit(chosen))

    def choose_pair(
        self, yes: tuple[Real | float, Real | float], no: tuple[Real | float, Real | float]
    ) -> tuple[Real, Real]:
        return self.choose(yes[0], no[0]), self.choose(yes[1], no[1])
