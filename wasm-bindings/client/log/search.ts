import { askOne } from "../ask.ts";
import type { Lane } from "../lane.ts";
import type { Answer } from "../protocol.ts";
import type { LogStep } from "./steps.ts";
import type { LogTexts } from "./texts.ts";

/** Small enough that copying one to a worker never holds up a frame. */
const BATCH_BYTES = 4 * 2 ** 20;

/** The steps that change how often an op name, or else a text, occurs. */
export async function searchLog(
  steps: LogStep[],
  texts: LogTexts,
  query: string,
  lane: Lane,
  signal: AbortSignal,
): Promise<Answer<"search">[]> {
  if (query === "") return [];
  const changes = steps.filter((step) => step.changed);
  const ids = new Set(changes.flatMap(({ before, after }) => [before, after ?? before]));
  const counts = { ops: new Map<number | null, number>(), text: new Map<number | null, number>() };
  const options = { signal };
  let [isOp, isText] = [false, false];
  for (const { ids: batch, bytes, ends } of texts.batches(ids, BATCH_BYTES)) {
    const request = { command: "logCounts", query, ends, isOp } as const;
    const files = [{ name: "texts", data: bytes }];
    const answer: Answer<"logCounts"> = await askOne(lane, { request, files }, options);
    isOp = answer.isOp;
    isText ||= answer.isText;
    for (const kind of ["ops", "text"] as const)
      for (const [index, id] of batch.entries()) counts[kind].set(id, answer[kind][index] ?? 0);
  }
  const counted = isText && !isOp ? "text" : "ops";
  return changes.flatMap((step) => {
    const before = counts[counted].get(step.before) ?? 0;
    const after = counts[counted].get(step.after) ?? 0;
    return before === after ? [] : [{ step: step.id, before, after, rollback: false, counted }];
  });
}
