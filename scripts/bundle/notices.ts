// Licence notices, from the files of whatever a bundle turns out to hold.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "rolldown";

const PACKAGE = /^(.*\/node_modules\/(?:@[^/]+\/)?[^/]+)\//;
const LICENCE = /^(licen[cs]e|copying|notice)/i;
/** The bundlers add small helpers of their own. */
const BUNDLERS = ["rolldown", "vite"];
/** What follows this in Vite's file is about the tool, and reaches no bundle. */
const VITE_TOOL_PART = /^# Licenses of bundled dependencies.*/ms;

const root = join(import.meta.dirname, "../..");

export function formatNotice(title: string, text: string): string {
  const rule = "=".repeat(80);
  return `${rule}\n${title}\n${rule}\n\n${text.trim()}\n\n`;
}

function noticeOf(folder: string): string {
  const manifest = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const texts = readdirSync(folder)
    .filter((name) => LICENCE.test(name))
    .map((name) => readFileSync(join(folder, name), "utf8").replace(VITE_TOOL_PART, ""));
  const author = manifest.author?.name ?? manifest.author;
  return formatNotice(
    `${manifest.name} ${manifest.version} (${manifest.license})`,
    texts.join("\n") || `The package has no licence file. Its manifest names ${author} as author.`,
  );
}

export class Notices {
  readonly #folders = new Set(BUNDLERS.map((name) => join(root, "node_modules", name)));

  /** Add one to each build whose output is shipped, workers' too. */
  collect(): Plugin {
    return {
      name: "collect-notices",
      renderChunk: (_, { moduleIds }) => {
        for (const id of moduleIds) {
          const folder = PACKAGE.exec(id.replace("\0", ""))?.[1];
          if (folder) this.#folders.add(folder);
        }
      },
    };
  }

  text({ withEngine }: { withEngine: boolean }): string {
    return [
      "MLIR Explorer bundles the following software.\n\n",
      withEngine ? readFileSync(join(root, "build/engine/licenses.txt"), "utf8") : "",
      ...[...this.#folders].sort().map(noticeOf),
    ].join("");
  }
}
