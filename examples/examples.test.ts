import { spawnSync } from "node:child_process";
import { globSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { applyFix, type Document, type Run } from "#client";
import { createNodeEngine } from "#client/node.ts";
import { type Example, parseExample } from "./parse.ts";

const examples = globSync(join(import.meta.dirname, "*.mlir"))
  .sort()
  .map((path) => parseExample(basename(path, ".mlir"), readFileSync(path, "utf8")));

const engine = createNodeEngine();
const folder = mkdtempSync(join(tmpdir(), "mlir-examples-"));
afterAll(() => {
  engine.dispose();
  rmSync(folder, { recursive: true });
});

async function finishedRun(document: Document): Promise<Run> {
  const run = engine.run(document);
  await run.finished;
  return run;
}

function runNamed(name: string): Promise<Run> {
  return finishedRun((examples.find((example) => example.name === name) as Example).document);
}

function nativeTool(tool: string, args: string[], input: string) {
  const tools = process.env.MLIR_NATIVE_TOOLS;
  if (!tools) throw new Error("MLIR_NATIVE_TOOLS must name the folder of the native tools");
  return spawnSync(join(tools, tool), args, { input, cwd: folder, encoding: "utf8" });
}

/** The examples' flags have no quotes, and name the interpreter where they have a schedule. */
function runNatively({ payload, schedule, flags, files }: Document) {
  for (const { name, text } of files) writeFileSync(join(folder, name), text);
  const args = flags.split(" ").filter((flag) => flag !== "");
  if (schedule !== "") {
    const library = join(folder, "schedule.mlir");
    writeFileSync(library, schedule);
    args.unshift(`--transform-preload-library=transform-library-paths=${library}`);
  }
  return nativeTool("mlir-opt", args, payload);
}

describe("the example", () => {
  test.each(examples)("$name ends as its header says", async ({ document, outcome }) => {
    expect((await finishedRun(document)).outcome).toBe(outcome);
  });

  const upstreamOnly = examples.filter(
    ({ document }) => !/loop\.get_parent_for|apply_patterns\.pdl/.test(document.schedule),
  );
  test.each(upstreamOnly)("$name gives what native mlir-opt gives", async ({ document }) => {
    const run = await finishedRun(document);
    const native = runNatively(document);
    expect(run.outcome).toBe(native.status === 0 ? "ok" : "error");
    expect((run.output ?? "").trimEnd()).toBe(native.stdout.trimEnd());
    const reported = native.stderr.matchAll(/:(\d+):\d+: (?:error|warning): (.*)/g);
    expect(run.diagnostics.map(({ line, message }) => [line, message.split("\n")[0]])).toEqual(
      Array.from(reported, ([, line, message]) => [Number(line), message]),
    );
  });
});

describe("what the explanations promise:", () => {
  test("the page opens on a few steps, several of which change the IR", async () => {
    const { steps } = await runNamed(examples[0]?.name ?? "");
    expect(steps.length).toBeLessThanOrEqual(8);
    expect(steps.filter((step) => step.changed).length).toBeGreaterThanOrEqual(4);
  });

  test("the first unroll leaves no loop with a factor of 8, and two with 3", async () => {
    const { document, output } = await runNamed("01-unroll-a-loop");
    expect(output?.match(/memref\.store/g)).toHaveLength(2);
    const loopsWith = async (factor: number): Promise<number> => {
      const schedule = document.schedule.replace("factor = 2", `factor = ${factor}`);
      return (
        ((await finishedRun({ ...document, schedule })).output ?? "").split("scf.for").length - 1
      );
    };
    expect([await loopsWith(8), await loopsWith(3)]).toEqual([0, 2]);
  });

  test("the lowered matmul is vectorized, and translates to LLVM IR", async () => {
    const { output } = await runNamed("02-matmul-to-llvm");
    const { stdout } = nativeTool("mlir-translate", ["--mlir-to-llvmir"], output ?? "");
    expect(stdout).toContain("<8 x float>");
  });

  test("both stores lead to one outlined loop", async () => {
    const { output } = await runNamed("12-outline-parent-loop");
    expect(output?.match(/func\.func @\w+|scf\.for|call @\w+/g)).toEqual([
      "func.func @reset_rows",
      "scf.for",
      "scf.for",
      "func.func @reset",
      "call @reset_rows",
    ]);
  });

  test("the missing parent is found with affine = true", async () => {
    const { diagnostics, document } = await runNamed("14-no-parent-loop");
    const error = diagnostics.find(({ severity }) => severity === "error");
    expect(error?.message).toBe("could not find an 'scf.for' parent");
    const schedule = document.schedule.replace("for %load", "$& {affine = true}");
    expect((await finishedRun({ ...document, schedule })).output).toContain("step 2");
  });

  test("the privatizer's regions are inlined in LLVM IR, dealloc last", async () => {
    const { output } = await runNamed("30-privatizer-life-cycle");
    const { llvmIR } = await engine.inspect(output ?? "").translate();
    expect(llvmIR?.match(/(?<=call \w+ @)(?:malloc|work|free)/g)).toEqual([
      "malloc",
      "work",
      "free",
    ]);
  });

  test("one of two loops dies", async () => {
    expect((await runNamed("40-dead-loop")).output?.match(/scf\.for/g)).toHaveLength(1);
  });

  test("one of two peels is suppressed", async () => {
    const { steps } = await runNamed("61-suppressed-failure");
    const peels = steps.filter((step) => step.name === "transform.loop.peel");
    expect(peels.map((step) => step.suppressed)).toEqual([false, true]);
  });

  test("the first alternative's mark is rolled back", async () => {
    const { steps, output } = await runNamed("62-rolled-back-alternative");
    const mark = steps.find((step) => step.name === "transform.annotate");
    expect(mark).toMatchObject({ changed: true, rolledBack: true });
    expect(output).not.toContain("peeled");
  });

  test("casts are left over, unless affine is lowered first", async () => {
    const { output, document } = await runNamed("63-leftover-casts");
    expect(output).toContain("unrealized_conversion_cast");
    const flags = `--lower-affine ${document.flags.replace(" --lower-affine", "")}`;
    expect((await finishedRun({ ...document, flags })).output).not.toContain("cast");
  });

  test("the fixes bring old syntax up to date", async () => {
    let run = await runNamed("64-old-syntax");
    for (let round = 0; round < 10; round++) {
      const fix = run.diagnostics[0]?.fixes[0];
      if (fix) run = await finishedRun(applyFix(run.document, fix));
    }
    expect(run.output).toContain("arith.muli");
  });
});

describe("an example's header", () => {
  const header = "// title: T\n// topic: U\n// about: One\n//   two.\n// outcome: error\n\n";

  test("is taken off, and the schedule apart", () => {
    expect(parseExample("n", `${header}// note: kept\n// ===== schedule =====\nS\n`)).toMatchObject(
      {
        about: "One two.",
        outcome: "error",
        document: { payload: "// note: kept\n", schedule: "S\n", flags: "" },
      },
    );
  });

  test("may name a step and a view, and be followed by named files", () => {
    const text = `// step: 2\n// view: a=b c=d\n${header}P\n// ===== x.irdl =====\nF\n`;
    expect(parseExample("n", text)).toMatchObject({
      step: 2,
      view: { a: "b", c: "d" },
      document: { payload: "P\n", schedule: "", files: [{ name: "x.irdl", text: "F\n" }] },
    });
  });

  test("must be complete", () => {
    expect(() => parseExample("n", header.replace("// topic: U\n", ""))).toThrow('no "topic"');
    expect(() => parseExample("n", header.replace("error", "fine"))).toThrow("must be");
  });
});
