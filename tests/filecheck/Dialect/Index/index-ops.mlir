// RUN: XGPU_ROUNDTRIP
// RUN: XGPU_GENERIC_ROUNDTRIP

// CHECK-LABEL: @binary(
// CHECK-NEXT: %0 = index.add %arg0, %arg1
// CHECK-NEXT: %1 = index.sub %arg0, %arg1
// CHECK-NEXT: %2 = index.mul %arg0, %arg1
// CHECK-NEXT: %3 = index.divs %arg0, %arg1
// CHECK-NEXT: %4 = index.divu %arg0, %arg1
// CHECK-NEXT: %5 = index.rems %arg0, %arg1
// CHECK-NEXT: %6 = index.remu %arg0, %arg1
// CHECK-NEXT: %7 = index.maxs %arg0, %arg1
// CHECK-NEXT: %8 = index.maxu %arg0, %arg1
// CHECK-NEXT: %9 = index.mins %arg0, %arg1
// CHECK-NEXT: %10 = index.minu %arg0, %arg1
// CHECK-NEXT: %11 = index.shl %arg0, %arg1
// CHECK-NEXT: %12 = index.shrs %arg0, %arg1
// CHECK-NEXT: %13 = index.shru %arg0, %arg1
// CHECK-NEXT: %14 = index.and %arg0, %arg1
// CHECK-NEXT: %15 = index.or %arg0, %arg1
// CHECK-NEXT: %16 = index.xor %arg0, %arg1
// CHECK-NEXT: %17 = index.cmp ule(%arg0, %arg1)
func.func @binary(%a: index, %b: index) {
  %0 = index.add %a, %b
  %1 = index.sub %a, %b
  %2 = index.mul %a, %b
  %3 = index.divs %a, %b
  %4 = index.divu %a, %b
  %5 = index.rems %a, %b
  %6 = index.remu %a, %b
  %7 = index.maxs %a, %b
  %8 = index.maxu %a, %b
  %9 = index.mins %a, %b
  %10 = index.minu %a, %b
  %11 = index.shl %a, %b
  %12 = index.shrs %a, %b
  %13 = index.shru %a, %b
  %14 = index.and %a, %b
  %15 = index.or %a, %b
  %16 = index.xor %a, %b
  %17 = index.cmp ule(%a, %b)
  return
}

// CHECK-LABEL: @rounded_divisions(
// CHECK-NEXT: %0 = index.ceildivs %arg0, %arg1
// CHECK-NEXT: %1 = index.ceildivu %arg0, %arg1
// CHECK-NEXT: %2 = index.floordivs %arg0, %arg1
func.func @rounded_divisions(%a: index, %b: index) {
  %0 = index.ceildivs %a, %b
  %1 = index.ceildivu %a, %b
  %2 = index.floordivs %a, %b
  return
}

// CHECK-LABEL: @others(
// CHECK-NEXT: %[[V0:.+]] = index.casts %arg0 : index to i64
// CHECK-NEXT: %[[V1:.+]] = index.castu %arg0 : index to i8
// CHECK-NEXT: %[[V2:.+]] = index.castu %arg1 : i16 to index
// CHECK-NEXT: %[[V3:.+]] = index.constant -5
// CHECK-NEXT: %[[V4:.+]] = index.bool.constant true
// CHECK-NEXT: %[[V5:.+]] = index.sizeof
func.func @others(%a: index, %b: i16) {
  %0 = index.casts %a : index to i64
  %1 = index.castu %a : index to i8
  %2 = index.castu %b : i16 to index
  %3 = index.constant -5
  %4 = index.bool.constant true
  %5 = index.sizeof
  return
}
