// An example is one file: header comments, the payload, and perhaps a separate schedule.
import { type Document, makeDocument } from "#client/document.ts";

export interface Example {
  /** The file's name without ".mlir". Examples are listed in the order of their names. */
  name: string;
  title: string;
  topic: string;
  /** What to look at, as one paragraph of plain text. */
  about: string;
  outcome: "ok" | "error";
  document: Document;
}

const SCHEDULE_MARKER = /^\/\/ ===== schedule =====\n/m;
/** `// key: value`, continued on lines that begin with `//` and three spaces. */
const FIELD = /\/\/ (\w+): (.*(?:\n\/\/ {3}.*)*)\n/gy;

export function parseExample(name: string, text: string): Example {
  const source = text.replaceAll("\r\n", "\n");
  const fields = new Map<string, string>();
  let headerLength = 0;
  for (const [field, key = "", value = ""] of source.matchAll(FIELD)) {
    fields.set(key, value.replace(/\n\/\/ +/g, " "));
    headerLength += field.length;
  }
  const required = (key: string): string => {
    const value = fields.get(key);
    if (value === undefined) throw new Error(`The example ${name} has no "${key}"`);
    return value;
  };
  const outcome = required("outcome");
  if (outcome !== "ok" && outcome !== "error")
    throw new Error(`The outcome of the example ${name} must be "ok" or "error"`);
  const [payload = "", schedule = ""] = source
    .slice(headerLength)
    .split(SCHEDULE_MARKER)
    .map((part) => `${part.trim()}\n`);
  return {
    name,
    title: required("title"),
    topic: required("topic"),
    about: required("about"),
    outcome,
    document: makeDocument({ payload, schedule, flags: fields.get("flags") ?? "" }),
  };
}
