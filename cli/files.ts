// The engine cannot reach the disk. It is given the files that the user's own arguments name,
// so that flags from a RUN line or a reproducer reach nothing else.
import {
  createReadStream,
  fstatSync,
  lstatSync,
  openAsBlob,
  readdirSync,
  type Stats,
  statSync,
} from "node:fs";
import { access, constants } from "node:fs/promises";
import { BlobWriter, MAX_INPUT_BYTES, MAX_MODEL_BYTES, MIN_MODEL_BYTES } from "#client";
import { cannot, TooLargeError } from "./errors.ts";

function stat(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

/** Whether nothing has this name, as against something that cannot be reached. */
export function isMissing(path: string): boolean {
  try {
    lstatSync(path);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ENOENT";
  }
}

/** A folder stands for its .mlir files, as in MLIR. */
export function filesOf(path: string): string[] {
  try {
    if (!stat(path)?.isDirectory()) return [path];
    return readdirSync(path)
      .filter((name) => name.endsWith(".mlir"))
      .map((name) => `${path}/${name}`);
  } catch (error) {
    return cannot("read", path)(error);
  }
}

/** The files that there are at these paths. */
export function filesAt(paths: string[]): string[] {
  return [...new Set(paths.flatMap(filesOf))].filter(
    (path) => stat(path)?.isFile() || stat(path)?.isFIFO(),
  );
}

function checkSize(path: string, size: number, limit: number): void {
  const name = path === "-" ? "Standard input" : path;
  if (size > limit)
    throw new TooLargeError(`${name} is larger than the limit of ${limit >> 20} MiB`);
}

async function readAll(path: string, limit: number): Promise<Blob> {
  const stats = path === "-" ? fstatSync(0) : statSync(path);
  if (stats.isDirectory()) throw new Error("it is a folder");
  checkSize(path, stats.size, limit);
  const writer = new BlobWriter();
  let size = 0;
  for await (const chunk of path === "-" ? process.stdin : createReadStream(path)) {
    writer.write(chunk);
    size += chunk.length;
    checkSize(path, size, limit);
  }
  return writer.finish();
}

/** Reads a file, or standard input for "-". A pipe is not read on past the limit. */
export function readUpTo(path: string, limit: number): Promise<Blob> {
  return readAll(path, limit).catch(cannot("read", path));
}

/** A file that is read as it is needed. */
export async function blobOf(path: string): Promise<Blob> {
  // A blob's own errors name neither the file nor the cause.
  await access(path, constants.R_OK).catch(cannot("read", path));
  return openAsBlob(path);
}

export function isModel(path: string): boolean {
  const stats = path === "-" ? undefined : stat(path);
  return !!stats?.isFile() && stats.size >= MIN_MODEL_BYTES;
}

/** The file of a payload. That of a model is read as it is needed. */
export async function openPayload(path: string): Promise<Blob> {
  if (!isModel(path)) return readUpTo(path, MAX_MODEL_BYTES);
  const blob = await blobOf(path);
  checkSize(path, blob.size, MAX_MODEL_BYTES);
  return blob;
}

/** All of a file, which by default is one of a document's. */
export async function readInput(
  path: string,
  limit: number = MAX_INPUT_BYTES,
): Promise<Uint8Array> {
  return new Uint8Array(await (await readUpTo(path, limit)).arrayBuffer());
}
