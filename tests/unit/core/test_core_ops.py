"""The core dialects in Python: beside xDSL's own, and through `fold`."""

import importlib

import pytest
from xdsl.context import Context
from xdsl.dialects.builtin import VectorType, f32, i1, i32
from xdsl.ir import Block
from xdsl.transforms.canonicalize import CanonicalizePass

from xgpu.dialects import DIALECTS, make_context
from xgpu.dialects.core import arith
from xgpu.syntax.parser import parse
from xgpu.syntax.source import Source
from xgpu.transforms.canonicalize import canonicalize, fold


@pytest.mark.parametrize("name", ["affine", "arith", "cf", "func", "math", "scf", "ub"])
def test_each_op_of_xdsl_has_its_name_class_and_fields_here(name):
    stock = vars(importlib.import_module(f"xdsl.dialects.{name}"))
    own = vars(importlib.import_module(f"xgpu.dialects.core.{name}"))
    registered = set(DIALECTS[name]().operations)
    for kind in stock["UB" if name == "ub" else name.capitalize()].operations:
        replacement = own[kind.__name__]
        assert replacement in registered
        assert issubclass(replacement, kind)
        old, new = kind.get_irdl_definition(), replacement.get_irdl_definition()
        for part in ("operands", "results", "regions", "successors"):
            assert list(dict(getattr(old, part))) == list(dict(getattr(new, part))), kind


def test_comparing_vectors_gives_a_vector():
    integers, floats = Block(arg_types=[VectorType(i32, [4]), VectorType(f32, [4])]).args
    assert arith.CmpiOp(integers, integers, "eq").result.type == VectorType(i1, [4])
    assert arith.CmpfOp(floats, floats, "oeq").result.type == VectorType(i1, [4])


def test_passes_of_xdsl_recognise_replaced_ops():
    text = """func.func @f(%a: i32) -> i32 {
      %one = arith.constant 1 : i32
      %true = arith.constant true
      %0 = scf.if %true -> i32 {
        %1 = arith.divui %a, %one : i32
        scf.yield %1 : i32
      } else {
        scf.yield %one : i32
      }
      return %0 : i32
    }"""
    module = parse(Source(text), make_context())
    CanonicalizePass().apply(Context(), module)
    assert [op.name for op in module.walk()] == ["builtin.module", "func.func", "func.return"]


def test_fold_changes_nothing():
    (value,) = Block(arg_types=[i32]).args
    two = arith.ConstantOp.from_int_and_width(2, i32)
    square = arith.MuliOp(two, two)
    assert [each.value.data for each in fold(square)] == [4]
    assert fold(arith.OrIOp(value, value)) == (value,)
    assert fold(arith.AddiOp(value, two)) is None
    assert tuple(square.operands) == (two.result, two.result)


def test_canonicalize_ends_on_cycles():
    text = """func.func @f(%c: i1, %a: i32) {
      %one = arith.constant 1 : i32
      cf.cond_br %c, ^ping, ^pong
    ^ping:
      cf.br ^pong
    ^pong:
      cf.br ^ping
    ^unreachable(%x: i32):
      %y = arith.addi %x, %one : i32
      cf.br ^back
    ^back:
      %z = arith.addi %y, %one : i32
      cf.br ^unreachable(%z : i32)
    }"""
    module = parse(Source(text), make_context())
    canonicalize(module)
    assert {op.dialect_name() for op in module.walk()} == {"builtin", "func", "cf"}
