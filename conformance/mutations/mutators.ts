// The wrong versions of one op, by kind. Each works on the op's text in the generic form.
import { splitList } from "../native/generic.ts";

export const KINDS = ["op", "constant", "bound", "predicate", "map", "mask", "barrier"] as const;
export type Kind = (typeof KINDS)[number];

export interface Site {
  name: string;
  /** The op's first line. */
  line: string;
  operands: string[];
  operandTypes: string[];
  resultType: string;
}

/** What takes the place of the op's first line. */
export interface Change {
  text: string;
  /** The value that takes over the uses of the op's result. */
  forwards?: string;
  /** It goes after the next op, or before the one before. */
  moves?: 1 | -1;
}

const family = (dialect: string, names: string): string[] =>
  names.split(" ").map((name) => `${dialect}.${name}`);
const OP_FAMILIES = [
  family("arith", "addf subf mulf divf"),
  family("arith", "maximumf minimumf maxnumf minnumf"),
  family("arith", "addi subi muli"),
  family("arith", "andi ori xori"),
  family("arith", "maxsi minsi maxui minui"),
  family("arith", "divsi divui remsi remui ceildivsi floordivsi"),
  family("arith", "shli shrsi shrui"),
  family("arith", "extsi extui"),
  family("arith", "sitofp uitofp"),
  family("arith", "index_cast index_castui"),
  family("math", "exp exp2 log sqrt rsqrt tanh sin cos erf"),
  family("math", "absf ceil floor round roundeven trunc"),
  family("index", "add sub mul divs divu rems maxs mins"),
  family("affine", "min max"),
  family("complex", "add sub mul div"),
  family("complex", "re im abs"),
  family("llvm", "fadd fsub fmul fdiv"),
  family("llvm", "add sub mul sdiv udiv srem"),
  family("llvm", "and or xor shl lshr ashr"),
  family("llvm", "sext zext"),
  family("tosa", "add sub maximum minimum"),
  family("tosa", "abs ceil floor exp log tanh sigmoid"),
  family("tosa", "reduce_sum reduce_product"),
  family("tosa", "reduce_max reduce_min"),
  family("gpu", "thread_id block_id"),
];
const COMBINERS = [
  "add mul",
  "maximumf minimumf maxnumf minnumf",
  "maxsi minsi maxui minui",
  "and or xor",
];
const ORDERED =
  /\.(?:f?sub[fi]?|[fsu]?div\w*|[fsu]?rem\w*|sh[lr]\w*|[la]shr|powf?|select|outerproduct)$/;
const DROPPABLE = /^(?:arith|math|tosa|complex)\.|^llvm\.(?:f?add|f?sub|f?mul|intr)/;
const WRITE = /\.(?:store|copy|transfer_write|maskedstore|scatter)$/;
const CONSTANT =
  /^(?:arith\.constant|index\.constant|llvm\.mlir\.constant|tosa\.const|tosa\.clamp|memref\.global)$/;
const NUMBER =
  /(?<=(?:value|_val) = |dense<\[*|dense<[^>]*, \[*)(?:0x[\dA-F]{1,16}\b|-?\d+(?:\.\d+(?:e[-+]\d+)?)?|true|false)/gi;
const INTEGER = /(?<![\w.-])-?\d{1,9}(?![\w.])/g;
/** Of a long list, only the first matches are changed. */
const MOST_MATCHES = 32;

/** Each text in which one match has become one of its alternatives. */
function varied(
  text: string,
  pattern: RegExp,
  alternatives: (found: string) => string[],
): string[] {
  return [...text.matchAll(pattern).take(MOST_MATCHES)].flatMap(({ 0: found, index }) =>
    alternatives(found)
      .filter((other) => other !== found)
      .map((other) => text.slice(0, index) + other + text.slice(index + found.length)),
  );
}

const offByOne = (number: string): string[] => [1n, -1n].map((by) => `${BigInt(number) + by}`);
const inIntegers = (text: string): string[] => varied(text, INTEGER, offByOne);
const among =
  (groups: string[][]) =>
  (name: string): string[] =>
    groups.find((group) => group.includes(name)) ?? [];

function swaps(list: string): string[] {
  const items = splitList(list);
  return items.slice(1).map((item, at) => items.toSpliced(at, 2, item, items[at] ?? "").join(", "));
}

function withOperands({ line }: Site, operands: string[]): string {
  return line.replace(/"\([^)]*\)/, `"(${operands.join(", ")})`);
}

/** One of these operands is greater or less by 1. */
function shifted(site: Site, positions: number[]): string[] {
  return positions.flatMap((nth) =>
    [1, -1].map((by) => {
      const type = site.operandTypes[nth];
      return [
        `%by = "arith.constant"() <{value = ${by} : ${type}}> : () -> ${type}`,
        `%off = "arith.addi"(${site.operands[nth]}, %by) : (${type}, ${type}) -> ${type}`,
        withOperands(site, site.operands.with(nth, "%off")),
      ].join("\n");
    }),
  );
}

function ops(site: Site): (string | Change)[] {
  const { name, line, operands, operandTypes, resultType } = site;
  const kept = operands.filter((_, nth) => operandTypes[nth] === resultType);
  const swapped = [...operands.slice(0, -2), ...operands.slice(-2).reverse()];
  return [
    ...varied(line, /(?<=")[\w.]+(?="\()/g, among(OP_FAMILIES)),
    ...varied(line, /(?<=vector\.kind<|_op )\w+/g, among(COMBINERS.map((of) => of.split(" ")))),
    ...varied(line, /(?<=#gpu<dim )[xy]/g, () => ["x", "y"]),
    ...(ORDERED.test(name) ? [withOperands(site, swapped)] : []),
    ...(DROPPABLE.test(name) ? kept.slice(0, 1).map((forwards) => ({ text: "", forwards })) : []),
    ...(WRITE.test(name) && resultType === "()" ? [""] : []),
  ];
}

function constants({ name, line }: Site): string[] {
  if (!CONSTANT.test(name)) return [];
  return varied(line, NUMBER, (found) => {
    if (found === "true" || found === "false") return ["true", "false"];
    if (found.startsWith("0x")) return ["0.0"];
    if (!found.includes(".")) return [...offByOne(found), `${BigInt(found) * 2n}`];
    const number = Number(found);
    const others = [number + 1, number * 2, number * 1.03125, -number];
    return others.filter((other) => other !== number).map((other) => other.toExponential(8));
  });
}

function bounds(site: Site): string[] {
  const { name, line, operands } = site;
  const segments =
    /operandSegmentSizes = array<i32: (\d+), (\d+), (\d+)/.exec(line)?.slice(1) ?? [];
  const controls =
    name === "scf.for"
      ? 3
      : /^scf\.(?:parallel|forall)$/.test(name)
        ? segments.reduce((sum, count) => sum + Number(count), 0)
        : /^(?:omp\.loop_nest|gpu\.launch)$/.test(name)
          ? operands.length
          : 0;
  const arrays =
    /(?<=(?:static(?:LowerBound|UpperBound|Step|_offsets)|[{ ]offsets|steps) = (?:array<i64:|\[))[^>\]]*/g;
  return [
    ...shifted(site, [...operands.keys()].slice(0, controls)),
    ...varied(line, arrays, (list) => varied(list, /(?<![\w-])\d+/g, offByOne)),
    ...varied(line, /(?<=[{ ]step = )\d+/g, offByOne),
    ...varied(line, /(?<=Bounds?Map = affine_map<[^>]*> \().*?(?=\)>)/g, (list) =>
      varied(list, /[^,]+/g, (bound) => [`${bound} + 1`, `${bound} - 1`]),
    ),
  ];
}

function predicates({ name, line }: Site): string[] {
  const count = /cmpf|fcmp/.test(name) ? 16 : 10;
  return [
    ...varied(line, /(?<=predicate = )\d+/g, () =>
      Array.from({ length: count }, (_, at) => `${at}`),
    ),
    ...varied(line, /(?<=cmp_predicate )\w+/g, () => "eq ne slt sle sgt sge ult ule".split(" ")),
    ...varied(line, /(?<="tosa\.)(?:greater_equal|greater|equal)(?=")/g, () => [
      "greater_equal",
      "greater",
      "equal",
    ]),
    ...varied(line, / [>=]= 0/g, (found) => [" >= 0", " == 0", ` - 1${found}`, ` + 1${found}`]),
  ];
}

function maps({ line }: Site): string[] {
  return [
    ...varied(line, /(?<=(?<!Bounds?Map = )affine_map<[^>]*> \().*?(?=\)>)/g, (list) => [
      ...swaps(list),
      ...inIntegers(list),
      ...varied(list, /[^,]+/g, (result) => [`${result} + 1`, "0"]),
      ...varied(list, /floordiv|ceildiv|mod/g, () => ["floordiv", "ceildiv", "mod"]),
      ...varied(list, / [-+] /g, () => [" + ", " - "]),
    ]),
    ...varied(
      line,
      /(?<=(?:permutation|perms?|inner_dims_pos|[{ ]mask) = array<i\d+: )[^>]*/g,
      swaps,
    ),
  ];
}

function masks(site: Site): string[] {
  const { name, line, operands, operandTypes } = site;
  const takesMask = /^vector\.(?:mask|transfer_|masked|gather|scatter|expandload|compressstore)/;
  const unmasked = operandTypes.flatMap((type, nth) =>
    takesMask.test(name) && /^vector<.*xi1>$/.test(type)
      ? `%all = "arith.constant"() <{value = dense<true> : ${type}}> : () -> ${type}\n${withOperands(site, operands.with(nth, "%all"))}`
      : [],
  );
  return [
    ...unmasked,
    ...(name === "vector.create_mask" ? shifted(site, [...operands.keys()]) : []),
    ...varied(line, /(?<=mask_dim_sizes = array<i64:)[^>]*/g, inIntegers),
    ...varied(line, /(?<=in_bounds = \[[^\]]*)false/g, () => ["true"]),
  ];
}

function barriers({ name, line }: Site): Change[] {
  if (!/^(?:gpu|omp)\.barrier$/.test(name)) return [];
  return [{ text: "" }, { text: line, moves: 1 }, { text: line, moves: -1 }];
}

const MUTATORS: Record<Kind, (site: Site) => (string | Change)[]> = {
  op: ops,
  constant: constants,
  bound: bounds,
  predicate: predicates,
  map: maps,
  mask: masks,
  barrier: barriers,
};

export function changesOf(kind: Kind, site: Site): Change[] {
  return MUTATORS[kind](site)
    .filter((change) => change !== site.line)
    .map((change) => (typeof change === "string" ? { text: change } : change));
}
