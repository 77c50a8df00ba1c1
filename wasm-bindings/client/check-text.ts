// A check in words, for the page, the command line and the reproducer.
import type { Check } from "./check.ts";
import type { Run } from "./run.ts";
import type { Arguments, Mismatch, Stop } from "./schemas/check.ts";

export function describeStop({ op, message }: Stop): string {
  return op === null || message.includes(op) ? message : `${message} (${op})`;
}

export function describeMismatch({ what, expected, actual, fault }: Mismatch): string {
  if (fault) return `it has undefined behaviour: ${describeStop(fault)}`;
  return `${what} is ${actual}, where the original has ${expected}`;
}

function describeCall(name: string, values: Arguments): string {
  const shown = values.map(({ text }) => (text.length > 60 ? `${text.slice(0, 50)}…` : text));
  return `@${name}(${shown.join(", ")})`;
}

/** One sentence. */
export function describeCheck(check: Check, run?: Run): string {
  const { difference, reason, inputs } = check;
  if (difference) {
    const step = `step ${difference.step} ${run?.steps[difference.step]?.name ?? ""}`.trim();
    const call = describeCall(check.function ?? "", difference.arguments);
    return `Differs after ${step}: in ${call}, ${describeMismatch(difference)}`;
  }
  if (!reason) return `Same on ${inputs} input${inputs === 1 ? "" : "s"}`;
  return `Not checked: ${check.function ? `@${check.function}: ` : ""}${describeStop(reason)}`;
}

/** A reproducer of the step to blame, with the difference in the comments at its top. */
export function withDifference(
  reproducer: string,
  check: Pick<Check, "function" | "difference">,
): string {
  const { difference } = check;
  if (!difference) return reproducer;
  const lines = [
    `The output is wrong: in @${check.function}, ${describeMismatch(difference)}.`,
    ...difference.arguments.map(({ type, text }, nth) => `  %arg${nth} = ${text} : ${type}`),
    "`mlir-explorer check` on this file looks for the difference again.",
  ];
  // A name may hold anything, and must neither end the comment nor begin a command for lit.
  const comments = lines.map((line) => `// ${line.replace(/[\r\n]|(?<=RUN):/g, " ")}\n`).join("");
  return reproducer.replace("\n\n", () => `\n${comments}\n`);
}
