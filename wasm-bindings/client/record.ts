import { EngineError } from "./ask.ts";
import type { Document } from "./document.ts";
import type { Inputs, Job } from "./messages.ts";
import type { Command, Point, Request } from "./protocol.ts";
import { RunWeights } from "./weights.ts";

const indexOf = ({ step, side }: Point): number => 2 * step + (side === "after" ? 1 : 0);

/**
 * Every version of a run's IR, as the core writes it while the run goes on. It is kept here, so
 * it outlives the worker. Only the core reads it.
 */
export class RunRecord {
  /** The large constants, which the record only names. */
  readonly weights = new RunWeights();
  #bytes = new Uint8Array(0);
  #size = 0;
  /** How long the record was at each point. */
  readonly #sizes: number[] = [];

  get size(): number {
    return this.#size;
  }

  append(bytes: Uint8Array): void {
    const size = this.#size + bytes.length;
    if (size > this.#bytes.length) {
      const grown = new Uint8Array(Math.ceil(1.5 * size));
      grown.set(this.#bytes.subarray(0, this.#size));
      this.#bytes = grown;
    }
    this.#bytes.set(bytes, this.#size);
    this.#size = size;
  }

  part(start: number, end: number): Uint8Array {
    return this.#bytes.subarray(start, end);
  }

  /** Says that the record has come to this point. */
  reach(point: Point): void {
    this.#sizes[indexOf(point)] = this.#size;
  }

  /** The record as far as the last of some points or, with none, all of it. */
  file(points: Point[] | null): Job["files"][number] {
    const sizes = points?.map((point) => this.#sizes[indexOf(point)] ?? -1) ?? [this.#size];
    if (sizes.includes(-1)) throw new EngineError("The run does not reach that point");
    const size = sizes.reduce((most, each) => Math.max(most, each), 0);
    // A view would take its whole buffer to the worker.
    return { name: ".record", data: this.#bytes.slice(0, size) };
  }

  /** What the run itself needs, and any question about it besides the record. */
  inputs(command: Command, { files }: Document): Inputs {
    const { files: marks, blob } = this.weights.inputsOf(command);
    return { files: [...files.map(({ name, text }) => ({ name, data: text })), ...marks], blob };
  }

  /** The job of a question about the run, which gets the record as far as `points`. */
  job<C extends Command>(
    request: Request<C> & { document: Document },
    points: Point[] | null = null,
  ): Job<C> {
    const { files, blob } = this.inputs(request.command, request.document);
    return { request, files: [...files, this.file(points)], blob };
  }
}
