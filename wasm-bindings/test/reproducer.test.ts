import { spawnSync } from "node:child_process";
import { globSync, readFileSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { makeDocument } from "#client";
import { createNodeEngine } from "#client/node.ts";
import { parseExample } from "../../examples/parse.ts";
import { loop, onLoops, peel, unrollBy } from "./inputs.ts";

const engine = createNodeEngine();
afterAll(() => engine.dispose());

/** Runs the file's RUN line in a shell, as a person would. */
function runNatively(reproducer) {
  const command = /^\/\/ RUN: (.*)/.exec(reproducer)[1].replace("%s", "-");
  const env = { PATH: `${process.env.MLIR_NATIVE_TOOLS}:${process.env.PATH}` };
  return spawnSync("bash", ["-c", command], { input: reproducer, env, encoding: "utf8" });
}

/** The IR's lines, less those that depend on how it is wrapped in modules. */
const opsOf = (text) =>
  text
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => line && !/^module|^}$/.test(line));

async function expectReproduced(document) {
  const run = engine.run(document);
  await run.finished;
  const step =
    run.steps.findLast((candidate) => candidate.kind === "transform" && !candidate.matcher) ??
    run.steps.findLast((candidate) => candidate.parent === null);

  let outermost = step;
  while (outermost.parent !== null) outermost = run.steps[outermost.parent];
  const native = runNatively(await run.replays.reproducer(step.id));
  if (outermost.status === "ok") {
    const [after] = await run.replays.texts([{ step: outermost.id, side: "after" }]);
    expect(native.status, native.stderr).toBe(0);
    expect(opsOf(native.stdout).slice(0, opsOf(after).length)).toEqual(opsOf(after));
  } else if (run.outcome === "crash") {
    expect(native.stderr).toContain("Stack dump");
  } else {
    // Upstream's op words a missing parent in its own way.
    const { message } = run.diagnostics.find((diagnostic) => diagnostic.severity === "error");
    expect(native.stderr).toContain(message.replace(/could not find an .*/, "could not find a"));
    expect(native.status).toBe(1);
  }
}

const examples = globSync("examples/*.mlir")
  .map((path) => parseExample(path, readFileSync(path, "utf8")))
  // Upstream has nothing in place of this op.
  .filter(({ document }) => !document.schedule.includes("apply_patterns.pdl"))
  // The other failing examples do not get as far as a step.
  .filter(({ outcome, document }) => document.schedule || (outcome === "ok" && document.flags));

test.each(examples)("stock mlir-opt reproduces $name", async ({ document }) => {
  await expectReproduced(document);
});

test.each([
  ["an embedded schedule", { payload: loop() + onLoops(peel) }],
  [
    "a schedule after a pass",
    { payload: loop(), schedule: unrollBy(2), flags: "--cse --transform-interpreter" },
  ],
  ["a crash", { payload: loop("%n", "%n"), schedule: unrollBy(2) }],
])("stock mlir-opt reproduces %s", async (_, parts) => {
  await expectReproduced(makeDocument(parts));
});
