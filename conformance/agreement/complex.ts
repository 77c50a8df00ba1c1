// Random programs of complex numbers.
import type { Program } from "./program.ts";
import { BUFFERIZATION, programOf } from "./random.ts";
import { anyShape, constantTensor, typeOf } from "./tensors.ts";
import { range, Writer } from "./writer.ts";

const PARTS_PER_PROGRAM = 12;
const IN_LIBM = ["cos", "sin", "tan", "tanh", "log", "sqrt"];
const UNARY = [...IN_LIBM, "exp", "expm1", "log1p", "rsqrt", "sign", "neg", "conj"];
const BINARY = ["add", "sub", "mul", "div", "pow", "atan2"];
const INFINITY = "0x7FF0000000000000";
const SPECIAL = [
  INFINITY,
  "0xFFF0000000000000",
  "0x7FF8000000000000",
  "0.0",
  "-0.0",
  "-2.0",
  "1.0",
];

type ComplexPart = (writer: Writer, part: string, type: string) => void;

/** Off both axes, where the branch cuts lie. */
const anyPart = (writer: Writer): string => ((writer.between(-150, 149) + 0.5) / 64).toFixed(7);

const anyNumber = (writer: Writer, type: string, draw = anyPart): string =>
  writer.op(
    `complex.constant [${range(2).map(() => `${draw(writer)} : ${type.slice(8, -1)}`)}] : ${type}`,
  );

const partsOf = (writer: Writer, name: string, type: string): string[] =>
  ["re", "im"].map((which) => writer.op(`complex.${which} ${name} : ${type}`));

/** Adds a multiple of the number's size to each part, as a small part has few right digits. */
function printRounded(writer: Writer, name: string, part: string, type: string): void {
  const size = writer.op(`complex.abs ${name} : ${type}`);
  const offset = writer.op(`arith.mulf ${size}, ${writer.constant("8.0", part)} : ${part}`);
  for (const value of partsOf(writer, name, type))
    writer.show(`arith.addf ${value}, ${offset} : ${part}`, part);
}

const arithmetic: ComplexPart = (writer, part, type) => {
  const [a, b] = [anyNumber(writer, type), anyNumber(writer, type)];
  const power = writer.constant(writer.between(-4, 4), "i32");
  for (const text of [
    `${writer.pick(UNARY)} ${a} : ${type}`,
    `${writer.pick(BINARY)} ${a}, ${b} : ${type}`,
    `powi ${b}, ${power} : ${type}, i32`,
  ])
    printRounded(writer, writer.op(`complex.${text}`), part, type);
};

const questions: ComplexPart = (writer, part, type) => {
  const [a, b] = range(2).map(() => anyNumber(writer, type, () => writer.pick(["1.5", "-2.0"])));
  writer.show(`complex.${writer.pick(["eq", "neq"])} ${a}, ${b} : ${type}`, "i1");
  writer.show(`complex.${writer.pick(["abs", "angle"])} ${a} : ${type}`, part);
};

const contraction: ComplexPart = (writer, part, type) => {
  const [rows = 0, inner = 0, columns = 0] = anyShape(writer, 3);
  const [a, b, c] = [
    [rows, inner],
    [inner, columns],
    [rows, columns],
  ].map((shape) =>
    constantTensor(writer, shape, type, () => `(${anyPart(writer)}, ${anyPart(writer)})`),
  );
  if (!a || !b || !c) return;
  const product = writer.op(
    `linalg.matmul ins(${a.name}, ${b.name} : ${typeOf(a)}, ${typeOf(b)}) outs(${c.name} : ${typeOf(c)}) -> ${typeOf(c)}`,
  );
  const at = c.shape.map((size) => writer.constant(writer.between(0, size - 1)));
  printRounded(writer, writer.op(`tensor.extract ${product}[${at}] : ${typeOf(c)}`), part, type);
};

const stored: ComplexPart = (writer, part, type) => {
  const buffer = writer.op(`memref.alloca() : memref<3x${type}>`);
  const place = `${buffer}[${writer.constant(writer.between(0, 2))}] : memref<3x${type}>`;
  const made = writer.op(`complex.create ${writer.value(part)}, ${writer.value(part)} : ${type}`);
  writer.lines.push(`memref.store ${made}, ${place}`);
  for (const value of partsOf(writer, writer.op(`memref.load ${place}`), type))
    writer.print(value, part);
};

/** Infinities, NaNs and branch cuts, for which the C library is the oracle. */
const special: ComplexPart = (writer, part, type) => {
  const name = writer.pick(IN_LIBM);
  const number = anyNumber(writer, type, () => writer.pick(SPECIAL));
  const parts = partsOf(writer, writer.op(`complex.${name} ${number} : ${type}`), type);
  // Annex G leaves the sign of an infinity open where the other part is NaN.
  const isOpen = writer.op(`arith.cmpf uno, ${parts} : ${part}`);
  for (const value of parts) {
    const size = writer.op(`math.absf ${value} : ${part}`);
    writer.show(`arith.select ${isOpen}, ${size}, ${value} : ${part}`, part);
  }
};

/** Every third one is lowered to calls to the C library. */
export function complexProgram(seed: number): Program {
  const writer = new Writer(`complex ${seed}`);
  const usesLibm = seed % 3 === 0;
  for (let count = 0; count < PARTS_PER_PROGRAM; count++) {
    const part = usesLibm ? "f64" : writer.pick(["f32", "f64"]);
    const write = usesLibm
      ? special
      : writer.pick([arithmetic, arithmetic, questions, contraction, stored]);
    write(writer, part, `complex<${part}>`);
  }
  const first = usesLibm ? ["--convert-complex-to-libm"] : [];
  const cut = BUFFERIZATION.indexOf("--convert-math-to-llvm");
  return programOf(seed, writer, [
    [...first, ...BUFFERIZATION.slice(0, cut), "--convert-complex-to-standard"],
    BUFFERIZATION.slice(cut),
  ]);
}
