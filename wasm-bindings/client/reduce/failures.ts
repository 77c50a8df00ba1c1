// What went wrong in a run, told so that the same can be recognized in another.
import { ancestors, culprit, suppressedSteps } from "../analysis/steps.ts";
import type { Survey } from "../analysis/survey.ts";
import type { Check } from "../check.ts";
import { describeMismatch } from "../check-text.ts";
import type { Difference, Message } from "../protocol.ts";
import type { Run } from "../run.ts";
import type { Diagnostic } from "../timeline.ts";
import { LEFT_DANGLING, type Step } from "../trace.ts";

export type FailureKind = "crash" | "hang" | "invalid" | "error" | "differs" | "suppressed";

export interface Failure {
  kind: FailureKind;
  /** Null if no step had begun. */
  step: number | null;
  message: string;
  /** The very message or difference that the run, its survey or its check holds. */
  cause: Message | Difference;
  /** Equal for the same failure in any two runs. */
  signature: string;
}

/** What differs between two copies of one message: names of values, places and addresses. */
const INCIDENTAL = /[%^][\w$.-]+|(?<![\w./-])[\w./-]+"?:\d+:\d+|\b0x[\da-f]{5,}\b/gi;

const gist = (message: string): string => message.replace(INCIDENTAL, "_");

function failure(
  kind: FailureKind,
  step: Step | undefined,
  cause: Message,
  marks: unknown[] = [kind, gist(cause.message)],
): Failure {
  const message = cause.message.replace(`${step?.name}: `, "").trim();
  const signature = JSON.stringify([step?.name, ...marks]);
  return { kind, step: step?.id ?? null, message, cause, signature };
}

/** Why the run was cut short, which is the last thing that it says. */
function endingOf(run: Run): Failure[] {
  const { outcome, corrupter, activeStep } = run;
  const last = run.diagnostics.at(-1);
  const isHang = outcome === "timeout" || outcome === "stopped";
  const kind = isHang ? "hang" : outcome === "crash" ? "crash" : undefined;
  if (!last) return [];
  // What comes of freed memory is a matter of luck.
  if (corrupter) return [failure(kind ?? "invalid", corrupter, last, [LEFT_DANGLING])];
  if (kind) return [failure(kind, activeStep, last, isHang ? [kind] : undefined)];
  return outcome === "refused" && activeStep ? [failure("error", activeStep, last)] : [];
}

/** Under --verify-diagnostics, an error is one only if the verifier calls it unexpected. */
function isExpected(run: Run, { message, source, step }: Diagnostic): boolean {
  if (!/-verify-diagnostics\b/.test(run.prepared?.flags ?? "")) return false;
  // There is nothing to reduce in an expectation that no error has met.
  if (source === "flags" && step === null) return message.includes('" was not produced');
  // The interpreter reports a Transform op's error only after that op has ended.
  const own = run.steps[step ?? -1];
  const printers = own ? [own, ...ancestors(run, own)] : [run];
  return !printers.some(({ printed }) => printed.includes(`unexpected error: ${message}`));
}

function errorsOf(run: Run): Failure[] {
  if (run.outcome === "ok") return [];
  const isCutShort = run.outcome !== "error" || run.corrupter !== undefined;
  const all = isCutShort ? run.diagnostics.slice(0, -1) : run.diagnostics;
  const said = all.filter((diagnostic) => !isExpected(run, diagnostic));
  const errors = said
    .filter(({ severity }) => severity === "error")
    .map((error) => failure("error", run.steps[error.step ?? -1], error));
  // Some Transform ops fail with a remark.
  const step = culprit(run);
  const remark = said.find((diagnostic) => diagnostic.step === step?.id);
  return errors.length > 0 || isCutShort || !remark ? errors : [failure("error", step, remark)];
}

function invalidityOf(run: Run, survey: Survey): Failure[] {
  return [...survey.steps.values()].flatMap(({ id, brokeIR }) => {
    const step = run.steps[id];
    if (!brokeIR || step === run.corrupter) return [];
    // The run fails unless a later step repairs the IR, and that is another story.
    return [failure("invalid", step, brokeIR, ["invalid", gist(brokeIR.message), run.outcome])];
  });
}

function differencesOf(run: Run, check: Check): Failure[] {
  const all = check.functions.flatMap(({ difference }) => (difference ? [difference] : []));
  const isConcluded = ({ step }: Difference): number => Number(step === check.step);
  return all
    .toSorted((a, b) => isConcluded(b) - isConcluded(a))
    .map((cause) => {
      const { step, race, fault, actual, promise, suspects } = cause;
      const racers = race?.accesses.map(({ op, writes }) => `${op} ${writes}`).toSorted();
      const how = racers ?? fault?.fault ?? (actual === "undefined" ? actual : "value");
      const marks = [run.steps[step]?.name, "differs", how, promise !== null, suspects.length > 0];
      const signature = JSON.stringify(marks);
      return { kind: "differs", step, message: describeMismatch(cause), cause, signature };
    });
}

/**
 * The gravest comes first. Without a survey, invalid IR shows only as the verifier's error, and
 * without a check no difference shows.
 */
export function failuresOf(run: Run, survey?: Survey | null, check?: Check | null): Failure[] {
  if (run.outcome === "running" || run.outcome === "unavailable") return [];
  return [
    ...endingOf(run),
    ...(survey ? invalidityOf(run, survey) : []),
    ...errorsOf(run),
    ...(check ? differencesOf(run, check) : []),
    ...suppressedSteps(run).map((step) => failure("suppressed", step, step.failures[0] as Message)),
  ];
}
