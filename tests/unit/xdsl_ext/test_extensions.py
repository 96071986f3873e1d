"""Whatever works on one of xDSL's core ops works on xgpu's op of that name."""

import inspect
import re

import pytest
from any_input.corpus import cases
from xdsl.builder import ImplicitBuilder
from xdsl.context import Context
from xdsl.dialects import get_all_dialects
from xdsl.dialects.builtin import (
    DenseIntElementsAttr,
    IndexType,
    IntegerAttr,
    MemRefType,
    TensorType,
    f32,
    i32,
    i64,
)
from xdsl.dialects.linalg.ops import Conv2DNchwFchwOp
from xdsl.interpreter import Interpreter
from xdsl.interpreters import register_implementations
from xdsl.ir import Block
from xdsl.irdl import IRDLOperation
from xdsl.parser import Parser
from xdsl.traits import HasCanonicalizationPatternsTrait
from xdsl.transforms.canonicalize import CanonicalizePass

import xgpu
from xgpu.dialects import DIALECTS
from xgpu.dialects.core import memref
from xgpu.syntax.adoption import adopt, own_class
from xgpu.syntax.verifier import verify

STOCK = get_all_dialects()
CORE = sorted(DIALECTS.keys() & STOCK.keys() - {"gpu", "llvm"})
REPLACED = [op for name in CORE for op in STOCK[name]().operations if own_class(op) is not op]
EXTENDED = [op for op in REPLACED if issubclass(own_class(op), op)]
every_extended_op = pytest.mark.parametrize("stock", EXTENDED, ids=lambda op: op.name)


def test_only_an_op_whose_operands_differ_is_no_subclass():
    assert [op.name for op in REPLACED if op not in EXTENDED] == ["memref.dma_start"]
    assert len(EXTENDED) > 80


def test_a_convolution_takes_the_keywords_of_xdsl():
    shapes = ([1, 1, 5, 5], [1, 1, 1, 1], [1, 1, 3, 3])
    *inputs, output = Block(arg_types=[MemRefType(f32, shape) for shape in shapes]).args
    twos = DenseIntElementsAttr.from_list(TensorType(i64, [2]), [2, 2])
    op = own_class(Conv2DNchwFchwOp)(inputs, [output], [], strides=twos, dilations=twos)
    op.verify()
    assert (op.strides, op.dilations) == (twos, twos)


@every_extended_op
def test_it_takes_the_arguments_of_xdsl(stock):
    builders = [n for n, m in vars(stock).items() if isinstance(m, staticmethod | classmethod)]
    has_constructor = stock.__init__ is not IRDLOperation.__init__
    for name in builders + ["__init__"] * has_constructor:
        theirs, ours = (inspect.signature(getattr(k, name)) for k in (stock, own_class(stock)))
        rest = [key for key, each in ours.parameters.items() if each.kind is each.VAR_KEYWORD]
        for position, parameter in enumerate(theirs.parameters.values()):
            if rest and parameter.kind is parameter.KEYWORD_ONLY:
                continue
            own = ours.parameters[parameter.name]
            assert own.kind == parameter.kind, name
            assert own.kind is own.KEYWORD_ONLY or list(ours.parameters).index(own.name) == position
            assert parameter.default is parameter.empty or own.default is not own.empty, name
        added = [
            each for key, each in ours.parameters.items() if key not in (*theirs.parameters, *rest)
        ]
        assert all(each.default is not each.empty for each in added), name


@every_extended_op
def test_it_has_the_fields_traits_and_patterns_of_xdsl(stock):
    own = own_class(stock)
    theirs, ours = stock.get_irdl_definition(), own.get_irdl_definition()
    for old, new in ((theirs.operands, ours.operands), (theirs.results, ours.results)):
        for (old_name, _), (new_name, _) in zip(old, new, strict=True):
            assert old_name == new_name or old_name not in dict(new)
    assert ours.properties.keys() >= theirs.properties.keys()
    lost = {type(trait) for trait in stock.traits if not own.has_trait(type(trait))}
    assert lost <= set(own.WRONG_TRAITS)
    assert count_patterns(own) == count_patterns(stock)


def count_patterns(kind):
    traits = kind.get_traits_of_type(HasCanonicalizationPatternsTrait)
    return sum(len(trait.get_patterns(kind)) for trait in traits)


def test_builders_give_the_extension_and_insert_it_once():
    block = Block(arg_types=[MemRefType(f32, [4]), IndexType(), MemRefType(i32, [])])
    with ImplicitBuilder(block) as (buffer, index, tag):
        memref.StoreOp.get(memref.LoadOp.get(buffer, [index]), buffer, [index])
        memref.DimOp(buffer, index)
        memref.RankOp(operands=[buffer], result_types=[IndexType()])
        memref.DmaStartOp.get(buffer, [index], buffer, [index], index, tag, [])
    kinds = [memref.LoadOp, memref.StoreOp, memref.DimOp, memref.RankOp, memref.DmaStartOp]
    assert [type(op) for op in block.ops] == kinds
    for op in block.ops:
        op.verify_()


PROGRAM = """
func.func @twice(%x: i32) -> i32 {
  %one = arith.constant 1 : i32
  %same = arith.divsi %x, %one : i32
  %sum = arith.addi %same, %x : i32
  func.return %sum : i32
}
func.func @main(%n: index) -> i32 {
  %yes = arith.constant true
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %cell = memref.alloc() : memref<1xi32>
  %unused = memref.alloc() : memref<1xi32>
  memref.dealloc %unused : memref<1xi32>
  memref.store %one, %cell[%c0] : memref<1xi32>
  %start = scf.if %yes -> (i32) {
    %loaded = memref.load %cell[%c0] : memref<1xi32>
    scf.yield %loaded : i32
  } else {
    scf.yield %one : i32
  }
  %power = scf.for %i = %c0 to %n step %c1 iter_args(%x = %start) -> (i32) {
    %y = func.call @twice(%x) : (i32) -> i32
    scf.yield %y : i32
  }
  %equal = arith.cmpi eq, %power, %power : i32
  cf.cond_br %equal, ^right, ^wrong
^right:
  func.return %power : i32
^wrong:
  func.return %one : i32
}"""


def stock_module(text):
    context = Context()
    for name, factory in STOCK.items():
        context.register_dialect(name, factory)
    return Parser(context, text).parse_module(), context


def test_the_interpreter_runs_them():
    interpreter = Interpreter(xgpu.parse(PROGRAM))
    register_implementations(interpreter, xgpu.make_context())
    assert interpreter.call_op("main", (IntegerAttr(5, IndexType()),)) == (IntegerAttr(32, i32),)


def test_canonicalize_does_to_them_what_it_does_to_its_own():
    (theirs, context), ours = stock_module(PROGRAM), xgpu.parse(PROGRAM)
    for module in (theirs, ours):
        CanonicalizePass().apply(context, module)
        adopt(module)
    assert xgpu.to_text(ours) == xgpu.to_text(theirs)
    assert "scf.if" not in xgpu.to_text(ours)


@pytest.mark.parametrize(
    ("body", "kept"),
    [
        (
            """%lb = arith.constant 1 : i32
            %ub = arith.constant -1 : i32
            scf.for unsigned %i = %lb to %ub step %lb : i32 { vector.print %i : i32 }""",
            "scf.for",
        ),
        ("%0 = arith.cmpi eq, %v, %v : vector<2xi32>\nvector.print %0 : vector<2xi1>", "cmpi"),
        ("scf.execute_region no_inline { vector.print %x : i32\nscf.yield }", "execute_region"),
    ],
)
def test_a_pattern_leaves_alone_what_it_does_not_understand(body, kept):
    module = xgpu.parse(f"func.func @f(%x: i32, %v: vector<2xi32>) {{\n{body}\nreturn\n}}")
    CanonicalizePass().apply(xgpu.make_context(), module)
    assert kept in xgpu.to_text(module)


def test_canonicalize_keeps_the_lit_inputs_with_branches_valid():
    context, count = xgpu.make_context(allow_unregistered=True), 0
    for case in cases():
        if re.search("ControlFlow|Dialect/SCF|loop-metadata", case.file):
            try:
                module = xgpu.parse(case.text, context)
            except xgpu.Error:
                continue
            xgpu.Pipeline.of(CanonicalizePass()).apply(module)
            verify(module)
            count += 1
    assert count > 4
