// RUN: xgpu-opt %s --split-input-file --verify-diagnostics

gpu.module @m [#nvvm.target<chip = "sm_100">] {
  llvm.func @f() {
    nvvm.cluster.wait
    llvm.return
  }
}

// -----

gpu.module @m [#nvvm.target<chip = "sm_90a">] {
  llvm.func @f() {
    nvvm.wgmma.fence.aligned
    llvm.return
  }
}

// -----

gpu.module @m [#nvvm.target<chip = "sm_80", verifyTarget = false>] {
  llvm.func @f() {
    nvvm.cluster.wait
    llvm.return
  }
}

// -----

gpu.module @m [#nvvm.target<chip = "sm_89">] {
  llvm.func @f() {
    // expected-error @below {{is not supported on sm_89}}
    nvvm.cluster.wait
    llvm.return
  }
}

// -----

gpu.module @m [#nvvm.target<chip = "sm_90">] {
  llvm.func @f() {
    // expected-error @below {{is not supported on sm_90}}
    nvvm.wgmma.fence.aligned
    llvm.return
  }
}

// -----

gpu.module @m [#nvvm.target<chip = "sm_100a">] {
  llvm.func @f() {
    // expected-error @below {{is not supported on sm_100a}}
    nvvm.wgmma.fence.aligned
    llvm.return
  }
}

// -----

gpu.module @m [#nvvm.target<chip = "sm_100">] {
  llvm.func @f() {
    // expected-error @below {{is not supported on sm_100}}
    nvvm.tcgen05.wait <load>
    llvm.return
  }
}

// -----

gpu.module @m [#nvvm.target<chip = "sm_120a">] {
  llvm.func @f() {
    // expected-error @below {{is not supported on sm_120a}}
    nvvm.tcgen05.wait <load>
    llvm.return
  }
}
