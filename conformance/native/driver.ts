// Joins a lowered function to a caller that passes it inputs and shows all that it gives.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type FunctionOp, readFunctions, splitList } from "./generic.ts";
import { type Interface, type Signature, typesOf } from "./signature.ts";
import { NotRunnable } from "./tools.ts";
import { elementBytes, mantissaOf, parseType, placementOf, product, type Type } from "./values.ts";

const RUNTIME = readFileSync(join(import.meta.dirname, "runtime.mlir"), "utf8");
const IMPORTED = Array.from(RUNTIME.matchAll(/^llvm\.func @(\w+)\(/gm), ([, name]) => name);
/** Of a dynamic dimension in the result of a function without a body. */
const MADE_UP_SIZE = 7;
const REPLACED = ["malloc", "aligned_alloc", "free"];

/** What a frame of the output holds. A buffer takes two frames. */
export interface Slot {
  name: string;
  type: Type;
  isBuffer: boolean;
}

const wordsOf = ({ sizes }: Type): number => 3 + 2 * sizes.length;
const symbol = (name: string): string => `@"${IMPORTED.includes(name) ? `own.${name}` : name}"`;

const membersOf = (struct: string): string[] =>
  splitList(struct.slice("!llvm.struct<(".length)).map((type) =>
    type.replace(/^(?=struct|array)/, "!llvm."),
  );

/** The body of one function of the LLVM dialect. */
class Body {
  readonly lines: string[] = [];
  readonly #slots: Slot[];

  constructor(slots: Slot[]) {
    this.#slots = slots;
  }

  op(text: string): string {
    this.lines.push(`%v${this.lines.length} = ${text}`);
    return `%v${this.lines.length - 1}`;
  }

  number(value: number): string {
    return this.op(`llvm.mlir.constant(${value} : i64) : i64`);
  }

  word(base: string, nth: number): string {
    return this.op(`llvm.getelementptr ${base}[${nth}] : (!llvm.ptr) -> !llvm.ptr, i64`);
  }

  /** Puts values in memory, a word apart. */
  spill(values: string[], types: string[]): string {
    const count = this.number(values.length);
    const base = this.op(`llvm.alloca ${count} x ${types[0]} : (i64) -> !llvm.ptr`);
    for (const [nth, value] of values.entries()) {
      const at = this.word(base, nth);
      this.lines.push(`llvm.store ${value}, ${at} : ${types[nth]}, !llvm.ptr`);
    }
    return base;
  }

  /** `at` points to a value, or to the descriptor of a buffer. */
  show(name: string, type: Type, at: string, isBuffer = type.kind !== "value"): void {
    const slot = this.number(this.#slots.push({ name, type, isBuffer }) - 1);
    const bytes = this.number(
      elementBytes(type) * (isBuffer ? 1 : product(type.sizes as number[])),
    );
    const rank = this.number(type.sizes.length);
    this.lines.push(
      isBuffer
        ? `llvm.call @driver.showBuffer(${slot}, ${at}, ${rank}, ${bytes}) : (i64, !llvm.ptr, i64, i64) -> ()`
        : `llvm.call @driver.show(${slot}, ${at}, ${bytes}) : (i64, !llvm.ptr, i64) -> ()`,
    );
  }
}

/** For each parameter, the lowered ones that it has become. */
function spread({ parameters }: Signature, lowered: string[]): string[][] {
  const rest = [...lowered];
  const isBare = parameters.length === lowered.length;
  const counts = parameters.map((type) =>
    type.kind === "value" || type.kind === "pointer" || isBare ? 1 : wordsOf(type),
  );
  if (counts.reduce((a, b) => a + b, 0) !== lowered.length)
    throw new NotRunnable("the lowered signature cannot be followed");
  return counts.map((count) => rest.splice(0, count));
}

function requireWide(type: Type, lowered: string): void {
  const isIndex = type.kind === "value" && type.scalar === "index";
  if (isIndex ? !lowered.includes("i64") : type.kind !== "value" && !/ptr.*i64/.test(lowered))
    throw new NotRunnable(`a ${lowered} cannot be read back`);
}

function caller(face: Interface, callee: FunctionOp, lowered: string, slots: Slot[]): string {
  const body = new Body(slots);
  const [types, [returned]] = typesOf(callee);
  const next = (): string => body.op("llvm.call @driver.next() : () -> !llvm.ptr");
  const load = (at: string, type: string): string =>
    body.op(`llvm.load ${at} : !llvm.ptr -> ${type}`);
  const descriptors = new Map<number, string>();
  const operands = spread(face, types).flatMap((parts, nth) => {
    const data = next();
    if (face.parameters[nth]?.kind === "value") return parts.map((type) => load(data, type));
    const descriptor = next();
    descriptors.set(nth, descriptor);
    for (const at of [descriptor, body.word(descriptor, 1)])
      body.lines.push(`llvm.store ${data}, ${at} : !llvm.ptr, !llvm.ptr`);
    return parts.map((type, at) => load(body.word(descriptor, at), type));
  });
  const call = `llvm.call ${symbol(face.entry)}(${operands}) : (${types}) -> ${returned ?? "()"}`;
  if (returned === undefined) body.lines.push(call);
  else {
    const whole = body.op(call);
    const members = membersOf(returned);
    for (const [nth, type] of face.results.entries()) {
      const isAlone = face.results.length === 1;
      const part = isAlone ? whole : body.op(`llvm.extractvalue ${whole}[${nth}] : ${returned}`);
      const own = isAlone ? returned : (members[nth] ?? "");
      requireWide(type, own);
      body.show(`result ${nth}`, type, body.spill([part], [own]));
    }
  }
  for (const [nth, type] of face.parameters.entries())
    if (type.kind === "memref" || type.kind === "pointer")
      body.show(`%arg${nth}`, type, descriptors.get(nth) ?? "");
  for (const [name, type] of face.globals)
    if (lowered.includes(`sym_name = "${name}"`))
      body.show(`@${name}`, type, body.op(`llvm.mlir.addressof @"${name}" : !llvm.ptr`), false);
  return ["llvm.func @driver.call() {", ...body.lines, "llvm.return", "}"].join("\n");
}

/** A scalar is the answer itself. Anything larger is full of a byte that follows from it. */
function madeUp(body: Body, type: Type, lowered: string, answerAt: string): string {
  const answer = body.op(`llvm.load ${answerAt} : !llvm.ptr -> i64`);
  if (mantissaOf(lowered)) return body.op(`llvm.sitofp ${answer} : i64 to ${lowered}`);
  if (/^i\d+$/.test(lowered)) return body.op(`llvm.load ${answerAt} : !llvm.ptr -> ${lowered}`);
  const { offset, sizes, strides } = placementOf(
    type,
    type.sizes.map((size) => size ?? MADE_UP_SIZE),
  );
  const bytes = body.number(
    Math.max(1, offset + (sizes[0] ?? 1) * (strides[0] ?? 1)) * elementBytes(type),
  );
  const data = body.op(`llvm.call @driver.malloc(${bytes}) : (i64) -> !llvm.ptr`);
  const sum = body.op(`llvm.add ${answer}, ${body.number(0x3e)} : i64`);
  const fill = body.op(`llvm.trunc ${sum} : i64 to i8`);
  body.lines.push(
    `"llvm.intr.memset"(${data}, ${fill}, ${bytes}) <{isVolatile = false}> : (!llvm.ptr, i8, i64) -> ()`,
  );
  const numbers = [offset, ...sizes, ...strides].map((number) => body.number(number));
  const at =
    type.kind === "value"
      ? data
      : body.spill(
          [data, data, ...numbers],
          ["!llvm.ptr", "!llvm.ptr", ...numbers.map(() => "i64")],
        );
  return body.op(`llvm.load ${at} : !llvm.ptr -> ${lowered}`);
}

function allMadeUp(body: Body, types: Type[], returned: string, answerAt: string): string {
  if (types.length === 1) return madeUp(body, types[0] as Type, returned, answerAt);
  const members = membersOf(returned);
  return types.reduce(
    (whole, type, nth) => {
      const part = madeUp(body, type, members[nth] ?? "", answerAt);
      return body.op(`llvm.insertvalue ${part}, ${whole}[${nth}] : ${returned}`);
    },
    body.op(`llvm.mlir.poison : ${returned}`),
  );
}

/** It shows its arguments, and returns the input's answer. */
function standIn(signature: Signature, callee: FunctionOp, slots: Slot[]): string {
  const body = new Body(slots);
  const [types, [returned]] = typesOf(callee);
  const answerAt = body.op("llvm.mlir.addressof @driver.answer : !llvm.ptr");
  body.show(`a call of @${callee.name}`, parseType("i64"), answerAt);
  let count = 0;
  for (const [nth, parts] of spread(signature, types).entries()) {
    const type = signature.parameters[nth] as Type;
    requireWide(type, parts.join());
    const values = parts.map(() => `%p${count++}`);
    body.show(`argument ${nth} of @${callee.name}`, type, body.spill(values, parts));
  }
  const result = returned ? allMadeUp(body, signature.results, returned, answerAt) : "";
  return [
    `llvm.func ${symbol(callee.name)}(${types.map((type, nth) => `%p${nth}: ${type}`)})`,
    returned ? `-> ${returned} {` : "{",
    ...body.lines,
    returned ? `llvm.return ${result} : ${returned}` : "llvm.return",
    "}",
  ].join("\n");
}

/** A module for mlir-runner, whose entry is @driver.main. */
export function withDriver(lowered: string, face: Interface): { text: string; slots: Slot[] } {
  const { lines, functions } = readFunctions(lowered);
  const slots: Slot[] = [];
  const added: string[] = [];
  for (const item of functions) {
    const external = item.hasBody ? undefined : face.externals.get(item.name);
    if (item.name === face.entry) added.push(caller(face, item, lowered, slots));
    else if (external) added.push(standIn(external, item, slots));
    if (external || (!item.hasBody && REPLACED.includes(item.name)))
      lines.fill("", item.op.start, item.op.end);
  }
  const { start = 0, end = 0 } = functions[0]?.module ?? {};
  const own = lines
    .slice(start + 1, end - 1)
    .join("\n")
    .replace(new RegExp(`@(${REPLACED.join("|")})(?![\\w.$])`, "g"), "@driver.$1")
    .replace(new RegExp(`(@|sym_name = ")(${IMPORTED.join("|")})(?![\\w.$])`, "g"), "$1own.$2");
  return { text: [own, ...added, RUNTIME].join("\n"), slots };
}
