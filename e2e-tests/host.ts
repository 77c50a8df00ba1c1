// A static host that knows nothing of the explorer, with the site under a sub-path.
import { once } from "node:events";
import { cpSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import sirv from "sirv";
import { writeServiceWorker } from "../scripts/bundle/site.ts";

export const SITE = join(import.meta.dirname, "../build/site");
const SUB_PATH = "/people/a b/tools/";

export interface Host {
  url: string;
  /** The folder that is served. Setting it is a deployment, and null cuts the network. */
  folder: string | null;
  /** Paths from the site's folder, in order. */
  requests: string[];
  close(): void;
}

export async function startHost(): Promise<Host> {
  const base = encodeURI(SUB_PATH);
  const server = createServer((request, response) => {
    if (host.folder === null) return void request.socket.destroy();
    if (!request.url?.startsWith(base)) return void response.writeHead(404).end();
    host.requests.push(request.url.slice(base.length));
    request.url = request.url.slice(base.length - 1);
    // As on Cloudflare Pages, a missing file is answered with the page.
    sirv(host.folder, { dev: true, single: true, ignores: false })(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host: Host = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${base}`,
    folder: SITE,
    requests: [],
    close: () => server.close().closeAllConnections(),
  };
  return host;
}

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
