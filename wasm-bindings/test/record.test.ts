// What the views say of a run is what that run did.
import { execFileSync } from "node:child_process";
import { afterAll, describe, expect, test } from "vitest";
import { check, culprit, findDivergence, madeChange, makeDocument, Survey } from "#client";
import { createNodeEngine } from "#client/node.ts";
import { loop, onLoops, peel, unrollBy } from "./inputs.ts";

const engine = createNodeEngine();
afterAll(() => engine.dispose());

async function finished(parts) {
  const run = engine.run(makeDocument(parts));
  await run.finished;
  return run;
}
const named = (run, name) => run.steps.find((step) => step.name.endsWith(name));
const endOf = ({ id }) => ({ step: id, side: "after" });
const textAfter = async (replays, step) => (await replays.texts([endOf(step)]))[0];
const any = (text) => text.replaceAll("ANY", "!transform.any_op");
const schedule = (body, sequences = "") =>
  any(`module attributes {transform.with_named_sequence} {
${sequences}
transform.named_sequence @__transform_main(%root: ANY) {
${body.replace(/MATCH\((.*?)\)/g, 'transform.structured.match ops{["$1"]} in %root : (ANY) -> ANY')}
transform.yield
}
}`);

async function surveyed(run) {
  const survey = new Survey();
  await survey.take(run);
  expect(survey.error).toBeNull();
  return survey;
}

async function historyOf(run, step, part) {
  const lines = (await textAfter(run.replays, step)).split("\n");
  return run.replays.history(endOf(step), lines.findLastIndex((line) => line.includes(part)) + 1);
}

const SCRATCH = `func.func @f(%x: f32) -> f32 {
  %m = memref.alloc() : memref<f32>
  memref.store %x, %m[] : memref<f32>
  %r = memref.load %m[] : memref<f32>
  return %r : f32
}`;

describe("a step's change", () => {
  test("is seen inside a matcher", async () => {
    const run = await finished({
      payload: "func.func @f() { return }",
      schedule: schedule(
        "%s = transform.collect_matching @m in %root : (ANY) -> ANY",
        `transform.named_sequence @m(%o: ANY {transform.readonly}) -> ANY {
          transform.match.operation_name %o ["func.func"] : ANY
          transform.sequence %o : ANY failures(propagate) {
          ^bb0(%p: ANY):
            transform.annotate %p "seen" : ANY
          }
          transform.yield %o : ANY
        }`,
      ),
    });
    const changers = run.steps.filter((step) => madeChange(run, step));
    expect(changers).toMatchObject([{ name: "transform.annotate", matcher: true }]);
  });

  test("has the sibling that a function's pass adds, and Check has a verdict", async () => {
    const run = await finished({
      payload: "func.func @f(%x: f32) { vector.print %x : f32 return }",
      flags: "--pass-pipeline='builtin.module(func.func(convert-vector-to-llvm))'",
    });
    expect(await textAfter(run.replays, run.steps[0])).toContain("llvm.func @printF32");
    const [excerpt] = await Array.fromAsync(run.replays.excerpts([0]));
    expect(excerpt.after).toContain("llvm.func @printF32");
    expect((await check(engine, run)).verdict).toBe("same");
  });

  test("of locations alone is that step's", async () => {
    const run = await finished({
      payload: SCRATCH,
      flags: "--strip-debuginfo --promote-buffers-to-stack",
    });
    expect(run.steps).toMatchObject([
      { changed: false, relocated: true },
      { changed: true, relocated: false },
    ]);
    const located = run.replaysAs({ generic: false, locations: true });
    const [before] = await located.texts([{ step: 0, side: "before" }]);
    expect(before).toContain("payload.mlir");
    expect(await textAfter(located, run.steps[0])).not.toContain("payload.mlir");
    const shown = await finished({
      payload: SCRATCH,
      flags: "--strip-debuginfo --mlir-print-debuginfo",
    });
    expect(shown.steps[0].changed).toBe(true);
  });
});

test("every view has the one linalg.dot that the verifier's note lets CSE leave", async () => {
  const dot = "linalg.dot ins(%x, %x : tensor<8xf32>, tensor<8xf32>) outs(%t : T) -> T";
  const run = await finished({
    payload: `func.func @f(%x: tensor<8xf32>, %t: T) -> (T, T) {
      %a = ${dot}
      %b = ${dot}
      return %a, %b : T, T
    }`.replaceAll("T", "tensor<f32>"),
    schedule: schedule(`%g = MATCH(linalg.dot)
      %a, %b = transform.split_handle %g : (ANY) -> (ANY, ANY)
      %s:3 = transform.structured.multitile_sizes %a {target_size = 3, dimension = 0} : (ANY) -> !transform.param<i64>
      %f = MATCH(func.func)
      transform.apply_cse to %f : ANY`),
  });
  const cse = named(run, "apply_cse");
  const generic = await textAfter(run.replaysAs({ generic: true, locations: false }), cse);
  expect([run.output, generic].map((text) => text.match(/linalg\.dot/g).length)).toEqual([1, 1]);
  expect(await run.replays.search("linalg.dot")).toMatchObject([{ step: cse.id, after: 1 }]);
  expect((await surveyed(run)).counts.at(-1).counts.linalg).toBe(2);
  expect((await run.replays.details(endOf(cse))).handles).not.toEqual([]);
});

describe("search", () => {
  test.each([
    [SCRATCH, "--promote-buffers-to-stack", "memref.alloc"],
    [
      `func.func @f(%n: index) { scf.for %i = %n to %n step %n {} scf.forall (%j) in (4) {} return }`,
      "--pass-pipeline='builtin.module(func.func(scf-for-to-while))'",
      "scf.for",
    ],
  ])("counts the ops of a name that begins another", async (payload, flags, query) => {
    const run = await finished({ payload, flags });
    expect(await run.replays.search(query)).toEqual([
      { step: 0, before: 1, after: 0, rollback: false, counted: "ops" },
    ]);
  });

  test("blames no step for a chunk's input", async () => {
    const run = await finished({ payload: `module {}\n// -----\n${SCRATCH}`, flags: "--cse" });
    expect(await run.replays.search("memref.alloc")).toEqual([]);
    expect(await run.replays.search("memref<f32>")).toEqual([]);
  });
});

describe("history", () => {
  test("finds the ops after one whose name is printed with escapes", async () => {
    const run = await finished({
      payload: '"x.café"() : () -> ()\n"x.next"() : () -> ()',
      flags: "--allow-unregistered-dialect --cse",
    });
    expect((await historyOf(run, run.steps[0], "x.caf")).name).toBe("x.café");
    expect((await historyOf(run, run.steps[0], "x.next")).name).toBe("x.next");
  });

  const links = ({ events }) =>
    events.filter(({ kind }) => kind === "created").map(({ op, from }) => [op, from?.rule]);

  test("leads through conversions, each with its pattern", async () => {
    const run = await finished({
      payload: `func.func @fill(%m: memref<8xi32>, %x: i32) {
        affine.for %i = 0 to 8 { affine.store %x, %m[%i] : memref<8xi32> }
        return
      }`,
      flags: "--lower-affine --convert-scf-to-cf --convert-to-llvm",
    });
    const history = await historyOf(run, run.steps[2], "llvm.cond_br");
    expect(links(history)).toEqual([
      ["affine.for", undefined],
      ["scf.for", "AffineForLowering"],
      ["cf.cond_br", "ForLowering"],
      ["llvm.cond_br", "CondBranchOpLowering"],
    ]);
    expect(history.origin).toMatchObject({ source: "payload", line: 2 });
    const { applied } = await run.replays.rewrites(1);
    expect(applied.filter(({ made }) => made.includes("cf.cond_br"))).toMatchObject([
      { name: "ForLowering" },
    ]);
  });

  test("knows a copy, and says when it knows no origin", async () => {
    const run = await finished({ payload: loop(), schedule: onLoops(peel) });
    const step = named(run, "loop.peel");
    const copies = await Promise.all(
      ["memref.store", "%c16_0 ="].map((part) => historyOf(run, step, part)),
    );
    expect(copies[0].events.at(-1).from).toEqual({ op: "memref.store", how: "copy", rule: null });
    expect(copies[0].origin.line).toBe(7);
    expect(copies[1].origin).toBeNull();
    expect(copies[1].events[0]).toMatchObject({ step: step.id, kind: "created", from: null });
  });

  test("calls a PDL pattern by its own name", async () => {
    const rule = (name, from, to) => `pdl.pattern ${name} : benefit(1) {
      %type = type
      %x = operand
      %old = operation "${from}"(%x : !pdl.value) -> (%type : !pdl.type)
      rewrite %old {
        %new = operation "${to}"(%x : !pdl.value) -> (%type : !pdl.type)
        replace %old with %new
      }
    }`;
    const run = await finished({
      payload: "func.func @f(%x: f32) -> f32 { %y = math.sin %x : f32 return %y : f32 }",
      schedule: schedule(`%f = MATCH(func.func)
        transform.apply_patterns to %f { transform.apply_patterns.pdl {
          ${rule("@to_exp", "math.tan", "math.exp")}
          ${rule("", "math.cos", "math.tan")}
          ${rule("@to_cos", "math.sin", "math.cos")}
        } } : ANY`),
    });
    expect(links(await historyOf(run, named(run, "apply_patterns"), "math.exp")).slice(1)).toEqual([
      ["math.cos", "to_cos"],
      ["math.tan", "math.cos pattern"],
      ["math.exp", "to_exp"],
    ]);
  });
});

describe("in transform.alternatives", () => {
  const attempt = (body) => `{
    ^bb0(%try: ANY):
      %loop = transform.structured.match ops{["scf.for"]} in %try : (ANY) -> ANY
      ${body}
    }`;
  const unroll = (factor) => `transform.loop.unroll %loop {factor = ${factor}} : ANY`;
  const fails = attempt(`${unroll(4)}\n%none = transform.loop.get_parent_for %try : (ANY) -> ANY`);
  const tries = (last) =>
    finished({
      payload: loop("%c0", "%c16"),
      schedule: schedule(
        `%f = MATCH(func.func)\ntransform.alternatives %f : ANY ${fails}, ${last}`,
      ),
    });

  test("a rollback shows as one, and nothing untouched is credited to a step", async () => {
    const run = await tries(attempt(unroll(2)));
    const alternatives = named(run, "alternatives").id;
    const [first, second] = run.steps.filter(({ name }) => name.endsWith("unroll"));
    expect(await run.replays.search("memref.store")).toMatchObject([
      { step: first.id, before: 1, after: 4, rollback: false },
      { step: alternatives, before: 4, after: 1, rollback: true },
      { step: second.id, before: 1, after: 2, rollback: false },
    ]);
    const { counts, leftovers } = await surveyed(run);
    expect(counts[2]).toMatchObject({ rollback: true, counts: counts[0].counts });
    expect(leftovers.filter(({ name }) => name.startsWith("func."))).toMatchObject([
      { step: null },
      { step: null },
    ]);
    const { events } = await historyOf(run, second, "scf.for");
    expect(events.map(({ step, kind }) => [step, kind])).toEqual([
      [null, "created"],
      [first.id, "erased"],
      [alternatives, "rolledBack"],
      [second.id, "changed"],
    ]);
    expect((await historyOf(run, second, "return")).events).toHaveLength(1);
  });

  test("an empty last alternative leaves the input's ops", async () => {
    const run = await tries("{ ^bb0(%try: ANY): transform.yield }");
    expect(named(run, "alternatives").changed).toBe(false);
    expect((await surveyed(run)).leftovers.filter(({ step }) => step !== null)).toEqual([]);
    expect((await check(engine, run)).verdict).toBe("same");
  });
});

describe("a pinned run", () => {
  const both = async (first, second, flags = "--canonicalize") => {
    const runs = [first, second].map((schedule) => finished({ payload: loop(), schedule, flags }));
    return findDivergence(...(await Promise.all(runs)));
  };

  test("names the edited step that stopped changing the IR", async () => {
    expect(await both(unrollBy(2), unrollBy(1))).toMatchObject({
      kind: "idle",
      step: { name: "transform.loop.unroll" },
    });
  });

  test("is not the same as a run that failed", async () => {
    const unroll = "transform.loop.unroll %loop {factor = 2} : FOR";
    const failing = onLoops(`${unroll}\ntransform.annotate %loop "late" : FOR`);
    expect(await both(unrollBy(2), failing, "")).toMatchObject({
      kind: "failed",
      step: { name: "transform.annotate" },
    });
    expect((await both(failing, failing, "")).kind).toBe("failed");
    expect((await both(unrollBy(2), "not a schedule")).kind).toBe("failed");
    expect((await both(failing, unrollBy(2), "")).kind).toBe("pinnedFailed");
    expect((await both("not a schedule", onLoops(""), "")).kind).toBe("pinnedFailed");
    expect((await both(unrollBy(2), onLoops(`transform.print\n${unroll}`))).kind).toBe("same");
  });
});

describe("blame", () => {
  test.each([
    ['transform.annotate %outer "seen" : !transform.op<"scf.for">', ""],
    ["", ""],
    ["", "--verify-each=false"],
  ])("for a dangling use goes to the step that left it: %s %s", async (before, flags) => {
    const run = await finished({
      flags,
      payload: `func.func @last(%rows: index, %cols: index, %none: index) -> index {
        %c0 = arith.constant 0 : index
        %c1 = arith.constant 1 : index
        %last = scf.for %r = %c0 to %rows step %c1 iter_args(%seen = %none) -> index {
          %row = scf.for %c = %c0 to %cols step %c1 iter_args(%prev = %seen) -> index {
            scf.yield %c : index
          }
          scf.yield %row : index
        } {outer}
        return %last : index
      }`,
      schedule:
        schedule(`%outer = transform.structured.match attributes {outer} in %root : (ANY) -> !transform.op<"scf.for">
        ${before}
        %flat = transform.loop.coalesce %outer : (!transform.op<"scf.for">) -> !transform.op<"scf.for">`),
    });
    const step = named(run, "loop.coalesce");
    expect(run.activeStep).toBe(step);
    if (run.outcome !== "ok") expect(culprit(run)).toBe(step);
    expect(step.diagnostics[0].message).toContain("left a use of a value that it had erased");
    expect((await surveyed(run)).breaker).toBe(step.id);
    expect(await textAfter(run.replays, step)).toContain("<<UNKNOWN SSA VALUE>>");
    await expect(run.replays.details(endOf(step))).rejects.toThrow("has been erased");
    await expect(run.replays.inspect(endOf(step)).translate()).rejects.toThrow("has been erased");
    expect((await run.replays.rewrites(0)).truncated).toBe(true);
  });

  test("for IR that another function's attribute makes invalid goes to its step", async () => {
    const run = await finished({
      payload: `module attributes {gpu.container_module} {
        gpu.module @device { gpu.func @kernel() kernel { gpu.return } }
        func.func @host(%n: index) {
          gpu.launch_func @device::@kernel blocks in (%n, %n, %n) threads in (%n, %n, %n)
          return
        }
      }`,
      schedule: schedule(`%f = MATCH(gpu.func)
        %one = transform.param.constant 1 : i32 -> !transform.any_param
        transform.annotate %f "gpu.kernel" = %one : ANY, !transform.any_param`),
    });
    expect((await surveyed(run)).breaker).toBe(named(run, "annotate").id);
  });

  test("for an error with no location goes to its step", async () => {
    const run = await finished({
      payload: "func.func @f() { return } loc(unknown)",
      schedule: schedule(`%f = MATCH(func.func)\ntransform.debug.emit_remark_at %f, "here" : ANY`),
    });
    expect(run.diagnostics).toMatchObject([{ message: "here", source: "schedule", line: 5 }]);
  });

  test.each([
    ["%loop", "consumed"],
    ["%store", "invalidated"],
  ])("for yielding %s names the op that has %s it", async (handle, ended) => {
    const run = await finished({
      payload: loop(),
      schedule: schedule(
        "%l = MATCH(scf.for)\n%k = transform.include @twice failures(propagate) (%l) : (ANY) -> ANY",
        `transform.named_sequence @twice(%loop: ANY {transform.consumed}) -> ANY {
          %store = transform.structured.match ops{["memref.store"]} in %loop : (ANY) -> ANY
          transform.loop.unroll %loop {factor = 2} : ANY
          transform.yield ${handle} : ANY
        }`,
      ),
    });
    expect(named(run, "include").diagnostics[0]).toMatchObject({
      message: `${handle} is yielded after 'transform.loop.unroll' has ${ended} it`,
      line: 5,
      notes: [{ line: 4 }],
    });
  });
});

describe("the outline and the LLVM IR", () => {
  const payload = `memref.global "private" constant @table : memref<3xi32> = dense<[1, 2, 3]>
func.func @f(%c: i1) {
  cf.cond_br %c, ^yes, ^yes
^yes:
  return
}`;

  test.each([
    "--mlir-elide-elementsattrs-if-larger=1",
    "--mlir-print-debuginfo --mlir-pretty-debuginfo",
    "--mlir-print-op-generic",
  ])("are whole under %s", async (flags) => {
    const run = await finished({ payload, flags: `--convert-to-llvm ${flags}` });
    for (const inspection of [
      run.replays.inspect(endOf(run.steps[0])),
      run.replays.inspect(null),
    ]) {
      expect((await inspection.translate()).llvmIR).toContain("[i32 1, i32 2, i32 3]");
      const [{ line, endLine, id }] = await inspection.functions();
      const lines = run.output.split("\n");
      expect([lines[line - 1], lines[endLine - 1]]).toEqual([
        expect.stringContaining("llvm.func"),
        expect.stringMatching(/^ {2}}/),
      ]);
      const { rows } = await inspection.children(id, { offset: 0, limit: 20 });
      expect(JSON.stringify(rows)).toContain("^bb1");
    }
  });

  test("have the debug info that a pass adds", async () => {
    const flags = ["--convert-to-llvm", "--ensure-debug-info-scope-on-llvm-func"];
    const run = await finished({ payload, flags: flags.join(" ") });
    const located = await textAfter(
      run.replaysAs({ generic: false, locations: true }),
      run.steps[1],
    );
    const native = execFileSync(
      `${process.env.MLIR_NATIVE_TOOLS}/mlir-translate`,
      ["--mlir-to-llvmir"],
      {
        input: located,
        encoding: "utf8",
      },
    );
    expect(native).toContain("!DISubprogram");
    expect((await run.replays.inspect(endOf(run.steps[1])).translate()).llvmIR).toBe(native);
  });

  test("have the lines of every chunk of the output", async () => {
    const run = await finished({ payload: `${payload}\n// -----\n${SCRATCH}`, flags: "--cse" });
    const output = await run.replays.output();
    expect(output).toBe(run.output);
    const functions = await run.replays.inspect(null).functions();
    expect(functions.map(({ line }) => output.split("\n")[line - 1])).toEqual([
      expect.stringContaining("@f(%arg0: i1)"),
      expect.stringContaining("@f(%arg0: f32)"),
    ]);
  });
});

test("a rewrite's diff is its own, in whatever order a pass takes its functions", async () => {
  const functions = `func.func @a(%t: tensor<4xf32>, %x: f32, %i: index) -> tensor<4xf32> {
  %r = tensor.insert %x into %t[%i] : tensor<4xf32>
  return %r : tensor<4xf32>
}
func.func @b(%t: tensor<4xf32>, %i: index) -> f32 {
  %r = tensor.extract %t[%i] : tensor<4xf32>
  return %r : f32
}`;
  const flags = "--one-shot-bufferize=bufferize-function-boundaries";
  // The length of the comment moves the functions in memory, and their order with them.
  for (let padding = 0; padding < 24; padding++) {
    const payload = `${functions} //${" ".repeat(37 * padding)}`;
    const run = engine.run(makeDocument({ payload, flags }));
    await run.finished;
    const { applied } = await run.replays.rewrites(0);
    for (const op of ["tensor.insert", "tensor.extract"]) {
      const { before, after } = await run.replays.rewriteTexts(
        0,
        applied.find((each) => each.op === op),
      );
      expect([before.includes(op), after.includes(op)]).toEqual([true, false]);
    }
  }
});
