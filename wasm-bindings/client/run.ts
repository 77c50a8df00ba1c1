import { documentJob } from "./ask.ts";
import type { Document } from "./document.ts";
import type { Lanes } from "./lane.ts";
import { type Printing, printedAs } from "./printing.ts";
import { Replays } from "./replays.ts";
import { Trace } from "./trace.ts";

/** Freed memory that crashes a native process can send wasm round in circles instead. */
const CORRUPT_SILENCE_MS = 3000;

/** A trace as it grows, and the means to look inside its steps. It is of a document or a log. */
export abstract class Run extends Trace {
  readonly document: Document;
  abstract readonly replays: Replays;
  /** Resolves when the outcome is known. It never rejects. */
  abstract readonly finished: Promise<void>;
  /** Grows with every change to the trace, which is updated in place. */
  version = 0;

  readonly #listeners = new Set<() => void>();
  readonly #stop = new AbortController();
  readonly #dispose = new AbortController();
  protected readonly stopped: AbortSignal = this.#stop.signal;
  protected readonly disposed: AbortSignal = this.#dispose.signal;

  constructor(document: Document) {
    super();
    this.document = document;
  }

  /** As `replays`, but every text, and every line that an answer names, is printed that way. */
  abstract replaysAs(printing: Printing): Replays;

  /** Calls the listener after each event, of which there may be thousands in a second. */
  subscribe(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Ends the run where it is. The steps so far can still be looked at. */
  stop(): void {
    this.#stop.abort();
  }

  /** Stops the run and every replay of it, now and later. */
  dispose(): void {
    this.stop();
    this.#dispose.abort();
  }

  protected notify(): void {
    this.version++;
    for (const listener of this.#listeners) listener();
  }
}

export class DocumentRun extends Run {
  readonly replays: Replays;
  readonly finished: Promise<void>;

  readonly #replaysOf: (document: Document) => Replays;
  readonly #reprints = new Map<string, Replays>();
  #watchdog: ReturnType<typeof setTimeout> | undefined;

  constructor(document: Document, lanes: Lanes, timeoutSeconds: number) {
    super(document);
    this.#replaysOf = (of) => new Replays(of, this, lanes, timeoutSeconds, this.disposed);
    this.replays = this.#replaysOf(document);
    this.finished = lanes("run")
      .submit(
        documentJob("run", document),
        (event) => {
          this.record(event);
          if (this.#watchdog !== undefined) clearTimeout(this.#watchdog);
          if (this.isCorrupt) this.#watchdog = setTimeout(() => this.#giveUp(), CORRUPT_SILENCE_MS);
          this.notify();
        },
        { timeoutSeconds, signal: this.stopped },
      )
      .then((ending) => {
        clearTimeout(this.#watchdog);
        this.conclude(ending, timeoutSeconds);
        this.notify();
      });
  }

  replaysAs(printing: Printing): Replays {
    if (!printing.generic && !printing.locations) return this.replays;
    const document = printedAs(this.document, printing);
    const key = document.printing.join();
    const replays = this.#reprints.get(key) ?? this.#replaysOf(document);
    this.#reprints.set(key, replays);
    return replays;
  }

  #giveUp(): void {
    this.conclude({ type: "crash", message: "MLIR hung" }, 0);
    this.stop();
  }
}
