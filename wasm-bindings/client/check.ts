// Does the payload still compute the same? The core decides: see core/check/Verdict.h.
import { askEach, EngineError } from "./ask.ts";
import type { Engine } from "./engine.ts";
import type { LaneName } from "./lane.ts";
import { Log } from "./log/log.ts";
import { PLAIN, type Run } from "./run.ts";
import type { Conclusion, FunctionVerdict } from "./schemas/check.ts";

/** Steps bound a check, and a long program may use them for a minute or two. */
const PATIENCE = 4;

export interface CheckInput {
  function: string;
  arguments: string[];
}

export interface CheckOptions {
  /** Multiplies every budget, and the number of inputs. */
  effort?: number;
  seed?: number;
  /** Runs the steps between the first and the last only to trace a difference back. */
  quick?: boolean;
  /** Takes each op of an unregistered dialect for a call to a function without a body. */
  opaque?: boolean;
  /** Tried before the generated ones. One that does not fit its function is left out. */
  inputs?: CheckInput[];
  timeoutSeconds?: number;
  signal?: AbortSignal;
  lane?: LaneName;
}

export interface Check extends Conclusion {
  functions: FunctionVerdict[];
}

/** For when the core could not be asked. */
export function notChecked(message: string): Check {
  return {
    verdict: "unknown",
    step: null,
    function: null,
    inputs: 0,
    coverage: { changedOps: 0, opsRun: 0, sides: 0, sidesRun: 0, compared: 0 },
    rounding: null,
    difference: null,
    reason: { kind: "run", message, fault: null, op: null, place: null },
    from: null,
    functions: [],
  };
}

/**
 * Waits for the run, and checks it as far as it went. A run that failed is never "same". It
 * rejects, with an `EngineError`, only when the signal stops it.
 */
export async function check(
  engine: Engine,
  run: Run | Log,
  options: CheckOptions = {},
): Promise<Check> {
  const { effort = 1, seed = 0, quick = false, opaque = false, inputs = [] } = options;
  const { lane = "check", signal } = options;
  await run.finished;
  if (run instanceof Log) return notChecked("A log cannot be run again");
  const { timeoutSeconds = effort * PATIENCE * run.viewTimeoutSeconds } = options;
  const error = run.diagnostics.find(({ severity }) => severity === "error")?.message;
  if (run.outcome === "unavailable") return notChecked(run.diagnostics.at(-1)?.message ?? "");
  const failure =
    run.outcome === "ok" ? null : `The run failed${error ? `: ${error.split("\n")[0]}` : ""}`;
  if (failure && run.steps.length === 0) return notChecked(failure);
  const functions: FunctionVerdict[] = [];
  let found = notChecked("");
  const fields = { effort, seed, quick, opaque, inputs, failure, printing: PLAIN };
  try {
    await askEach(
      engine.lane(lane),
      run.record.job({ command: "check", document: run.document, ...fields }),
      { timeoutSeconds, signal },
      ({ latest, conclusion }) => {
        if (latest) functions.push(latest);
        found = { ...conclusion, functions };
      },
    );
  } catch (thrown) {
    if (!(thrown instanceof EngineError) || thrown.stopped) throw thrown;
    if (thrown.unavailable && functions.length === 0) return notChecked(thrown.message);
    // Until its last answer the core says "differs" or "unknown", but cannot know this reason.
    const { reason } = notChecked(failure ?? `The check did not finish: ${thrown.message}`);
    if (!found.difference) found = { ...found, function: null, from: null, reason };
  }
  return found;
}
