// RUN: XGPU_ROUNDTRIP
// RUN: XGPU_GENERIC_ROUNDTRIP

// CHECK-LABEL: func.func private @declared(i32 {llvm.signext}, index) -> (f32 {llvm.noundef})
func.func private @declared(i32 {llvm.signext}, index) -> (f32 {llvm.noundef})

// CHECK-LABEL: func.func @pair(%arg0: i32, %arg1: index) -> (f32, i32) attributes {llvm.linkage = #llvm.linkage<weak>, llvm.readnone} {
// CHECK-NEXT: %[[V0:.+]] = constant @declared : (i32, index) -> f32
// CHECK-NEXT: %[[V1:.+]] = call_indirect %[[V0]](%arg0, %arg1) : (i32, index) -> f32
// CHECK-NEXT: return %[[V1]], %arg0 : f32, i32
func.func @pair(%a: i32, %n: index) -> (f32, i32) attributes {llvm.linkage = #llvm.linkage<weak>, llvm.readnone} {
  %f = constant @declared : (i32, index) -> f32
  %0 = call_indirect %f(%a, %n) : (i32, index) -> f32
  return %0, %a : f32, i32
}

// CHECK-LABEL: @caller(
// CHECK-NEXT: %0:2 = call @pair(%arg0, %arg1) {no_inline} : (i32, index) -> (f32, i32)
// CHECK-NEXT: return %0#1 : i32
func.func @caller(%a: i32, %n: index) -> i32 {
  %0:2 = call @pair(%a, %n) {no_inline} : (i32, index) -> (f32, i32)
  return %0#1 : i32
}

// CHECK-LABEL: func.func private @variadic(!llvm.ptr {llvm.byval = index}) attributes {func.varargs = true}
func.func private @variadic(!llvm.ptr {llvm.byval = index}) attributes {func.varargs = true}

// CHECK-LABEL: @undefined(
// CHECK-NEXT: %0 = ub.poison : vector<2xindex>
// CHECK-NEXT: ub.unreachable
func.func @undefined() {
  %0 = ub.poison : vector<2xindex>
  ub.unreachable
}
