// The reduced document as one file that says what it shows.
import { askOne } from "../ask.ts";
import { withDifference } from "../check-text.ts";
import { withComments } from "../comments.ts";
import { type Document, makeDocument } from "../document.ts";
import type { Lane } from "../lane.ts";
import type { FailureKind } from "./failures.ts";
import { type Finding, type Goal, isRunnable } from "./judge.ts";
import { filesFor } from "./shrink.ts";

const SHOWN = { lines: 3, characters: 300 };

const VERBS: Record<Exclude<FailureKind, "hang" | "differs">, string> = {
  crash: "crashes",
  invalid: "makes the IR invalid",
  error: "fails",
  suppressed: "fails, and the failure is suppressed",
};

/** Whether it is a result of `reduce`, edited or not. */
export function isReduced({ payload }: Document): boolean {
  return /^(\/\/ RUN: .*\n)+\/\/ Reduced with MLIR /.test(payload);
}

function describe(goal: Goal, { failure, stepName }: Finding, seconds: number): string[] {
  const subject = stepName ? `'${stepName}'` : "Before any pass runs, mlir-opt";
  if (goal.kind === "keep") return [`The output has: ${goal.query}`];
  if (!failure || failure.kind === "differs") return [`The step at fault is ${subject}.`];
  if (failure.kind === "hang")
    return [`${subject} is still running after ${Number(seconds.toFixed(1))} s.`];
  const lines = failure.message.split("\n").slice(0, SHOWN.lines);
  return [
    `${subject} ${VERBS[failure.kind]}:`,
    ...lines.map((line) => `  ${line.slice(0, SHOWN.characters)}`),
    ...(/Assertion failed|UNREACHABLE/.test(failure.message)
      ? ["A build of MLIR without assertions may not stop there."]
      : []),
  ];
}

export async function writeReport(
  lane: Lane,
  goal: Goal,
  best: Finding,
  seconds: number,
): Promise<Document> {
  const { document, verdict, output, stepName: blamed = "" } = best;
  const checksBounds = verdict?.difference?.fault?.fault === "out-of-bounds";
  const hasMain = !!verdict && isRunnable(verdict);
  const miscompile = hasMain && output !== null ? { output, blamed, checksBounds } : null;
  const request = { command: "stockFile", document, miscompile } as const;
  const { text, runs } = await askOne<"stockFile">(lane, { request, files: filesFor(document) });
  const lines = describe(goal, best, seconds);
  if (verdict && !runs)
    lines.push(
      hasMain
        ? "No RUN line calls mlir-runner, as no pipeline was found that lowers this for a CPU."
        : "There is no @main for mlir-runner, as none was found that keeps the difference.",
    );
  else if (verdict?.difference?.race) lines.push("The runner has one thread, so it shows no race.");
  if (text.includes("transform.apply_patterns.pdl"))
    lines.push("Stock mlir-opt lacks transform.apply_patterns.pdl, which is MLIR Explorer's own.");
  const payload = withComments(verdict ? withDifference(text, verdict) : text, lines);
  const { files, weights } = document;
  return makeDocument({ payload, files, ...(weights && { weights }) });
}
