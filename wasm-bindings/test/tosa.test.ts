// What the comparison with mlir-runner cannot show: what TOSA leaves undefined, and where
// upstream's lowerings are wrong or missing.
import { expect, test } from "vitest";
import { outcomeOf, outcomeOfOp } from "./dialects.ts";

const ints = (values: string): string => `${values} : tensor<?xi32>`;
const floats = (values: string): string => `${values} : tensor<?xf32>`;
const shape = (name: string, values: number[]): string =>
  `%${name} = tosa.const_shape {values = dense<[${values}]> : tensor<${values.length}xindex>} : () -> !tosa.shape<${values.length}>`;

test.each([
  ["tosa.add", ["[2147483647, 1]", "[1]"], "[undefined, 2]"],
  ["tosa.sub", ["[-2147483648, 1]", "[1]"], "[undefined, 0]"],
  ["tosa.abs", ["[-2147483648, -1]"], "[undefined, 1]"],
  ["tosa.logical_left_shift", ["[1]", "[32, 4]"], "[undefined, 16]"],
  ["tosa.arithmetic_right_shift round = true", ["[-5]", "[0, 1, 32]"], "[-5, -2, undefined]"],
  ["tosa.reduce_sum axis = 0 : i32", ["[2147483647, 1, -5]"], "[undefined]"],
  ["tosa.intdiv", ["[1]", "[0]"], "undefined: "],
  ["tosa.add", ["[1, 2]", "[1, 2, 3]"], "undefined: "],
  ["tosa.add", ["[]", "[1]"], "undefined: "],
])("%s of the integers %j", async (op, operands, expected) => {
  expect(await outcomeOfOp(op, "tensor<?xi32>", ...operands.map(ints))).toContain(expected);
});

test.each([
  ["tosa.pow", ["[-2, 0, 0, 2]", "[2, 0, 1, 3]"], "[undefined, undefined, 0, 8]"],
  ["tosa.reduce_max axis = 0 : i32", ["[-inf, -inf]"], "[-inf]"],
  ["tosa.reduce_min axis = 0 : i32, nan_mode = #tosa.nan_mode<IGNORE>", ["[nan, inf]"], "[inf]"],
])("%s of the floats %j", async (op, operands, expected) => {
  expect(await outcomeOfOp(op, "tensor<?xf32>", ...operands.map(floats))).toBe(expected);
});

test("a cast to integers rounds to even and saturates, and a NaN is undefined", async () => {
  expect(await outcomeOfOp("tosa.cast", "tensor<?xi8>", floats("[2.5, 3.5, 300, -inf, nan]"))).toBe(
    "[2, 4, 127, -128, undefined]",
  );
});

test("a scaled value is rounded, and must fit 32 bits", async () => {
  const op = "tosa.apply_scale rounding_mode = #tosa.rounding_mode<SINGLE_ROUND>";
  const operands = [ints("[7, 2000000000, -8]"), ints("[24, 24, 24]"), "[4, 4, 4] : tensor<?xi8>"];
  expect(await outcomeOfOp(op, "tensor<?xi32>", ...operands)).toBe("[11, undefined, -12]");
});

test("an index may be neither outside nor repeated", async () => {
  const scatter = (indices: string): Promise<string> =>
    outcomeOfOp(
      "tosa.scatter",
      "tensor<1x3x1xi32>",
      "0 : tensor<1x3x1xi32>",
      `[${indices}] : tensor<1x2xi32>`,
      "[[[5], [6]]] : tensor<1x2x1xi32>",
    );
  expect(await scatter("[2, 0]")).toBe("[[[6], [0], [5]]]");
  expect(await scatter("[1, 1]")).toContain("a repeated index");
  expect(await scatter("[1, 3]")).toContain("outside the shape");
});

test("a convolution multiplies its padding", async () => {
  const op =
    "tosa.conv2d acc_type = f32, pad = array<i64: 0, 0, 1, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>";
  const zero = "0 : tensor<1xf32>";
  const type = "tensor<1x1x2x1xf32>";
  expect(
    await outcomeOfOp(op, type, `2 : ${type}`, `[[[[inf], [1]]]] : ${type}`, zero, zero, zero),
  ).toBe("[[[[nan], [inf]]]]");
});

test("a resize of integers repeats the edge before the first pixel", async () => {
  const body = `${shape("scale", [1, 1, 2, 1])}\n${shape("offset", [0, -1])}\n${shape("border", [0, 0])}
    %r = tosa.resize %a, %scale, %offset, %border {mode = BILINEAR}
      : (tensor<1x1x2x1xi8>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x1x4x1xi32>`;
  expect(
    await outcomeOf(body, "tensor<1x1x4x1xi32>", "[[[[10], [30]]]] : tensor<1x1x2x1xi8>"),
  ).toBe("[[[[20], [20], [40], [60]]]]");
});

test("a shape is computed from a dynamic size", async () => {
  const body = `${shape("two", [2])}
    %size = tosa.dim %a {axis = 0 : i32} : (tensor<?xi32>) -> !tosa.shape<1>
    %half = tosa.div_floor_shape %size, %two : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<1>
    %both = tosa.concat_shape %two, %half : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<2>
    %r = tosa.reshape %a, %both : (tensor<?xi32>, !tosa.shape<2>) -> tensor<?x?xi32>`;
  const halve = (values: string): Promise<string> =>
    outcomeOf(body, "tensor<?x?xi32>", ints(values));
  expect(await halve("[1, 2, 3, 4, 5, 6]")).toBe("[[1, 2, 3], [4, 5, 6]]");
  expect(await halve("[1, 2, 3]")).toContain("differ in size");
});
