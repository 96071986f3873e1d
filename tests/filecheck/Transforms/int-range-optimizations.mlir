// RUN: xgpu-opt %s --int-range-optimizations | FileCheck %s

// CHECK-LABEL: func.func @counter
// CHECK-DAG: %[[TRUE:.*]] = arith.constant true
// CHECK: scf.for %[[I:.*]] = %
// CHECK-NEXT: %[[UNKNOWN:.*]] = arith.cmpi slt, %[[I]], %{{.*}}
// CHECK-NEXT: func.call @use(%[[TRUE]], %[[I]])
// CHECK-NEXT: %[[LOW:.*]] = arith.remsi %[[I]]
// CHECK-NEXT: func.call @use(%[[UNKNOWN]], %[[LOW]])
func.func private @use(i1, index)
func.func @counter() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c7 = arith.constant 7 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %c8 step %c1 {
    %always = arith.cmpi slt, %i, %c8 : index
    %mostly = arith.cmpi slt, %i, %c7 : index
    %same = arith.remui %i, %c8 : index
    func.call @use(%always, %same) : (i1, index) -> ()
    %low = arith.remsi %i, %c7 : index
    func.call @use(%mostly, %low) : (i1, index) -> ()
  }
  return
}

// CHECK-LABEL: func.func @register
// CHECK-DAG: %[[FALSE:.*]] = arith.constant false
// CHECK-DAG: %[[UNKNOWN:.*]] = arith.cmpi sge
// CHECK: return %[[FALSE]], %[[UNKNOWN]]
func.func @register() -> (i1, i1) {
  %limit = arith.constant 16 : i32
  %x = nvvm.read.ptx.sreg.tid.x range <i32, 0, 8> : i32
  %y = nvvm.read.ptx.sreg.tid.y range <i32, 0, 17> : i32
  %0 = arith.cmpi sge, %x, %limit : i32
  %1 = arith.cmpi sge, %y, %limit : i32
  return %0, %1 : i1, i1
}

// CHECK-LABEL: func.func @launch
// CHECK-DAG: %[[TRUE:.*]] = arith.constant true
// CHECK-DAG: %[[ZERO:.*]] = arith.constant 0 : index
// CHECK: func.call @use(%[[TRUE]], %[[ZERO]])
func.func @launch(%n: index) {
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %c1, %gz = %c1)
             threads(%x, %y, %z) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    %inside = arith.cmpi ult, %x, %c64 : index
    func.call @use(%inside, %y) : (i1, index) -> ()
    gpu.terminator
  }
  return
}

// CHECK-LABEL: func.func private @only_called_here
// CHECK-SAME: (%[[X:.*]]: i32)
// CHECK-NEXT: return %[[X]]
func.func private @only_called_here(%x: i32) -> i32 {
  %c8 = arith.constant 8 : i32
  %0 = arith.remui %x, %c8 : i32
  return %0 : i32
}

// CHECK-LABEL: func.func @called_from_anywhere
// CHECK: arith.remui
func.func @called_from_anywhere(%x: i32) -> i32 {
  %c8 = arith.constant 8 : i32
  %0 = arith.remui %x, %c8 : i32
  return %0 : i32
}

// CHECK-LABEL: func.func @branches_and_calls
// CHECK: %[[TRUE:.*]] = arith.constant true
// CHECK: return %[[TRUE]]
func.func @branches_and_calls(%c: i1) -> i1 {
  %c2 = arith.constant 2 : i32
  %c5 = arith.constant 5 : i32
  cf.cond_br %c, ^met(%c2 : i32), ^other
^other:
  %0 = call @called_from_anywhere(%c2) : (i32) -> i32
  cf.br ^met(%c5 : i32)
^met(%x: i32):
  %1 = call @only_called_here(%x) : (i32) -> i32
  %2 = arith.cmpi sle, %1, %c5 : i32
  return %2 : i1
}

// CHECK-LABEL: func.func @loop_of_branches
// CHECK: arith.cmpi
func.func @loop_of_branches() {
  %c0 = arith.constant 0 : i32
  %c9 = arith.constant 9 : i32
  cf.br ^loop(%c0 : i32)
^loop(%i: i32):
  %next = arith.addi %i, %c9 : i32
  %again = arith.cmpi sle, %i, %c9 : i32
  cf.cond_br %again, ^loop(%next : i32), ^end
^end:
  return
}
