// Turns the ops of unregistered dialects into calls, as Check takes them with `opaque`.
import { createHash } from "node:crypto";
import { type Native, runTool } from "../native/tools.ts";

/** A whole op on one line, so one without regions: its results, name, operands and type. */
const PLAIN_OP = /^(\s*(?:%\S+ = )?)"([\w.$]+)"(\([^)]*\))(?: \{.*\})? : (\(.*\) -> .*)$/gm;

let dialects: Promise<string[]> | undefined;

/** `slice` is a module in the generic form. */
export async function withCalls(native: Native, slice: string): Promise<string> {
  dialects ??= runTool(native, "mlir-opt", ["--show-dialects"], "").then((text) =>
    text.split(/[\s,]+/),
  );
  const known = await dialects;
  const declarations = new Set<string>();
  const call = (op: string, results: string, name: string, operands: string, type: string) => {
    if (known.includes(name.split(".")[0] ?? "") && !name.startsWith("test.")) return op;
    const callee = `${name}.${createHash("sha1").update(type).digest("hex").slice(0, 6)}`;
    const properties = `function_type = ${type}, sym_name = "${callee}", sym_visibility = "private"`;
    declarations.add(`  "func.func"() <{${properties}}> ({\n  }) : () -> ()\n`);
    return `${results}"func.call"${operands} <{callee = @${callee}}> : ${type}`;
  };
  return slice.replace(PLAIN_OP, call).replace("\n", () => `\n${[...declarations].join("")}`);
}
