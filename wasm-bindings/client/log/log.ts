import { describeEnding, EngineError } from "../ask.ts";
import type { Lane, Lanes } from "../lane.ts";
import { MAX_PRINTED_CHARACTERS } from "../limits.ts";
import type { Point } from "../protocol.ts";
import type { LogPiece } from "../schemas/log.ts";
import { type Outcome, Timeline, type TimelineTexts } from "../timeline.ts";
import { LogReplays } from "./replays.ts";
import { MAX_LOG_BYTES, piecesOf } from "./source.ts";
import { type LogStep, logMessage, toStep } from "./steps.ts";
import { LogTexts } from "./texts.ts";

const MAX_STEPS = 500_000;

/** The steps that another tool took, read from what --mlir-print-ir-after-all and its kin printed. */
export class Log extends Timeline<LogStep> {
  readonly source: Blob;
  readonly replays: TimelineTexts;
  readonly finished: Promise<void>;
  bytesRead = 0;

  readonly #lane: Lane;
  readonly #texts = new LogTexts();
  #whole: LogPiece["whole"] = null;
  #ending: LogPiece["ending"] = null;
  #printedCharacters = 0;

  /** The lane must be this log's alone, as its worker keeps what it has read. */
  constructor(source: Blob, lane: Lane, lanes: Lanes) {
    super();
    this.source = source;
    this.#lane = lane;
    this.replays = new LogReplays(this.steps, this.#texts, lanes, this.disposed);
    this.finished = this.#read().then(
      () => this.#end(this.#conclude()),
      (error: Error) => {
        this.diagnostics.push(logMessage("error", error.message, null));
        const { stopped, unavailable } = error as Partial<EngineError>;
        this.#end(stopped ? "stopped" : unavailable ? "unavailable" : "refused");
      },
    );
  }

  /** All the IR, as the log first or last shows it. Null until all of the log has been read. */
  wholeText(side: Point["side"]): string | null {
    return this.#whole && this.#texts.get(this.#whole[side]);
  }

  get output(): string | null {
    return this.wholeText("after");
  }

  async #read(): Promise<void> {
    const { size } = this.source;
    if (size > MAX_LOG_BYTES)
      throw new Error(`This log is larger than the limit of ${MAX_LOG_BYTES >> 20} MiB`);
    let reading = Promise.resolve();
    let first = true;
    // The next piece is fetched while the engine is at work on this one.
    for await (const { bytes, end } of piecesOf(this.source)) {
      await reading;
      reading = this.#submit(bytes, first, end);
      reading.catch(() => {});
      first = false;
    }
    await reading;
    if (this.steps.length === 0) throw new Error("This log has no dump of MLIR in it");
  }

  async #submit(data: Uint8Array, first: boolean, end: number): Promise<void> {
    const request = { command: "log", first, last: end === this.source.size } as const;
    let piece: LogPiece | undefined;
    let texts: Uint8Array = new Uint8Array();
    let failure = "";
    const ending = await this.#lane.submit(
      {
        request,
        files: [{ name: "piece", data }],
        outputs: ["texts"],
        keepsState: true,
        isPiece: true,
      },
      (event) => {
        if (event.type === "item") piece = event.item;
        else if (event.type === "file") texts = event.bytes;
        else if (event.type === "failed") failure = event.message;
      },
      { signal: this.stopped },
    );
    if (ending.type === "unavailable") throw new EngineError(ending.message, false, true);
    if (ending.type !== "done") {
      const message = describeEnding(ending, this.#lane.timeoutSeconds);
      throw new EngineError(`${message} before the end of the log`, ending.type === "stopped");
    }
    if (!piece) throw new EngineError(failure);
    this.#texts.add(texts, piece.textEnds);
    this.#take(piece);
    this.bytesRead = end;
    this.notify();
    if (this.steps.length > MAX_STEPS)
      throw new Error(`The rest of this log is past the limit of ${MAX_STEPS} steps`);
  }

  #take({ steps, outputs, whole, ending }: LogPiece): void {
    for (const logged of steps) {
      const step = toStep(logged);
      const known = this.steps[step.id];
      if (known) Object.assign(known, step, { printed: known.printed });
      else this.steps.push(step);
    }
    for (const [id, text] of outputs) {
      const room = MAX_PRINTED_CHARACTERS - this.#printedCharacters;
      if (room < 0) break;
      const lines = `${this.#texts.get(text)}\n`;
      this.#printedCharacters += lines.length;
      (this.steps[id ?? -1] ?? this).printed +=
        lines.length > room ? `${lines.slice(0, room)}\n[The rest is too long to keep.]\n` : lines;
    }
    this.#whole = whole;
    this.#ending = ending;
  }

  #conclude(): Outcome {
    if (!this.#ending)
      return this.steps.some(({ status }) => status === "definite") ? "error" : "ok";
    const { crashed, message, steps } = this.#ending;
    for (const id of steps) (this.steps[id] as LogStep).status = crashed ? "crash" : "stopped";
    this.diagnostics.push(logMessage("error", message, steps.at(-1) ?? null));
    return crashed ? "crash" : "error";
  }

  #end(outcome: Outcome): void {
    this.#lane.dispose();
    for (const step of this.steps) if (step.status === "running") step.status = "ok";
    this.outcome = outcome;
    this.notify();
  }
}
