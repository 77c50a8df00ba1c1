// The part of Emscripten's output that the worker uses.

export interface FileSystem {
  streams: (object | null)[];
  close(stream: object): void;
  mkdirTree(path: string): void;
  chdir(path: string): void;
  readdir(path: string): string[];
  lstat(path: string): { mode: number };
  isDir(mode: number): boolean;
  readFile(path: string): Uint8Array;
  writeFile(path: string, data: string | Uint8Array, options?: { canOwn: boolean }): void;
  unlink(path: string): void;
  rmdir(path: string): void;
}

interface StreamOps {
  read(stream: object, heap: Int8Array, address: number, length: number, start: number): number;
  mmap(stream: object, length: number, start: number, ...flags: number[]): { ptr: number };
}

interface MemoryFileSystem extends FileSystem {
  lookupPath(path: string): { node: { usedBytes: number; stream_ops: StreamOps } };
  ErrnoError: new (errno: number) => Error;
}

export interface Glue {
  FS: MemoryFileSystem;
  HEAPU8: Uint8Array;
  stackSave(): number;
  stackRestore(pointer: number): void;
  initialize(): void;
  handle(request: string): void;
  memoryLayout(): { stackLow: number; stackHigh: number; heapEnd: number };
}

export default function createGlue(options: {
  instantiateWasm(
    imports: WebAssembly.Imports,
    receive: (instance: WebAssembly.Instance, module: WebAssembly.Module) => void,
  ): object;
  printErr(text: string): void;
  onEvent(json: Uint8Array, bytes: Uint8Array): void;
}): Promise<Glue>;
