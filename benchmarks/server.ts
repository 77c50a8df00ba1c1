// A loopback server that can be a slow link. A browser's own throttling misses workers' fetches.
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join, relative } from "node:path";
import { setTimeout } from "node:timers/promises";
import { gzipSync } from "node:zlib";

/** Contents by path, with no leading slash. */
export type Site = Map<string, Buffer>;

export interface Server extends Disposable {
  url: string;
  /** The size of all that was requested between two times, as `Date.now` gives them. */
  bytesRequested(from: number, to: number): number;
}

const CHUNK_BYTES = 64 * 1024;
/** Timers are late by less than this, and the link makes that time up. */
const SLACK_MS = 20;
const TYPES: Record<string, string> = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

export function readSite(folder: string): Site {
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  return new Map(paths.map((path) => [relative(folder, path), readFileSync(path)]));
}

/** All the responses that it sends share the bandwidth. */
function slowLink(megabits: number) {
  let free = 0;
  return async (response: ServerResponse, body: Buffer): Promise<void> => {
    for (let at = 0; at < body.length && !response.destroyed; at += CHUNK_BYTES) {
      const chunk = body.subarray(at, at + CHUNK_BYTES);
      free = Math.max(free, performance.now() - SLACK_MS) + (chunk.length * 8) / (megabits * 1000);
      await setTimeout(Math.max(0, free - performance.now()));
      response.write(chunk);
    }
    response.end();
  };
}

/**
 * Given megabits a second, it sends gzip at that rate, and begins each answer after `latencyMs`.
 * Otherwise it sends files as they are.
 */
export async function serve(site: Site, megabits?: number, latencyMs = 0): Promise<Server> {
  const link = megabits === undefined ? undefined : slowLink(megabits);
  const bodies = new Map([...site].map(([path, data]) => [path, link ? gzipSync(data) : data]));
  const requests: { at: number; bytes: number }[] = [];
  const server = createServer((request, response) => {
    const path = request.url?.replace(/^\/|\?.*/g, "") || "index.html";
    const body = bodies.get(path);
    if (!body) return void response.writeHead(404).end();
    requests.push({ at: Date.now(), bytes: body.length });
    response.writeHead(200, {
      "Content-Type": TYPES[extname(path)] ?? "application/octet-stream",
      "Content-Length": body.length,
      "Cache-Control": "max-age=3600",
      ...(link && { "Content-Encoding": "gzip" }),
    });
    if (link) void setTimeout(latencyMs).then(() => link(response, body));
    else response.end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    bytesRequested: (from, to) =>
      requests.reduce((sum, { at, bytes }) => sum + (at >= from && at <= to ? bytes : 0), 0),
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}
