// The engine client. An `Engine` comes from ./browser.ts or ./node.ts.
export { EngineError } from "./ask.ts";
export { type Check, type CheckInput, type CheckOptions, check } from "./check.ts";
export { describeCheck } from "./check-text.ts";
export {
  DIALECT_FILE,
  type Document,
  documentSchema,
  MLIR_VERSION,
  makeDocument,
} from "./document.ts";
export type { Engine } from "./engine.ts";
export { type EvaluateOptions, evaluate, evaluateAt } from "./evaluate.ts";
export { applyFix } from "./fix.ts";
export type { Inspection } from "./inspection.ts";
export { DEFAULT_TIMEOUT_SECONDS, MAX_INPUT_BYTES } from "./limits.ts";
export { Log } from "./log/log.ts";
export { countDumps, isLog, MAX_LOG_BYTES } from "./log/source.ts";
export { GAPS } from "./log/steps.ts";
export type { Printing } from "./printing.ts";
export type * from "./protocol.ts";
export type { Replays } from "./replays.ts";
export type { Run } from "./run.ts";
export type * from "./schemas/check.ts";
export type { Diagnostic, Outcome, Status, Step } from "./trace.ts";
