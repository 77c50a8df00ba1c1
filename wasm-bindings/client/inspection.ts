import { askOne } from "./ask.ts";
import type { Lane } from "./lane.ts";
import type { Inputs, Job } from "./messages.ts";
import type {
  Answer,
  Command,
  Graph,
  GraphQuestion,
  OpDetails,
  OpRef,
  RecordedIR,
  Request,
  Translation,
} from "./protocol.ts";

/** A page of rows. `Answer.total` says how many there are in all. */
export interface Page {
  offset: number;
  limit: number;
}

/**
 * Questions about one text of IR, or one version of a run's. The engine makes the IR for the first
 * and keeps it for the next. Each method rejects with an `EngineError`.
 */
export class Inspection {
  static #count = 0;
  readonly #inspected: { key: number; recorded: RecordedIR | undefined };
  readonly #lane: Lane;
  readonly #inputs: (command: Command) => Inputs;
  readonly #timeoutSeconds: number | undefined;

  constructor(
    lane: Lane,
    inputs: (command: Command) => Inputs,
    recorded?: RecordedIR,
    timeoutSeconds?: number,
  ) {
    this.#inspected = { key: 2 * ++Inspection.#count, recorded };
    this.#lane = lane;
    this.#inputs = inputs;
    this.#timeoutSeconds = timeoutSeconds;
  }

  /**
   * One level of the outline: the regions of an op, each followed by its blocks, each followed
   * by its ops. Null stands for the text, whose one row is the top op.
   */
  children(op: number | null, page: Page, signal?: AbortSignal): Promise<Answer<"outline">> {
    return this.#ask({ command: "outline", ...this.#inspected, op, ...page }, signal);
  }

  /** The ops, at any depth, whose name contains the filter. */
  find(filter: string, page: Page, signal?: AbortSignal): Promise<Answer<"outline">> {
    return this.#ask({ command: "outline", ...this.#inspected, filter, ...page }, signal);
  }

  /** The lines of the ops of this name, in order, whether or not their syntax spells it out. */
  async linesOf(name: string, signal?: AbortSignal): Promise<number[]> {
    return (await this.#ask({ command: "opLines", ...this.#inspected, name }, signal)).lines;
  }

  /** An op by its id, or the one that begins on, or else encloses, a line. */
  describe(which: { op: number } | { line: number }, signal?: AbortSignal): Promise<OpDetails> {
    return this.#ask({ command: "describe", ...this.#inspected, ...which }, signal);
  }

  /** What `mlir-translate --mlir-to-llvmir` prints, or its errors and the ops in the way. */
  translate(signal?: AbortSignal): Promise<Translation> {
    return this.#ask({ command: "translate", ...this.#inspected }, signal);
  }

  /** The functions that have a body, each with a label of its own. With none, the top ops. */
  async functions(signal?: AbortSignal): Promise<OpRef[]> {
    return (await this.#ask({ command: "functions", ...this.#inspected }, signal)).functions;
  }

  graph(question: GraphQuestion, signal?: AbortSignal): Promise<Graph> {
    return this.#ask({ command: "graph", ...this.#inspected, ...question }, signal);
  }

  async #ask<C extends Command>(
    request: Request<C> & { key: number },
    signal: AbortSignal | undefined,
  ): Promise<Answer<C>> {
    const inputs = this.#inputs(request.command);
    // The IR with its weights is another than the IR with only their names.
    const key = request.key + (inputs.blob ? 1 : 0);
    const job: Job<C> = { request: { ...request, key }, ...inputs, keepsState: true };
    return askOne(this.#lane, job, { timeoutSeconds: this.#timeoutSeconds, signal });
  }
}
