"""xgpu's passes and rules take IR that is made of xDSL's own classes."""

import pytest
from xdsl.builder import ImplicitBuilder
from xdsl.context import Context
from xdsl.dialects import arith, func, gpu, llvm, math, memref
from xdsl.dialects.builtin import MemRefType, ModuleOp, SymbolRefAttr, f32, i64
from xdsl.ir import Block, Region

import xgpu
from xgpu.dialects import gpu as own_gpu
from xgpu.dialects import llvm as own_llvm
from xgpu.syntax.verifier import verify
from xgpu.transforms.cse import CSEPass

X = gpu.DimensionAttr(gpu.DimensionEnum.X)


def stock_kernel():
    inputs = [MemRefType(f32, [4])]
    kernel = gpu.FuncOp("k", (inputs, []), kernel=True, known_block_size=[4, 1, 1])
    with ImplicitBuilder(kernel.body) as (buffer,):
        index = gpu.ThreadIdOp(X)
        value = math.AbsFOp(memref.LoadOp.get(buffer, [index]))
        memref.StoreOp.get(value, buffer, [index])
        gpu.ReturnOp([])
    return ModuleOp([gpu.ModuleOp(SymbolRefAttr("kernels"), Region(Block([kernel])))])


def objects_of(module):
    ops = list(module.walk())
    blocks = [block for op in ops for region in op.regions for block in region.blocks]
    arguments = [each for block in blocks for each in block.args]
    return [*ops, *blocks, *arguments, *(each for op in ops for each in op.results)]


@pytest.mark.parametrize(
    "apply", [xgpu.Pipeline.of("cse").apply, lambda module: CSEPass().apply(Context(), module)]
)
def test_references_stay_valid(apply):
    before = objects_of(module := stock_kernel())
    apply(module)
    assert objects_of(module) == before
    verify(module)
    kernel = before[2]
    assert isinstance(kernel, own_gpu.FuncOp)
    assert kernel.is_kernel


def test_types_are_adopted_wherever_they_are():
    pointer = llvm.LLVMPointerType()
    body = Block(arg_types=[pointer, i64])
    with ImplicitBuilder(body) as (base, offset):
        element = llvm.GEPOp.from_mixed_indices(base, [offset], f32, inbounds=True)
        llvm.StoreOp(llvm.LoadOp(element, f32), base)
        func.ReturnOp(element)
    module = ModuleOp([func.FuncOp("f", ([pointer, i64], [pointer]), Region(body))])
    verify(xgpu.Pipeline.of("cse").apply(module))
    assert isinstance(base.type, own_llvm.PointerType)
    assert "llvm.getelementptr inbounds %arg0[%arg1]" in xgpu.to_text(module)


def test_compile_leaves_the_module_as_it_is():
    before = str(module := stock_kernel())
    assert "ntid 4, 1, 1" in xgpu.compile(module, "sm_90").assembly
    assert str(module) == before


def test_a_rule_matches_and_builds_them():
    rules = xgpu.RuleSet()
    rules.on(math.AbsFOp)(lambda op, rewriter: arith.NegfOp(op.operand))
    rules.on(gpu.ThreadIdOp)(lambda op, rewriter: gpu.BlockIdOp(X))
    pipeline = xgpu.pipeline("sm_90").with_patterns("lower", rules)
    llvm_ir = xgpu.compile(stock_kernel(), "sm_90", pipeline=pipeline).llvm_ir
    assert "fneg" in llvm_ir
    assert "sreg.ctaid.x" in llvm_ir
    assert "sreg.tid.x" not in llvm_ir
