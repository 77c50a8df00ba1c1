// What the documents of single ops say of their edges.
import { describe, expect, test } from "vitest";
import { checkOf, outcomeOf } from "./evaluator.ts";

describe("a basis", () => {
  const delinearize = `func.func @f(%x: index, %a: index, %b: index, %c: index) -> (index, index, index) {
    %d:3 = affine.delinearize_index %x into (%a, %b, %c) : index, index, index
    return %d#0, %d#1, %d#2 : index, index, index
  }`;
  test.each([
    ["7 2 2 2", "1; 1; 1"],
    ["21 2 2 2", "5; 0; 1"],
    ["-1 2 2 2", "-1; 1; 1"],
    ["1 0 2 2", "invalid-operand at affine.delinearize_index"],
    ["1 2 4294967296 4294967296", "undefined; undefined; undefined"],
  ])("delinearizes %s to %s", async (args, expected) => {
    expect(await outcomeOf(delinearize, ...args.split(" "))).toBe(expected);
  });

  test("disjoint is a hint, and changes no result", async () => {
    const text = `func.func @f(%i: index, %j: index) -> index {
      %r = affine.linearize_index disjoint [%i, %j] by (2, 4) : index
      return %r : index
    }`;
    expect(await outcomeOf(text, "3", "5")).toBe("17");
  });
});

describe("a buffer that becomes a tensor", () => {
  const filled = (flags, rest = "") => `func.func @f(%m: memref<2xf32>, %x: f32) -> tensor<2xf32> {
    %t = bufferization.to_tensor %m ${flags} : memref<2xf32> to tensor<2xf32>
    %r = linalg.fill ins(%x : f32) outs(%t : tensor<2xf32>) -> tensor<2xf32>
    ${rest}
    return %r : tensor<2xf32>
  }`;
  const materialize = `bufferization.materialize_in_destination %r in writable %m
    : (tensor<2xf32>, memref<2xf32>) -> ()`;

  test.each([
    [filled("restrict"), "[3.5, 3.5]"],
    [filled("restrict writable"), "[3.5, 3.5]; [undefined, undefined]"],
    [filled("restrict writable", materialize), "[3.5, 3.5]; [3.5, 3.5]"],
  ])("%s leaves %s", async (text, expected) => {
    expect(await outcomeOf(text, "[1, 2]", "3.5")).toBe(expected);
    expect((await checkOf(text, "--one-shot-bufferize")).verdict).toBe("same");
  });

  test("keeps its contents if the tensor is only read", async () => {
    const text = `func.func @f(%m: memref<i32>) -> (i32, i32) {
      %t = bufferization.to_tensor %m restrict writable : memref<i32> to tensor<i32>
      %a = tensor.extract %t[] : tensor<i32>
      %b = memref.load %m[] : memref<i32>
      return %a, %b : i32, i32
    }`;
    expect(await outcomeOf(text, "4")).toBe("4; 4");
  });
});

describe("a tensor that becomes a buffer", () => {
  const stored = (flag) => `func.func @f(%t: tensor<i32>, %x: i32) -> (tensor<i32>, i32) {
    %m = bufferization.to_buffer %t ${flag} : tensor<i32> to memref<i32>
    memref.store %x, %m[] : memref<i32>
    %r = bufferization.to_tensor %m restrict : memref<i32> to tensor<i32>
    %old = tensor.extract %t[] : tensor<i32>
    return %r, %old : tensor<i32>, i32
  }`;

  test("may be written, and the tensor stays as it was", async () => {
    expect(await outcomeOf(stored(""), "1", "2")).toBe("2; 1");
    const flags = "--one-shot-bufferize=bufferize-function-boundaries";
    expect((await checkOf(stored(""), flags)).verdict).toBe("same");
  });

  test("may not be written if it is read_only", async () => {
    expect(await outcomeOf(stored("read_only"), "1", "2")).toBe(
      "write-to-constant at memref.store",
    );
  });
});

test.each([
  ["memcpy", "0", "[1, 2, 3]"],
  ["memcpy", "1", "invalid-operand at llvm.intr.memcpy"],
  ["memmove", "1", "[1, 1, 2]"],
])("%s of two words by %s gives %s", async (name, by, expected) => {
  const text = `llvm.func @f(%v: vector<3xi32>, %by: i64) -> vector<3xi32> {
    %size = llvm.mlir.constant(8 : i64) : i64
    %p = llvm.alloca %size x i32 : (i64) -> !llvm.ptr
    llvm.store %v, %p : vector<3xi32>, !llvm.ptr
    %q = llvm.getelementptr %p[%by] : (!llvm.ptr, i64) -> !llvm.ptr, i32
    "llvm.intr.${name}"(%q, %p, %size) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
    %r = llvm.load %p : !llvm.ptr -> vector<3xi32>
    llvm.return %r : vector<3xi32>
  }`;
  expect(await outcomeOf(text, "[1, 2, 3]", by)).toBe(expected);
});

test("a realloc ends the old buffer, even if the new one is smaller", async () => {
  const text = `func.func @f(%m: memref<2xi32>, %i: index) -> i32 {
    %n = memref.realloc %m : memref<2xi32> to memref<1xi32>
    %r = memref.load %m[%i] : memref<2xi32>
    return %r : i32
  }`;
  expect(await outcomeOf(text, "[1, 2]", "0")).toBe("use-after-free at memref.load");
});

test.each([
  ["0", "true", "1"],
  ["1", "false", "0"],
  ["1", "true", "undefined-value at memref.load"],
])("a buffer assumed aligned, at %s and read if %s, gives %s", async (at, reads, expected) => {
  const view = "memref<i32, strided<[], offset: ?>>";
  const text = `func.func @f(%m: memref<2xi32>, %at: index, %reads: i1) -> i32 {
    %s = memref.subview %m[%at][1][1] : memref<2xi32> to ${view}
    %a = memref.assume_alignment %s, 16 : ${view}
    %zero = arith.constant 0 : i32
    %r = scf.if %reads -> i32 {
      %x = memref.load %a[] : ${view}
      scf.yield %x : i32
    } else {
      scf.yield %zero : i32
    }
    return %r : i32
  }`;
  expect(await outcomeOf(text, "[1, 2]", at, reads)).toBe(expected);
});

test("a poison condition selects a poison tensor", async () => {
  const text = `func.func @f(%c: i1, %a: tensor<2xi32>) -> tensor<2xi32> {
    %r = arith.select %c, %a, %a : tensor<2xi32>
    return %r : tensor<2xi32>
  }`;
  expect(await outcomeOf(text, "undefined", "[1, 2]")).toBe("[undefined, undefined]");
});

test.each([
  ["tensor.empty()", "[0]"],
  ["ub.poison", "[undefined]"],
])("%s & 0 is %s", async (op, expected) => {
  const text = `func.func @f() -> tensor<1xi32> {
    %a = ${op} : tensor<1xi32>
    %zero = arith.constant dense<0> : tensor<1xi32>
    %r = arith.andi %a, %zero : tensor<1xi32>
    return %r : tensor<1xi32>
  }`;
  expect(await outcomeOf(text)).toBe(expected);
});

test("an affine map may not divide by poison", async () => {
  const text = `func.func @f(%x: index, %y: index) -> index {
    %c1 = arith.constant 1 : index
    %d = arith.ori %y, %c1 : index
    %r = affine.apply affine_map<()[s0, s1] -> (s0 mod s1)>()[%x, %d]
    return %r : index
  }`;
  expect(await outcomeOf(text, "5", "undefined")).toBe("undefined-value at affine.apply");
});

test("an unpack may leave out whole tiles", async () => {
  const text = `func.func @f(%a: tensor<?x2xi32>, %b: tensor<?xi32>) -> tensor<?xi32> {
    %r = linalg.unpack %a inner_dims_pos = [0] inner_tiles = [2] into %b
      : tensor<?x2xi32> -> tensor<?xi32>
    return %r : tensor<?xi32>
  }`;
  expect(await outcomeOf(text, "[[1, 2], [3, 4]]", "[0]")).toBe("[1]");
  expect(await outcomeOf(text, "[[1, 2]]", "[0, 0, 0]")).toBe("shape-mismatch at linalg.unpack");
});

test("an expanding load of several rows, whose order is not documented, is refused", async () => {
  const text = `func.func @f(%m: memref<4xi32>, %i: index, %on: vector<2x2xi1>, %v: vector<2x2xi32>) {
    %r = vector.expandload %m[%i], %on, %v
      : memref<4xi32>, vector<2x2xi1>, vector<2x2xi32> into vector<2x2xi32>
    return
  }`;
  expect(await outcomeOf(text, "1", "0", "true", "0")).toContain("several rows is not supported");
});

test.each([
  ["vector.reduction <add>, %v fastmath<nnan> : vector<2xf32> into f32", "undefined"],
  ["vector.reduction <add>, %v : vector<2xf32> into f32", "nan"],
  [
    "llvm.intr.vector.reduce.fmax(%v) {fastmathFlags = #llvm.fastmath<ninf>} : (vector<2xf32>) -> f32",
    "undefined",
  ],
])("%s of two infinities is %s", async (op, expected) => {
  const text = `func.func @f(%v: vector<2xf32>) -> f32 { %r = ${op} return %r : f32 }`;
  expect(await outcomeOf(text, "[inf, -inf]")).toBe(expected);
});
