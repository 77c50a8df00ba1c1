// The versioned JSON of a saved file and of the autosave. A link holds the same, compressed.
import * as v from "valibot";
import { copyOf, indexIn } from "./blobs.ts";
import {
  type Document,
  documentSchema,
  MLIR_VERSION,
  type Weights,
  weightsInUse,
} from "./document.ts";
import { MAX_INPUT_BYTES } from "./limits.ts";

export const FORMAT_VERSION = 1;
/** A file with weights has the JSON, a NUL byte and then the weights. No link has any. */
const VERSION_WITH_WEIGHTS = 2;
const NEWEST = { link: FORMAT_VERSION, file: VERSION_WITH_WEIGHTS };
/** A document within the limit is larger as a saved file, where JSON escapes its text. */
const GROWTH = 3;
const FORMAT_NAME = "mlir-explorer";

export interface Shared {
  document: Document;
  /** The id of the selected step. */
  step: number | null;
  /** How it was being looked at, such as the open tab. The page knows the keys. */
  view?: Record<string, string>;
}

/** What was shared, and the version of MLIR that its author ran. */
export type Opened = Shared & { mlirVersion: string };

/** A link or a saved file that cannot be opened or made. The message is for the user. */
export class LinkError extends Error {}

type Medium = "link" | "file";

const sharedSchema = v.object({
  document: v.omit(documentSchema, ["weights"]),
  step: v.nullable(v.pipe(v.number(), v.integer(), v.minValue(0))),
  // A view that makes no sense is no reason to withhold the document.
  view: v.fallback(v.optional(v.record(v.string(), v.string())), undefined),
});
const headerSchema = v.object({ format: v.literal(FORMAT_NAME), version: v.number() });
const savedSchema = v.object({
  ...sharedSchema.entries,
  mlirVersion: v.pipe(v.string(), v.regex(/^[\w.]{1,32}$/)),
});
const weightsSchema = v.object({ weights: v.object({ id: v.string(), bytes: v.number() }) });

export function damaged(medium: Medium): LinkError {
  return new LinkError(`This ${medium} is damaged, so it cannot be opened. Ask for a new copy.`);
}

export function checkVersion(version: number, medium: Medium): void {
  if (version > NEWEST[medium]) {
    throw new LinkError(
      `This ${medium} was made by a newer version of MLIR Explorer (format ${version}; this ` +
        `one reads format ${NEWEST[medium]}). Reload the page or update to open it.`,
    );
  }
  if (version !== FORMAT_VERSION && version !== NEWEST[medium]) throw damaged(medium);
}

/** Just the fields of the format, in its order. Throws rather than write what cannot be read. */
export function sharedFields(shared: Shared): Shared {
  const result = v.safeParse(sharedSchema, shared);
  if (!result.success) throw new LinkError(`This cannot be saved: ${result.issues[0].message}`);
  const { view = {}, ...required } = result.output;
  return Object.keys(view).length > 0 ? { ...required, view } : required;
}

function parseJson(json: string, medium: Medium): unknown {
  try {
    return JSON.parse(json);
  } catch {
    throw damaged(medium);
  }
}

function validate<S extends v.GenericSchema>(schema: S, value: unknown, medium: Medium) {
  const result = v.safeParse(schema, value, { abortEarly: true });
  if (!result.success) throw damaged(medium);
  return result.output;
}

export function parseLinkBody(json: string): Shared {
  return validate(sharedSchema, parseJson(json, "link"), "link");
}

/** The JSON, and the weights that must be kept with it. */
export function savedParts(shared: Shared): { text: string; weights: Weights | undefined } {
  const fields = sharedFields(shared);
  const weights = weightsInUse(shared.document);
  const version = weights ? VERSION_WITH_WEIGHTS : FORMAT_VERSION;
  const header = { format: FORMAT_NAME, version, mlirVersion: MLIR_VERSION };
  const more = weights && { weights: { id: weights.id, bytes: weights.data.size } };
  return { text: `${JSON.stringify({ ...header, ...fields, ...more }, null, 2)}\n`, weights };
}

/** It refuses a document with weights, which `encodeSavedFile` takes too. */
export function encodeSaved(shared: Shared): string {
  const { text, weights } = savedParts(shared);
  if (weights)
    throw new LinkError("A text cannot hold this document's weights. Use encodeSavedFile");
  return text;
}

export function encodeSavedFile(shared: Shared): Blob {
  const { text, weights } = savedParts(shared);
  if (!weights) return new Blob([text], { type: "application/json" });
  return new Blob([text, "\0", weights.data], { type: "application/octet-stream" });
}

/** `data` is the weights that were kept with the text, if any were. */
export function decodeSaved(text: string, data?: Blob): Opened {
  // Some editors add a byte-order mark, which counts as white space here but not in JSON.
  const saved = parseJson(text.trimStart(), "file");
  const { version } = validate(headerSchema, saved, "file");
  checkVersion(version, "file");
  const opened = validate(savedSchema, saved, "file");
  if (version === FORMAT_VERSION) return opened;
  const { id, bytes } = validate(weightsSchema, saved, "file").weights;
  if (data?.size !== bytes)
    throw new LinkError(
      "This file is cut off: some of its weights are missing. Ask for a new copy.",
    );
  return { ...opened, document: { ...opened.document, weights: { id, data } } };
}

/** Rejects with a `LinkError` if the file is damaged, or its document far past `limit` bytes. */
export async function decodeSavedFile(
  file: Blob,
  limit: number = MAX_INPUT_BYTES,
): Promise<Opened> {
  const end = await indexIn(file.slice(0, GROWTH * limit), 0);
  if (end >= 0)
    return decodeSaved(await file.slice(0, end).text(), await copyOf(file.slice(end + 1)));
  if (file.size <= GROWTH * limit) return decodeSaved(await file.text());
  throw new LinkError(`It is larger than the limit of ${limit / 2 ** 20} MiB.`);
}

/** Whether it begins as `encodeSavedFile` writes. Another may still be one that `isSaved`. */
export async function isSavedFile(file: Blob): Promise<boolean> {
  return isSaved(await file.slice(0, 100).text());
}

/** Tells a saved file, even a damaged or a newer one, from MLIR. */
export function isSaved(text: string): boolean {
  return /^\s*\{\s*"/.test(text) && new RegExp(`"format"\\s*:\\s*"${FORMAT_NAME}"`).test(text);
}
