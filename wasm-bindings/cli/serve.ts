import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import sirv from "sirv";
import { numberOption, takeOptions, UsageError } from "./arguments.ts";

const HOST = "127.0.0.1";
/** Always the same if it can be, as a browser keeps autosaved work by origin. */
export const DEFAULT_PORT = 4380;

export function urlOf(port: number): string {
  return `http://${HOST}:${port}/`;
}

export async function serve(given: string[]): Promise<number> {
  const args = takeOptions(given, ["port"]);
  if (args.rest.length > 0) throw new UsageError(`serve does not take '${args.rest[0]}'`);
  const port = numberOption(args, "port");
  const page = new URL(import.meta.resolve("#build/site/index.html"));
  if (!existsSync(page)) throw new Error("The page is not built. Run scripts/build");

  // `dev` looks files up on each request, so that a rebuilt page is served at once.
  const server = createServer(sirv(fileURLToPath(new URL(".", page)), { dev: true, etag: true }));
  try {
    await once(server.listen(port ?? DEFAULT_PORT, HOST), "listening");
  } catch (error) {
    if (port !== null) throw error;
    await once(server.listen(0, HOST), "listening");
  }
  process.stdout.write(`MLIR Explorer is at ${urlOf((server.address() as AddressInfo).port)}\n`);
  return 0;
}
