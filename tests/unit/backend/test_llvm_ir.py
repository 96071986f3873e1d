import pytest
from xdsl.dialects.builtin import ModuleOp, VectorType, f32, f64, i1, i8, i32, i64
from xdsl.ir import Block, Region

from xgpu.backend import toolchain
from xgpu.backend.codegen import MachineCode
from xgpu.backend.llvm_ir import to_llvm_ir
from xgpu.dialects import llvm, make_context
from xgpu.support.errors import Error
from xgpu.syntax.parser import parse
from xgpu.syntax.source import Source
from xgpu.targets import find_chip

POINTER, FLOATS, MASK = llvm.PointerType(), VectorType(f32, [4]), VectorType(i1, [4])


def read(text):
    return parse(Source(text, "in.mlir"), make_context())


def test_constructors_give_calls_that_llvm_accepts():
    block = Block(arg_types=[f32, i32, POINTER, FLOATS, MASK, i8, i1])
    x, n, p, v, m, byte, flag = block.args
    shape = {"rows": 2, "columns": 2}
    ops = [
        llvm.SqrtOp(x, fastmath=llvm.FastmathAttr(["afn"])),
        *(llvm.PowOp(x, x), llvm.FMAOp(v, v, v), llvm.PowIOp(x, n), llvm.LroundOp(x, i64)),
        *(llvm.FractionExpOp(v), llvm.SincosOp(x), llvm.IsFPClassOp(v, bit=3)),
        *(llvm.CtPopOp(n), llvm.SMaxOp(n, n), llvm.FshlOp(n, n, n), llvm.AbsOp(n)),
        *(llvm.CountLeadingZerosOp(n), llvm.SCmpOp(n, n, i8), llvm.UAddWithOverflowOp(n, n)),
        *(llvm.MemcpyOp(p, p, n), llvm.MemcpyInlineOp(p, p, len=4), llvm.MemsetOp(p, byte, n)),
        *(llvm.MemsetInlineOp(p, byte, len=4), llvm.PrefetchOp(p, rw=0, hint=3, cache=1)),
        *(llvm.StackSaveOp(), llvm.StackRestoreOp(p), llvm.InvariantStartOp(p, size=4)),
        *(llvm.InvariantEndOp(p, p, size=4), llvm.LaunderInvariantGroupOp(p), llvm.TrapOp()),
        *(llvm.AssumeOp(flag), llvm.AssumeOp(flag, bundles={}), llvm.ExpectOp(n, n)),
        *(llvm.ExpectWithProbabilityOp(n, n, prob=0.5), llvm.UBSanTrapOp(failure_kind=1)),
        *(llvm.VectorReduceFMaxOp(v), llvm.VectorReduceFAddOp(x, v), llvm.VectorReduceOrOp(m)),
        *(llvm.VectorInsertOp(v, v, pos=0), llvm.VectorExtractOp(v, FLOATS, pos=0)),
        llvm.MaskedLoadOp(p, m, None, FLOATS, alignment=4, nontemporal=True),
        *(llvm.MaskedStoreOp(v, p, m, alignment=4), llvm.MaskedExpandLoadOp(p, m, v, alignment=4)),
        *(llvm.MaskedCompressStoreOp(v, p, m), llvm.GetActiveLaneMaskOp(n, n, MASK)),
        llvm.MatrixColumnMajorLoadOp(p, n, FLOATS, **shape),
        *(llvm.MatrixColumnMajorStoreOp(v, p, n, **shape), llvm.MatrixTransposeOp(v, **shape)),
        llvm.ConstrainedSIToFPOp(n, f32, rounding=llvm.RoundingMode.UPWARD),
        *(
            llvm.ConstrainedFPExtOp(x, f64),
            llvm.VPFAddOp(v, v, m, n),
            llvm.VPLoadOp(p, m, n, FLOATS),
        ),
        *(llvm.VPReduceFAddOp(x, v, m, n), llvm.VPSelectOp(m, v, v, n), llvm.CoroSizeOp(i64)),
    ]
    block.add_ops([*ops, llvm.ReturnOp()])
    module = ModuleOp([llvm.FuncOp("f", llvm.FunctionType(block.arg_types), Region(block))])
    module.verify()
    text = to_llvm_ir(module)
    assert text.count("call ") == len(ops)
    assert "@f(" in MachineCode(text, find_chip("sm_90")).optimized_llvm_ir


def test_names_and_strings_stay_text():
    name = r"a\22 !0 \5C\0A) {"
    module = read(f"""
        llvm.mlir.global external constant @"g{name}"("{name}\\000\\00") {{section = "{name}"}}
        llvm.func @"f{name}"(%s: !llvm.struct<"{name}", (i8)>)
            attributes {{passthrough = ["{name}"]}} {{
          llvm.return loc("{name}":1:1)
        }}""")
    text = MachineCode(to_llvm_ir(module, line_tables=True), find_chip("sm_90")).optimized_llvm_ir
    spelt = name.replace(r"\5C", "\\\\")
    path = spelt.replace(r"\0A", "?")  # a line break would end a comment in PTX
    for piece in (f'@"g{spelt}"', f'@"f{spelt}"', f'c"{spelt}\\000\\00"', f'filename: "{path}"'):
        assert piece in text


def test_a_name_that_llvm_cannot_hold_is_a_located_error():
    with pytest.raises(Error, match=r"in\.mlir:1:1: error: LLVM IR cannot have the name"):
        to_llvm_ir(read(r'llvm.func @"a\00b"()'))


def test_the_arguments_override_the_modules_target():
    module = read("""module attributes {llvm.data_layout = "e", llvm.target_triple = "nvptx64"} {
      llvm.func @f(%p: !llvm.ptr) { %0 = llvm.load %p : !llvm.ptr -> i64  llvm.return } }""")
    text = to_llvm_ir(module, triple="x86_64", data_layout="e-i64:64")
    assert 'datalayout = "e-i64:64"\ntarget triple = "x86_64"' in text
    assert "load i64, ptr %0, align 8" in text


@pytest.mark.parametrize(
    ("chip", "attribute", "tool"),
    [("sm_90", "nvvm.kernel", toolchain.PTXAS), ("gfx942", "rocdl.kernel", toolchain.LLD)],
)
def test_line_tables_survive_to_the_binary(chip, attribute, tool):
    module = read(f"""gpu.module @m {{ llvm.func @k(%p: !llvm.ptr<1>, %x: i32)
        attributes {{{attribute}}} {{
      llvm.store %x, %p : i32, !llvm.ptr<1>
      llvm.return }} }}""")
    code = MachineCode(to_llvm_ir(module, line_tables=True), find_chip(chip))
    assert any(
        line.split()[2:4] == ["3", "7"] for line in code.assembly.splitlines() if ".loc" in line
    )
    if tool.find() is None:
        pytest.skip(f"needs {tool.name}")
    assert b".debug_line" in code.binary
