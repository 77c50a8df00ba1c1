// What a function takes and gives, in terms that outlast its lowering.
import { attributeOf, type FunctionOp, readFunctions, splitList } from "./generic.ts";
import { NotRunnable } from "./tools.ts";
import { parseType, type Type } from "./values.ts";

/** Functions without a body that the runner's libraries or the C library define. */
const PROVIDED =
  /^(?:print(?:[FIU]\d|BF16|Memref|Open|Close|Comma|Newline|String)|(?:malloc|aligned_alloc|free|abort|puts|memrefCopy)$|(?:a?(?:sin|cos|tan)h?|atan2|exp|exp2|expm1|log|log2|log10|log1p|erfc?|sqrt|cbrt|pow|fabs|fma|fmod|floor|ceil|round|roundeven|trunc)f?$)/;

export interface Signature {
  parameters: Type[];
  results: Type[];
}

export interface Interface extends Signature {
  entry: string;
  /** The functions without a body that nothing provides. */
  externals: Map<string, Signature>;
  globals: Map<string, Type>;
}

/** The types of a function's parameters and of its results, as they are written. */
export function typesOf({ type }: FunctionOp): [string[], string[]] {
  const [, result, list] = /^!llvm\.func<(.*) \((.*)\)>$/.exec(type) ?? [];
  const prefixed = (name: string): string => name.replace(/^(?=ptr|struct|array)/, "!llvm.");
  if (result !== undefined)
    return [splitList(list ?? "").map(prefixed), result === "void" ? [] : [prefixed(result)]];
  const parameters = splitList(type.slice(1));
  const rest = type.slice(`(${parameters.join(", ")}) -> `.length);
  return [parameters, splitList(rest.replace(/^\(/, ""))];
}

/** `versions` are slices, oldest first. A lowered function keeps the signature that it had. */
export function interfaceOf(versions: string[], name: string): Interface {
  const entry = name.replace(/#\d+$/, "");
  const read = versions.map(readFunctions);
  const signatureOf = (wanted: string): Signature => {
    const forms = read.flatMap(({ functions }) => functions.filter((item) => item.name === wanted));
    const form = forms.findLast(({ op }) => op.name === "func.func") ?? forms[0];
    if (!form) throw new NotRunnable(`there is no @${wanted}`);
    const loaded = /"llvm\.load".* -> ([if]\d+)$/m.exec(versions[0] ?? "")?.[1] ?? "i32";
    const [parameters, results] = typesOf(form);
    return {
      parameters: parameters.map((type) =>
        type.startsWith("!llvm.ptr") && wanted === entry
          ? { ...parseType(`memref<?x${loaded}>`), kind: "pointer" }
          : parseType(type),
      ),
      results: results.map(parseType),
    };
  };
  const externals = (read.at(-1)?.functions ?? [])
    .filter((item) => !item.hasBody && !PROVIDED.test(item.name))
    .map((item) => [item.name, signatureOf(item.name)] as const);
  const globals = (read[0]?.lines ?? [])
    .filter((line) => line.includes('"memref.global"') && !/[{ ]constant,/.test(line))
    .map((line): [string, Type] => [
      attributeOf(line, "sym_name")?.slice(1, -1) ?? "",
      parseType(attributeOf(line, "type") ?? ""),
    ]);
  return { entry, ...signatureOf(entry), externals: new Map(externals), globals: new Map(globals) };
}
