import { afterAll, describe, expect, test } from "vitest";
import { makeDocument } from "#client";
import { evaluateAt } from "#client/evaluate.ts";
import { createNodeEngine } from "#client/node.ts";
import { launch, onBuffer, range, runOnBuffer } from "./parallel-programs.ts";

const engine = createNodeEngine();
afterAll(() => engine.dispose());

const run = (size, body, rest = "") => runOnBuffer(engine, size, body, rest);
const clean = (a) => ({ stop: null, race: null, a });
const SHARED = "memref<64xi32, #gpu.address_space<workgroup>>";

/** Each of 64 threads takes the value of the one at the other end, through `%s`. */
const reverse = (barrier = "gpu.barrier") => `%x = memref.load %a[%t] : !m
  memref.store %x, %s[%t] : ${SHARED}
  ${barrier}
  %other = affine.apply affine_map<(t) -> (63 - t)>(%t)
  %y = memref.load %s[%other] : ${SHARED}
  memref.store %y, %a[%t] : !m`;
const reversed = range(64).reverse();

test("threads and blocks know where they are", async () => {
  const body = `gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c2, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c8, %sy = %c2, %sz = %c3) {
    %y = gpu.global_id y\n%z = gpu.thread_id z\n%width = gpu.block_dim x
    %at = affine.linearize_index [%y, %z, %tx] by (4, 3, %width) : index
    %lane = gpu.lane_id\n%group = gpu.subgroup_id : index\n%groups = gpu.num_subgroups : index
    %all = affine.linearize_index [%by, %groups, %group, %lane] by (10, 10, 100) : index
    %n = arith.index_cast %all : index to i32\nmemref.store %n, %a[%at] : !m
    gpu.terminator\n}`;
  const expected = range(96).map((at) => {
    const [y, z, x] = [Math.floor(at / 24), Math.floor(at / 8) % 3, at % 8];
    const thread = x + 8 * (y % 2) + 16 * z;
    return (y >> 1) * 10000 + 2000 + (thread >> 5) * 100 + (thread % 32);
  });
  expect(await run(96, body)).toMatchObject(clean(expected));
});

describe.each([
  ["an attribution", "", `workgroup(%s : ${SHARED})`, ""],
  ["an alloc", `%s = memref.alloc() : ${SHARED}`, "", ""],
  ["an alloca", `%s = memref.alloca() : ${SHARED}`, "", ""],
  [
    "a global",
    `%s = memref.get_global @s : ${SHARED}`,
    "",
    `memref.global @s : ${SHARED} = uninitialized`,
  ],
  [
    "dynamic memory",
    `%all = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
     %s = memref.view %all[%c0][] : memref<?xi8, #gpu.address_space<workgroup>> to ${SHARED}`,
    "dynamic_shared_memory_size %bytes",
    "",
  ],
])("workgroup memory as %s", (_, begin, clauses, rest) => {
  const kernel = (blocks, body) =>
    `%bytes = arith.constant 256 : i32\n${launch(blocks, 64, `${begin}\n${body}`, clauses)}`;

  test("is one buffer for a block", async () => {
    expect(await run(64, kernel(1, reverse()), rest)).toMatchObject(clean(reversed));
  });
  test("races without a barrier", async () => {
    expect((await run(64, kernel(1, reverse("")), rest)).race).toMatch(
      /^thread \(31, 0, 0\) of block \(0, 0, 0\) .*, thread \(32, 0, 0\) of .* of a memref</,
    );
  });
  test("is new in each block", async () => {
    const body = `%at = gpu.global_id x\n%old = memref.load %s[%t] : ${SHARED}
      memref.store %old, %a[%at] : !m\nmemref.store %n, %s[%t] : ${SHARED}`;
    expect(await run(128, kernel(2, body), rest)).toMatchObject(clean(Array(128).fill(null)));
  });
});

test("a block's threads may all store one value, but not different ones", async () => {
  const storing = (value) => run(2, launch(1, 64, `memref.store ${value}, %a[%c0] : !m`));
  expect(await storing("%i8")).toMatchObject(clean([8, 1]));
  expect(await storing("%n")).toMatchObject({
    race: expect.stringMatching(/^thread \(0, 0, 0\) .* writes .* thread \(1, 0, 0\) .* writes/),
    a: [null, 1],
  });
});

test("a barrier does not order two blocks", async () => {
  const body = "gpu.barrier\nmemref.store %n, %a[%t] : !m\ngpu.barrier";
  expect((await run(4, launch(2, 4, body))).race).toBe(
    "thread (0, 0, 0) of block (0, 0, 0) writes by memref.store, thread (0, 0, 0) of block (1, 0, 0) writes by memref.store: element [0] of a memref<4xi32>",
  );
});

// Each step moves every thread's value, `%v`, to the thread before it.
const shift = `memref.store %v, %a[%t] : !m\ngpu.barrier
  %next = affine.apply affine_map<(t) -> ((t + 1) mod 40)>(%t)
  %w = memref.load %a[%next] : !m\ngpu.barrier`;
test.each([
  [
    "scf.for",
    `%r = scf.for %k = %c0 to %c3 step %c1 iter_args(%v = %n) -> i32 {\n${shift}\nscf.yield %w : i32\n}`,
  ],
  [
    "affine.for",
    `%r = affine.for %k = 2 to 8 step 2 iter_args(%v = %n) -> i32 {\n${shift}\naffine.yield %w : i32\n}`,
  ],
  [
    "scf.while",
    `%r, %last = scf.while (%u = %n, %k = %c0) : (i32, index) -> (i32, index) {
      gpu.barrier\n%more = arith.cmpi ult, %k, %c3 : index
      scf.condition(%more) %u, %k : i32, index
    } do { ^bb0(%v: i32, %k: index):
      ${shift}\n%k1 = arith.addi %k, %c1 : index\nscf.yield %w, %k1 : i32, index\n}`,
  ],
  [
    "branches",
    `cf.br ^head(%n, %c0 : i32, index)
    ^head(%v: i32, %k: index):
      ${shift}\n%k1 = arith.addi %k, %c1 : index\n%more = arith.cmpi ult, %k1, %c3 : index
      cf.cond_br %more, ^head(%w, %k1 : i32, index), ^end(%w : i32)
    ^end(%r: i32):`,
  ],
  ["a recursive callee", "%r = func.call @shift(%a, %t, %n, %c3) : (!m, index, i32, index) -> i32"],
])("threads wait at a barrier in %s", async (_, steps) => {
  const callee = `func.func private @shift(%a: !m, %t: index, %first: i32, %k: index) -> i32 {
    %c0 = arith.constant 0 : index\n%c1 = arith.constant 1 : index
    %more = arith.cmpi ne, %k, %c0 : index
    %r = scf.if %more -> i32 {
      %own = memref.alloca() : memref<i32>\n%left = arith.subi %k, %c1 : index
      %u = func.call @shift(%a, %t, %first, %left) : (!m, index, i32, index) -> i32
      memref.store %u, %own[] : memref<i32>\ngpu.barrier\n%v = memref.load %own[] : memref<i32>
      ${shift}\nscf.yield %w : i32
    } else {\nscf.yield %first : i32\n}
    return %r : i32\n}`;
  const body = launch(1, 40, `${steps}\nmemref.store %r, %a[%t] : !m`);
  expect(await run(40, body, callee)).toMatchObject(clean(range(40).map((t) => (t + 3) % 40)));
});

test("a barrier that only some threads come to is undefined behaviour", async () => {
  const body = "%low = arith.cmpi ult, %t, %c2 : index\nscf.if %low {\ngpu.barrier\n}";
  expect((await run(4, launch(1, 4, body))).stop).toMatchObject({
    fault: "divergent-barrier",
    op: "gpu.barrier",
  });
});

test("the iterations of a forall that is mapped to threads wait at a barrier", async () => {
  const loop = (barrier) => `%s = memref.alloc() : ${SHARED}
    scf.forall (%t) in (64) {\n${reverse(barrier)}\n} {mapping = [#gpu.thread<x>]}`;
  expect(await run(64, loop("gpu.barrier"))).toMatchObject(clean(reversed));
  expect((await run(64, loop(""))).race).toContain("iteration (32)");
});

test("outside a kernel there is one thread", async () => {
  const body = `%t = gpu.thread_id x\ngpu.barrier
    %sum = gpu.all_reduce add %i8 {} : (i32) -> i32\nmemref.store %sum, %a[%t] : !m`;
  expect(await run(2, body)).toMatchObject(clean([8, 1]));
  const { stop } = await run(2, "gpu.shuffle xor %i8, %i1, %i32 : i32");
  expect(stop.kind).toBe("unsupported");
});

const sumOf = (numbers) => numbers.reduce((a, b) => a + b);
const sumWhere = (holds) => sumOf(range(64).filter(holds));
test.each([
  ["%r, %ok = gpu.shuffle xor %n, %i3, %i32 : i32", (t) => t ^ 3],
  ["%r, %ok = gpu.shuffle down %n, %i2, %i8 : i32", (t) => (t % 32 < 6 ? t + 2 : null)],
  ["%r, %ok = gpu.shuffle up %n, %i1, %i32 : i32", (t) => (t % 32 ? t - 1 : null)],
  ["%r, %ok = gpu.shuffle idx %n, %i4, %i32 : i32", (t) => (t & 32) + 4],
  ["%r, %ok = gpu.rotate %n, 3, 16 : i32", (t) => (t & 16 ? null : (t & 32) + ((t + 3) % 16))],
  ["%r = gpu.subgroup_broadcast %n, specific_lane %i3 : i32", (t) => (t & 32) + 3],
  ["%r = gpu.subgroup_broadcast %n, first_active_lane : i32", (t) => t & 32],
  ["%r = gpu.all_reduce add %n uniform {} : (i32) -> i32", () => 2016],
  [
    "%r = gpu.all_reduce %n { ^bb0(%x: i32, %y: i32): %z = arith.ori %x, %y : i32 gpu.yield %z : i32 } : (i32) -> i32",
    () => 63,
  ],
  ["%r = gpu.subgroup_reduce maxsi %n : (i32) -> i32", (t) => t | 31],
  [
    "%r = gpu.subgroup_reduce add %n cluster(size = 4, stride = 2) : (i32) -> i32",
    (t) => sumWhere((u) => u >> 3 === t >> 3 && u % 2 === t % 2),
  ],
  [
    `%low = arith.cmpi ult, %t, %c4 : index
     %u = scf.if %low -> i32 {
       %part = gpu.subgroup_reduce add %n : (i32) -> i32\nscf.yield %part : i32
     } else {\nscf.yield %i1 : i32\n}
     %r = gpu.subgroup_reduce add %u : (i32) -> i32`,
    (t) => (t < 32 ? 4 * 6 + 28 : 32),
  ],
  [
    `%lane = gpu.lane_id\n%own = vector.from_elements %n, %i1 : vector<2xi32>
     %part = gpu.warp_execute_on_lane_0(%lane)[32] args(%own : vector<2xi32>) -> (vector<1xi32>) {
       ^bb0(%all: vector<64xi32>):
       %half = vector.extract_strided_slice %all {offsets = [32], sizes = [32], strides = [1]} : vector<64xi32> to vector<32xi32>
       gpu.yield %half : vector<32xi32>
     }
     %r = vector.extract %part[0] : i32 from vector<1xi32>`,
    (t) => (t % 2 ? 1 : (t & 32) + 16 + (t % 32) / 2),
  ],
])("threads exchange values: %s", async (op, expected) => {
  const body = launch(1, 64, `${op}\nmemref.store %r, %a[%t] : !m`);
  expect(await run(64, body)).toMatchObject(clean(range(64).map(expected)));
});

test("the host allocates, copies and launches, with tokens", async () => {
  const body = `%t0 = gpu.wait async
    %d, %t1 = gpu.alloc async [%t0] () : !m
    %t2 = gpu.memset async [%t1] %d, %i8 : !m, i32
    %t3 = gpu.launch_func async [%t2] @kernels::@add blocks in (%c2, %c1, %c1) threads in (%c2, %c1, %c1) args(%d : !m)
    %t4 = gpu.memcpy async [%t3] %a, %d : !m, !m
    %t5 = gpu.dealloc async [%t4] %d : !m
    gpu.wait [%t5]`;
  const kernels = `gpu.module @kernels {
    gpu.func @add(%d: !m) private(%own : memref<i32, #gpu.address_space<private>>) kernel {
      %at = gpu.global_id x\n%n = arith.index_cast %at : index to i32
      memref.store %n, %own[] : memref<i32, #gpu.address_space<private>>\ngpu.barrier
      %x = memref.load %own[] : memref<i32, #gpu.address_space<private>>
      memref.atomic_rmw addi %x, %d[%at] : (i32, !m) -> i32
      %f = arith.sitofp %x : i32 to f32
      gpu.printf "%2lld:%.1f%%", %at, %f : index, f32
      gpu.return\n}\n}`;
  expect(await run(4, body, kernels)).toMatchObject({
    ...clean([8, 9, 10, 11]),
    printed: " 0:0.0% 1:1.0% 2:2.0% 3:3.0%",
  });
});

describe("a kernel does the same with", () => {
  const reduction = (threads) =>
    onBuffer(
      threads,
      launch(
        1,
        threads,
        `%x = memref.load %a[%t] : !m\n%sum = gpu.all_reduce add %x uniform {} : (i32) -> i32
         %y, %ok = gpu.shuffle xor %x, %i1, %i8 : i32\n%z = arith.select %ok, %y, %sum : i32
         memref.store %z, %a[%t] : !m`,
      ),
    );
  const outline = "--gpu-kernel-outlining";
  test.each([
    [128, outline],
    [128, `${outline} --gpu-async-region`],
    [128, `${outline} --convert-gpu-to-nvvm`],
    [40, `${outline} --convert-gpu-to-nvvm=use-bare-ptr-memref-call-conv`],
  ])("%i threads, %s", async (threads, flags) => {
    const run = engine.run(makeDocument({ payload: reduction(threads), flags }));
    await run.finished;
    const seen = await evaluateAt(engine, run, null, {
      arguments: [JSON.stringify(range(threads))],
    });
    const total = sumOf(range(threads));
    expect(seen).toMatchObject({ stop: null, race: null, compared: true, mismatch: null });
    expect(JSON.parse(seen.buffers[0].text)).toEqual(
      range(threads).map((t) => (t % 32 < 8 ? t ^ 1 : total)),
    );
  });
});
