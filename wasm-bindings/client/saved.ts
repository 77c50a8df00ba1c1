// The versioned JSON of a saved file and of the autosave. A link holds the same, compressed.
import * as v from "valibot";
import { type Document, documentSchema, MLIR_VERSION } from "./document.ts";

export const FORMAT_VERSION = 1;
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
  document: documentSchema,
  step: v.nullable(v.pipe(v.number(), v.integer(), v.minValue(0))),
  // A view that makes no sense is no reason to withhold the document.
  view: v.fallback(v.optional(v.record(v.string(), v.string())), undefined),
});
const headerSchema = v.object({ format: v.literal(FORMAT_NAME), version: v.number() });
const savedSchema = v.object({
  ...sharedSchema.entries,
  mlirVersion: v.pipe(v.string(), v.regex(/^[\w.]{1,32}$/)),
});

export function damaged(medium: Medium): LinkError {
  return new LinkError(`This ${medium} is damaged, so it cannot be opened. Ask for a new copy.`);
}

export function checkVersion(version: number, medium: Medium): void {
  if (version > FORMAT_VERSION) {
    throw new LinkError(
      `This ${medium} was made by a newer version of MLIR Explorer (format ${version}; this ` +
        `one reads format ${FORMAT_VERSION}). Reload the page or update to open it.`,
    );
  }
  if (version !== FORMAT_VERSION) throw damaged(medium);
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

export function encodeSaved(shared: Shared): string {
  const header = { format: FORMAT_NAME, version: FORMAT_VERSION, mlirVersion: MLIR_VERSION };
  return `${JSON.stringify({ ...header, ...sharedFields(shared) }, null, 2)}\n`;
}

export function decodeSaved(text: string): Opened {
  // Some editors add a byte-order mark, which counts as white space here but not in JSON.
  const saved = parseJson(text.trimStart(), "file");
  checkVersion(validate(headerSchema, saved, "file").version, "file");
  return validate(savedSchema, saved, "file");
}

/** Tells a saved file, even a damaged or a newer one, from MLIR. */
export function isSaved(text: string): boolean {
  return /^\s*\{\s*"/.test(text) && new RegExp(`"format"\\s*:\\s*"${FORMAT_NAME}"`).test(text);
}
