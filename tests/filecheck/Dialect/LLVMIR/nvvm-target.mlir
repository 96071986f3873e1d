// RUN: xgpu-opt %s --split-input-file --verify-diagnostics | FileCheck %s

// CHECK: @plain [#nvvm.target]
gpu.module @plain [#nvvm.target] {}
// CHECK: @full [#nvvm.target<O = 3, triple = "nvptx-nvidia-cuda", chip = "sm_90a", features = "+ptx80", flags = {fast}, link = ["a.bc"], verifyTarget = false>]
gpu.module @full [#nvvm.target<chip = "sm_90a", O = 3, triple = "nvptx-nvidia-cuda", features = "+ptx80", flags = {fast}, link = ["a.bc"], verifyTarget = false>] {}
// CHECK: memref<4xf32, #nvvm.memory_space<shared_cluster>>
func.func private @space(memref<4xf32, #nvvm.memory_space<shared_cluster>>)

// -----

// expected-error @below {{the optimisation level is 0 to 3, not 4}}
gpu.module @m [#nvvm.target<O = 4>] {}

// -----

// expected-error @below {{the target's triple is empty}}
gpu.module @m [#nvvm.target<triple = "">] {}

// -----

// expected-error @below {{the target's chip is empty}}
gpu.module @m [#nvvm.target<chip = "">] {}

// -----

// expected-error @below {{'link' must be a list of strings}}
gpu.module @m [#nvvm.target<link = [1]>] {}

// -----

// expected-error @below {{'sm_13', which is not sm_20 or later}}
gpu.module @m [#nvvm.target<chip = "sm_13">] {}
