// Starts native mlir-opt and mlir-runner.
import { execFile } from "node:child_process";
import { join } from "node:path";

export const TIMEOUT_SECONDS = 120;
const LIBRARIES = ["c_runner_utils", "runner_utils", "apfloat_wrappers", "async_runtime"];

/** The folders of the programs and of the runner's libraries. */
export interface Native {
  tools: string;
  libraries: string;
}

/** The native tools cannot build or run a program. */
export class NotRunnable extends Error {}

export function findNative(libraries: string): Native {
  return { tools: process.env.MLIR_NATIVE_TOOLS ?? "", libraries };
}

export function sharedLibraries({ libraries }: Native): string {
  return `-shared-libs=${LIBRARIES.map((name) => join(libraries, `libmlir_${name}.so.22.1`))}`;
}

export function firstError(stderr: string): string {
  return (/error: (.*)/i.exec(stderr)?.[1] ?? stderr.split("\n")[0] ?? "").slice(0, 200);
}

/** What the tool prints. It rejects with `NotRunnable` if the tool fails. */
export function runTool(
  native: Native,
  tool: string,
  args: string[],
  input: string,
): Promise<string> {
  const options = { timeout: TIMEOUT_SECONDS * 1000, maxBuffer: 1 << 28 };
  return new Promise((resolve, reject) => {
    const { stdin } = execFile(join(native.tools, tool), args, options, (error, stdout, stderr) =>
      error ? reject(new NotRunnable(`${tool}: ${firstError(stderr)}`)) : resolve(stdout),
    );
    // A tool that refuses its flags reads nothing.
    stdin?.on("error", () => {}).end(input);
  });
}

/** The value, or else the reason that the native tools gave none. */
export async function attempt<T>(work: () => Promise<T>): Promise<T | NotRunnable> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof NotRunnable) return error;
    throw error;
  }
}
