// UNSUPPORTED: mlir-oracle
// MLIR has no such pass.
// RUN: xgpu-opt %s --gpu-set-fastmath | FileCheck %s
// RUN: xgpu-opt %s --gpu-set-fastmath=flags=contract | FileCheck %s --check-prefix=CONTRACT

gpu.module @device {
  // CHECK:    arith.mulf {{.*}} fastmath<reassoc,nnan,nsz,arcp,contract,afn>
  // CHECK:    math.exp {{.*}} fastmath<reassoc,nsz,arcp,contract,afn>
  // CONTRACT: math.exp {{.*}} fastmath<contract>
  func.func @device(%x: f32) -> f32 {
    %square = arith.mulf %x, %x fastmath<nnan> : f32
    %y = math.exp %square : f32
    return %y : f32
  }
}

// CHECK: arith.addf %arg0, %arg0 : f32
func.func @host(%x: f32) -> f32 {
  %y = arith.addf %x, %x : f32
  return %y : f32
}
