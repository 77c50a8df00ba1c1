// The browser's worker, in Node.
import { readFileSync } from "node:fs";
import { parentPort } from "node:worker_threads";
import { serveOnParts } from "#client/worker/parts.ts";

parentPort?.on(
  "message",
  serveOnParts(
    (message) => parentPort?.postMessage(message),
    (url) => readFileSync(new URL(url)),
  ),
);
