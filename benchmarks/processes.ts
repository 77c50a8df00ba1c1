// Whole processes, from start to exit: native mlir-opt, and the explorer's command line.
import assert from "node:assert";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempDisposableSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import type { Document } from "#client";
import { invocationOf, PAYLOAD_FILE, SCHEDULE_FILE, splitFlags } from "./invocation.ts";
import { type Cost, type Plan, repeat, time } from "./measure.ts";
import type { StepSummary } from "./steps.ts";

export const DUMP_AFTER_PASSES = ["--mlir-print-ir-after-all", "--mlir-print-ir-module-scope"];

export const CLI = join(import.meta.dirname, "../build/package/cli.js");

export function fromEnvironment(name: string): string {
  const value = process.env[name];
  assert(value, `${name} is not set: run scripts/bench`);
  return value;
}

/** Runs a command among the document's files. `output` is null if it was ignored or cut short. */
export async function execute(
  command: string[],
  document: Document,
  stdout: "pipe" | "ignore",
): Promise<{ cost: Cost; output: string | null }> {
  using folder = mkdtempDisposableSync(join(tmpdir(), "mlir-bench-"));
  for (const { name, data } of invocationOf(document).files)
    writeFileSync(join(folder.path, name), data);
  const memory = join(folder.path, "memory");
  const started = performance.now();
  // In a group of its own, as killing `time` alone would leave the command running.
  const child = spawn(fromEnvironment("GNU_TIME"), ["-f", "%M", "-o", memory, ...command], {
    cwd: folder.path,
    detached: true,
    stdio: ["ignore", stdout, "ignore"],
  });
  const output = child.stdout && text(child.stdout);
  if ((await time(() => once(child, "close"))) === Infinity) {
    process.kill(-(child.pid as number), "SIGKILL");
    return { cost: { milliseconds: Infinity, bytes: Number.NaN }, output: null };
  }
  const milliseconds = performance.now() - started;
  assert(child.exitCode === 0, `${command.join(" ")} exited with ${child.exitCode}`);
  const bytes = Number(readFileSync(memory, "utf8")) * 1024;
  return { cost: { milliseconds, bytes }, output: await output };
}

export function native(plan: Plan, document: Document, extra: string[] = []): Promise<Cost> {
  const program = join(fromEnvironment("MLIR_NATIVE_TOOLS"), "mlir-opt");
  const command = [program, ...invocationOf(document).args, ...extra];
  return repeat(plan, async () => (await execute(command, document, "ignore")).cost);
}

export function explorer(name: "trace" | "link" | "reduce", document: Document, options: string[]) {
  const schedule = document.schedule === "" ? [] : ["--schedule", SCHEDULE_FILE];
  const args = [PAYLOAD_FILE, ...splitFlags(document.flags), ...schedule, ...options];
  return execute([process.execPath, CLI, name, ...args], document, "pipe");
}

export async function listSteps(document: Document): Promise<StepSummary[]> {
  const { output } = await explorer("trace", document, []);
  assert(output, "The trace went past the time limit");
  return JSON.parse(output).steps;
}

export function traceCommand(plan: Plan, document: Document, options: string[]): Promise<Cost> {
  return repeat(plan, async () => {
    const { cost, output } = await explorer("trace", document, options);
    // A question that fails does not change the exit status.
    if (output !== null) assert.deepEqual(JSON.parse(output).unobserved, []);
    return cost;
  });
}

export function linkCommand(plan: Plan, document: Document): Promise<Cost> {
  return repeat(plan, async () => {
    const { cost, output } = await explorer("link", document, []);
    assert(output === null || URL.parse(output)?.hash, "The command printed no link");
    return cost;
  });
}

export function textCommand(plan: Plan, document: Document): Promise<Cost> {
  return repeat(plan, async () => {
    const { cost, output } = await explorer("trace", document, ["--text"]);
    assert(output === null || /^@@/m.test(output), "The command printed no diff");
    return cost;
  });
}
