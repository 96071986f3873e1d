// RUN: xgpu-opt %s --gpu-module-to-binary=format=llvm | FileCheck %s --check-prefix=BITCODE
// RUN: xgpu-opt %s --gpu-module-to-binary='format=isa section=.gpu' | FileCheck %s

module attributes {gpu.container_module} {
  // BITCODE: gpu.binary @both {{ *}}[#gpu.object<#nvvm.target, offload = "BC\C0\DE{{.*}}#rocdl.target<chip = "gfx942">, offload = "BC\C0\DE
  // CHECK: gpu.binary @both {{ *}}[#gpu.object<#nvvm.target, properties = {{.*}}O = 2 : i32, section = ".gpu"}, assembly = "{{.*}}.target sm_50
  // CHECK-SAME: #rocdl.target<chip = "gfx942">, {{.*}}assembly = "{{.*}}amdhsa--gfx942
  gpu.module @both [#nvvm.target, #rocdl.target<chip = "gfx942">] {
    llvm.func @nothing() {
      llvm.return
    }
  }
  // CHECK: gpu.binary @chosen <#gpu.select_object<0 : i64>> {{.*}}.version 8.3\0A.target sm_90{{.*}}.entry fill
  gpu.module @chosen <#gpu.select_object<0>> [#nvvm.target<chip = "sm_90", features = "+ptx83">] {
    llvm.func @fill() attributes {gpu.kernel, nvvm.kernel} {
      llvm.return
    }
  }
}
