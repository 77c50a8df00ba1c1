// Whether a candidate still does what is to be kept. It is run, surveyed and checked just as the
// user's own document was.
import { Survey } from "../analysis/survey.ts";
import { askOne, EngineError } from "../ask.ts";
import { check } from "../check.ts";
import type { Document } from "../document.ts";
import type { Engine } from "../engine.ts";
import type { FunctionVerdict } from "../protocol.ts";
import { PLAIN, Run } from "../run.ts";
import { type Failure, failuresOf } from "./failures.ts";
import { givesNoReason, reasonIn, withDebugLog } from "./reasons.ts";

/** A failure, or an op or a text in the output. */
export type Goal = Failure | { kind: "keep"; query: string };

/** A document that meets the goal, and how it does. */
export interface Finding {
  document: Document;
  failure: Failure | undefined;
  /** The name of the failure's step. */
  stepName: string | undefined;
  /** Of the function that differs. */
  verdict: FunctionVerdict | undefined;
  /** From the debug log, if the failure's message gives none. */
  reason: string[];
  output: string | null;
  /** How long its steps took, of those that ended. */
  seconds: number;
}

/** For a run that would not end. A large document takes longer to read and to work on. */
const HANG = { seconds: 0.4, secondsPerCharacter: 4e-6 };
/** Any other candidate is given up after this long, and so many times the best one's time. */
const WAIT = { seconds: 3, times: 10 };

function secondsOfSteps({ steps }: Run): number {
  const ended = steps.filter(
    ({ after, parent }) => after !== null && (parent === null || steps[parent]?.after === null),
  );
  return ended.reduce((sum, { milliseconds }) => sum + milliseconds, 0) / 1000;
}

/** Whether mlir-runner would show the difference with nothing added. */
export function isRunnable({ function: name, difference, externals }: FunctionVerdict): boolean {
  if (name !== "main" || !difference?.lasts || externals.length > 0) return false;
  const { arguments: inputs, what, race, fault } = difference;
  return inputs.length === 0 && (what.includes("printed") || race !== null || fault !== null);
}

export class Judge {
  /** Multiplies the time after which a candidate counts as hanging. */
  patience = 1;
  /** The difference must stay one that mlir-runner shows. */
  wantsRunnable = false;
  /** How many documents it has run. */
  tried = 0;

  readonly #engine: Engine;
  readonly #goal: Goal;
  /** Any other error is a sign of another bug. */
  readonly #knownErrors: Set<string>;
  readonly #lastError: string | undefined;
  readonly original: Finding;

  constructor(engine: Engine, run: Run, goal: Goal, verdict: FunctionVerdict | undefined) {
    this.#engine = engine;
    this.#goal = goal;
    const known = failuresOf(run);
    this.#knownErrors = new Set(known.map(({ signature }) => signature));
    const isBeforeGoal = ({ kind, step }: Failure): boolean =>
      kind === "error" && goal.kind === "crash" && (step ?? -1) >= (goal.step ?? 0);
    this.#lastError = known.findLast(isBeforeGoal)?.signature;
    this.original = this.#finding(run, goal.kind === "keep" ? undefined : goal, verdict);
  }

  /** How long a candidate may run, given the best so far. */
  limitFor({ payload }: Document, best: Finding): number {
    const reading = payload.length * HANG.secondsPerCharacter;
    if (this.#goal.kind !== "hang") return WAIT.seconds + WAIT.times * (best.seconds + reading);
    return this.patience * (HANG.seconds + reading) + 3 * best.seconds;
  }

  /** It rejects if the signal stops it, or if the engine cannot be reached. */
  async find(
    document: Document,
    best: Finding,
    signal: AbortSignal | undefined,
    seconds: number = this.limitFor(document, best),
  ): Promise<Finding | undefined> {
    this.tried++;
    const found = await this.#run(document, seconds, signal, async (run) => {
      const finding = await this.#examine(run, best, signal);
      if (!finding?.failure || !givesNoReason(finding.stepName, finding.failure)) return finding;
      const { failure } = finding;
      const read = async (logged: Run): Promise<string[]> => reasonIn(logged, failure);
      return { ...finding, reason: await this.#run(withDebugLog(run), seconds, signal, read) };
    });
    return best.reason.every((line, nth) => line === found?.reason[nth]) ? found : undefined;
  }

  async #run<T>(
    document: Document,
    seconds: number,
    signal: AbortSignal | undefined,
    read: (run: Run) => Promise<T>,
  ): Promise<T> {
    const run = new Run(document, () => this.#engine.lane("reduce"), seconds);
    const dispose = (): void => run.dispose();
    signal?.addEventListener("abort", dispose);
    try {
      if (!signal?.aborted) await run.finished;
      if (run.outcome === "unavailable")
        throw new EngineError(run.diagnostics.at(-1)?.message ?? "", false, true);
      const endIfStopped = (): void => {
        if (signal?.aborted || run.outcome === "stopped") throw new EngineError("Stopped", true);
      };
      endIfStopped();
      return await read(run).finally(endIfStopped);
    } finally {
      signal?.removeEventListener("abort", dispose);
      dispose();
    }
  }

  async #examine(run: Run, best: Finding, signal?: AbortSignal): Promise<Finding | undefined> {
    const goal = this.#goal;
    if (goal.kind === "keep")
      return (await this.#keeps(run, goal.query, signal)) ? this.#finding(run) : undefined;
    const plain = failuresOf(run);
    const isGoal = ({ signature }: Failure): boolean => signature === goal.signature;
    const isNew = ({ kind, signature }: Failure): boolean =>
      kind !== "suppressed" && !this.#knownErrors.has(signature);
    // What follows invalid IR says nothing of the step that made it.
    const isSurveyed = goal.kind === "invalid" || run.corrupter !== undefined;
    if (!isSurveyed && plain.some(isNew)) return undefined;
    // A crash that follows an error is another bug than one that comes by itself.
    const signatures = new Set(plain.map(({ signature }) => signature));
    if (this.#lastError && !signatures.has(this.#lastError)) return undefined;
    if (goal.kind === "differs") return this.#differs(run, goal, best, signal);
    let failure = plain.find(isGoal);
    if (!failure && goal.kind === "invalid") {
      const survey = new Survey();
      await survey.take(run);
      failure = failuresOf(run, survey).find(isGoal);
    }
    return failure && this.#finding(run, failure);
  }

  async #keeps(run: Run, query: string, signal?: AbortSignal): Promise<boolean> {
    if (run.outcome !== "ok") return false;
    const { document } = run;
    const job = run.record.job({ command: "outputHas", document, printing: PLAIN, query } as const);
    try {
      return (await askOne<"outputHas">(this.#engine.lane("reduce"), job, { signal })).found;
    } catch (error) {
      if (error instanceof EngineError && !error.stopped && !error.unavailable) return false;
      throw error;
    }
  }

  async #differs(
    run: Run,
    goal: Failure,
    best: Finding,
    signal?: AbortSignal,
  ): Promise<Finding | undefined> {
    const { stepName, verdict: known } = best;
    if (!run.steps.some(({ name, changed }) => changed && name === stepName)) return undefined;
    const texts = known?.difference?.arguments.map(({ text }) => text) ?? [];
    const inputs = known ? [{ function: known.function, arguments: texts }] : [];
    const quick = known?.difference?.lasts;
    const found = await check(this.#engine, run, { quick, inputs, signal, lane: "reduce" });
    for (const failure of failuresOf(run, null, found)) {
      const verdict = found.functions.find(({ difference }) => difference === failure.cause);
      if (failure.signature !== goal.signature || !verdict) continue;
      // The results of a function without a body are made up.
      if (verdict.externals.length > (known?.externals.length ?? 0)) continue;
      if (!this.wantsRunnable || isRunnable(verdict)) return this.#finding(run, failure, verdict);
    }
    return undefined;
  }

  #finding(run: Run, failure?: Failure, verdict?: FunctionVerdict): Finding {
    const { document, output, steps } = run;
    const stepName = steps[failure?.step ?? -1]?.name;
    const seconds = secondsOfSteps(run);
    return { document, failure, stepName, verdict, reason: [], output, seconds };
  }
}
