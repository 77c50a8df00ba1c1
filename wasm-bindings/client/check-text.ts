// A check in words, for the page, the command line and the reproducer.
import type { Check } from "./check.ts";
import { withComments } from "./comments.ts";
import type { Run } from "./run.ts";
import type { Arguments, Coverage, Gap, Mismatch, Race, Stop } from "./schemas/check.ts";

const SHOWN_ARGUMENTS = 8;

export function describeStop({ op, message }: Stop): string {
  return op === null || message.includes(op) ? message : `${message} (${op})`;
}

export function describeRace({ element, accesses }: Race): string {
  const told = accesses.map(
    ({ who, writes, op }) => `${who} ${writes ? "writes" : "reads"} it (${op})`,
  );
  return `a race on ${element}: ${told.join(" and ")}`;
}

export function describeMismatch({ what, expected, actual, fault, race }: Mismatch): string {
  if (fault?.fault === "endless-loop") return describeStop(fault);
  if (fault) return `it has undefined behaviour: ${describeStop(fault)}`;
  if (race) return `it has ${describeRace(race)}`;
  return `${what} is ${actual}, where the original has ${expected}`;
}

export function describeGap({ what, expected, actual, size }: Gap): string {
  const share = size === null ? "" : `, which is ${size.toExponential(1)} of the largest value`;
  return `${what} is ${actual}, where the original has ${expected}${share}`;
}

export function describeCoverage({
  changedOps,
  opsRun,
  sides,
  sidesRun,
  compared,
}: Coverage): string {
  const parts = [`${compared} value${compared === 1 ? "" : "s"} compared`];
  if (changedOps > 0) parts.push(`${opsRun} of ${changedOps} changed ops run`);
  if (sides > 0) parts.push(`${sidesRun} of ${sides} sides of their choices taken`);
  return parts.join(", ");
}

function describeCall(name: string, values: Arguments): string {
  const shown = values
    .slice(0, SHOWN_ARGUMENTS)
    .map(({ text }) => (text.length > 60 ? `${text.slice(0, 50)}…` : text));
  if (values.length > SHOWN_ARGUMENTS) shown.push(`and ${values.length - SHOWN_ARGUMENTS} more`);
  return `@${name}(${shown.join(", ")})`;
}

/** A sentence or two. */
export function describeCheck(check: Check, run?: Run): string {
  const { difference, reason, rounding, from } = check;
  const step = (id: number): string => `step ${id} ${run?.steps[id]?.name ?? ""}`.trim();
  const inputs = (count: number): string => `${count} input${count === 1 ? "" : "s"}`;
  const start = from === null ? "" : `. Checking began after ${step(from)}`;
  if (difference) {
    const call = describeCall(check.function ?? "", difference.arguments);
    const promise = difference.promise === null ? "" : `. ${difference.promise}`;
    return `Differs after ${step(difference.step)}: in ${call}, ${describeMismatch(difference)}${promise}${start}`;
  }
  if (reason) {
    const name = check.function ? `@${check.function}: ` : "";
    return `Not checked: ${name}${describeStop(reason)}${start && `${start}, and found no difference`}`;
  }
  if (!rounding) return `Same on ${inputs(check.inputs)}: ${describeCoverage(check.coverage)}`;
  return `Same on ${inputs(check.inputs)}, within rounding from ${step(rounding.step)} on: ${describeGap(rounding)}`;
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
    ...(difference.promise === null ? [] : [`${difference.promise}.`]),
    ...difference.arguments.map(({ type, text }, nth) => `  %arg${nth} = ${text} : ${type}`),
    "`mlir-explorer check` on this file looks for the difference again.",
  ];
  return withComments(reproducer, lines);
}
