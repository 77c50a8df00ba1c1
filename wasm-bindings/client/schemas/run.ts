// A run of a document, and plain mlir-opt.
import * as v from "valibot";
import {
  count,
  flag,
  integer,
  messageSchema,
  number,
  object,
  placeSchema,
  stepId,
  text,
} from "./common.ts";
import { documentSchema, flagsFromSchema } from "./document.ts";

export const preparedSchema = object({
  type: v.literal("prepared"),
  /** The flags in force, and where they came from. */
  flags: text,
  flagsFrom: flagsFromSchema,
  /** The first line of each `// -----` chunk. Empty when the payload is in one piece. */
  chunks: v.array(count),
});
export type Prepared = Omit<v.InferOutput<typeof preparedSchema>, "type">;

/** How a Transform op is written in the source of its place. */
export const writtenSchema = object({
  /** From its results to the end of its regions. */
  line: count,
  endLine: count,
  /** Where the name of each result ends, unless it has none. */
  results: v.array(v.nullable(placeSchema)),
});

export const beginSchema = object({
  type: v.literal("begin"),
  id: stepId,
  parent: v.nullable(stepId),
  kind: v.picklist(["transform", "pass"]),
  name: text,
  /** What tells it from its namesakes: a callee, a pass name, patterns, a pass's anchor op. */
  detail: text,
  /** The `// -----` chunk that it works on, from 0. Null unless several chunks run in turn. */
  chunk: v.nullable(count),
  /** Which run of its parent's regions it is part of: "@is_loop", "alternative 2", or "". */
  within: text,
  /** Counts the runs of its parent's regions, so that siblings with one value belong together. */
  round: integer,
  /** Part of an attempt by foreach_match or collect_matching to match an op. */
  matcher: flag,
  /** Works on a clone that transform.alternatives has made, which is shown in its place. */
  onClone: flag,
  /** A pass has the place of its flag, or of the Transform op that runs it. */
  place: placeSchema,
  written: v.optional(writtenSchema),
  /** Names the IR before the step. Within a run, equal numbers mean equal IR. */
  before: integer,
});
export type Begin = Omit<v.InferOutput<typeof beginSchema>, "type">;

export const endSchema = object({
  type: v.literal("end"),
  id: stepId,
  status: v.picklist(["ok", "silenceable", "definite"]),
  milliseconds: number,
  /** The IR after it is other than before it. Locations count if the flags print them. */
  changed: flag,
  /** It changed locations, and `changed` is false. */
  relocated: flag,
  /** It made a change itself, and not by way of a step inside it. */
  changedItself: flag,
  /** The IR uses a value that no longer exists. A crash is then likely to follow. */
  dangling: flag,
  after: integer,
  /** Silenceable failures that began in this step. They may be reported later, or never. */
  failures: v.array(messageSchema),
});
export type End = Omit<v.InferOutput<typeof endSchema>, "type">;

/** A payload that the run has come to. */
export const stateSchema = object({
  type: v.literal("state"),
  /** The innermost step that made it. Null for the input of a chunk. */
  step: v.nullable(stepId),
  /** Equal for equal payloads in any two runs. Schedules and locations do not count. */
  digest: text,
});
export type State = Omit<v.InferOutput<typeof stateSchema>, "type">;

export const outcomeSchema = v.picklist(["ok", "error", "refused"]);

/** Those that do not say otherwise come with the bytes that the record has gained since the last. */
export const runEventSchema = v.variant("type", [
  preparedSchema,
  beginSchema,
  endSchema,
  stateSchema,
  /** The silenceable failures of these steps were dropped without a word. */
  object({ type: v.literal("suppressed"), steps: v.array(stepId) }),
  object({ type: v.literal("diagnostic"), step: v.nullable(stepId), diagnostic: messageSchema }),
  /** One of several chunks has run well, so its IR is the next part of the output. */
  object({ type: v.literal("chunkDone"), chunk: count }),
  /** Its bytes let a later run resume from here. */
  object({ type: v.literal("checkpoint") }),
  /** In place of all that the earlier run said from its first state to this checkpoint, from 0. */
  object({ type: v.literal("resumed"), checkpoint: count }),
  /** Its bytes are the next piece of the weights that the record names and the job was not given. */
  object({ type: v.literal("weights") }),
  /** From now on, any question about the run needs the weights. It has no bytes. */
  object({ type: v.literal("needsWeights") }),
  object({ type: v.literal("result"), outcome: outcomeSchema, output: v.nullable(text) }),
]);
export type RunEvent = v.InferOutput<typeof runEventSchema>;

export const runCommands = {
  run: {
    request: object({
      document: documentSchema,
      /** The job has an earlier run's files ".record" and ".checkpoints", of the same input. */
      mayResume: v.optional(flag, false),
    }),
    answer: runEventSchema,
  },
  opt: {
    request: object({ args: v.array(text), traced: v.optional(flag, false) }),
    answer: object({ status: integer }),
  },
};
