// A model's weights, between its file, its runs and its downloads. docs/weights.md explains them.
import { askEach, EngineError } from "./ask.ts";
import { BlobWriter } from "./blobs.ts";
import { type Document, namesWeights, type Weights } from "./document.ts";
import type { Lane } from "./lane.ts";
import { MAX_MODEL_BYTES, MAX_SPELLED_WEIGHTS_BYTES, MIN_MODEL_BYTES } from "./limits.ts";
import type { Inputs, Job } from "./messages.ts";
import type { Command, RunEvent } from "./protocol.ts";

const FILE = ".weights";
/** These run passes or the IR itself. To any other question, a name is as good as its data. */
const NEED_DATA = new Set<Command>([
  ...(["run", "details", "rewrites", "rewriteTexts", "reproducer"] as const),
  ...(["check", "evaluateAt", "translate"] as const),
]);

export type Payload = Pick<Document, "payload" | "weights">;

export async function importPayload(lane: Lane, file: Blob): Promise<Payload> {
  const isModel = file.size >= MIN_MODEL_BYTES;
  const blob = { name: "imported", data: file };
  const job: Job<"import"> = { request: { command: "import", isModel }, files: [], blob };
  const writer = new BlobWriter();
  let [payload, id] = ["", ""];
  await askEach(lane, job, {}, ({ text, weightsId }, bytes) => {
    if (bytes) writer.write(bytes);
    if (text !== null) [payload, id] = [text, weightsId ?? ""];
  });
  return isModel ? { payload, weights: { id, data: writer.finish() } } : { payload };
}

export async function restoreWeights(
  lane: Lane,
  text: string,
  weights: Weights | undefined,
): Promise<Blob> {
  if (!weights || !namesWeights(text)) return new Blob([text]);
  const job: Job<"restore"> = {
    request: { command: "restore" },
    files: [{ name: "named", data: text }],
    blob: { name: FILE, data: weights.data },
  };
  const writer = new BlobWriter();
  await askEach(lane, job, {}, (_, bytes) => bytes && writer.write(bytes));
  return writer.finish();
}

/** The weights of a run: those of its document, and those that its passes make. */
export class RunWeights {
  #given: Weights | undefined;
  #made: Blob[] = [];
  #joined: Weights | undefined;
  /** It may end in the middle of a constant, until another kind of event has come. */
  #coming: BlobWriter | undefined;
  #areAlwaysNeeded = false;

  /** A run that may resume takes over all of the earlier one's, as that one's record names them. */
  begin(given: Weights | undefined, earlier?: RunWeights): void {
    this.#given = given;
    if (!earlier) return;
    this.#made = [...earlier.#made];
    this.#areAlwaysNeeded = earlier.#areAlwaysNeeded;
  }

  /** What is taken over may never be used again, so it must not pile up. */
  get canBeTakenOver(): boolean {
    return this.#made.reduce((sum, { size }) => sum + size, 0) <= MAX_MODEL_BYTES;
  }

  get all(): Weights | undefined {
    if (!this.#given || this.#made.length === 0) return this.#given;
    this.#joined ??= {
      id: crypto.getRandomValues(new Uint32Array(2)).join("-"),
      data: new Blob([this.#given.data, ...this.#made]),
    };
    return this.#joined;
  }

  /** Hears each event of the run, and says whether that was only about weights. */
  take({ type }: RunEvent, bytes: Uint8Array | undefined): boolean {
    if (type === "weights") {
      this.#coming ??= new BlobWriter();
      if (bytes) this.#coming.write(bytes);
      return true;
    }
    if (this.#coming) {
      this.#made.push(this.#coming.finish());
      this.#coming = this.#joined = undefined;
    }
    this.#areAlwaysNeeded ||= type === "needsWeights";
    return type === "needsWeights";
  }

  /** An empty file still tells the core to print names. */
  inputsOf(command: Command): Inputs {
    const data = this.all?.data;
    if (!data) return { files: [] };
    if (command === "translate" && data.size > MAX_SPELLED_WEIGHTS_BYTES)
      throw new EngineError(
        `LLVM IR spells out every element, and this model has more than the limit of ` +
          `${MAX_SPELLED_WEIGHTS_BYTES / 2 ** 20} MiB of weights for that. ` +
          "Download the IR, and give it to mlir-translate",
      );
    if (NEED_DATA.has(command) || this.#areAlwaysNeeded)
      return { files: [], blob: { name: FILE, data } };
    return { files: [{ name: FILE, data: "" }] };
  }
}
