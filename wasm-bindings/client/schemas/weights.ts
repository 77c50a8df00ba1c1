// The reading of files, which takes a model's weights out of its text, and the way back.
import * as v from "valibot";
import { flag, object, text } from "./common.ts";

export const weightsCommands = {
  /** The text of the job's file "imported". Each item before that has a piece of a model's weights. */
  import: {
    request: object({ isModel: v.optional(flag, false) }),
    answer: object({ text: v.nullable(text), weightsId: v.nullable(text) }),
  },
  /** The job's file "named" with its weights in the place of their names, in pieces of bytes. */
  restore: { request: object({}), answer: object({}) },
};
