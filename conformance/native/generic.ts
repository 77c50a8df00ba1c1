// Cuts one function, with all that it uses, out of IR in the generic form.
import { type Op, readGeneric, walk } from "../views/reader.ts";

const ALIAS_DEFINITION = /^([#!][\w$.-]+) = (.*)\n/gm;
const ALIAS_USE = /"(?:[^"\\]|\\.)*"|[#!][\w$.-]+/g;
const SYMBOL_USE = /@(?:"((?:[^"\\]|\\.)*)"|([\w$.-]+))/g;
const MODULE_ATTRIBUTE = /^(?:gpu\.container_module|dlti\.)/;

export interface FunctionOp {
  name: string;
  /** As printed: `(f32) -> f32` or `!llvm.func<f32 (f32)>`. */
  type: string;
  isPublic: boolean;
  hasBody: boolean;
  op: Op;
  module: Op;
}

/** The parts between the commas that no bracket encloses, up to a bracket that closes the list. */
export function splitList(text: string): string[] {
  const parts: string[] = [];
  let [depth, start, end] = [0, 0, text.length];
  for (const { 0: token, index } of text.matchAll(/"(?:[^"\\]|\\.)*"|->|[<>]=|[<>()[\]{},]/g)) {
    if (token.length > 1) continue;
    if ("<([{".includes(token)) depth++;
    else if (token !== "," && --depth < 0) {
      end = index;
      break;
    } else if (token === "," && depth === 0) {
      parts.push(text.slice(start, index));
      start = index + 1;
    }
  }
  return [...parts, text.slice(start, end)].map((part) => part.trim()).filter(Boolean);
}

/** The value of an attribute or a property on an op's line. */
export function attributeOf(line: string, name: string): string | undefined {
  const found = new RegExp(`[{ ]${name} = `).exec(line);
  return found ? splitList(line.slice(found.index + found[0].length))[0] : undefined;
}

function withoutAliases(text: string): string {
  const definitions = new Map<string, string>();
  const resolve = (part: string): string =>
    part.replace(ALIAS_USE, (name) => definitions.get(name) ?? name);
  return resolve(
    text.replace(ALIAS_DEFINITION, (_, name: string, value: string) => {
      definitions.set(name, resolve(value));
      return "";
    }),
  );
}

export function readFunctions(text: string): { lines: string[]; functions: FunctionOp[] } {
  const { lines, roots } = readGeneric(withoutAliases(text));
  const functions = walk(roots)
    .filter(({ name }) => name === "builtin.module")
    .flatMap((module) =>
      module.children
        .filter(({ name }) => name === "func.func" || name === "llvm.func")
        .map((op) => ({
          name: op.symbol ?? "",
          type: attributeOf(lines[op.start] ?? "", "function_type") ?? "",
          isPublic: !lines[op.start]?.includes('sym_visibility = "private"'),
          hasBody: op.children.length > 0,
          op,
          module,
        })),
    );
  return { lines, functions: functions.sort((a, b) => a.op.start - b.op.start) };
}

/** A module without aliases. Of functions with one name, the second is `name#2`, as in Check. */
export function sliceOf(text: string, entry: string): string | undefined {
  const { lines, functions } = readFunctions(text);
  const [name, nth = 1] = entry.split("#");
  const found = functions.filter((item) => item.hasBody && item.name === name)[Number(nth) - 1];
  if (!found) return undefined;
  const textOf = ({ start, end }: Op): string => lines.slice(start, end).join("\n");
  const members = found.module.children;
  const kept = new Set([found.op]);
  for (const op of kept)
    for (const [, quoted, bare] of textOf(op).matchAll(SYMBOL_USE))
      for (const used of members) if (used.symbol === (quoted ?? bare)) kept.add(used);
  const attributes = splitList(
    /^\s*\}\) \{(.*)/.exec(lines[found.module.end - 1] ?? "")?.[1] ?? "",
  );
  return [
    '"builtin.module"() ({',
    ...members.filter((op) => kept.has(op)).map(textOf),
    `}) {${attributes.filter((attribute) => MODULE_ATTRIBUTE.test(attribute))}} : () -> ()\n`,
  ].join("\n");
}
