// What Check takes for evidence, which inputs it tries, and what it takes for rounding.
import { describe, expect, test } from "vitest";
import { checked } from "./any-step.ts";
import { outcomeOf } from "./evaluator.ts";

const unary = (type, body) => `func.func @f(%x: ${type}) -> ${type} {
  ${body.replaceAll("T", type)}
  return %r : ${type}
}`;
const identity = (type) => unary(type, "").replace("%r", "%x");
/** Gives 1 and not its argument where a condition holds. */
const guarded = (type, condition) =>
  unary(
    type,
    `${condition}
    %r = scf.if %c -> T {
      %one = arith.constant ${type[0] === "f" ? "1.0" : "1"} : T
      scf.yield %one : T
    } else { scf.yield %x : T }`,
  );

describe("same needs evidence", () => {
  const hashed = `%k = arith.constant 2654435761 : i64
    %s = arith.constant 29 : i64
    %a = arith.muli %x, %k : i64
    %b = arith.shrui %a, %s : i64
    %d = arith.xori %a, %b : i64
    %e = arith.muli %d, %d : i64
    %w = arith.constant 1234567890123456785 : i64
    %c = arith.cmpi eq, %e, %w : i64`;

  test("changed code that no input reaches is not checked", async () => {
    const { verdict, reason, coverage } = await checked([identity("i64"), guarded("i64", hashed)]);
    expect([verdict, reason.kind, reason.op]).toEqual(["unknown", "evidence", "scf.if"]);
    expect(coverage.opsRun).toBe(coverage.changedOps - 2);
  });

  test("nor is a select that always goes one way", async () => {
    const chooses = unary("i64", `${hashed}\n%r = arith.select %c, %k, %x : i64`);
    expect((await checked([identity("i64"), chooses])).reason.op).toBe("arith.select");
  });

  test("code that no input could reach does not count", async () => {
    const never = guarded("i32", "%c = arith.constant false");
    expect((await checked([never, identity("i32")])).text).toMatch(/^Same/);
  });

  test("buffers that are only read do not make up for one left undefined", async () => {
    const copy = (op) => `func.func @f(%a: memref<f32>, %b: memref<f32>) {
      %m = memref.alloca() : memref<f32>
      %u = memref.load %m[] : memref<f32>
      %x = memref.load %a[] : memref<f32>
      %y = ${op} %u, %x : f32
      memref.store %y, %b[] : memref<f32>
      return
    }`;
    expect((await checked([copy("arith.addf"), copy("arith.subf")])).text).toMatch(
      /^Not checked.*%arg1/,
    );
  });

  test("a kernel that nothing launches is not checked", async () => {
    const kernel = (number) => `${identity("i32")} gpu.module @kernels {
      gpu.func @k(%m: memref<i32>) kernel {
        %n = arith.constant ${number} : i32
        memref.store %n, %m[] : memref<i32>
        gpu.return
      }
    }`;
    expect(await checked([kernel(1), kernel(2)])).toMatchObject({
      verdict: "unknown",
      function: "kernels",
    });
  });

  test("a barrier that is deleted outside any launch is not checked", async () => {
    const waits = identity("i32").replace("return", "gpu.barrier\nreturn");
    expect((await checked([waits, identity("i32")])).reason.op).toBe("gpu.barrier");
    expect((await checked([identity("i32"), waits])).verdict).toBe("same");
  });

  test("a loop that runs away with its calls differs", async () => {
    const calls = (count) => `func.func private @g() func.func @f() {
      affine.for %i = 0 to ${count} { func.call @g() : () -> () }
      return
    }`;
    expect((await checked([calls(3), calls(1e9)])).difference).toMatchObject({
      what: "the count of external calls",
      expected: "3",
    });
  });

  const opaque = unary("i32", '%r = "my.twice"(%x) : (i32) -> i32');
  const twice = (op) => unary("i32", `%r = ${op} %x, %x : i32`);

  test("an input that cannot be run is checked from the first version that can", async () => {
    const wrong = await checked([
      opaque,
      opaque.replace("my.", "your."),
      twice("arith.addi"),
      twice("arith.muli"),
    ]);
    expect([wrong.verdict, wrong.step - wrong.from]).toEqual(["differs", 1]);
    const right = await checked([opaque, twice("arith.ori"), twice("arith.andi")]);
    expect(right.text).toMatch(/^Not checked.*my.twice.*began after step \d+.*no difference/);
  });

  test("unknown ops are taken for calls on request", async () => {
    const same = opaque.replace("return", "%unused = arith.addi %x, %x : i32\nreturn");
    expect((await checked([opaque, same])).verdict).toBe("unknown");
    expect((await checked([opaque, same], { opaque: true })).verdict).toBe("same");
    expect((await checked([opaque, identity("i32")], { opaque: true })).verdict).toBe("differs");
  });

  test("effort buys more inputs, also for static shapes", async () => {
    const versions = [
      identity("tensor<4xf32>"),
      unary("tensor<4xf32>", "%n = arith.negf %x : T\n%r = arith.negf %n : T"),
    ];
    const [some, more] = [await checked(versions), await checked(versions, { effort: 3 })];
    expect([some.verdict, more.verdict]).toEqual(["same", "same"]);
    expect(more.inputs).toBeGreaterThan(2 * some.inputs);
  });
});

describe("inputs find a fault", () => {
  test.each([
    [
      "at a constant",
      "i32",
      "%k = arith.constant 48611 : T\n%c = arith.cmpi eq, %x, %k : T",
      "48611",
    ],
    [
      "behind integer arithmetic",
      "i32",
      `%k = arith.constant 37 : T
      %w = arith.constant 45695 : T
      %y = arith.muli %x, %k : T
      %c = arith.cmpi eq, %y, %w : T`,
      "1235",
    ],
    [
      "behind float arithmetic",
      "f32",
      `%k = arith.constant 1000.0 : T
      %w = arith.constant 777.0 : T
      %y = arith.subf %x, %k : T
      %c = arith.cmpf oeq, %y, %w : T`,
      "1777",
    ],
  ])("%s", async (_, type, condition, argument) => {
    const { difference } = await checked([identity(type), guarded(type, condition)]);
    expect(difference.arguments[0].text).toBe(argument);
  });

  test.each(["f8E4M3FN", "f16", "bf16", "f32", "f64"])("on fractions of %s", async (type) => {
    const floor = unary(type, "%r = math.floor %x : T");
    expect((await checked([identity(type), floor])).verdict).toBe("differs");
  });

  test("on data that is all negative", async () => {
    const greatest = (start) => `func.func @f(%v: vector<256xf32>) -> f32 {
      %start = arith.constant ${start} : f32
      %r = vector.reduction <maximumf>, %v, %start : vector<256xf32> into f32
      return %r : f32
    }`;
    expect((await checked([greatest("0xFF800000"), greatest("0.0")])).difference.actual).toBe("0");
  });

  test("on large magnitudes", async () => {
    const safe = unary("f32", "%r = math.tanh %x : T");
    const naive = unary(
      "f32",
      "%s = math.sinh %x : T\n%c = math.cosh %x : T\n%r = arith.divf %s, %c : T",
    );
    expect((await checked([safe, naive])).difference.actual).toBe("nan");
  });

  test("past a tile of any size", async () => {
    const fill = (bound) => `func.func @f(%m: memref<?xi8>, %v: i8) {
      %c0 = arith.constant 0 : index
      %n = memref.dim %m, %c0 : memref<?xi8>
      %size = affine.min affine_map<()[n] -> (n ${bound})>()[%n]
      %part = memref.subview %m[0][%size][1] : memref<?xi8> to memref<?xi8, strided<[1]>>
      linalg.fill ins(%v : i8) outs(%part : memref<?xi8, strided<[1]>>)
      return
    }`;
    const { difference } = await checked([fill(""), fill(", 3000000")]);
    expect(difference.what).toMatch(/^%arg0\[300000\d\]/);
  });
});

describe("rounding is told from wrong", () => {
  const sum = (type, order) =>
    `func.func @f(%v: vector<64x${type}>) -> ${type} {
      %w = vector.shuffle %v, %v [${order(Array.from({ length: 64 }, (_, nth) => nth))}] : vector<64x${type}>, vector<64x${type}>
      %r = vector.reduction <add>, %w : vector<64x${type}> into ${type}
      return %r : ${type}
    }`;

  test.each(["f16", "bf16", "f32", "f64"])("in a sum of %s", async (type) => {
    const forward = sum(type, (all) => all);
    const backward = await checked([forward, sum(type, (all) => all.toReversed())]);
    expect(backward.text).toMatch(/^Same.*within rounding/);
    expect((await checked([forward, sum(type, (all) => all.with(63, 0))])).verdict).toBe("differs");
  });

  const scaled = (op, by) => unary("f32", `%k = arith.constant ${by} : T\n%r = ${op} %x, %k : T`);

  test("a rounded reciprocal is rounding, and a nearby number is not", async () => {
    const third = scaled("arith.divf", "3.0");
    const rounded = await checked([third, scaled("arith.mulf", "0.33333334")]);
    expect(rounded.rounding.size).toBeLessThan(2e-7);
    expect((await checked([third, scaled("arith.mulf", "0.33334")])).verdict).toBe("differs");
  });

  test("a fused product is rounding", async () => {
    const of = (body) =>
      `func.func @f(%a: f32, %b: f32, %c: f32) -> f32 { ${body} return %r : f32 }`;
    const apart = of("%p = arith.mulf %a, %b : f32\n%r = arith.addf %p, %c : f32\n");
    const { text } = await checked([apart, of("%r = math.fma %a, %b, %c : f32\n")]);
    expect(text).toMatch(/^Same.*within rounding/);
  });

  test("a small output is not excused by a large one", async () => {
    const pair = (small) => `func.func @f(%x: f32) -> vector<2xf32> {
      %k = arith.constant dense<[1.0e6, ${small}]> : vector<2xf32>
      %v = vector.broadcast %x : f32 to vector<2xf32>
      %r = arith.mulf %v, %k : vector<2xf32>
      return %r : vector<2xf32>
    }`;
    expect((await checked([pair("1.0e-6"), pair("2.0e-6")])).difference.what).toBe("result 0[1]");
  });

  test.each([
    ["arith.addf %x, %zero", "nsz", "0"],
    ["arith.subf %x, %x", "nnan", "nan"],
  ])("folding %s needs %s", async (op, flag, lost) => {
    const flagged = (flags) =>
      unary("f32", `%zero = arith.constant 0.0 : T\n%r = ${op} ${flags} : T`);
    const after = flag === "nsz" ? identity("f32") : unary("f32", "%r = arith.constant 0.0 : T");
    expect((await checked([flagged(""), after])).difference.expected).toBe(lost);
    expect((await checked([flagged(`fastmath<${flag}>`), after])).text).toMatch(/^Same/);
  });
});

test("a huge exponent keeps its parity", async () => {
  const power = `func.func @f(%x: f64, %n: i64) -> f64 {
    %r = math.fpowi %x, %n : f64, i64
    return %r : f64
  }`;
  expect(await outcomeOf(power, "-1", "9007199254740993")).toBe("-1");
  expect(await outcomeOf(power, "-2", "-9223372036854775807")).toBe("-0");
});

test.each([
  ["random(7)", "tensor<6xf32>", "[-1, -4.5, 4, 1, -0.5, -2.5]"],
  ["extreme(3)", "tensor<4xi8>", "[-128, 0, 0, -128]"],
  ["among([2, 2], 1)", "tensor<2xi8>", "[2, 2]"],
  ["among(3, [nan], 1)", "tensor<?xf16>", "[nan, nan, nan]"],
])("%s fills a %s as links expect", async (text, type, value) => {
  expect(await outcomeOf(identity(type), text)).toBe(value);
});
