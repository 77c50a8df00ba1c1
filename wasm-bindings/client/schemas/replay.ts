// Questions that take a second run, as the record has too little to answer them.
import * as v from "valibot";
import { count, flag, object, placeSchema, stepId, text } from "./common.ts";
import { howSchema, pointSchema, subject } from "./views.ts";

export const handleSchema = object({
  /** As the schedule spells it: "%loop". */
  name: text,
  kind: v.picklist(["op", "value", "param"]),
  type: text,
  place: placeSchema,
  state: v.picklist(["live", "consumed", "invalidated"]),
  /** The step that consumed or invalidated it. */
  endedBy: v.nullable(stepId),
  /** What a live handle holds, in order. `line` is a line of this snapshot's text. */
  entries: v.array(object({ label: text, line: v.nullable(count), duplicate: flag })),
});
export type Handle = v.InferOutput<typeof handleSchema>;

/** The schedule by which one loop was software-pipelined. */
export const pipelineSchema = object({
  /** The loop's ops in the order of the kernel. `line` is in the IR before the step. */
  ops: v.array(object({ name: text, stage: count, line: v.nullable(count) })),
  /** What was made of them. `op` indexes `ops`, and `line` is in the IR after the step. */
  copies: v.array(
    object({
      op: count,
      part: v.picklist(["prologue", "kernel", "epilogue"]),
      iteration: count,
      line: v.nullable(count),
    }),
  ),
});
export type Pipeline = v.InferOutput<typeof pipelineSchema>;

export const appliedSchema = object({
  /** How many attempts came before it. That may vary between replays, as their order can. */
  attempt: count,
  /** Identifies it in any replay: by what it does, to which op, and how often that was tried. */
  key: text,
  /** "erase" is the greedy driver removing a dead op. */
  kind: v.picklist(["pattern", "fold", "erase"]),
  name: text,
  op: text,
  /** The names of the ops that it made. */
  made: v.array(text),
  /** False in a dialect conversion, where the IR is half rewritten. */
  hasDiff: flag,
});

export const rewritesSchema = object({
  applied: v.array(appliedSchema),
  /** The ops that were copied, and those that a rewriter replaced outside any pattern. */
  direct: v.array(object({ how: howSchema, op: text, made: text, count })),
  /** The patterns that did not match. `reason` is empty when they gave none. */
  rejected: v.array(object({ name: text, op: text, reason: text, count })),
  /** The step went on past the limit on listed rewrites, or past IR that is safe to work on. */
  truncated: flag,
});
export type Rewrites = v.InferOutput<typeof rewritesSchema>;

export const replayCommands = {
  details: {
    request: object({ ...subject, point: pointSchema }),
    answer: object({ handles: v.array(handleSchema), pipelines: v.array(pipelineSchema) }),
  },
  rewrites: { request: object({ ...subject, step: stepId }), answer: rewritesSchema },
  rewriteTexts: {
    request: object({ ...subject, step: stepId, attempt: count, key: v.optional(text) }),
    answer: object({ before: text, after: text, name: text, op: text }),
  },
  reproducer: { request: object({ ...subject, step: stepId }), answer: object({ text }) },
};
