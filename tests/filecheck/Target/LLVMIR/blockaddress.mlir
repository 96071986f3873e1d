// RUN: xgpu-translate --mlir-to-llvmir %s | FileCheck %s

// CHECK: @resume = private global ptr blockaddress(@jump, %[[LABEL:[a-z0-9]+]])
llvm.mlir.global private @resume() : !llvm.ptr {
  %0 = llvm.blockaddress <function = @jump, tag = <id = 4>> : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}

// CHECK: define i32 @jump(i32 %0)
llvm.func @jump(%x: i32) -> i32 {
  %to = llvm.blockaddress <function = @jump, tag = <id = 5>> : !llvm.ptr
  // CHECK-NEXT: indirectbr ptr blockaddress(@jump, %[[LABEL]]), [label %[[LABEL]]]
  llvm.indirectbr %to : !llvm.ptr, [^there(%x : i32)]
// CHECK: [[LABEL]]:
// CHECK-NEXT: phi i32 [ %0, %1 ]
^there(%y: i32):
  llvm.blocktag <id = 4>
  llvm.blocktag <id = 5>
  llvm.return %y : i32
}
