import { afterAll } from "vitest";
import { evaluate } from "#client/evaluate.ts";
import { createNodeEngine } from "#client/node.ts";

const engine = createNodeEngine();
afterAll(() => engine.dispose());

/**
 * Runs a body that computes `%r` from `%a`, `%b` and so on, each given as "value : type". Gives the
 * result on one line and what was printed, or else the kind of stop and its message.
 */
export async function outcomeOf(body: string, type: string, ...given: string[]): Promise<string> {
  const pairs = given.map((text) => text.split(/ : (.*)/s));
  const parameters = pairs.map(([, kind], at) => `%${"abcdef"[at]}: ${kind}`);
  const text = `func.func @f(${parameters}) -> ${type} {\n${body}\nreturn %r : ${type}\n}`;
  const { stop, results, printed } = await evaluate(engine, text, {
    arguments: pairs.map(([value = ""]) => value),
  });
  if (stop) return `${stop.kind}: ${stop.message}`;
  return printed + (results[0]?.text ?? "").replace(/\s+/g, " ");
}

/** The same for one op, in the generic form, of all the arguments. */
export function outcomeOfOp(op: string, type: string, ...given: string[]): Promise<string> {
  const [name, attributes = ""] = op.split(/ (.*)/s);
  const names = given.map((_, at) => `%${"abcdef"[at]}`);
  const types = given.map((text) => text.split(/ : (.*)/s)[1]);
  return outcomeOf(
    `%r = "${name}"(${names}) {${attributes}} : (${types}) -> ${type}`,
    type,
    ...given,
  );
}
