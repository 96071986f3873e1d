// RUN: xgpu-translate --mlir-to-llvmir %s | FileCheck %s

// CHECK: define void @tuned() #[[TUNED:[0-9]+]]
llvm.func @tuned() attributes {target_cpu = "gfx942", tune_cpu = "gfx950", prefer_vector_width = "256"} {
  llvm.return
}

// The forms of these that a GPU has.
// CHECK: define void @on_device(
llvm.func @on_device(%out: !llvm.ptr, %one: i32) {
  %poison = llvm.mlir.poison : i32
  %undef = llvm.mlir.undef : i32
  %slot = llvm.alloca %one x i32 : (i32) -> !llvm.ptr<5>
  // CHECK: call void @llvm.lifetime.start.p5(
  llvm.intr.lifetime.start %slot : !llvm.ptr<5>
  // CHECK: store i32 poison
  llvm.store %poison, %out : i32, !llvm.ptr
  // CHECK: store i32 undef
  llvm.store %undef, %out : i32, !llvm.ptr
  // CHECK: call void asm sideeffect "", ""()
  llvm.inline_asm has_side_effects "", "" : () -> ()
  // CHECK: call void @llvm.lifetime.end.p5(
  llvm.intr.lifetime.end %slot : !llvm.ptr<5>
  llvm.return
}

// CHECK: attributes #[[TUNED]] = {
// CHECK-DAG: "prefer-vector-width"="256"
// CHECK-DAG: "target-cpu"="gfx942"
// CHECK-DAG: "tune-cpu"="gfx950"
