// RUN: XGPU_ROUNDTRIP

// CHECK: #dlti.dl_spec<index = 32 : i64, "dlti.endianness" = "big", f64 = dense<[32, 64]> : vector<2xi64>
// CHECK-SAME: #dlti.function_pointer_alignment<32, function_dependent = true>>
module attributes {dlti.dl_spec = #dlti.dl_spec<
  index = 32, #dlti.dl_entry<"dlti.endianness", "big">, f64 = dense<[32, 64]> : vector<2xi64>,
  "dlti.function_pointer_alignment" = #dlti.function_pointer_alignment<32, function_dependent = true>>} {}

// -----

// CHECK: dlti.map = #dlti.map<"banks" = 32 : i32, i8 = #dlti.map<"fast" = true>>
// CHECK-SAME: #dlti.target_system_spec<"gpu" = #dlti.target_device_spec<"lanes" = 64 : i64>>
// CHECK-SAME: #dlti.dl_entry<"key", i8>
module attributes {
  dlti.map = #dlti.map<"banks" = 32 : i32, i8 = #dlti.map<"fast" = true>>,
  dlti.target_system_spec = #dlti.target_system_spec<"gpu" = #dlti.target_device_spec<"lanes" = 64>>,
  user.entry = #dlti.dl_entry<"key", i8>} {}
