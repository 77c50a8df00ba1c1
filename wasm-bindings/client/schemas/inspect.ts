// The answers to questions about one text of IR.
import * as v from "valibot";
import { flag, number, object, text } from "./common.ts";

/** An op of an inspected text. An op that is not printed has the lines of its parent. */
const opRef = { id: number, name: text, label: text, line: number, endLine: number };
const opRefSchema = object(opRef);
export type OpRef = v.InferOutput<typeof opRefSchema>;

const outlineRowSchema = v.variant("kind", [
  object({ kind: v.literal("op"), ...opRef, regions: number, implicit: flag }),
  object({ kind: v.literal("region"), label: text, blocks: number }),
  object({ kind: v.literal("block"), label: text, line: v.nullable(number), ops: number }),
]);
export type OutlineRow = v.InferOutput<typeof outlineRowSchema>;

const opDetailsSchema = object({
  op: opRefSchema,
  /** Outermost first. */
  ancestors: v.array(opRefSchema),
  traits: v.array(text),
  interfaces: v.array(text),
  /** What MLIR's traits and interfaces say about it. Topics that do not apply are absent. */
  sections: v.array(
    object({
      topic: v.picklist(["effects", "removal", "allocation", "lifecycle", "symbol"]),
      title: text,
      facts: v.array(object({ text, ops: v.array(opRefSchema) })),
    }),
  ),
});
export type OpDetails = v.InferOutput<typeof opDetailsSchema>;

export const inspectAnswers = {
  outline: object({ rows: v.array(outlineRowSchema), total: number }),
  describe: opDetailsSchema,
  translate: object({ llvmIR: v.nullable(text), errors: v.array(text) }),
};
