// Edits the flags of each chunk several times, and holds each resumed run to a fresh one. The
// resumed runs are on the parts that a browser downloads, so this checks those too.
import { availableParallelism } from "node:os";
import { isDeepStrictEqual } from "node:util";
import type { Document, Engine, Run } from "#client";
import { createNodeEngine } from "#client/node.ts";
import { type Chunk, documentOf } from "../views/chunks.ts";
import { accountOf } from "./account.ts";
import { withPasses } from "./edits.ts";
import { createEngineOnParts } from "./on-parts.ts";

const TIMEOUT_SECONDS = 20;
/** How many more fresh runs may show that a result depends on addresses. */
const VARIANTS = 12;

/**
 * The test's own passes first come after one that gathers patterns from their dialects, then run
 * on IR that was built from the record, and then are taken over.
 */
function editsOf(flags: string): string[] {
  return [
    withPasses(flags, ["canonicalize"], [], false),
    withPasses(flags, ["canonicalize"], []),
    withPasses(flags, ["canonicalize", "cse"], []),
    withPasses(flags, ["canonicalize", "cse"], ["canonicalize"]),
    // It prints the order of uses.
  ].map((edited) => `${edited} --mlir-print-value-users`);
}

async function finished(engine: Engine, document: Document, earlier?: Run): Promise<Run> {
  const run = engine.run(document, TIMEOUT_SECONDS, earlier);
  await run.finished;
  return run;
}

type Account = Record<string, unknown>;

function differences(ours: Account, theirs: Account): string[] {
  return Object.keys(ours).filter((key) => !isDeepStrictEqual(ours[key], theirs[key]));
}

/** Of a run that ran out of time, only that can be compared. */
async function comparable(run: Run): Promise<Account> {
  return run.outcome === "timeout" ? { outcome: run.outcome } : accountOf(run);
}

async function freshAccount(engine: Engine, document: Document, padding: number): Promise<Account> {
  // A comment at the end moves the allocations that follow it.
  const comment = padding ? `\n//${" ".repeat(padding * 331)}` : "";
  return comparable(await finished(engine, { ...document, payload: document.payload + comment }));
}

function withoutUsers(account: Account): Account {
  return {
    ...account,
    output: `${account.output}`.replace(/\/\/ (users?:|\S+ is used by).*/g, ""),
  };
}

/** Whether a fresh run at other addresses gives `ours`, or all but an order of uses that varies. */
async function varies(ours: Account, first: Account, again: (padding: number) => Promise<Account>) {
  let usesVary = false;
  for (let padding = 1; padding <= VARIANTS; padding++) {
    const other = await again(padding);
    if (isDeepStrictEqual(ours, other)) return true;
    usesVary ||=
      other.output !== first.output && isDeepStrictEqual(withoutUsers(ours), withoutUsers(other));
  }
  return usesVary;
}

/** Returns how many chunks have a mismatch. */
export async function resumeAll(chunks: Chunk[]): Promise<number> {
  console.log(`Resuming the runs of ${chunks.length} chunks`);
  const counts = { edits: 0, resumed: 0, varying: 0, failed: 0 };
  const queue = chunks.values();
  const work = async (): Promise<void> => {
    using whole = createNodeEngine();
    using parts = createEngineOnParts();
    for (const chunk of queue) {
      const document = documentOf(chunk);
      let earlier: Run | undefined;
      for (const flags of editsOf(document.flags)) {
        const run = await finished(parts, { ...document, flags }, earlier);
        if (earlier) {
          counts.edits++;
          if (run.resumedSteps > 0) counts.resumed++;
          const fresh = (padding: number) => freshAccount(whole, run.document, padding);
          const [ours, theirs] = await Promise.all([comparable(run), fresh(0)]);
          const found = differences(ours, theirs);
          if (found.length > 0) {
            const isMatched = await varies(ours, theirs, fresh);
            counts[isMatched ? "varying" : "failed"]++;
            const where = `${chunk.path}, chunk ${chunk.index}, after ${run.resumedSteps} steps`;
            console.log(`${isMatched ? "VARIES" : "MISMATCH"} ${where}: ${found}, with ${flags}`);
          }
        }
        if (run.outcome === "timeout") break;
        earlier = run;
      }
    }
  };
  await Promise.all(Array.from({ length: Math.min(4, availableParallelism()) }, work));
  const { edits, resumed, varying, failed } = counts;
  console.log(`Of ${edits} edits, ${resumed} resumed. ${failed} differ from a fresh run`);
  console.log(`${varying} differ only as fresh runs differ from each other`);
  return failed;
}
