"""What is beyond a limit is refused by every command; what is just within it gets through."""

import re
import sys
from decimal import Decimal
from pathlib import Path

import pytest
from any_input.commands import PROGRAM, READERS, command, kernel
from xdsl.dialects.builtin import ModuleOp

import xgpu
from xgpu.notebook import source_view
from xgpu.support import limits
from xgpu.syntax.printer import to_text
from xgpu.xdsl_ext.builtin.affine_syntax import MAX_TERMS

DEEP = limits.MAX_NESTING - 8
SETTINGS = sys.getrecursionlimit(), sys.get_int_max_str_digits()


@pytest.fixture(autouse=True)
def _the_process_keeps_its_settings():
    yield
    assert (sys.getrecursionlimit(), sys.get_int_max_str_digits()) == SETTINGS


def nested(opening, closing, depth, middle=""):
    return opening * depth + middle + closing * depth


def holding(attribute):
    return f"module attributes {{test.value = {attribute}}} {{}}"


def doubling(first, pair, count):
    """Aliases, each twice as long as the one before."""
    sigil = "!" if first[0] == "!" else "#"
    later = (f"{sigil}a{n + 1} = {pair.format(f'{sigil}a{n}')}\n" for n in range(count))
    return f"{sigil}a0 = {first}\n{''.join(later)}"


TOO_MUCH = {
    "regions": (nested("module {", "}", 10**5), "limit of 256"),
    "arrays": (holding(nested("[", "]", 10**5)), "limit of 256"),
    "types": (holding(nested("tuple<", ">", 300)), "limit of 256"),
    "llvm types": (holding("!llvm." + nested("array<1 x ", ">", 300, "i8")), "limit of 256"),
    "locations": (holding(f"loc({nested('fused[', ']', 300, 'unknown')})"), "limit of 256"),
    "through aliases": (doubling("[]", "[{}]", 300), "limit of 256"),
    "circular alias": ("module {} loc(#a)\n#a = loc(fused[#a])", "in terms of itself"),
    "one alias": (doubling("[]", "[{0}, {0}]", 64), "limit of 16 MiB"),
    "one type alias": (doubling("!llvm.ptr", "tuple<{0}, {0}>", 64), "limit of 16 MiB"),
    "uses of an alias": (
        doubling("[]", "[{0}, {0}]", 18) + 100 * holding("#a18"),
        "16 MiB plus 32 times its size",
    ),
    "splat": (holding("dense<1> : tensor<1000000x1000000xi8>"), "limit of 1024 MiB"),
    "sparse": (holding("sparse<> : tensor<1000000x1000000xi8>"), "limit of 1024 MiB"),
    "rank": (holding(f"memref<{'1 x ' * 65}i8>"), "at most 64 dimensions"),
    "long shape": (holding(f"vector<{'1x' * 10**6}i8>"), "at most 64 dimensions"),
    "rows": (holding(f"dense<{nested('[', ']', 10**5)}> : tensor<i8>"), "at most 64 dimensions"),
    "vector": (holding("vector<1024x1025xi8>"), "1 to 1048576 elements"),
    "width": (holding("i131073"), "at most 131072 bits"),
    "digits": (holding("9" * 10**6), "out of range for i64"),
    "parentheses": (holding(f"affine_set<(d) : {'(' * 10**5}"), "at most 256 parentheses"),
    "affine": (holding(f"affine_map<(d) -> ({'d + ' * 10**5}d)>"), "at most 256 terms"),
}


@pytest.mark.parametrize("what", TOO_MUCH)
def test_too_much_is_refused_by_every_reader(what):
    text, message = TOO_MUCH[what]
    for read in READERS.values():
        status, output, errors = read("-", stdin=text.encode())
        assert (status, output) == (1, "")
        assert message in errors
        assert len(errors) < 1000


def test_too_large_a_file(tmp_path):
    with (path := tmp_path / "large.mlir").open("wb") as file:
        file.truncate(limits.MAX_SOURCE_BYTES + 1)
    assert "larger than the limit of 256 MiB" in READERS["opt"](path).errors


def test_too_deep_a_module_that_was_built():
    module = ModuleOp([])
    for _ in range(5000):
        module = ModuleOp([module])
    with pytest.raises(xgpu.Error, match="limit of 256"):
        xgpu.compile(module, "sm_90")


@pytest.mark.parametrize(
    "body",
    [
        """%0 = vector.transfer_read %m[%i, %i], %x : memref<?x?xf32>, vector<1024x1024xf32>
        vector.transfer_write %0, %m[%i, %i] : vector<1024x1024xf32>, memref<?x?xf32>""",
        """%0 = vector.load %m[%i, %i] : memref<?x?xf32>, vector<1000000xf32>
        %1, %valid = gpu.shuffle xor %0, %n, %n : vector<1000000xf32>
        vector.store %1, %m[%i, %i] : memref<?x?xf32>, vector<1000000xf32>""",
    ],
    ids=["transfer", "shuffle"],
)
def test_too_much_unrolling(body, monkeypatch):
    monkeypatch.setattr("xgpu.transforms.conversion.driver.MAX_OPS_FROM_ONE", 2000)
    text = kernel(body, "%m: memref<?x?xf32>, %i: index, %x: f32, %n: i32")
    with pytest.raises(
        xgpu.Error, match=r"<string>:[45]:\d+: error: lowering this takes more than"
    ):
        xgpu.compile(text, "sm_90")


def test_the_ops_of_a_function_count_one_by_one(monkeypatch):
    monkeypatch.setattr("xgpu.transforms.conversion.driver.MAX_OPS_FROM_ONE", 50)
    text = kernel("gpu.barrier\n" * 100)
    assert xgpu.compile(text, "sm_90", optimize=False).llvm_ir.count("call void") == 100


HUGE = "!llvm.array<9999999999 x f32>"


@pytest.mark.parametrize(
    "text",
    [
        f"llvm.mlir.global @g(dense<1.0> : tensor<1xf32>) : {HUGE}",
        "llvm.mlir.global @g(dense<1> : tensor<1xi8>) : !llvm.array<99999 x array<99999 x i8>>",
        f"""llvm.mlir.global @g() : {HUGE} {{
          %0 = llvm.mlir.zero : {HUGE}
          %1 = llvm.mlir.constant(1.0 : f32) : f32
          %2 = llvm.insertvalue %1, %0[3] : {HUGE}
          llvm.return %2 : {HUGE}
        }}""",
    ],
    ids=["splat", "nested", "insertion"],
)
def test_too_large_a_global(text):
    assert "at most 16777216 elements" in READERS["translate"]("-", stdin=text.encode()).errors


@pytest.mark.parametrize(
    ("type", "value"), [("5000x5000xf32", "0.0"), ("99999999999x0xf32", "")], ids=["zero", "empty"]
)
def test_a_large_global_of_zeros(type, value):
    text = kernel("", before=f"memref.global @g : memref<{type}> = dense<{value}>")
    assert "zeroinitializer" in xgpu.compile(text, "sm_90").llvm_ir


def test_the_widest_integers():
    type = f"i{limits.MAX_INTEGER_WIDTH}"
    body = f"""%one = arith.constant 1 : {type}
      %far = arith.constant 100000 : {type}
      %0 = arith.shli %one, %far : {type}
      llvm.store %0, %p : {type}, !llvm.ptr"""
    folded = command("xgpu-opt", "--canonicalize", stdin=kernel(body, "%p: !llvm.ptr").encode())
    (digits,) = re.findall(rf"store {type} (\d+)", xgpu.compile(folded.output, "sm_90").llvm_ir)
    assert Decimal(digits) == 2**100000


def test_the_deepest_regions_get_through_every_stage():
    printing = 'gpu.printf "answer %d\\n", %answer : i32'
    guarded = nested("scf.if %first {\n", "}\n", DEEP, printing)
    text = PROGRAM.replace(printing, f"%first = arith.cmpi eq, %tx, %bx : index\n{guarded}")
    assert READERS["run"]("-", "--no-optimize", stdin=text.encode()).output == "answer 42\n"
    module = xgpu.parse(to_text(xgpu.parse(text), generic=True))
    cleaned = xgpu.Pipeline.of("cse,canonicalize,gpu-eliminate-barriers").run(module)
    assert "vprintf" in (program := xgpu.compile(cleaned, "sm_90")).assembly
    assert "main" in program.host_functions
    assert "printf" in cleaned._repr_html_()
    assert xgpu.Pipeline.of("cse").trace(cleaned)["cse"].after == to_text(cleaned)
    assert "vprintf" in source_view(cleaned, "sm_90")._repr_html_()


def test_the_deepest_attributes_get_through_every_stage():
    type = "!llvm." + nested("struct<(", ")>", DEEP, "i32")
    terms = "d" + " floordiv 2 + d mod 3" * ((MAX_TERMS - 1) // 3)
    name = nested('"name"(', ")", DEEP, '"file":1:2')
    body = f"""%0 = llvm.mlir.zero : {type}
      llvm.store %0, %p {{test.value = {nested("[", "]", DEEP)}}} : {type}, !llvm.ptr loc({name})
      %1 = affine.apply affine_map<(d) -> ({terms})>(%i)
      memref.store %1, %m[] : memref<index>"""
    module = xgpu.parse(kernel(body, "%p: !llvm.ptr, %i: index, %m: memref<index>"))
    again = xgpu.parse(to_text(module, locations=True))
    cleaned = xgpu.Pipeline.of("cse,canonicalize").run(again)
    assert "global_store" in xgpu.compile(cleaned, "gfx942", line_tables=True).assembly


def test_the_manual_states_every_limit():
    page = (Path(__file__).parents[3] / "docs" / "limits.md").read_text()
    stated = {name: value for name, value in vars(limits).items() if name.startswith("MAX_")}
    for name, value in stated.items():
        assert f"{value:,}" in page or f"{value >> 20:,} MiB" in page, name
