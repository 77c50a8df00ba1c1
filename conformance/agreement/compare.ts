// Runs a program natively, and in the evaluator as it is written, halfway and lowered.
import type { Engine } from "#client";
import { describeRace } from "#client/check-text.ts";
import { evaluate } from "#client/evaluate.ts";
import {
  attempt,
  type Native,
  NotRunnable,
  runTool,
  sharedLibraries,
  TIMEOUT_SECONDS,
} from "../native/tools.ts";
import type { Program } from "./program.ts";

/** Numbers are printed with six digits, and the last may round either way. */
const TOLERANCE = 2e-5;

export interface Verdict {
  /** "undefined" means that the evaluator found undefined behaviour. */
  kind: "agrees" | "differs" | "undefined" | "not covered";
  detail: string;
}

function tokensOf(output: string): string[] {
  return output
    .replace(/base@ = \w+/g, "base@")
    .replaceAll("-nan", "nan")
    .split(/(-?\d+(?:\.\d+)?(?:e[-+]\d+)?|-?inf|nan|undefined)/);
}

function isSame(native: string, ours: string, noise: number): boolean {
  if (native === ours || ours === "undefined") return true;
  const isInteger = (token: string): boolean => /^-?[1-9]\d*$/.test(token);
  if (isInteger(native) && isInteger(ours)) return false;
  const [a, b] = [Number.parseFloat(native), Number.parseFloat(ours)];
  return Math.abs(a - b) <= Math.max(TOLERANCE * Math.abs(a), noise);
}

/** Empty if there is none. What the evaluator calls undefined may natively be any number. */
export function firstDifference(native: string, ours: string, noise = 0): string {
  const [expected, actual] = [tokensOf(native), tokensOf(ours)];
  let at = expected.findIndex((token, index) => !isSame(token, actual[index] ?? "", noise));
  if (at < 0 && actual.length > expected.length) at = expected.length;
  if (at < 0) return "";
  const line = expected.slice(0, at).join("").split("\n").length;
  const show = (output: string): string =>
    output.split("\n")[line - 1]?.slice(0, 200) ?? "(the end)";
  return `line ${line}\n    native:    ${show(native)}\n    evaluator: ${show(ours)}`;
}

async function judge(
  engine: Engine,
  program: Program,
  text: string,
  native: string,
): Promise<Verdict> {
  const { stop, callCount, printed, results, race } = await evaluate(engine, text, {
    function: program.entry,
    timeoutSeconds: TIMEOUT_SECONDS,
  });
  if (callCount > 0) return { kind: "not covered", detail: "it calls an unknown function" };
  if (stop)
    return {
      kind: stop.kind === "undefined" ? "undefined" : "not covered",
      detail: `${stop.op ?? ""}: ${stop.message}`,
    };
  if (race) return { kind: "undefined", detail: describeRace(race) };
  const output = printed + results.map((result) => `${result.text}\n`).join("");
  const detail = firstDifference(native, output, program.noise);
  if (detail) return { kind: "differs", detail };
  return { kind: "agrees", detail: output.includes("undefined") ? "some output is undefined" : "" };
}

/** A verdict on each form, or nothing if the native tools fail. */
export async function compare(
  engine: Engine,
  native: Native,
  program: Program,
): Promise<Record<string, Verdict> | undefined> {
  const forms: Record<string, string> = { written: program.text };
  let lowered = program.text;
  for (const [at, args] of program.stages.entries()) {
    const next = await attempt(() => runTool(native, "mlir-opt", args, lowered));
    if (next instanceof NotRunnable) return undefined;
    if (at === 1) forms.halfway = lowered;
    lowered = next;
  }
  for (const [form, { text, flags }] of Object.entries(program.twins ?? {})) {
    const twin = await attempt(() => runTool(native, "mlir-opt", flags, text));
    if (twin instanceof NotRunnable) return undefined;
    forms[form] = twin;
  }
  const args = ["-e", program.entry, ...program.runner, sharedLibraries(native)];
  const output = await attempt(() => runTool(native, "mlir-runner", args, lowered));
  if (output instanceof NotRunnable) return undefined;
  const verdicts: Record<string, Verdict> = {};
  for (const [form, text] of Object.entries({ ...forms, lowered }))
    verdicts[form] = await judge(engine, program, text, output);
  return verdicts;
}
