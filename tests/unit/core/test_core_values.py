"""Lowered and folded code computes what Python computes."""

import ctypes
import itertools
import math
import operator

import llvmlite.binding as binding
import pytest

from xgpu.backend.llvm_ir import to_llvm_ir
from xgpu.compiler.passes import find_pass
from xgpu.dialects import make_context
from xgpu.dialects.utils.constants import constant_attribute
from xgpu.syntax.parser import parse
from xgpu.syntax.source import Source
from xgpu.syntax.verifier import verify
from xgpu.transforms.conversion import TypeConverter, convert
from xgpu.transforms.to_llvm import arith, cf, func, index
from xgpu.transforms.to_llvm import math as math_rules

NUMBERS = range(-9, 10)


def after(text, *passes):
    module = parse(Source(text), make_context())
    for name in passes:
        find_pass(name)().run(module)
        verify(module)
    return module


def function(body, type="index", arguments=True):
    signature = f"%a: {type}, %b: {type}" if arguments else ""
    return f"func.func @f({signature}) -> {type} {{\n{body}\nreturn %r : {type}\n}}"


def compiled(body, type="index", first=()):
    """A Python function for `body`, which computes `%r` from `%a` and `%b`."""
    module = after(function(body, type), *first, "lower-affine", "convert-scf-to-cf")
    rules = [each.RULES for each in (arith, cf, func, index, math_rules)]
    convert(module, [*rules, math_rules.EXPANSIONS], TypeConverter(module))
    find_pass("reconcile-unrealized-casts")().run(module)
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    machine = binding.Target.from_default_triple().create_target_machine()
    engine = binding.create_mcjit_compiler(binding.parse_assembly(to_llvm_ir(module)), machine)
    engine.finalize_object()
    scalar = ctypes.c_double if type == "f64" else ctypes.c_int64
    prototype = ctypes.CFUNCTYPE(scalar, scalar, scalar)
    return lambda a, b: prototype(engine.get_function_address("f"))(a, b)


def folded(body, type):
    module = after(function(body, type, arguments=False), "canonicalize")
    *_, end = module.walk()
    return constant_attribute(end.operands[0]).value.data


def ceil_div(a, b):
    return -(-a // b)


@pytest.mark.parametrize(
    ("operation", "expected"),
    [("mod", operator.mod), ("floordiv", operator.floordiv), ("ceildiv", ceil_div)],
)
def test_affine_division_of_negative_numbers(operation, expected):
    run = compiled(f"%r = affine.apply affine_map<(d)[s] -> (d {operation} s)>(%a)[%b]")
    for a, b in itertools.product(NUMBERS, range(1, 6)):
        assert run(a, b) == expected(a, b)


@pytest.mark.parametrize(
    ("op", "expected"),
    [
        ("arith.floordivsi %a, %b : index", operator.floordiv),
        ("arith.ceildivsi %a, %b : index", ceil_div),
        ("index.floordivs %a, %b", operator.floordiv),
        ("index.ceildivs %a, %b", ceil_div),
    ],
)
def test_rounded_division(op, expected):
    run = compiled(f"%r = {op}")
    for a, b in itertools.product(NUMBERS, set(NUMBERS) - {0}):
        assert run(a, b) == expected(a, b)


def test_integer_power():
    run = compiled("%r = math.ipowi %a, %b : i64", "i64")
    for a, b in itertools.product(set(NUMBERS) - {0}, NUMBERS):
        assert run(a, b) == int(a**b)


def test_clamp_and_classes():
    run = compiled(
        """%low = arith.negf %b : f64
        %clamped = math.clampf %a to [%low, %b] : f64
        %normal = math.isnormal %a : f64
        %infinite = math.isinf %a : f64
        %either = arith.ori %normal, %infinite : i1
        %r = arith.select %either, %clamped, %low : f64""",
        "f64",
    )
    assert [run(a, 2.0) for a in (1.5, 7.0, math.inf, 0.0, 1e-320)] == [1.5, 2, 2, -2, -2]


def test_affine_loop_with_symbolic_bounds_and_a_condition():
    run = compiled(
        """%zero = arith.constant 0 : index
        %r = affine.for %i = %a to min affine_map<()[s] -> (s, 6)>()[%b] step 2
            iter_args(%sum = %zero) -> index {
          %term = affine.if affine_set<(d) : (d mod 3 == 0)>(%i) -> index {
            affine.yield %i : index
          } else {
            affine.yield %b : index
          }
          %next = arith.addi %sum, %term : index
          affine.yield %next : index
        }"""
    )
    for a, b in itertools.product(NUMBERS, NUMBERS):
        assert run(a, b) == sum(b if i % 3 else i for i in range(a, min(b, 6), 2))


def test_delinearize_then_linearize_in_another_order():
    run = compiled(
        """%p:3 = affine.delinearize_index %a into (%b, 2) : index, index, index
        %r = affine.linearize_index [%p#0, %p#2, %p#1] by (2, %b) : index"""
    )
    for a, b in itertools.product(range(-20, 20), range(1, 5)):
        outer, rest = divmod(a, 2 * b)
        assert run(a, b) == (outer * 2 + rest % 2) * b + rest // 2


@pytest.mark.parametrize("first", [(), ("convert-scf-to-cf", "canonicalize", "cse")])
def test_condition_in_a_while_loop(first):
    run = compiled(
        """%r, %other = scf.while (%x = %a, %y = %b) : (index, index) -> (index, index) {
          %differ = arith.cmpi ne, %x, %y : index
          scf.condition(%differ) %x, %y : index, index
        } do {
        ^bb0(%x: index, %y: index):
          %larger = arith.cmpi sgt, %x, %y : index
          %next:2 = scf.if %larger -> (index, index) {
            %d = arith.subi %x, %y : index
            scf.yield %d, %y : index, index
          } else {
            %d = arith.subi %y, %x : index
            scf.yield %x, %d : index, index
          }
          scf.yield %next#0, %next#1 : index, index
        }""",
        first=first,
    )
    for a, b in itertools.product(range(1, 13), repeat=2):
        assert run(a, b) == math.gcd(a, b)


def test_parallel_reduction():
    run = compiled(
        """%sum = affine.parallel (%i, %j) = (0, -2) to (symbol(%a), 1) reduce ("addi") -> i64 {
          %product = arith.muli %i, %j : index
          %term = arith.index_cast %product : index to i64
          affine.yield %term : i64
        }
        %r = arith.index_cast %sum : i64 to index"""
    )
    assert [run(a, 0) for a in range(5)] == [-3 * sum(range(a)) for a in range(5)]


def test_index_switch_sees_all_bits():
    run = compiled(
        """%r = scf.index_switch %a -> index
        case 1 { scf.yield %b : index }
        default { scf.yield %a : index }"""
    )
    assert (run(1, 5), run(2**32 + 1, 5)) == (5, 2**32 + 1)


@pytest.mark.parametrize(
    ("source", "op", "target", "expected"),
    [
        (f"{2**62} : index", "muli %x, %x : index", "index", 0),
        (f"{2**63 - 1} : index", "addi %x, %x : index", "index", -2),
        ("1.0e10 : f32", "truncf %x : f32 to f16", "f16", math.inf),
        (f"{1 + 2**-8 + 2**-40!r} : f64", "truncf %x : f64 to bf16", "bf16", 1 + 2**-7),
        (f"{2**30 + 2**22 + 1} : i32", "sitofp %x : i32 to bf16", "bf16", 2**30 + 2**23),
    ],
)
def test_folding_wraps_and_rounds_once(source, op, target, expected):
    assert folded(f"%x = arith.constant {source}\n%r = arith.{op}", target) == expected


def test_forall_without_dimensions_keeps_its_body():
    body = """scf.forall () in () { func.call @f(%a, %b) : (index, index) -> index }
    %r = arith.ori %a, %b : index"""
    module = after(function(body), "convert-scf-to-cf")
    assert sum(op.name == "func.call" for op in module.walk()) == 1
