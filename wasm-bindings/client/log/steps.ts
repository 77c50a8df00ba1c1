import type { LoggedStep } from "../schemas/log.ts";
import type { Diagnostic, Step } from "../trace.ts";

/** What to tell the user of a step whose change the log does not show. */
export const GAPS: Record<NonNullable<Step["gap"]>, string> = {
  first: "This is the log's first dump of this op, so what the pass changed is not known.",
  last: "The log does not show this op after the pass, so what the pass changed is not known.",
  cut: "The log is cut off in the middle of this dump, so it is compared with nothing.",
};

const PARTIAL =
  "The log shows only some of the ops in this one on both sides of the pass. " +
  "The diff is of those, and leaves out any change to the rest.";

export function logMessage(
  severity: Diagnostic["severity"],
  message: string,
  step: number | null,
): Diagnostic {
  const place = { source: "log", line: null, column: null };
  return { severity, message, ...place, notes: [], fixes: [], step, count: 1, stack: [] };
}

/** A side that the log does not show is given the other's text. */
export function toStep(logged: LoggedStep): Step {
  const [id, name, detail, line, before, after, failed, isPartial, isCutOff] = logged;
  const gap = isCutOff ? "cut" : before === null ? "first" : after === null ? "last" : undefined;
  return {
    id,
    parent: null,
    kind: "pass",
    name,
    detail,
    within: "",
    round: 0,
    matcher: false,
    onClone: false,
    local: false,
    place: { source: "log", line, column: 1 },
    depth: 0,
    children: [],
    // Its other side may be in a later piece.
    status: failed ? "definite" : gap === "last" ? "running" : "ok",
    suppressed: false,
    rolledBack: false,
    before: before ?? after ?? 0,
    after: after ?? before,
    changed: !gap && before !== after,
    gap,
    milliseconds: 0,
    failures: [],
    diagnostics: isPartial ? [logMessage("note", PARTIAL, id)] : [],
    printed: "",
  };
}
