// Has the evaluator spell out the arguments that Check reports, which may be recipes.
import { type Arguments, type Engine, evaluate } from "#client";
import { NotRunnable } from "../native/tools.ts";
import { mantissaOf, parseType, product, type Value, widthOf } from "../native/values.ts";

/** A function that prints the sizes of its argument, and then the bits of each element. */
function printerOf(text: string): string {
  const { kind, sizes, scalar } = parseType(text);
  const element = /(?:vector|complex)<[^>]*>/.exec(text)?.[0] ?? scalar;
  const print = (name: string, type: string): string[] => {
    const bits = type.replace(/b?f\d+/, `i${widthOf(scalar)}`);
    return mantissaOf(scalar)
      ? [
          `${name}bits = arith.bitcast ${name} : ${type} to ${bits}`,
          `vector.print ${name}bits : ${bits}`,
        ]
      : [`vector.print ${name} : ${type}`];
  };
  const name = kind === "value" ? "%given" : "%element";
  const read = kind === "tensor" ? "tensor.extract" : "memref.load";
  return [
    `func.func @main(%given: ${text}) {`,
    "%zero = arith.constant 0 : index",
    "%one = arith.constant 1 : index",
    ...sizes.flatMap((_, at) => [
      `%at${at} = arith.constant ${at} : index`,
      `%size${at} = ${kind}.dim %given, %at${at} : ${text}`,
      `vector.print %size${at} : index`,
    ]),
    ...sizes.map((_, at) => `scf.for %i${at} = %zero to %size${at} step %one {`),
    kind === "value"
      ? ""
      : `${name} = ${read} %given[${sizes.map((_, at) => `%i${at}`)}] : ${text}`,
    ...(element.startsWith("complex")
      ? ["re", "im"].flatMap((part) => [
          `%${part} = complex.${part} ${name} : ${element}`,
          ...print(`%${part}`, scalar),
        ])
      : print(name, element)),
    ...sizes.map(() => "}"),
    "return",
    "}",
  ].join("\n");
}

export async function spellOut(engine: Engine, given: Arguments): Promise<Value[]> {
  const values: Value[] = [];
  for (const { type, text } of given) {
    const { printed, stop } = await evaluate(engine, printerOf(type), { arguments: [text] });
    const { sizes: declared, lanes } = parseType(type);
    const numbers = printed.match(/-?\d+/g) ?? [];
    const sizes = numbers.splice(0, declared.length).map(Number);
    if (stop || numbers.length !== product([...sizes, ...lanes]))
      throw new NotRunnable(`${text.slice(0, 40)} cannot be spelled out: ${stop?.message ?? type}`);
    values.push({ sizes, bits: BigUint64Array.from(numbers, BigInt) });
  }
  return values;
}
