// RUN: xgpu-opt %s --split-input-file --verify-diagnostics

llvm.func @f(%x: f32) {
  // expected-error@+1 {{expected a signless integer or a 1-D vector of them, but got f32}}
  %0 = llvm.add %x, %x : f32
  llvm.return
}

// -----

llvm.func @f(%i: i32) {
  // expected-error@+1 {{expected an LLVM float or a 1-D vector of them, but got i32}}
  %0 = llvm.fadd %i, %i : i32
  llvm.return
}

// -----

llvm.func @f(%i: i32, %l: i64) {
  // expected-error@+1 {{at position 1 does not verify: attribute i32 expected from variable 'T', but got i64}}
  %0 = "llvm.mul"(%i, %l) : (i32, i64) -> i32
  llvm.return
}

// -----

llvm.func @f(%i: i32) {
  // expected-error@+1 {{expected one of: none, nsw, nuw}}
  %0 = llvm.add %i, %i overflow<exact> : i32
  llvm.return
}

// -----

llvm.func @f(%i: i32) {
  // expected-error@+1 {{expected one of: eq, ne, slt, sle, sgt, sge, ult, ule, ugt, uge}}
  %0 = llvm.icmp "olt" %i, %i : i32
  llvm.return
}

// -----

llvm.func @f(%i: i32) {
  // expected-error@+1 {{must return i1, not vector<2xi1>}}
  %0 = "llvm.icmp"(%i, %i) <{predicate = 0 : i64}> : (i32, i32) -> vector<2xi1>
  llvm.return
}

// -----

llvm.func @f(%i: i32) {
  // expected-error@+1 {{must widen, but i32 is no wider than i32}}
  %0 = llvm.sext %i : i32 to i32
  llvm.return
}

// -----

llvm.func @f(%i: i32) {
  // expected-error@+1 {{cannot change the shape, as from i32 to vector<2xi64>}}
  %0 = llvm.zext %i : i32 to vector<2xi64>
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error@+1 {{can cast a pointer only to and from a pointer}}
  %0 = llvm.bitcast %p : !llvm.ptr to i64
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error@+1 {{cannot cast between a pointer and a vector of pointers}}
  %0 = llvm.bitcast %p : !llvm.ptr to vector<1x!llvm.ptr>
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error@+1 {{cannot change the address space}}
  %0 = llvm.bitcast %p : !llvm.ptr to !llvm.ptr<1>
  llvm.return
}

// -----

llvm.func @f(%l: i64) {
  // expected-error@+1 {{is 'dereferenceable', so it must return a pointer}}
  %0 = llvm.inttoptr %l dereferenceable<bytes = 4> : i64 to vector<1x!llvm.ptr>
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error@+1 {{has an integer value, but the type f32}}
  %0 = llvm.mlir.constant(1 : i32) : f32
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error@+1 {{has a value of type f32, but holds f64}}
  %0 = llvm.mlir.constant(1.0 : f32) : f64
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error@+1 {{needs i16 to hold f16, not i8}}
  %0 = llvm.mlir.constant(1.0 : f16) : i8
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error@+1 {{holds a string of type !llvm.array<3 x i8>, not !llvm.array<4 x i8>}}
  %0 = llvm.mlir.constant("abc") : !llvm.array<4 x i8>
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error@+1 {{needs an integer, a float, a string, elements or an array}}
  %0 = llvm.mlir.constant(unit) : i1
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error@+1 {{cannot have a target extension type}}
  %0 = llvm.mlir.constant(0 : i32) : !llvm.target<"spirv.Event">
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error@+1 {{has elements, so it needs a vector or array type, not i8}}
  %0 = llvm.mlir.constant(dense<1> : vector<1xi8>) : i8
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error@+1 {{has 2 elements, but its type has 3}}
  %0 = llvm.mlir.constant(dense<1> : vector<2xi8>) : vector<3xi8>
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error@+1 {{has integer elements, but holds f32}}
  %0 = llvm.mlir.constant(dense<1> : vector<2xi8>) : vector<2xf32>
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error@+1 {{can fill a scalable vector only with a splat}}
  %0 = llvm.mlir.constant(dense<[1, 2]> : vector<2xi8>) : vector<[2]xi8>
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error@+1 {{needs an array of 2 values for !llvm.struct<(i8, i8)>}}
  %0 = llvm.mlir.constant([1 : i8]) : !llvm.struct<(i8, i8)>
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error@+1 {{supports only integer and float fields, not !llvm.ptr}}
  %0 = llvm.mlir.constant([1 : i8]) : !llvm.struct<(ptr)>
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error@+1 {{needs a value of type i16 for field 0}}
  %0 = llvm.mlir.constant([1 : i8]) : !llvm.struct<(i16)>
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error@+1 {{has a list of values, which needs structs as elements, not i8}}
  %0 = llvm.mlir.constant([1 : i8]) : !llvm.array<1 x i8>
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error@+1 {{needs a list of 2 values for !llvm.array<2 x struct<(i8)>>}}
  %0 = llvm.mlir.constant([[1 : i8]]) : !llvm.array<2 x struct<(i8)>>
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error@+1 {{!llvm.target<"other"> has no zero value}}
  %0 = llvm.mlir.zero : !llvm.target<"other">
  llvm.return
}

// -----

llvm.func @f(%s: !llvm.struct<(i32, f32)>) {
  // expected-error@+1 {{position 2 is out of bounds for !llvm.struct<(i32, f32)>}}
  %0 = "llvm.extractvalue"(%s) <{position = array<i64: 2>}> : (!llvm.struct<(i32, f32)>) -> f32
  llvm.return
}

// -----

llvm.func @f(%s: !llvm.struct<(i32, f32)>) {
  // expected-error@+1 {{cannot index into i32, which is no struct or array}}
  %0 = "llvm.extractvalue"(%s) <{position = array<i64: 0, 0>}> : (!llvm.struct<(i32, f32)>) -> f32
  llvm.return
}

// -----

llvm.func @f(%s: !llvm.struct<(i32, f32)>) {
  // expected-error@+1 {{the part at this position is i32, not f32}}
  %0 = "llvm.extractvalue"(%s) <{position = array<i64: 0>}> : (!llvm.struct<(i32, f32)>) -> f32
  llvm.return
}

// -----

llvm.func @f(%x: f32, %s: !llvm.struct<(i32, f32)>) {
  // expected-error@+1 {{the part at this position is i32, not f32}}
  %0 = "llvm.insertvalue"(%s, %x) <{position = array<i64: 0>}> : (!llvm.struct<(i32, f32)>, f32) -> !llvm.struct<(i32, f32)>
  llvm.return
}

// -----

llvm.func @f(%i: i32, %v: vector<2xf32>) {
  // expected-error@+1 {{the part at this position is f32, not i32}}
  %0 = "llvm.extractelement"(%v, %i) : (vector<2xf32>, i32) -> i32
  llvm.return
}

// -----

llvm.func @f(%i: i32, %v: vector<2xf32>) {
  // expected-error@+1 {{the part at this position is f32, not i32}}
  %0 = "llvm.insertelement"(%v, %i, %i) : (vector<2xf32>, i32, i32) -> vector<2xf32>
  llvm.return
}

// -----

llvm.func @f(%x: f32) {
  // expected-error@+1 {{expected a 1-D vector, but got f32}}
  %0 = llvm.shufflevector %x, %x [0] : f32
  llvm.return
}

// -----

llvm.func @f(%w: vector<[2]xf32>) {
  // expected-error@+1 {{can only splat lane 0 of a scalable vector}}
  %0 = llvm.shufflevector %w, %w [0, 1] : vector<[2]xf32>
  llvm.return
}

// -----

llvm.func @f(%i: i32) {
  // expected-error@+1 {{expected a function type with one argument and one result}}
  %0 = llvm.alloca %i x i8 : (i32, i32) -> !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%i: i32) {
  // expected-error@+1 {{cannot allocate !llvm.target<"other">}}
  %0 = llvm.alloca %i x !llvm.target<"other"> : (i32) -> !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error@+1 {{index #1 goes into f32, which has no parts}}
  %0 = llvm.getelementptr %p[0, 0] : (!llvm.ptr) -> !llvm.ptr, f32
  llvm.return
}

// -----

llvm.func @f(%i: i32, %p: !llvm.ptr) {
  // expected-error@+1 {{index #1 goes into a struct, so it must be constant}}
  %0 = llvm.getelementptr %p[0, %i] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i8)>
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error@+1 {{index #1 is out of bounds for !llvm.struct<(i8)>}}
  %0 = llvm.getelementptr %p[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i8)>
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error@+1 {{a constant index must fit in 32 bits}}
  %0 = llvm.getelementptr %p[4294967296] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error@+1 {{cannot have 'inbounds_flag' alone}}
  %0 = llvm.getelementptr inbounds_flag %p[0] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.return
}

// -----

llvm.func @f(%i: i32, %p: !llvm.ptr) {
  // expected-error@+1 {{needs 0 dynamic indices, as 'rawConstantIndices' says}}
  %0 = "llvm.getelementptr"(%p, %i) <{elem_type = i8, rawConstantIndices = array<i32: 0>}> : (!llvm.ptr, i32) -> !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error@+1 {{expected an LLVM type with a size, but got !llvm.struct<"o", opaque>}}
  %0 = llvm.load %p : !llvm.ptr -> !llvm.struct<"o", opaque>
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error@+1 {{has a syncscope, but is not atomic}}
  %0 = "llvm.load"(%p) <{syncscope = "agent"}> : (!llvm.ptr) -> i32
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error@+1 {{is atomic, so it needs an alignment}}
  %0 = llvm.load %p atomic acquire : !llvm.ptr -> i32
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error@+1 {{cannot have the ordering 'release'}}
  %0 = llvm.load %p atomic release {alignment = 4 : i64} : !llvm.ptr -> i32
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error@+1 {{cannot access i24 atomically}}
  %0 = llvm.load %p atomic acquire {alignment = 4 : i64} : !llvm.ptr -> i24
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error@+1 {{is 'dereferenceable', so it must return a pointer}}
  %0 = llvm.load %p dereferenceable<bytes = 4> : !llvm.ptr -> i32
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error@+1 {{'tbaa' cannot be [#llvm.tbaa_root]}}
  %0 = llvm.load %p {tbaa = [#llvm.tbaa_root]} : !llvm.ptr -> i32
  llvm.return
}

// -----

llvm.func @f(%i: i32, %p: !llvm.ptr) {
  // expected-error@+1 {{cannot have the ordering 'acquire'}}
  llvm.store %i, %p atomic acquire {alignment = 4 : i64} : i32, !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%i: i32, %p: !llvm.ptr) {
  // expected-error@+1 {{'fadd' needs a float or a fixed vector of floats, not i32}}
  %0 = llvm.atomicrmw fadd %p, %i monotonic : !llvm.ptr, i32
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %w: vector<[2]xf32>) {
  // expected-error@+1 {{'fadd' needs a float or a fixed vector of floats, not vector<[2]xf32>}}
  %0 = llvm.atomicrmw fadd %p, %w monotonic : !llvm.ptr, vector<[2]xf32>
  llvm.return
}

// -----

llvm.func @f(%x: f32, %p: !llvm.ptr) {
  // expected-error@+1 {{'umax' needs i8, i16, i32 or i64, not f32}}
  %0 = llvm.atomicrmw umax %p, %x monotonic : !llvm.ptr, f32
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %c: i1) {
  // expected-error@+1 {{'xchg' needs a pointer or a number of 2^n bytes, not i1}}
  %0 = llvm.atomicrmw xchg %p, %c monotonic : !llvm.ptr, i1
  llvm.return
}

// -----

llvm.func @f(%i: i32, %p: !llvm.ptr) {
  // expected-error@+1 {{needs an ordering of at least 'monotonic'}}
  %0 = llvm.atomicrmw add %p, %i unordered : !llvm.ptr, i32
  llvm.return
}

// -----

llvm.func @f(%x: f32, %p: !llvm.ptr) {
  // expected-error@+1 {{needs a pointer or an integer of 2^n bytes, not f32}}
  %0 = llvm.cmpxchg %p, %x, %x acquire acquire : !llvm.ptr, f32
  llvm.return
}

// -----

llvm.func @f(%i: i32, %p: !llvm.ptr) {
  // expected-error@+1 {{needs orderings of at least 'monotonic'}}
  %0 = llvm.cmpxchg %p, %i, %i unordered acquire : !llvm.ptr, i32
  llvm.return
}

// -----

llvm.func @f(%i: i32, %p: !llvm.ptr) {
  // expected-error@+1 {{stores nothing on failure, so that cannot be 'release'}}
  %0 = llvm.cmpxchg %p, %i, %i seq_cst release : !llvm.ptr, i32
  llvm.return
}

// -----

llvm.func @f(%i: i32, %p: !llvm.ptr) {
  // expected-error@+1 {{must return !llvm.struct<(i32, i1)>, not !llvm.struct<(i32)>}}
  %0 = "llvm.cmpxchg"(%p, %i, %i) <{success_ordering = 2, failure_ordering = 2}> : (!llvm.ptr, i32, i32) -> !llvm.struct<(i32)>
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error@+1 {{needs the ordering acquire, release, acq_rel or seq_cst}}
  llvm.fence monotonic
  llvm.return
}

// -----

llvm.func @f(%i: i32) {
  // expected-error@+1 {{passes (i32) to successor #0, which takes ()}}
  llvm.br ^next(%i : i32)
^next:
  llvm.return
}

// -----

llvm.func @f(%c: i1) {
  // expected-error@+1 {{has 1 weights for 2 successors}}
  llvm.cond_br %c weights([1]), ^next, ^next
^next:
  llvm.return
}

// -----

llvm.func @f(%x: f32) {
  // expected-error@+1 {{cannot switch on f32}}
  llvm.switch %x : f32, ^next []
^next:
  llvm.return
}

// -----

llvm.func @f(%i: i32) {
  // expected-error@+1 {{needs a case value for each of its 1 cases}}
  "llvm.switch"(%i)[^next, ^next] <{case_operand_segments = array<i32: 0>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
^next:
  llvm.return
}

// -----

llvm.func @f(%i: i32) {
  // expected-error@+1 {{needs case values of type i32}}
  "llvm.switch"(%i)[^next, ^next] <{case_operand_segments = array<i32: 0>, case_values = dense<1> : vector<1xi8>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
^next:
  llvm.return
}

// -----

llvm.func @f(%i: i32, %p: !llvm.ptr) {
  // expected-error@+1 {{'indbr_operand_segments' must cut 1 operands into 1 groups}}
  "llvm.indirectbr"(%p, %i)[^next] <{indbr_operand_segments = array<i32: 0>}> : (!llvm.ptr, i32) -> ()
^next:
  llvm.return
}

// -----

llvm.func @f(%i: i32) {
  // expected-error@+1 {{returns i32, but its function returns !llvm.void}}
  llvm.return %i : i32
^next:
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error@+1 {{calls @missing, which is not defined here}}
  llvm.call @missing() : () -> ()
  llvm.return
}

// -----

llvm.mlir.global @g() : i8
llvm.func @f() {
  // expected-error@+1 {{calls @g, which is a 'llvm.mlir.global'}}
  llvm.call @g() : () -> ()
  llvm.return
}

// -----

llvm.func @g(i32)
llvm.func @f() {
  // expected-error@+1 {{passes 0 arguments to a callee of type !llvm.func<void (i32)>}}
  llvm.call @g() : () -> ()
  llvm.return
}

// -----

llvm.func @g(i32)
llvm.func @f(%x: f32) {
  // expected-error@+1 {{argument #0 must be i32, not f32}}
  llvm.call @g(%x) : (f32) -> ()
  llvm.return
}

// -----

llvm.func @g() -> i32
llvm.func @f() {
  // expected-error@+1 {{returns nothing, but its callee returns i32}}
  llvm.call @g() : () -> ()
  llvm.return
}

// -----

llvm.func @g(...)
llvm.func @f() {
  // expected-error@+1 {{calls a variadic function, so it needs 'vararg(!llvm.func<void (...)>)'}}
  llvm.call @g() : () -> ()
  llvm.return
}

// -----

llvm.func @f(%i: i32) {
  // expected-error@+1 {{needs a callee, or a pointer as its first operand}}
  llvm.call %i() : i32, () -> ()
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error@+1 {{an indirect call needs the pointer's type, then a signature}}
  llvm.call %p() : () -> ()
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error@+1 {{needs a variadic function type as 'var_callee_type'}}
  llvm.call %p() vararg(!llvm.func<void ()>) : !llvm.ptr, () -> ()
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error@+1 {{a call has at most one result, which is not void}}
  %0:2 = llvm.call %p() : !llvm.ptr, () -> (i8, i8)
  llvm.return
}

// -----

llvm.func @f(%i: i32, %p: !llvm.ptr) {
  // expected-error@+1 {{'op_bundle_sizes' must cut 1 operands into 0 groups}}
  "llvm.call"(%p, %i) <{op_bundle_sizes = array<i32: 1>, operandSegmentSizes = array<i32: 1, 1>}> : (!llvm.ptr, i32) -> ()
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error@+1 {{needs the name of an intrinsic, which starts with 'llvm.'}}
  llvm.call_intrinsic "trap"() : () -> ()
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error@+1 {{cannot be a 'musttail' call}}
  llvm.inline_asm tail_call_kind = <musttail> "", "" : () -> ()
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error@+1 {{must unwind to a block that starts with 'llvm.landingpad'}}
  llvm.invoke %p() to ^next unwind ^next : !llvm.ptr, () -> ()
^next:
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error@+1 {{needs a function with a personality}}
  %0 = llvm.landingpad cleanup : i32
  llvm.return
}

// -----

llvm.func @f() attributes {personality = @f} {
  // expected-error@+1 {{needs a clause or 'cleanup'}}
  %0 = llvm.landingpad : i32
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) attributes {personality = @f} {
  // expected-error@+1 {{clause #0 must be null or the address of a global}}
  %0 = llvm.landingpad (catch %p : !llvm.ptr) : i32
  llvm.return
}

// -----

// expected-error@+1 {{needs one type for all its landing pads and resumes}}
llvm.func @f(%x: f32) attributes {personality = @f} {
  %0 = llvm.landingpad cleanup : i32
  llvm.resume %x : f32
}

// -----

llvm.func @f() {
  llvm.blocktag <id = 1>
  // expected-error@+1 {{repeats #llvm.blocktag<id = 1> in the same function}}
  llvm.blocktag <id = 1>
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error@+1 {{finds no block with the tag 1 in @f}}
  %0 = llvm.blockaddress <function = @f, tag = <id = 1>> : !llvm.ptr
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error@+1 {{names @missing, which is no LLVM function}}
  %0 = llvm.blockaddress <function = @missing, tag = <id = 1>> : !llvm.ptr
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error@+1 {{names @missing, which is no LLVM global or function}}
  %0 = llvm.mlir.addressof @missing : !llvm.ptr
  llvm.return
}

// -----

llvm.mlir.global @g() {addr_space = 3 : i32} : i8
llvm.func @f() {
  // expected-error@+1 {{must return !llvm.ptr<3>, for the address space of its symbol}}
  %0 = llvm.mlir.addressof @g : !llvm.ptr
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error@+1 {{names @missing, which is no LLVM function or alias}}
  %0 = llvm.dso_local_equivalent @missing : !llvm.ptr
  llvm.return
}

// -----

llvm.func extern_weak @g()
llvm.func @f() {
  // expected-error@+1 {{cannot stand in for a function with 'extern_weak' linkage}}
  %0 = llvm.dso_local_equivalent @g : !llvm.ptr
  llvm.return
}

// -----

llvm.mlir.global @g() : i8
llvm.mlir.alias @a : i8 {
  %0 = llvm.mlir.addressof @g : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}
llvm.func @f() {
  // expected-error@+1 {{names @a, which is an alias of a variable}}
  %0 = llvm.dso_local_equivalent @a : !llvm.ptr
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error@+1 {{must stand directly in a module}}
  llvm.mlir.global @g() : i8
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error@+1 {{must stand directly in a module}}
  llvm.linker_options ["-s"]
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error@+1 {{must stand directly in a module}}
  llvm.module_flags []
  llvm.return
}

// -----

// expected-error@+1 {{cannot have 'common' linkage}}
llvm.func common @f() {
  llvm.return
}

// -----

// expected-error@+1 {{has no body, so it needs 'external' or 'extern_weak' linkage}}
llvm.func internal @f()

// -----

// expected-error@+1 {{an LLVM function takes and returns LLVM types, not index}}
llvm.func @f(index)

// -----

// expected-error@+1 {{an LLVM function has at most one result}}
llvm.func @f() -> (i8, i8)

// -----

// expected-error@+1 {{'...' must be the last argument}}
llvm.func @f(..., i8)

// -----

// expected-error@+1 {{either all arguments have names, or none}}
llvm.func @f(%a: i8, i8)

// -----

// expected-error@+1 {{must be public, private or nested, not "secret"}}
llvm.func @f() attributes {sym_visibility = "secret"}

// -----

// expected-error@+1 {{names @f, which is no comdat selector}}
llvm.func @f() comdat(@f)

// -----

// expected-error@+1 {{cannot be both 'no_inline' and 'always_inline'}}
llvm.func @f() attributes {always_inline, no_inline} {
  llvm.return
}

// -----

// expected-error@+1 {{is 'optimize_none', so it must be 'no_inline' too}}
llvm.func @f() attributes {optimize_none} {
  llvm.return
}

// -----

// expected-error@+1 {{has entry arguments that do not fit !llvm.func<void (i8)>}}
llvm.func @f(i8) {
  llvm.return
}

// -----

// expected-error@+1 {{target feature "xnack" must start with '+' or '-' and have no ','}}
llvm.func @f() attributes {target_features = #llvm.target_features<["xnack"]>}

// -----

// expected-error@+1 {{expected ':' and a type, which only a string can do without}}
llvm.mlir.global @g(1 : i8)

// -----

// expected-error@+1 {{cannot have the type !llvm.token}}
llvm.mlir.global @g() : !llvm.token

// -----

// expected-error@+1 {{holds a string of type !llvm.array<2 x i8>, not !llvm.array<1 x i8>}}
llvm.mlir.global @g("ab") : !llvm.array<1 x i8>

// -----

// expected-error@+1 {{cannot have the type !llvm.target<"other">}}
llvm.mlir.global @g() : !llvm.target<"other">

// -----

// expected-error@+1 {{needs an initializer region for a value of !llvm.target<"spirv.Event">}}
llvm.mlir.global @g(0 : i8) : !llvm.target<"spirv.Event">

// -----

// expected-error@+1 {{has 'common' linkage, so its value must be zero}}
llvm.mlir.global common @g(1 : i8) : i8

// -----

// expected-error@+1 {{has 'appending' linkage, so it must be an array}}
llvm.mlir.global appending @g() : i8

// -----

// expected-error@+1 {{needs an alignment that is a power of two}}
llvm.mlir.global @g() {alignment = 12 : i64} : i8

// -----

// expected-error@+1 {{needs an alignment that is a power of two}}
llvm.mlir.global @g() {alignment = -4 : i64} : i8

// -----

// expected-error@+1 {{has a negative address space}}
llvm.mlir.global @g() {addr_space = -1 : i32} : i8

// -----

// expected-error@+1 {{needs an initializer that ends by returning a value}}
llvm.mlir.global @g() : i8 {
  llvm.return
}

// -----

// expected-error@+1 {{has the type i8, but its initializer returns i16}}
llvm.mlir.global @g() : i8 {
  %0 = llvm.mlir.zero : i16
  llvm.return %0 : i16
}

// -----

// expected-error@+1 {{cannot have both a value and an initializer}}
llvm.mlir.global @g(0 : i8) : i8 {
  %0 = llvm.mlir.zero : i8
  llvm.return %0 : i8
}

// -----

llvm.mlir.global @g() : i8 {
  // expected-error@+1 {{has side effects, so it cannot be in an initializer}}
  llvm.fence acquire
  %0 = llvm.mlir.zero : i8
  llvm.return %0 : i8
}

// -----

// expected-error@+1 {{cannot have 'common' linkage}}
llvm.mlir.alias common @a : i8 {
  %0 = llvm.mlir.zero : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}

// -----

// expected-error@+1 {{needs an initializer that returns a pointer}}
llvm.mlir.alias @a : i8 {
  %0 = llvm.mlir.zero : i8
  llvm.return %0 : i8
}

// -----

// expected-error@+1 {{cannot have 'common' linkage}}
llvm.mlir.ifunc common @i : !llvm.func<void ()>, !llvm.ptr @i

// -----

llvm.func @r() -> !llvm.ptr
// expected-error@+1 {{needs a resolver that is defined here}}
llvm.mlir.ifunc @i : !llvm.func<void ()>, !llvm.ptr @r

// -----

llvm.func @r() {
  llvm.return
}
// expected-error@+1 {{needs a resolver that returns a pointer}}
llvm.mlir.ifunc @i : !llvm.func<void ()>, !llvm.ptr @r

// -----

llvm.func @r() -> !llvm.ptr {
  llvm.unreachable
}
// expected-error@+1 {{needs !llvm.ptr as its resolver's type}}
llvm.mlir.ifunc @i : !llvm.func<void ()>, !llvm.ptr<1> @r

// -----

llvm.comdat @c {
  // expected-error@+1 {{is in a comdat, which holds only selectors}}
  llvm.func @f()
}

// -----

// expected-error@+1 {{needs a priority and a datum for each function}}
llvm.mlir.global_ctors ctors = [], priorities = [1 : i32], data = []

// -----

// expected-error@+1 {{names @missing, which is no LLVM function}}
llvm.mlir.global_ctors ctors = [@missing], priorities = [1 : i32], data = [#llvm.zero]

// -----

llvm.func @f()
// expected-error@+1 {{names @f, which has no body}}
llvm.mlir.global_dtors dtors = [@f], priorities = [1 : i32], data = [#llvm.zero]

// -----

// expected-error@+1 {{the module flag "size" needs an integer or a string}}
llvm.module_flags [#llvm.mlir.module_flag<error, "size", 1.0 : f32>]

// -----

// expected-error@+1 {{the module flag "CG Profile" needs a list of #llvm.cgprofile_entry}}
llvm.module_flags [#llvm.mlir.module_flag<error, "CG Profile", 1 : i32>]

// -----

// expected-error@+1 {{the module flag "ProfileSummary" needs a #llvm.profile_summary}}
llvm.module_flags [#llvm.mlir.module_flag<error, "ProfileSummary", 1 : i32>]

// -----

// expected-error@+1 {{needs a string as 'llvm.data_layout'}}
module attributes {llvm.data_layout = 64} {}

// -----

// expected-error@+1 {{data layout at 'p:64:63': an alignment must be a power of two, from 8 to 32768 bits}}
module attributes {llvm.data_layout = "e-p:64:63"} {}

// -----

// expected-error@+1 {{unknown keyword 'DW_TAG_base_typ'}}
module attributes {test.node = #llvm.di_basic_type<tag = DW_TAG_base_typ, name = "a">} {}

// -----

// expected-error@+1 {{unknown flag 'Round'}}
module attributes {test.node = #llvm.di_composite_type<flags = "Public|Round">} {}

// -----

// expected-error@+1 {{#llvm.di_lexical_block needs the parameter 'scope'}}
module attributes {test.node = #llvm.di_lexical_block<line = 1>} {}

// -----

// expected-error@+1 {{a generic subrange needs 'lowerBound' and 'stride'}}
module attributes {test.node = #llvm.di_generic_subrange<count = 1>} {}

// -----

// expected-error@+1 {{#llvm.loop_unroll has no parameter 'times'}}
module attributes {test.node = #llvm.loop_unroll<times = 2>} {}

// -----

// expected-error@+1 {{parameter 'id' does not verify: Unexpected attribute 1 : i64}}
module attributes {test.node = #llvm.alias_scope<id = 1, domain = <id = "d">>} {}

// -----

llvm.func @pick() -> !llvm.ptr {
  %0 = llvm.mlir.zero : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}
llvm.mlir.ifunc external @i : i32, !llvm.ptr @pick
llvm.func @f() {
  // expected-error@+1 {{calls @i, which has no function type but i32}}
  llvm.call @i() : () -> ()
  llvm.return
}

// -----

// expected-error@+1 {{has entry arguments that do not fit !llvm.func<void (i64)>}}
"llvm.func"() <{sym_name = "f", function_type = !llvm.func<void (i64)>}> ({
^bb0(%i: index):
  llvm.return
}) : () -> ()

// -----

// expected-error@+1 {{takes no block arguments}}
"llvm.comdat"() <{sym_name = "c"}> ({
^bb0(%x: i32):
}) : () -> ()

// -----

// expected-error@+1 {{needs an initializer of a single block}}
llvm.mlir.global @g() : i32 {
  llvm.br ^next
^next:
  %0 = llvm.mlir.zero : i32
  llvm.return %0 : i32
}

// -----

// expected-error@+1 {{has an invalid data layout at 'i32:64:32': the preferred alignment is less than the required one}}
module attributes {llvm.data_layout = "i32:64:32"} {}

// -----

// expected-error@+1 {{has an invalid data layout at 'p:32:32:32:64': the index is wider than the pointer}}
module attributes {llvm.data_layout = "p:32:32:32:64"} {}

// -----

// expected-error@+1 {{has an invalid data layout at 'i8:16': i8 must be aligned to 8 bits}}
module attributes {llvm.data_layout = "i8:16"} {}

// -----

// expected-error@+1 {{has an invalid data layout at 'q7': LLVM has no such specification}}
module attributes {llvm.data_layout = "q7"} {}

// -----

// expected-error@+1 {{has an invalid data layout at 'A99999999': 99999999 is out of range}}
module attributes {llvm.data_layout = "A99999999"} {}
