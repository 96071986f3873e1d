// RUN: xgpu-opt %s --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s

// CHECK: func.func private @stamped() loc("{{.*}}locations.mlir":4:1)
func.func private @stamped()
// CHECK: @later() loc("name"("a.py":3:9))
func.func private @later() loc(#defined_later)
// CHECK: @inlined() loc(callsite("b.py":1:2 at fused["c.py":3:4, "d.py":5:6]))
func.func private @inlined() loc(callsite("b.py":1:2 at fused["c.py":3:4, "d.py":5:6]))
// CHECK: @line_only() loc("e.py":20:0)
func.func private @line_only() loc("e.py":20)
#defined_later = loc("name"("a.py":3:9))
