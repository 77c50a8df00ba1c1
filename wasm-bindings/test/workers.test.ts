import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Engine } from "#client/engine.ts";
import { IDLE_MS } from "#client/limits.ts";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

/** Each job takes a second. */
function engineWithWorkers(isLarge = false) {
  const alive = new Set();
  const spawn = vi.fn((onMessage) => {
    const end = () =>
      onMessage({ type: "ended", ending: { type: "done" }, reusable: true, isLarge });
    const worker = { post: () => setTimeout(end, 1000), terminate: () => alive.delete(worker) };
    alive.add(worker);
    return worker;
  });
  const engine = new Engine({ compile: async () => null, spawn });
  const ask = async (lanes, more = {}) => {
    const job = { request: { command: "flags" }, files: [], ...more };
    const endings = Promise.all(lanes.map((lane) => engine.lane(lane).submit(job, () => {}, {})));
    await vi.advanceTimersByTimeAsync(1000);
    expect(await endings).toEqual(lanes.map(() => ({ type: "done" })));
  };
  return { engine, spawn, alive, ask };
}

test("lanes that take turns share one worker", async () => {
  const { spawn, ask } = engineWithWorkers();
  for (const lane of ["run", "steps", "survey", "check"]) await ask([lane]);
  expect(spawn).toHaveBeenCalledOnce();
});

test.each([
  [false, 1],
  [true, 0],
])("idle workers are retired, but for one that has not grown (%s)", async (isLarge, left) => {
  const { engine, alive, ask } = engineWithWorkers(isLarge);
  await ask(["run", "steps", "survey"]);
  expect(alive.size).toBe(3);
  await vi.advanceTimersByTimeAsync(IDLE_MS);
  expect(alive.size).toBe(left);
  engine.stop();
  expect(alive.size).toBe(0);
});

test("a worker with state serves its lane alone, and a log's lasts", async () => {
  const { spawn, alive, ask } = engineWithWorkers();
  await ask(["language"], { keepsState: true });
  await ask(["log"], { keepsState: true, isPiece: true });
  await ask(["language"], { keepsState: true });
  expect(spawn).toHaveBeenCalledTimes(2);
  await vi.advanceTimersByTimeAsync(2 * IDLE_MS);
  expect([...alive]).toEqual([spawn.mock.results[1].value]);
});
