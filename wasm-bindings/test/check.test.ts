import { spawnSync } from "node:child_process";
import { globSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import * as v from "valibot";
import { afterAll, describe, expect, test } from "vitest";
import { makeDocument } from "#client";
import { check } from "#client/check.ts";
import { describeCheck, withDifference } from "#client/check-text.ts";
import { createNodeEngine } from "#client/node.ts";
import { checkCommands } from "#client/schemas/check.ts";
import { parseExample } from "../../examples/parse.ts";
import { hangsCanonicalize, loop, onLoops, peel, unrollBy } from "./inputs.ts";

const engine = createNodeEngine();
afterAll(() => engine.dispose());

async function checked(parts, options = {}, timeoutSeconds = undefined) {
  const run = engine.run(makeDocument(parts), timeoutSeconds);
  const found = await check(engine, run, options);
  const { functions, ...conclusion } = found;
  for (const latest of functions) v.parse(checkCommands.check.answer, { latest, conclusion });
  return { ...found, run, blamed: run.steps[found.step]?.name, text: describeCheck(found, run) };
}

const examples = globSync("examples/*.mlir").map((path) =>
  parseExample(basename(path, ".mlir"), readFileSync(path, "utf8")),
);
const example = (start) => examples.find(({ name }) => name.startsWith(start)).document;

const peelFront = peel.replace("%loop", "%loop {peel_front = true}");
const triangle = (visibility = "") => `func.func ${visibility} @triangle(%n: index) -> index {
  %c1 = arith.constant 1 : index
  %c0 = arith.constant 0 : index
  %sum = scf.for %i = %c1 to %n step %c1 iter_args(%s = %c0) -> index {
    %t = arith.addi %s, %i : index
    scf.yield %t : index
  }
  return %sum : index
}
`;
const callWith = (n) => `func.func @main() {
  %n = arith.constant ${n} : index
  %sum = call @triangle(%n) : (index) -> index
  vector.print %sum : index
  return
}
`;

/** Renames ops in %f, so that a test can have a step that is wrong. */
const rewrite = (from, to) => `transform.apply_patterns to %f { transform.apply_patterns.pdl {
  pdl.pattern @p : benefit(1) {
    %a = operands
    %t = types
    %op = operation "${from}"(%a : !pdl.range<value>) -> (%t : !pdl.range<type>)
    rewrite %op {
      %new = operation "${to}"(%a : !pdl.range<value>) -> (%t : !pdl.range<type>)
      replace %op with %new
    }
  }
} } : ANY`;

const onFunctions = (...steps) =>
  onLoops(
    `%f = transform.structured.match ops{["func.func"]} in %root : (ANY) -> ANY\n${steps.join("\n")}`,
  );

describe("the gallery", () => {
  const wrong = {
    80: "transform.loop.peel",
    81: "transform.loop.pipeline",
    82: "transform.structured.vectorize",
  };
  test.each(examples)("$name is accused only if it is wrong", async ({ name, document, step }) => {
    const found = await checked(document);
    expect(found.blamed, found.text).toBe(wrong[name.slice(0, 2)]);
    if (found.blamed) expect(step).toBe(found.step);
  });

  test("the lowered matmul is the same after each of its steps", async () => {
    const { verdict, functions } = await checked(example("02"));
    expect(verdict).toBe("same");
    expect(functions[0].steps.length).toBeGreaterThan(10);
    expect(functions[0].steps.filter(({ inputs }) => inputs === 0)).toEqual([]);
  });

  test.each([
    ["80", "{peel_front = true}", ""],
    ["82", "[8]", "[16]"],
  ])("%s is repaired as it says", async (name, from, to) => {
    const document = example(name);
    const { verdict } = await checked({
      ...document,
      schedule: document.schedule.replace(from, to),
    });
    expect(verdict).toBe("same");
  });
});

describe("blame", () => {
  const schedule = onLoops(peelFront);
  const lowering = "--transform-interpreter --cse --convert-scf-to-cf --convert-to-llvm";

  test.each([true, false])("survives lowering, with quick %s", async (quick) => {
    const found = await checked({ payload: triangle(), schedule, flags: lowering }, { quick });
    expect(found.text).toBe(
      "Differs after step 3 transform.loop.peel: in @triangle(0), result 0 is 1, where the original has 0",
    );
    expect(found.difference).toMatchObject({ lasts: true, suspects: [] });
  });

  test("reaches a private function only through its callers", async () => {
    const payload = (n) => triangle("private") + callWith(n);
    expect((await checked({ payload: payload(5), schedule })).verdict).toBe("same");
    expect(await checked({ payload: payload(1), schedule })).toMatchObject({
      function: "main",
      difference: { what: "the printed number", expected: "0", actual: "1" },
    });
  });

  test("goes to a step that adds undefined behaviour", async () => {
    const payload = `func.func @clear(%m: memref<?xindex>) {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %n = memref.dim %m, %c0 : memref<?xindex>
      scf.for %i = %c0 to %n step %c1 { memref.store %c0, %m[%i] : memref<?xindex> }
      return
    }`;
    expect((await checked({ payload, schedule })).difference.fault).toMatchObject({
      fault: "out-of-bounds",
      op: "memref.store",
      place: { source: "payload", line: 5 },
    });
  });

  const alternatives = (first) =>
    onLoops(`%f = transform.get_parent_op %loop {op_name = "func.func"} : (FOR) -> ANY
transform.alternatives %f : ANY {
^bb0(%try: ANY):
  %inner = transform.structured.match ops{["scf.for"]} in %try : (ANY) -> FOR
  ${peelFront.replace("%loop", "%inner")}
  ${first}
}, {
^bb0(%try: ANY):
}`);

  test("goes inside an alternative that is kept, and not one that is rolled back", async () => {
    const kept = await checked({ payload: triangle(), schedule: alternatives("") });
    expect(kept.blamed).toBe("transform.loop.peel");
    const fails = 'transform.match.operation_name %try ["none"] : ANY';
    const undone = await checked({ payload: triangle(), schedule: alternatives(fails) });
    expect(undone.verdict, undone.text).toBe("same");
  });

  test("stays with a step whose difference a later one hides", async () => {
    const payload = `func.func @f(%a: i32, %b: i32) -> i32 {
      %r = arith.maxsi %a, %b : i32
      return %r : i32
    }`;
    const twice = onFunctions(
      rewrite("arith.maxsi", "arith.minsi"),
      rewrite("arith.minsi", "arith.maxsi"),
    );
    const found = await checked({ payload, schedule: twice });
    expect(found.difference.lasts).toBe(false);
    expect(found.step).toBe(found.run.steps.find((step) => step.id > 1 && step.changed).id);
  });

  test("finds the chunk that is wrong", async () => {
    const payload = `${triangle("private")}${callWith(4)}// -----\n${triangle()}`;
    const { functions, run, step } = await checked({ payload, schedule });
    expect(functions.map((item) => item.verdict)).toEqual(["same", "differs"]);
    expect(step).toBe(run.steps.findLast(({ name }) => name === "transform.loop.peel").id);
  });

  test("tries a given input first, and the reproducer names it", async () => {
    const inputs = [{ function: "triangle", arguments: ["-7"] }];
    const found = await checked({ payload: triangle(), schedule }, { inputs });
    const reproducer = withDifference(await found.run.replays.reproducer(found.step), found);
    expect(reproducer).toContain("//   %arg0 = -7 : index\n");
    expect((await checked({ payload: reproducer })).blamed).toBe("transform.loop.peel");
  });
});

describe("a signature is followed through", () => {
  const payload = `func.func private @f(%a: tensor<3x5xf32>, %b: tensor<3x5xf32>, %k: index)
      -> (tensor<3x5xf32>, index, tensor<3x5xf32>) {
    %sum = linalg.add ins(%a, %b : tensor<3x5xf32>, tensor<3x5xf32>) outs(%a : tensor<3x5xf32>) -> tensor<3x5xf32>
    %room = tensor.empty() : tensor<3x5xf32>
    %product = linalg.mul ins(%sum, %b : tensor<3x5xf32>, tensor<3x5xf32>) outs(%room : tensor<3x5xf32>) -> tensor<3x5xf32>
    return %sum, %k, %product : tensor<3x5xf32>, index, tensor<3x5xf32>
  }`;
  const bufferize = "--one-shot-bufferize='bufferize-function-boundaries LAYOUT'";
  const identity = bufferize.replace(
    "LAYOUT",
    "function-boundary-type-conversion=identity-layout-map",
  );
  const lower = (options = "") =>
    "--convert-linalg-to-loops --convert-scf-to-cf --expand-strided-metadata " +
    `--convert-func-to-llvm${options} --convert-to-llvm --reconcile-unrealized-casts`;
  const outParams = "--buffer-results-to-out-params";

  test.each([
    ["descriptors", 15, 2, `${bufferize.replace(" LAYOUT", "")} ${lower()}`],
    ["dropped results", 15, 1, `${identity} --drop-equivalent-buffer-results ${lower()}`],
    ["out-parameters", 29, 0, `${identity} ${outParams} ${lower()}`],
    ["bare pointers", 5, 0, `${identity} ${outParams} ${lower("=use-bare-ptr-memref-call-conv")}`],
  ])("%s", async (_, parameters, descriptors, flags) => {
    const { text, functions, run } = await checked({ payload, flags });
    const [, taken, given] = /llvm.func @f\((.*?)\) -> (.*)/.exec(run.output);
    expect([taken.split(",").length, given.split("(ptr, ptr").length - 1]).toEqual([
      parameters,
      descriptors,
    ]);
    expect(text).toMatch(/^Same/);
    expect(functions[0].steps.filter(({ reason }) => reason)).toEqual([]);
  });
});

describe("the verdict is not same", () => {
  const around = (op) => loop().replace("memref.store", `${op}\nmemref.store`);

  test("with an op that cannot be run, whether or not anything changes", async () => {
    const payload = around('"my.op"() : () -> ()');
    for (const schedule of [unrollBy(2), ""])
      expect(
        await checked({ payload, schedule, flags: "--allow-unregistered-dialect" }),
      ).toMatchObject({
        verdict: "unknown",
        step: null,
        reason: { kind: "unsupported", op: "my.op" },
      });
  });

  test("with an op that only some inputs reach", async () => {
    const payload = around('"my.op"() : () -> ()').replace("to %c18", "to %n");
    const flags = "--allow-unregistered-dialect";
    expect((await checked({ payload, schedule: unrollBy(2), flags })).verdict).toBe("unknown");
  });

  test("past the budget", async () => {
    const payload = "func.func @f() {\n  cf.br ^again\n^again:\n  cf.br ^again\n}";
    expect((await checked({ payload })).reason.kind).toBe("budget");
  });

  test("when the original is never defined", async () => {
    const payload = around("%q = arith.divui %i, %c0 : index");
    expect((await checked({ payload, schedule: unrollBy(2) })).reason.fault).toBe(
      "division-by-zero",
    );
  });

  test("when the run fails or hangs, or there is nothing to run", async () => {
    expect((await checked({ payload: "func.func @" })).text).toMatch(
      /^Not checked: The run failed/,
    );
    expect((await checked({ payload: "" })).text).toBe("Not checked: There is no function to run");
    const hung = await checked(
      { payload: hangsCanonicalize, flags: "--cse --canonicalize" },
      {},
      2,
    );
    expect(hung.text).toMatch(/^Not checked: The run failed/);
    expect(hung.functions[0].inputs).toBeGreaterThan(0);
  });
});

test("calls to external functions are compared", async () => {
  const payload = `func.func private @visit(index, memref<4xf32>) -> f32
  func.func @walk(%n: index, %m: memref<4xf32>) {
    %c0 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    scf.for %i = %c0 to %n step %c2 {
      %x = func.call @visit(%i, %m) : (index, memref<4xf32>) -> f32
      memref.store %x, %m[%c0] : memref<4xf32>
    }
    return
  }`;
  const flags = "--transform-interpreter --convert-scf-to-cf --convert-to-llvm";
  const right = await checked({ payload, schedule: unrollBy(3), flags });
  expect(right.functions[0]).toMatchObject({ verdict: "same", externals: ["visit"] });
  const silent = payload.replace(/memref.store.*/, "");
  expect(
    (await checked({ payload: silent, schedule: onLoops(peelFront) })).difference,
  ).toMatchObject({
    what: "external call 1",
    expected: "none",
  });
});

test("calls in a loop that has no order may be made in any", async () => {
  const payload = `func.func private @g(f32) -> f32
  func.func @f(%a: tensor<6x6xf32>) -> tensor<6x6xf32> {
    %r = linalg.map ins(%a : tensor<6x6xf32>) outs(%a : tensor<6x6xf32>) (%x: f32, %unused: f32) {
      %y = func.call @g(%x) : (f32) -> f32
      vector.print %x : f32
      linalg.yield %y : f32
    }
    return %r : tensor<6x6xf32>
  }`;
  const tile = `%op = transform.structured.match ops{["linalg.map"]} in %root : (ANY) -> ANY
  %r:3 = transform.structured.tile_using_for %op tile_sizes [4, 4] : (ANY) -> (ANY, ANY, ANY)`;
  expect((await checked({ payload, schedule: onLoops(tile) })).text).toMatch(/^Same/);
});

test("what a pointer leads to is compared, beside a memref", async () => {
  const payload = `func.func @f(%p: !llvm.ptr, %m: memref<f32>) {
    %x = llvm.load %p : !llvm.ptr -> f32
    %y = memref.load %m[] : memref<f32>
    %z = arith.addf %x, %y : f32
    llvm.store %z, %p : f32, !llvm.ptr
    return
  }`;
  expect((await checked({ payload, flags: "--convert-to-llvm" })).text).toMatch(/^Same/);
  const schedule = onFunctions(rewrite("arith.addf", "arith.subf"));
  expect((await checked({ payload, schedule })).difference.what).toBe("%arg0[0]");
});

test("floats may be summed in another order, but not changed", async () => {
  const payload = `func.func @f(%a: tensor<512xf32>, %init: tensor<f32>) -> tensor<f32> {
    %r = linalg.reduce ins(%a : tensor<512xf32>) outs(%init : tensor<f32>) dimensions = [0]
      (%x: f32, %sum: f32) {
        %y = math.sin %x : f32
        %z = arith.addf %y, %sum : f32
        linalg.yield %z : f32
      }
    return %r : tensor<f32>
  }`;
  const split = `%op = transform.structured.match ops{["linalg.reduce"]} in %root : (ANY) -> ANY
  %r:4 = transform.structured.tile_reduction_using_for %op by tile_sizes = [16] : (ANY) -> (ANY, ANY, ANY, ANY)`;
  expect((await checked({ payload, schedule: onLoops(split) })).text).toMatch(/^Same/);
  const changed = await checked({
    payload,
    schedule: onFunctions(rewrite("math.sin", "math.tanh")),
  });
  expect(changed.verdict).toBe("differs");
});

test("the command line exits with 0 only for same", () => {
  const explorer = (input, ...args) => {
    const { status, stdout } = spawnSync("scripts/mlir-explorer", args, {
      input,
      encoding: "utf8",
    });
    return { status, ...JSON.parse(stdout) };
  };
  const flags = ["-", "--transform-interpreter"];
  const wrong = triangle() + onLoops(peelFront);
  expect(explorer(wrong, "check", ...flags)).toMatchObject({
    status: 1,
    verdict: "differs",
    step: 3,
  });
  const right = triangle() + unrollBy(2).replace("2", "1");
  expect(explorer(right, "check", ...flags)).toMatchObject({
    status: 0,
    verdict: "same",
    step: null,
  });
  expect(explorer("", "check", "absent.mlir")).toMatchObject({ status: 1, verdict: "unknown" });
  expect(explorer(wrong, "run", ...flags, "--step", "2", "--arguments", "5")).toMatchObject({
    status: 0,
    results: [{ text: "10" }],
  });
});

test("a given input may be the very one that would be generated first", async () => {
  const payload = readFileSync("wasm-bindings/test/fixtures/check/minus-zero-lost.mlir", "utf8");
  const plain = await checked({ payload });
  const given = await checked({ payload }, { inputs: [{ function: "main", arguments: [] }] });
  expect(plain.verdict).toBe("differs");
  expect(given.functions).toEqual(plain.functions);
});
