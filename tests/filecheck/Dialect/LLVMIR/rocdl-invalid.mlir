// RUN: xgpu-opt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{cannot have 'rocdl.kernel', which belongs on an 'llvm.func'}}
func.func private @plain() attributes {rocdl.kernel}

// -----
llvm.func @wrong_space(%p: !llvm.ptr<1>) {
  // expected-error @+1 {{!llvm.ptr<3>}}
  %0 = "rocdl.ds.read.tr8.b64"(%p) : (!llvm.ptr<1>) -> vector<2xi32>
  llvm.return
}

// -----
llvm.func @wrong_accumulator(%a: vector<16xf16>, %c: vector<8xf16>) {
  // expected-error @+1 {{expected f32 or a 1-D vector of them}}
  %0 = rocdl.wmma.f32.16x16x16.f16 %a, %a, %c : (vector<16xf16>, vector<16xf16>, vector<8xf16>) -> vector<8xf16>
  llvm.return
}

// -----
llvm.func @wrong_length(%src: i32, %scale: i32) {
  // expected-error @+1 {{vector<8xf32>}}
  %0 = "rocdl.cvt.scale.pk8.f32.fp4"(%src, %scale) <{scaleSel = 0 : i32}> : (i32, i32) -> vector<4xf32>
  llvm.return
}
