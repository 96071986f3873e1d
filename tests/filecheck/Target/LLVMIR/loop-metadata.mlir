// RUN: xgpu-translate --mlir-to-llvmir %s | FileCheck %s

// Loop annotations.

#after = #llvm.loop_annotation<disableNonforced = true>
#group = #llvm.access_group<id = distinct[0]<>>
#vector = #llvm.loop_annotation<mustProgress = true, isVectorized = true,
  vectorize = <disable = false, predicateEnable = true, scalableEnable = false, width = 4 : i32, followupAll = #after>,
  interleave = <count = 2 : i32>, parallelAccesses = #group>
#unroll = #llvm.loop_annotation<unroll = <disable = false, count = 8 : i32, runtimeDisable = true, full = true>,
  unrollAndJam = <disable = true>, licm = <disable = true, versioningDisable = true>,
  distribute = <disable = true>, pipeline = <disable = false, initiationinterval = 3 : i32>,
  peeled = <count = 1 : i32>, unswitch = <partialDisable = true>>
llvm.func @loops(%c: i1) {
  llvm.br ^first
^first:
  llvm.cond_br %c, ^first, ^second {loop_annotation = #vector}
^second:
  llvm.br ^second {loop_annotation = #unroll}
}
// CHECK: define void @loops(i1 %0) {
// CHECK-NEXT: br label %2
// CHECK: 2:
// CHECK-NEXT: br i1 %0, label %2, label %3, !llvm.loop [[MD1:![0-9]+]]
// CHECK: 3:
// CHECK-NEXT: br label %3, !llvm.loop [[MD14:![0-9]+]]
// CHECK-DAG: [[MD1]] = distinct !{[[MD1]], [[MD2:![0-9]+]], [[MD3:![0-9]+]], [[MD4:![0-9]+]], [[MD5:![0-9]+]], [[MD6:![0-9]+]], [[MD7:![0-9]+]], [[MD8:![0-9]+]], [[MD11:![0-9]+]], [[MD12:![0-9]+]]}
// CHECK-DAG: [[MD2]] = !{!"llvm.loop.mustprogress"}
// CHECK-DAG: [[MD3]] = !{!"llvm.loop.isvectorized", i32 1}
// CHECK-DAG: [[MD4]] = !{!"llvm.loop.vectorize.enable", i1 true}
// CHECK-DAG: [[MD5]] = !{!"llvm.loop.vectorize.predicate.enable", i1 true}
// CHECK-DAG: [[MD6]] = !{!"llvm.loop.vectorize.scalable.enable", i1 false}
// CHECK-DAG: [[MD7]] = !{!"llvm.loop.vectorize.width", i32 4}
// CHECK-DAG: [[MD8]] = !{!"llvm.loop.vectorize.followup_all", [[MD9:![0-9]+]]}
// CHECK-DAG: [[MD9]] = distinct !{[[MD9]], [[MD10:![0-9]+]]}
// CHECK-DAG: [[MD10]] = !{!"llvm.loop.disable_nonforced"}
// CHECK-DAG: [[MD11]] = !{!"llvm.loop.interleave.count", i32 2}
// CHECK-DAG: [[MD12]] = !{!"llvm.loop.parallel_accesses", [[MD13:![0-9]+]]}
// CHECK-DAG: [[MD13]] = distinct !{}
// CHECK-DAG: [[MD14]] = distinct !{[[MD14]], [[MD15:![0-9]+]], [[MD16:![0-9]+]], [[MD17:![0-9]+]], [[MD18:![0-9]+]], [[MD19:![0-9]+]], [[MD20:![0-9]+]], [[MD21:![0-9]+]], [[MD22:![0-9]+]], [[MD23:![0-9]+]], [[MD24:![0-9]+]], [[MD25:![0-9]+]], [[MD26:![0-9]+]]}
// CHECK-DAG: [[MD15]] = !{!"llvm.loop.unroll.enable"}
// CHECK-DAG: [[MD16]] = !{!"llvm.loop.unroll.count", i32 8}
// CHECK-DAG: [[MD17]] = !{!"llvm.loop.unroll.runtime.disable", i1 true}
// CHECK-DAG: [[MD18]] = !{!"llvm.loop.unroll.full"}
// CHECK-DAG: [[MD19]] = !{!"llvm.loop.unroll_and_jam.disable"}
// CHECK-DAG: [[MD20]] = !{!"llvm.licm.disable"}
// CHECK-DAG: [[MD21]] = !{!"llvm.loop.licm_versioning.disable"}
// CHECK-DAG: [[MD22]] = !{!"llvm.loop.distribute.enable", i1 false}
// CHECK-DAG: [[MD23]] = !{!"llvm.loop.pipeline.disable", i1 false}
// CHECK-DAG: [[MD24]] = !{!"llvm.loop.pipeline.initiationinterval", i32 3}
// CHECK-DAG: [[MD25]] = !{!"llvm.loop.peeled.count", i32 1}
// CHECK-DAG: [[MD26]] = !{!"llvm.loop.unswitch.partial.disable"}
