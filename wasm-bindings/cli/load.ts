import { type Document, makeDocument } from "../client/document.ts";
import type { Engine } from "../client/engine.ts";
import { decodeSaved, isSaved } from "../client/saved.ts";
import { type Arguments, numberOption, UsageError } from "./arguments.ts";
import { declaredPaths, filesAt, readInput } from "./files.ts";

export const DOCUMENT_OPTIONS = ["schedule", "chunk"];

function quote(arg: string): string {
  return /^[\w=.,/:+@-]+$/.test(arg) ? arg : `'${arg.replaceAll("'", "'\\''")}'`;
}

/** The document that `FILE [flags] [--schedule FILE] [--chunk N]` describes. */
export async function loadDocument(engine: Engine, args: Arguments): Promise<Document> {
  const file = args.rest.find((arg) => arg === "-" || !arg.startsWith("-"));
  if (file === undefined) throw new UsageError("No input file was given");
  const flags = args.rest.toSpliced(args.rest.indexOf(file), 1);
  const read = async (path: string): Promise<string> => engine.importFile(await readInput(path));

  const payload = await read(file);
  const document = isSaved(payload) ? decodeSaved(payload).document : makeDocument({ payload });
  if (flags.length > 0) document.flags = flags.map(quote).join(" ");
  const schedule = args.options.get("schedule");
  if (schedule !== undefined) document.schedule = await read(schedule);
  document.chunk = numberOption(args, "chunk") ?? document.chunk;
  for (const name of filesAt(declaredPaths(flags)))
    document.files.push({ name, text: await read(name) });
  return document;
}
