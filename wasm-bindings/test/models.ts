// Models with weights, as exporters write them.
import { execFileSync } from "node:child_process";

export interface ModelShape {
  layers: number;
  /** Each layer has a square matrix of f32 this wide, so 512 makes 1 MiB. */
  width: number;
  form: "inline" | "resource";
  seed?: number;
}

export const FOLD = "--tosa-layerwise-constant-fold --canonicalize";
export const LOWER = [
  "--pass-pipeline=builtin.module(func.func(tosa-to-linalg-named,tosa-to-linalg,tosa-to-arith)",
  "canonicalize,cse,one-shot-bufferize{bufferize-function-boundaries},convert-linalg-to-loops",
  "expand-strided-metadata,lower-affine,convert-scf-to-cf,convert-to-llvm",
  "reconcile-unrealized-casts)",
].join(",");

/** Small numbers that are exact, and that differ with the seed. */
export function hexWeights(count: number, seed: number): string {
  const numbers = new Float32Array(count);
  for (let at = 0, state = seed + 1; at < count; at++) {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    numbers[at] = (state >> 24) / 4096;
  }
  return Buffer.from(numbers.buffer).toString("hex").toUpperCase();
}

/** Each layer multiplies by its transposed weights. It may be longer than a string can be. */
export function modelText({ layers, width, form, seed = 0 }: ModelShape): Buffer {
  const [row, matrix] = [`tensor<1x1x${width}xf32>`, `tensor<1x${width}x${width}xf32>`];
  const each = (line: (nth: number) => string): Buffer[] =>
    Array.from({ length: layers }, (_, nth) => Buffer.from(line(nth)));
  const data = (nth: number): string => hexWeights(width * width, 1000 * seed + nth);
  const value = (nth: number): string =>
    form === "inline" ? `dense<"0x${data(nth)}">` : `dense_resource<layer_${nth}>`;
  const code = [
    Buffer.from(`func.func @main(%x0: ${row}) -> ${row} {
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>\n`),
    ...each(
      (n) => `  %w${n} = "tosa.const"() <{values = ${value(n)} : ${matrix}}> : () -> ${matrix}
  %t${n} = tosa.transpose %w${n} {perms = array<i32: 0, 2, 1>} : (${matrix}) -> ${matrix}
  %x${n + 1} = tosa.matmul %x${n}, %t${n}, %zero, %zero : (${row}, ${matrix}, tensor<1xf32>, tensor<1xf32>) -> ${row}\n`,
    ),
    Buffer.from(`  return %x${layers} : ${row}\n}\n`),
  ];
  if (form === "inline") return Buffer.concat(code);
  return Buffer.concat([
    ...code,
    Buffer.from("{-#\n  dialect_resources: {\n    builtin: {"),
    ...each((nth) => `${nth ? "," : ""}\n      layer_${nth}: "0x04000000${data(nth)}"`),
    Buffer.from("\n    }\n  }\n#-}\n"),
  ]);
}

export function nativeTool(tool: string, input: string | Uint8Array, flags = ""): Buffer {
  const program = `${process.env.MLIR_NATIVE_TOOLS}/${tool}`;
  return execFileSync(program, flags.split(" ").filter(Boolean), { input, maxBuffer: 2 ** 30 });
}

export const modelBytecode = (shape: ModelShape): Buffer =>
  nativeTool("mlir-opt", modelText(shape), "--emit-bytecode");
