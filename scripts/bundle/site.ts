// What makes the built page a site: its licence notices, and the worker that keeps it for offline.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { build, type Plugin } from "rolldown";
import type { Release } from "../../web/shell/offline/release.ts";
import type { Notices } from "./notices.ts";

export function emitNotices(notices: Notices, withEngine: boolean): Plugin {
  return {
    name: "emit-notices",
    generateBundle() {
      // The mark tells a browser the encoding, which few servers do for plain text.
      const source = `\uFEFF${notices.text({ withEngine })}`;
      this.emitFile({ type: "asset", fileName: "licenses.txt", source });
    },
  };
}

function describe(folder: string): Release {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
    .sort();
  const release: Release = { id: "", pages: {}, files: {} };
  for (const path of files) {
    const bytes = readFileSync(join(folder, path));
    if (path.endsWith(".html")) release.pages[path] = bytes.toString();
    else release.files[path] = `sha256-${createHash("sha256").update(bytes).digest("base64")}`;
  }
  return { ...release, id: createHash("sha256").update(JSON.stringify(release)).digest("hex") };
}

/** Writes the worker that keeps all that is now in the folder. */
export async function writeServiceWorker(folder: string): Promise<void> {
  const { output } = await build({
    input: join(import.meta.dirname, "../../web/shell/offline/service-worker.ts"),
    transform: { define: { RELEASE: JSON.stringify(describe(folder)) } },
    output: { format: "iife", comments: false },
    write: false,
  });
  writeFileSync(join(folder, "service-worker.js"), output[0].code);
}

export function emitServiceWorker(): Plugin {
  return { name: "emit-service-worker", writeBundle: ({ dir = "" }) => writeServiceWorker(dir) };
}
