// Runs the engine's constructors, registers MLIR, and writes a module that starts with the memory
// which that leaves. No worker then has to compile or run any of that code.
//
// Usage: preinitialize.ts GLUE.mjs LINKED.wasm ENGINE.wasm
import assert from "node:assert";
import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import type createGlue from "#glue";
import { list, OP, SECTION, segment, signed, TYPE } from "./binary.ts";
import { exportsOfGlobals, globalName, readModule, writeExports } from "./module.ts";

const [gluePath = "", linkedPath = "", enginePath = ""] = process.argv.slice(2);
const module = readModule(readFileSync(linkedPath));
const exposed = module.with({
  [SECTION.export]: writeExports([...module.exports, ...exportsOfGlobals(module)]),
});

let exports: WebAssembly.Exports = {};
const create: typeof createGlue = (await import(pathToFileURL(gluePath).href)).default;
const glue = await create({
  instantiateWasm(imports, receive) {
    const compiled = new WebAssembly.Module(exposed);
    const instance = new WebAssembly.Instance(compiled, imports);
    exports = instance.exports;
    receive(instance, compiled);
    return {};
  },
  printErr: console.error,
  onEvent() {},
});
glue.initialize();
const { stackHigh, heapEnd } = glue.memoryLayout();

// The constructors also told Embind's JavaScript of the bindings, which each start must do again.
const bindings = module.exports.find(({ name }) => name === "_embind_initialize_bindings");
assert(bindings);
const globals = module.globals.map(({ type }, index) => [
  type,
  type[0] === TYPE.i64 ? OP.i64 : OP.i32,
  signed(Number((exports[globalName(index)] as WebAssembly.Global).value)),
  OP.end,
]);
writeFileSync(
  enginePath,
  module.with({
    [SECTION.global]: list(globals),
    [SECTION.export]: writeExports(
      module.exports.map((each) =>
        each.name === "__wasm_call_ctors" ? { ...each, index: bindings.index } : each,
      ),
    ),
    [SECTION.dataCount]: 1,
    [SECTION.data]: list([segment(stackHigh, glue.HEAPU8.subarray(stackHigh, heapEnd))]),
  }),
);
