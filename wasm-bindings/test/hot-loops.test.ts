// A loop that is run by a plan must end as it would have without one. A call in its body keeps it
// from being traced. scripts/agreement compares the values of random loops with mlir-runner's.
import { describe, expect, test } from "vitest";
import { evaluate } from "#client/evaluate.ts";
import { checkOf, engine, outcomeOf } from "./evaluator.ts";

const COUNT = 20000;
const M = `memref<${COUNT}xf32>`;
const CONSTANTS = `%c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant ${COUNT} : index
  %late = arith.constant ${COUNT - 777} : index
  %zero = arith.constant 0.0 : f32`;

/** The sum of the values `%x`. `CALL` is where the call goes. */
const summing = (before: string, body: string): string => `func.func private @nothing() { return }
func.func @main(%a: ${M}) -> f32 {
  ${CONSTANTS}
  ${before}
  %sum = scf.for %i = %c0 to %n step %c1 iter_args(%s = %zero) -> f32 {
    CALL
    ${body}
    %next = arith.addf %s, %x : f32
    scf.yield %next : f32
  }
  return %sum : f32
}`;

const loadAt = (index: string): string => `%j = affine.apply affine_map<(i) -> (${index})>(%i)
  %x = memref.load %a[%j] : ${M}`;
const fromInteger = (text: string): string => `%k = arith.index_cast %i : index to i32
  ${text}
  %x = arith.sitofp %r : i32 to f32`;

describe("a late iteration", () => {
  test.each([
    ["leaves its buffer", "", loadAt("i + 5"), /^out-of-bounds at memref.load/],
    ["goes below its buffer", "", loadAt(`${COUNT - 9} - i`), /^out-of-bounds/],
    ["wraps around in its buffer", "", loadAt("(i + 5) mod 7001"), /^-?\d/],
    [
      "reads what is undefined",
      `%poison = ub.poison : f32
      memref.store %poison, %a[%late] : ${M}`,
      loadAt("i"),
      /^undefined/,
    ],
    [
      "reads what is undefined, and drops it",
      `%poison = ub.poison : f32
      memref.store %poison, %a[%late] : ${M}`,
      `%y = memref.load %a[%i] : ${M}
      %is = arith.cmpi eq, %i, %late : index
      %x = arith.select %is, %zero, %y : f32`,
      /^-?\d/,
    ],
    [
      "divides by zero",
      `%l = arith.index_cast %late : index to i32`,
      fromInteger(
        "%d = arith.subi %k, %l : i32\n%unused = arith.divsi %l, %d : i32\n%r = arith.addi %k, %k : i32",
      ),
      /^division-by-zero/,
    ],
    [
      "breaks nsw",
      "%big = arith.constant 110000 : i32",
      fromInteger("%r = arith.muli %k, %big overflow<nsw> : i32"),
      /^undefined/,
    ],
    [
      "wraps an integer",
      "%big = arith.constant 110000 : i32",
      fromInteger("%r = arith.muli %k, %big : i32"),
      /^-?\d/,
    ],
    [
      "breaks ninf",
      `%inf = arith.constant 0x7F800000 : f32
      memref.store %inf, %a[%late] : ${M}`,
      `%y = memref.load %a[%i] : ${M}
      %x = arith.mulf %y, %y fastmath<ninf> : f32`,
      /^undefined/,
    ],
    [
      "fails an assertion",
      "",
      `%ok = arith.cmpi ne, %i, %late : index
      cf.assert %ok, "late"
      ${loadAt("i")}`,
      /^failed-assertion/,
    ],
    [
      "reads what an earlier one wrote through another view",
      `%v = memref.subview %a[%c1] [${COUNT - 1}] [1] : ${M} to memref<${COUNT - 1}xf32, strided<[1], offset: ?>>`,
      `${loadAt(`i mod ${COUNT - 1}`)}
      %y = arith.subf %x, %s : f32
      %z = math.sin %y : f32
      memref.store %z, %v[%j] : memref<${COUNT - 1}xf32, strided<[1], offset: ?>>`,
      /^-?\d/,
    ],
  ])("that %s", async (_, before, body, expected) => {
    const text = summing(before, body);
    const slow = await outcomeOf(
      text.replace("CALL", "func.call @nothing() : () -> ()"),
      "random(1)",
    );
    expect(slow).toMatch(expected);
    expect(await outcomeOf(text.replace("CALL", ""), "random(1)")).toBe(slow);
  });
});

test("a traced loop takes a fraction of the steps", async () => {
  const text = summing("", loadAt("i"));
  const stopOf = async (call: string): Promise<string | undefined> =>
    (await evaluate(engine, text.replace("CALL", call), { arguments: ["1"], steps: 4 * COUNT }))
      .stop?.kind;
  expect(await stopOf("")).toBeUndefined();
  expect(await stopOf("func.call @nothing() : () -> ()")).toBe("budget");
});

// 1 + 2^-23 + (2^-24 - 2^-70) is just short of halfway, where a double would put it. The second is
// the same among subnormals.
test.each([
  ["0x33800001", "0x3F7FFFFE", "0x3F800001"],
  ["0x1A000001", "0x19FFFFFE", "0x00400001"],
])("a traced fma of %s, %s and %s rounds once", async (a, b, c) => {
  const fused = summing(
    `%c = arith.constant ${c} : f32
    %p = arith.constant ${a} : f32
    %q = arith.constant ${b} : f32
    linalg.fill ins(%p : f32) outs(%a : ${M})`,
    `%y = memref.load %a[%i] : ${M}
    %z = math.fma %y, %q, %c : f32
    %same = arith.cmpf oeq, %z, %c : f32
    %x = arith.uitofp %same : i1 to f32`,
  );
  expect(await outcomeOf(fused.replace("CALL", ""), "0")).toMatch(new RegExp(`^${COUNT}`));
});

test("a race is found inside a traced loop", async () => {
  const { race } = await evaluate(
    engine,
    `func.func @main(%a: memref<${2 * COUNT}xf32>) {
      ${CONSTANTS}
      scf.forall (%t) in (2) {
        scf.for %i = %c0 to %n step %c1 {
          %j = affine.apply affine_map<(i)[t] -> (t * ${2 * COUNT - 100} + i - i * t * 2)>(%i)[%t]
          memref.store %zero, %a[%j] : memref<${2 * COUNT}xf32>
        }
      }
      return
    }`,
    { arguments: ["1"] },
  );
  expect(race?.element).toMatch(/^element \[199\d\d\]/);
});

describe("weights larger than the memory", () => {
  const layer = (kind: string, result: string): string => `!w = ${kind}<30000x20000xf32>
  func.func @main(%w: !w) -> f32 {
    %i = arith.constant 29999 : index
    %j = arith.constant 19999 : index
    ${result}
    return %x : f32
  }`;
  test.each([
    ["tensor", "%x = tensor.extract %w[%i, %j] : !w"],
    ["memref", "%x = memref.load %w[%i, %j] : !w"],
  ])("are read from a %s in place", async (kind, read) => {
    expect(await outcomeOf(layer(kind, read), "2.5")).toBe("2.5");
  });

  test("go over the budget when they are written", async () => {
    const write = "%x = arith.constant 1.0 : f32\nmemref.store %x, %w[%i, %j] : !w";
    expect(await outcomeOf(layer("memref", write), "2.5")).toMatch(
      /bytes of memory at memref.store/,
    );
  });
});

test("tensors are freed when they die", async () => {
  const T = "tensor<8000000xf32>";
  const chain = Array.from(
    { length: 20 },
    (_, at) => `%e${at} = tensor.empty() : ${T}
    %t${at} = tensor.insert %x${at} into %e${at}[%c0] : ${T}
    %x${at + 1} = tensor.extract %t${at}[%c0] : ${T}`,
  );
  const text = `func.func @main(%x0: f32) -> f32 { ${CONSTANTS} ${chain.join("\n")} return %x20 : f32 }`;
  expect(await outcomeOf(text, "1.5")).toBe("1.5");
});

test("a large reduction that is split in two differs only by rounding", async () => {
  const payload = `func.func @main(%a: tensor<64x4096xf32>, %b: tensor<4096x64xf32>) -> tensor<64x64xf32> {
    %third = arith.constant dense<0.333> : tensor<64x64xf32>
    %r = linalg.matmul ins(%a, %b : tensor<64x4096xf32>, tensor<4096x64xf32>)
      outs(%third : tensor<64x64xf32>) -> tensor<64x64xf32>
    return %r : tensor<64x64xf32>
  }`;
  const schedule = `!op = !transform.any_op
  module attributes {transform.with_named_sequence} {
    transform.named_sequence @__transform_main(%root: !op) {
      %m = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
      %parts:4 = transform.structured.split_reduction %m {split_factor = 2} : (!op) -> (!op, !op, !op, !op)
      transform.yield
    }
  }`;
  const flags =
    "--transform-interpreter --one-shot-bufferize=bufferize-function-boundaries --convert-linalg-to-loops";
  const found = await checkOf(payload, flags, schedule);
  expect(found.verdict).not.toMatch(/differs|unknown/);
  expect(JSON.stringify(found.rounding)).toMatch(/\d/);
}, 120_000);
