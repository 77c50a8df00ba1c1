import { afterAll, describe, expect, test } from "vitest";
import { makeDocument } from "#client";
import { check } from "#client/check.ts";
import { evaluate } from "#client/evaluate.ts";
import { createNodeEngine } from "#client/node.ts";
import { range, runOnBuffer, wordsOf } from "./parallel-programs.ts";

const engine = createNodeEngine();
afterAll(() => engine.dispose());

async function run(body, rest = "", size = 4) {
  const seen = await runOnBuffer(engine, size, body, rest);
  expect(seen.stop).toBeNull();
  return seen;
}

const team = (body, clauses = "") => `omp.parallel ${clauses} {\n${body}\nomp.terminator\n}`;
const share = (body, clauses = "") => `omp.wsloop ${clauses} {
  omp.loop_nest (%i) : index = (%c0) to (%c4) step (%c1) {\n${body}\nomp.yield\n}\n}`;
const LOOPS = {
  "scf.forall": (body) => `scf.forall (%i) in (4) {\n${body}\n}`,
  "scf.parallel": (body) => `scf.parallel (%i) = (%c0) to (%c4) step (%c1) {\n${body}\n}`,
  "affine.parallel": (body) => `affine.parallel (%i) = (0) to (4) {\n${body}\n}`,
  "omp.wsloop": (body) => team(share(body)),
};
const increment = (index, name = "x") => `%${name} = memref.load %a[${index}] : !m
%${name}1 = arith.addi %${name}, %i1 : i32
memref.store %${name}1, %a[${index}] : !m`;

describe.each(Object.entries(LOOPS))("in %s", (_, loop) => {
  test("iterations with their own elements, and shared reads, do not race", async () => {
    const body = `%first = memref.load %a[%c4] : !m\nmemref.store %first, %a[%i] : !m`;
    expect(await run(`${loop(body)}\n${loop(increment("%i"))}`, "", 5)).toMatchObject({
      race: null,
      a: [5, 5, 5, 5, 4],
    });
  });

  test("a shared sum races, and is undefined", async () => {
    expect(await run(loop(increment("%c2")))).toMatchObject({
      race: "iteration (0) writes by memref.store, iteration (1) reads by memref.load: element [2] of a memref<4xi32>",
      a: [0, 1, null, 3],
    });
  });

  test("a read that comes before the write races too", async () => {
    const body = `%j = arith.addi %i, %c1 : index
      %x = memref.load %a[%j] : !m\nmemref.store %x, %a[%i] : !m`;
    const { race, a } = await run(loop(body), "", 5);
    expect(race).toMatch(/^iteration \(0\) reads .* iteration \(1\) writes .* element \[1\]/);
    expect(a).toEqual([null, null, null, null, 4]);
  });

  test("writes leave an element undefined only if their values differ", async () => {
    const { race, a } = await run(
      loop(`%n = arith.index_cast %i : index to i32
        memref.store %i8, %a[%c0] : !m\nmemref.store %n, %a[%c1] : !m`),
    );
    expect(race).toContain("element [0]");
    expect(a).toEqual([8, null, 2, 3]);
  });

  test("atomics do not race with each other, but do with a plain access", async () => {
    const add = "memref.atomic_rmw addi %i2, %a[%c3] : (i32, !m) -> i32";
    expect(await run(loop(add))).toMatchObject({ race: null, a: [0, 1, 2, 11] });
    const { race } = await run(loop(`memref.load %a[%c3] : !m\n${add}`));
    expect(race).toContain("iteration (0) writes by memref.atomic_rmw, iteration (1) reads");
  });

  test("what an iteration allocates is its own", async () => {
    const body = `%own = memref.alloc() : memref<i32>\nmemref.store %i8, %own[] : memref<i32>
      %x = memref.load %own[] : memref<i32>\nmemref.store %x, %a[%i] : !m
      memref.dealloc %own : memref<i32>`;
    expect(await run(loop(body))).toMatchObject({ race: null, a: [8, 8, 8, 8] });
  });
});

test("a nest names the iterations down to those that race", async () => {
  const nest = (index) => `scf.forall (%o) = (2) to (4) step (1) {
    scf.parallel (%i) = (%c0) to (%c4) step (%c2) {\n${increment(index)}\n}\n}`;
  expect((await run(nest("%o"))).race).toMatch(
    /^iteration \(0\) of iteration \(2\) writes .*, iteration \(2\) of iteration \(2\) reads/,
  );
  expect((await run(nest("%i"))).race).toMatch(/^iteration \(2\) writes .*, iteration \(3\) reads/);
});

test("a reduction over racing reads is undefined", async () => {
  const { printed } = await run(`%sum = affine.parallel (%i) = (0) to (4) reduce ("addi") -> i32 {
    ${increment("%c0")}\naffine.yield %x : i32\n}\nvector.print %sum : i32`);
  expect(printed).toBe("undefined\n");
});

test("Check does not accuse a step that only reorders the tickets of an atomic counter", async () => {
  const payload = `func.func @main(%out: memref<2x3xi32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %one = arith.constant 1 : i32
    %counter = memref.alloca() : memref<i32>
    memref.store %one, %counter[] : memref<i32>
    scf.parallel (%i, %j) = (%c0, %c0) to (%c2, %c3) step (%c1, %c1) {
      %ticket = memref.atomic_rmw addi %one, %counter[] : (i32, memref<i32>) -> i32
      memref.store %ticket, %out[%i, %j] : memref<2x3xi32>
    }
    return
  }`;
  const flags = "--gpu-map-parallel-loops --convert-parallel-loops-to-gpu";
  const run = engine.run(makeDocument({ payload, flags }));
  const { verdict, reason } = await check(engine, run);
  expect([verdict, reason.kind], reason.message).toEqual(["unknown", "evidence"]);
});

// The oracle compares the elements of every two iterations, one by one.
test("strided copies, vectors and Linalg ops race exactly when their elements meet", async () => {
  let seed = 7;
  const below = (limit) => {
    seed = (seed * 48271) % 2147483647;
    return seed % limit;
  };
  const found = { true: 0, false: 0 };
  for (let trial = 0; trial < 120; trial++) {
    const length = [1, 3, 8, 64, 700][below(5)];
    const kind = below(3);
    const pick = () => ({
      first: below(2) * 9000 + below(3),
      apart: [0, 1, length, length - 1, 3 * length][below(5)],
      stride: kind === 2 ? 1 : 1 + below(3),
    });
    const [from, to] = [pick(), pick()];
    const elements = ({ first, apart, stride }, i) =>
      new Set(range(length).map((at) => first + apart * i + stride * at));
    const meets = (i, j) =>
      [from, to].some((side) => !elements(to, i).isDisjointFrom(elements(side, j)));
    // A memref.copy onto itself does nothing.
    const active = range(3).filter(
      (i) => kind !== 0 || elements(from, i).symmetricDifference(elements(to, i)).size > 0,
    );
    const races = active.some((i) => active.some((j) => i !== j && meets(i, j)));
    const type = ({ stride }) => `memref<${length}xi32, strided<[${stride}], offset: ?>>`;
    const view = (name, side) => `
      %${name}0 = affine.apply affine_map<(i) -> (i * ${side.apart} + ${side.first})>(%i)
      %${name} = memref.subview %a[%${name}0][${length}][${side.stride}] : memref<16000xi32> to ${type(side)}`;
    const move = [
      `memref.copy %from, %to : ${type(from)} to ${type(to)}`,
      `linalg.copy ins(%from : ${type(from)}) outs(%to : ${type(to)})`,
      `%v = vector.load %from[%c0] : ${type(from)}, vector<${length}xi32>
       vector.store %v, %to[%c0] : ${type(to)}, vector<${length}xi32>`,
    ][kind];
    const text = `func.func @main(%a: memref<16000xi32>) {\n%c0 = arith.constant 0 : index
      scf.forall (%i) in (3) {${view("from", from)}${view("to", to)}\n${move}\n}\nreturn\n}`;
    const seen = await evaluate(engine, text, { arguments: ["random(1)"] });
    expect(seen.race !== null, text).toBe(races);
    found[races]++;
  }
  expect(Math.min(found.true, found.false)).toBeGreaterThan(25);
});

describe("on tensors", () => {
  async function forall(body, size, step = 2) {
    const text = `!t = tensor<6xi32>\n!s = tensor<${size}xi32>
      func.func @main(%t: !t) -> !t {
        %r = scf.forall (%i) = (0) to (4) step (${step}) shared_outs(%o = %t) -> !t {
          %n = arith.index_cast %i : index to i32
          ${body}
          scf.forall.in_parallel {
            tensor.parallel_insert_slice %part into %o[%i][${size}][1] : !s into !t
          }
        }
        return %r : !t
      }`;
    const seen = await evaluate(engine, text, { arguments: ["[10, 11, 12, 13, 14, 15]"] });
    return { race: wordsOf(seen.race), result: seen.results[0].text };
  }
  const square = "%part = linalg.mul ins(%in, %in : !s, !s) outs(%in : !s) -> !s";

  test("slices that overlap race", async () => {
    expect(await forall("%part = tensor.splat %n : !s", 3)).toEqual({
      race: "iteration (0) writes by tensor.parallel_insert_slice, iteration (2) writes by tensor.parallel_insert_slice: element [2] of a tensor<6xi32>",
      result: "[0, 0, undefined, 2, 2, 15]",
    });
  });

  test("reading what another iteration inserts races, unless from the old tensor", async () => {
    const reading = (source) =>
      `%in = tensor.extract_slice ${source}[1][2][1] : !t to !s\n${square}`;
    expect((await forall(reading("%o"), 2)).race).toMatch(/reads by linalg.mul: element \[1\]/);
    expect(await forall(reading("%t"), 2)).toEqual({
      race: null,
      result: "[121, 144, 121, 144, 14, 15]",
    });
  });

  test("a slice reads only what is used of it", async () => {
    const narrowed = `%wide = tensor.extract_slice %o[0][5][1] : !t to tensor<5xi32>
      %in = tensor.extract_slice %wide[%i][2][1] : tensor<5xi32> to !s\n${square}`;
    expect(await forall(narrowed, 2)).toEqual({
      race: null,
      result: "[100, 121, 144, 169, 14, 15]",
    });
    const filled = `%room = tensor.extract_slice %o[1][2][1] : !t to !s
      %part = linalg.fill ins(%n : i32) outs(%room : !s) -> !s`;
    expect(await forall(filled, 2)).toEqual({ race: null, result: "[0, 0, 2, 2, 14, 15]" });
  });
});

describe("in an OpenMP team", () => {
  const three = "num_threads(%i3 : i32)";
  const block = (name, body) => `${name} {\n${body}\nomp.terminator\n}`;

  test("threads race outside a critical section", async () => {
    expect((await run(team(increment("%c0")))).race).toMatch(/^thread 0 writes .* thread 1 reads/);
    expect(await run(team(block("omp.critical", increment("%c0")), three))).toMatchObject({
      race: null,
      a: [3, 1, 2, 3],
    });
  });

  test("a barrier orders one construct before the next", async () => {
    const first = increment("%i");
    const second = share(increment("%i", "y"));
    expect(await run(team(`${share(first)}\n${second}`))).toMatchObject({
      race: null,
      a: [2, 3, 4, 5],
    });
    expect((await run(team(`${share(first, "nowait")}\n${second}`))).race).not.toBeNull();
    const master = block("omp.master", increment("%c0"));
    expect((await run(team(`${master}\n${second}`))).race).not.toBeNull();
    expect(await run(team(`${master}\nomp.barrier\n${second}`, three))).toMatchObject({
      race: null,
      a: [2, 2, 3, 4],
    });
    const single = block("omp.single", increment("%c0"));
    expect(await run(team(`${single}\n${second}`))).toMatchObject({ race: null, a: [2, 2, 3, 4] });
  });

  test("two loops with static schedules need no barrier", async () => {
    const loops = ["x", "y"].map((name) => share(increment("%i", name), "nowait schedule(static)"));
    expect(await run(team(loops.join("\n")))).toMatchObject({ race: null, a: [2, 3, 4, 5] });
  });

  test("a thread's own memory serves all its iterations", async () => {
    const body = `%own = memref.alloca() : memref<i32>
      ${share(`memref.store %i8, %own[] : memref<i32>
        %x = memref.load %own[] : memref<i32>\nmemref.store %x, %a[%i] : !m`)}`;
    expect(await run(team(body))).toMatchObject({ race: null, a: [8, 8, 8, 8] });
  });

  test("atomic updates and reductions add up", async () => {
    const sum = `omp.declare_reduction @sum : i32 init {
      ^bb0(%x: i32): %zero = arith.constant 0 : i32\nomp.yield(%zero : i32)
    } combiner {
      ^bb0(%x: i32, %y: i32): %z = arith.addi %x, %y : i32\nomp.yield(%z : i32)
    }`;
    const adding = `%x = memref.load %a[%i] : !m\n%y = llvm.load %own : !llvm.ptr -> i32
      %z = arith.addi %x, %y : i32\nllvm.store %z, %own : i32, !llvm.ptr`;
    const body = `%p = llvm.alloca %i1 x i32 : (i32) -> !llvm.ptr
      llvm.store %i0, %p : i32, !llvm.ptr
      ${team(
        `${share(adding, "reduction(@sum %p -> %own : !llvm.ptr)")}
        omp.atomic.update %p : !llvm.ptr {
          ^bb0(%old: i32): %new = arith.addi %old, %i32 : i32\nomp.yield(%new : i32)
        }`,
        three,
      )}
      %total = llvm.load %p : !llvm.ptr -> i32\nvector.print %total : i32`;
    expect(await run(body, sum)).toMatchObject({ race: null, printed: `${6 + 3 * 32}\n` });
  });
});
