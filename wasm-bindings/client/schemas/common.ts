// The parts that events and answers are made of.
// Lines and columns count from 1, and columns count UTF-16 units.
import * as v from "valibot";

export const object = v.strictObject;
export const text = v.string();
export const number = v.number();
export const flag = v.boolean();
/** Steps are numbered from 0 in the order in which they begin. */
export const stepId = number;

export const place = {
  /** "payload", "schedule", "flags", or the name of one of the document's files. */
  source: text,
  /** Null, with the column, when only the source is known. */
  line: v.nullable(number),
  column: v.nullable(number),
};
export const placeSchema = object(place);
export type Place = v.InferOutput<typeof placeSchema>;

const editSchema = object({
  source: text,
  line: number,
  column: number,
  endLine: number,
  endColumn: number,
  text,
});
export type Edit = v.InferOutput<typeof editSchema>;

/** A mechanical repair. `applyFix` carries it out. */
const fixSchema = object({ title: text, edits: v.array(editSchema), flags: v.nullable(text) });
export type Fix = v.InferOutput<typeof fixSchema>;

const noteSchema = object({
  message: text,
  source: v.nullable(text),
  line: place.line,
  column: place.column,
});
export type Note = v.InferOutput<typeof noteSchema>;

export const messageSchema = object({
  severity: v.picklist(["error", "warning", "remark", "note"]),
  message: text,
  ...place,
  notes: v.array(noteSchema),
  fixes: v.array(fixSchema),
});
export type Message = v.InferOutput<typeof messageSchema>;
