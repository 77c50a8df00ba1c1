// Runs upstream's GPU integration tests in the evaluator. No GPU is here to run them natively, so
// what they print is held to their CHECK lines.
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Engine } from "#client";
import { describeRace } from "#client/check-text.ts";
import { evaluate } from "#client/evaluate.ts";
import type { Verdict } from "./compare.ts";

const DIRECTIVE = /\/\/\s*CHECK(?:-NEXT|-SAME|-DAG|-LABEL|-COUNT-(\d+))?:(.*)/g;

function patternOf(expected: string): RegExp {
  const escaped = (text: string): string =>
    text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&").replace(/\s+/g, "\\s+");
  const parts = expected.trim().split(/\{\{(.*?)\}\}(?!\})/);
  return new RegExp(
    parts.map((part, at) => (at % 2 ? `(?:${part})` : escaped(part))).join(""),
    "g",
  );
}

/** The first CHECK line that the output lacks, taking them in order. */
function firstUnmet(text: string, output: string): string | undefined {
  let from = 0;
  for (const [, count = "1", expected = ""] of text.matchAll(DIRECTIVE))
    for (let left = Number(count); left > 0; left--) {
      const pattern = patternOf(expected);
      pattern.lastIndex = from;
      if (!pattern.test(output)) return expected.trim();
      from = pattern.lastIndex;
    }
  return undefined;
}

/** The names and texts of those that run a program and check what it prints. */
export function gpuTests(folder: string): [string, string][] {
  return globSync("GPU/**/*.mlir", { cwd: folder })
    .sort()
    .map((path): [string, string] => [path, readFileSync(join(folder, path), "utf8")])
    .filter(([, text]) => text.includes("mlir-runner") && text.search(DIRECTIVE) >= 0);
}

export async function judgeGpuTest(engine: Engine, text: string): Promise<Verdict> {
  const { stop, callCount, calls, printed, race } = await evaluate(engine, text);
  if (callCount > 0) return { kind: "not covered", detail: `it calls ${calls[0]?.slice(0, 40)}` };
  if (stop)
    return {
      kind: stop.kind === "undefined" ? "undefined" : "not covered",
      detail: `${stop.op ?? ""}: ${stop.message}`,
    };
  const unmet = firstUnmet(text, printed.replace(/[ \t]+/g, " "));
  if (unmet === undefined) return { kind: "agrees", detail: race ? describeRace(race) : "" };
  if (race) return { kind: "undefined", detail: describeRace(race) };
  return { kind: "differs", detail: `it does not print ${unmet}` };
}
