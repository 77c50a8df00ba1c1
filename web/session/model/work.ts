import { type Document, makeDocument, type Shared, weightsInUse } from "#client";
import { changeBetween } from "../../base/change.ts";

/** A document as it is opened. */
export interface Opening extends Shared {
  /** Of its file or its example. */
  name?: string;
  /** The version that its author ran, if it was stored. */
  mlirVersion?: string;
  /** An example's explanation. */
  about?: { title: string; text: string };
  /** An example or a blank document, which can be had again and so is kept only once edited. */
  isStock?: boolean;
}

/** A document that is open. */
export interface Work extends Pick<Opening, "document" | "name" | "about"> {
  /** Stays the same through its edits. */
  id: string;
  /** False while it is an example or a blank document that has not been edited. */
  isOwn: boolean;
}

export function blank(): Opening {
  return { document: makeDocument({}), step: null, isStock: true };
}

export function sizeOf({ payload, schedule, files }: Document): number {
  return files.reduce((sum, { text }) => sum + text.length, payload.length + schedule.length);
}

export function isSameDocument(a: Document, b: Document): boolean {
  return (
    (["payload", "schedule", "flags", "chunk"] as const).every((part) => a[part] === b[part]) &&
    a.files.length === b.files.length &&
    a.files.every(
      ({ name, text }, at) => name === b.files[at]?.name && text === b.files[at].text,
    ) &&
    weightsInUse(a)?.id === weightsInUse(b)?.id
  );
}

/** Whether less than half of a text is still there at the start and the end of the next. */
export function replacesMost(old: string, text: string): boolean {
  if (old === text) return false;
  const { from, to } = changeBetween(old, text);
  return to - from > old.length / 2;
}

export function newId(): string {
  // Unlike randomUUID, this works without HTTPS.
  return crypto.getRandomValues(new Uint32Array(2)).join("-");
}

/** The text of "payload", "schedule" or a named file. */
export function sourceText(document: Document, source: string): string | undefined {
  if (source === "payload" || source === "schedule") return document[source];
  return document.files.find((file) => file.name === source)?.text;
}

/** A named file that is not there yet is added. */
export function withSource(document: Document, source: string, text: string): Document {
  if (source === "payload" || source === "schedule") return { ...document, [source]: text };
  const { files } = document;
  const at = files.findIndex(({ name }) => name === source);
  return {
    ...document,
    files: files.toSpliced(at < 0 ? files.length : at, 1, { name: source, text }),
  };
}
