import { readFileSync } from "node:fs";
import { afterAll, describe, expect, test } from "vitest";
import { DIALECT_FILE, encodeLink, failuresOf, makeDocument, reduce } from "#client";
import { createNodeEngine } from "#client/node.ts";
import { crashingModel } from "../../benchmarks/inputs.ts";
import { runStock } from "../../conformance/reduce/stock.ts";
import { parseExample } from "../../examples/parse.ts";
import { hangsCanonicalize, loop, onLoops, peel, unrollBy } from "./inputs.ts";
import { modelText } from "./models.ts";

const engine = createNodeEngine();
afterAll(() => engine.dispose());

const others = (from, count) =>
  Array.from(
    { length: count },
    (_, i) => `func.func @other${from + i}(%a: i32) -> i32 {
  %k = arith.constant ${from + i} : i32
  %sum = arith.addi %a, %k : i32
  return %sum : i32
}\n`,
  ).join("");
const buried = (payload) => others(1, 100) + payload + others(101, 100);
const fixture = (name) => readFileSync(`wasm-bindings/test/fixtures/check/${name}.mlir`, "utf8");
const example = (name) => parseExample(name, readFileSync(`examples/${name}.mlir`, "utf8"));
const codeOf = ({ payload }) => payload.replace(/^\/\/.*\n/gm, "").trim();

/** Each result must be short, and fit in a message as a link. */
async function reduced(parts, options = {}, timeoutSeconds = undefined) {
  const result = await reduce(engine, engine.run(makeDocument(parts), timeoutSeconds), options);
  const { document } = result;
  const payload = codeOf(document).split("module attributes {transform")[0];
  expect(payload.split("\n").length, payload).toBeLessThanOrEqual(25);
  expect((await encodeLink({ document, step: null })).length).toBeLessThan(1900);
  return result;
}

describe("a result fails on the stock tools as the document did:", () => {
  test("a crash in the middle of a model, with only the pass that crashes", async () => {
    const { document } = await reduced(crashingModel(30));
    expect(document.payload).toMatch(/^\/\/ RUN: mlir-opt %s --scf-parallel-loop-specialization\n/);
    expect(document.payload).not.toContain("tosa");
    expect(runStock(document)[0].status).toBeGreaterThan(128);
  });

  test("an abort in a separate schedule, the same each time", async () => {
    const parts = { payload: buried(loop("%n", "%n")), schedule: unrollBy(2), flags: "--cse" };
    const { document, failure } = await reduced(parts);
    expect(failure.kind).toBe("crash");
    expect(document).toMatchObject({ schedule: "", flags: "", files: [] });
    expect(runStock(document)[0].status).toBeGreaterThan(128);
    expect((await reduced(parts)).document).toEqual(document);
  });

  test("a hang", async () => {
    const parts = { payload: buried(hangsCanonicalize), flags: "--cse --canonicalize" };
    const { document } = await reduced(parts, {}, 3);
    expect(document.payload).toContain("'canonicalize' is still running after 3 s");
    expect(runStock(document, 2)[0].status).toBe(124);
  });

  test("invalid IR, blamed on the step that made it", async () => {
    const { document } = await reduced(example("90-reduce-a-failure").document);
    expect(document.payload).toContain("'transform.loop.peel' makes the IR invalid");
    expect(document.payload).not.toMatch(/@scale|memref/);
    expect(runStock(document)[0].errors[0]).toMatch(/^'affine.apply' op operand #0 must be/);
  });

  test.each([
    [
      "input that does not verify",
      loop().replace("%c4 = arith.constant 4 : index", "$&\n%bad = arith.trunci %c4 : index to i8"),
    ],
    ["input that does not parse", loop().replace("memref.store %i,", "memref.store %i")],
    [
      "one of several chunks",
      `${loop()}// -----\nfunc.func @f() {\n  return %none : i32\n}\n// -----\n`,
    ],
  ])("%s", async (_, payload) => {
    const { document, failure } = await reduced({ payload: buried(payload), flags: "--cse" });
    expect(runStock(document)[0].errors).toEqual([failure.message]);
    expect(document.payload).not.toMatch(/@other|--cse/);
  });

  test("an error in the flags, which needs no IR", async () => {
    const flags = "--pass-pipeline='builtin.module(cse,func.func(cse,convert-func-to-llvm))'";
    const { document } = await reduced({ payload: buried(""), flags });
    expect(document.payload).toContain("builtin.module(func.func(convert-func-to-llvm))");
    expect(codeOf(document)).toBe("module {\n}");
  });

  test("an op of an IRDL dialect, whose file shrinks too", async () => {
    const text = `irdl.dialect @toy {
  irdl.operation @unused
  irdl.operation @half {
    %t = irdl.is f32
    irdl.operands(x: %t)
  }
}`;
    const payload = buried('func.func @f(%a: i8) {\n"toy.half"(%a) : (i8) -> ()\nreturn\n}\n');
    const { document, failure } = await reduced({ payload, files: [{ name: DIALECT_FILE, text }] });
    expect(document.files[0].text).not.toContain("unused");
    expect(runStock(document)[0].errors).toEqual([failure.message]);
  });

  test("a schedule in a named file comes into the one file", async () => {
    const { document } = await reduced({
      payload: loop("%n", "%n"),
      flags: "--transform-preload-library=transform-library-paths=lib.mlir --transform-interpreter",
      files: [{ name: "lib.mlir", text: unrollBy(2) }],
    });
    expect(document.files).toEqual([]);
    expect(runStock(document)[0].status).toBeGreaterThan(128);
  });

  test("a model with weights, which the result does not need", async () => {
    const file = new Blob([
      modelText({ layers: 2, width: 256, form: "resource" }),
      loop("%n", "%n"),
    ]);
    const parts = await engine.importPayload(file);
    expect(parts.weights.data.size).toBeGreaterThan(0);
    const { document } = await reduced({ ...parts, schedule: unrollBy(2) });
    expect(document.weights).toBeUndefined();
    expect(runStock(document)[0].status).toBeGreaterThan(128);
  });
});

describe("a miscompile gets a @main on which mlir-runner prints both values:", () => {
  const peelsFront = onLoops(peel.replace("%loop :", "%loop {peel_front = true} :"));
  test.each([
    [
      "a buffer that is written",
      { payload: buried(loop("%c0", "%n").replaceAll("?x", "64x")), schedule: peelsFront },
    ],
    ["a tensor that is returned", { payload: fixture("softmax-tiled-across") }],
    ["a number that is printed", { payload: fixture("minus-zero-lost") }],
  ])("%s", async (_, parts) => {
    const { document, failure } = await reduced(parts);
    const [wrong, right] = runStock(document).map(({ stdout }) => Number(stdout));
    const { what, actual, expected } = failure.cause;
    expect(what).toBe("the printed number");
    expect(wrong).not.toBe(right);
    expect(wrong).toBeCloseTo(Number(actual), 2);
    expect(right).toBeCloseTo(Number(expected), 2);
  });

  test("an access out of bounds, on which only the output aborts", async () => {
    const { document, failure } = await reduced({
      payload: loop("%c0", "%n"),
      schedule: peelsFront,
    });
    expect(failure.cause.fault.fault).toBe("out-of-bounds");
    expect(runStock(document).map(({ status }) => status)).toEqual([134, 0]);
  });
});

test("of two failures, it keeps the one that was chosen", async () => {
  const suppressing = onLoops(`transform.sequence %loop : FOR failures(suppress) {
^bb0(%each: FOR):
  ${peel.replace("%loop", "%each")}
}
transform.structured.vectorize %root : ANY`);
  const run = engine.run(makeDocument({ payload: loop("%c0", "%c16"), schedule: suppressing }));
  await run.finished;
  const failures = failuresOf(run);
  expect(failures.map(({ kind }) => kind)).toEqual(["error", "suppressed"]);
  const [error, suppressed] = [
    await reduce(engine, run),
    await reduce(engine, run, { failure: "suppressed" }),
  ].map(({ document }) => codeOf(document));
  expect(error).toMatch(/^(?!.*peel).*vectorize/s);
  expect(suppressed).toMatch(/^(?!.*vectorize).*peel/s);
});

test("an op that only fails to apply still fails for the same reason", async () => {
  const payload = loop("%c0", "%c16").replace("step %c4", "step %c0");
  const schedule = onLoops("transform.loop.pipeline %loop : (FOR) -> ANY");
  const { document } = await reduced({ payload, schedule });
  expect(document.payload).toContain("invalid loop step -> BAIL");
  expect(codeOf(document)).toMatch(/step %c0\b/);
});

test("under --verify-diagnostics, only an unexpected error is a failure", async () => {
  const flags = "--split-input-file --verify-diagnostics";
  const chunk = (expected, op) =>
    `func.func @f(%a: i32) {\n// expected-error @+1 {{${expected}}}\n${op}\nreturn\n}\n`;
  const met = chunk("undeclared", "%b = arith.addi %a, %none : i32");
  const unmet = chunk("something", "%b = arith.addi %a, %a : i32");
  for (const payload of [unmet, `${met}// -----\n${unmet}`]) {
    const run = engine.run(makeDocument({ payload, flags }));
    await expect(reduce(engine, run)).rejects.toThrow("no failure to keep");
  }
  const payload = `${met}// -----\nfunc.func @g(%a: i32) {\n%b = arith.addf %a, %a : i32\nreturn\n}`;
  const { document } = await reduced({ payload, flags });
  expect(runStock(document)[0].errors).toEqual([expect.stringContaining("'arith.addf' op")]);
});

test("under --verify-diagnostics, a Transform op's error is a failure too", async () => {
  const schedule = onLoops("transform.loop.unroll_and_jam %loop {factor = 2} : FOR");
  const parts = { payload: loop("%c0", "%n"), schedule, flags: "--verify-diagnostics" };
  const { document } = await reduced(parts);
  expect(runStock(document)[0].errors).toEqual([expect.stringContaining("unroll and jam")]);
});

test("an error in the input hides no other that the reduction has made", async () => {
  const body = (ops) => `func.func @f(%a: i32) {\n${ops}\nreturn\n}`;
  const unregistered = await reduced({ payload: body('"foo.bar"(%a) : (i32) -> ()') });
  const allowing = unregistered.document.payload.replace("%s", "%s --allow-unregistered-dialect");
  expect(runStock({ ...unregistered.document, payload: allowing })[0].status).toBe(0);
  const typo = body("%x = arith.constant 1 : i32\n%y = arith.addi %x, %typo : i32");
  expect((await reduced({ payload: typo })).document.payload).toContain("%x = ");
});

test("a message that quotes a long constant is no burden", async () => {
  const constant = `dense<"0x${"A1B2C3D4".repeat(50_000)}E5F60718"> : tensor<50001xi32>`;
  const run = engine.run(makeDocument({ payload: `memref.global @g : memref<f32> = ${constant}` }));
  await run.finished;
  const message = `${run.diagnostics[0].message} ${constant}`;
  run.diagnostics[0].message = message;
  expect(failuresOf(run)[0].signature.length).toBeLessThan(1000);
});

test("a cast that is kept is not one that the reduction has made up", async () => {
  const payload = `func.func @f(%a: f32) -> complex<f32> {
  %c = complex.create %a, %a : complex<f32>
  return %c : complex<f32>
}`;
  const parts = { payload, flags: "--convert-func-to-llvm --reconcile-unrealized-casts" };
  const { document } = await reduced(parts, { keep: "builtin.unrealized_conversion_cast" });
  expect(codeOf(document)).toMatch(/^(?!.*cast).*complex\./s);
});

test("nor is a constant, whatever a pass makes of it", async () => {
  const payload = `func.func @f(%a: i32) -> i32 {
  %square = arith.muli %a, %a : i32
  %zero = arith.xori %square, %square : i32
  return %zero : i32
}`;
  const parts = { payload, flags: "--canonicalize --convert-to-llvm" };
  const { document } = await reduced(parts, { keep: "llvm.mlir.constant" });
  expect(codeOf(document)).toMatch(/^(?!.*muli)(.*xori|.*constant 0)/s);
});

test("a RUN line behind the line at fault is no second command", async () => {
  const op = '%b = arith.addi %a, %none {s = "//\\""} : i32 // RUN: echo RUN: again';
  const { document } = await reduced({ payload: `func.func @f(%a: i32) {\n${op}\nreturn\n}` });
  expect(document.payload.match(/RUN:/g)).toHaveLength(1);
});

test("a result that is stopped early has one RUN line, which splits its chunks", async () => {
  const payload = `// RUN: mlir-opt %s --cse\n${loop()}// -----\nfunc.return %none : i32\n`;
  const stopping = new AbortController();
  const options = { signal: stopping.signal, onProgress: () => stopping.abort() };
  const { document } = await reduce(engine, engine.run(makeDocument({ payload })), options);
  expect(document.payload.match(/RUN:.*/g)).toEqual([expect.stringContaining("split-input-file")]);
});

test("an op or a text is kept in the output of the same passes", async () => {
  const { payload, flags } = example("63-leftover-casts").document;
  for (const keep of ["builtin.unrealized_conversion_cast", "to index"]) {
    const { document } = await reduced({ payload: buried(payload), flags }, { keep });
    expect(document.payload).toContain(`// RUN: mlir-opt %s ${flags}\n`);
    expect(codeOf(document)).not.toMatch(/cast|@other/);
    expect(runStock(document)[0].stdout).toContain(keep);
  }
});

test("with nothing to keep, it says so", async () => {
  const run = engine.run(makeDocument({ payload: loop(), flags: "--cse" }));
  await expect(reduce(engine, run)).rejects.toThrow("The run has no failure to keep");
  // It is the beginning of the name of scf.for, but an op of its own.
  await expect(reduce(engine, run, { keep: "scf.forall" })).rejects.toThrow("no such op or text");
});

test("when it is stopped, the best result so far still fails", async () => {
  const stopping = new AbortController();
  const run = engine.run(crashingModel(30));
  const onProgress = ({ tried }) => tried >= 5 && stopping.abort();
  const result = await reduce(engine, run, { signal: stopping.signal, onProgress });
  expect(result).toMatchObject({ isStopped: true, failure: { kind: "crash" } });
  expect(result.tried).toBeLessThan(8);
  expect(runStock(result.document)[0].status).toBeGreaterThan(128);
});
