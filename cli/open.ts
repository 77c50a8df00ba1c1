// A document may be longer than a URL or an argument can be, so the page is given a ticket for it.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { pipeline } from "node:stream/promises";
import { encodeLink, encodeSavedFile, weightsInUse } from "#client";
import { createNodeEngine } from "#client/node.ts";
import { urlOf } from "./address.ts";
import { type Arguments, numberOption, takeOptions } from "./arguments.ts";
import { DOCUMENT_OPTIONS, loadShared, readInvocation } from "./load.ts";
import { sniff } from "./log.ts";
import { listen, siteFiles } from "./serve.ts";

const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: "open", win32: "explorer" };

function launchBrowser(url: string): void {
  const program = process.env.BROWSER || (OPENERS[process.platform] ?? "xdg-open");
  // Detached, or Ctrl+C would close the browser too.
  spawn(program, [url], { detached: true, stdio: "ignore" })
    .on("error", () => process.stderr.write(`${program} did not start. Open the URL yourself.\n`))
    .unref();
}

/** A log as it is, the link to a document or, if that has weights, its saved file. */
async function contentOf(args: Arguments): Promise<{ content: Blob; type: string }> {
  using engine = createNodeEngine(1);
  const invocation = await readInvocation(engine, args);
  const { log, piped } = await sniff(engine, invocation);
  if (log) return { content: log, type: "application/octet-stream" };
  const shared = await loadShared(engine, invocation, piped);
  if (weightsInUse(shared.document))
    return { content: encodeSavedFile(shared), type: "application/x-mlir-explorer" };
  return { content: new Blob([await encodeLink(shared)]), type: "text/plain" };
}

export async function open(given: string[]): Promise<number> {
  const args = takeOptions(given, [...DOCUMENT_OPTIONS, "step", "port"], ["no-browser"]);
  const files = siteFiles();
  const { content, type } = await contentOf(args);
  const [printed, launched] = [`open-${randomUUID()}`, `open-${randomUUID()}`];
  const tickets = new Set([printed, launched]);
  const server = createServer((request, response) => {
    const ticket = request.url?.slice(1) ?? "";
    if (!tickets.has(ticket)) return files(request, response);
    // Other users of this machine can read a browser's arguments.
    if (ticket === launched) tickets.delete(ticket);
    response.writeHead(200, { "Content-Type": type, "Cache-Control": "no-store" });
    // A reader that goes away is no reason to stop serving.
    pipeline(content.stream(), response).catch(() => {});
  });
  const url = urlOf(await listen(server, numberOption(args, "port")));
  process.stdout.write(`MLIR Explorer is at ${url}#${printed}\n`);
  if (!args.options.has("no-browser")) launchBrowser(`${url}#${launched}`);
  return 0;
}
