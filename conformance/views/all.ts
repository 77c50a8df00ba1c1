// Audits the chunks of many files, and reports.
import { availableParallelism } from "node:os";
import { createNodeEngine } from "#client/node.ts";
import { audit } from "./audit.ts";
import { type Chunk, documentOf, shellWords } from "./chunks.ts";
import { nativesOf } from "./dumps.ts";
import { Findings, KINDS } from "./findings.ts";

/** Each has several workers, and the judging is all on one thread. */
const MAX_ENGINES = 4;
const TIMEOUT_SECONDS = 300;
const PROGRESS_EVERY = 100;
const MAX_MESSAGE_LENGTH = 1000;

function report({ path, index, args }: Chunk, { mismatches }: Findings, seed: string): void {
  const repeat = ["--only", "views", "--seed", seed, "--chunk", `${index}`, path];
  console.log(`MISMATCH ${path}, chunk ${index}, with ${shellWords(args)}`);
  for (const { kind, message } of mismatches)
    console.log(`  ${kind}: ${message.slice(0, MAX_MESSAGE_LENGTH)}`);
  console.log(`  To repeat: scripts/conformance ${shellWords(repeat)}`);
}

function summarize(all: Findings[]): void {
  for (const kind of KINDS) {
    const checks = all.reduce((sum, { checks }) => sum + (checks.get(kind) ?? 0), 0);
    const wrong = all.flatMap(({ mismatches }) => mismatches.filter((m) => m.kind === kind));
    console.log(`  ${kind}: ${checks} checks, ${wrong.length} mismatches`);
  }
  const excuses = all.flatMap((findings) => [...findings.excuses]);
  for (const [reason, { length }] of Map.groupBy(excuses, (excuse) => excuse))
    console.log(`  In ${length} chunks, ${reason}`);
}

/** `files` holds the chunks of each file. Returns how many chunks have a mismatch. */
export async function auditAll(program: string, files: Chunk[][], seed: string): Promise<number> {
  const chunkCount = files.flat().length;
  console.log(`Auditing the views of ${chunkCount} chunks in ${files.length} files`);
  const all: Findings[] = [];
  let [steps, filesDone] = [0, 0];
  const queue = files.values();
  const work = async (): Promise<void> => {
    using engine = createNodeEngine();
    for (const chunks of queue) {
      for (const [chunk, native] of await nativesOf(program, chunks)) {
        const findings = new Findings();
        const run = engine.run(documentOf(chunk), TIMEOUT_SECONDS);
        await run.finished;
        await audit(run, native, `${seed} ${chunk.path} ${chunk.index}`, findings);
        run.dispose();
        steps += run.steps.length;
        all.push(findings);
        if (findings.mismatches.length > 0) report(chunk, findings, seed);
        for (const excuse of findings.excuses)
          console.log(`EXCUSED ${chunk.path}, chunk ${chunk.index}: ${excuse}`);
      }
      if (++filesDone % PROGRESS_EVERY === 0) console.log(`${filesDone} of ${files.length}`);
    }
  };
  await Promise.all(Array.from({ length: Math.min(MAX_ENGINES, availableParallelism()) }, work));

  const failed = all.filter(({ mismatches }) => mismatches.length > 0).length;
  console.log(`${chunkCount - all.length} chunks have no steps, as native runs no pass on them`);
  console.log(`${all.length} chunks have ${steps} steps:`);
  summarize(all);
  console.log(`${all.length - failed} chunks passed, ${failed} failed`);
  return failed;
}
