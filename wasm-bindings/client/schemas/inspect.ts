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

const graphNodeSchema = object({
  title: text,
  /** Never empty. `op` is null for a label, an argument, or the ops left out of a long block. */
  rows: v.array(object({ op: v.nullable(number), label: text, line: number, endLine: number })),
  /** It has an edge to or from a node that is past the limit. */
  cut: flag,
});
export type GraphNode = v.InferOutput<typeof graphNodeSchema>;

const graphSchema = object({
  /** Ops are in the order of the text. */
  nodes: v.array(graphNodeSchema),
  /** `indirect` is for control that no interface describes, or a value that is passed on. */
  edges: v.array(object({ from: number, to: number, label: text, indirect: flag })),
  /** How many nodes the whole function has. */
  total: number,
});
export type Graph = v.InferOutput<typeof graphSchema>;

const translationSchema = object({
  llvmIR: v.nullable(text),
  errors: v.array(object({ message: text, line: v.nullable(number) })),
  /** The ops that have no translation, by name. Only the first of many are listed. */
  obstacles: v.array(object({ name: text, count: number, ops: v.array(opRefSchema) })),
});
export type Translation = v.InferOutput<typeof translationSchema>;

export const inspectAnswers = {
  outline: object({ rows: v.array(outlineRowSchema), total: number }),
  describe: opDetailsSchema,
  translate: translationSchema,
  functions: object({ functions: v.array(opRefSchema) }),
  graph: graphSchema,
};
