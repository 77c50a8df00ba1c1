// Short ways for a test to run and to check a text.
import { afterAll } from "vitest";
import { makeDocument } from "#client";
import { check } from "#client/check.ts";
import { evaluate } from "#client/evaluate.ts";
import { createNodeEngine } from "#client/node.ts";

export const engine = createNodeEngine();
afterAll(() => engine.dispose());

/** The results and the changed buffers, or else why and where the function stopped. */
export async function outcomeOf(text: string, ...args: string[]): Promise<string> {
  const { stop, results, buffers } = await evaluate(engine, text, { arguments: args });
  if (stop) return `${stop.fault ?? stop.message} at ${stop.op}`;
  return [...results, ...buffers].map((output) => output.text).join("; ");
}

export const checkOf = (payload: string, flags: string, schedule = ""): ReturnType<typeof check> =>
  check(engine, engine.run(makeDocument({ payload, flags, schedule })));
