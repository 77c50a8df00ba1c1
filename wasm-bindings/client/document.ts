import * as v from "valibot";

export const MLIR_VERSION = "22.1.8";

/** The file that holds IRDL dialects. It is loaded as if by --irdl-file, unless it is blank. */
export const DIALECT_FILE = "dialect.irdl.mlir";

/** A model's large constants. Its payload has a short name in the place of each. */
const weightsSchema = v.object({
  /** Equal ids mean equal data. */
  id: v.string(),
  /** Only the engine reads it. */
  data: v.blob(),
});
export type Weights = v.InferOutput<typeof weightsSchema>;

/** All that a run depends on. Links, saved files and the autosave are encodings of it. */
export const documentSchema = v.object({
  payload: v.string(),
  /** Empty when the payload embeds its schedule, or there is none. */
  schedule: v.string(),
  /** mlir-opt flags, quoted as in a shell. When blank, the payload's RUN line supplies them. */
  flags: v.string(),
  /** Files that the flags may name, such as a transform library or an IRDL file. */
  files: v.array(v.object({ name: v.string(), text: v.string() })),
  /** Which `// -----` chunk of the payload runs, from 0. Null runs them all. */
  chunk: v.nullable(v.pipe(v.number(), v.integer(), v.minValue(0))),
  /** `engine.importPayload` gives them. */
  weights: v.optional(weightsSchema),
});

export type Document = v.InferOutput<typeof documentSchema>;

const NAME_OF_WEIGHTS = /weights_[0-9a-f]{16}/;

/** Whether a text has a name in the place of a constant's data. */
export function namesWeights(text: string): boolean {
  return NAME_OF_WEIGHTS.test(text);
}

/** Its weights, unless its texts no longer need any. */
export function weightsInUse({ weights, payload, schedule, files }: Document): Weights | undefined {
  if (!weights?.data.size) return undefined;
  const texts = [payload, schedule, ...files.map(({ text }) => text)];
  return texts.some(namesWeights) ? weights : undefined;
}

/** Of its payload, its schedule and its files, blank ones aside. */
export function linesOf({ payload, schedule, files }: Document): number {
  const texts = [payload, schedule, ...files.map(({ text }) => text)];
  return texts.reduce((sum, text) => sum + (text.match(/\S.*/g)?.length ?? 0), 0);
}

export function makeDocument(parts: Partial<Document>): Document {
  return { payload: "", schedule: "", flags: "", files: [], chunk: null, ...parts };
}
