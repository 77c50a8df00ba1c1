// A worker on the engine's parts. scripts/parts/split.ts says how they fit together.
import { decompress } from "fzstd";
import type { FromPartsWorker, ToPartsWorker } from "../parts/messages.ts";
import { NotLoadedError } from "./endings.ts";
import { serve } from "./serve.ts";

/** `fetchNow` gives a file's bytes, or throws. The engine is in the middle of a call meanwhile. */
export function serveOnParts(
  post: (message: FromPartsWorker) => void,
  fetchNow: (url: string) => Uint8Array,
): (message: ToPartsWorker) => void {
  const compiled = new Map<number, WebAssembly.Module>();
  let urls: string[] = [];

  function fetchPart(number: number, url: string): WebAssembly.Module {
    try {
      const module = new WebAssembly.Module(decompress(fetchNow(url)) as Uint8Array<ArrayBuffer>);
      post({ type: "compiled", part: [number, module] });
      return module;
    } catch {
      post({ type: "lacks", number });
      throw new NotLoadedError(`${url.replace(/.*\//, "")} did not arrive.`);
    }
  }

  const receive = serve(post, async (module, imports) => {
    const parts = {
      load(number: number): void {
        // A call through a pointer that is no function's gives any number. It traps next.
        const url = urls[number];
        if (url === undefined) return;
        const part = compiled.get(number) ?? fetchPart(number, url);
        new WebAssembly.Instance(part, { core: core.exports, parts });
      },
    };
    const core = await WebAssembly.instantiate(module, { ...imports, parts });
    return core;
  });
  return (message) => {
    if (message.type === "urls") ({ urls } = message);
    else if (message.type === "parts") for (const part of message.parts) compiled.set(...part);
    else receive(message);
  };
}
