#!/usr/bin/env node
import { setFlagsFromString } from "node:v8";
import { UsageError } from "./arguments.ts";

const HELP = `Usage: mlir-explorer COMMAND

  opt FILE [mlir-opt flags]
      Print what mlir-opt prints, and exit as it does.
  trace FILE [flags] [--schedule FILE] [--chunk N] [--timeout SECONDS] [--step ID [--patterns]]
      Print the run's outcome, output, diagnostics and steps as JSON.
  link FILE [flags] [--schedule FILE] [--chunk N] [--step ID] [--base URL]
      Print a permalink that opens the document in the page.
  serve [--port N]
      Serve the page on this machine.

FILE may be - for standard input.
`;

/** Each returns its exit status. They are loaded on demand, to start sooner. */
const commands: Record<string, () => Promise<(args: string[]) => Promise<number>>> = {
  opt: async () => (await import("./opt.ts")).opt,
  trace: async () => (await import("./trace.ts")).trace,
  link: async () => (await import("./link.ts")).link,
  serve: async () => (await import("./serve.ts")).serve,
};

// A run calls few of the engine's functions, so the rest need not be checked.
setFlagsFromString("--wasm-lazy-validation");

// A reader such as `head` may leave early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

const [name = "", ...args] = process.argv.slice(2);
const load = Object.hasOwn(commands, name) ? commands[name] : undefined;
if (name === "--help" || name === "-h") {
  process.stdout.write(HELP);
} else if (!load) {
  process.stderr.write(`${name ? `mlir-explorer: unknown command '${name}'\n\n` : ""}${HELP}`);
  process.exitCode = 2;
} else {
  try {
    process.exitCode = await (await load())(args);
  } catch (error) {
    process.stderr.write(`mlir-explorer: ${(error as Error).message}\n`);
    process.exitCode = error instanceof UsageError ? 2 : 1;
  }
}
