// Takes back one change of a document, and keeps the edits that were made after it.
import { type ChangeObject, diffLines, diffWordsWithSpace } from "diff";
import type { Document } from "#client";
import type { Change } from "../../base/change.ts";

/** Texts that differ too much to compare within this time count as replaced whole. */
const PATIENCE = { timeout: 500 };

function gather(changes: ChangeObject<string>[], start: number): Change[] {
  const found: Change[] = [];
  let at = start;
  let open: Change | undefined;
  for (const { added, removed, value } of changes) {
    if (!added && !removed) open = undefined;
    else if (!open) {
      open = { from: at, to: at, insert: "" };
      found.push(open);
    }
    if (!added) at += value.length;
    if (open) Object.assign(open, { to: at, insert: open.insert + (added ? value : "") });
  }
  return found;
}

/** By lines, and then by words within the lines that differ. */
function replacements(old: string, text: string): Change[] {
  const lines = diffLines(old, text, PATIENCE);
  if (!lines) return [{ from: 0, to: old.length, insert: text }];
  return gather(lines, 0).flatMap((hunk) => {
    const words = diffWordsWithSpace(old.slice(hunk.from, hunk.to), hunk.insert, PATIENCE);
    return words ? gather(words, hunk.from) : [hunk];
  });
}

/** Null if the text that the change wrote has been edited since. */
function revertText(before: string, after: string, now: string): string | null {
  if (before === after || now === before) return now;
  if (now === after) return before;
  const since = replacements(after, now);
  // The editor's own undo may have taken back some of it already.
  const undoing = replacements(after, before).filter(
    (a) => !since.some((b) => a.from === b.from && a.to === b.to && a.insert === b.insert),
  );
  let text = "";
  let at = 0;
  for (const { from, to, insert } of [...undoing, ...since].sort(
    (a, b) => a.from - b.from || a.to - b.to,
  )) {
    if (from < at) return null;
    text += after.slice(at, from) + insert;
    at = to;
  }
  return text + after.slice(at);
}

const textIn = ({ files }: Document, name: string): string | undefined =>
  files.find((file) => file.name === name)?.text;

/** A file that has another name, in the same place and with the same text, was renamed. */
function renaming(before: Document, after: Document): { from: string; to: string } | undefined {
  for (const [at, { name: from, text }] of before.files.entries()) {
    const { name: to = from, text: written } = after.files[at] ?? {};
    if (written === text && textIn(after, from) === undefined && textIn(before, to) === undefined)
      return { from, to };
  }
  return undefined;
}

function revertFiles(before: Document, after: Document, now: Document): Document["files"] | null {
  const renamed = renaming(before, after);
  if (renamed) {
    const { from, to } = renamed;
    if (textIn(now, from) !== undefined) return null;
    const named = (document: Document): Document => ({
      ...document,
      files: document.files.map((file) => (file.name === to ? { ...file, name: from } : file)),
    });
    return revertFiles(before, named(after), named(now));
  }
  const files: Document["files"] = [];
  for (const { name, text } of now.files) {
    const [old, written] = [textIn(before, name), textIn(after, name)];
    const isNew = old === undefined && written !== undefined;
    if (isNew && text === written) continue;
    const wasRemoved = old !== undefined && written === undefined;
    if (isNew || (wasRemoved && text !== old)) return null;
    const reverted = revertText(old ?? "", written ?? old ?? "", text);
    if (reverted === null) return null;
    files.push({ name, text: reverted });
  }
  for (const [at, file] of before.files.entries())
    if (textIn(after, file.name) === undefined && textIn(now, file.name) === undefined)
      files.splice(at, 0, file);
  return files;
}

/** `now` without the change from `before` to `after`, or null if a later edit is in the way. */
export function revert(before: Document, after: Document, now: Document): Document | null {
  const files = revertFiles(before, after, now);
  if (!files) return null;
  const document = { ...now, files, chunk: now.chunk === after.chunk ? before.chunk : now.chunk };
  if (now.weights === after.weights && before.weights !== after.weights)
    document.weights = before.weights;
  for (const part of ["payload", "schedule", "flags"] as const) {
    const text = revertText(before[part], after[part], now[part]);
    if (text === null) return null;
    document[part] = text;
  }
  return document;
}
