// Runs a reduced file as lit would: each of its RUN lines in a shell, on the native tools.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempDisposableSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { Document } from "#client";
import { runLines } from "../parity/lit.ts";

export interface Outcome {
  /** 124 if it ran out of time, and above 128 after a crash. */
  status: number | null;
  stdout: string;
  /** The first line of each, with no place. */
  errors: string[];
}

export function runShell({ payload, files }: Document, command: string, seconds = 20): Outcome {
  const tools = process.env.MLIR_NATIVE_TOOLS ?? "";
  const libraries = join(tools, "../debs/usr/lib/llvm-22/lib");
  using folder = mkdtempDisposableSync(join(tmpdir(), "mlir-reduced-"));
  for (const { name, text } of [...files, { name: "reduced.mlir", text: payload }]) {
    mkdirSync(dirname(join(folder.path, name)), { recursive: true });
    writeFileSync(join(folder.path, name), text);
  }
  const line = command
    .replace("%s", "reduced.mlir")
    .replace(/%(mlir_\w+_utils)/g, `${libraries}/lib$1.so.22.1`);
  const { status, stdout, stderr } = spawnSync(
    "timeout",
    [String(seconds), "bash", "-o", "pipefail", "-c", `${line}; exit $?`],
    { cwd: folder.path, encoding: "utf8", env: { PATH: `${tools}:${process.env.PATH}` } },
  );
  const errors = stderr.matchAll(/^\S+: error: (.*)/gm);
  return { status, stdout, errors: Array.from(errors, ([, message = ""]) => message) };
}

export function runStock(document: Document, seconds?: number): Outcome[] {
  return runLines(document.payload).map((command) => runShell(document, command, seconds));
}
