import { existsSync } from "node:fs";
import {
  type CommandLine,
  type Document,
  decodeSaved,
  decodeSavedFile,
  type Engine,
  isSaved,
  isSavedFile,
  makeDocument,
  type Shared,
} from "#client";
import { type Arguments, numberOption, UsageError } from "./arguments.ts";
import { cannot, TooLargeError } from "./errors.ts";
import { filesOf, openPayload, readInput } from "./files.ts";

export const DOCUMENT_OPTIONS = ["schedule", "chunk"];

/** A command's own options, and `FILE [flags]` as mlir-opt reads them. */
export interface Invocation extends Arguments, Pick<CommandLine, "flags" | "documentFiles"> {
  input: string;
}

export async function readInvocation(engine: Engine, args: Arguments): Promise<Invocation> {
  const [word = "-", ...others] = args.rest;
  // A log, which has no flags, needs no worker for runs.
  if (others.length === 0 && !word.startsWith("-"))
    return { ...args, input: word, flags: "", documentFiles: [] };
  const { input, flags, documentFiles } = await engine.readCommandLine(args.rest);
  if (input === null) throw new UsageError("No input file was given");
  return { ...args, input, flags, documentFiles };
}

async function documentIn(engine: Engine, file: Blob): Promise<Document> {
  if (await isSavedFile(file)) return (await decodeSavedFile(file)).document;
  // In the worker that a run needs anyway.
  const parts = await engine.importPayload(file, "run");
  return isSaved(parts.payload) ? decodeSaved(parts.payload).document : makeDocument(parts);
}

/**
 * The document that `FILE [flags] [--schedule FILE] [--chunk N]` describes. `piped` is FILE, if
 * that has been read already.
 */
export async function loadDocument(
  engine: Engine,
  args: Invocation,
  piped?: Blob,
): Promise<Document> {
  const { input: file, flags } = args;
  const schedule = args.options.get("schedule");
  if (file === "-" && schedule === "-")
    throw new UsageError("Standard input can be the payload or the schedule, not both");
  const read = async (path: string): Promise<string> =>
    engine.importFile(await readInput(path), "run").catch(cannot("read", path));

  const document = await documentIn(engine, piped ?? (await openPayload(file))).catch(
    (error: Error) => {
      if (!error.message.includes("larger than the limit")) return cannot("read", file)(error);
      throw new TooLargeError(
        `${file === "-" ? "Standard input" : file} is too large. ${error.message}`,
      );
    },
  );
  if (flags !== "") document.flags = flags;
  if (schedule !== undefined) document.schedule = await read(schedule);
  const chunk = numberOption(args, "chunk");
  if (chunk !== null) {
    document.chunk = chunk;
    const [error] = await engine.validate(document);
    if (error) throw new UsageError(`--chunk ${chunk}: ${error.message}. Chunks count from 0`);
  }
  // Only what MLIR reads, as a document may be shared. A saved one may bring the file with it.
  const isSavedOnly = (path: string): boolean =>
    !existsSync(path) && document.files.some(({ name }) => name === path);
  for (const name of new Set(
    args.documentFiles.filter((path) => !isSavedOnly(path)).flatMap(filesOf),
  ))
    document.files.push({ name, text: await read(name) });
  return document;
}

/** That document, with `--step` selected. */
export async function loadShared(engine: Engine, args: Invocation, piped?: Blob): Promise<Shared> {
  const step = numberOption(args, "step");
  return { document: await loadDocument(engine, args, piped), step };
}
