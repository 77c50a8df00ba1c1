// The engine's file system lives in the worker's memory, and holds the files of one job.
import type { FileBytes } from "../messages.ts";
import type { FileSystem } from "./glue.d.ts";

/** Deep enough that the usual "../" in a file's name does not run into the root. */
export const DIRECTORY = "/document/d/d/d/d/d/d/d";
const [FILE_TYPE, PLAIN_FILE] = [0o170000, 0o100000];
const DEVICES = new Set(["/dev", "/proc"]);

function entries(fs: FileSystem, directory: string): { path: string; isDirectory: boolean }[] {
  return fs
    .readdir(directory || "/")
    .filter((name) => name !== "." && name !== "..")
    .map((name) => `${directory}/${name}`)
    .filter((path) => !DEVICES.has(path))
    .flatMap((path) =>
      fs.isDir(fs.lstat(path).mode)
        ? [...entries(fs, path), { path, isDirectory: true }]
        : [{ path, isDirectory: false }],
    );
}

function absolute(name: string): string {
  const parts: string[] = [];
  for (const part of (name.startsWith("/") ? name : `${DIRECTORY}/${name}`).split("/")) {
    if (part === "..") parts.pop();
    else if (part !== "" && part !== ".") parts.push(part);
  }
  return `/${parts.join("/")}`;
}

/** Leaves just these files. A name that ends in "/" makes a folder. */
export function replaceFiles(fs: FileSystem, files: FileBytes[]): void {
  for (const stream of fs.streams.slice(3)) if (stream) fs.close(stream);
  fs.chdir("/");
  for (const { path, isDirectory } of entries(fs, "")) {
    if (isDirectory) fs.rmdir(path);
    else fs.unlink(path);
  }
  fs.mkdirTree(DIRECTORY);
  fs.chdir(DIRECTORY);
  for (const { name, data } of files) {
    const path = absolute(name);
    try {
      fs.mkdirTree(name.endsWith("/") ? path : path.slice(0, path.lastIndexOf("/")));
      // Emscripten has a link to its terminal there.
      if (path === "/dev/stdin") fs.unlink(path);
      if (!name.endsWith("/")) fs.writeFile(path, data, { canOwn: true });
    } catch {
      // No file can have that name. If the flags use it, MLIR says that it is missing.
    }
  }
}

function isPlainFile(fs: FileSystem, path: string): boolean {
  try {
    return (fs.lstat(path).mode & FILE_TYPE) === PLAIN_FILE;
  } catch {
    return false;
  }
}

/** Of the files with these names, those that exist. A name that ends in "/" is all in that folder. */
export function readFiles(fs: FileSystem, names: string[]): { name: string; bytes: Uint8Array }[] {
  const paths = entries(fs, "").flatMap(({ path, isDirectory }) => (isDirectory ? [] : [path]));
  const named = new Map(names.toReversed().map((name) => [absolute(name), name]));
  // A device that the engine lacks, such as a shell's /dev/fd/63, is a plain file here.
  paths.push(
    ...[...named.keys()].filter((path) => path.startsWith("/dev/") && isPlainFile(fs, path)),
  );
  const folders = names
    .filter((name) => name.endsWith("/"))
    .map((name) => ({ name, start: absolute(name).replace(/\/?$/, "/") }));
  return paths.flatMap((path) => {
    const folder = folders.find(({ start }) => path.startsWith(start));
    const name = named.get(path) ?? (folder && folder.name + path.slice(folder.start.length));
    return name === undefined ? [] : [{ name, bytes: fs.readFile(path) }];
  });
}
