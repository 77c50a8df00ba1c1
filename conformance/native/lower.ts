// Lowers any IR that upstream's passes can to the LLVM dialect.
import { join } from "node:path";
import { type Native, NotRunnable, runTool } from "./tools.ts";
import { VSCALE, withFixedLengths } from "./values.ts";

const DECOMPOSE = join(import.meta.dirname, "decompose.mlir");
const VERIFY = "generate-runtime-verification{verbose-level=0}";
const BUFFERIZE = [
  "bufferize-function-boundaries",
  "function-boundary-type-conversion=identity-layout-map",
  "allow-return-allocs-from-loops",
];

/** Each stage runs if the IR has such an op. */
const STAGES: [RegExp, string[]][] = [
  [
    /"tosa\./,
    ["tosa-to-scf", "func.func(tosa-to-linalg-named,tosa-to-linalg)", "tosa-to-tensor"].concat(
      "tosa-to-arith{include-apply-rescale}",
      "canonicalize",
    ),
  ],
  [
    /"linalg\.(?:pack|unpack|softmax|winograd_\w+)"/,
    [`transform-preload-library{transform-library-paths=${DECOMPOSE}}`, "transform-interpreter"],
  ],
  [/"async\./, ["async-to-async-runtime", "async-runtime-ref-counting", "convert-async-to-llvm"]],
  [/"vector\.mask"/, ["func.func(lower-vector-mask)"]],
  [/tensor</, ["convert-elementwise-to-linalg"]],
  // The analysis refuses a tensor that may alias a buffer.
  [/"bufferization\.to_tensor"/, [`one-shot-bufferize{${BUFFERIZE.join(" ")} copy-before-write}`]],
  [/tensor</, [`one-shot-bufferize{${BUFFERIZE.join(" ")}}`]],
  [/tensor<|"bufferization\./, ["convert-bufferization-to-memref"]],
  [
    /^/,
    [VERIFY, "convert-linalg-to-loops", "scf-forall-to-for", "expand-realloc", "memref-expand"],
  ],
  [/"vector\./, ["func.func(lower-vector-multi-reduction)", "convert-vector-to-scf{full-unroll}"]],
  [
    /"vector\.mask".*"vector\.contract"/s,
    ["convert-vector-to-llvm{vector-contract-lowering=outerproduct}"],
  ],
  [/^/, ["expand-strided-metadata", "affine-expand-index-ops", "lower-affine", VERIFY]],
  [/complex</, ["convert-complex-to-standard"]],
  [/"math\.[if]powi"/, ["convert-math-to-funcs"]],
  [/"math\.(?:erfc?|cbrt|a(?:sin|cos|tan)h|expm1|log1p)"|"tosa\.erf"/, ["convert-math-to-libm"]],
  [/^/, ["lower-affine", "convert-scf-to-cf", "convert-vector-to-llvm"]],
  [/^/, ["convert-to-llvm", "reconcile-unrealized-casts"]],
];

/** x86 has no scalable vectors. */
function withoutScaling(text: string): string {
  const scaled = (_: string, sizes: string, rest: string): string => {
    const shape = rest.slice(rest.indexOf("vector<") + "vector<".length).split("x");
    const scale = (size: string, at: number): number =>
      Number(size) * (shape[at]?.startsWith("[") ? VSCALE : 1);
    return `${sizes.split(",").map(scale)}${rest}`;
  };
  return withFixedLengths(
    text.replace(/(?<=mask_dim_sizes = array<i64:)([^>]*)(.*)/g, scaled),
  ).replaceAll('"vector.vscale"()', `"arith.constant"() <{value = ${VSCALE} : index}>`);
}

/** A CPU has one memory, and the driver passes every tensor in the identity layout. */
function withoutPlacement(text: string): string {
  return text
    .replace(
      /(?<=memref<[^ ]*(?:, strided<[^>]*>)?), (?:\d+(?: : i\d+)?|#(?:gpu|spirv)\.\w+<\w+>)>/g,
      ">",
    )
    .replace(/(?<=memory_space = )(?:\d+|#gpu\.address_space<\w+>)/g, "0")
    .replaceAll("bufferization.buffer_layout", "ignored.buffer_layout");
}

/** In the generic form. `verified` adds upstream's checks of bounds and shapes, which abort. */
export async function lower(native: Native, text: string, verified: boolean): Promise<string> {
  const passes = STAGES.flatMap(([needs, stage]) => (needs.test(text) ? stage : [])).filter(
    (pass) => verified || pass !== VERIFY,
  );
  const flags = ["--mlir-print-op-generic", "--mlir-print-local-scope", "--mlir-disable-threading"];
  const pipeline = `--pass-pipeline=builtin.module(${passes})`;
  const lowered = await runTool(
    native,
    "mlir-opt",
    [pipeline, ...flags],
    withoutPlacement(withoutScaling(text)),
  );
  const left = /"((?!llvm\.|builtin\.module)[\w.]+)"\(/.exec(lowered)?.[1];
  if (left) throw new NotRunnable(`no pass lowers ${left} for a CPU`);
  return lowered;
}
