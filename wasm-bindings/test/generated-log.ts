// A log of any size, in a dialect that the engine does not have.

export interface LogShape {
  /** The log ends with the first pass that takes it past this. */
  bytes: number;
  functions: number;
  /** How many passes run on each function between two passes on the module. */
  functionPasses: number;
}

const OPS_IN_FUNCTION = 24;
const MAP = "affine_map<(d0, d1) -> (d1, d0)>";

/** Each version of a function has one more op rewritten than the last. */
function printFunction(id: number, version: number, indent: string, map: string): string {
  const type = "tensor<64x64xf32>";
  const ops = Array.from({ length: OPS_IN_FUNCTION }, (_, at) => {
    const rewrites = Math.floor((version + OPS_IN_FUNCTION - 1 - at) / OPS_IN_FUNCTION);
    const name = `my.op${rewrites === 0 ? 0 : rewrites + (at % 4)}`;
    return `  %${at} = ${name} %${at === 0 ? "arg0" : at - 1} {id = ${id}, map = ${map}} : ${type}`;
  });
  const last = `  return %${OPS_IN_FUNCTION - 1} : ${type}`;
  return [`func.func @f${id}(%arg0: ${type}) -> ${type} {`, ...ops, last, "}"]
    .map((line) => `${indent}${line}\n`)
    .join("");
}

/** Every pass changes a third of the functions, so hardly a dump is like the one before it. */
export function generateLog({ bytes, functions, functionPasses }: LogShape): string {
  const versions = new Array<number>(functions).fill(0);
  const dumps: string[] = [];
  for (let pass = 0, length = 0; length < bytes; pass++) {
    const header = `// -----// IR Dump After Pass${pass} (pass-${pass}) //----- //\n`;
    for (let id = pass % 3; id < functions; id += 3) versions[id] = (versions[id] ?? 0) + 1;
    const all = (print: (id: number, version: number) => string): string =>
      versions.map((version, id) => print(id, version)).join("");
    const text =
      pass % (functionPasses + 1) === 0
        ? `${header}#map = ${MAP}\nmodule {\n${all((id, v) => printFunction(id, v, "  ", "#map"))}}\n\n\n`
        : all((id, version) => `${header}${printFunction(id, version, "", MAP)}\n`);
    dumps.push(text);
    length += text.length;
  }
  return dumps.join("");
}
