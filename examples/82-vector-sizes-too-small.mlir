// title: A schedule that is right only for small inputs
// topic: Finding a miscompile
// about: Here the mistake is the schedule's. Masked vectorization takes its vector_sizes as a
//   promise that no tile is larger, but the tiles have 16 elements and the vectors 8. Up to 8
//   elements all is well, so a small test would pass. Check also tries sizes that span several
//   tiles. Make the two numbers equal to repair it.
// flags: --transform-interpreter --cse
// outcome: ok
// step: 4
// view: tab=Check

!row = tensor<?xf32>

func.func @add(%a: !row, %b: !row, %out: !row) -> !row {
  %sum = linalg.add ins(%a, %b : !row, !row)
                    outs(%out : !row) -> !row
  return %sum : !row
}

// ===== schedule =====
!op = !transform.any_op

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(
      %root: !op {transform.readonly}) {
    %add = transform.structured.match
      ops{["linalg.add"]} in %root : (!op) -> !op
    %tile, %loop = transform.structured.tile_using_for %add
      tile_sizes [16] : (!op) -> (!op, !op)
    transform.structured.vectorize %tile vector_sizes [8] : !op
    transform.yield
  }
}
