// Random programs, printed the way MLIR prints them. Few kinds of op, so that lines look alike.
import * as fc from "fast-check";

export interface Op {
  name: string;
  /** Ops stand for their result, and inside a loop's body the loop for its induction variable. */
  operands: (Op | "argument")[];
  body?: Op[];
}

/** Functions, each a list of ops. */
export type Program = Op[][];

const OPS = ["arith.addi", "arith.addi", "arith.muli", "arith.constant", "vector.print", "scf.for"];
const choice = fc.record({ kind: fc.nat(OPS.length), a: fc.nat(5), b: fc.nat(5) });

function buildFunction(choices: { kind: number; a: number; b: number }[]): Op[] {
  const top: Op[] = [];
  const open = [{ ops: top, visible: ["argument"] as Op["operands"] }];
  for (const { kind, a, b } of choices) {
    const { ops, visible } = open.at(-1) as (typeof open)[number];
    const name = OPS[kind];
    if (name === undefined) {
      if (open.length > 1) open.pop();
      continue;
    }
    const operands = [a, b].map((back) => visible.at(-1 - back) ?? "argument");
    const op: Op = { name, operands: name === "arith.constant" ? [] : operands };
    ops.push(op);
    if (name === "scf.for") {
      op.body = [];
      open.push({ ops: op.body, visible: [...visible, op] });
    } else if (name !== "vector.print") visible.push(op);
  }
  return top;
}

export const anyProgram: fc.Arbitrary<Program> = fc.array(
  fc.array(choice, { maxLength: 30, size: "max" }).map(buildFunction),
  { minLength: 1, maxLength: 3 },
);

/** `spell` gives the name of a function's nth value. Sibling regions reuse numbers. */
export function print(program: Program, spell: (nth: number) => string = String): string {
  const lines: string[] = [];
  const names = new Map<Op | "argument", string>([["argument", "%arg0"]]);
  const printOps = (ops: Op[], indent: string, first: number): void => {
    const hasResult = (op: Op): boolean => op.name.startsWith("arith.");
    const nested = first + ops.filter(hasResult).length;
    let next = first;
    for (const op of ops) {
      const operands = op.operands.map((operand) => names.get(operand));
      names.set(op, `%${spell(hasResult(op) ? next++ : nested)}`);
      if (op.body) {
        lines.push(`${indent}scf.for ${names.get(op)} = ${operands.join(" to ")} {`);
        printOps(op.body, `${indent}  `, nested + 1);
        lines.push(`${indent}}`);
      } else {
        const result = hasResult(op) ? `${names.get(op)} = ` : "";
        lines.push(`${indent}${result}${op.name} ${operands.join(", ") || 1} : index`);
      }
    }
  };
  program.forEach((ops, index) => {
    lines.push(`func.func @f${index}(%arg0: index) {`);
    printOps(ops, "  ", 0);
    lines.push("  return", "}");
  });
  return `${lines.join("\n")}\n`;
}
