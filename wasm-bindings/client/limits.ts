// The limits that the client enforces. The core's are in core/support/Limits.h.

export const DEFAULT_TIMEOUT_SECONDS = 60;
/** Of a document, weights aside. */
export const MAX_INPUT_BYTES = 32 * 2 ** 20;
/** From this size on, a payload's file counts as a model, whose weights are kept apart. */
export const MIN_MODEL_BYTES = 2 ** 20;
/** The page and the command line refuse a larger one before they read it. */
export const MAX_MODEL_BYTES = 512 * 2 ** 20;
/** The most weights that are spelled out in a link or in LLVM IR. */
export const MAX_SPELLED_WEIGHTS_BYTES = MAX_INPUT_BYTES / 2;
/** A worker's memory cannot shrink, so one that has grown past this is replaced. */
export const MAX_IDLE_MEMORY_BYTES = 512 * 2 ** 20;
/** Past this, it is not kept for longer than `IDLE_MS` either. */
export const LARGE_MEMORY_BYTES = 96 * 2 ** 20;
/** How long a worker with nothing to do is kept, unless it is the last. */
export const IDLE_MS = 15_000;
/** What one run may print besides its result. The rest is dropped, with a line that says so. */
export const MAX_PRINTED_CHARACTERS = 32 * 2 ** 20;
/** How much printed IR a run keeps at hand. */
export const MAX_CACHED_CHARACTERS = 64 * 2 ** 20;
