import { decompress } from "fzstd";
import { hints, sizes, urls } from "#parts";
import { download, fetchFile } from "../download/file.ts";
import type { RetryOptions } from "../download/retry.ts";
import type { Job } from "../messages.ts";
import { partsFor } from "./hints.ts";

export interface LibraryOptions extends RetryOptions {
  /** Receives the share of the core that has arrived. Another attempt counts from nothing. */
  onProgress?: ((share: number) => void) | undefined;
}

async function unpack(response: Response, onArrived?: () => void): Promise<WebAssembly.Module> {
  const packed = new Uint8Array(await response.arrayBuffer());
  onArrived?.();
  // Requests that were waiting for that go out before this thread is busy.
  if (onArrived) await new Promise((resolve) => setTimeout(resolve));
  return WebAssembly.compile(decompress(packed) as Uint8Array<ArrayBuffer>);
}

/** The parts of the engine that have been compiled. Workers share them, and so their machine code. */
export class PartLibrary {
  readonly urls: string[] = urls;
  readonly compiled = new Map<number, WebAssembly.Module>();
  readonly #options: LibraryOptions;
  /** Parts wait for this, and then arrive while the core is being unpacked. */
  readonly #coreArrived = Promise.withResolvers<void>();
  readonly #expected = new Map<number, Promise<void>>();

  constructor(options: LibraryOptions) {
    this.#options = options;
  }

  core(): Promise<WebAssembly.Module> {
    const onProgress = (bytes: number): void => this.#options.onProgress?.(bytes / (sizes[0] ?? 1));
    const read = (response: Response) => unpack(response, this.#coreArrived.resolve);
    return download(urls[0] ?? "", read, { ...this.#options, onProgress });
  }

  /** Fetches, all at once, what the job will probably call. It may not, so a failure is let pass. */
  async expect(job: Job): Promise<void> {
    await this.#coreArrived.promise;
    const { signal } = this.#options;
    const fetch = async (number: number): Promise<void> => {
      await fetchFile(urls[number] ?? "", unpack, { signal }).then(
        (module) => this.compiled.set(number, module),
        () => {},
      );
      this.#expected.delete(number);
    };
    const missing = [...partsFor(job, hints)].filter((number) => !this.compiled.has(number));
    for (const number of missing)
      if (!this.#expected.has(number)) this.#expected.set(number, fetch(number));
    await Promise.all(missing.map((number) => this.#expected.get(number)));
  }

  /** For a part that a job cannot do without. It is tried several times. */
  async require(number: number): Promise<void> {
    const options = { signal: this.#options.signal, cache: "reload" } as const;
    this.compiled.set(number, await download(urls[number] ?? "", unpack, options));
  }
}
