// Cuts the engine into the parts that a browser downloads. docs/parts.md explains them.
//
// Usage: main.ts ENGINE.wasm UPSTREAM_TESTS FOLDER
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { constants, zstdCompress } from "node:zlib";
import { referencesIn } from "../wasm/code.ts";
import { readModule } from "../wasm/module.ts";
import { hintsOf, planParts } from "./plan.ts";
import { takeSamples } from "./samples.ts";
import { split } from "./split.ts";

const [enginePath = "", tests = "", folder = ""] = process.argv.slice(2);
const module = readModule(readFileSync(enginePath));
const sampling = takeSamples(module, tests);
const references = module.bodies.map(referencesIn);
const samples = await sampling;
const plan = planParts(module, references, samples);
const parts = split(module, references, plan.partOf);

// The highest level takes four times as long, and few links need the parts that no test calls.
const packed = await Promise.all(
  parts.map((part, number) =>
    promisify(zstdCompress)(part, {
      pledgedSrcSize: part.length,
      params: { [constants.ZSTD_c_compressionLevel]: number < plan.firstUnused ? 19 : 15 },
    }),
  ),
);
rmSync(folder, { recursive: true, force: true });
mkdirSync(folder, { recursive: true });
// Not .zst, which some servers would send with a Content-Encoding for the browser to undo.
const names = packed.map((bytes, number) => {
  writeFileSync(join(folder, `engine-${number}.bin`), bytes);
  return `engine-${number}.bin`;
});
// This is the form in which a bundler looks for an asset.
const urls = names.map((file) => `  new URL("./${file}", import.meta.url).href,\n`).join("");
const sizes = JSON.stringify(packed.map(({ length }) => length));
const hints = JSON.stringify(hintsOf(plan, samples));
writeFileSync(
  join(folder, "urls.js"),
  `export const urls = [\n${urls}];\nexport const sizes = ${sizes};\nexport const hints = ${hints};\n`,
);
