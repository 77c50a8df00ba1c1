import { encodeLink } from "#client";
import { createNodeEngine } from "#client/node.ts";
import { DEFAULT_PORT, urlOf } from "./address.ts";
import { takeOptions, UsageError } from "./arguments.ts";
import { DOCUMENT_OPTIONS, loadShared, readInvocation } from "./load.ts";

export async function link(given: string[]): Promise<number> {
  const args = takeOptions(given, [...DOCUMENT_OPTIONS, "base", "step"]);
  const base = args.options.get("base") ?? urlOf(DEFAULT_PORT);
  const url = URL.parse(base);
  if (!url) throw new UsageError(`--base takes a whole URL, not '${base}'`);
  using engine = createNodeEngine(1);
  const { document, step } = await loadShared(engine, await readInvocation(engine, args));
  url.hash = await encodeLink({ document: await engine.inlineWeights(document), step });
  process.stdout.write(`${url}\n`);
  return 0;
}
