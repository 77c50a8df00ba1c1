// The programs that mutants are made from, and the draw of one.
import { globSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { type Document, makeDocument } from "#client";
import { parseExample } from "../../examples/parse.ts";
import { isTransformTest, selectCases } from "../parity/cases.ts";
import { shuffled } from "../parity/shuffle.ts";
import { chunksOf, documentOf } from "../views/chunks.ts";
import type { Kind } from "./mutators.ts";

/** Tests of code for other machines than a CPU or a GPU's portable dialect are left out. */
const FOLDERS =
  /^(?:Transforms|Dialect\/(?:Affine|Arith|Bufferization|Complex|GPU|Index|Linalg|Math|MemRef|SCF|Tensor|Tosa|Vector)|Conversion\/\w+To(?:LLVM|Standard|SCF|ControlFlow|Linalg|Arith|Tensor|GPU|OpenMP))\//;
/** How often each origin is drawn. The kernels of this folder serve only for barriers. */
const ORIGINS = { transform: 9, passes: 9, gallery: 2 };
const BARRIER_ORIGINS = { transform: 1, passes: 1, gallery: 1, kernels: 2 };
/** Words in a test, or in the output that it expects, without which the kind is unlikely to apply. */
const HINTS: Record<Kind, RegExp> = {
  op: /arith\.|math\.|linalg\.|vector\.|tosa\./,
  constant: /constant|tosa\.const/,
  bound: /\.for|\.parallel|tile_using/,
  predicate: /cmp[if]|[if]cmp|affine\.if|greater/,
  map: /affine[._]|transpose|transfer_/,
  mask: /mask|in_bounds = \[[^\]]*false/,
  barrier: /barrier|map_nested_forall/,
};
const RETYPINGS = ["f32 i32", "f32 i32", "f16 i16", "bf16 i8", "f64 i64"];

export interface Source {
  origin: string;
  file: string;
  name: string;
  document: Document;
}

export function readPool(tests: string): Source[] {
  const upstream = selectCases(tests, [])
    .cases.filter(({ path }) => FOLDERS.test(path) && !/invalid/.test(path))
    .flatMap((item) =>
      chunksOf(item).map((chunk) => ({
        origin: isTransformTest(item) ? "transform" : "passes",
        file: item.path,
        name: `${item.path} ${chunk.index}`,
        document: documentOf(chunk),
      })),
    );
  const gallery = globSync(join(import.meta.dirname, "../../examples/*.mlir")).map((path) => {
    const name = `examples/${basename(path)}`;
    const { document } = parseExample(name, readFileSync(path, "utf8"));
    return { origin: "gallery", file: name, name, document };
  });
  const payload = readFileSync(join(import.meta.dirname, "kernels.mlir"), "utf8");
  const kernels = ["--cse", "--gpu-kernel-outlining"].map((flags) => ({
    origin: "kernels",
    file: "kernels.mlir",
    name: `kernels.mlir ${flags}`,
    document: makeDocument({ payload, flags }),
  }));
  return [...upstream, ...gallery, ...kernels].filter(({ document }) =>
    document.payload.includes("func"),
  );
}

/** Upstream's tests are mostly of f32 and i32, so most draws put other types in their place. */
function retyped(source: Source, seed: string): Source {
  const [types = ""] = shuffled(RETYPINGS, `${seed} types`);
  const [float = "", integer = ""] = types.split(" ");
  const retype = (text: string): string =>
    text
      .replace(/(?<![a-wyzA-Z_%@])f32\b/g, float)
      .replace(/(?<![a-wyzA-Z_%@]|array<)i32\b/g, integer);
  const { payload, schedule } = source.document;
  const document = { ...source.document, payload: retype(payload), schedule: retype(schedule) };
  return document.payload === payload
    ? source
    : { ...source, name: `${source.name} as ${types}`, document };
}

/** An origin, then a file, then a chunk. Adding a file changes few draws. */
export function drawSource(pool: Source[], kind: Kind, seed: string): Source | undefined {
  const weighted = Object.entries(kind === "barrier" ? BARRIER_ORIGINS : ORIGINS).flatMap(
    ([name, weight]) => Array(weight).fill(name),
  );
  const [origin] = shuffled<string>(weighted, `${seed} origin`);
  const fitting = pool.filter(
    (source) =>
      source.origin === origin &&
      HINTS[kind].test(source.document.payload + source.document.schedule),
  );
  const [file] = shuffled(
    Map.groupBy(fitting, ({ file }) => file),
    `${seed} file`,
    ([name]) => name,
  );
  const [source] = shuffled(file?.[1] ?? [], `${seed} chunk`);
  return source && retyped(source, seed);
}
