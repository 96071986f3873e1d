// RUN: xgpu-opt %s '--nvvm-attach-target=module=green chip=sm_90 O=3 fast ftz l=a.bc,b.bc ptxas-cmd-options=-v' \
// RUN:   '--rocdl-attach-target=module=^red chip=gfx1100 wave64=false daz correct-sqrt=false abi=500' \
// RUN:   '--nvvm-attach-target=module=plain' '--nvvm-attach-target=module=plain' | FileCheck %s

// CHECK: @green [#nvvm.target<O = 3, chip = "sm_90", flags = {fast, ftz, "ptxas-cmd-options" = ["-v"]}, link = ["a.bc", "b.bc"]>] {
gpu.module @green {}
// CHECK: @red [#rocdl.target, #rocdl.target<chip = "gfx1100", abi = "500", flags = {daz, no_wave64, unsafe_sqrt}>] {
gpu.module @red [#rocdl.target] {}
// CHECK: @infrared {
gpu.module @infrared {}
// CHECK: @plain [#nvvm.target] {
gpu.module @plain {}
