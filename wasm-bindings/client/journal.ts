import type { Document } from "./document.ts";
import { MAX_PRINTED_CHARACTERS } from "./limits.ts";
import type { FileBytes, JobEvent } from "./messages.ts";
import type { RunRecord } from "./record.ts";

type Event = JobEvent<"run">;

/** Whether the two differ only in their flags and schedules. The core compares those. */
export function haveSameInput(a: Document, b: Document): boolean {
  return (
    a.payload === b.payload &&
    a.weights?.id === b.weights?.id &&
    a.chunk === b.chunk &&
    a.files.length === b.files.length &&
    a.files.every(({ name, text }, at) => name === b.files[at]?.name && text === b.files[at].text)
  );
}

/**
 * What a run has said since its pipeline began, and its checkpoints. A later run that resumes from
 * one of those hears the same up to there.
 */
export class Journal {
  readonly #record: RunRecord;
  /** Each without its part of the record, which ends at `end`. */
  readonly #entries: { event: Event; end: number }[] = [];
  readonly #checkpoints: { bytes: Uint8Array; entries: number }[] = [];
  #printedBytes = 0;

  constructor(record: RunRecord) {
    this.#record = record;
  }

  get hasCheckpoints(): boolean {
    return this.#checkpoints.length > 0;
  }

  /** Call it once the record has the event's bytes. */
  note(event: Event): void {
    const type = event.type === "item" && event.item.type;
    if (this.#entries.length === 0 && type !== "state") return;
    // A later run takes over all the weights.
    if (type === "weights" || type === "needsWeights") return;
    if (event.type === "write") this.#printedBytes += event.bytes.length;
    if (this.#printedBytes > MAX_PRINTED_CHARACTERS) return;
    const isOfRecord = event.type === "item" && type !== "checkpoint";
    const kept: Event = isOfRecord ? { type: "item", item: event.item } : event;
    this.#entries.push({ event: kept, end: this.#record.size });
    if (type === "checkpoint" && event.type === "item" && event.bytes)
      this.#checkpoints.push({ bytes: event.bytes, entries: this.#entries.length });
  }

  /** What the core needs to resume. */
  files(): FileBytes[] {
    const size = this.#checkpoints.reduce((sum, { bytes }) => sum + bytes.length, 0);
    const data = new Uint8Array(size);
    let at = 0;
    for (const { bytes } of this.#checkpoints) {
      data.set(bytes, at);
      at += bytes.length;
    }
    return [this.#record.file(null), { name: ".checkpoints", data }];
  }

  /** The events as far as a checkpoint, as they first came. */
  *replay(checkpoint: number): Generator<Event> {
    let start = 0;
    for (const { event, end } of this.#entries.slice(0, this.#checkpoints[checkpoint]?.entries)) {
      const hasPart = event.type === "item" && end > start;
      yield hasPart ? { ...event, bytes: this.#record.part(start, end) } : event;
      start = end;
    }
  }
}
