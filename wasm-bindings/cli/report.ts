// The JSON that `trace` prints. docs/command-line.md describes it.
import type { Point, SurveyItem } from "../client/protocol.ts";
import type { Run } from "../client/run.ts";
import type { Diagnostic, Outcome, Step } from "../client/trace.ts";

type Surveyed = Extract<SurveyItem, { type: "step" }>;

export interface Report {
  outcome: Outcome;
  output: string | null;
  diagnostics: Diagnostic[];
  steps: object[];
  /** What could not be found out about the run. That is no fault of the run. */
  unobserved: string[];
  [more: string]: unknown;
}

function errorOn(source: string, message: string): Diagnostic {
  const place = { source, line: null, column: null };
  return {
    severity: "error",
    message,
    ...place,
    step: null,
    notes: [],
    fixes: [],
    count: 1,
    stack: [],
  };
}

export function failedReport(outcome: Outcome, message: string): Report {
  const diagnostics = [errorOn("command line", message)];
  return { outcome, output: null, diagnostics, steps: [], unobserved: [] };
}

function describeStep(step: Step, surveyed: Surveyed | undefined): object {
  const { id, parent, kind, name, detail, changed, suppressed, rolledBack, matcher } = step;
  return {
    id,
    parent,
    kind,
    name,
    detail,
    // Only a refusal stops a step here.
    status: step.status === "stopped" ? "definite" : step.status,
    changed,
    suppressed,
    valid: surveyed?.valid ?? null,
    rolledBack,
    matcher,
    ...step.place,
    milliseconds: Math.round(step.milliseconds * 1000) / 1000,
    ...(step.failures.length > 0 && { failures: step.failures }),
    ...(step.printed && { printed: step.printed }),
    ...(surveyed?.appliedToNothing && { appliedToNothing: true }),
    ...(surveyed?.brokeIR && { brokeIR: surveyed.brokeIR }),
    ...(surveyed?.findings.length && { findings: surveyed.findings }),
  };
}

/** Resolves to null, and says why in the report, if the question fails. */
function observe<T>(report: Report, what: string, answer: Promise<T>): Promise<T | null> {
  return answer.catch((error: Error) => {
    report.unobserved.push(`${what}: ${error.message}`);
    return null;
  });
}

export async function reportOn(run: Run): Promise<Report> {
  const { outcome, output, diagnostics, printed } = run;
  const flags = run.prepared?.flags ?? run.document.flags;
  const leftovers: object[] = [];
  const report: Report = {
    outcome,
    output,
    diagnostics,
    steps: [],
    flags,
    printed,
    leftovers,
    unobserved: [],
  };
  const surveyed = new Map<number, Surveyed>();
  const survey = run.replays.survey((item) => {
    if (item.type === "step") surveyed.set(item.id, item);
    else if (item.type === "leftover" && item.category !== "other")
      leftovers.push({ name: item.name, step: item.step, count: item.count });
  });
  await observe(report, "validity", survey);
  report.steps = run.steps.map((step) => describeStep(step, surveyed.get(step.id)));
  return report;
}

/** Adds the IR around one step, the handles after it and, on request, its rewrites. */
export async function addStep(
  report: Report,
  run: Run,
  id: number,
  patterns: boolean,
): Promise<void> {
  const step = run.steps[id];
  if (!step) {
    report.diagnostics.push(errorOn("command line", `The run has no step ${id}`));
    if (report.outcome === "ok") report.outcome = "error";
    return;
  }
  const text = async (point: Point): Promise<string | null> =>
    (await observe(report, point.side, run.replays.texts([point], { urgent: true })))?.[0] ?? null;
  const after: Point = { step: id, side: "after" };
  const ended = step.after !== null;
  report.before = await text({ step: id, side: "before" });
  report.after = ended ? await text(after) : null;
  const details = ended ? await observe(report, "handles", run.replays.details(after)) : null;
  report.handles = (details?.handles ?? []).map(({ name, state, kind, endedBy, entries }) => ({
    name,
    state,
    ops: entries.map((entry) => entry.label),
    lines: entries.map((entry) => entry.line),
    kind,
    endedBy,
  }));
  if (details?.pipelines.length) report.pipelines = details.pipelines;

  const rewrites = patterns ? await observe(report, "patterns", run.replays.rewrites(id)) : null;
  if (!rewrites) return;
  report.rejected = rewrites.rejected;
  for (const { attempt, name, op } of rewrites.applied) {
    const fields = { kind: "pattern", name, detail: op, status: "ok", changed: true };
    report.steps.push({
      id: `${id}.${attempt}`,
      parent: id,
      ...fields,
      suppressed: false,
      valid: null,
    });
  }
}
