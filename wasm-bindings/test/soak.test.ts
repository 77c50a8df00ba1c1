import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, onTestFinished, test } from "vitest";
import { makeDocument } from "#client";
import { createNodeEngine } from "#client/node.ts";

const RUNS = 1000;
const CRASH_EVERY = 40;
/** Memory is read once in each such stretch, just before its crash, when the worker is oldest. */
const STRETCHES = RUNS / CRASH_EVERY;
/** One worker left behind by each crash, or 100 KiB by each run, would come to more. */
const ALLOWED_GROWTH_BYTES = 48 * 2 ** 20;

const schedule = `
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %loop = transform.structured.match ops{["scf.for"]} in %root
      : (!transform.any_op) -> !transform.any_op
    transform.loop.unroll %loop {factor = 4} : !transform.any_op
    transform.yield
  }
}`;

/** Upstream's unroller crashes on a loop whose bounds are one value that is not a constant. */
function loopDocument(lower: string, size: number) {
  const payload = `
func.func @fill(%n: index, %data: memref<${size}xindex>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = ${lower} to %n step %c1 {
    memref.store %i, %data[%i] : memref<${size}xindex>
  }
  return
}`;
  return makeDocument({ payload, schedule });
}

setFlagsFromString("--expose-gc");
const collectGarbage: () => void = runInNewContext("gc");

test("a thousand runs, with crashes among them, leave memory flat", {
  timeout: 900_000,
}, async () => {
  const engine = createNodeEngine();
  onTestFinished(() => engine.dispose());
  const resident: number[] = [];
  for (let nth = 1; nth <= RUNS; nth++) {
    const crashes = nth % CRASH_EVERY === 0;
    if (crashes) {
      collectGarbage();
      resident.push(process.memoryUsage.rss());
    }
    const run = engine.run(loopDocument(crashes ? "%n" : "%c0", nth));
    await run.finished;
    expect(run.outcome).toBe(crashes ? "crash" : "ok");
    if (!crashes) expect(run.output).toContain(`memref<${nth}xindex>`);
    run.dispose();
  }
  // The first stretches are left out, as V8 is still compiling the engine. The least of several
  // readings is taken, as a worker that was ended gives its memory back a moment later.
  const early = Math.min(...resident.slice(5, 10));
  const late = Math.min(...resident.slice(STRETCHES - 5));
  expect(late - early).toBeLessThan(ALLOWED_GROWTH_BYTES);
});
