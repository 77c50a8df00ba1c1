// Writes the documentation of every Transform op as JSON, from the ODS files.
//
// Usage: op-docs.ts LLVM_TBLGEN INCLUDE_DIR OUTPUT [EXTRA.td...]
import { execFileSync } from "node:child_process";
import { globSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

interface OpRecord {
  opName: string;
  opDialect: { def: string };
  summary: string;
  description: string;
}

const [tablegen = "", include = "", output = "", ...extra] = process.argv.slice(2);

function dedent(text: string): string {
  const indents = text.match(/^ *(?=\S)/gm) ?? [];
  const indent = Math.min(...indents.map((spaces) => spaces.length));
  return text.replace(/^ +/gm, (spaces) => spaces.slice(indent)).trim();
}

const upstream = globSync(join(include, "mlir/Dialect/**/*Ops.td")).filter((file) =>
  /Transform_Dialect|TransformDialectOp/.test(readFileSync(file, "utf8")),
);
const docs: Record<string, { summary: string; description: string }> = {};
for (const file of [...upstream.toSorted(), ...extra]) {
  const records = JSON.parse(
    execFileSync(tablegen, ["--dump-json", "-I", include, file], {
      encoding: "utf8",
      maxBuffer: 2 ** 28,
    }),
  );
  for (const name of records["!instanceof"].Op as string[]) {
    const op: OpRecord = records[name];
    if (op.opDialect.def === "Transform_Dialect")
      docs[`transform.${op.opName}`] = { summary: op.summary, description: dedent(op.description) };
  }
}
writeFileSync(output, JSON.stringify(docs));
