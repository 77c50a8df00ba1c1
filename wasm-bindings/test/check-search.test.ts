// Faults that show only on inputs which Check has to look for.
import { describe, expect, test } from "vitest";
import { checked } from "./any-step.ts";

/** Checks a step that changes only what `make` is given. */
const changed = (make, was, now) => checked([make(was), make(now)]);

describe("a loop that never ends", () => {
  const blocks = (op) => `func.func @f(%n: index) -> index {
    %zero = arith.constant 0 : index
    %one = arith.constant 1 : index
    cf.br ^head(%zero, %zero : index, index)
  ^head(%i: index, %sum: index):
    %more = arith.cmpi slt, %i, %n : index
    cf.cond_br %more, ^body, ^end
  ^body:
    %next = arith.${op} %i, %one : index
    %added = arith.addi %sum, %n : index
    cf.br ^head(%next, %added : index, index)
  ^end:
    return %sum : index
  }`;
  const counting = (by) => `func.func @f() -> i8 {
    %zero = arith.constant 0 : i8
    %by = arith.constant ${by} : i8
    %end = arith.constant 9 : i8
    %r = scf.while (%i = %zero) : (i8) -> i8 {
      %more = arith.cmpi ne, %i, %end : i8
      scf.condition(%more) %i : i8
    } do {
    ^bb0(%i: i8):
      %next = arith.addi %i, %by : i8
      scf.yield %next : i8
    }
    return %r : i8
  }`;

  test("differs if its counter stands still, whatever else moves", async () => {
    const { text, difference } = await changed(blocks, "addi", "muli");
    expect(difference.fault.fault).toBe("endless-loop");
    expect(text).toMatch(/, a loop never ends/);
  });

  test("or goes round, but not if it gets there in the end", async () => {
    expect((await changed(counting, 1, 2)).difference.fault.op).toBe("scf.while");
    expect((await changed(counting, 1, 7)).verdict).toBe("same");
  });

  test("is not guessed of one that is only long", async () => {
    expect((await changed(blocks, "addi", "subi")).reason.kind).toBe("budget");
  });

  test("nor of one that counts in memory", async () => {
    const inMemory = `func.func @f() -> i8 {
      %zero = arith.constant 0 : i8
      %one = arith.constant 1 : i8
      %end = arith.constant 9 : i8
      %m = memref.alloca() : memref<i8>
      memref.store %zero, %m[] : memref<i8>
      cf.br ^head
    ^head:
      %i = memref.load %m[] : memref<i8>
      %next = arith.addi %i, %one : i8
      memref.store %next, %m[] : memref<i8>
      %more = arith.cmpi ne, %next, %end : i8
      cf.cond_br %more, ^head, ^end
    ^end:
      return %next : i8
    }`;
    expect((await checked([counting(1), inMemory])).verdict).toBe("same");
  });

  test("does not hide a difference on another input", async () => {
    const wrong = blocks("subi").replace("return %sum", "return %one");
    expect((await checked([blocks("addi"), wrong])).text).toMatch(/in @f\(0\), result 0 is 1/);
  });
});

describe("a new condition for old code", () => {
  // With the same locations, only the condition counts as changed.
  const switching = (number) => `func.func @f(%n: i64) -> i64 {
    %square = arith.muli %n, %n : i64 loc("square")
    %mixed = arith.xori %square, %n : i64 loc("mixed")
    cf.switch %mixed : i64, [default: ^other, ${number}: ^case] loc("switch")
  ^other:
    return %n : i64 loc("other")
  ^case:
    return %square : i64 loc("case")
  } loc("f")`;

  test("is not checked until each arm has run", async () => {
    expect((await changed(switching, 1234567890, 1234567892)).text).toMatch(/^Not checked/);
  });

  test("is met where it is a comparison of sizes", async () => {
    const compares = (predicate) => `func.func @f(%n: index) -> i1 {
      %seven = arith.constant 7 : index
      %limit = arith.constant 7007 : index
      %product = arith.muli %n, %seven : index
      %r = arith.cmpi ${predicate}, %product, %limit : index
      return %r : i1
    }`;
    expect((await changed(compares, "slt", "sle")).text).toMatch(/in @f\(1001\)/);
  });
});

describe("inputs find a fault", () => {
  test("on a negative integer that becomes an index", async () => {
    const casts = (op) => `func.func @f(%x: i32) -> index {
      %r = arith.${op} %x : i32 to index
      return %r : index
    }`;
    expect((await changed(casts, "index_cast", "index_castui")).text).toMatch(/in @f\(-\d+\)/);
  });

  test("on a negative index that is only a number", async () => {
    const divides = (op) => `func.func @f(%x: index) -> index {
      %four = arith.constant 4 : index
      %r = arith.${op} %x, %four : index
      return %r : index
    }`;
    expect((await changed(divides, "divsi", "floordivsi")).text).toMatch(/in @f\(-\d+\)/);
  });

  test("in a slice at a large offset", async () => {
    const fills = (number) => `func.func @f(%m: memref<?xi8>, %n: index) {
      %x = arith.constant ${number} : i8
      %s = memref.subview %m[300] [%n] [1] : memref<?xi8> to memref<?xi8, strided<[1], offset: 300>>
      linalg.fill ins(%x : i8) outs(%s : memref<?xi8, strided<[1], offset: 300>>)
      return
    }`;
    expect((await changed(fills, 1, 2)).difference.what).toBe("%arg0[300]");
  });

  test("at the edge of one dimension, where the other begins", async () => {
    const reads = (
      inside,
    ) => `func.func @f(%m: memref<23x8xi8>, %i: index, %j: index) -> vector<4x8xi8> {
      %pad = arith.constant 0 : i8
      %zero = arith.constant 0 : index
      %isFirst = arith.cmpi eq, %j, %zero : index
      %row = arith.select %isFirst, %i, %zero : index
      %r = vector.transfer_read %m[%row, %j], %pad {in_bounds = [${inside}, false]}
        : memref<23x8xi8>, vector<4x8xi8>
      return %r : vector<4x8xi8>
    }`;
    expect((await changed(reads, false, true)).difference.fault.fault).toBe("out-of-bounds");
  });

  test("on a mix of special floats", async () => {
    const spots = (result) => `func.func @f(%a: f32, %b: f32, %c: f32) -> i1 {
      %zero = arith.constant 0.0 : f32
      %square = arith.mulf %a, %zero : f32
      %notFinite = arith.cmpf uno, %square, %square : f32
      %isZero = arith.cmpf oeq, %b, %zero : f32
      %isNaN = arith.cmpf uno, %c, %c : f32
      %isNumber = arith.cmpf ord, %a, %a : f32
      %infinite = arith.andi %notFinite, %isNumber : i1
      %both = arith.andi %isZero, %isNaN : i1
      %all = arith.andi %both, %infinite : i1
      %never = arith.constant false
      return ${result} : i1
    }`;
    expect((await changed(spots, "%all", "%never")).text).toMatch(/in @f\(-?inf, -?0, nan\)/);
  });
});
