import { encodeLink } from "../client/link.ts";
import { createNodeEngine } from "../client/node.ts";
import { numberOption, takeOptions, UsageError } from "./arguments.ts";
import { DOCUMENT_OPTIONS, loadDocument } from "./load.ts";
import { DEFAULT_PORT, urlOf } from "./serve.ts";

export async function link(given: string[]): Promise<number> {
  const args = takeOptions(given, [...DOCUMENT_OPTIONS, "base", "step"]);
  const base = args.options.get("base") ?? urlOf(DEFAULT_PORT);
  const url = URL.parse(base);
  if (!url) throw new UsageError(`--base takes a whole URL, not '${base}'`);
  const engine = createNodeEngine();
  try {
    const document = await loadDocument(engine, args);
    url.hash = await encodeLink({ document, step: numberOption(args, "step") });
    process.stdout.write(`${url}\n`);
    return 0;
  } finally {
    engine.dispose();
  }
}
