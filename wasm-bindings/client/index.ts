// The engine client, as the page and the command line see it. An `Engine` comes from ./browser.ts,
// ./node.ts or ./native. ../library/common.ts picks what the package exports.

export { type Divergence, findDivergence } from "./analysis/divergence.ts";
export * from "./analysis/steps.ts";
export { Survey } from "./analysis/survey.ts";
export { describeEnding, EngineError } from "./ask.ts";
export { BlobWriter } from "./blobs.ts";
export { type Check, type CheckInput, type CheckOptions, check, notChecked } from "./check.ts";
export {
  describeCheck,
  describeCoverage,
  describeGap,
  describeMismatch,
  describeRace,
  describeStop,
  withDifference,
} from "./check-text.ts";
export {
  DIALECT_FILE,
  type Document,
  documentSchema,
  linesOf,
  MLIR_VERSION,
  makeDocument,
  namesWeights,
  type Weights,
  weightsInUse,
} from "./document.ts";
export type { Engine } from "./engine.ts";
export { type EvaluateOptions, evaluate, evaluateAt } from "./evaluate.ts";
export { applyFix } from "./fix.ts";
export type { Inspection } from "./inspection.ts";
export { Language } from "./language.ts";
export {
  DEFAULT_TIMEOUT_SECONDS,
  MAX_INPUT_BYTES,
  MAX_MODEL_BYTES,
  MIN_MODEL_BYTES,
} from "./limits.ts";
export { decodeLink, encodeLink, isLink } from "./link.ts";
export { isDumpFile, joinLogFolder, type LogFile } from "./log/folder.ts";
export { Log } from "./log/log.ts";
export { MAX_LOG_BYTES, mentionsDumps } from "./log/source.ts";
export { GAPS, gapOf, type LogStep } from "./log/steps.ts";
export type { FileBytes } from "./messages.ts";
export type * from "./protocol.ts";
export { type Failure, type FailureKind, failuresOf } from "./reduce/failures.ts";
export { type ReduceOptions, type Reduction, reduce } from "./reduce/reduce.ts";
export { isReduced } from "./reduce/report.ts";
export type { ReduceProgress } from "./reduce/shrink.ts";
export type { Replays } from "./replays.ts";
export { Run } from "./run.ts";
export {
  decodeSaved,
  decodeSavedFile,
  encodeSaved,
  encodeSavedFile,
  isSaved,
  isSavedFile,
  LinkError,
  type Opened,
  type Shared,
  savedParts,
} from "./saved.ts";
export type * from "./timeline.ts";
export { isRunStep, type Step } from "./trace.ts";
