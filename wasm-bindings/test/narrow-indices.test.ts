import { expect, test } from "vitest";
import { checkOf, outcomeOf } from "./evaluator.ts";

const within = (entries, text) =>
  `module attributes {dlti.dl_spec = #dlti.dl_spec<${entries}>} {\n${text}\n}`;
const narrow = (text) => within("index = 32 : i64", text);
const binary = (op, type) => `func.func @f(%a: ${type}, %b: ${type}) -> ${type} {
  %r = arith.${op} %a, %b : ${type}
  return %r : ${type}
}`;

test.each(["addi", "muli", "divui", "divsi", "remui", "shli", "shrui", "shrsi", "maxui"])(
  "%s of 32-bit indices is that of i32",
  async (op) => {
    for (const args of ["2147483647 2", "-7 3", "-2147483648 -1", "1 32", "65536 65536"]) {
      const expected = await outcomeOf(binary(op, "i32"), ...args.split(" "));
      expect(await outcomeOf(narrow(binary(op, "index")), ...args.split(" ")), args).toBe(expected);
    }
  },
);

test("casts, sizeof and affine maps know the width", async () => {
  const text = narrow(`func.func @f(%x: i64) -> (i64, i64, index, index) {
    %i = arith.index_cast %x : i64 to index
    %signed = arith.index_cast %i : index to i64
    %unsigned = arith.index_castui %i : index to i64
    %bits = index.sizeof
    %far = affine.apply affine_map<()[s0] -> (s0 * 2147483647)>()[%i]
    return %signed, %unsigned, %bits, %far : i64, i64, index, index
  }`);
  expect(await outcomeOf(text, "0x1fffffffe")).toBe("-2; 4294967294; 32; undefined");
});

test("an induction variable overflows at 32 bits, and may be negative", async () => {
  const text = narrow(`func.func @f(%from: index, %to: index, %by: index) -> index {
    %last = scf.for %i = %from to %to step %by iter_args(%seen = %from) -> index {
      scf.yield %i : index
    }
    return %last : index
  }`);
  expect(await outcomeOf(text, "-9", "-2", "4")).toBe("-5");
  expect(await outcomeOf(text, "2147483646", "2147483647", "4")).toBe("invalid-operand at scf.for");
});

test("Linalg ops on tensors of indices wrap too", async () => {
  const type = "tensor<80xindex>";
  const text = narrow(`func.func @f(%a: ${type}) -> index {
    %square = linalg.map { arith.muli } ins(%a, %a : ${type}, ${type}) outs(%a : ${type})
    %c79 = arith.constant 79 : index
    %r = tensor.extract %square[%c79] : ${type}
    return %r : index
  }`);
  expect(await outcomeOf(text, "65535")).toBe("-131071");
});

test("an index of 16 bits is refused", async () => {
  const text = within("index = 16 : i64", binary("addi", "index"));
  expect(await outcomeOf(text, "1", "2")).toContain("an index of 16 bits is not supported");
});

test("a pointer takes the bytes that its address space has", async () => {
  const text = within(
    "!llvm.ptr<3> = dense<32> : vector<3xi64>",
    `llvm.func @f(%x: i32) -> i32 {
      %one = llvm.mlir.constant(1 : i32) : i32
      %cell = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
      %slot = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
      llvm.store %x, %cell : i32, !llvm.ptr
      %near = llvm.addrspacecast %cell : !llvm.ptr to !llvm.ptr<3>
      llvm.store %near, %slot : !llvm.ptr<3>, !llvm.ptr
      %back = llvm.load %slot : !llvm.ptr -> !llvm.ptr<3>
      %y = llvm.load %back : !llvm.ptr<3> -> i32
      %null = llvm.mlir.zero : !llvm.ptr
      %past = llvm.getelementptr %null[1] : (!llvm.ptr) -> !llvm.ptr, !llvm.ptr<3>
      %size = llvm.ptrtoint %past : !llvm.ptr to i64
      %s = llvm.trunc %size : i64 to i32
      %r = llvm.add %y, %s : i32
      llvm.return %r : i32
    }`,
  );
  expect(await outcomeOf(text, "100")).toBe("104");
});

/** It has an aligned allocation, indices in memory, a strided copy and an unranked memref. */
const program = `func.func @f(%m: memref<?xindex>, %k: index, %out: memref<2xindex>) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %any = memref.cast %m : memref<?xindex> to memref<*xindex>
  %n = memref.dim %any, %c0 : memref<*xindex>
  %copy = memref.alloc(%n) {alignment = 64} : memref<?xindex>
  %pair = memref.alloca() : memref<4xindex>
  %odd = memref.reinterpret_cast %pair to offset: [0], sizes: [2], strides: [2]
    : memref<4xindex> to memref<2xindex, strided<[2]>>
  memref.copy %m, %copy : memref<?xindex> to memref<?xindex>
  %sum = scf.for %i = %c0 to %n step %c1 iter_args(%s = %k) -> index {
    %x = memref.load %copy[%i] : memref<?xindex>
    %square = arith.muli %s, %s : index
    %t = arith.subi %x, %square : index
    scf.yield %t : index
  }
  memref.store %sum, %odd[%c0] : memref<2xindex, strided<[2]>>
  memref.store %n, %odd[%c1] : memref<2xindex, strided<[2]>>
  memref.copy %odd, %out : memref<2xindex, strided<[2]>> to memref<2xindex>
  memref.dealloc %copy : memref<?xindex>
  return %sum : index
}`;
const passes = ["finalize-memref", "convert-arith", "convert-cf", "convert-func"];
const lowering = (order, option) =>
  `--convert-scf-to-cf ${order.map((pass) => `--${pass}-to-llvm${option}`).join(" ")} --reconcile-unrealized-casts`;

test.each([
  [program, lowering(passes, "=index-bitwidth=32")],
  [program, lowering(passes.toReversed(), "=index-bitwidth=32")],
  [narrow(program), lowering(passes, "")],
])("each stage of lowering %# to 32 bits is run, and is the same", async (text, flags) => {
  const { verdict, functions } = await checkOf(text, flags);
  expect(verdict, JSON.stringify(functions)).toBe("same");
  expect(functions[0].steps.length).toBeGreaterThanOrEqual(5);
  for (const step of functions[0].steps) expect(step.inputs).toBeGreaterThan(0);
});
