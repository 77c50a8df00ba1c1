import { DEFAULT_TIMEOUT_SECONDS, type Engine, Log, type Run } from "#client";
import { createNodeEngine } from "#client/node.ts";
import { numberOption, takeOptions } from "./arguments.ts";
import { TooLargeError } from "./errors.ts";
import { DOCUMENT_OPTIONS, type Invocation, loadDocument, readInvocation } from "./load.ts";
import { refusePatterns, reportOnLog, sniff } from "./log.ts";
import { addStep, failedReport, type Report, reportOn } from "./report.ts";

/** The report is one string, and Node has none of 512 MiB. */
const MAX_WHOLE_BYTES = 448 * 2 ** 20;

function parse(engine: Engine, given: string[]): Promise<Invocation> {
  const args = takeOptions(
    given,
    [...DOCUMENT_OPTIONS, "timeout", "step"],
    ["patterns", "text", "weights"],
  );
  return readInvocation(engine, args);
}

async function start(engine: Engine, args: Invocation): Promise<Run | Log> {
  const timeout = numberOption(args, "timeout", "positive") ?? DEFAULT_TIMEOUT_SECONDS;
  const { log, piped } = await sniff(engine, args);
  if (!log) return engine.run(await loadDocument(engine, args, piped), timeout);
  refusePatterns(args);
  return engine.openLog(log);
}

async function addWeights(report: Report, engine: Engine, run: Run): Promise<void> {
  let bytes = 0;
  for (const field of ["output", "before", "after"]) {
    const text = report[field];
    if (typeof text !== "string") continue;
    const whole = await engine.restoreWeights(text, run.weights);
    bytes += whole.size;
    if (bytes > MAX_WHOLE_BYTES)
      throw new TooLargeError(
        `With its weights, the IR is larger than the limit of ${MAX_WHOLE_BYTES >> 20} MiB for JSON. Use opt`,
      );
    report[field] = await whole.text();
  }
}

async function runAndReport(engine: Engine, given: string[]): Promise<Report> {
  const args = await parse(engine, given);
  const step = numberOption(args, "step");
  const run = await start(engine, args);
  if (run instanceof Log) return reportOnLog(run, step);
  const report = await reportOn(run);
  if (step !== null) await addStep(report, run, step, args.options.has("patterns"));
  if (args.options.has("weights")) await addWeights(report, engine, run);
  return report;
}

async function traceAsJson(engine: Engine, given: string[]): Promise<number> {
  const report = await runAndReport(engine, given).catch((error: Error) =>
    failedReport(error instanceof TooLargeError ? "refused" : "error", error.message),
  );
  process.stdout.write(`${JSON.stringify(report, null, 2)}\n`);
  return report.outcome === "ok" ? 0 : 1;
}

async function traceAsText(engine: Engine, given: string[]): Promise<number> {
  const args = await parse(engine, given);
  const step = numberOption(args, "step");
  const run = await start(engine, args);
  const { printLog, printTrace } = await import("./text.ts");
  const paths = new Map([
    ["payload", args.input],
    ["log", args.input],
    ["schedule", args.options.get("schedule") ?? "schedule"],
  ]);
  const options = { step, patterns: args.options.has("patterns"), paths };
  await (run instanceof Log ? printLog(run, options) : printTrace(run, options));
  return run.outcome === "ok" ? 0 : 1;
}

export async function trace(args: string[]): Promise<number> {
  using engine = createNodeEngine(1);
  return await (args.includes("--text") ? traceAsText : traceAsJson)(engine, args);
}
