import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { makeDocument } from "#client";
import { runStock } from "../../conformance/reduce/stock.ts";
import { loop, unrollBy } from "../../wasm-bindings/test/inputs.ts";

const reduce = (input, ...args) =>
  spawnSync("scripts/mlir-explorer", ["reduce", "-", ...args], { input, encoding: "utf8" });

test("it prints one file that crashes stock mlir-opt, and its progress apart", () => {
  const { status, stdout, stderr } = reduce(
    loop("%n", "%n") + unrollBy(2),
    "--transform-interpreter",
  );
  expect(status).toBe(0);
  expect(stderr).toMatch(/^Reducing \d+ lines\n( {2}\d+ lines after .*\n)+Done after \d+ tries\n$/);
  expect(runStock(makeDocument({ payload: stdout }))[0].status).toBeGreaterThan(128);
});

test("--keep finds the smallest input that leaves an op", () => {
  const { status, stdout } = reduce(loop(), "--convert-scf-to-cf", "--keep", "cf.cond_br");
  expect(status).toBe(0);
  expect(stdout).toMatch(/^(?!.*memref).*scf\.for/s);
});

test.each([
  [[], 1, "The run has no failure to keep"],
  [["--failure", "crash"], 1, "no failure of the kind 'crash'"],
  [["--failure", "oops"], 2, "--failure takes one of"],
  [["--keep", ""], 2, "--keep needs"],
])("with %j and nothing to keep, it prints no file", (args, code, message) => {
  const { status, stdout, stderr } = reduce(loop(), "--cse", ...args);
  expect([status, stdout]).toEqual([code, ""]);
  expect(stderr).toContain(message);
});
