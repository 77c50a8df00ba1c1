// The answers of Run and Check. docs/checking.md says what they mean.
import * as v from "valibot";
import { flag, number, object, placeSchema, stepId, text } from "./common.ts";

/** Why a function did not return, or could not be run. The client adds "run", the run's failure. */
const stopSchema = object({
  kind: v.picklist([
    "undefined",
    "unsupported",
    "budget",
    "invalid",
    "signature",
    "arguments",
    "run",
  ]),
  message: text,
  /** The kind of undefined behaviour, such as "out-of-bounds". */
  fault: v.nullable(text),
  op: v.nullable(text),
  /** Where in the input that op comes from. */
  place: v.nullable(placeSchema),
});
export type Stop = v.InferOutput<typeof stopSchema>;

/** `text` can be given as an argument again. */
const argumentsSchema = v.array(object({ type: text, text }));
export type Arguments = v.InferOutput<typeof argumentsSchema>;

const mismatch = {
  /** The first thing that differs, such as "result 0[2, 1]". */
  what: text,
  expected: text,
  actual: text,
  /** How many elements of that value differ, and how many it has. */
  count: number,
  total: number,
  /** The value or the printed text around it, cut short if it is long. */
  whole: v.nullable(object({ expected: text, actual: text })),
  /** Set when the difference is undefined behaviour. */
  fault: v.nullable(stopSchema),
};
const mismatchSchema = object(mismatch);
export type Mismatch = v.InferOutput<typeof mismatchSchema>;

const differenceSchema = object({
  ...mismatch,
  arguments: argumentsSchema,
  /** The first step that shows it. */
  step: stepId,
  /** The steps just before that one whose IR could not be run. One of them may be the cause. */
  suspects: v.array(stepId),
  /** False if a later step hides it. */
  lasts: flag,
});
export type Difference = v.InferOutput<typeof differenceSchema>;

const functionVerdictSchema = object({
  /** Without "@". It is empty for the ops outside any function. */
  function: text,
  verdict: v.picklist(["same", "differs", "unknown", "unchanged"]),
  /** The inputs on which the original is defined, and those on which it is not. */
  inputs: number,
  dropped: number,
  /** It returns, writes and prints nothing that is defined, so there was little to compare. */
  silent: flag,
  /** The functions without a body that it calls, whose results were made up. */
  externals: v.array(text),
  /** Each step that changed it or what it uses, and on how many inputs it was then the same. */
  steps: v.array(object({ step: stepId, inputs: number, reason: v.nullable(stopSchema) })),
  reason: v.nullable(stopSchema),
  difference: v.nullable(differenceSchema),
});
export type FunctionVerdict = v.InferOutput<typeof functionVerdictSchema>;

const outputsSchema = v.array(object({ name: text, type: text, text }));

const evaluationSchema = object({
  /** All that could have been run, and the one that was. */
  functions: v.array(text),
  function: text,
  arguments: argumentsSchema,
  /** Null if it returned. */
  stop: v.nullable(stopSchema),
  results: outputsSchema,
  /** The buffer arguments that it changed, and the variable globals that it uses. */
  buffers: outputsSchema,
  printed: text,
  /** The first of its calls to functions without a body, and how many there were. */
  calls: v.array(text),
  callCount: number,
  /** Whether it has changed since it first appeared, and was compared with that version. */
  compared: flag,
  mismatch: v.nullable(mismatchSchema),
});
export type Evaluation = v.InferOutput<typeof evaluationSchema>;

export const checkAnswers = {
  check: functionVerdictSchema,
  evaluate: evaluationSchema,
  evaluateAt: evaluationSchema,
};
