// Files that the user opens or drops: IR, bytecode, logs and saved documents.
import {
  decodeSaved,
  decodeSavedFile,
  EngineError,
  isSaved,
  isSavedFile,
  MAX_MODEL_BYTES,
  makeDocument,
  type Weights,
} from "#client";
import { whileBusy } from "../base/activity.ts";
import { errorText, formatBytes } from "../base/format.ts";
import type { Documents } from "./documents.ts";
import type { Logs } from "./logs.ts";
import { withSource } from "./model/work.ts";
import type { Context } from "./state.ts";

function checkSize({ size }: File, limit: number): void {
  if (size > limit) throw new Error(`It is larger than the limit of ${formatBytes(limit)}.`);
}

export function createImporting(context: Context, documents: Documents, logs: Logs) {
  const { engine, limits, get, notify, dismiss } = context;
  const { open } = documents.transitions;

  async function read(file: File): Promise<{ name: string; text: string }> {
    checkSize(file, limits.inputBytes);
    const text = await engine.importFile(new Uint8Array(await file.arrayBuffer()));
    return { name: file.name, text };
  }

  /** Only a payload may be a model. */
  async function readFor(
    source: string,
    file: File,
  ): Promise<{ text: string; weights?: Weights | undefined }> {
    if (source !== "payload") return read(file);
    checkSize(file, MAX_MODEL_BYTES);
    const { payload, weights } = await engine.importPayload(file);
    return { text: payload, weights };
  }

  async function load([first, ...others]: File[], source?: string): Promise<void> {
    if (!first) return;
    const { id } = get().work;
    const { name } = first;
    if (await isSavedFile(first))
      return open({ ...(await decodeSavedFile(first, limits.inputBytes)), name }, `Opened ${name}`);
    if (others.length === 0 && (await engine.isLog(first))) return logs.openLog(first);
    const [{ text, weights }, files] = await Promise.all([
      readFor(source ?? "payload", first),
      Promise.all(others.map(read)),
    ]);
    const { work } = get();
    if (isSaved(text)) open({ ...decodeSaved(text), name }, `Opened ${name}`);
    else if (source === undefined || work.id !== id) {
      const document = makeDocument({ payload: text, files, weights });
      open({ document, step: null, name }, `Opened ${name}`);
    } else {
      const filled = withSource(work.document, source, text);
      const ofPayload = source === "payload" && { chunk: null, weights };
      const tab = source === "payload" || source === "schedule" ? `the ${source}` : source;
      documents.editUndoably({ ...filled, ...ofPayload }, `Filled ${tab} from ${name}`);
      // The file may have been dropped on the label of a tab that is not in front.
      context.set({ revealed: { place: { source, line: 1, column: 1 }, focus: false } });
    }
  }

  function attempt(names: string, opening: () => Promise<void>): Promise<void> {
    dismiss("file");
    return whileBusy(opening()).catch((error) => {
      const text = `Could not open ${names}. ${errorText(error)}`;
      const again = { label: "Open again", run: () => void attempt(names, opening) };
      const action = error instanceof EngineError && error.unavailable ? again : undefined;
      notify({ topic: "file", text, problem: true, action });
    });
  }

  return {
    /** The first file is the payload of a new document, and the others become its named files. */
    openFiles: (files: File[]): Promise<void> =>
      attempt(files.map((file) => file.name).join(", "), () => load(files)),
    /** Replaces one text of the document. A log or a saved document opens as what it is. */
    fillFrom: (source: string, file: File): Promise<void> =>
      attempt(file.name, () => load([file], source)),
    /** `join` makes one log of the folder's dumps. */
    openFolder: (name: string, join: () => Promise<File>): Promise<void> =>
      attempt(name, async () => logs.openLog(await join())),
  };
}
