import { afterAll, expect, test } from "vitest";
import { check, type Document, makeDocument } from "#client";
import { createNodeEngine } from "#client/node.ts";
import { accountOf } from "../../conformance/resume/account.ts";
import { loop, unrollBy } from "./inputs.ts";

const engine = createNodeEngine();
afterAll(() => engine.dispose());

/** Runs each edit from the run before it, holds that to a fresh run, and says what it took over. */
async function edit(first: Partial<Document>, ...edits: Partial<Document>[]) {
  let run = engine.run(makeDocument({ payload: loop() + loop().replace("@fill", "@g"), ...first }));
  await run.finished;
  const taken = [];
  for (const parts of edits) {
    const document = { ...run.document, ...parts };
    run.dispose();
    run = engine.run(document, undefined, run);
    const fresh = engine.run(document);
    await Promise.all([run.finished, fresh.finished]);
    expect(await accountOf(run)).toEqual(await accountOf(fresh));
    taken.push(run.steps.slice(0, run.resumedSteps).map(({ name }) => name));
  }
  return { run, taken };
}

const flags = (...all: string[]) => all.map((each) => ({ flags: each }));
const pipeline = (passes: string) => `--pass-pipeline='builtin.module(${passes})'`;

test("an edit takes over the passes before it", async () => {
  const { taken } = await edit(
    { flags: "--canonicalize --convert-scf-to-cf --cse" },
    ...flags(
      "--canonicalize --convert-scf-to-cf --cse --symbol-dce",
      "--canonicalize --convert-scf-to-cf --canonicalize",
      "--canonicalize --convert-scf-to-cf",
      "--canonicalize=max-iterations=1 --convert-scf-to-cf",
    ),
  );
  expect(taken.map(({ length }) => length)).toEqual([3, 2, 2, 0]);
});

test("a later pass that loads a dialect can change an earlier one, so all of it runs", async () => {
  const lowering = "--canonicalize --convert-elementwise-to-linalg";
  const { taken } = await edit(
    { flags: "--canonicalize" },
    ...flags(lowering, `${lowering} --cse`, "--canonicalize --cse"),
  );
  expect(taken.map(({ length }) => length)).toEqual([0, 2, 0]);
});

test("nested pipelines that are merged are taken over whole or not at all", async () => {
  const nested = "func.func(canonicalize)";
  const { taken } = await edit(
    { flags: pipeline(`cse,${nested}`) },
    ...flags(
      pipeline(`cse,${nested},func.func(cse)`),
      pipeline(`cse,${nested},func.func(cse),symbol-dce`),
      pipeline(`cse,${nested},symbol-dce`),
    ),
  );
  expect(taken.map(({ length }) => length)).toEqual([1, 5, 1]);
});

test("an edit of the schedule runs from the interpreter, and its views hold", async () => {
  const { run, taken } = await edit(
    { flags: "--cse --transform-interpreter --canonicalize", schedule: unrollBy(2) },
    { schedule: `\n${unrollBy(4)}` },
    { flags: "--cse --transform-interpreter --canonicalize --cse" },
  );
  expect(taken[0]).toEqual(["cse"]);
  expect(taken[1]).toContain("transform.loop.unroll");
  const matched = run.steps.find(({ name }) => name.endsWith("match"));
  const { handles } = await run.replays.details({ step: matched.id, side: "after" });
  expect(handles.map(({ name }) => name)).toContain("%loop");
  expect((await run.replays.rewrites(run.steps.length - 2)).applied).not.toEqual([]);
  expect((await check(engine, run)).verdict).toBe("same");
});

test("the order of uses is that of a fresh run", async () => {
  const payload = `func.func @f(%x: i32) -> (i32, i32, i32) {
  %zero = arith.constant 0 : i32
  %same = arith.addi %x, %zero : i32
  %a = arith.muli %same, %same : i32
  %b = arith.subi %a, %x : i32
  %c = arith.xori %b, %same : i32
  return %a, %b, %c : i32, i32, i32
}`;
  const { run, taken } = await edit(
    { payload, flags: "--mlir-print-value-users --canonicalize" },
    { flags: "--mlir-print-value-users --canonicalize --cse" },
  );
  expect(taken).toEqual([["canonicalize"]]);
  expect(run.output).toMatch(/%arg0 is used by|users:/);
});

test("state outside the IR is never left behind", async () => {
  const payload = `func.func @f(%ok: i1) {
  vector.print str "a"
  vector.print str "b"
  vector.print str "c"
  cf.assert %ok, "d"
  cf.assert %ok, "e"
  return
}`;
  const lowering = "--cse --convert-cf-to-llvm --convert-vector-to-llvm";
  const strings = await edit(
    { payload, flags: lowering },
    { flags: `${lowering}=force-32bit-vector-indices=false` },
  );
  expect(strings.taken).toEqual([["cse"]]);

  const library = "--transform-preload-library=transform-library-paths=s.mlir";
  const preloaded = await edit(
    { files: [{ name: "s.mlir", text: unrollBy(2) }], flags: `${library} --transform-interpreter` },
    { flags: `${library} --cse --transform-interpreter` },
  );
  expect([preloaded.run.outcome, preloaded.taken]).toEqual(["ok", [[]]]);
});

test.each([
  ["the payload", { payload: loop("%c4") }],
  ["a setting", { flags: "--cse --mlir-print-op-generic" }],
  ["a flag that follows the run", { flags: "--cse --mlir-print-ir-after-all" }],
])("an edit of %s runs all of it", async (_, parts) => {
  expect((await edit({ flags: "--cse" }, parts)).taken).toEqual([[]]);
});

test("what the passes that are taken over said is said again, and a failure comes after them", async () => {
  const { run, taken } = await edit(
    { flags: "--print-op-stats --cse" },
    { flags: "--print-op-stats --cse --transform-interpreter" },
    { flags: "--print-op-stats --cse --transform-interpreter=entry-point=other" },
  );
  expect(taken[1]).toEqual(["print-op-stats", "cse"]);
  expect([run.outcome, run.steps[0].printed]).toEqual([
    "error",
    expect.stringContaining("scf.for"),
  ]);
});

test("a step's place is in its own flag, whatever the others are", async () => {
  const named = "--buffer-deallocation-pipeline";
  const { run, taken } = await edit(
    { flags: `${named} --cse` },
    ...flags(named, `${named} --cse --cse`),
  );
  expect(taken[0]).toContain("cse");
  const places = run.steps.filter(({ name }) => name === "cse").map(({ place }) => place.column);
  expect(places).toEqual([null, 34, 40]);
});

test.each([
  "--affine-loop-unroll",
  "--gpu-kernel-outlining=data-layout-str=x",
  "--convert-to-llvm=filter-dialects=nope",
])("a pipeline that %s keeps from beginning has no steps", async (pass) => {
  const first = "--lower-affine --gpu-kernel-outlining --convert-to-llvm=filter-dialects=cf";
  const { run } = await edit({ flags: first }, { flags: `${first} ${pass}` });
  expect([run.outcome, run.steps]).toEqual(["error", []]);
});

test("flags in a file count", async () => {
  const files = [{ name: "more", text: "4 --mlir-print-ir-after-all" }];
  const first = "--mlir-elide-elementsattrs-if-larger @more --cse";
  const { taken } = await edit({ files, flags: first }, { flags: `${first} --symbol-dce` });
  expect(taken).toEqual([[]]);
});

test("one chunk is never taken for another", async () => {
  const payload = `${loop()}\n${unrollBy(2)}\n// -----\n${loop("%c4")}`;
  const { taken } = await edit(
    { payload, flags: "--cse --transform-interpreter" },
    { schedule: unrollBy(4) },
    { schedule: "" },
  );
  expect(taken).toEqual([[], []]);
});

test("a message keeps its place when locations have distinct attributes", async () => {
  const payload = `func.func @f(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = arith.addf %x, %x : tensor<4xf32> loc(fused<distinct[0]<>>["a.c":1:1])
  return %y : tensor<4xf32>
}`;
  const first = "--one-shot-bufferize='test-analysis-only allow-unknown-ops'";
  const { run } = await edit({ payload, flags: first }, { flags: `${first} --one-shot-bufferize` });
  expect(run.diagnostics[0]).toMatchObject({ source: "payload", line: 2 });
});

test("strings that were numbered and removed again count too", async () => {
  const asserting = `func.func @f(%c: i1) {\n${'cf.assert %c, "m"\n'.repeat(3)}return\n}`;
  const payload = `module @m attributes {sym_visibility = "private"} {${asserting}}\n${asserting}`;
  const first =
    'composite-fixed-point-pass{pipeline="builtin.module(convert-cf-to-llvm),symbol-dce"}';
  const { taken } = await edit(
    { payload, flags: pipeline(`${first},convert-arith-to-llvm`) },
    { flags: pipeline(`${first},convert-cf-to-llvm`) },
  );
  expect(taken).toEqual([[]]);
});
