// Is a mutant equivalent? Only native tools are asked.
import { contrast, returns, strongest } from "../native/contrast.ts";
import { type Observation, observe } from "../native/observe.ts";
import { interfaceOf } from "../native/signature.ts";
import { attempt, type Native, NotRunnable, runTool } from "../native/tools.ts";
import { inputsFor } from "./inputs.ts";

/** Or all that there are, if the arguments are so large that there are fewer. */
const ENOUGH_INPUTS = 20;

export interface Opinion {
  /** "alike" means the same on enough inputs, and "open" that too few could be run. */
  kind: "equivalent" | "alike" | "apart" | "open";
  detail: string;
}

async function runAll(
  native: Native,
  versions: string[],
  mutant: string,
  name: string,
  seed: number,
): Promise<Opinion> {
  const [first = "", last = ""] = [versions[0], versions.at(-1)];
  const [original, face] = [interfaceOf([first], name), interfaceOf(versions, name)];
  const inputs = inputsFor(face.parameters, last + mutant, seed);
  // What was a tensor may be overwritten, unless a result has moved there.
  const counts = (output: string): boolean =>
    original.results.length !== face.results.length ||
    !original.parameters.some(({ kind }, nth) => kind === "tensor" && output === `%arg${nth}`);
  // Upstream's runtime checks refuse some valid programs, so they are left out if none passes.
  for (const verified of [true, false]) {
    const tryAll = async (text: string, of = face): Promise<Observation[]> => {
      const own = inputs.map((input) => ({
        ...input,
        values: input.values.slice(0, of.parameters.length),
      }));
      const seen = await attempt(() => observe(native, text, of, own, verified));
      if (seen instanceof NotRunnable && !verified) throw seen;
      return seen instanceof NotRunnable ? [] : seen;
    };
    const expected = await tryAll(last);
    const atFirst =
      first === last || !expected.some(returns) ? expected : await tryAll(first, original);
    const valid = [...expected.keys()].filter(
      (nth) => returns(expected[nth]) && returns(atFirst[nth]),
    );
    if (valid.length === 0) continue;
    const seen = await observe(
      native,
      mutant,
      face,
      valid.flatMap((nth) => inputs[nth] ?? []),
      verified,
    );
    const contrasts = seen.map((after, at) =>
      contrast(expected[valid[at] ?? 0] as Observation, after, counts),
    );
    const found = strongest(contrasts);
    if (!found)
      return {
        kind: seen.length < Math.min(ENOUGH_INPUTS, inputs.length) ? "open" : "alike",
        detail: `the same on ${seen.length} inputs`,
      };
    const shown = inputs[valid[contrasts.indexOf(found)] ?? 0]?.values.map(({ sizes, bits }) =>
      bits.length === 1 && sizes.length === 0
        ? `0x${bits[0]?.toString(16)}`
        : `<${sizes.join("x")}>`,
    );
    const detail = `on ${contrasts.filter(Boolean).length} of ${seen.length} inputs; for (${shown}), ${found.text}`;
    return { kind: found.kind === "doubtful" ? "open" : "apart", detail };
  }
  return { kind: "open", detail: "the original returns on none of the inputs" };
}

export async function consult(
  native: Native,
  versions: string[],
  mutant: string,
  name: string,
  seed: number,
): Promise<Opinion> {
  const canonical = (text = ""): Promise<string | NotRunnable> =>
    attempt(() => runTool(native, "mlir-opt", ["--canonicalize", "--cse", "--canonicalize"], text));
  if ((await canonical(versions.at(-1))) === (await canonical(mutant)))
    return { kind: "equivalent", detail: "equal after canonicalization" };
  const opinion = await attempt(() => runAll(native, versions, mutant, name, seed));
  return opinion instanceof NotRunnable ? { kind: "open", detail: opinion.message } : opinion;
}
