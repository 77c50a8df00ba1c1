// The core's part in making a document smaller. docs/reducing.md says what comes of it.
import * as v from "valibot";
import { count, flag, object, text } from "./common.ts";
import { documentSchema } from "./document.ts";
import { subject } from "./views.ts";

/** Where the search for smaller documents is. It begins with zeros, and only the core reads it. */
export const bearingSchema = object({
  reduction: count,
  source: count,
  /** It picks so many of the reduction's sites at once, and those before `end` next. */
  size: count,
  end: count,
  variant: count,
  /** A candidate has been kept since it began with the first reduction. */
  hasGained: flag,
  /** The sources that fail alike once they are parsed and printed. Others are reduced as text. */
  printed: v.array(text),
});
export type Bearing = v.InferOutput<typeof bearingSchema>;

export const proposalSchema = v.variant("type", [
  /** The search goes on from `skip`, unless what it tries now is kept. The try may crash. */
  object({ type: v.literal("trying"), skip: bearingSchema }),
  object({
    type: v.literal("candidate"),
    document: documentSchema,
    /** Equal for equal documents. */
    digest: text,
    /** It is the document that was given, and only the bearing is new. */
    isSame: flag,
    /** What it has less of, such as "ops". */
    what: text,
    /** Lines were deleted with no regard to what they mean. */
    isBlind: flag,
    ifKept: bearingSchema,
  }),
  /** Nothing is left to try. */
  object({ type: v.literal("end") }),
]);
export type Proposal = v.InferOutput<typeof proposalSchema>;

/** The flags and the schedule are to stay as they are. */
const inputOnly = flag;

export const reduceCommands = {
  /** Documents that may do the same on stock mlir-opt, those that need fewest files first. */
  stockForms: { request: object({ document: documentSchema, inputOnly }), answer: documentSchema },
  /** Smaller documents, each to be tried if those before it were not kept. */
  propose: {
    request: object({
      document: documentSchema,
      from: bearingSchema,
      most: count,
      inputOnly,
      /** The source whose failure to verify may be the very thing to keep. */
      unverified: v.nullable(text),
    }),
    answer: proposalSchema,
  },
  /** Whether a run's output has an op of that name or, if it names no op, that text. */
  outputHas: { request: object({ ...subject, query: text }), answer: object({ found: flag }) },
  /** Documents with a @main that calls the function, and prints the output that `what` names. */
  addMain: {
    request: object({
      document: documentSchema,
      function: text,
      arguments: v.array(text),
      what: text,
    }),
    answer: documentSchema,
  },
  /** The document as one file, under a RUN line. */
  stockFile: {
    request: object({
      document: documentSchema,
      /** Has the RUN line go on to mlir-runner, if the run's output can be lowered for that. */
      miscompile: v.nullable(object({ output: text, blamed: text, checksBounds: flag })),
    }),
    answer: object({ text, runs: flag }),
  },
};
