// What is timed through the engine client. Each task fails unless its answers have substance.
import assert from "node:assert";
import { type Document, type Engine, type Inspection, type Point, type Run, reduce } from "#client";
import { decodeLink, encodeLink } from "#client/link.ts";
import { diffLines } from "#diff";
import { ADDED_PASS, appending, EDITED_PASS } from "./inputs.ts";
import { invocationOf } from "./invocation.ts";
import { time } from "./measure.ts";
import { middleChange, stepNamed } from "./steps.ts";

const FIRST_ROWS = { offset: 0, limit: 100 };

async function finishedRun(engine: Engine, document: Document, earlier?: Run): Promise<Run> {
  const run = engine.run(document, undefined, earlier);
  await run.finished;
  assert(run.outcome === "ok", `The run ended in ${run.outcome}: ${run.diagnostics[0]?.message}`);
  return run;
}

async function textsAround(run: Run, step: number): Promise<[string, string]> {
  const points = (["before", "after"] as const).map((side) => ({ step, side }));
  const [before, after] = await run.replays.texts(points, { urgent: true });
  assert(before && after && before !== after, `Step ${step} shows no change`);
  return [before, after];
}

/** The top op and then its children, as the outline opens. */
async function openOutline(inspection: Inspection): Promise<void> {
  const [top] = (await inspection.children(null, FIRST_ROWS)).rows;
  assert(top?.kind === "op" && (await inspection.children(top.id, FIRST_ROWS)).total > 0);
}

/** Ends the workers' jobs if the work goes past the limit, so that they slow nothing after it. */
async function timeOn(engine: Engine, work: () => Promise<unknown>): Promise<number> {
  const milliseconds = await time(work);
  if (milliseconds === Infinity) engine.stop();
  return milliseconds;
}

function timed(work: (engine: Engine, document: Document) => Promise<unknown>) {
  return async (engine: Engine, document: Document) => ({
    milliseconds: await timeOn(engine, () => work(engine, document)),
  });
}

/** A run, a look at its last change, and then a pass added at its end and exchanged for another. */
async function edits(engine: Engine, document: Document) {
  let run: Run | undefined;
  const runWith = (...added: string[]): Promise<number> =>
    timeOn(engine, async () => {
      run = await finishedRun(engine, appending(document, added), run);
    });
  const whole = await runWith();
  const late = await timeOn(engine, async () => {
    const step = run?.steps.findLast(({ changed }) => changed)?.id ?? 0;
    assert((await run?.replays.texts([{ step, side: "after" }], { urgent: true }))?.[0]);
  });
  return { whole, late, added: await runWith(ADDED_PASS), edited: await runWith(EDITED_PASS) };
}

async function features(engine: Engine, document: Document) {
  const run = await finishedRun(engine, document);
  const { replays, steps, output } = run;
  assert(output);
  const pass = stepNamed(steps, "canonicalize");
  const matched: Point = { step: stepNamed(steps, "transform.structured.match"), side: "after" };
  const line =
    output
      .trimEnd()
      .split("\n")
      .findLastIndex((l) => l.includes("memref.store")) + 1;
  const yields = (ask: () => Promise<unknown>): Promise<number> =>
    timeOn(engine, async () => assert(await ask(), `No answer from ${ask}`));
  return {
    diff: await yields(async () => diffLines(...(await textsAround(run, pass))).hunks.length),
    inspector: await yields(
      async () => (await engine.inspect(output).describe({ line })).op.name === "memref.store",
    ),
    outline: await timeOn(engine, () => openOutline(engine.inspect(output))),
    handles: await yields(async () => (await replays.details(matched)).handles.length),
    history: await yields(
      async () => (await replays.history({ step: pass, side: "after" }, line)).events.length,
    ),
    survey: await yields(async () => {
      let items = 0;
      await replays.survey(() => items++);
      return items;
    }),
    search: await yields(async () => (await replays.search("memref.store")).length),
    rewrites: await yields(async () => (await replays.rewrites(pass)).applied.length),
    links: await yields(async () => {
      const opened = await decodeLink(await encodeLink({ document, step: pass }));
      return opened.document.payload === document.payload;
    }),
  };
}

export const tasks = {
  untraced: timed(async (engine, document) => {
    const { args, files } = invocationOf(document);
    const ending = await engine.opt(args, { files, onOutput() {} });
    assert.deepEqual(ending, { type: "exit", status: 0 });
  }),
  trace: timed(finishedRun),
  traceAndStep: timed(async (engine, document) => {
    const run = await finishedRun(engine, document);
    await textsAround(run, middleChange(run.steps));
  }),
  reduce: timed(async (engine, document) => {
    assert.equal((await reduce(engine, engine.run(document))).failure?.kind, "crash");
  }),
  edits,
  features,
  outline: async (engine: Engine, { payload }: Document) => {
    const inspection = engine.inspect(payload);
    const find = async () => assert((await inspection.find("addi", FIRST_ROWS)).total > 0);
    const open = await timeOn(engine, () => openOutline(inspection));
    return { open, filter: await timeOn(engine, find) };
  },
};

export type Task = keyof typeof tasks;
export type Figures<T extends Task> = Awaited<ReturnType<(typeof tasks)[T]>> & { bytes: number };
export type Feature = keyof Awaited<ReturnType<typeof features>>;
