// RUN: xgpu-opt %s --cse | FileCheck %s

// CHECK-LABEL: @registers(
func.func @registers() -> (i32, i32, i32, i32, i64, i64) {
  // CHECK-NEXT: %[[ID:.*]] = nvvm.read.ptx.sreg.ctaid.y
  %0 = nvvm.read.ptx.sreg.ctaid.y : i32
  %1 = nvvm.read.ptx.sreg.ctaid.y : i32
  // These change while a thread runs.
  // CHECK-NEXT: %[[EARLY:.*]] = nvvm.read.ptx.sreg.clock
  // CHECK-NEXT: %[[LATE:.*]] = nvvm.read.ptx.sreg.clock
  %2 = nvvm.read.ptx.sreg.clock : i32
  %3 = nvvm.read.ptx.sreg.clock : i32
  // CHECK-NEXT: nvvm.read.ptx.sreg.globaltimer
  // CHECK-NEXT: nvvm.read.ptx.sreg.globaltimer
  %4 = nvvm.read.ptx.sreg.globaltimer : i64
  %5 = nvvm.read.ptx.sreg.globaltimer : i64
  // CHECK-NEXT: return %[[ID]], %[[ID]], %[[EARLY]], %[[LATE]]
  return %0, %1, %2, %3, %4, %5 : i32, i32, i32, i32, i64, i64
}
