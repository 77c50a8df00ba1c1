import { EngineError } from "../ask.ts";
import type { Lane } from "../lane.ts";
import type { Answer, Point } from "../protocol.ts";
import { Replays } from "../replays.ts";
import type { Run } from "../run.ts";
import { searchLog } from "./search.ts";
import type { LogTexts } from "./texts.ts";

const NO_REPLAYS = {
  submit: () => Promise.reject(new EngineError("A log has only text, so it cannot be run again")),
} as Pick<Lane, "submit"> as Lane;

/** Answers from a log's texts what it can. Every other question is rejected. */
export class LogReplays extends Replays {
  readonly #log: Run;
  readonly #texts: LogTexts;
  readonly #disposed: AbortSignal;

  constructor(log: Run, texts: LogTexts, disposed: AbortSignal) {
    super(log.document, log, () => NO_REPLAYS, 0, disposed);
    this.#log = log;
    this.#texts = texts;
    this.#disposed = disposed;
  }

  override cachedText({ step, side }: Point): string | undefined {
    const id = this.#log.steps[step]?.[side] ?? null;
    return id === null ? undefined : this.#texts.get(id);
  }

  override async texts(points: Point[]): Promise<string[]> {
    return points.map((point) => {
      const text = this.cachedText(point);
      if (text === undefined) throw new EngineError("The log does not reach that step");
      return text;
    });
  }

  override async scopedTexts(points: Point[]): Promise<Answer<"texts">[]> {
    const texts = await this.texts(points);
    return points.map((point, index) => ({ ...point, text: texts[index] as string }));
  }

  /** A log's IR is not parsed, so there is nothing to find. */
  override survey(): Promise<void> {
    return this.#log.finished;
  }

  override search(query: string, signal?: AbortSignal): Promise<Answer<"search">[]> {
    const stopped = AbortSignal.any([this.#disposed, ...(signal ? [signal] : [])]);
    return searchLog(this.#log.steps, this.#texts, query, stopped);
  }
}
