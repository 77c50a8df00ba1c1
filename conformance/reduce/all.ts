// Reduces chunks of upstream's tests that expect an error, and has native mlir-opt judge each result.
import { failuresOf, reduce } from "#client";
import { createNodeEngine } from "#client/node.ts";
import { type Chunk, documentOf } from "../views/chunks.ts";
import { runShell, runStock } from "./stock.ts";

const withoutNames = (message: string): string => message.replace(/[%^][\w$.-]+/g, "");
const codeLines = (text: string): number => text.match(/^\s*[^\s/]/gm)?.length ?? 0;

export const expectsError = ({ payload }: Chunk): boolean => payload.includes("expected-error");

/** Returns how many results do not fail natively as their chunk does. */
export async function reduceAll(chunks: Chunk[]): Promise<number> {
  console.log(`Reducing ${chunks.length} chunks that expect an error`);
  const counts = { reduced: 0, failed: 0, before: 0, after: 0, most: 0 };
  using engine = createNodeEngine();
  for (const chunk of chunks) {
    const document = documentOf(chunk);
    // The chunk's RUN line must not stand in for blank flags.
    const run = engine.run({ ...document, flags: `%s ${document.flags}` });
    await run.finished;
    const known = runShell(document, `mlir-opt %s ${document.flags}`).errors.map(withoutNames);
    if (run.outcome !== "error" || known.length === 0) continue;
    const failure = failuresOf(run).find(({ kind }) => kind === "error");
    const result = await reduce(engine, run, { failure }).catch((error: Error) => error);
    run.dispose();
    counts.reduced++;
    const errors = result instanceof Error ? [] : (runStock(result.document)[0]?.errors ?? []);
    const isKnown = (error: string): boolean => known.includes(withoutNames(error));
    if (result instanceof Error || errors.length === 0 || !errors.every(isKnown)) {
      counts.failed++;
      const got =
        result instanceof Error ? result.message : `${errors}\n${result.document.payload}`;
      console.log(`MISMATCH ${chunk.path}, chunk ${chunk.index}: ${known} became ${got}`);
      continue;
    }
    counts.before += codeLines(chunk.payload);
    counts.after += codeLines(result.document.payload);
    counts.most = Math.max(counts.most, codeLines(result.document.payload));
  }
  const { reduced, failed, before, after, most } = counts;
  console.log(`Of ${reduced} results, ${failed} do not fail natively as their chunk does`);
  console.log(`The others went from ${before} to ${after} lines, and the longest has ${most}`);
  return failed;
}
