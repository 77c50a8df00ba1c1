// A document as the core receives it.
import * as v from "valibot";
import { documentSchema as stored } from "../document.ts";
import { messageSchema, object } from "./common.ts";

export const fileSchema = stored.entries.files.item;

/** Its weights are the job's file ".weights". */
export const documentSchema = v.omit(stored, ["weights"]);

export const flagsFromSchema = v.picklist(["document", "run-line", "reproducer"]);

export const documentCommands = {
  /** What rules out a run of the document, whatever its IR. */
  validate: { request: object({ document: documentSchema }), answer: messageSchema },
};
