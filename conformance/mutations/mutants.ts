// The mutants of a function, in an order that a seed decides.
import { splitList } from "../native/generic.ts";
import { shuffled } from "../parity/shuffle.ts";
import { type Op, readGeneric } from "../views/reader.ts";
import { type Change, changesOf, type Kind, type Site } from "./mutators.ts";

/** The region of a named Linalg op follows from its name, so no step can change it. */
const NAMED = /^linalg\.(?!generic|map|reduce)/;

export interface Mutant {
  text: string;
  /** The scalar type that the changed op works on. */
  type: string;
  was: string;
  now: string;
}

interface Place {
  op: Op;
  siblings: Op[];
}

function placesIn(siblings: Op[]): Place[] {
  return siblings.flatMap((op) => [
    { op, siblings },
    ...(NAMED.test(op.name) ? [] : placesIn(op.children)),
  ]);
}

function siteOf(lines: string[], { name, start, end }: Op): Site {
  const [line = "", last = ""] = [lines[start], lines[end - 1]];
  const type = last.slice(last.lastIndexOf(" : (") + " : (".length);
  const operandTypes = splitList(type);
  return {
    name,
    line,
    operands: splitList(/"\(([^)]*)\)/.exec(line)?.[1] ?? ""),
    operandTypes,
    resultType: type.slice(`${operandTypes.join(", ")}) -> `.length),
  };
}

/** An op on indices or masks alone takes the type of the data in its function. */
function typeOf({ operandTypes, resultType }: Site, kind: Kind, whole: string): string {
  const first = (text: string): string | undefined =>
    /(?<![a-wyz])(?:b?f\d+|[su]?i(?!1\b)\d+)(?=[>, )]|$)/.exec(text)?.[0];
  const own = `${operandTypes} ${resultType}`;
  if (kind === "mask" || kind === "barrier")
    return first(own) ?? first(/function_type = .*/.exec(whole)?.[0] ?? "") ?? "index";
  if (kind === "bound") return first(operandTypes[0]?.replace(/^\w+<.*/, "") ?? "") ?? "index";
  return first(own) ?? (/i1\b/.test(own) && !own.includes("index") ? "i1" : "index");
}

function apply(lines: string[], { op, siblings }: Place, change: Change): string {
  const neighbour = change.moves && siblings[siblings.indexOf(op) + change.moves];
  const edited = lines.with(op.start, neighbour ? "" : change.text);
  if (neighbour)
    edited.splice(change.moves === 1 ? neighbour.end : neighbour.start, 0, change.text);
  const text = edited.join("\n");
  const result = /%\w+/.exec(lines[op.start] ?? "")?.[0];
  // The generic form gives no two values one name.
  return change.forwards ? text.replace(new RegExp(`${result}\\b`, "g"), change.forwards) : text;
}

/** One for each name and type of op, so that the many constants of type index crowd out nothing. */
export function* mutantsOf(text: string, kind: Kind, seed: string): Generator<Mutant> {
  const { lines, roots } = readGeneric(text);
  const options = placesIn(roots).flatMap((place) => {
    const site = siteOf(lines, place.op);
    const changes = changesOf(kind, site);
    return changes.length > 0 ? [{ place, site, changes, type: typeOf(site, kind, text) }] : [];
  });
  const groups = Map.groupBy(options, ({ site, type }) => `${site.name} ${type}`);
  for (const group of shuffled(groups.values(), `${seed} group`))
    for (const { place, site, changes, type } of shuffled(group, `${seed} op`).slice(0, 1))
      for (const change of shuffled(changes, `${seed} change`).slice(0, 2)) {
        const mutated = apply(lines, place, change);
        const now = change.moves ? `moved by ${change.moves}` : change.text || "removed";
        const uses = change.forwards ? `, and its uses take ${change.forwards}` : "";
        if (mutated !== text) yield { text: mutated, type, was: site.line, now: now + uses };
      }
}
