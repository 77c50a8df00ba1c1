// Do two native runs on one input show different behaviour?
import type { Behaviour, Observation, Output } from "./observe.ts";
import { floatOf, mantissaOf, widthOf } from "./values.ts";

export interface Contrast {
  /** "doubtful" is what rounding, or the driver's own limit on memory, may explain. */
  kind: "crash" | "output" | "sign of zero" | "doubtful";
  text: string;
}

const RANKS: Contrast["kind"][] = ["crash", "output", "sign of zero", "doubtful"];

export function strongest(contrasts: (Contrast | undefined)[]): Contrast | undefined {
  return RANKS.map((kind) => contrasts.find((item) => item?.kind === kind)).find(Boolean);
}

export function returns(observation: Observation | undefined): observation is Observation {
  return observation?.every(({ ending }) => ending === "returns") ?? false;
}

function show(scalar: string, bits: bigint): string {
  if (!mantissaOf(scalar))
    return `${scalar === "i1" ? bits : BigInt.asIntN(widthOf(scalar), bits)}`;
  const number = floatOf(scalar, bits);
  return Object.is(number, -0) ? "-0" : `${number}`;
}

/** The magnitude that a tenth of the defined, finite floats reach. */
function typicalOf({ scalar, bits }: Output, again: Output): number {
  const defined = bits.filter((item, nth) => item === again.bits[nth]);
  const sizes = Float64Array.from(defined, (item) => Math.abs(floatOf(scalar, item)));
  const sorted = sizes.filter(Number.isFinite).sort();
  return sorted[Math.floor(sorted.length * 0.9)] ?? 0;
}

/** `again` is `was` from the run with the other fill. */
function contrastOutputs(was: Output, again: Output, now: Output): Contrast | undefined {
  const { name, scalar } = was;
  if (`${was.sizes}` !== `${again.sizes}`) return undefined;
  if (was.name !== now.name) return { kind: "output", text: `${name} becomes ${now.name}` };
  if (`${was.sizes}` !== `${now.sizes}`)
    return { kind: "output", text: `the sizes of ${name} were [${was.sizes}], not [${now.sizes}]` };
  const mantissa = mantissaOf(scalar);
  const isEqual = was.bits.every((bits, nth) => bits === now.bits[nth]);
  const typical = mantissa && !isEqual ? typicalOf(was, again) : 0;
  const found = new Map<Contrast["kind"], Contrast>();
  for (const [nth, expected] of was.bits.entries()) {
    const actual = now.bits[nth] ?? 0n;
    if (expected === actual || expected !== again.bits[nth]) continue;
    let kind: Contrast["kind"] = "output";
    if (mantissa) {
      const [a, b] = [floatOf(scalar, expected), floatOf(now.scalar, actual)];
      if (Object.is(a, b)) continue;
      if (a === b) kind = "sign of zero";
      else if (Math.abs(a - b) / Math.abs(a) <= 2 ** (-mantissa * 0.6)) kind = "doubtful";
      // A term this small is lost in a sum of the others.
      else if (Math.abs(a - b) <= typical * 2 ** -mantissa) kind = "doubtful";
    }
    if (found.has(kind)) continue;
    const change = `${show(scalar, expected)} becomes ${show(now.scalar, actual)}`;
    found.set(kind, { kind, text: `in scalar ${nth} of ${name}, ${change}` });
    if (kind === "output") break;
  }
  return strongest([...found.values()]);
}

/** `before` must have returned. `counts` says which outputs are compared. */
export function contrast(
  before: Observation,
  after: Observation,
  counts: (name: string) => boolean,
): Contrast | undefined {
  const kept = ({ outputs }: Behaviour): Output[] => outputs.filter(({ name }) => counts(name));
  const [was, again] = [kept(before[0]), kept(before[1])];
  return strongest(
    after.flatMap((run): (Contrast | undefined)[] => {
      const kind = run.ending === "runs out of memory" ? "doubtful" : "crash";
      if (run.ending !== "returns") return [{ kind, text: `it now ${run.ending}` }];
      if (was.length !== again.length) return [];
      if (before[0].printed === before[1].printed && run.printed !== before[0].printed)
        return [{ kind: "output", text: "it prints something else" }];
      const now = kept(run);
      if (now.length !== was.length) return [{ kind: "output", text: "it makes other calls" }];
      return was.map((of, nth) => contrastOutputs(of, again[nth] as Output, now[nth] as Output));
    }),
  );
}
