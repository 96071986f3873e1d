// RUN: xgpu-opt %s --gpu-map-parallel-loops --convert-parallel-loops-to-gpu --split-input-file --verify-diagnostics
// MLIR leaves these silently, or makes invalid IR of them.
// UNSUPPORTED: mlir-oracle

func.func @f(%n: index) {
  scf.parallel (%i) = (%n) to (%n) step (%n) {
    // expected-error @below {{two dimensions are mapped to block_x}}
    scf.parallel (%j) = (%n) to (%n) step (%n) {
    } {mapping = [#gpu.loop_dim_map<processor = block_x, map = (d0) -> (d0), bound = (d0) -> (d0)>]}
  } {mapping = [#gpu.loop_dim_map<processor = block_x, map = (d0) -> (d0), bound = (d0) -> (d0)>]}
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{for each dimension}}
  scf.parallel (%i) = (%n) to (%n) step (%n) {
  } {mapping = []}
  return
}

// -----

func.func @f(%n: index) {
  scf.parallel (%i) = (%n) to (%n) step (%n) {
    // expected-warning @below {{a lower bound or a step}}
    scf.parallel (%j) = (%i) to (%n) step (%n) {
    }
  }
  return
}

// -----

func.func @f(%n: index) {
  scf.parallel (%i) = (%n) to (%n) step (%n) {
    scf.parallel (%j) = (%n) to (%n) step (%n) {
    }
    // expected-warning @below {{only one loop}}
    scf.parallel (%j) = (%n) to (%n) step (%n) {
    }
  }
  return
}

// -----

func.func @f(%n: index, %m: memref<index>) {
  scf.parallel (%i) = (%n) to (%n) step (%n) {
    // expected-warning @below {{every thread}}
    memref.store %i, %m[] : memref<index>
    scf.parallel (%j) = (%n) to (%n) step (%n) {
    }
  }
  return
}

// -----

func.func @f(%n: index, %x: f32) {
  // expected-warning @below {{blocks cannot reduce}}
  %0 = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
    scf.reduce(%x : f32) {
    ^bb0(%a: f32, %b: f32):
      scf.reduce.return %a : f32
    }
  }
  return
}

// -----

func.func @f(%n: index, %x: f32) {
  // expected-warning@+1 {{this nest of loops stays on the host: blocks cannot reduce to one value}}
  %0 = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
    scf.reduce(%x : f32) {
    ^bb0(%a: f32, %b: f32):
      scf.reduce.return %a : f32
    }
  }
  return
}

// -----

func.func @f(%n: index) {
  scf.parallel (%j) = (%n) to (%n) step (%n) {
    // expected-warning@+1 {{this nest of loops stays on the host: threads cannot reduce values of type index}}
    %0 = scf.parallel (%i) = (%n) to (%n) step (%n) init (%n) -> index {
      scf.reduce(%i : index) {
      ^bb0(%a: index, %b: index):
        scf.reduce.return %a : index
      }
    }
  }
  return
}

// -----

func.func @f(%n: index, %x: f32) {
  scf.parallel (%j) = (%n) to (%n) step (%n) {
    %0 = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
      // expected-warning@+1 {{this nest of loops stays on the host: a reduction uses a value from outside its region}}
      scf.reduce(%x : f32) {
      ^bb0(%a: f32, %b: f32):
        scf.reduce.return %x : f32
      }
    }
  }
  return
}
