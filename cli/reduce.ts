import {
  type Document,
  type FailureKind,
  linesOf,
  type ReduceProgress,
  reduce as reduceRun,
} from "#client";
import { createNodeEngine } from "#client/node.ts";
import { numberOption, takeOptions, UsageError } from "./arguments.ts";
import { DOCUMENT_OPTIONS, loadDocument, readInvocation } from "./load.ts";
import { harmless } from "./terminal.ts";

const KINDS: FailureKind[] = ["crash", "hang", "invalid", "error", "differs", "suppressed"];

function tell(line: string): void {
  process.stderr.write(`${harmless(line)}\n`);
}

/** Tells of each gain in lines. */
function progressTeller(given: Document): (progress: ReduceProgress) => void {
  let fewest = linesOf(given);
  tell(`Reducing ${fewest} lines`);
  return ({ best, tried, what }) => {
    const lines = linesOf(best);
    if (lines < fewest) tell(`  ${lines} lines after ${tried} tries, with fewer ${what}`);
    fewest = Math.min(fewest, lines);
  };
}

export async function reduce(given: string[]): Promise<number> {
  const args = takeOptions(given, [...DOCUMENT_OPTIONS, "timeout", "failure", "keep"]);
  const [kind, keep] = [args.options.get("failure"), args.options.get("keep")];
  const failure = KINDS.find((known) => known === kind);
  if (kind !== undefined && !failure)
    throw new UsageError(`--failure takes one of ${KINDS.join(", ")}, not '${kind}'`);
  if (keep === "") throw new UsageError("--keep needs the name of an op, or a text");
  if (keep && failure) throw new UsageError("Give --keep or --failure, not both");
  const timeoutSeconds = numberOption(args, "timeout", "positive") ?? undefined;

  using engine = createNodeEngine(1);
  const document = await loadDocument(engine, await readInvocation(engine, args));
  const onProgress = progressTeller(document);
  const run = engine.run(document, timeoutSeconds);
  await run.finished;
  // The first Ctrl+C prints the best result so far, and a second ends the process as usual.
  const stopping = new AbortController();
  process.once("SIGINT", () => stopping.abort());
  const { signal } = stopping;
  const result = await reduceRun(engine, run, { failure, keep, signal, onProgress });
  const { payload, weights } = result.document;
  tell(`${result.isStopped ? "Stopped" : "Done"} after ${result.tried} tries`);
  const file = await (await engine.restoreWeights(payload, weights)).text();
  process.stdout.write(process.stdout.isTTY ? harmless(file) : file);
  return 0;
}
