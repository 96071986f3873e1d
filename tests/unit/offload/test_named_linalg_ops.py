"""Holds the loops and the body of each named linalg op against MLIR 22's."""

import shutil
import subprocess

import numpy as np
import pytest
from xdsl.dialects import func
from xdsl.dialects import linalg as stock
from xdsl.dialects.builtin import (
    DenseIntOrFPElementsAttr,
    MemRefType,
    ModuleOp,
    TensorType,
    f32,
    i64,
)
from xdsl.ir import Block, Region

import xgpu
from xgpu.dialects.core import linalg
from xgpu.syntax.printer import to_text

MLIR_OPT = shutil.which("mlir-opt-22")
NAMED = [op for op in linalg.DIALECT.operations if issubclass(op, linalg.NamedOp)]


def case(kind, inputs, output):
    """A use of a named op on memrefs of dynamic sizes, unless it has none with these types."""
    name, prefix = kind.name.removeprefix("linalg."), ""
    if name in ("contract", "elementwise") or ("unsigned" in name and output == "f32"):
        return None
    if kind.FORM:
        ranks = [len(letters) or None for letters in kind.FORM.split(",")]
        elements = [inputs] * (len(ranks) - 1) + [output]
        if (axes := sum(map(str.isupper, kind.LOOPS))) and name.count("_") > 1:
            strides, dilations = (list(range(first, first + axes)) for first in (2, 5))
            prefix = f"{{strides = dense<{strides}> : tensor<{axes}xi64>, "
            prefix += f"dilations = dense<{dilations}> : tensor<{axes}xi64>}}"
        ranks[-1] = ranks[-1] or 0
    elif name in ("copy", "fill"):
        ranks, elements = (
            [2 if name == "copy" else None, 2],
            [inputs if name == "copy" else output, output],
        )
    else:
        arity, is_float = linalg.ElementwiseKind(kind.FUNCTION).arity, output == "f32"
        if (arity == 1 or name == "powf") and not is_float:
            return None
        ranks, elements = [2] * (arity + 1), ["i1"] * (arity == 3) + [output] * min(arity + 1, 3)
    types = [
        t if r is None else f"memref<{'?x' * r}{t}>" for r, t in zip(ranks, elements, strict=True)
    ]
    names = [f"%a{number}" for number in range(len(types))]
    signature = ", ".join(map("{}: {}".format, names, types))
    return f"""func.func @{name}_{inputs}_{output}({signature}) {{
      {kind.name} {prefix} ins({", ".join(names[:-1])} : {", ".join(types[:-1])})
          outs({names[-1]} : {types[-1]})
      return
    }}\n"""


def loops_of(module):
    ops = [op for op in module.walk() if isinstance(op, linalg.LinalgStructuredOperation)]
    return {
        op.parent_op().sym_name.data: (
            str(op.get_indexing_maps()),
            str(op.get_iterator_types()),
            [
                (each.name, [(type(v).__name__, v.index, v.type) for v in each.operands])
                for each in op.body.ops
                if each.operands
            ],
        )
        for op in ops
    }


@pytest.mark.skipif(MLIR_OPT is None, reason="mlir-opt-22 is not installed")
def test_each_named_op_is_the_generic_that_mlir_makes_of_it():
    pairs = ("f16", "f32"), ("i8", "i32"), ("i8", "f32")
    module = xgpu.parse("".join(filter(None, (case(op, *pair) for op in NAMED for pair in pairs))))
    for is_generic in False, True:
        command = [MLIR_OPT, "--linalg-generalize-named-ops"]
        text = to_text(module, generic=is_generic)
        done = subprocess.run(command, input=text, capture_output=True, text=True)
        assert done.stderr == ""
        ours, theirs = loops_of(module), loops_of(xgpu.parse(done.stdout))
        assert len(ours) > 200
        assert [name for name in ours if ours[name] != theirs[name]] == []


def test_a_wrong_number_of_operands_is_a_located_error():
    with pytest.raises(xgpu.Error, match=r":2:\d+: error: 'linalg\.add' op needs 2 ins and 1 out"):
        xgpu.parse(case(linalg.ExpOp, "f32", "f32").replace("linalg.exp", "linalg.add"))


def test_each_op_of_xdsl_has_a_subclass_here():
    own = {op.name: op for op in linalg.DIALECT.operations}
    assert all(issubclass(own[op.name], op) for op in stock.Linalg.operations)


def test_a_pooling_that_xdsl_has_built_does_not_read_its_window():
    shapes = [1, 1, 2, 2], [2, 2], [1, 1, 1, 1]
    body = Block(arg_types=[MemRefType(f32, shape) for shape in shapes])
    ones = DenseIntOrFPElementsAttr.from_list(TensorType(i64, [2]), [1, 1])
    pooling = stock.ops.PoolingNchwMaxOp(body.args[:2], body.args[2:], strides=ones, dilations=ones)
    body.add_ops([pooling, func.ReturnOp()])
    module = ModuleOp([func.FuncOp("f", (body.arg_types, ()), Region(body))])
    image, out = np.float32([[[[1, 4], [3, 2]]]]), np.zeros(shapes[2], np.float32)
    xgpu.compile(module, "sm_90", offload=True).run("f", image, np.full((2, 2), 9, np.float32), out)
    assert out.item() == 4
