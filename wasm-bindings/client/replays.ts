import { LRUCache } from "lru-cache";
import { askAll, askEach, askOne, EngineError } from "./ask.ts";
import { Inspection } from "./inspection.ts";
import type { JobOptions, LaneName, Lanes } from "./lane.ts";
import { MAX_CACHED_CHARACTERS } from "./limits.ts";
import type {
  Answer,
  Command,
  History,
  Hit,
  Point,
  Request,
  Rewrites,
  Subject,
  SurveyItem,
} from "./protocol.ts";
import type { Excerpt, TimelineTexts } from "./timeline.ts";
import type { Trace } from "./trace.ts";

/**
 * Questions about the steps of a run. The run's record answers them, in another worker, so looking
 * cannot alter the run, even by crashing. Handles, rewrites and reproducers also take a replay,
 * which is held to the record. Each method rejects with an `EngineError`.
 */
export class Replays implements TimelineTexts {
  readonly #subject: Subject;
  readonly #trace: Trace;
  readonly #lanes: Lanes;
  readonly #timeoutSeconds: number;
  readonly #disposed: AbortSignal;
  readonly #texts = new LRUCache<number, string>({
    maxSize: MAX_CACHED_CHARACTERS,
    sizeCalculation: (text) => text.length + 1,
  });

  constructor(
    subject: Subject,
    trace: Trace,
    lanes: Lanes,
    timeoutSeconds: number,
    disposed: AbortSignal,
  ) {
    this.#subject = subject;
    this.#trace = trace;
    this.#lanes = lanes;
    // A question may print or verify every version, so it may take longer than the run did.
    this.#timeoutSeconds = 4 * timeoutSeconds;
    this.#disposed = disposed;
  }

  /** The IR at a point, if it is at hand. */
  cachedText(point: Point): string | undefined {
    return this.#texts.get(this.#versionAt(point));
  }

  /**
   * The whole IR at each point. Invalid IR is in generic form. `urgent` is for what the user is
   * waiting to see. After a crash in the printer, the texts that came before are in `cachedText`.
   */
  async texts(
    points: Point[],
    { signal, urgent = false }: { signal?: AbortSignal; urgent?: boolean } = {},
  ): Promise<string[]> {
    const found = new Map<number, string>();
    const missing = new Map<number, Point>();
    for (const point of points) {
      const version = this.#versionAt(point);
      if (version < 0) throw new EngineError("That step did not end, so there is no IR after it");
      const text = this.#texts.get(version);
      if (text !== undefined) found.set(version, text);
      else if (!missing.has(version)) missing.set(version, { step: point.step, side: point.side });
    }
    if (missing.size > 0) {
      const asked = [...missing.values()];
      await askEach(
        this.#lanes(urgent ? "steps" : "background"),
        this.#trace.record.job({ command: "texts", ...this.#subject, points: asked }, asked),
        { ...this.#options(signal), urgent: true },
        (item) => {
          found.set(this.#versionAt(item), item.text);
          this.#texts.set(this.#versionAt(item), item.text);
        },
      );
    }
    return points.map((point) => found.get(this.#versionAt(point)) as string);
  }

  /** Waits for the run, and gives its final IR, chunk after chunk, with no external resources. */
  async output(signal?: AbortSignal): Promise<string> {
    await this.#trace.finished;
    if (this.#trace.outcome !== "ok")
      throw new EngineError("The run did not end well, so it has no output");
    return (await this.#ask("steps", { command: "output", ...this.#subject }, null, signal)).text;
  }

  /** The outline, graphs and LLVM IR of the IR at a point or, with none, of the output. */
  inspect(point: Point | null): Inspection {
    const { record } = this.#trace;
    const at = point && { step: point.step, side: point.side };
    return new Inspection(
      this.#lanes("inspection"),
      (command) => {
        const { files, blob } = record.inputs(command, this.#subject.document);
        return { files: [...files, record.file(at && [at])], blob };
      },
      { ...this.#subject, point: at },
      this.#timeoutSeconds,
    );
  }

  async *excerpts(steps: number[], signal?: AbortSignal): AsyncGenerator<Excerpt> {
    const found = new Map<number, Excerpt>();
    const fetch = async (some: number[]): Promise<void> => {
      const job = this.#trace.record.job(
        { command: "excerpts", ...this.#subject, steps: some },
        some.map((step) => ({ step, side: "after" })),
      );
      const [step = -1] = some;
      try {
        await askEach(this.#lanes("background"), job, this.#options(signal), (item) =>
          found.set(item.step, item),
        );
      } catch (error) {
        if (!(error instanceof EngineError) || error.stopped || error.unavailable) throw error;
        // The printer can crash on invalid IR. That must not cost the other steps their diffs.
        if (found.has(step)) return;
        if (some.length > 1) await fetch([step]);
        else found.set(step, { step, error: error.message });
      }
    };
    for (const [index, step] of steps.entries()) {
      if (!found.has(step)) await fetch(steps.slice(index).filter((id) => !found.has(id)));
      yield found.get(step) as Excerpt;
      found.delete(step);
    }
  }

  /** Waits for the run, then verifies and counts after every step, and passes on what it finds. */
  async survey(onItem: (item: SurveyItem) => void, signal?: AbortSignal): Promise<void> {
    await this.#trace.finished;
    if (this.#trace.steps.length === 0) return;
    const job = this.#trace.record.job({ command: "survey", ...this.#subject });
    await askEach(this.#lanes("survey"), job, this.#options(signal), (item) => onItem(item));
  }

  /** The life of the op that begins on, or else encloses, a line of the IR at a point. */
  history(point: Point, line: number, signal?: AbortSignal): Promise<History> {
    const request = { command: "history", ...this.#subject, point, line } as const;
    return this.#ask("background", request, null, signal);
  }

  search(query: string, signal?: AbortSignal): Promise<Hit[]> {
    const job = this.#trace.record.job({ command: "search", ...this.#subject, query });
    return askAll(this.#lanes("background"), job, this.#options(signal));
  }

  /** The handles in scope at a point and, after a step that pipelined loops, its schedules. */
  async details(point: Point, signal?: AbortSignal): Promise<Answer<"details">> {
    const { steps } = this.#trace;
    let step = steps[point.step];
    while (step?.kind === "pass") step = steps[step.parent ?? -1];
    if (!step) return { handles: [], pipelines: [] };
    return this.#ask("steps", { command: "details", ...this.#subject, point }, [point], signal);
  }

  /** The patterns and folds that a step, or any step inside it, applied or tried. */
  rewrites(step: number, signal?: AbortSignal): Promise<Rewrites> {
    return this.#ask("background", { command: "rewrites", ...this.#subject, step }, null, signal);
  }

  /** The IR around one of those. Without its `key`, check that the answer names the one meant. */
  rewriteTexts(
    step: number,
    { attempt, key }: { attempt: number; key?: string },
    signal?: AbortSignal,
  ): Promise<Answer<"rewriteTexts">> {
    const request = { command: "rewriteTexts", ...this.#subject, step, attempt, key } as const;
    return this.#ask("steps", request, null, signal);
  }

  /** One file, with its RUN line, on which stock mlir-opt does what this step did. */
  async reproducer(step: number, signal?: AbortSignal): Promise<string> {
    let root = this.#trace.steps[step];
    // Cutting a schedule would change which handles are live, so it is taken whole.
    while (root?.kind === "transform" && this.#trace.steps[root.parent ?? -1]?.kind === "transform")
      root = this.#trace.steps[root.parent ?? -1];
    const request = { command: "reproducer", ...this.#subject, step: root?.id ?? step } as const;
    return (await this.#ask("steps", request, null, signal)).text;
  }

  async #ask<C extends Command>(
    lane: LaneName,
    request: Request<C> & Subject,
    points: Point[] | null,
    signal: AbortSignal | undefined,
  ): Promise<Answer<C>> {
    const job = this.#trace.record.job<C>(request, points);
    return askOne(this.#lanes(lane), job, this.#options(signal));
  }

  #versionAt({ step, side }: Point): number {
    return this.#trace.steps[step]?.[side] ?? -1;
  }

  #options(signal: AbortSignal | undefined): JobOptions {
    return {
      timeoutSeconds: this.#timeoutSeconds,
      signal: signal ? AbortSignal.any([signal, this.#disposed]) : this.#disposed,
    };
  }
}
