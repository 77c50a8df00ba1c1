// From a run that fails to the smallest file that fails alike. docs/reducing.md describes it.
import { Survey } from "../analysis/survey.ts";
import { EngineError } from "../ask.ts";
import { type Check, check } from "../check.ts";
import { type Document, makeDocument } from "../document.ts";
import type { Engine } from "../engine.ts";
import type { Run } from "../run.ts";
import { type Failure, type FailureKind, failuresOf } from "./failures.ts";
import { type Finding, type Goal, isRunnable, Judge } from "./judge.ts";
import { writeReport } from "./report.ts";
import { askUntilCrash, type Setting, Shrinking, withWeightsOf } from "./shrink.ts";

export interface ReduceOptions {
  /** One of `failuresOf` the run, or the first of a kind. By default the gravest that it has. */
  failure?: Failure | FailureKind | undefined;
  /** Keeps an op of this name or else this text in the output, instead of a failure. */
  keep?: string | undefined;
  /** The run's check, if it has been checked already. */
  check?: Check | null | undefined;
  /** Ends the search, which then gives the best result so far. */
  signal?: AbortSignal | undefined;
  onProgress?: Setting["onProgress"];
}

export interface Reduction {
  /** Its payload is one file with a RUN line for stock mlir-opt, and its flags are blank. */
  document: Document;
  /** As the result shows it. Null with `keep`. */
  failure: Failure | null;
  tried: number;
  isStopped: boolean;
}

/** A result counts as a hang once it has run this long, or as long as the user's own run might. */
const HANG_SECONDS = 10;
/** If it ends sooner, it was only slow. The search then begins again with more patience. */
const MORE_PATIENCE = 5;

async function chooseGoal(engine: Engine, run: Run, options: ReduceOptions) {
  const { failure: wanted, keep, signal } = options;
  let found = options.check;
  if (keep !== undefined && run.outcome !== "ok")
    throw new EngineError("The run fails, so it has no output in which to keep anything");
  if (keep !== undefined) return { goal: { kind: "keep", query: keep } as const };
  if (typeof wanted === "object") return { goal: wanted, found };
  const survey = new Survey();
  const isWanted = ({ kind }: Failure): boolean => kind === (wanted ?? kind);
  const first = (): Failure | undefined => failuresOf(run, survey, found).find(isWanted);
  if (!["crash", "hang"].includes(first()?.kind ?? "")) await survey.take(run);
  if (wanted === "differs" || (!wanted && (first()?.kind ?? "suppressed") === "suppressed"))
    found ??= await check(engine, run, { signal, lane: "reduce" });
  const goal = first();
  if (goal) return { goal, found };
  const unchecked = found?.reason ? ` Check found no difference, but: ${found.reason.message}` : "";
  throw new EngineError(
    `The run has no failure${wanted ? ` of the kind '${wanted}'` : ""} to keep.${unchecked}`,
  );
}

/** The first of the documents that meets the goal. */
async function firstFound(
  { judge, signal }: Setting,
  documents: Document[],
  best: Finding,
): Promise<Finding | undefined> {
  for (const document of documents) {
    const found = await judge.find(withWeightsOf(best.document, document), best, signal);
    if (found) return found;
  }
  return undefined;
}

/** Stock forms of the IR just before the failing step, and then of the whole document. */
async function findStart(setting: Setting, run: Run): Promise<Finding> {
  const { inputOnly, signal, judge } = setting;
  const { original } = judge;
  const step = original.failure?.step ?? null;
  const { files } = run.document;
  const late = step === null ? null : await run.replays.reproducer(step, signal).catch(() => null);
  const documents = [run.document];
  if (late) documents.unshift(makeDocument({ payload: late, files, weights: run.weights }));
  for (const document of documents) {
    const request = { command: "stockForms", document, inputOnly } as const;
    const forms = await askUntilCrash<"stockForms">(setting, request);
    const found = await firstFound(setting, forms, { ...original, document });
    if (found) return found;
  }
  throw new EngineError(
    inputOnly
      ? "The run's output has no such op or text"
      : "The failure did not come back when the document was run again",
  );
}

async function withMain(setting: Setting, best: Finding): Promise<Finding | undefined> {
  const { document, verdict } = best;
  if (!verdict?.difference) return undefined;
  const { arguments: inputs, what } = verdict.difference;
  const call = { function: verdict.function, arguments: inputs.map(({ text }) => text), what };
  const request = { command: "addMain", document, ...call } as const;
  return firstFound(setting, await askUntilCrash<"addMain">(setting, request), best);
}

/** The smallest that it comes to before it is done or stopped. */
async function shrink(setting: Setting, start: Finding): Promise<Finding> {
  const { judge, signal } = setting;
  let shrinking = new Shrinking(setting, start);
  try {
    judge.wantsRunnable = !!start.verdict && isRunnable(start.verdict);
    await shrinking.run();
    if (!start.verdict || judge.wantsRunnable) return shrinking.best;
    judge.wantsRunnable = true;
    const called = await withMain(setting, shrinking.best);
    judge.wantsRunnable = !!called;
    if (!called) return shrinking.best;
    shrinking = new Shrinking(setting, called);
    await shrinking.run();
  } catch (error) {
    if (!signal?.aborted) throw error;
  }
  return shrinking.best;
}

/**
 * Waits for the run. It rejects with an `EngineError` if there is nothing to keep, or if the signal
 * stops it before it has any result.
 */
export async function reduce(
  engine: Engine,
  run: Run,
  options: ReduceOptions = {},
): Promise<Reduction> {
  const { signal, onProgress } = options;
  await run.finished;
  if (run.outcome === "unavailable")
    throw new EngineError(run.diagnostics.at(-1)?.message ?? "", false, true);
  const { goal, found }: { goal: Goal; found?: Check | null } = await chooseGoal(
    engine,
    run,
    options,
  );
  const cause = goal.kind === "differs" ? goal.cause : undefined;
  const verdict = found?.functions.find(({ difference }) => difference === cause);
  const judge = new Judge(engine, run, goal, verdict);
  const lane = engine.lane("reduce");
  const setting = { lane, judge, inputOnly: goal.kind === "keep", signal, onProgress };
  const hangSeconds = Math.min(HANG_SECONDS, run.timeoutSeconds);

  const result = (document: Document, { failure }: Finding, isStopped: boolean): Reduction => ({
    document,
    failure: failure ?? null,
    tried: judge.tried,
    isStopped,
  });

  let start = await findStart(setting, run);
  for (;;) {
    const best = await shrink(setting, start);
    const usual = judge.limitFor(best.document, best);
    const seconds = goal.kind === "hang" ? Math.max(usual, hangSeconds) : usual;
    try {
      signal?.throwIfAborted();
      const document = await writeReport(lane, goal, best, seconds);
      // The very file that the user gets must fail alike. Its comments and its RUN line are new.
      const last = await judge.find(document, best, signal, seconds);
      if (last) return result(document, last, false);
      if (seconds === usual)
        throw new EngineError(
          "The failure does not come every time, so the result would not show it",
        );
      judge.patience *= MORE_PATIENCE;
      start = await findStart(setting, run);
    } catch (error) {
      if (!signal?.aborted) throw error;
      return result(await writeReport(lane, goal, best, usual), best, true);
    }
  }
}
