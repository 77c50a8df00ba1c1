// Emscripten's standard streams are terminals that pass on text a line at a time. These
// replace them with pipes of bytes.
import type { FileSystem } from "./glue.d.ts";

type Transfer = (stream: unknown, heap: Int8Array, offset: number, length: number) => number;

function makePipe(fs: FileSystem, fd: number, ops: { read: Transfer } | { write: Transfer }): void {
  Object.assign(fs.streams[fd] ?? {}, { stream_ops: ops, tty: undefined });
}

export function redirect(fs: FileSystem, fd: 1 | 2, receive: (bytes: Uint8Array) => void): void {
  makePipe(fs, fd, {
    write(_, heap, offset, length) {
      receive(new Uint8Array(heap.buffer, offset, length).slice());
      return length;
    },
  });
}

export function supplyInput(fs: FileSystem, bytes: Uint8Array): void {
  let rest = bytes;
  makePipe(fs, 0, {
    read(_, heap, offset, length) {
      const part = rest.subarray(0, length);
      heap.set(part, offset);
      rest = rest.subarray(part.length);
      return part.length;
    },
  });
}
