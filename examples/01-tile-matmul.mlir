// title: Tile a matrix multiplication
// topic: Start here
// about: The payload is the program, and the schedule says how to transform it. Walk the steps
//   with the arrow keys: each shows the IR before and after. The matmul is cut into tiles, a tile
//   becomes loops, the innermost loop is unrolled, and a pass tidies up. Then change a tile size,
//   and it all runs again.
// flags: --transform-interpreter --cse
// outcome: ok

func.func @matmul(%a: memref<64x32xf32>,
                  %b: memref<32x64xf32>,
                  %c: memref<64x64xf32>) {
  linalg.matmul
    ins(%a, %b : memref<64x32xf32>, memref<32x64xf32>)
    outs(%c : memref<64x64xf32>)
  return
}

// ===== schedule =====
!op = !transform.any_op

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(
      %root: !op {transform.readonly}) {
    // A handle points at ops of the payload.
    %matmul = transform.structured.match
      ops{["linalg.matmul"]} in %root : (!op) -> !op

    // Work on 16 rows and 8 columns at a time.
    %tile, %rows, %columns =
      transform.structured.tile_using_for %matmul
      tile_sizes [16, 8] : (!op) -> (!op, !op, !op)

    // Spell out the work on one tile.
    %loops = transform.structured.convert_to_loops
      %tile : (!op) -> !op
    %i, %j, %k = transform.split_handle %loops
      : (!op) -> (!op, !op, !op)

    // Do two rounds of the innermost loop at once.
    transform.loop.unroll %k {factor = 2} : !op
    transform.yield
  }
}
