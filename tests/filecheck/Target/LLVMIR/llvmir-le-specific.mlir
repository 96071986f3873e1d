// RUN: xgpu-translate --mlir-to-llvmir %s | FileCheck %s

// CHECK: @weights = internal constant [3 x i16] [i16 1, i16 -1, i16 256]
llvm.mlir.global internal constant @weights(dense_resource<blob> : tensor<3xi16>) : !llvm.array<3 x i16>

{-#
  dialect_resources: { builtin: { blob: "0x020000000100FFFF0001" } }
#-}
