// Other ways to reduce a file on which native mlir-opt crashes. Any crash will do for them.
import { spawnSync } from "node:child_process";
import { mkdtempDisposableSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Document } from "#client";
import { shellWords } from "../conformance/views/chunks.ts";
import { splitFlags } from "./invocation.ts";
import { fromEnvironment } from "./processes.ts";

export interface Reduced {
  /** The smallest file that it had when it ended or was stopped. */
  text: string;
  milliseconds: number;
  isFinished: boolean;
}

const tool = (name: string): string => join(fromEnvironment("MLIR_NATIVE_TOOLS"), name);
const argumentsOf = ({ flags }: Document): string[] => [
  "--mlir-disable-threading",
  ...splitFlags(flags),
];

export function crashesNatively(document: Document): boolean {
  // To name the functions on the stack would take most of the time.
  const env = { ...process.env, LLVM_DISABLE_SYMBOLIZATION: "1" };
  const options = { input: document.payload, env, stdio: ["pipe", "ignore", "ignore"] };
  return spawnSync(tool("mlir-opt"), argumentsOf(document), options as object).signal !== null;
}

/** Deletes halves of the lines, then quarters and so on, and single lines until none can go. */
export function byLines(document: Document, limitMs: number): Reduced {
  const started = performance.now();
  const elapsed = (): number => performance.now() - started;
  let lines = document.payload.trimEnd().split("\n");
  let size = Math.ceil(lines.length / 2);
  while (size > 0 && elapsed() < limitMs) {
    const before = lines.length;
    for (let end = before; end > 0 && elapsed() < limitMs; end -= size) {
      const fewer = lines.toSpliced(Math.max(0, end - size), Math.min(size, end));
      if (crashesNatively({ ...document, payload: fewer.join("\n") })) lines = fewer;
    }
    if (size > 1 || lines.length === before) size >>= 1;
  }
  return { text: lines.join("\n"), milliseconds: elapsed(), isFinished: elapsed() < limitMs };
}

export function byMlirReduce(document: Document, limitMs: number): Reduced {
  using folder = mkdtempDisposableSync(join(tmpdir(), "mlir-bench-"));
  const [input, output, test] = ["input.mlir", "output.mlir", "test"].map((name) =>
    join(folder.path, name),
  ) as [string, string, string];
  writeFileSync(input, document.payload);
  const command = shellWords([tool("mlir-opt"), ...argumentsOf(document)]);
  // To mlir-reduce, a status of 1 means that the file is still of interest.
  const script = `LLVM_DISABLE_SYMBOLIZATION=1 ${command} "$1" >/dev/null 2>&1\n[ $? -le 128 ]\n`;
  writeFileSync(test, `#!/bin/sh\n${script}`, { mode: 0o755 });
  const started = performance.now();
  const { status } = spawnSync(
    tool("mlir-reduce"),
    [input, `--reduction-tree=traversal-mode=0 test=${test}`, "-o", output],
    { stdio: "ignore", timeout: limitMs, env: { ...process.env, TMPDIR: folder.path } },
  );
  const hasWritten = !!statSync(output, { throwIfNoEntry: false })?.size;
  return {
    text: readFileSync(hasWritten ? output : input, "utf8"),
    milliseconds: performance.now() - started,
    isFinished: status === 0,
  };
}
