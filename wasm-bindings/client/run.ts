import type { Document, Weights } from "./document.ts";
import { haveSameInput, Journal } from "./journal.ts";
import type { Lanes } from "./lane.ts";
import type { JobEvent } from "./messages.ts";
import type { Printing } from "./protocol.ts";
import { Replays } from "./replays.ts";
import { Trace } from "./trace.ts";

/** Freed memory that crashes a native process can send wasm round in circles instead. */
const CORRUPT_SILENCE_MS = 3000;

export const PLAIN: Printing = { generic: false, locations: false };

/** The trace of a document as it grows, and the means to look inside its steps. */
export class Run extends Trace {
  readonly document: Document;
  readonly timeoutSeconds: number;
  /** The time limit of a look at it: its own or the engine's, whichever is longer. */
  readonly viewTimeoutSeconds: number;
  readonly replays: Replays;
  readonly finished: Promise<void>;
  /** How many of its first steps it has taken over from an earlier run. */
  resumedSteps = 0;

  readonly #journal = new Journal(this.record);
  readonly #replaysOf: (printing: Printing) => Replays;
  readonly #reprints = new Map<string, Replays>();
  #watchdog: ReturnType<typeof setTimeout> | undefined;

  constructor(document: Document, lanes: Lanes, timeoutSeconds: number, earlier?: Run) {
    super();
    this.document = document;
    this.timeoutSeconds = timeoutSeconds;
    this.viewTimeoutSeconds = Math.max(timeoutSeconds, lanes("run").timeoutSeconds);
    this.#replaysOf = (printing) =>
      new Replays({ document, printing }, this, lanes, this.viewTimeoutSeconds, this.disposed);
    this.replays = this.replaysAs(PLAIN);
    const from = earlier?.canResume(document) ? earlier.#journal : undefined;
    this.record.weights.begin(document.weights, from && earlier?.record.weights);
    const { files, blob } = this.record.inputs("run", document);
    const request = { command: "run", document, mayResume: !!from } as const;
    this.finished = lanes("run")
      .submit<"run">(
        { request, files: [...files, ...(from?.files() ?? [])], blob },
        (event) => {
          if (event.type === "item" && event.item.type === "resumed") {
            for (const said of from?.replay(event.item.checkpoint) ?? []) this.#hear(said);
            this.resumedSteps = this.steps.length;
          } else this.#hear(event);
          if (this.#watchdog !== undefined) clearTimeout(this.#watchdog);
          if (this.corrupter) this.#watchdog = setTimeout(() => this.#giveUp(), CORRUPT_SILENCE_MS);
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

  /** If the document has weights, all that the run's texts name: those, and what passes made. */
  get weights(): Weights | undefined {
    return this.record.weights.all;
  }

  /** Whether a run of that document might take over some of this one's steps. */
  canResume(document: Document): boolean {
    return (
      this.#journal.hasCheckpoints &&
      this.record.weights.canBeTakenOver &&
      haveSameInput(this.document, document)
    );
  }

  /** As `replays`, but every text, and every line that an answer names, is printed that way. */
  replaysAs({ generic, locations }: Printing): Replays {
    const key = `${generic} ${locations}`;
    const replays = this.#reprints.get(key) ?? this.#replaysOf({ generic, locations });
    this.#reprints.set(key, replays);
    return replays;
  }

  #hear(event: JobEvent<"run">): void {
    this.follow(event);
    this.#journal.note(event);
  }

  #giveUp(): void {
    this.conclude({ type: "crash", message: "MLIR hung" }, 0);
    this.stop();
  }
}
