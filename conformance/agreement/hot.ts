// Random programs whose loops run long enough for the evaluator to trace them. They print a hash
// of each buffer's bits, so a float must be rounded exactly as it is natively.
import type { Program } from "./program.ts";
import { BUFFERIZATION, programOf } from "./random.ts";
import { SCHEDULED_LOWERING, scheduleOf } from "./schedules.ts";
import { INTEGERS, type Part, range, shaped, Writer, widthOf } from "./writer.ts";

const TYPES = ["f32", "f32", "f32", "f64", "f16", "bf16", ...INTEGERS];
const LENGTH = 3000;
const isFloat = (type: string): boolean => type.includes("f");
const countOf = (shape: number[]): number => shape.reduce((a, b) => a * b, 1);

function loop(writer: Writer, count: number, write: (index: string) => void): void {
  const [index, from, to, by] = [writer.name(), ...[0, count, 1].map((n) => writer.constant(n))];
  writer.region(`scf.for ${index} = ${from} to ${to} step ${by} {`, () => write(index as string));
}

/** Scrambled numbers. Floats are below 4, and use all their digits unless they `areWhole`. */
function buffer(writer: Writer, count: number, type: string, areWhole = false): string {
  const name = writer.op(`memref.alloc() : memref<${count}x${type}>`);
  const [factor, shift] = [writer.between(2 ** 20, 2 ** 30) | 1, areWhole ? 29 : 0];
  loop(writer, count, (index) => {
    const word = (text: string, number: number): string =>
      writer.op(`arith.${text}, ${writer.constant(number, "i32")} : i32`);
    const scaled = word(`muli ${writer.op(`arith.index_cast ${index} : index to i32`)}`, factor);
    let value = word(
      `shrsi ${writer.op(`arith.muli ${scaled}, ${word(`addi ${scaled}`, 77)} : i32`)}`,
      shift,
    );
    if (isFloat(type)) {
      const scale = writer.constant((2 ** (shift - 29)).toExponential(20), "f64");
      value = writer.op(
        `arith.mulf ${writer.op(`arith.sitofp ${value} : i32 to f64`)}, ${scale} : f64`,
      );
      if (type !== "f64") value = writer.op(`arith.truncf ${value} : f64 to f32`);
      if (widthOf(type) < 32) value = writer.op(`arith.truncf ${value} : f32 to ${type}`);
    } else if (type !== "i32") {
      value = writer.op(`arith.${type === "i64" ? "extsi" : "trunci"} ${value} : i32 to ${type}`);
    }
    writer.lines.push(`memref.store ${value}, ${name}[${index}] : memref<${count}x${type}>`);
  });
  return name;
}

/** All NaNs count as one, and so do both zeros. */
function printHash(
  writer: Writer,
  count: number,
  type: string,
  load: (index: string) => string,
): void {
  const [index, sum, result] = [writer.name(), writer.name(), writer.name()];
  const bounds = `${writer.constant(0)} to ${writer.constant(count)} step ${writer.constant(1)}`;
  const head = `iter_args(${sum} = ${writer.constant(0, "i64")}) -> i64 {`;
  writer.region(`${result} = scf.for ${index} = ${bounds} ${head}`, () => {
    let value = load(index);
    const bits = `i${widthOf(type)}`;
    if (isFloat(type)) {
      const zero = writer.constant("0.0", type);
      const isPlain = writer.op(`arith.cmpf one, ${value}, ${zero} : ${type}`);
      value = writer.op(`arith.select ${isPlain}, ${value}, ${zero} : ${type}`);
      value = writer.op(`arith.bitcast ${value} : ${type} to ${bits}`);
    }
    if (bits !== "i64") value = writer.op(`arith.extui ${value} : ${bits} to i64`);
    const mixed = writer.op(`arith.muli ${sum}, ${writer.constant(1000003, "i64")} : i64`);
    writer.lines.push(`scf.yield ${writer.op(`arith.addi ${mixed}, ${value} : i64`)} : i64`);
  });
  writer.print(result, "i64");
}

function arithmetic(writer: Writer, scalar: string, type: string, known: string[]): string {
  const [a, b, c] = range(3).map(() => writer.pick(known.slice(-5)));
  const kind = writer.between(0, 9);
  const predicates = isFloat(scalar)
    ? ["cmpf olt", "cmpf uge", "cmpf une"]
    : ["cmpi slt", "cmpi ugt"];
  if (kind === 0) {
    const holds = writer.op(`arith.${writer.pick(predicates)}, ${a}, ${b} : ${type}`);
    return writer.op(`arith.select ${holds}, ${c}, ${a} : ${type.replace(scalar, "i1")}, ${type}`);
  }
  if (!isFloat(scalar)) {
    const name = writer.pick([
      "addi",
      "addi",
      "subi",
      "muli",
      "xori",
      "ori",
      "maxsi",
      "minsi",
      "minui",
    ]);
    return writer.op(`arith.${name} ${a}, ${b} : ${type}`);
  }
  if (kind === 1) return writer.op(`${writer.pick(["arith.negf", "math.absf"])} ${a} : ${type}`);
  if (kind < 4 && widthOf(scalar) > 16) return writer.op(`math.fma ${a}, ${b}, ${c} : ${type}`);
  const name = writer.pick([
    "addf",
    "addf",
    "subf",
    "mulf",
    "mulf",
    "divf",
    "maximumf",
    "minimumf",
  ]);
  return writer.op(`arith.${name} ${a}, ${b} : ${type}`);
}

/** Two loops that carry values, and whose accesses may well overlap. */
const nest: Part = (writer) => {
  const scalar = writer.pick(TYPES);
  const lanes = writer.pick([1, 1, 1, 3, 8, 18]);
  const type = lanes > 1 ? shaped("vector", [lanes], scalar) : scalar;
  const memref = `memref<${LENGTH}x${scalar}>`;
  const buffers = range(3).map(() => buffer(writer, LENGTH, scalar));
  const [outer, inner] = writer.pick([
    [40, 200],
    [600, 6],
    [90, 90],
  ]) as [number, number];
  const place = (i: string, j: string): string => {
    const terms = [
      writer.pick(["0", "d0", "d0 * 2", `${outer} - d0`, "d0 floordiv 7", "d0 mod 16"]),
      writer.pick([
        "0",
        "d1",
        "d1",
        "d1 * 3",
        `${inner} - d1`,
        "d1 mod 50",
        `d1 * ${Math.min(lanes, 8)}`,
      ]),
      writer.pick([0, 0, 1, 5, 100]),
    ];
    return writer.op(`affine.apply affine_map<(d0, d1) -> (${terms.join(" + ")})>(${i}, ${j})`);
  };
  const [dialect, types] = lanes > 1 ? ["vector", `${memref}, ${type}`] : ["memref", memref];
  const load = (from: string, at: string): string =>
    writer.op(`${dialect}.load ${from}[${at}] : ${types}`);
  const store = (value: string, to: string, at: string): unknown =>
    writer.lines.push(`${dialect}.store ${value}, ${to}[${at}] : ${types}`);
  const [source, target, other] = buffers as [string, string, string];

  loop(writer, outer, (i) => {
    const [j, result] = [writer.name(), writer.name()];
    const carried = range(writer.between(1, 2)).map(() => writer.name());
    const starts = carried.map((name) => `${name} = ${load(source, i)}`);
    const bounds = `${writer.constant(0)} to ${writer.constant(inner)} step ${writer.constant(writer.pick([1, 1, 2]))}`;
    const results = carried.map(() => type).join(", ");
    writer.region(
      `${result}:${carried.length} = scf.for ${j} = ${bounds} iter_args(${starts}) -> (${results}) {`,
      () => {
        const [at, to] = [place(i, j), writer.pick([target, target, source])];
        const known = [load(source, place(i, j)), load(source, place(i, j))];
        if (writer.between(0, 1)) known.push(load(to, writer.pick([at, at, place(i, j)])));
        known.push(...carried.slice(writer.between(0, 1)));
        for (const _ of range(writer.between(1, 5)))
          known.push(arithmetic(writer, scalar, type, known));
        const write = (): unknown => store(writer.pick(known.slice(-2)), to, at);
        const limit = writer.constant(writer.between(0, inner));
        const style = writer.between(0, 3);
        if (style === 1)
          writer.region(
            `scf.if ${writer.op(`arith.cmpi ult, ${place(i, j)}, ${limit} : index`)} {`,
            write,
          );
        if (style > 1) write();
        writer.lines.push(
          `scf.yield ${carried.map(() => writer.pick(known.slice(-3)))} : ${results}`,
        );
      },
    );
    for (const nth of carried.keys())
      store(
        `${result}#${nth}`,
        other,
        writer.op(`affine.apply affine_map<(d0) -> (d0 * 2 + ${nth * 1400})>(${i})`),
      );
  });
  for (const name of buffers)
    printHash(writer, LENGTH, scalar, (index) =>
      writer.op(`memref.load ${name}[${index}] : ${memref}`),
    );
};

function tensor(writer: Writer, shape: number[], type: string, areWhole = false): string {
  const count = countOf(shape);
  const name = buffer(writer, count, type, areWhole);
  const flat = shaped("tensor", [count], type);
  const whole = writer.op(
    `bufferization.to_tensor ${name} restrict : memref<${count}x${type}> to ${flat}`,
  );
  if (shape.length === 1) return whole;
  const groups = `[[${range(shape.length)}]] output_shape [${shape}]`;
  return writer.op(
    `tensor.expand_shape ${whole} ${groups} : ${flat} into ${shaped("tensor", shape, type)}`,
  );
}

function applyToTensors(
  writer: Writer,
  op: string,
  shapes: number[][],
  from: string,
  to: string,
  areWhole = false,
): void {
  const [a, b, c] = shapes.map((shape, nth) =>
    tensor(writer, shape, nth < 2 ? from : to, areWhole),
  );
  const [left, right, sums] = shapes.map((shape, nth) =>
    shaped("tensor", shape, nth < 2 ? from : to),
  );
  let result = writer.op(
    `linalg.${op} ins(${a}, ${b} : ${left}, ${right}) outs(${c} : ${sums}) -> ${sums}`,
  );
  const shape = shapes[2] ?? [];
  const flat = shaped("tensor", [countOf(shape)], to);
  if (shape.length > 1)
    result = writer.op(
      `tensor.collapse_shape ${result} [[${range(shape.length)}]] : ${sums} into ${flat}`,
    );
  printHash(writer, countOf(shape), to, (index) =>
    writer.op(`tensor.extract ${result}[${index}] : ${flat}`),
  );
}

const structured: Part = (writer) => {
  const [m, n, k] = writer.shuffle([
    writer.between(1, 40),
    writer.between(2, 40),
    writer.between(200, 300),
  ]) as [number, number, number];
  const map = (results: string): string => `affine_map<(m, n, k) -> (${results})>`;
  const [op, shapes] = writer.pick<[string, number[][]]>([
    [
      "matmul",
      [
        [m, k],
        [k, n],
        [m, n],
      ],
    ],
    [
      `matmul indexing_maps = [${["k, m", "n, k", "m, n"].map(map)}]`,
      [
        [k, m],
        [n, k],
        [m, n],
      ],
    ],
    ["matvec", [[m * 4, k], [k], [m * 4]]],
    [
      "batch_reduce_matmul",
      [
        [2, m, k],
        [2, k, n],
        [m, n],
      ],
    ],
    [
      "conv_2d_nhwc_hwcf",
      [
        [2, 9, 12, 5],
        [3, 2, 5, n],
        [2, 7, 11, n],
      ],
    ],
    [
      "depthwise_conv_1d_nwc_wc",
      [
        [2, 60, n],
        [5, n],
        [2, 56, n],
      ],
    ],
    [
      `elementwise kind = #linalg.elementwise_kind<${writer.pick(["sub", "mul", "max_signed"])}>`,
      range(3).map(() => [50, 333]),
    ],
  ]);
  const type = writer.pick(TYPES);
  const widens = !op.startsWith("elementwise") && widthOf(type) < 32 && writer.between(0, 2) > 0;
  applyToTensors(
    writer,
    op,
    shapes,
    type,
    widens ? `${type.slice(-3).includes("f") ? "f" : "i"}32` : type,
  );
};

export function hotProgram(seed: number): Program {
  const writer = new Writer(`hot ${seed}`);
  for (const part of [nest, nest, nest, structured]) part(writer);
  const cut = writer.between(1, BUFFERIZATION.length - 2);
  const first = [...BUFFERIZATION.slice(0, cut), "--mlir-print-op-generic"];
  return programOf(seed, writer, [first, BUFFERIZATION.slice(cut)]);
}

/** A matmul of whole numbers, which every schedule must get exactly. */
export function scheduledProgram(seed: number): Program {
  const writer = new Writer(`scheduled ${seed}`);
  const tiles = [writer.pick([2, 4, 5]), writer.pick([4, 8, 10]), writer.pick([1, 2, 3])];
  const [m, n, k] = tiles.map((tile) => tile * writer.between(6, 12) * (tile < 4 ? 4 : 1) + 1) as [
    number,
    number,
    number,
  ];
  applyToTensors(
    writer,
    "matmul",
    [
      [m, k],
      [k, n],
      [m, n],
    ],
    "f32",
    "f32",
    true,
  );
  const cut = writer.between(1, SCHEDULED_LOWERING.length - 2);
  const program = programOf(seed, writer, [
    [...SCHEDULED_LOWERING.slice(0, cut), "--mlir-print-op-generic"],
    [...SCHEDULED_LOWERING.slice(cut), "--test-transform-dialect-erase-schedule"],
  ]);
  const edge = writer.pick(["mask", "peel", "pad"] as const);
  return {
    ...program,
    text:
      program.text +
      scheduleOf({ sizes: [m, n, k], tiles, edge, hoists: writer.between(0, 1) > 0 }),
  };
}
