// A static host that knows nothing of the explorer, with the site under a sub-path.
import { once } from "node:events";
import { cpSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { test as base } from "@playwright/test";
import sirv from "sirv";
import { writeServiceWorker } from "../scripts/bundle/site.ts";

export const SITE = join(import.meta.dirname, "../build/site");
const SUB_PATH = "/people/a b/tools/";

const TYPES: Record<string, string> = {
  ".js": "text/javascript",
  ".css": "text/css",
};

function sendHalf(path: string, response: ServerResponse, then = (): void => {}): void {
  const bytes = readFileSync(join(SITE, path));
  const type = TYPES[extname(path)] ?? "application/octet-stream";
  response.writeHead(200, { "Content-Type": type, "Content-Length": bytes.length });
  response.write(bytes.subarray(0, bytes.length / 2), then);
}

const FAULTS = {
  cut: (path, response) => sendHalf(path, response, () => response.destroy()),
  stalled: (path, response) => sendHalf(path, response),
  503: (_, response) => response.writeHead(503).end(),
  // A host may let a browser keep whatever it sends for assets/, even this.
  "index.html": (_, response) =>
    response
      .writeHead(200, { "Content-Type": "text/html", "Cache-Control": "max-age=9999, immutable" })
      .end(readFileSync(join(SITE, "index.html"))),
} satisfies Record<string, (path: string, response: ServerResponse) => unknown>;

interface Fault {
  paths: RegExp;
  kind: keyof typeof FAULTS;
  /** How many more requests it spoils. By default, all. */
  times?: number;
}

export interface Host {
  url: string;
  /** The folder that is served. Setting it is a deployment, and null cuts the network. */
  folder: string | null;
  faults: Fault[];
  /** Paths from the site's folder, in order. */
  requests: string[];
  close(): void;
}

async function startHost(): Promise<Host> {
  const prefix = encodeURI(SUB_PATH);
  const server = createServer((request, response) => {
    if (host.folder === null) return void request.socket.destroy();
    if (!request.url?.startsWith(prefix)) return void response.writeHead(404).end();
    const path = request.url.slice(prefix.length).replace(/\?.*/, "");
    host.requests.push(path);
    const fault = host.faults.find(({ paths, times }) => paths.test(path) && times !== 0);
    if (fault?.times) fault.times--;
    if (fault) return void FAULTS[fault.kind](path, response);
    request.url = `/${path}`;
    // As on Cloudflare Pages, a missing file is answered with the page.
    sirv(host.folder, { dev: true, single: true, ignores: false })(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host: Host = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${prefix}`,
    folder: SITE,
    faults: [],
    requests: [],
    close: () => server.close().closeAllConnections(),
  };
  return host;
}

export const test = base.extend<{ host: Host }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from it.
  host: async ({}, use) => {
    const host = await startHost();
    await use(host);
    host.close();
  },
});

/** Writes a release in which every asset has a new name, beginning with "next-". */
export async function makeNextRelease(folder: string): Promise<void> {
  cpSync(SITE, folder, { recursive: true });
  rmSync(join(folder, "service-worker.js"));
  const assets = readdirSync(join(folder, "assets"));
  const names = new RegExp(assets.map((name) => RegExp.escape(name)).join("|"), "g");
  const texts = assets.filter((name) => /\.(js|css)$/.test(name)).map((name) => `assets/${name}`);
  for (const path of ["index.html", ...texts].map((name) => join(folder, name)))
    writeFileSync(path, readFileSync(path, "utf8").replace(names, "next-$&"));
  for (const name of assets)
    renameSync(join(folder, "assets", name), join(folder, "assets", `next-${name}`));
  await writeServiceWorker(folder);
}
