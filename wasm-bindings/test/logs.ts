// Real logs, from native mlir-opt.
import { spawnSync } from "node:child_process";
import { join } from "node:path";

const kernel = (name: string, scale: number): string => `
  func.func @${name}(%i: index, %m: memref<?xindex>) {
    %unused = affine.apply affine_map<(d) -> (d + ${scale})>(%i)
    affine.for %j = 0 to 2 {
      %a = affine.apply affine_map<(d) -> (d * ${scale})>(%j)
      %b = affine.apply affine_map<(d) -> (d * ${scale})>(%j)
      affine.if affine_set<(d) : (d - 1 >= 0)>(%j) {
        memref.store %a, %m[%b] : memref<?xindex>
      }
    }
    return
  }`;

/** It has aliases, a global, a nested module, and a function that only symbol-dce removes. */
export const PROGRAM = `
  memref.global @counter : memref<i32>
  ${kernel("first", 3)}
  ${kernel("second", 5)}
  func.func private @dead()
  module @inner { ${kernel("third", 7)} }`;

const each = (passes: string): string =>
  `func.func(${passes}),builtin.module(func.func(${passes}))`;

/** Module passes and function passes take turns. */
export const PIPELINE = `--pass-pipeline=builtin.module(${[
  "sccp",
  each("cse,canonicalize"),
  "symbol-dce",
  each("affine-loop-unroll{unroll-factor=2}"),
  "lower-affine",
  "topological-sort",
]})`;

export const AFTER = "--mlir-print-ir-after-all";
export const BEFORE = "--mlir-print-ir-before-all";
export const SERIAL = "--mlir-disable-threading";

/** Both of its streams, in the order in which they were written. */
export function nativeOpt(input: string, args: string[], redirect = "2>&1"): string {
  const tools = process.env.MLIR_NATIVE_TOOLS;
  if (!tools) throw new Error("MLIR_NATIVE_TOOLS must name the folder of the native tools");
  const command = ["-c", `"$@" ${redirect}`, "sh", join(tools, "mlir-opt"), ...args];
  return spawnSync("sh", command, { input, encoding: "utf8" }).stdout;
}

export function nativeLog(args: string[], input = PROGRAM): string {
  return nativeOpt(input, args, "2>&1 >/dev/null");
}

export const dump = (when: string, pass: string, ir: string): string =>
  `// -----// IR Dump ${when} Pass (${pass}) //----- //\n${ir}\n\n`;
