// Whole documents on which a verdict is easy to get wrong.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { check, describeCheck, makeDocument } from "#client";
import { engine, outcomeOf } from "./evaluator.ts";

const read = (name) =>
  readFileSync(new URL(`fixtures/check/${name}.mlir`, import.meta.url), "utf8");

async function checked(name) {
  const run = engine.run(makeDocument({ payload: read(name) }));
  const found = await check(engine, run);
  const nameOf = (step) => run.steps[step]?.name.replace(/^transform.*\./, "");
  return { ...found, nameOf, blamed: nameOf(found.step), text: describeCheck(found, run) };
}

test.each([
  "gpu-shared-memory",
  "gpu-outlined",
  "tosa-add",
  "writable-buffer",
  "undef-is-per-bit",
  "delinearize-past-the-bound",
])("%s is the same, to the bit and after every step", async (name) => {
  const { text, rounding, coverage, functions } = await checked(name);
  expect(text).toMatch(/^Same/);
  expect(rounding).toBeNull();
  expect(coverage.changedOps).toBeGreaterThan(0);
  expect(coverage.opsRun).toBe(coverage.changedOps);
  expect(functions[0].steps.filter(({ inputs }) => inputs === 0)).toEqual([]);
});

test("a softmax that is tiled across its sum about doubles", async () => {
  const { blamed, difference } = await checked("softmax-tiled-across");
  expect(blamed).toBe("tile_using_for");
  expect(difference.actual / difference.expected).toBeCloseTo(2, 0);
  expect(difference.count).toBe(1024);
});

test("nothing defined is no evidence", async () => {
  const { verdict, text, coverage } = await checked("nothing-defined");
  expect([verdict, coverage.compared]).toEqual(["unknown", 0]);
  expect(text).toContain("No defined output was compared");
});

test("a size past vector_sizes differs, and the promise is named", async () => {
  const { blamed, difference } = await checked("vector-size-2048");
  expect([blamed, difference.what]).toEqual(["vectorize", "result 0[2048]"]);
  expect(difference.promise).toMatch(/vector_sizes.* at most 2048/);
});

test("a deleted clamp differs above its bound", async () => {
  const { difference } = await checked("clamp-deleted");
  expect(difference.expected).toBe("6");
  expect(Number(difference.actual)).toBeGreaterThan(6);
});

test("a NaN that is not passed on differs", async () => {
  expect((await checked("nan-not-propagated")).difference.expected).toBe("nan");
});

test("a lost sign of zero differs", async () => {
  expect(await checked("minus-zero-lost")).toMatchObject({
    blamed: "math-expand-ops",
    difference: { expected: "-0", actual: "0" },
  });
});

test.each([
  ["forall-over-a-reduction", "tile_using_forall", /^iteration/],
  ["gpu-missing-barrier", "map_nested_forall_to_threads", /^thread/],
])("%s has a race from %s on", async (name, step, who) => {
  const { blamed, difference } = await checked(name);
  expect(blamed).toBe(step);
  const { element, accesses } = difference.race;
  expect(element).toMatch(/^element \[/);
  expect(accesses.map((access) => access.who)).toEqual([
    expect.stringMatching(who),
    expect.stringMatching(who),
  ]);
  expect(accesses[0].who).not.toBe(accesses[1].who);
  expect(accesses.some(({ writes }) => writes)).toBe(true);
});

test("TOSA is followed to the tiling that breaks it", async () => {
  expect(await checked("tosa-then-parallel-tiling")).toMatchObject({
    blamed: "scf-parallel-loop-tiling",
    difference: { expected: "43" },
  });
});

test("a reordered sum of f16 is the same within rounding, which has a size and a step", async () => {
  const { verdict, rounding, nameOf } = await checked("f16-sum-reordered");
  expect([verdict, nameOf(rounding.step)]).toEqual(["same", "tile_reduction_using_for"]);
  expect(rounding.size).toBeCloseTo(Math.abs(1 - rounding.actual / rounding.expected), 3);
  expect(rounding.size).toBeGreaterThan(0);
});

test("delinearize_index computes past its outer bound", async () => {
  expect(await outcomeOf(read("delinearize-past-the-bound"), "1", "5", "0")).toBe("2");
});
