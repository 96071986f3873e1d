// RUN: xgpu-opt %s --split-input-file --verify-diagnostics
// UNSUPPORTED: mlir-oracle
// MLIR 22 accepts all of these, and LLVM then ignores them, changes them or aborts.

// expected-error @+1 {{needs a string of numbers, "min,max", for 'rocdl.flat_work_group_size'}}
llvm.func @work() attributes {rocdl.flat_work_group_size = "lots"}

// -----
// expected-error @+1 {{needs a string of numbers}}
llvm.func @work() attributes {rocdl.flat_work_group_size = 64}

// -----
// expected-error @+1 {{no less than the minimum}}
llvm.func @work() attributes {rocdl.flat_work_group_size = "128,64"}

// -----
// expected-error @+1 {{asks for 1 to 2048 threads in 'rocdl.flat_work_group_size', but the hardware allows 1 to 1024}}
llvm.func @work() attributes {rocdl.flat_work_group_size = "1,2048"}

// -----
// expected-error @+1 {{needs an integer for 'rocdl.max_flat_work_group_size'}}
llvm.func @work() attributes {rocdl.max_flat_work_group_size = "64"}

// -----
// expected-error @+1 {{needs a size of at least 1}}
llvm.func @work() attributes {rocdl.max_flat_work_group_size = 0 : index}

// -----
// expected-error @+1 {{but 'rocdl.max_flat_work_group_size' allows 1 to 64 threads}}
llvm.func @work() attributes {rocdl.max_flat_work_group_size = 64 : index, rocdl.flat_work_group_size = "1,128"}

// -----
// expected-error @+1 {{asks for 512 threads in 'rocdl.reqd_work_group_size', but 'rocdl.max_flat_work_group_size' allows}}
llvm.func @work() attributes {rocdl.reqd_work_group_size = array<i32: 512, 1, 1>, rocdl.max_flat_work_group_size = 64 : index}

// -----
// expected-error @+1 {{but 'rocdl.flat_work_group_size' allows 64 threads}}
llvm.func @work() attributes {rocdl.reqd_work_group_size = array<i32: 8, 1, 1>, rocdl.flat_work_group_size = "64,64"}

// -----
// expected-error @+1 {{needs array<i32: x, y, z> for 'rocdl.reqd_work_group_size'}}
llvm.func @work() attributes {rocdl.reqd_work_group_size = array<i32: 8, 8>}

// -----
// expected-error @+1 {{asks for 4294967296 threads}}
llvm.func @work() attributes {rocdl.reqd_work_group_size = array<i32: 65536, 65536, 1>}

// -----
// expected-error @+1 {{that is not its own array<i32: 4, 2, 1>}}
llvm.func @work() attributes {rocdl.reqd_work_group_size = array<i32: 8, 1, 1>, reqd_work_group_size = array<i32: 4, 2, 1>}

// -----
// expected-error @+1 {{needs sizes of at least 1 for 'rocdl.max_num_workgroups'}}
llvm.func @work() attributes {rocdl.max_num_workgroups = array<i32: 4, -7, 1>}

// -----
// expected-error @+1 {{needs an integer for 'rocdl.num_work_groups'}}
llvm.func @work() attributes {rocdl.num_work_groups = "many"}

// -----
// expected-error @+1 {{needs a count of at least 0}}
llvm.func @work() attributes {rocdl.num_work_groups = -1}

// -----
// expected-error @+1 {{needs a string of numbers, "N", for 'amdgpu-num-work-groups'}}
llvm.func @work() attributes {rocdl.kernel, passthrough = [["amdgpu-num-work-groups", "many"]]}

// -----
// expected-error @+1 {{needs sizes of at least 1}}
llvm.func @work() attributes {rocdl.kernel, passthrough = [["amdgpu-max-num-workgroups", "0,1,1"]]}

// -----
// expected-error @+1 {{needs no value for 'rocdl.kernel'}}
llvm.func @work() attributes {rocdl.kernel = false}

// -----
// expected-error @+1 {{cannot have 'rocdl.max_flat_work_group_size', which belongs on a function}}
module attributes {rocdl.max_flat_work_group_size = 64 : index} {}

// -----
// expected-error @+1 {{has the empty range [0, 0)}}
%0 = rocdl.workitem.id.x range <i32, 0, 0> : i32

// -----
// expected-error @+1 {{has the empty range [8, 4)}}
%0 = rocdl.workitem.id.x {range = array<i32: 8, 4>} : i32

// -----
// expected-error @+1 {{has two ranges}}
%0 = rocdl.workitem.id.x range <i32, 0, 4> {range = array<i32: 0, 8>} : i32

// -----
// expected-error @+1 {{needs the matrices A and B}}
%0 = rocdl.mfma.scale.f32.16x16x128.f8f6f4 : () -> vector<4xf32>

// -----
// expected-error @+1 {{the optimization level must be 0 to 3}}
module attributes {test.target = #rocdl.target<O = 4>} {}

// -----
// expected-error @+1 {{the triple and the chip cannot be empty}}
module attributes {test.target = #rocdl.target<chip = "">} {}

// -----
// expected-error @+1 {{the ABI version must be}}
module attributes {test.target = #rocdl.target<abi = "300">} {}
