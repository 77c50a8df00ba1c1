import {
  type Check,
  check as checkRun,
  describeCheck,
  type Engine,
  notChecked,
  type Run,
  withDifference,
} from "#client";
import { createNodeEngine } from "#client/node.ts";
import { numberOption, takeOptions } from "./arguments.ts";
import { DOCUMENT_OPTIONS, loadDocument, readInvocation } from "./load.ts";

function reportOf({ verdict, step, ...rest }: Check, run?: Run) {
  return {
    verdict,
    step,
    name: run?.steps[step ?? -1]?.name ?? null,
    summary: describeCheck({ verdict, step, ...rest }, run),
    outcome: run?.outcome ?? "error",
    ...rest,
  };
}

async function runAndCheck(engine: Engine, given: string[]) {
  const args = takeOptions(
    given,
    [...DOCUMENT_OPTIONS, "timeout", "effort", "seed"],
    ["quick", "opaque", "reproducer"],
  );
  const effort = Math.max(1, numberOption(args, "effort") ?? 1);
  const seed = numberOption(args, "seed") ?? 0;
  const timeoutSeconds = numberOption(args, "timeout", "positive") ?? undefined;
  const run = engine.run(
    await loadDocument(engine, await readInvocation(engine, args)),
    timeoutSeconds,
  );
  const switches = { quick: args.options.has("quick"), opaque: args.options.has("opaque") };
  // The run's worker is free by then, and starting another takes longer than most checks.
  const found = await checkRun(engine, run, {
    effort,
    seed,
    ...switches,
    timeoutSeconds,
    lane: "run",
  });
  if (found.step === null || !args.options.has("reproducer")) return reportOf(found, run);
  const named = withDifference(await run.replays.reproducer(found.step), found);
  const reproducer = await (await engine.restoreWeights(named, run.weights)).text();
  return { ...reportOf(found, run), reproducer };
}

export async function check(args: string[]): Promise<number> {
  using engine = createNodeEngine();
  const report = await runAndCheck(engine, args).catch((error: Error) =>
    reportOf(notChecked(error.message)),
  );
  process.stdout.write(`${JSON.stringify(report, null, 2)}\n`);
  return report.verdict === "same" ? 0 : 1;
}
