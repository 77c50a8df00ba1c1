// Right steps that look wrong. Check must accuse none of them, and still accuse their wrong kin.
import { expect, test } from "vitest";
import { check, describeCheck, makeDocument } from "#client";
import { checkOf, engine, outcomeOf } from "./evaluator.ts";

const textOf = async (payload: string, flags: string, schedule?: string): Promise<string> =>
  describeCheck(await checkOf(payload, flags, schedule));

/** Checks a step that turns the members of one module into others. */
async function replaced(before: string, after: string): Promise<string> {
  const payload = `module attributes {transform.with_named_sequence} {
    module attributes {test.subject} { ${before} }
    transform.named_sequence @__transform_main(%root: !transform.any_op) {
      %m = transform.structured.match attributes {test.subject} in %root
        : (!transform.any_op) -> !transform.any_op
      transform.structured.replace %m { builtin.module { ${after} } }
        : (!transform.any_op) -> !transform.any_op
      transform.yield
    }
  }`;
  const flags = "--transform-interpreter --allow-unregistered-dialect";
  const run = engine.run(makeDocument({ payload, flags }));
  return describeCheck(await check(engine, run, { opaque: true }));
}

test("a result that is encoded anew is not compared", async () => {
  const wide = `func.func @f(%x: i16) -> i64 {
    %r = arith.extsi %x : i16 to i64
    return %r : i64
  }`;
  expect(await textOf(wide, "--arith-emulate-wide-int=widest-int-supported=32")).toMatch(
    /^Not checked.*signature changed/,
  );
});

test("a split sum may lose other terms", async () => {
  const matmul = `func.func @f(%a: tensor<16x128xf32>, %b: tensor<128x32xf32>, %c: tensor<16x32xf32>)
      -> tensor<16x32xf32> {
    %r = linalg.matmul ins(%a, %b : tensor<16x128xf32>, tensor<128x32xf32>)
      outs(%c : tensor<16x32xf32>) -> tensor<16x32xf32>
    return %r : tensor<16x32xf32>
  }`;
  const schedule = `module attributes {transform.with_named_sequence} {
    transform.named_sequence @__transform_main(%root: !transform.any_op) {
      %m = transform.structured.match ops{["linalg.matmul"]} in %root
        : (!transform.any_op) -> !transform.any_op
      %s:4 = transform.structured.split_reduction %m {split_factor = 4, insert_split_dimension = 2}
        : (!transform.any_op)
        -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
      transform.yield
    }
  }`;
  expect(await textOf(matmul, "", schedule)).toMatch(/^Same/);
});

test("only a flag lets a round trip through a narrow float go", async () => {
  const trip = (flag: string): string => `func.func @f(%x: f32) -> f32 {
    %h = arith.truncf %x ${flag} : f32 to f16
    %r = arith.extf %h ${flag} : f16 to f32
    return %r : f32
  }`;
  const identity = "func.func @f(%x: f32) -> f32 { return %x : f32 }";
  expect(await replaced(trip("fastmath<contract>"), identity)).toMatch(/^Same/);
  expect(await replaced(trip(""), identity)).toMatch(/^Differs/);
});

test("noise in a vanishing part of a complex number is no difference", async () => {
  const angle = `func.func @f(%y: complex<f32>, %x: complex<f32>) -> complex<f32> {
    %r = complex.atan2 %y, %x : complex<f32>
    return %r : complex<f32>
  }`;
  const run = engine.run(makeDocument({ payload: angle, flags: "--convert-complex-to-standard" }));
  const inputs = [{ function: "f", arguments: ["[-0.25, -0.25]", "[1.25, -1.25]"] }];
  expect(describeCheck(await check(engine, run, { inputs }))).not.toMatch(/^Differs/);
});

test("a bare exponent has a NaN and no infinity, and its rounding is open", async () => {
  const trip = `func.func @f(%x: f32) -> f32 {
    %e = arith.truncf %x : f32 to f8E8M0FNU
    %r = arith.extf %e : f8E8M0FNU to f32
    return %r : f32
  }`;
  expect(await outcomeOf(trip, "nan")).toBe("nan");
  const narrow = `func.func @f(%x: f16) -> f8E8M0FNU {
    %e = arith.truncf %x : f16 to f8E8M0FNU
    return %e : f8E8M0FNU
  }`;
  expect(await textOf(narrow, "--arith-expand=include-f8e8m0=true")).toMatch(/^Same/);
});

test("a shift that TOSA does not allow breaks a promise", async () => {
  const scale = `func.func @f(%x: i32, %k: i32) -> i32 {
    %s = arith.constant 0 : i8
    %r = tosa.apply_scale %x, %k, %s {rounding_mode = SINGLE_ROUND} : (i32, i32, i8) -> i32
    return %r : i32
  }`;
  const same = "func.func @f(%x: i32, %k: i32) -> i32 { return %x : i32 }";
  expect(await replaced(scale, same)).toMatch(/promise of tosa.apply_scale, that the shift/);
});

test("an atomic update of fresh memory ends once it is lowered", async () => {
  const update = `func.func @f(%x: i32) -> i32 {
    %m = memref.alloca() : memref<1xi32>
    %i = arith.constant 0 : index
    %old = memref.generic_atomic_rmw %m[%i] : memref<1xi32> {
    ^bb0(%was: i32):
      memref.atomic_yield %x : i32
    }
    %r = memref.load %m[%i] : memref<1xi32>
    return %r : i32
  }`;
  expect(await textOf(update, "--finalize-memref-to-llvm")).not.toMatch(/^Differs/);
});

test("a load past an AMD buffer is left to the target", async () => {
  const type = "memref<4xf32, #amdgpu.address_space<fat_raw_buffer>>";
  const load = `func.func @f(%m: ${type}, %i: index) -> vector<2xf32> {
    %r = vector.load %m[%i] : ${type}, vector<2xf32>
    return %r : vector<2xf32>
  }`;
  expect(await outcomeOf(load, "1", "4")).toMatch(/outside an AMD buffer is not supported/);
});

test("the stub of a kernel in SPIR-V is not run", async () => {
  const launch = `module attributes {gpu.container_module, spirv.target_env =
      #spirv.target_env<#spirv.vce<v1.0, [Addresses, Int8, Kernel], []>, #spirv.resource_limits<>>} {
    func.func @f() {
      %n = arith.constant 1 : index
      gpu.launch_func @device::@greet blocks in (%n, %n, %n) threads in (%n, %n, %n)
      return
    }
    gpu.module @device {
      gpu.func @greet() kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<>} {
        gpu.printf "here"
        gpu.return
      }
    }
  }`;
  expect(await textOf(launch, "--convert-gpu-to-spirv")).toMatch(/^Not checked.*SPIR-V/);
});

test("the layout of LLVM's matrix intrinsics is not known", async () => {
  const product = `func.func @f(%a: vector<2x2xi32>, %b: vector<2x2xi32>, %c: vector<2x2xi32>)
      -> vector<2x2xi32> {
    %r = vector.contract {iterator_types = ["parallel", "parallel", "reduction"], indexing_maps = [
      affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>,
      affine_map<(i, j, k) -> (i, j)>]} %a, %b, %c
      : vector<2x2xi32>, vector<2x2xi32> into vector<2x2xi32>
    return %r : vector<2x2xi32>
  }`;
  expect(
    await textOf(product, "--convert-vector-to-llvm=vector-contract-lowering=llvmintr"),
  ).toMatch(/^Not checked.*matrix/);
});

const SPARSE = "tensor<4xf32, #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>>";

test("a negative zero is no entry of a sparse tensor", async () => {
  const dense = `func.func @f(%s: ${SPARSE}) -> tensor<4xf32> {
    %r = sparse_tensor.convert %s : ${SPARSE} to tensor<4xf32>
    return %r : tensor<4xf32>
  }`;
  expect(await textOf(dense, "--lower-sparse-ops-to-foreach")).toMatch(/^Same/);
});

test("a write to a sparse tensor's array is unsupported, not undefined", async () => {
  const write = `func.func @f(%s: ${SPARSE}) {
    %v = sparse_tensor.values %s : ${SPARSE} to memref<?xf32>
    memref.copy %v, %v : memref<?xf32> to memref<?xf32>
    return
  }`;
  expect(await outcomeOf(write, "1")).toMatch(/array of a sparse tensor is not supported/);
});

test("an unknown op that a step has made is not taken for a call", async () => {
  const through = (line: string): string => `func.func @f(%x: i32) -> i32 {
    %r = ${line}
    return %r : i32
  }`;
  const [known, unknown] = ["arith.addi %x, %x : i32", '"my.double"(%x) : (i32) -> i32'];
  expect(await replaced(through(known), through(unknown))).toMatch(/^Not checked.*my.double/);
  expect(await replaced(through(unknown), through(known))).toMatch(/^Differs/);
});

test("a sparse tensor prints as its lowering does", async () => {
  const print = `func.func @f(%s: ${SPARSE}) {
    %z = arith.constant 0 : index
    vector.print %z : index
    sparse_tensor.print %s : ${SPARSE}
    return
  }`;
  expect(await textOf(print, "--pre-sparsification-rewrite")).toMatch(/^Same/);
});

test("an unranked result may be on the stack until its return is lowered", async () => {
  const caller = `func.func private @erase(%m: memref<2xf32>) -> memref<*xf32> {
    %u = memref.cast %m : memref<2xf32> to memref<*xf32>
    return %u : memref<*xf32>
  }
  func.func @f(%m: memref<2xf32>) -> f32 {
    %i = arith.constant 1 : index
    %u = func.call @erase(%m) : (memref<2xf32>) -> memref<*xf32>
    %n = memref.cast %u : memref<*xf32> to memref<2xf32>
    %r = memref.load %n[%i] : memref<2xf32>
    return %r : f32
  }`;
  expect(await textOf(caller, "--finalize-memref-to-llvm")).toMatch(/^Not checked.*half lowered/);
  expect(await textOf(caller, "--finalize-memref-to-llvm --convert-func-to-llvm")).toMatch(/^Same/);
});

test("poison is no difference where the original's value is open", async () => {
  const scaled = `func.func @f(%x: f16) -> f16 {
    %scale = arith.constant 0.75 : f16
    %e = arith.truncf %scale : f16 to f8E8M0FNU
    %s = arith.extf %e : f8E8M0FNU to f16
    %r = arith.divf %x, %s fastmath<ninf> : f16
    return %r : f16
  }`;
  const expanded = `func.func @f(%x: f16) -> f16 {
    %s = arith.constant 0.5 : f16
    %r = arith.divf %x, %s fastmath<ninf> : f16
    return %r : f16
  }`;
  expect(await replaced(scaled, expanded)).not.toMatch(/^Differs/);
});

test("a complex power does not round its exponent", async () => {
  const power = `func.func @f(%x: complex<f32>, %n: i32) -> complex<f32> {
    %r = complex.powi %x, %n : complex<f32>, i32
    return %r : complex<f32>
  }`;
  expect(await outcomeOf(power, "[0, 2]", "-2")).toMatch(/^\[-0.25, -?0\]/);
  expect(await outcomeOf(power, "[-1, 0]", "16777217")).toMatch(/not supported/);
});
