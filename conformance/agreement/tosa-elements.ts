// TOSA's elementwise ops, and those that move elements.
import { anyShape, constantTensor, printTensor, typeOf } from "./tensors.ts";
import type { TosaPart } from "./tosa-writer.ts";
import { range, widthOf } from "./writer.ts";

const INTEGERS = ["i8", "i16", "i32"];
const BINARY: Record<string, string[]> = {
  f32: ["add", "sub", "maximum", "minimum", "equal", "greater", "greater_equal"],
  i32: ["add", "sub", "maximum", "minimum", "equal", "greater", "greater_equal", "bitwise_and"],
  i8: ["bitwise_or", "bitwise_xor"],
  i1: ["logical_and", "logical_or", "logical_xor"],
};
const UNARY: Record<string, string[]> = {
  f32: [
    "abs",
    "ceil",
    "floor",
    "cos",
    "sin",
    "exp",
    "log",
    "erf",
    "tanh",
    "sigmoid",
    "rsqrt",
    "reciprocal",
  ],
  i32: ["abs", "bitwise_not", "clz", "identity"],
  i1: ["logical_not"],
};

const binary: TosaPart = (tosa, writer) => {
  const element = writer.pick(Object.keys(BINARY));
  const name = writer.pick(BINARY[element] ?? []);
  const shape = anyShape(writer);
  const sides = shape.map(() => writer.between(0, 2));
  const operands = [0, 1].map((side) =>
    tosa.data(
      shape.map((size, dim) => (sides[dim] === side ? 1 : size)),
      element,
      -6,
      6,
    ),
  );
  tosa.show(name, operands, { shape, element: /equal|greater/.test(name) ? "i1" : element });
  tosa.show("select", [tosa.data(shape, "i1"), ...operands], { shape, element });
};

const unary: TosaPart = (tosa, writer) => {
  const element = writer.pick(Object.keys(UNARY));
  const input = tosa.data(anyShape(writer), element, -20, 20);
  for (const name of writer.shuffle(UNARY[element] ?? []).slice(0, 3))
    tosa.show(name, [input], input);
};

const restricted: TosaPart = (tosa, writer) => {
  const input = tosa.data(anyShape(writer), writer.pick(INTEGERS));
  const amounts = tosa.data(input.shape, input.element, 0, widthOf(input.element) - 1);
  tosa.show(writer.pick(["logical_left_shift", "logical_right_shift"]), [input, amounts], input);
  // The lowering of a rounded shift by 0 shifts by -1, which is poison.
  const positive = tosa.data(input.shape, input.element, 1, 7);
  tosa.show(
    "arithmetic_right_shift",
    [input, positive],
    input,
    `round = ${writer.pick([true, false])}`,
  );
  if (input.element === "i32") tosa.show("intdiv", [input, positive], input);
  const base = tosa.data(input.shape, "f32", 1, 20);
  tosa.show("pow", [base, tosa.data(input.shape, "f32", -9, 9)], base);
};

const ordered: TosaPart = (tosa, writer) => {
  const input = tosa.withNaNs(anyShape(writer));
  const other = tosa.withNaNs(input.shape);
  tosa.show(writer.pick(["maximum", "minimum"]), [input, other], input, tosa.nanMode());
  tosa.show("clamp", [input], input, "min_val = -2.0 : f32", "max_val = 1.5 : f32", tosa.nanMode());
  const bytes = tosa.data(input.shape, "i8");
  tosa.show("clamp", [bytes], bytes, "min_val = -30 : i8", "max_val = 7 : i8");
};

const cast: TosaPart = (tosa, writer) => {
  const [from = "", element = ""] = writer.shuffle([...INTEGERS, "i1", "f32", "f32", "f16"]);
  const limit = from === "i8" ? 127 : 2000;
  const input = tosa.data(anyShape(writer), from, -limit, limit);
  tosa.show("cast", [input], { ...input, element });
};

const multiply: TosaPart = (tosa, writer) => {
  const element = writer.pick([...INTEGERS, "f32"]);
  const shape = anyShape(writer);
  const shift = tosa.scalar(element === "i32" ? writer.pick([0, 8, 13]) : 0, "i8");
  const [a, b] = [tosa.data(shape, element), tosa.data(shape, element)];
  tosa.show("mul", [a, b, shift], { shape, element: element === "f32" ? element : "i32" });
  tosa.show("negate", [a, tosa.zeroPoint(element), tosa.zeroPoint(element)], a);
};

const rescale: TosaPart = (tosa, writer) => {
  const input = tosa.data(anyShape(writer), writer.pick(INTEGERS));
  const element = writer.pick(INTEGERS);
  const [isWide, isPerChannel] = [writer.pick([true, false]), writer.pick([true, false])];
  const channels = isPerChannel ? input.shape.slice(-1) : [1];
  const bits = isWide ? 31 : 15;
  const multiplier = tosa.data(channels, `i${bits + 1}`, 2 ** (bits - 1), 2 ** bits - 1);
  const shift = tosa.data(channels, "i8", bits - 2, bits + 4);
  const isUnsigned = input.element === "i8" && element !== "i32" && writer.pick([true, false]);
  tosa.show(
    "rescale",
    [input, multiplier, shift, tosa.zeroPoint(input.element), tosa.zeroPoint(element)],
    { ...input, element },
    `scale32 = ${isWide}, per_channel = ${isPerChannel}`,
    `rounding_mode = #tosa.rounding_mode<${isWide ? writer.pick(["SINGLE", "DOUBLE"]) : "SINGLE"}_ROUND>`,
    `input_unsigned = ${isUnsigned}, output_unsigned = false`,
  );
};

const table: TosaPart = (tosa, writer) => {
  const shape = anyShape(writer);
  if (writer.between(0, 1))
    tosa.show("table", [tosa.data(shape, "i8", -128, 127), tosa.data([256], "i8")], {
      shape,
      element: "i8",
    });
  else
    tosa.show(
      "table",
      [tosa.data(shape, "i16", -32768, 32767), tosa.data([513], "i16", -9999, 9999)],
      { shape, element: "i32" },
    );
};

const move: TosaPart = (tosa, writer) => {
  const input = tosa.data(anyShape(writer), writer.pick(["f32", "i8"]));
  const { shape, element } = input;
  const like = (size: (old: number, dim: number) => number) => ({
    shape: shape.map(size),
    element,
  });
  const axis = writer.between(0, shape.length - 1);
  const order = writer.shuffle(range(shape.length));
  const permuted = like((_, dim) => shape[order[dim] ?? 0] ?? 0);
  const starts = shape.map((size) => writer.between(0, size - 1));
  const rest = like((size, dim) => writer.between(1, size - (starts[dim] ?? 0)));
  const counts = shape.map(() => writer.between(1, 2));
  const padding = counts.flatMap((count) => writer.shuffle([0, count]));
  const longer = (by: number) => like((size, dim) => (dim === axis ? size + by : size));
  writer.pick([
    () => tosa.show("reverse", [input], input, `axis = ${axis} : i32`),
    () => tosa.show("transpose", [input], permuted, `perms = array<i32: ${order}>`),
    () => tosa.show("reshape", [input, permuted.shape], permuted),
    () => tosa.show("slice", [input, starts, rest.shape], rest),
    () =>
      tosa.show(
        "tile",
        [input, counts],
        like((size, dim) => size * (counts[dim] ?? 0)),
      ),
    () =>
      tosa.show(
        "pad",
        [input, padding, tosa.scalar(7, element)],
        like((size, dim) => size + (counts[dim] ?? 0)),
      ),
    () =>
      tosa.show(
        "concat",
        [input, tosa.data(longer(1).shape, element)],
        longer(1 + (shape[axis] ?? 0)),
        `axis = ${axis} : i32`,
      ),
  ])();
};

const indexed: TosaPart = (tosa, writer) => {
  const [batch = 0, rows = 0, channels = 0] = anyShape(writer, 3);
  const values = tosa.data([batch, rows, channels], "f32");
  const count = writer.between(1, rows);
  const distinct = range(batch).flatMap(() => writer.shuffle(range(rows)).slice(0, count));
  const indices = constantTensor(writer, [batch, count], "i32", () => distinct.shift() ?? 0);
  const listed = tosa.data([batch, count, channels], "f32");
  tosa.show("gather", [values, indices], listed);
  tosa.show("scatter", [values, indices, listed], values);
};

const loop: TosaPart = (tosa, writer) => {
  const [start, limit] = [tosa.data([], "i32", 1, 9), tosa.data([], "i32", 1, 200)];
  const [type, truth] = [typeOf(start), { shape: [], element: "i1" }];
  const [result, tested, carried, chosen] = range(4).map(() => ({ ...start, name: writer.name() }));
  if (!result || !tested || !carried || !chosen) return;
  const yields = (tensor: typeof start): void => {
    writer.lines.push(`tosa.yield ${tensor.name} : ${typeOf(tensor)}`);
  };
  writer.region(
    `${result.name} = "tosa.while_loop"(${start.name}) ({ ^bb0(${tested.name}: ${type}):`,
    () => {
      yields(tosa.op("greater", [limit, tested], truth));
      writer.lines.push(`}, { ^bb0(${carried.name}: ${type}):`);
      const isSmall = tosa.op("greater", [tosa.data([], "i32", 20, 20), carried], truth);
      writer.region(
        `${chosen.name} = "tosa.cond_if"(${isSmall.name}, ${carried.name}) ({`,
        () => {
          for (const [at, step] of [carried, start].entries()) {
            const given = { ...start, name: writer.name() };
            writer.lines.push(`${at ? "}, {" : ""} ^bb0(${given.name}: ${type}):`);
            yields(tosa.op("add", [given, step], start));
          }
        },
        `}) : (tensor<i1>, ${type}) -> ${type}`,
      );
      yields(chosen);
    },
    `}) : (${type}) -> ${type}`,
  );
  printTensor(writer, result);
};

export const TOSA_ELEMENT_PARTS = [
  binary,
  unary,
  restricted,
  ordered,
  cast,
  multiply,
  rescale,
  table,
  move,
  move,
  indexed,
  loop,
];
