// Makes a document of each chunk of a test.
import { type Document, makeDocument } from "#client";
import { type Case, SPLIT_FLAG, SPLIT_MARKER } from "../parity/cases.ts";

export interface Chunk {
  path: string;
  /** Among the file's qualifying chunks, from 0. */
  index: number;
  payload: string;
  /** Without the input. */
  args: string[];
  /** The other files that the arguments name. */
  files: Case["files"];
}

/** These say what to do with the results, or ask for dumps, which the audit does itself. */
const NOT_OF_THE_RUN = /^--?(?:verify-diagnostics|emit-bytecode|mlir-print-ir-|o(?:=|$))/;

export function chunksOf({ path, args: given, files }: Case): Chunk[] {
  const ofTheRun = given.filter(
    (arg, index) =>
      (arg !== path || /^--?irdl-file$/.test(given[index - 1] ?? "")) &&
      !SPLIT_FLAG.test(arg) &&
      !NOT_OF_THE_RUN.test(arg) &&
      !/^--?o$/.test(given[index - 1] ?? ""),
  );
  // Only the named files are given, so a path cannot lead through another folder.
  const args = ofTheRun.map((arg) => arg.replace(/\w+\/\.\.\//, ""));
  const text = new TextDecoder().decode(files[0]?.data);
  // The engine splits at a marker even without the flag.
  const payloads = given.some((arg) => SPLIT_FLAG.test(arg))
    ? text.split(SPLIT_MARKER)
    : [text.replaceAll(SPLIT_MARKER, "// =====")];
  const named = args.some((arg) => arg.includes(path)) ? files : files.slice(1);
  return payloads.map((payload, index) => ({ path, index, payload, args, files: named }));
}

export function shellWords(words: string[]): string {
  return words
    .map((word) => (/^[\w=,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`))
    .join(" ");
}

export function documentOf({ payload, args, files }: Chunk): Document {
  return makeDocument({
    payload,
    flags: shellWords(args),
    files: files.map(({ name, data }) => ({ name, text: new TextDecoder().decode(data) })),
  });
}
