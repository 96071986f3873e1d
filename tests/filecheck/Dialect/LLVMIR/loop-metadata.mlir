// RUN: XGPU_ROUNDTRIP
// RUN: XGPU_GENERIC_ROUNDTRIP

// CHECK-DAG: = #llvm.access_group<id = distinct[{{[0-9]+}}]<>>
// CHECK-DAG: = #llvm.access_group<id = distinct[{{[0-9]+}}]<>>
// CHECK-DAG: = #llvm.loop_annotation<disableNonforced = true>
// CHECK-DAG: = #llvm.loop_annotation<mustProgress = false>
// CHECK-DAG: = #llvm.loop_interleave<count = 2 : i32>
// CHECK-DAG: = #llvm.loop_licm<versioningDisable = true>
// CHECK-DAG: = #llvm.loop_peeled<count = 1 : i32>
// CHECK-DAG: = #llvm.loop_pipeline<initiationinterval = 3 : i32>
// CHECK-DAG: = #llvm.loop_unroll_and_jam<disable = false>
// CHECK-DAG: = #llvm.loop_unswitch<partialDisable = true>
// CHECK-DAG: = #llvm.loop_distribute<followupFallback = #loop_annotation{{[0-9]*}}>
// CHECK-DAG: = #llvm.loop_unroll<full = true, followupRemainder = #loop_annotation{{[0-9]*}}>
// CHECK-DAG: = #llvm.loop_vectorize<width = 4 : i32, followupAll = #loop_annotation{{[0-9]*}}>
// CHECK-DAG: = #llvm.loop_annotation<vectorize = #loop_vectorize{{[0-9]*}}, interleave = #loop_interleave{{[0-9]*}}, unroll = #loop_unroll{{[0-9]*}}, unrollAndJam = #loop_unroll_and_jam{{[0-9]*}}, licm = #loop_licm{{[0-9]*}}, distribute = #loop_distribute{{[0-9]*}}, pipeline = #loop_pipeline{{[0-9]*}}, peeled = #loop_peeled{{[0-9]*}}, unswitch = #loop_unswitch{{[0-9]*}}, isVectorized = false, parallelAccesses = #access_group{{[0-9]*}}, #access_group{{[0-9]*}}>

#group = #llvm.access_group<id = distinct[0]<>>
#after = #llvm.loop_annotation<disableNonforced = true>
#hints = #llvm.loop_annotation<vectorize = <width = 4 : i32, followupAll = #after>, interleave = <count = 2 : i32>, unroll = <full = true, followupRemainder = <mustProgress = false>>, unrollAndJam = <disable = false>, licm = <versioningDisable = true>, distribute = <followupFallback = #after>, pipeline = <initiationinterval = 3 : i32>, peeled = <count = 1 : i32>, unswitch = <partialDisable = true>, isVectorized = false, parallelAccesses = #group, <id = distinct[1]<>>>

// CHECK: llvm.func @loop(%arg0: i1, %arg1: !llvm.ptr) {
// CHECK-NEXT: llvm.br ^bb1 {loop_annotation = #loop_annotation{{[0-9]*}}}
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: llvm.store %arg0, %arg1 {access_groups = [#access_group{{[0-9]*}}]} : i1, !llvm.ptr
// CHECK-NEXT: llvm.cond_br %arg0, ^bb1, ^bb1 {loop_annotation = #loop_annotation{{[0-9]*}}}
llvm.func @loop(%c: i1, %p: !llvm.ptr) {
  llvm.br ^body {loop_annotation = #after}
^body:
  llvm.store %c, %p {access_groups = [#group]} : i1, !llvm.ptr
  llvm.cond_br %c, ^body, ^body {loop_annotation = #hints}
}
