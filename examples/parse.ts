// An example is one file: header comments, the payload, and perhaps a separate schedule and
// named files, each under a line such as `// ===== schedule =====` or `// ===== mine.irdl =====`.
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
  /** The step and the view that it opens on, from `step: 3` and `view: tab=Counts ir=after`. */
  step: number | null;
  view: Record<string, string>;
}

const MARKER = /^\/\/ ===== (\S+) =====\n/m;
/** `// key: value`, continued on lines that begin with `//` and three spaces. */
const FIELD = /\/\/ (\w+): (.*(?:\n\/\/ {3}.*)*)\n/gy;

const tidy = (text: string): string => `${text.trim()}\n`;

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
  const [payload = "", ...marked] = source.slice(headerLength).split(MARKER);
  const document = makeDocument({ payload: tidy(payload), flags: fields.get("flags") ?? "" });
  for (let at = 0; at < marked.length; at += 2) {
    const [part = "", content = ""] = marked.slice(at);
    if (part === "schedule") document.schedule = tidy(content);
    else document.files.push({ name: part, text: tidy(content) });
  }
  return {
    name,
    title: required("title"),
    topic: required("topic"),
    about: required("about"),
    outcome,
    document,
    step: fields.has("step") ? Number(required("step")) : null,
    view: Object.fromEntries(new URLSearchParams(fields.get("view")?.replaceAll(" ", "&"))),
  };
}
