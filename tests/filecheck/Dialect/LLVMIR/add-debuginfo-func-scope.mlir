// RUN: xgpu-opt %s --ensure-debug-info-scope-on-llvm-func=emission-kind=Full --mlir-print-debuginfo \
// RUN:   | xgpu-translate --mlir-to-llvmir | FileCheck %s

// CHECK: define void @kernel() !dbg ![[KERNEL:[0-9]+]]
// CHECK-NEXT: call void @work(), !dbg ![[OTHER:[0-9]+]]
// CHECK-NEXT: call void @work(), !dbg ![[INLINED:[0-9]+]]
// CHECK-DAG: !DICompileUnit({{.*}}emissionKind: FullDebug
// CHECK-DAG: ![[KERNEL]] = distinct !DISubprogram(name: "kernel", linkageName: "kernel", {{.*}}line: 3,
// CHECK-DAG: !DISubprogram(name: "work", {{.*}}spFlags: DISPFlagOptimized)
// CHECK-DAG: !DIFile(filename: "helper.py", directory: "lib")
// CHECK-DAG: ![[OTHER]] = !DILocation(line: 20, column: 1, scope: !{{[0-9]+}})
// CHECK-DAG: ![[INLINED]] = !DILocation(line: 30, column: 1, scope: !{{[0-9]+}}, inlinedAt:
// CHECK-DAG: !DILexicalBlockFile(scope: ![[KERNEL]],
llvm.func @work() loc("src/main.py":1:1)
llvm.func @kernel() {
  llvm.call @work() : () -> () loc("lib/helper.py":20:1)
  llvm.call @work() : () -> () loc(callsite("lib/helper.py":30:1 at "src/main.py":5:1))
  llvm.return loc("src/main.py":6:1)
} loc("src/main.py":3:1)
