// RUN: xgpu-opt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{has no attribute 'dlti.colour'}}
module attributes {dlti.colour = 1} {}

// -----

// expected-error @+1 {{must be a #dlti.dl_spec}}
module attributes {dlti.dl_spec = 1} {}

// -----

// expected-error @+1 {{occurs twice}}
module attributes {dlti.map = #dlti.map<"a" = 1, "a" = 2>} {}

// -----

// expected-error @+1 {{must be strings}}
module attributes {user.spec = #dlti.target_device_spec<i8 = 1>} {}

// -----

// expected-error @+1 {{needs a #dlti.target_device_spec}}
module attributes {user.spec = #dlti.target_system_spec<"gpu" = 1>} {}

// -----

// expected-error @+1 {{has no entry 'dlti.speed'}}
module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.speed" = 1>} {}

// -----

// expected-error @+1 {{must be "big" or "little"}}
module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "middle">} {}

// -----

// expected-error @+1 {{must be an integer}}
module attributes {dlti.dl_spec = #dlti.dl_spec<index = "wide">} {}

// -----

// expected-error @+1 {{dense list of 1 or 2 i64}}
module attributes {dlti.dl_spec = #dlti.dl_spec<i32 = 32>} {}

// -----

// expected-error @+1 {{less than the required one}}
module attributes {dlti.dl_spec = #dlti.dl_spec<f32 = dense<[64, 32]> : vector<2xi64>>} {}

// -----

// expected-error @+1 {{cannot be set}}
module attributes {dlti.dl_spec = #dlti.dl_spec<vector<2xi8> = 16>} {}

// -----

// expected-error@+1 {{a device's id must be a string}}
module attributes {dlti.target_system_spec = #dlti.target_system_spec<i32 = #dlti.target_device_spec<"size" = 1>>} {}

// -----

// expected-error@+1 {{the layout of structs is set on !llvm.struct<()>}}
module attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.struct<(i8)> = dense<8> : vector<1xi64>>} {}
