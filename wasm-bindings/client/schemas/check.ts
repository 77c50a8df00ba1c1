// The answers of Run and Check. docs/checking.md says what they mean.
import * as v from "valibot";
import { count, flag, flattened, number, object, placeSchema, stepId, text } from "./common.ts";
import { subject } from "./views.ts";

/**
 * Why a function did not return, or was not checked. "evidence" means that it ran, but showed too
 * little, and "run" that the run or the check itself failed.
 */
export const stopSchema = object({
  kind: v.picklist([
    "undefined",
    "unsupported",
    "budget",
    "invalid",
    "signature",
    "arguments",
    "evidence",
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
export const argumentsSchema = v.array(object({ type: text, text }));
export type Arguments = v.InferOutput<typeof argumentsSchema>;

/** Two accesses to one element, one of them a write, that nothing puts in an order. */
export const raceSchema = object({
  /** Such as "element [3, 4] of a memref<8x8xf32>". */
  element: text,
  /** Two. `who` is such as "iteration (0, 1)". */
  accesses: v.array(object({ who: text, writes: flag, op: text, place: v.nullable(placeSchema) })),
});
export type Race = v.InferOutput<typeof raceSchema>;

export const mismatchSchema = object({
  /** The first thing that differs, such as "result 0[2, 1]". */
  what: text,
  expected: text,
  actual: text,
  /** How many elements of that value differ, and how many it has. */
  count: count,
  total: count,
  /** The value or the printed text around it, cut short if it is long. */
  whole: v.nullable(object({ expected: text, actual: text })),
  /** Set when the difference is undefined behaviour. */
  fault: v.nullable(stopSchema),
  /** Set when the difference is a race that the original does not have. */
  race: v.nullable(raceSchema),
});
export type Mismatch = v.InferOutput<typeof mismatchSchema>;

/** The largest of some differences between floats that all go away in higher precision. */
export const gapSchema = object({
  what: text,
  expected: text,
  actual: text,
  /** Their difference, over the largest magnitude in that output. Null unless both are finite. */
  size: v.nullable(number),
});
export type Gap = v.InferOutput<typeof gapSchema>;

/** `step` is the first after which the bits are not the original's. */
export const roundingSchema = object({ ...flattened("gap", gapSchema), step: stepId });
export type Rounding = v.InferOutput<typeof roundingSchema>;

/** Of the ops that only the first IR or only the last has. Ops that can never run do not count. */
export const coverageSchema = object({
  changedOps: count,
  opsRun: count,
  /** Of their branches, selects, masks, minima and maxima. 0 where a run is too long to watch. */
  sides: count,
  sidesRun: count,
  /** The defined numbers, calls and texts that were compared, over all inputs. */
  compared: count,
});
export type Coverage = v.InferOutput<typeof coverageSchema>;

export const differenceSchema = object({
  ...flattened("mismatch", mismatchSchema),
  arguments: argumentsSchema,
  /** The first step that shows it. */
  step: stepId,
  /** The steps just before that one whose IR could not be run. One of them may be the cause. */
  suspects: v.array(stepId),
  /** False if a later step hides it. */
  lasts: flag,
  /** What the step took for granted, if each input that differs breaks it. A whole sentence. */
  promise: v.nullable(text),
});
export type Difference = v.InferOutput<typeof differenceSchema>;

export const verdictSchema = v.picklist(["same", "differs", "unknown", "unchanged"]);

export const functionVerdictSchema = object({
  /** Without "@". It is empty for the ops outside any function. */
  function: text,
  verdict: verdictSchema,
  /** The inputs on which the original is defined, and those on which it is not. */
  inputs: count,
  dropped: count,
  coverage: coverageSchema,
  /** If the input cannot be run: the step whose IR took its place. `reason` says why. */
  from: v.nullable(stepId),
  rounding: v.nullable(roundingSchema),
  /** The functions without a body that it calls, whose results were made up. */
  externals: v.array(text),
  /** Each step that changed it or what it uses, and on how many inputs it was then the same. */
  steps: v.array(object({ step: stepId, inputs: count, reason: v.nullable(stopSchema) })),
  reason: v.nullable(stopSchema),
  difference: v.nullable(differenceSchema),
});
export type FunctionVerdict = v.InferOutput<typeof functionVerdictSchema>;

/** The verdict on the whole run, were the check to end here. */
export const conclusionSchema = object({
  verdict: v.picklist(["same", "differs", "unknown"]),
  /** The step to blame, if it differs. */
  step: v.nullable(stepId),
  /** The function that differs first, or that could not be checked. */
  function: v.nullable(text),
  /** Over all functions, as `coverage` is. */
  inputs: count,
  coverage: coverageSchema,
  /** The largest. It is set only for "same". */
  rounding: v.nullable(roundingSchema),
  difference: v.nullable(differenceSchema),
  /** Why the verdict is unknown. */
  reason: v.nullable(stopSchema),
  /** That function's `from`. */
  from: v.nullable(stepId),
});
export type Conclusion = v.InferOutput<typeof conclusionSchema>;

export const outputsSchema = v.array(object({ name: text, type: text, text }));

export const evaluationSchema = object({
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
  callCount: count,
  /** Whether it has changed since it first appeared, and was compared with that version. */
  compared: flag,
  mismatch: v.nullable(mismatchSchema),
  /** Set if it differs from that version by rounding only. */
  rounding: v.nullable(gapSchema),
  /** The first race of this run, whether or not that version has one too. */
  race: v.nullable(raceSchema),
});
export type Evaluation = v.InferOutput<typeof evaluationSchema>;

/** What to run. */
export const orderSchema = object({
  /** Without one: @main, or else the first that anyone may call. */
  function: v.nullable(text),
  /** Without these, an input is generated from the seed. */
  arguments: v.nullable(v.array(text)),
  seed: count,
  steps: count,
});
const order = flattened("order", orderSchema);

export const checkCommands = {
  check: {
    request: object({
      ...subject,
      effort: count,
      seed: count,
      /** Run the steps between the first and the last only to trace a difference. */
      quick: flag,
      /** Run ops of unregistered dialects as calls to functions without a body. */
      opaque: flag,
      inputs: v.array(object({ function: text, arguments: v.array(text) })),
      /** Why the run is not whole, if it is not. */
      failure: v.nullable(text),
    }),
    /** One for each function, and a last one without. */
    answer: object({ latest: v.nullable(functionVerdictSchema), conclusion: conclusionSchema }),
  },
  /** A function of the job's file "inspected.mlir". */
  evaluate: { request: object({ ...order }), answer: evaluationSchema },
  /** A function as it is at the last moment of the job's record. */
  evaluateAt: { request: object({ ...subject, ...order }), answer: evaluationSchema },
};
