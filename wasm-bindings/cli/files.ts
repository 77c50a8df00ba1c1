// The engine cannot reach the disk. It is given the files that the user's own arguments name,
// so that flags from a RUN line or a reproducer reach nothing else.
import { readdirSync, type Stats, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { MAX_INPUT_BYTES } from "../client/limits.ts";

export class TooLargeError extends Error {}

function stat(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

/** Whatever in these arguments could be a path: each of them, and the values inside. */
export function possiblePaths(args: string[]): string[] {
  const paths = args.flatMap((arg) => [
    arg.startsWith("-") ? arg.slice(arg.indexOf("=") + 1) : arg.replace(/^@/, ""),
    ...Array.from(arg.matchAll(/(?<=[=,{])[^=,{}()\s"']+(?![^,{}()\s"'])/g), ([path]) => path),
    ...Array.from(arg.matchAll(/(["'])(.*?)\1/g), (match) => match[2] ?? ""),
  ]);
  return [...new Set(paths)].filter((path) => path !== "" && !path.startsWith("-"));
}

/**
 * The values of the options that take files. A document gets no more than these, as it may be
 * shared, and "entry-point=main" must not bring a file called main into it.
 */
export function declaredPaths(args: string[]): string[] {
  const option = /(?:file|filename|paths?)=(?:(["'])(.*?)\1|\{([^}]*)\}|([^\s{}()]+))/g;
  return args.flatMap((arg) =>
    [
      /^--?[\w-]*file=(.*)/.exec(arg)?.[1] ?? [],
      Array.from(arg.matchAll(option), (match) =>
        (match[2] ?? match[3] ?? match[4] ?? "").split(","),
      ),
    ].flat(2),
  );
}

/** The files at these paths. A folder stands for its .mlir files, as in MLIR. */
export function filesAt(paths: string[]): string[] {
  return [...new Set(paths)]
    .flatMap((path) =>
      stat(path)?.isDirectory()
        ? readdirSync(path)
            .filter((name) => name.endsWith(".mlir"))
            .map((name) => `${path}/${name}`)
        : [path],
    )
    .filter((path) => stat(path)?.isFile() || stat(path)?.isFIFO());
}

/** Reads a file, or standard input for "-". */
export async function readInput(path: string): Promise<Uint8Array> {
  const check = (size: number): void => {
    if (size > MAX_INPUT_BYTES)
      throw new TooLargeError(`${path} is larger than the limit of ${MAX_INPUT_BYTES >> 20} MiB`);
  };
  check(stat(path)?.size ?? 0);
  const bytes = await (path === "-" ? buffer(process.stdin) : readFile(path));
  check(bytes.length);
  return bytes;
}
