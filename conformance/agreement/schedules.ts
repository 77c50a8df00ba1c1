// The ways in which people tile and vectorize a matmul.

export interface Tiling {
  /** Of the rows, the columns and the sum. */
  sizes: number[];
  tiles: number[];
  /** What is done where the tiles do not divide the sizes. */
  edge: "mask" | "peel" | "pad";
  /** Whether the sums stay in vectors through the innermost loop. */
  hoists: boolean;
}

const patterns = (...names: string[]): string =>
  `transform.apply_patterns to %f {
    ${names.map((name) => `transform.apply_patterns.${name}`).join("\n    ")}
  } : !op
  transform.apply_cse to %f : !op`;

const MAIN = `%f = transform.structured.match ops{["func.func"]} attributes {sym_name = "main"}
    in %root : (!op) -> !op`;

const VECTORIZE_ALL = `%vectorized = transform.structured.vectorize_children_and_apply_patterns %whole
    {vectorize_padding} : (!op) -> !op`;

function vectorization({ sizes, tiles, edge }: Tiling): string {
  const whole = `%whole = transform.get_parent_op %loops#0 {isolated_from_above} : (!op) -> !op`;
  if (edge === "mask") return `transform.structured.vectorize %tile vector_sizes [${tiles}] : !op`;
  if (edge === "pad")
    return `${whole}
  %padded:3 = transform.structured.pad %tile pad_to_multiple_of [${tiles}] {
    padding_values = [0.0 : f32, 0.0 : f32, 0.0 : f32], padding_dimensions = [0, 1, 2],
    copy_back_op = "none"} : (!op) -> (!op, !op, !op)
  ${VECTORIZE_ALL}`;
  const peel = (nth: number): string => `%loop${nth} = transform.cast %loops#${nth} : !op to !for
  %peeled${nth}:2 = transform.loop.peel %loop${nth} : (!for) -> (!op, !op)`;
  return `${whole}
  ${[2, 1, 0]
    .filter((nth) => (sizes[nth] ?? 0) % (tiles[nth] ?? 1) > 0)
    .map(peel)
    .join("\n  ")}
  transform.apply_patterns to %whole { transform.apply_patterns.canonicalization } : !op
  ${VECTORIZE_ALL}`;
}

/** A module for --transform-interpreter, which leaves vector.contract on tensors. */
export function scheduleOf(tiling: Tiling): string {
  const hoist = `%all = transform.structured.match ops{["scf.for"]} in %f : (!op) -> !op
  transform.apply_licm to %all : !op
  transform.loop.hoist_loop_invariant_subsets %all : !op`;
  return `!op = !transform.any_op
!for = !transform.op<"scf.for">
module attributes {transform.with_named_sequence} {
transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
  %matmul = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
  %tile, %loops:3 = transform.structured.tile_using_for %matmul tile_sizes [${tiling.tiles}]
    : (!op) -> (!op, !op, !op, !op)
  ${vectorization(tiling)}
  ${MAIN}
  ${patterns("vector.transfer_permutation_patterns", "vector.reduction_to_contract", "canonicalization")}
  ${tiling.hoists ? hoist : ""}
  transform.yield
}
transform.named_sequence @lower(%root: !op {transform.readonly}) {
  ${MAIN}
  ${patterns("vector.lower_masked_transfers", "vector.lower_contraction lowering_strategy = outerproduct", "vector.lower_outerproduct", "vector.transfer_permutation_patterns", "canonicalization")}
  ${patterns("vector.transfer_to_scf max_transfer_rank = 1 full_unroll = true")}
  transform.yield
}
}
`;
}

/** From the input to the LLVM dialect. */
export const SCHEDULED_LOWERING = [
  "--transform-interpreter",
  "--one-shot-bufferize=bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map",
  "--cse",
  "--canonicalize",
  "--transform-interpreter=entry-point=lower",
  "--buffer-loop-hoisting",
  "--convert-linalg-to-loops",
  "--lower-vector-multi-reduction",
  "--expand-strided-metadata",
  "--lower-affine",
  "--convert-scf-to-cf",
  "--convert-vector-to-llvm",
  "--convert-to-llvm",
  "--reconcile-unrealized-casts",
];
