// A job's blob as a file that the engine can read. The worker never has more of it than one piece.
import type { Glue } from "./glue.d.ts";

export const PIECE_BYTES = 2 * 2 ** 20;
/** As Emscripten numbers it. */
const EIO = 29;

/** Gives at most `PIECE_BYTES`, or throws. The engine is in the middle of a call meanwhile. */
export type ReadBlob = (blob: Blob, start: number, end: number) => Uint8Array;

declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

export const readInBrowser: ReadBlob = (blob, start, end) =>
  new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob.slice(start, end)));

export function addBlob(
  glue: Glue,
  { name, data }: { name: string; data: Blob },
  readBlob: ReadBlob,
): void {
  function copy(address: number, length: number, start: number): number {
    const end = Math.min(start + length, data.size);
    try {
      for (let at = start; at < end; at += PIECE_BYTES) {
        const piece = readBlob(data, at, Math.min(at + PIECE_BYTES, end));
        glue.HEAPU8.set(piece, address + at - start);
      }
    } catch {
      // As when the user's file has changed since it was chosen.
      throw new glue.FS.ErrnoError(EIO);
    }
    return Math.max(0, end - start);
  }
  glue.FS.writeFile(name, "");
  const { node } = glue.FS.lookupPath(name);
  const empty = node.stream_ops;
  node.usedBytes = data.size;
  node.stream_ops = {
    ...empty,
    read: (_stream, _heap, address, length, start) => copy(address, length, start),
    // That is how mlir-opt gets a file aligned for the resources in it.
    mmap(stream, length, start, ...rest) {
      const mapped = empty.mmap(stream, length, start, ...rest);
      copy(mapped.ptr, length, start);
      return mapped;
    },
  };
}
