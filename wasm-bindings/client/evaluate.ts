// Runs one function of the payload. Each rejects with an `EngineError`.
import { askOne } from "./ask.ts";
import type { Engine } from "./engine.ts";
import type { Job } from "./messages.ts";
import type { Fields, Point } from "./protocol.ts";
import { PLAIN, type Run } from "./run.ts";
import type { Evaluation } from "./schemas/check.ts";

export interface EvaluateOptions {
  /** Without "@". By default main, or else the first that is public. */
  function?: string | null;
  /** One text for each parameter. By default they are generated from the seed. */
  arguments?: string[] | null;
  seed?: number;
  /** The budget, in steps of the evaluator. */
  steps?: number;
  timeoutSeconds?: number;
  signal?: AbortSignal;
}

const DEFAULT_STEPS = 1e9;

function orderOf(options: EvaluateOptions): Fields<"evaluate"> {
  return {
    function: options.function ?? null,
    arguments: options.arguments ?? null,
    seed: options.seed ?? 0,
    steps: options.steps ?? DEFAULT_STEPS,
  };
}

function ask(
  engine: Engine,
  job: Job<"evaluate" | "evaluateAt">,
  options: EvaluateOptions,
): Promise<Evaluation> {
  const { timeoutSeconds, signal } = options;
  return askOne(engine.lane("evaluate"), job, { timeoutSeconds, signal });
}

/** A function of a text of IR, with the signature that it has there. */
export function evaluate(
  engine: Engine,
  text: string,
  options: EvaluateOptions = {},
): Promise<Evaluation> {
  const files = [{ name: "inspected.mlir", data: text }];
  return ask(engine, { request: { command: "evaluate", ...orderOf(options) }, files }, options);
}

/**
 * A function as it stands at a point of a finished run, by default the last. It takes the
 * arguments that it took when it first appeared, and is compared with what it did then.
 */
export async function evaluateAt(
  engine: Engine,
  run: Run,
  point: Point | null,
  options: EvaluateOptions = {},
): Promise<Evaluation> {
  const subject = { document: run.document, printing: PLAIN };
  const request = { command: "evaluateAt", ...subject, ...orderOf(options) } as const;
  const { timeoutSeconds = run.viewTimeoutSeconds } = options;
  return ask(engine, run.record.job(request, point && [point]), { ...options, timeoutSeconds });
}
