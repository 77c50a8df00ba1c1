// The reduced document as one file that says what it shows.
import { askOne, EngineError } from "../ask.ts";
import { withDifference } from "../check-text.ts";
import { withComments } from "../comments.ts";
import { type Document, makeDocument } from "../document.ts";
import type { Lane } from "../lane.ts";
import type { Answer, Difference } from "../protocol.ts";
import type { FailureKind } from "./failures.ts";
import { type Finding, type Goal, isRunnable } from "./judge.ts";
import { givesNoReason } from "./reasons.ts";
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

function describe(goal: Goal, { failure, stepName, reason }: Finding, seconds: number): string[] {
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
    ...(givesNoReason(stepName, failure) ? describeReason(reason) : []),
  ];
}

function describeReason(reason: string[]): string[] {
  return reason.length > 0
    ? ["Its debug log ends as it did before the reduction:", ...reason.map((line) => `  ${line}`)]
    : ["It gives no reason, so the cause may have been another before the reduction."];
}

/** Why the two commands that end in mlir-runner may print the same. */
function caveatOf({ race, fault, actual }: Difference): string[] {
  if (race) return ["The runner has one thread, so it shows no race."];
  const isUndefined = fault ? fault.fault !== "out-of-bounds" : actual === "undefined";
  return isUndefined ? ["What the output does is undefined, so the runner may not show it."] : [];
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
  const write = (lowered: typeof miscompile): Promise<Answer<"stockFile">> => {
    const request = { command: "stockFile", document, miscompile: lowered } as const;
    return askOne<"stockFile">(lane, { request, files: filesFor(document) });
  };
  const { text, runs } = await write(miscompile).catch((error) => {
    // The lowering for the runner may crash too.
    if (!miscompile || !(error instanceof EngineError)) throw error;
    return write(null);
  });
  const lines = describe(goal, best, seconds);
  if (verdict && !runs)
    lines.push(
      hasMain
        ? "No RUN line calls mlir-runner, as no pipeline was found that lowers this for a CPU."
        : "There is no @main for mlir-runner, as none was found that keeps the difference.",
    );
  else if (verdict?.difference) lines.push(...caveatOf(verdict.difference));
  if (text.includes("transform.apply_patterns.pdl"))
    lines.push("Stock mlir-opt lacks transform.apply_patterns.pdl, which is MLIR Explorer's own.");
  const payload = withComments(verdict ? withDifference(text, verdict) : text, lines);
  const { files, weights } = document;
  return makeDocument({ payload, files, ...(weights && { weights }) });
}
