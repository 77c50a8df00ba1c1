// Bundles the command line and the library into build/package. Node does not strip types under
// node_modules, and it starts much sooner on a few files of JavaScript than on the sources.
//
// Usage: main.ts node|browser. The latter adds the library for browsers, which shares the
// engine of the built site.
import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build, type Plugin } from "rolldown";
import { glueWithoutUrl } from "./glue.ts";
import { Notices } from "./notices.ts";

const root = join(import.meta.dirname, "../..");
const cwd = join(root, "wasm-bindings");
const dir = join(root, "build/package");
const notices = new Notices();

/** A worker is an entry of its own, at the same path from the chunks as from the client. */
const workerPaths: Plugin = {
  name: "worker-paths",
  renderChunk: (code) => code.replace(/("\.\/worker\/\w+)\.ts"/g, '$1.js"'),
};

/** The site has each part under its name and a hash. */
const partsOfSite: Plugin = {
  name: "parts-of-site",
  transform: {
    filter: { id: /parts\/urls\.js$/ },
    handler(code) {
      const assets = readdirSync(join(root, "build/site/assets"));
      return code.replace(
        /\.\/(engine-\d+)\.bin/g,
        (_, name) => `../site/assets/${assets.find((each) => each.startsWith(`${name}-`))}`,
      );
    },
  },
};

async function bundle(platform: "node" | "browser", input: Record<string, string>): Promise<void> {
  await build({
    cwd,
    input,
    platform,
    // It has no licence file to pass on, so npm installs it.
    external: ["sirv"],
    plugins: [workerPaths, glueWithoutUrl, partsOfSite, notices.collect()],
    output: { dir, comments: false, minify: "worker/node" in input },
  });
}

rmSync(dir, { recursive: true, force: true });
await Promise.all([
  bundle("node", { cli: "../cli/main.ts", node: "library/node.ts" }),
  bundle("node", { "worker/node": "client/worker/node.ts" }),
  ...(process.argv[2] === "browser"
    ? [
        bundle("browser", { browser: "library/browser.ts" }),
        bundle("browser", { "worker/browser": "client/worker/browser.ts" }),
      ]
    : []),
]);
if (process.argv[2] === "browser")
  writeFileSync(join(dir, "licenses.txt"), notices.text({ withEngine: true }));
