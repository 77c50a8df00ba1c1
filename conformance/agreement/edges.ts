// Random programs at the edges of ops: partly undefined integers, NaN and infinity, empty masks,
// broken promises that change no result, and for every other seed, indices of 32 bits.
import type { Program } from "./program.ts";
import { INTEGERS, type Part, range, Writer, widthOf } from "./writer.ts";

const LOWERING = [
  "--lower-vector-mask",
  "--affine-expand-index-ops",
  "--lower-affine",
  "--convert-scf-to-cf",
  "--convert-vector-to-llvm",
  "--arith-expand",
  "--finalize-memref-to-llvm",
  "--convert-arith-to-llvm",
  "--convert-index-to-llvm",
  "--convert-func-to-llvm",
  "--convert-cf-to-llvm",
  "--convert-ub-to-llvm",
  "--reconcile-unrealized-casts",
];
const NAN = "0x7FC00000";
const INFINITIES = ["0x7F800000", "0xFF800000"];

/** An index is printed as an i64, as the runner's printers take no other width. */
function showIndex(w: Writer, name: string, cast = "index_cast"): void {
  w.show(`arith.${cast} ${name} : index to i64`, "i64");
}

function knownBits(w: Writer): void {
  const type = w.pick(INTEGERS.slice(0, 3));
  const shift = w.between(0, 64 - widthOf(type));
  const slot = w.op(`llvm.alloca ${w.constant(1, "i32")} x i64 : (i32) -> !llvm.ptr`);
  const load = (): string => w.op(`llvm.load ${slot} : !llvm.ptr -> i64`);
  const by = w.constant(shift, "i64");
  const field = ((1n << BigInt(widthOf(type))) - 1n) << BigInt(shift);
  const rest = w.op(`llvm.and ${load()}, ${w.constant(BigInt.asIntN(64, ~field), "i64")} : i64`);
  const wide = w.op(`llvm.zext ${w.value(type)} : ${type} to i64`);
  const moved = w.op(`llvm.shl ${wide}, ${by} : i64`);
  w.lines.push(`llvm.store ${w.op(`llvm.or ${rest}, ${moved} : i64`)}, ${slot} : i64, !llvm.ptr`);
  const frozen = w.op(`llvm.freeze ${load()} : i64`);
  for (const whole of [load(), frozen]) {
    const back = w.op(`llvm.${w.pick(["lshr", "ashr"])} ${whole}, ${by} : i64`);
    w.show(`llvm.trunc ${back} : i64 to ${type}`, type);
  }
  w.show(`llvm.sub ${frozen}, ${frozen} : i64`, "i64");
}

function specialFloats(w: Writer): void {
  const special = (): string => w.pick([NAN, ...INFINITIES, "-2.0", "-0.5", "1.0", "3.0"]);
  const [a, b] = range(2).map(() => w.constant(special(), "f32"));
  const name = w.pick(["addf", "mulf", "divf", "remf", "maximumf", "minimumf", "maxnumf"]);
  w.print(w.op(`arith.${name} ${a}, ${b} : f32`), "f32");
  const row = w.constant(`dense<[${range(4).map(special)}]>`, "vector<4xf32>");
  const kind = w.pick(["add", "mul", "maxnumf", "minnumf", "maximumf", "minimumf"]);
  const reduce = `vector.reduction <${kind}>, ${row}, ${a} : vector<4xf32> into f32`;
  w.print(w.op(reduce), "f32");
  // 22.1.8 fills the lanes that are off with a finite number for these two.
  if (kind.endsWith("imumf")) return;
  const mask = w.op(`vector.constant_mask [${w.between(0, 2)}] : vector<4xi1>`);
  w.print(w.op(`vector.mask ${mask} { ${reduce} } : vector<4xi1> -> f32`), "f32");
}

function atomics(w: Writer): void {
  const type = w.pick(INTEGERS);
  const cell = w.op(`memref.alloca() : memref<${type}>`);
  const kind = w.pick(["addi", "assign", "maxs", "maxu", "mins", "minu", "ori", "andi", "xori"]);
  w.lines.push(`memref.store ${w.value(type)}, ${cell}[] : memref<${type}>`);
  w.show(
    `memref.atomic_rmw ${kind} ${w.value(type)}, ${cell}[] : (${type}, memref<${type}>) -> ${type}`,
    type,
  );
  w.show(`memref.load ${cell}[] : memref<${type}>`, type);
}

function indices(w: Writer): void {
  // They go through memory, so that no fold computes with 64 bits what the target does with 32.
  const pair = w.op("memref.alloca() : memref<2xindex>");
  const [a, b] = range(2).map((at) => {
    const place = `${pair}[${w.constant(at)}] : memref<2xindex>`;
    w.lines.push(
      `memref.store ${w.op(`arith.index_cast ${w.value("i64")} : i64 to index`)}, ${place}`,
    );
    return w.op(`memref.load ${place}`);
  });
  const total = w.pick(["addi", "subi", "muli", "maxui", "minsi", "xori"]);
  showIndex(w, w.op(`arith.${total} ${a}, ${b} : index`), "index_castui");
  const partial = w.pick(["divui", "divsi", "remui", "shli", "shrui", "shrsi"]);
  showIndex(w, w.op(`arith.${partial} ${a}, ${w.constant(w.between(2, 31))} : index`));
  w.show(`arith.cmpi ${w.pick(["ult", "slt", "eq"])}, ${a}, ${b} : index`, "i1");
}

function pastTheBound(w: Writer): void {
  const parts = w.name();
  const basis = range(3).map(() => w.between(2, 4));
  const linear = w.constant(w.between(-99, 199));
  w.lines.push(
    `${parts}:3 = affine.delinearize_index ${linear} into (${basis}) : index, index, index`,
  );
  for (const at of range(3)) showIndex(w, `${parts}#${at}`);
  const any = range(3).map(() => w.constant(w.between(0, 9)));
  showIndex(w, w.op(`affine.linearize_index disjoint [${any}] by (${basis}) : index`));
}

const PARTS: Part[] = [knownBits, specialFloats, atomics, indices, pastTheBound];

export function edgeProgram(seed: number): Program {
  const writer = new Writer(`edges ${seed}`);
  for (const part of writer.shuffle([...PARTS, ...PARTS])) part(writer);
  const isNarrow = seed % 2 === 0;
  // This cast tells the evaluator the width of an index before any pass does.
  if (isNarrow)
    writer.show(
      `builtin.unrealized_conversion_cast ${writer.constant(seed)} : index to i32`,
      "i32",
    );
  const passes = LOWERING.map((pass) =>
    isNarrow && /(memref|arith|index|func|cf|ub)-to-llvm/.test(pass)
      ? `${pass}=index-bitwidth=32`
      : pass,
  );
  const text = ["func.func @main() {", ...writer.lines, "return", "}", ""];
  const cut = writer.between(1, LOWERING.length - 2);
  return {
    name: `seed ${seed}`,
    text: text.join("\n"),
    stages: [[...passes.slice(0, cut), "--mlir-print-op-generic"], passes.slice(cut)],
    entry: "main",
    runner: ["-entry-point-result=void"],
  };
}
