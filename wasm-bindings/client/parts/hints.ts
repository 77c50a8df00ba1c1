// Tells from the words of a request which parts of the engine it will probably call. A wrong guess
// costs only time: a worker fetches any other part when it comes to it.
import type { Document } from "../document.ts";
import type { Job } from "../messages.ts";

/** The parts for each word. */
export type Hints = Record<string, number[]>;

const FLAG = /[a-z][a-z\d]*(?:-[a-z\d]+)*/g;
/** A Transform op, or the dialect of any other op with its dot. */
const OP = /\btransform\.[\w.]+|(?<![\w.%@])[a-z_]+\.(?=[a-z])/g;
/** A schedule that is embedded in a large payload is at one of its ends. */
const READ_AT_EACH_END = 30_000;

function wordsOfDocument({ payload, schedule, flags }: Document): string[] {
  const start = payload.slice(0, READ_AT_EACH_END);
  const text = [start, payload.slice(start.length).slice(-READ_AT_EACH_END), schedule].join("\n");
  const passes = text.match(/RUN:.*|apply_registered_pass.*/g) ?? [];
  return [
    ...([flags, ...passes].join(" ").match(FLAG) ?? []),
    ...(text.replace(/\/\/.*/g, "").match(OP) ?? []),
  ];
}

export function wordsOf({ request }: Job): Set<string> {
  if (request.command !== "run") return new Set([`${request.command}()`]);
  return new Set(wordsOfDocument((request as { document: Document }).document));
}

export function partsFor(job: Job, hints: Hints): Set<number> {
  return new Set(
    [...wordsOf(job)].flatMap((word) => (Object.hasOwn(hints, word) && hints[word]) || []),
  );
}
