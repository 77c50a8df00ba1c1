// Node has no way to wait for a blob's bytes, so a worker has its parent read them, and sleeps.
import { PIECE_BYTES, type ReadBlob } from "./blob.ts";

export interface Reading {
  type: "read";
  start: number;
  end: number;
  /** These two are shared. `state` becomes the number of bytes. */
  into: Uint8Array;
  state: Int32Array;
}

const [WAITING, FAILED] = [-1, -2];

/** The worker's side. */
export function readThrough(post: (reading: Reading) => void): ReadBlob {
  const into = new Uint8Array(new SharedArrayBuffer(PIECE_BYTES));
  const state = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  return (_, start, end) => {
    Atomics.store(state, 0, WAITING);
    post({ type: "read", start, end, into, state });
    while (Atomics.load(state, 0) === WAITING) Atomics.wait(state, 0, WAITING);
    const count = Atomics.load(state, 0);
    if (count === FAILED) throw new Error("The blob cannot be read");
    return into.subarray(0, count);
  };
}

/** The parent's side. */
export async function answerReading(reading: Reading, blob: Blob | undefined): Promise<void> {
  const { start, end, into, state } = reading;
  const bytes = await blob
    ?.slice(start, end)
    .arrayBuffer()
    .catch(() => undefined);
  if (bytes) into.set(new Uint8Array(bytes));
  Atomics.store(state, 0, bytes?.byteLength ?? FAILED);
  Atomics.notify(state, 0);
}
