import type { Engine } from "../client/engine.ts";
import { DEFAULT_TIMEOUT_SECONDS } from "../client/limits.ts";
import { createNodeEngine } from "../client/node.ts";
import { numberOption, takeOptions } from "./arguments.ts";
import { TooLargeError } from "./files.ts";
import { DOCUMENT_OPTIONS, loadDocument } from "./load.ts";
import { addStep, failedReport, type Report, reportOn } from "./report.ts";

async function runAndReport(engine: Engine, given: string[]): Promise<Report> {
  const args = takeOptions(given, [...DOCUMENT_OPTIONS, "timeout", "step"], ["patterns"]);
  const timeout = numberOption(args, "timeout", "positive") ?? DEFAULT_TIMEOUT_SECONDS;
  const step = numberOption(args, "step");
  const run = engine.run(await loadDocument(engine, args), timeout);
  const report = await reportOn(run);
  if (step !== null) await addStep(report, run, step, args.options.has("patterns"));
  return report;
}

export async function trace(args: string[]): Promise<number> {
  const engine = createNodeEngine();
  const report = await runAndReport(engine, args).catch((error: Error) =>
    failedReport(error instanceof TooLargeError ? "refused" : "error", error.message),
  );
  engine.dispose();
  process.stdout.write(`${JSON.stringify(report, null, 2)}\n`);
  return report.outcome === "ok" ? 0 : 1;
}
