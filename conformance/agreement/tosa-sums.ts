// TOSA's ops whose elements each combine many of their operands'.
import { anyShape, typeOf } from "./tensors.ts";
import type { TosaPart } from "./tosa-writer.ts";
import { range, type Writer } from "./writer.ts";

const list = (name: string, values: number[]): string => `${name} = array<i64: ${values}>`;
const sumTypeOf = (element: string): string => (element === "f32" ? element : "i32");

const reduce: TosaPart = (tosa, writer) => {
  const whole = anyShape(writer);
  const at = writer.between(0, whole.length - 1);
  const [axis, shape] = [`axis = ${at} : i32`, whole.with(at, 1)];
  const element = writer.pick(["f32", "i32"]);
  const input = tosa.data(whole, element, -9, 9);
  tosa.show(
    `reduce_${writer.pick(["sum", "product", "max", "min"])}`,
    [input],
    { shape, element },
    axis,
  );
  tosa.show(
    `reduce_${writer.pick(["all", "any"])}`,
    [tosa.data(whole, "i1")],
    { shape, element: "i1" },
    axis,
  );
  const unordered = tosa.withNaNs(whole);
  tosa.show(
    `reduce_${writer.pick(["max", "min"])}`,
    [unordered],
    { ...unordered, shape },
    axis,
    tosa.nanMode(),
  );
  const places = { shape: whole.toSpliced(at, 1), element: "i32" };
  tosa.show("argmax", [writer.pick([input, unordered])], places, axis, tosa.nanMode());
};

const matmul: TosaPart = (tosa, writer) => {
  const [batch = 0, rows = 0, inner = 0] = anyShape(writer, 3);
  const [columns, element] = [writer.pick([1, 3, 70]), writer.pick(["f32", "i8"])];
  const [a, b] = [
    tosa.data([batch, rows, inner], element),
    tosa.data([batch, inner, columns], element),
  ];
  tosa.show("matmul", [a, b, tosa.zeroPoint(element), tosa.zeroPoint(element)], {
    shape: [batch, rows, columns],
    element: sumTypeOf(element),
  });
};

/** The sizes and the attributes of one that fits its input exactly. */
function anyWindow(writer: Writer, rank: number, mostDilation: number) {
  const dims = range(rank).map(() => {
    for (;;) {
      const [kernel, stride] = [writer.between(1, 3), writer.between(1, 2)];
      const [dilation, output] = [writer.between(1, mostDilation), writer.between(1, 3)];
      const [before, after] = [writer.between(0, kernel - 1), writer.between(0, kernel - 1)];
      const input = (output - 1) * stride + (kernel - 1) * dilation + 1 - before - after;
      if (input > 0) return { kernel, stride, dilation, output, input, pad: [before, after] };
    }
  });
  return (key: keyof (typeof dims)[number]): number[] => dims.flatMap((dim) => dim[key]);
}

const convolve: TosaPart = (tosa, writer) => {
  const name = writer.pick(["conv2d", "conv3d", "depthwise_conv2d", "transpose_conv2d"]);
  const isTransposed = name === "transpose_conv2d";
  const of = anyWindow(writer, name === "conv3d" ? 3 : 2, isTransposed ? 1 : 2);
  const [batch = 0, inputs = 0, filters = 0] = anyShape(writer, 3);
  const [element, isDepthwise] = [writer.pick(["f32", "i8"]), name === "depthwise_conv2d"];
  const outputs = isDepthwise ? inputs * filters : filters;
  const weights = isDepthwise
    ? [...of("kernel"), inputs, filters]
    : [filters, ...of("kernel"), inputs];
  tosa.show(
    name,
    [
      tosa.data([batch, ...of(isTransposed ? "output" : "input"), inputs], element),
      tosa.data(weights, element),
      tosa.data([outputs], sumTypeOf(element)),
      tosa.zeroPoint(element),
      tosa.zeroPoint(element),
    ],
    {
      shape: [batch, ...of(isTransposed ? "input" : "output"), outputs],
      element: sumTypeOf(element),
    },
    `acc_type = ${sumTypeOf(element)}`,
    list("stride", of("stride")),
    ...(isTransposed
      ? [
          list(
            "out_pad",
            of("pad").map((amount) => -amount),
          ),
        ]
      : [list("pad", of("pad")), list("dilation", of("dilation"))]),
  );
};

const pool: TosaPart = (tosa, writer) => {
  const of = anyWindow(writer, 2, 1);
  const [batch = 0, channels = 0] = anyShape(writer, 2);
  const element = writer.pick(["f32", "i8", "i16"]);
  const input = tosa.data([batch, ...of("input"), channels], element);
  const output = { shape: [batch, ...of("output"), channels], element };
  const window = (["kernel", "stride", "pad"] as const).map((key) => list(key, of(key)));
  tosa.show("max_pool2d", [input], output, ...window);
  const operands = [input, tosa.zeroPoint(element), tosa.zeroPoint(element)];
  tosa.show("avg_pool2d", operands, output, ...window, `acc_type = ${sumTypeOf(element)}`);
};

const resize: TosaPart = (tosa, writer) => {
  const element = writer.pick(["f32", "i8"]);
  const dims = range(2).map(() => {
    const [input, up, down] = [writer.between(2, 4), writer.between(1, 5), writer.between(1, 3)];
    // The lowering for integers rounds a negative place toward zero, and not down.
    const offset = writer.between(element === "f32" ? -up : 0, up - 1);
    const span = (input - 1) * up - offset;
    const steps = Math.floor((span + up - 1) / down);
    return { input, output: steps + 1, scale: [up, down], offset, border: steps * down - span };
  });
  const of = (key: keyof (typeof dims)[number]): number[] => dims.flatMap((dim) => dim[key]);
  const mode = writer.pick(["BILINEAR", "NEAREST_NEIGHBOR"]);
  const result = tosa.op(
    "resize",
    [tosa.data([2, ...of("input"), 2], element), of("scale"), of("offset"), of("border")],
    { shape: [2, ...of("output"), 2], element: mode === "BILINEAR" ? sumTypeOf(element) : element },
    `mode = #tosa.resize_mode<${mode}>`,
  );
  if (element === "f32") tosa.showRounded(result);
  else tosa.show("identity", [result], result);
};

const fourier: TosaPart = (tosa, writer) => {
  const [whole, isReal] = [
    [2, writer.pick([2, 4]), writer.pick([2, 8])],
    writer.pick([true, false]),
  ];
  const parts = range(isReal ? 1 : 2).map(() => tosa.data(whole, "f32", -20, 20));
  const like = { shape: isReal ? whole.with(2, (whole[2] ?? 0) / 2 + 1) : whole, element: "f32" };
  const call = isReal
    ? tosa.call("rfft2d", parts)
    : tosa.call("fft2d", parts, [`inverse = ${writer.pick([true, false])}`]);
  const names = [writer.name(), writer.name()];
  writer.lines.push(`${names} = ${call} (${typeOf(like)}, ${typeOf(like)})`);
  for (const name of names) tosa.showRounded({ ...like, name });
};

export const TOSA_SUM_PARTS = [reduce, matmul, convolve, convolve, pool, resize, fourier];
