// Ops that mlir-runner cannot run, or that its lowerings give another meaning.
import { expect, test } from "vitest";
import { outcomeOf, outcomeOfOp } from "./dialects.ts";

const TABLE = "[[1, 2, 3], [4, 5, 6]] : tensor<2x3xi32>";

test("tensor.gather takes whole slices, with or without their unit sizes", async () => {
  const gather = (type: string, indices: string, more = ""): Promise<string> =>
    outcomeOfOp(
      `tensor.gather gather_dims = array<i64: 1>${more}`,
      type,
      TABLE,
      `${indices} : tensor<2x1xindex>`,
    );
  expect(await gather("tensor<2x2xi32>", "[[2], [0]]")).toBe("[[3, 6], [1, 4]]");
  expect(await gather("tensor<2x2x1xi32>", "[[1], [1]]")).toBe("[[[2], [5]], [[2], [5]]]");
  expect(await gather("tensor<2x2xi32>", "[[1], [1]]", ", unique")).toContain("not unique");
  expect(await gather("tensor<2x2xi32>", "[[3], [0]]")).toContain("outside");
});

test("tensor.scatter replaces elements", async () => {
  expect(
    await outcomeOfOp(
      "tensor.scatter scatter_dims = array<i64: 0, 1>, unique",
      "tensor<2x3xi32>",
      "[8, 9] : tensor<2xi32>",
      TABLE,
      "[[1, 2], [0, 1]] : tensor<2x2xindex>",
    ),
  ).toBe("[[1, 9, 3], [4, 5, 8]]");
});

test.each(["memref", "affine"])("%s.dma_start strides in the slower memory", async (dialect) => {
  const body = `%c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %c4 = arith.constant 4 : index
    %fast = memref.alloc() : memref<4xi32, 1>
    %tag = memref.alloc() : memref<1xi32>
    ${dialect}.dma_start %a[%c0, %c1], %fast[%c0], ${dialect === "memref" ? "%c4, %tag[%c0]" : "%tag[%c0], %c4"}, %c3, %c2
      : memref<2x3xi32>, memref<4xi32, 1>, memref<1xi32>
    ${dialect}.dma_wait %tag[%c0], %c4 : memref<1xi32>
    %r = vector.load %fast[%c0] : memref<4xi32, 1>, vector<4xi32>`;
  expect(await outcomeOf(body, "vector<4xi32>", TABLE.replace("tensor", "memref"))).toBe(
    "[2, 3, 5, 6]",
  );
});

test.each([
  ["to_nearest_even", "[2048, -2048, 2052]"],
  ["to_nearest_away", "[2050, -2050, 2052]"],
  ["upward", "[2050, -2048, 2052]"],
  ["downward", "[2048, -2050, 2050]"],
  ["toward_zero", "[2048, -2048, 2050]"],
])("arith.truncf rounds %s", async (mode, expected) => {
  const body = `%half = arith.truncf %a ${mode} : vector<3xf32> to vector<3xf16>
    %r = arith.extf %half : vector<3xf16> to vector<3xf32>`;
  expect(await outcomeOf(body, "vector<3xf32>", "[2049, -2049, 2051] : vector<3xf32>")).toBe(
    expected,
  );
});

test("the scaling casts go through four bits and back", async () => {
  const body = `%small = arith.scaling_truncf %a, %b : vector<4xf32>, vector<4xf32> to vector<4xf4E2M1FN>
    %r = arith.scaling_extf %small, %b : vector<4xf4E2M1FN>, vector<4xf32> to vector<4xf32>`;
  expect(
    await outcomeOf(
      body,
      "vector<4xf32>",
      "[12, -21, 100, nan] : vector<4xf32>",
      "8 : vector<4xf32>",
    ),
  ).toBe("[12, -24, 48, undefined]");
});

test.each([
  ["F_2_3", 2, 3],
  ["F_4_3", 4, 3],
  ["F_2_5", 2, 5],
])("the Winograd transforms of %s make up a convolution", async (fmr, m, r) => {
  const [tile, size] = [m + r - 1, 2 * m + r - 1];
  const of = (...shape: number[]): string => `tensor<${shape.join("x")}xf64>`;
  const [image, filter, output] = [of(1, size, size, 1), of(1, r, r, 1), of(1, 2 * m, 2 * m, 1)];
  const [weights, tiles] = [of(tile, tile, 1, 1), of(tile, tile, 2, 2, 1, 1)];
  const transform = (what: string, from: string, to: string): string =>
    `linalg.winograd_${what}_transform fmr(${fmr}) ins(${from}) outs(${to}) -> ${to.split(" : ")[1]}`;
  const winograd = `%e = tensor.empty() : ${weights}
    %f = tensor.empty() : ${tiles}
    %u = ${transform("filter", `%b : ${filter}`, `%e : ${weights}`)}
    %v = ${transform("input", `%a : ${image}`, `%f : ${tiles}`)}
    %w = linalg.broadcast ins(%u : ${weights}) outs(%f : ${tiles}) dimensions = [2, 3]
    %p = arith.mulf %v, %w : ${tiles}
    %y = ${transform("output", `%p : ${tiles}`, `%c : ${output}`)}`;
  const direct = `%y = linalg.conv_2d_nhwc_fhwc ins(%a, %b : ${image}, ${filter}) outs(%c : ${output}) -> ${output}`;
  const [actual = [], expected = []] = await Promise.all(
    [winograd, direct].map(async (body) => {
      const given = [image, filter, output].map((type, seed) => `random(${seed}) : ${type}`);
      return JSON.parse(await outcomeOf(body.replace("%y", "%r"), output, ...given)).flat(3);
    }),
  );
  expect(actual).toEqual(expected.map((value: number) => expect.closeTo(value, 8)));
});

test.each([
  ["mul", "[inf, nan, 1, 1]", "[inf, inf]"],
  ["div", "[1, -1, 0, 0]", "[inf, -inf]"],
  ["div", "[1, 1, inf, nan]", "[0, 0]"],
  ["pow", "[0, 0, 0, 0]", "[1, 0]"],
  ["pow", "[0, 0, -1, 0]", "[undefined, undefined]"],
])("complex.%s of the parts %s", async (name, parts, expected) => {
  const body = `%p:4 = vector.to_elements %a : vector<4xf32>
    %x = complex.create %p#0, %p#1 : complex<f32>
    %y = complex.create %p#2, %p#3 : complex<f32>
    %z = complex.${name} %x, %y : complex<f32>
    %bits = complex.bitcast %z : complex<f32> to i64
    %one = vector.broadcast %bits : i64 to vector<1xi64>
    %r = vector.bitcast %one : vector<1xi64> to vector<2xf32>`;
  expect(await outcomeOf(body, "vector<2xf32>", `${parts} : vector<4xf32>`)).toBe(expected);
});
