import { describe, expect, test } from "vitest";
import { checkOf, outcomeOf } from "./evaluator.ts";
import { onLoops } from "./inputs.ts";

const CONSTANTS = `%u = llvm.mlir.undef : i32
  %p = llvm.mlir.poison : i32
  %zero = llvm.mlir.constant(0 : i32) : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  %ones = llvm.mlir.constant(-1 : i32) : i32
  %c16 = llvm.mlir.constant(16 : i32) : i32
  %slot = llvm.alloca %one x i64 : (i32) -> !llvm.ptr`;
const giving = (body) => `llvm.func @f(%x: i32) -> i32 {
  ${CONSTANTS}
  ${body}
  llvm.return %r : i32
}`;
const branchOn = (value) => `%c = llvm.icmp "eq" ${value}, %x : i32
  llvm.cond_br %c, ^end(%one : i32), ^end(%c16 : i32)
^end(%r: i32):`;

test.each([
  ["%r = llvm.and %u, %zero : i32", "0"],
  ["%r = llvm.or %u, %ones : i32", "-1"],
  ["%r = llvm.mul %u, %zero : i32", "0"],
  ["%r = llvm.and %u, %one : i32", "undefined"],
  ["%r = llvm.xor %u, %u : i32", "undefined"],
  ["%r = llvm.and %p, %zero : i32", "undefined"],
  ["%s = llvm.shl %x, %u : i32 %r = llvm.and %s, %zero : i32", "undefined"],
  ["%r = llvm.udiv %x, %u : i32", "undefined-value at llvm.udiv"],
  ["%d = llvm.or %p, %one : i32 %r = llvm.udiv %x, %d : i32", "undefined-value at llvm.udiv"],
  ["%d = llvm.or %u, %one : i32 %r = llvm.udiv %x, %d : i32", "undefined"],
  ["%c = llvm.mlir.undef : i1 %r = llvm.select %c, %x, %x : i1, i32", "7"],
  ["%c = llvm.mlir.poison : i1 %r = llvm.select %c, %x, %x : i1, i32", "undefined"],
  ["%v = llvm.load %slot : !llvm.ptr -> i32 %r = llvm.and %v, %zero : i32", "0"],
  [
    `llvm.store %p, %slot : i32, !llvm.ptr
     %v = llvm.load %slot : !llvm.ptr -> i32 %r = llvm.and %v, %zero : i32`,
    "undefined",
  ],
  [
    `llvm.store %x, %slot : i32, !llvm.ptr
     %v = llvm.load %slot : !llvm.ptr -> vector<1xi64>
     %w = llvm.bitcast %v : vector<1xi64> to f64
     %b = llvm.bitcast %w : f64 to vector<2xi32>
     %r = llvm.extractelement %b[%zero : i32] : vector<2xi32>`,
    "7",
  ],
  [
    `llvm.store %x, %slot : i32, !llvm.ptr
     llvm.intr.lifetime.start %slot : !llvm.ptr
     %r = llvm.load %slot : !llvm.ptr -> i32`,
    "undefined",
  ],
  [
    `%w = llvm.zext %u : i32 to i128
     %by = llvm.mlir.constant(32 : i128) : i128
     %h = llvm.lshr %w, %by : i128
     %r = llvm.trunc %h : i128 to i32`,
    "0",
  ],
  [branchOn("%u"), "undefined-value at llvm.cond_br"],
])("%s gives %s", async (body, expected) => {
  expect(await outcomeOf(giving(body), "7")).toBe(expected);
});

test("a bit that is called defined is the same whatever the undef bits are", async () => {
  const signed = (x) => (x << 28) >> 28;
  const operations = {
    and: (a, b) => a & b,
    or: (a, b) => a | b,
    xor: (a, b) => a ^ b,
    add: (a, b) => a + b,
    sub: (a, b) => a - b,
    mul: (a, b) => a * b,
    shl: (a, b) => (b < 4 ? a << b : NaN),
    lshr: (a, b) => (b < 4 ? a >> b : NaN),
    ashr: (a, b) => (b < 4 ? signed(a) >> b : NaN),
  };
  // Each operand is `undef & mask ^ value`, and goes through memory.
  const operand = (name) => `
    %${name}1 = llvm.and %u, %${name}mask : vector<64xi4>
    %${name}2 = llvm.xor %${name}1, %${name}value : vector<64xi4>
    llvm.store %${name}2, %slot : vector<64xi4>, !llvm.ptr
    %${name} = llvm.load %slot : !llvm.ptr -> vector<64xi4>`;
  let state = 1;
  const next = () => {
    state = (state * 48271) % 0x7fffffff;
    return (state >> 8) & 15;
  };
  const choices = (mask, value) => Array.from({ length: 16 }, (_, u) => (u & mask) ^ value);
  for (const [name, apply] of Object.entries(operations)) {
    const limit = name.includes("sh") ? 3 : 15;
    const lanes = Array.from({ length: 64 }, () => [
      next() & next(),
      next(),
      next() & next() & limit,
      next() & limit,
      1 << (next() & 3),
    ]);
    const parameters = ["amask", "avalue", "bmask", "bvalue", "bit"];
    const text = `llvm.func @f(${parameters.map((p) => `%${p}: vector<64xi4>`)}) -> vector<64xi4> {
      %one = llvm.mlir.constant(1 : i32) : i32
      %slot = llvm.alloca %one x vector<64xi4> : (i32) -> !llvm.ptr
      %u = llvm.mlir.undef : vector<64xi4> ${operand("a")} ${operand("b")}
      %c = llvm.${name} %a, %b : vector<64xi4>
      %r = llvm.and %c, %bit : vector<64xi4>
      llvm.return %r : vector<64xi4>
    }`;
    const columns = parameters.map((_, at) => `[${lanes.map((lane) => lane[at])}]`);
    const found = (await outcomeOf(text, ...columns)).slice(1, -1).split(", ");
    const possible = lanes.map(([amask, a, bmask, b, bit]) => [
      ...new Set(
        choices(amask, a).flatMap((x) => choices(bmask, b).map((y) => signed(apply(x, y) & bit))),
      ),
    ]);
    const exact = possible.map((values) => (values.length === 1 ? `${values[0]}` : "undefined"));
    // Only of a product may less be known than could be.
    const lenient = exact.map((value, at) => (found[at] === "undefined" ? "undefined" : value));
    expect(found, name).toEqual(name === "mul" ? lenient : exact);
    expect(found.filter((value) => value !== "undefined").length).toBeGreaterThan(16);
  }
});

test("a vector keeps the known bytes of the words that it reads", async () => {
  const text = `func.func @f(%x: i8) -> vector<1xi8> {
    %c0 = arith.constant 0 : index
    %bytes = memref.alloc() : memref<4xi8>
    memref.store %x, %bytes[%c0] : memref<4xi8>
    %words = memref.view %bytes[%c0][] : memref<4xi8> to memref<1xi32>
    %v = vector.load %words[%c0] : memref<1xi32>, vector<1xi32>
    %r = arith.trunci %v : vector<1xi32> to vector<1xi8>
    return %r : vector<1xi8>
  }`;
  expect(await outcomeOf(text, "9")).toBe("[9]");
});

test("mem2reg may put a narrow value into a wide undef", async () => {
  const text = giving(`llvm.store %x, %slot : i32, !llvm.ptr
    %r = llvm.load %slot : !llvm.ptr -> i32`);
  expect((await checkOf(text, "--mem2reg")).verdict).toBe("same");
});

describe("freeze", () => {
  const frozen = (rest) => giving(`%f = llvm.freeze %p : i32\n${rest}`);

  test.each([
    ["%r = llvm.sub %f, %f : i32", "0"],
    [branchOn("%f"), "16"],
    [
      `llvm.store %f, %slot : i32, !llvm.ptr
       %v = llvm.load %slot : !llvm.ptr -> i32 %r = llvm.xor %v, %f : i32`,
      "0",
    ],
    [
      `%i = llvm.and %f, %one : i32
       %at = llvm.getelementptr %slot[%i] : (!llvm.ptr, i32) -> !llvm.ptr, i32
       llvm.store %x, %at : i32, !llvm.ptr
       %r = llvm.load %at : !llvm.ptr -> i32`,
      "7",
    ],
    ["%r = llvm.freeze %x : i32", "7"],
  ])("%s gives %s", async (body, expected) => {
    expect(await outcomeOf(frozen(body), "7")).toBe(expected);
  });

  /** Checks a step that replaces each freeze of %a. */
  const replacing = (body, rewrite) =>
    checkOf(
      frozen(body),
      "",
      onLoops(`%f = transform.structured.match ops{["llvm.func"]} in %root : (ANY) -> ANY
        transform.apply_patterns to %f { transform.apply_patterns.pdl {
          pdl.pattern @p : benefit(1) {
            %a = operand
            %t = type
            %op = operation "llvm.freeze"(%a : !pdl.value) -> (%t : !pdl.type)
            rewrite %op { ${rewrite} }
          }
        } } : ANY`),
    );
  const drop = "replace %op with (%a : !pdl.value)";
  const choose = `%five = attribute = 5 : i32
    %new = operation "llvm.mlir.constant" {"value" = %five} -> (%t : !pdl.type)
    replace %op with %new`;
  const branch = `%c = llvm.icmp "eq" %f, %zero : i32
    llvm.cond_br %c, ^end(%x : i32), ^end(%c16 : i32)
  ^end(%r: i32):`;
  const sum = "%r = llvm.add %f, %x : i32";

  test.each([branch, sum])("a step may choose another value for %s", async (body) => {
    expect((await replacing(body, choose)).verdict).not.toBe("differs");
  });

  test.each([branch, sum])("a step may not drop the freeze of %s", async (body) => {
    expect((await replacing(body, drop)).verdict).toBe("differs");
  });

  test("a frozen value that comes to nothing leaves the run fully compared", async () => {
    const masked = "%z = llvm.and %f, %zero : i32 %r = llvm.add %z, %x : i32";
    expect((await replacing(masked, choose)).verdict).toBe("same");
  });
});
