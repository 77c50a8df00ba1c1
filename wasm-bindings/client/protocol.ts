// What the C++ core sends. These schemas are the one definition of the wire types: the
// product uses them as types only, and the tests hold every message of the engine to them.
import * as v from "valibot";
import {
  flag,
  messageSchema,
  number,
  object,
  place,
  placeSchema,
  stepId,
  text,
} from "./schemas/common.ts";
import { inspectAnswers } from "./schemas/inspect.ts";

export type * from "./schemas/common.ts";
export type * from "./schemas/inspect.ts";

const preparedSchema = object({
  type: v.literal("prepared"),
  /** The flags in force, and where they came from. */
  flags: text,
  flagsFrom: v.picklist(["document", "run-line", "reproducer"]),
  /** The first line of each `// -----` chunk. Empty when the payload is in one piece. */
  chunks: v.array(number),
});
export type Prepared = Omit<v.InferOutput<typeof preparedSchema>, "type">;

const beginSchema = object({
  type: v.literal("begin"),
  id: stepId,
  parent: v.nullable(stepId),
  kind: v.picklist(["transform", "pass"]),
  name: text,
  /** What tells it from its namesakes: a callee, a pass name, the op that a pass runs on. */
  detail: text,
  /** Which run of its parent's regions it is part of: "@is_loop", "alternative 2", or "". */
  within: text,
  /** Counts the runs of its parent's regions, so that siblings with one value belong together. */
  round: number,
  /** Part of an attempt by foreach_match or collect_matching to match an op. */
  matcher: flag,
  /** Works on the detached clone that transform.alternatives makes. */
  onClone: flag,
  /** A pass has the place of its flag, or of the Transform op that runs it. */
  place: placeSchema,
  /** Names the IR before the step. Within a run, equal numbers mean equal IR. */
  before: number,
});
export type Begin = Omit<v.InferOutput<typeof beginSchema>, "type">;

export const runEventSchema = v.variant("type", [
  preparedSchema,
  beginSchema,
  object({
    type: v.literal("end"),
    id: stepId,
    status: v.picklist(["ok", "silenceable", "definite"]),
    milliseconds: number,
    changed: flag,
    /** It was confined to some of the functions, so `Replays.scopedTexts` shows all that it did. */
    local: flag,
    /** It left a use of a value that no longer exists. A crash is then likely to follow. */
    dangling: flag,
    after: number,
    /** Silenceable failures that began in this step. They may be reported later, or never. */
    failures: v.array(messageSchema),
  }),
  /** The silenceable failures of these steps were dropped without a word. */
  object({ type: v.literal("suppressed"), steps: v.array(stepId) }),
  object({ type: v.literal("diagnostic"), step: v.nullable(stepId), diagnostic: messageSchema }),
  object({
    type: v.literal("result"),
    outcome: v.picklist(["ok", "error", "refused"]),
    output: v.nullable(text),
  }),
]);
export type RunEvent = v.InferOutput<typeof runEventSchema>;

/** A moment of a run. */
export interface Point {
  step: number;
  side: "before" | "after";
}

const handleSchema = object({
  /** As the schedule spells it: "%loop". */
  name: text,
  kind: v.picklist(["op", "value", "param"]),
  type: text,
  place: placeSchema,
  state: v.picklist(["live", "consumed", "invalidated"]),
  /** The step that consumed or invalidated it. */
  endedBy: v.nullable(stepId),
  /** What a live handle holds, in order. `line` is a line of this snapshot's text. */
  entries: v.array(object({ label: text, line: v.nullable(number), duplicate: flag })),
});
export type Handle = v.InferOutput<typeof handleSchema>;

/** The schedule by which one loop was software-pipelined. */
const pipelineSchema = object({
  /** The loop's ops in the order of the kernel. `line` is in the IR before the step. */
  ops: v.array(object({ name: text, stage: number, line: v.nullable(number) })),
  /** What was made of them. `op` indexes `ops`, and `line` is in the IR after the step. */
  copies: v.array(
    object({
      op: number,
      part: v.picklist(["prologue", "kernel", "epilogue"]),
      iteration: number,
      line: v.nullable(number),
    }),
  ),
});
export type Pipeline = v.InferOutput<typeof pipelineSchema>;

const surveyItemSchema = v.variant("type", [
  object({
    type: v.literal("step"),
    id: stepId,
    /** Whether the IR verifies after the step. */
    valid: flag,
    /** The verifier's message, on the step that made valid IR invalid. */
    brokeIR: v.nullable(messageSchema),
    /** The handles that it took, as they were before it, and those that it made. */
    operands: v.array(object({ name: text, count: number, consumed: flag })),
    results: v.array(object({ name: text, count: number })),
    /** Its target handle was empty. */
    appliedToNothing: flag,
    /** For a matcher step, the op that was being matched. */
    subject: v.nullable(object({ name: text, place: v.nullable(placeSchema) })),
    /** Remarks of the explorer's own, such as an alloca that moved to another scope. */
    findings: v.array(messageSchema),
  }),
  /** Payload ops by dialect after a step that changed them. Step null is the input. */
  object({ type: v.literal("counts"), step: v.nullable(stepId), counts: v.record(text, number) }),
  /** The ops of the final IR, grouped by name and by the step that made them (null: the input). */
  object({
    type: v.literal("leftover"),
    name: text,
    category: v.picklist(["cast", "allocation", "copy", "other"]),
    step: v.nullable(stepId),
    count: number,
  }),
]);
export type SurveyItem = v.InferOutput<typeof surveyItemSchema>;

const rewritesSchema = object({
  applied: v.array(
    object({
      /** Identifies it to `Replays.rewriteTexts`. */
      attempt: number,
      /** "erase" is the greedy driver removing a dead op. */
      kind: v.picklist(["pattern", "fold", "erase"]),
      name: text,
      op: text,
      /** False in a dialect conversion, where the IR is half rewritten. */
      hasDiff: flag,
    }),
  ),
  /** The patterns that did not match. `reason` is empty when they gave none. */
  rejected: v.array(object({ name: text, op: text, reason: text, count: number })),
  /** The step went on past the limit on recorded rewrites. */
  truncated: flag,
});
export type Rewrites = v.InferOutput<typeof rewritesSchema>;

const historySchema = object({
  name: text,
  /** Where in the input it came from. Inferred unless the op itself is from the input. */
  origin: v.nullable(object({ ...place, inferred: flag })),
  /** Oldest first, beginning with the ops that it was made from. Step null is the input. */
  events: v.array(
    object({
      step: v.nullable(stepId),
      kind: v.picklist(["created", "changed", "replaced", "erased"]),
      /** The op that this happened to. */
      op: text,
      /** For "replaced", the names of the ops that took its place. */
      by: v.array(text),
      /** The link rests on a shared source location, not on the op's identity. */
      inferred: flag,
    }),
  ),
});
export type History = v.InferOutput<typeof historySchema>;

/** The items with which the core answers each kind of question. */
export const answerSchemas = {
  texts: object({ step: stepId, side: v.picklist(["before", "after"]), text }),
  details: object({ handles: v.array(handleSchema), pipelines: v.array(pipelineSchema) }),
  survey: surveyItemSchema,
  rewrites: rewritesSchema,
  rewriteTexts: object({ before: text, after: text }),
  history: historySchema,
  /** A step that changed how often the query occurs. */
  search: object({ step: stepId, before: number, after: number }),
  /** A digest of the payload, without any schedule in it, that is comparable between runs. */
  digests: object({ step: stepId, digest: text }),
  reproducer: object({ text }),
  ...inspectAnswers,
  import: object({ text }),
  opt: object({ status: number }),
};
export type Question = keyof typeof answerSchemas;
export type Answer<Q extends Question> = v.InferOutput<(typeof answerSchemas)[Q]>;

export type CoreEvent =
  | RunEvent
  | { type: "item"; item: unknown }
  /** The question has no answer. */
  | { type: "failed"; message: string }
  /** The last event of every request. */
  | { type: "done" };
