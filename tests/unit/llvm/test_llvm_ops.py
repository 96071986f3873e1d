"""The constructors, folds and effects of the llvm dialect, which text does not reach."""

import pytest
from xdsl.builder import ImplicitBuilder
from xdsl.dialects.builtin import (
    ArrayAttr,
    FusedLoc,
    IntegerAttr,
    ModuleOp,
    UnitAttr,
    VectorType,
    f16,
    f32,
    i8,
    i32,
    i64,
)
from xdsl.ir import Block, Region
from xdsl.traits import is_side_effect_free, is_speculatable
from xdsl.transforms.dead_code_elimination import would_be_trivially_dead

from xgpu.dialects import llvm
from xgpu.support.errors import Error
from xgpu.syntax.printer import to_text
from xgpu.syntax.verifier import verify

POINTER = llvm.PointerType()
PAIR = llvm.StructType([i32, llvm.ArrayType(2, i32)])


def arguments(*types):
    return Block(arg_types=types).args


def test_constructors_build_valid_ops():
    entry, pad, done = Block(arg_types=[POINTER, i32]), Block(), Block(arg_types=[i32])
    text = llvm.GlobalOp.string("text", "é\0", address_space=4)
    printf = llvm.FuncOp("printf", llvm.FunctionType([POINTER], i32, variadic=True))
    with ImplicitBuilder(entry) as (pointer, n):
        llvm.ConstantOp.integer(255, i8)
        llvm.ConstantOp.floating(0.5, VectorType(f16, [2]))
        llvm.AddOp(n, llvm.ConstantOp.integer(1, i32), overflow=llvm.Overflow.NSW)
        llvm.FCmpOp(x := llvm.SIToFPOp(n, f32), x, "olt", fastmath=["nnan"])
        llvm.ExtractValueOp(llvm.InsertValueOp(llvm.PoisonOp(PAIR), n, 0), [1, 1])
        field = llvm.GEPOp(pointer, PAIR, [n, 0], no_wrap=llvm.GEPNoWrap.INBOUNDS)
        order = llvm.AtomicOrdering.ACQUIRE
        llvm.StoreOp(llvm.LoadOp(field, i32, alignment=4, ordering=order), llvm.AllocaOp(n, i32))
        llvm.AtomicCmpXchgOp(field, n, n, order, order, syncscope="agent")
        llvm.CallOp.to(printf, [pointer, llvm.AddressOfOp(text)])
        llvm.BlockAddressOp("main", 1)
        llvm.BlockTagOp(1)
        llvm.InvokeOp(pointer, [], None, (done, [n]), (pad, []))
    with ImplicitBuilder(pad):
        llvm.ResumeOp(llvm.LandingpadOp([], i64, cleanup=True))
    with ImplicitBuilder(done) as (m,):
        llvm.SwitchOp(m, done, [m], [(2**32 - 1, done, [n])])
    attributes = {"convergent": UnitAttr(), "personality": llvm.AddressOfOp("printf").global_name}
    main = llvm.FuncOp(
        "main", llvm.FunctionType([POINTER, i32]), Region([entry, pad, done]), attributes=attributes
    )
    flag = llvm.ModuleFlagAttr(llvm.ModFlagBehavior.MAX, "level", IntegerAttr(2, i32))
    module = ModuleOp(
        [text, printf, main, llvm.GlobalCtorsOp({"main": 5}), llvm.ModuleFlagsOp([flag])]
    )
    verify(module)
    assert main.convergent is not None
    printed = to_text(module)
    for expected in (
        "constant(-1 : i8) : i8",
        "constant(dense<5.000000e-01> : vector<2xf16>)",
        "overflow<nsw>",
        "getelementptr inbounds %arg0[%arg1, 0]",
        "addressof @text : !llvm.ptr<4>",
        "vararg(!llvm.func<i32 (ptr, ...)>)",
        "-1: ^bb2(%arg1 : i32)",
    ):
        assert expected in printed


def test_a_call_between_functions_with_debug_info_needs_a_location():
    body = Region(Block([llvm.CallOp("f"), llvm.ReturnOp()]))
    function = llvm.FuncOp("f", llvm.FunctionType([]), body)
    function.location = FusedLoc(ArrayAttr([]), llvm.DISubprogramAttr.of())
    with pytest.raises(Error, match="needs a location"):
        verify(ModuleOp([function]))


def test_extractvalue_folds_only_to_what_is_still_there():
    pair, row, a, b = arguments(PAIR, PAIR.fields[1], i32, i32)
    filled = llvm.InsertValueOp(llvm.InsertValueOp(pair, a, [1, 0]), b, [1, 1])
    assert llvm.ExtractValueOp(filled, [1, 0]).fold() == (a,)
    assert llvm.ExtractValueOp(filled, 1).fold() is None
    assert llvm.ExtractValueOp(llvm.InsertValueOp(filled, row, 1), [1, 0]).fold() is None


def test_casts_and_addresses_that_change_nothing_fold():
    n, pointer = arguments(i32, POINTER)
    assert llvm.BitcastOp(llvm.BitcastOp(n, f32), i32).fold() == (n,)
    assert llvm.BitcastOp(n, f32).fold() is None
    assert llvm.AddrSpaceCastOp(pointer, POINTER).fold() == (pointer,)
    assert llvm.GEPOp(pointer, i8, [0]).fold() == (pointer,)
    assert llvm.GEPOp(pointer, i8, [n]).fold() is None


def test_effects():
    n, pointer = arguments(i32, POINTER)
    assert is_side_effect_free(llvm.SDivOp(n, n))
    assert not is_speculatable(llvm.SDivOp(n, n))
    assert is_side_effect_free(llvm.InlineAsmOp("", "=r", [], i32))
    assert not is_side_effect_free(llvm.InlineAsmOp("", "=r,~{memory}", [], i32))
    assert would_be_trivially_dead(llvm.LoadOp(pointer, i32))
    assert not would_be_trivially_dead(llvm.LoadOp(pointer, i32, volatile=True))
