import { askOne } from "./ask.ts";
import type { Lane } from "./lane.ts";
import { DEFAULT_TIMEOUT_SECONDS } from "./limits.ts";
import type { Answer, Graph, OpDetails, OpRef, Translation } from "./protocol.ts";

/** A page of rows. `Answer.total` says how many there are in all. */
export interface Page {
  offset: number;
  limit: number;
}

export interface GraphQuestion {
  /** Control flow, or uses and definitions. */
  kind: "control" | "values";
  /** The id of a function, or of any op with regions. */
  op: number;
  /** Of a function that is too large to draw, the part around this line is given. */
  around?: number;
  /** False leaves constants out of the uses and definitions. */
  constants?: boolean;
}

/**
 * Questions about one text of IR, such as that of a step. The engine parses it for the first
 * and keeps it for the next. Each method rejects with an `EngineError`.
 */
export class Inspection {
  static #count = 0;
  readonly #key = ++Inspection.#count;
  readonly #lane: Lane;
  readonly #text: string;

  constructor(lane: Lane, text: string) {
    this.#lane = lane;
    this.#text = text;
  }

  /**
   * One level of the outline: the regions of an op, each followed by its blocks, each followed
   * by its ops. Null stands for the text, whose one row is the top op.
   */
  children(op: number | null, page: Page, signal?: AbortSignal): Promise<Answer<"outline">> {
    return this.#ask("outline", { op, ...page }, signal);
  }

  /** The ops, at any depth, whose name contains the filter. */
  find(filter: string, page: Page, signal?: AbortSignal): Promise<Answer<"outline">> {
    return this.#ask("outline", { filter, ...page }, signal);
  }

  /** An op by its id, or the one that begins on, or else encloses, a line. */
  describe(which: { op: number } | { line: number }, signal?: AbortSignal): Promise<OpDetails> {
    return this.#ask("describe", which, signal);
  }

  /** What `mlir-translate --mlir-to-llvmir` prints, or its errors and the ops in the way. */
  translate(signal?: AbortSignal): Promise<Translation> {
    return this.#ask("translate", {}, signal);
  }

  /** The functions that have a body, each with a label of its own. With none, the top ops. */
  async functions(signal?: AbortSignal): Promise<OpRef[]> {
    return (await this.#ask("functions", {}, signal)).functions;
  }

  graph(question: GraphQuestion, signal?: AbortSignal): Promise<Graph> {
    return this.#ask("graph", question, signal);
  }

  #ask<Q extends "outline" | "describe" | "translate" | "functions" | "graph">(
    command: Q,
    fields: object,
    signal: AbortSignal | undefined,
  ): Promise<Answer<Q>> {
    const request = { command, key: this.#key, ...fields };
    const job = {
      request,
      files: [{ name: "inspected.mlir", data: this.#text }],
      keepsState: true,
    };
    return askOne<Answer<Q>>(this.#lane, job, { timeoutSeconds: DEFAULT_TIMEOUT_SECONDS, signal });
  }
}
