import { expect, test } from "vitest";
import { outcomeOf } from "./dialects.ts";

const sparse = (levels: string, shape = "2x4"): string =>
  `tensor<${shape}xf32, #sparse_tensor.encoding<{map = (i, j) -> (${levels})}>>`;
const CSR = sparse("i : dense, j : compressed");
const BLOCKS = sparse(
  "i floordiv 2 : dense, j floordiv 2 : compressed, i mod 2 : dense, j mod 2 : dense",
);
const COLUMNS = sparse("j : compressed(nonunique), i : singleton");
const MATRIX = "[[0, 0, 0, 1], [0, 0, 2, 3]]";

test.each([
  [CSR, "positions %a {level = 1 : index}", "index", "[0, 1, 3]"],
  [CSR, "coordinates %a {level = 1 : index}", "index", "[3, 2, 3]"],
  [COLUMNS, "coordinates_buffer %a", "index", "[2, 1, 3, 0, 3, 1]"],
  [COLUMNS, "values %a", "f32", "[2, 1, 3]"],
  [BLOCKS, "values %a", "f32", "[0, 1, 2, 3]"],
])("the arrays of %s: %s", async (type, op, element, expected) => {
  const result = `memref<?x${element}>`;
  const body = `%r = sparse_tensor.${op} : ${type} to ${result}`;
  expect(await outcomeOf(body, result, `${MATRIX} : ${type}`)).toBe(expected);
});

test("foreach visits the entries in the order of their storage", async () => {
  const body = `%zero = arith.constant 0.0 : f32
    %r = sparse_tensor.foreach in %a init(%zero) : ${COLUMNS}, f32 -> f32 do {
    ^bb0(%i: index, %j: index, %x: f32, %sum: f32):
      vector.print %i : index
      %next = arith.addf %sum, %x : f32
      sparse_tensor.yield %next : f32
    }`;
  expect(await outcomeOf(body, "f32", `${MATRIX} : ${COLUMNS}`)).toBe("1\n0\n1\n6");
});

test("reinterpret_map keeps the levels", async () => {
  const rows = sparse("i : compressed(nonunique), j : singleton", "4x2");
  const body = `%r = sparse_tensor.reinterpret_map %a : ${COLUMNS} to ${rows}`;
  expect(await outcomeOf(body, rows, `${MATRIX} : ${COLUMNS}`)).toBe(
    "[[0, 0], [0, 0], [0, 2], [1, 3]]",
  );
});

test("the entries of a computed tensor are not counted, as it may store zeros", async () => {
  const count = (name: string): Promise<string> =>
    outcomeOf(
      `%none = arith.subf %a, %a : ${CSR}\n%r = sparse_tensor.number_of_entries %${name} : ${CSR}`,
      "index",
      `${MATRIX} : ${CSR}`,
    );
  expect(await count("a")).toBe("3");
  expect(await count("none")).toContain("may store zeros");
});

test("a zero that may be skipped times an infinity is undefined", async () => {
  const body = `%r = arith.mulf %a, %b : ${CSR}`;
  expect(
    await outcomeOf(body, CSR, `${MATRIX} : ${CSR}`, `[[inf, 1, 1, inf], [1, 1, 1, 2]] : ${CSR}`),
  ).toBe("[[undefined, 0, 0, inf], [0, 0, 2, 6]]");
});

test("another encoding means nothing", async () => {
  const type = 'tensor<2xi32, "mine">';
  expect(await outcomeOf(`%r = arith.addi %a, %a : ${type}`, type, `[1, 2] : ${type}`)).toBe(
    "[2, 4]",
  );
});
