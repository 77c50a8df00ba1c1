// Logs of IR dumps on the command line. docs/logs.md describes what `trace` prints for one.
import { readdir, stat } from "node:fs/promises";
import { join, sep } from "node:path";
import {
  type Engine,
  isDumpFile,
  joinLogFolder,
  type Log,
  type LogFile,
  MAX_LOG_BYTES,
} from "#client";
import { type Arguments, UsageError } from "./arguments.ts";
import { cannot } from "./errors.ts";
import { blobOf, readUpTo } from "./files.ts";
import { DOCUMENT_OPTIONS, type Invocation } from "./load.ts";
import type { Report } from "./report.ts";

/** A pipe can be read only once, so what turns out to be no log is handed on. */
export type Input = { log: Blob; piped?: never } | { log?: never; piped?: Blob };

async function logOfFolder(folder: string): Promise<Blob> {
  const files: LogFile[] = [];
  const entries = await readdir(folder, { recursive: true, withFileTypes: true }).catch((error) =>
    cannot("read", error.path ?? folder)(error),
  );
  for (const entry of entries) {
    if (entry.isDirectory() || !isDumpFile(entry.name)) continue;
    const path = join(entry.parentPath, entry.name);
    files.push({ path: path.replaceAll(sep, "/"), content: await blobOf(path) });
  }
  return joinLogFolder(files, folder);
}

/** With flags or a schedule, the user means to run passes, if only on one dump of a log. */
export async function sniff(engine: Engine, args: Invocation): Promise<Input> {
  const { input: file, flags } = args;
  if (flags !== "" || DOCUMENT_OPTIONS.some((name) => args.options.has(name))) return {};
  const stats = file === "-" ? null : await stat(file).catch(() => null);
  if (stats?.isDirectory()) return { log: await logOfFolder(file) };
  if (stats?.isFile()) {
    const log = await blobOf(file);
    return (await engine.isLog(log)) ? { log } : {};
  }
  const piped = await readUpTo(file, MAX_LOG_BYTES);
  return (await engine.isLog(piped)) ? { log: piped } : { piped };
}

export function refusePatterns(args: Arguments): void {
  if (args.options.has("patterns"))
    throw new UsageError("A log has only text, so it has no patterns to show");
}

/** Waits for the log to be read. `shown` is the step whose IR is wanted. */
export async function reportOnLog(log: Log, shown: number | null): Promise<Report> {
  await log.finished;
  const report: Report = {
    outcome: log.outcome,
    output: log.output,
    diagnostics: log.diagnostics,
    steps: log.steps.map(({ id, name, detail, status, changed, gap, place, ...step }) => ({
      ...{ id, parent: null, kind: "pass", name, detail, status },
      ...{ changed: gap ? null : changed, suppressed: false, valid: null, ...place },
      ...(gap && { gap }),
      ...(step.partial && { partial: true }),
      ...(step.printed && { printed: step.printed }),
    })),
    log: true,
    printed: log.printed,
    unobserved: [],
  };
  if (shown === null) return report;
  const step = log.steps[shown];
  if (!step) throw new Error(`The log has no step ${shown}`);
  const textOn = (side: "before" | "after") => log.replays.cachedText({ step: shown, side });
  report.before = step.gap === "first" || step.gap === "cut" ? null : textOn("before");
  report.after = step.gap === "last" ? null : textOn("after");
  return report;
}
