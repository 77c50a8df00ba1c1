// title: From a matmul to the LLVM dialect
// topic: Start here
// about: A whole compiler in one schedule. It tiles a matmul followed by a ReLU, fuses them into
//   one loop nest, turns each tile into vector ops, gives the tensors buffers, and lowers what is
//   left to the LLVM dialect. Hide the unchanged steps to see the outline of it, and watch the
//   dialects come and go in the op counts. Then select the whole run and choose LLVM IR, where the
//   tiles have become arithmetic on `<8 x float>`.
// flags: --transform-interpreter --convert-vector-to-scf --convert-linalg-to-loops
//   --expand-strided-metadata --lower-affine --convert-scf-to-cf --convert-vector-to-llvm
//   --convert-to-llvm --reconcile-unrealized-casts
// outcome: ok

!in = tensor<8x4xf32>
!weights = tensor<4x16xf32>
!out = tensor<8x16xf32>

func.func @layer(%x: !in, %w: !weights, %y: !out) -> !out {
  %zero = arith.constant 0.0 : f32
  %product = linalg.matmul ins(%x, %w : !in, !weights)
                           outs(%y : !out) -> !out
  %relu = linalg.map ins(%product : !out) outs(%y : !out)
    (%value: f32, %unused: f32) {
      %positive = arith.maximumf %value, %zero : f32
      linalg.yield %positive : f32
    }
  return %relu : !out
}

// ===== schedule =====
!op = !transform.any_op

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(
      %root: !op {transform.consumed}) {
    %matmul = transform.structured.match
      ops{["linalg.matmul"]} in %root : (!op) -> !op
    %relu = transform.structured.match
      ops{["linalg.map"]} in %root : (!op) -> !op

    // Tile the last op, then pull its producer into the loops.
    %tile, %rows, %columns =
      transform.structured.tile_using_for %relu
      tile_sizes [2, 8] : (!op) -> (!op, !op, !op)
    %fused, %loop = transform.structured.fuse_into_containing_op
      %matmul into %columns : (!op, !op) -> (!op, !op)

    %func = transform.structured.match
      ops{["func.func"]} in %root : (!op) -> !op
    %vectorized =
      transform.structured.vectorize_children_and_apply_patterns
      %func : (!op) -> !op

    %buffered = transform.bufferization.one_shot_bufferize
      layout{IdentityLayoutMap} %root
      {bufferize_function_boundaries = true} : (!op) -> !op

    // Bufferizing consumed every handle, so match again.
    %final = transform.structured.match
      ops{["func.func"]} in %buffered : (!op) -> !op
    transform.apply_patterns to %final {
      transform.apply_patterns.vector.lower_contraction
        lowering_strategy = outerproduct
      transform.apply_patterns.canonicalization
    } : !op
    %clean = transform.apply_registered_pass "cse"
      to %final : (!op) -> !op
    transform.yield
  }
}
