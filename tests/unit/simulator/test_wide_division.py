import numpy as np

import xgpu

OPERATIONS = ("divui", "remui", "divsi", "remsi")


def test_integers_of_128_bits_are_divided():
    steps = "".join(
        f"""%r{n} = arith.{name} %dividend, %divisor : i128
        %t{n} = arith.trunci %r{n} : i128 to i64
        %i{n} = arith.constant {n} : index
        memref.store %t{n}, %out[%i{n}] : memref<4xi64>
        """
        for n, name in enumerate(OPERATIONS)
    )
    source = f"""gpu.module @device {{
        gpu.func @k(%out: memref<4xi64>, %a: i64, %b: i64) kernel {{
            %wide = arith.extsi %a : i64 to i128
            %divisor = arith.extsi %b : i64 to i128
            %shift = arith.constant 60 : i128
            %dividend = arith.shli %wide, %shift : i128
            {steps}
            gpu.return
        }}
    }}"""
    out, a, b = np.zeros(4, np.int64), -(3**30), 7**15
    xgpu.compile(source, "sm_90", optimize=False).kernels["k"].launch(1, 1, out, a, b, device="sim")
    expected = (*divmod((a << 60) % 2**128, b), *(-each for each in divmod(-a << 60, b)))
    assert out.view(np.uint64).tolist() == [each % 2**64 for each in expected]
