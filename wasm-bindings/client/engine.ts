import { askAll, askOne } from "./ask.ts";
import type { Document, Weights } from "./document.ts";
import { Inspection } from "./inspection.ts";
import { Lane, type LaneName } from "./lane.ts";
import { MAX_SPELLED_WEIGHTS_BYTES } from "./limits.ts";
import { Log } from "./log/log.ts";
import { hasDumps } from "./log/source.ts";
import type { Ending, FileBytes, Job, JobEvent, Platform } from "./messages.ts";
import type { CommandLine, Message } from "./protocol.ts";
import { Run } from "./run.ts";
import { importPayload, type Payload, restoreWeights } from "./weights.ts";
import { Workers } from "./workers.ts";

export interface OptOptions {
  files: FileBytes[];
  /** One more file, which it may only read. Unlike the others, it is not copied first. */
  blob?: Job["blob"];
  stdin?: Uint8Array;
  /** The names of files that it may write. */
  outputs?: string[];
  /** Receives what mlir-opt writes to its streams, and at the end those files. */
  onOutput(event: Extract<JobEvent, { type: "write" | "file" }>): void;
  /** Follows the steps too, though it reports none. The conformance test compares both ways. */
  traced?: boolean;
  timeoutSeconds?: number;
}

/** The one way into MLIR, for the page and the command line alike. */
export class Engine {
  readonly #platform: Platform;
  readonly #workers: Workers;
  readonly #lanes = new Map<string, Lane>();
  #logsOpened = 0;

  constructor(platform: Platform) {
    this.#platform = platform;
    this.#workers = new Workers(platform);
  }

  /** Each runs its jobs in turn, and a long job in one holds up no other. */
  lane(name: LaneName): Lane {
    const lane = this.#lanes.get(name) ?? new Lane(this.#platform, this.#workers);
    this.#lanes.set(name, lane);
    return lane;
  }

  /**
   * Runs take turns: dispose of one that is no longer wanted. Given an `earlier` run, even one that
   * was disposed of, it takes over the passes that the edit since then cannot affect.
   */
  run(
    document: Document,
    timeoutSeconds: number = this.lane("run").timeoutSeconds,
    earlier?: Run,
  ): Run {
    return new Run(document, (name) => this.lane(name), timeoutSeconds, earlier);
  }

  /** Whether it is a log, of at least so many dumps. Most documents are told without a worker. */
  isLog(source: Blob, dumps = 1): Promise<boolean> {
    return hasDumps(() => this.lane("log"), source, dumps);
  }

  /** Reads what another tool printed with --mlir-print-ir-after-all or the like. */
  openLog(source: Blob): Log {
    // Its pieces need a lane to themselves.
    const lane = this.lane("log");
    const key = `log ${this.#logsOpened++}`;
    this.#lanes.delete("log");
    this.#lanes.set(key, lane);
    const log = new Log(source, lane, (name) => this.lane(name));
    void log.finished.then(() => this.#lanes.delete(key));
    return log;
  }

  /** Starts workers, so that so many jobs at once do not wait for one. */
  async warm(count = 1): Promise<void> {
    await this.#workers.warm(count);
  }

  inspect(text: string): Inspection {
    return new Inspection(this.lane("inspection"), () => ({
      files: [{ name: "inspected.mlir", data: text }],
    }));
  }

  /** The text of a file as people save it: UTF-8 or UTF-16, any line ends, or MLIR bytecode. */
  async importFile(bytes: Uint8Array, lane: LaneName = "inspection"): Promise<string> {
    const files = [{ name: "imported", data: bytes }];
    return (await askOne(this.lane(lane), { request: { command: "import" }, files })).text ?? "";
  }

  /**
   * The same as parts of a document. A file of 1 MiB or more counts as a model: its large constants
   * go to `weights`, and the payload and every text of its runs have their names.
   */
  importPayload(file: Blob, lane: LaneName = "inspection"): Promise<Payload> {
    return importPayload(this.lane(lane), file);
  }

  /** A text with the data in the place of each name, as mlir-opt reads it. */
  restoreWeights(text: string, weights: Weights | undefined): Promise<Blob> {
    return restoreWeights(this.lane("background"), text, weights);
  }

  /** The document with its weights in its texts, if they are few enough for a link. */
  async inlineWeights(document: Document): Promise<Document> {
    const { weights, ...rest } = document;
    if (!weights || weights.data.size > MAX_SPELLED_WEIGHTS_BYTES) return document;
    const whole = async (text: string) => (await this.restoreWeights(text, weights)).text();
    const files = [];
    for (const { name, text } of rest.files) files.push({ name, text: await whole(text) });
    const [payload, schedule] = [await whole(rest.payload), await whole(rest.schedule)];
    return { ...rest, payload, schedule, files };
  }

  /** How mlir-opt reads these arguments. */
  readCommandLine(args: string[]): Promise<CommandLine> {
    return askOne(this.lane("run"), { request: { command: "commandLine", args }, files: [] });
  }

  /** What rules out a run of the document whatever its IR, such as a chunk that it lacks. */
  validate(document: Document): Promise<Message[]> {
    return askAll(this.lane("run"), { request: { command: "validate", document }, files: [] });
  }

  /** Plain mlir-opt. It ends in "exit" unless it crashed or timed out. */
  async opt(args: string[], options: OptOptions): Promise<Exclude<Ending, { type: "done" }>> {
    const {
      files,
      blob,
      stdin,
      outputs = [],
      onOutput,
      traced = false,
      timeoutSeconds = Infinity,
    } = options;
    let status = 0;
    const ending = await this.lane("run").submit(
      { request: { command: "opt", args, traced }, files, blob, stdin, outputs },
      (event) => {
        if (event.type === "write" || event.type === "file") onOutput(event);
        else if (event.type === "item") ({ status } = event.item);
      },
      { timeoutSeconds },
    );
    return ending.type === "done" ? { type: "exit", status } : ending;
  }

  /** Ends every job and every worker. The engine can still be used. */
  stop(): void {
    for (const lane of this.#lanes.values()) lane.stop();
    this.#workers.stop();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  /** Ends every worker, and starts none again: whatever is asked from now on ends as stopped. */
  dispose(): void {
    this.#workers.dispose();
    for (const lane of this.#lanes.values()) lane.dispose();
    this.#platform.dispose?.();
  }
}
