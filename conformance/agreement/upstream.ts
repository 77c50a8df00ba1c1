// Reads upstream's integration tests as programs.
import { globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { runLines } from "../parity/lit.ts";
import type { Program } from "./program.ts";

/** These need a processor's extension, a GPU or an emulator. */
const HARDWARE = /GPU|Xe[A-Z]|Arm[A-Z]|AMX|X86/;
/** A flag of mlir-runner gives their intrinsics another meaning than LLVM documents. */
const ROW_MAJOR = /(?:flat-transpose|matrix-multiply)-row/;
/** Their passes change what they print, on purpose, so only the lowered forms compare. */
export const CHANGED_BY_PASSES =
  /wide-int-emulation-constants|test-matmul-masked-vec|assume-alignment-runtime/;
/** Its complex functions have parts that are zero, but for rounding. */
const CANCELS = /Complex\/CPU\/correctness/;
const WORD = /(?:"[^"]*"|'[^']*'|[^\s"'|&;])+|&&|[|;]/g;

/** The RUN lines, with what DEFINE and REDEFINE say put in. */
function commandsOf(text: string): string[] {
  const definitions = new Map<string, string>();
  const expand = (line: string): string =>
    line.replace(/%\{[\w-]+\}/g, (name) => expand(definitions.get(name) ?? ""));
  const joined = text.replace(/\\\s*\n\s*\/\/\s*(?:RUN|(?:RE)?DEFINE):/g, " ");
  return joined.split("\n").flatMap((line) => {
    const [, name, value = ""] = /DEFINE:\s*(%\{[\w-]+\})\s*=(.*)/.exec(line) ?? [];
    if (name) definitions.set(name, value.trim());
    return runLines(line).map(expand);
  });
}

/** The words of each command in the RUN lines, whatever joins them. */
function invocationsOf(text: string, folder: string): string[][] {
  const invocations: string[][] = [[]];
  for (const word of commandsOf(text).join(" ; ").match(WORD) ?? []) {
    if (["&&", "|", ";"].includes(word)) invocations.push([]);
    else
      invocations
        .at(-1)
        ?.push(word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2").replace(/%[Sp]\b/g, folder));
  }
  return invocations;
}

/** Each run of mlir-runner, with the mlir-opts that lead up to it. */
function programsOf(name: string, text: string, folder: string): Program[] {
  const programs: Program[] = [];
  let stages: string[][] = [];
  for (const words of invocationsOf(text, folder)) {
    if (words[0] === "mlir-opt") {
      if (words.includes("%s")) stages = [];
      stages = [...stages, words.slice(1).filter((word) => !/^(?:%[st].*|-o|[<>])$/.test(word))];
    } else if (words.includes("mlir-runner")) {
      const entry = / --?e[= ](\S+)/.exec(words.join(" "))?.[1] ?? "main";
      const runner = words.filter((word) => /^--?(?:O\d|entry-point|.*matrix)/.test(word));
      programs.push({ name, text, stages, entry, runner, noise: CANCELS.test(name) ? 1e-7 : 0 });
    }
  }
  return programs;
}

/** One program for each CPU test that runs mlir-runner. */
export function upstreamPrograms(folder: string): Program[] {
  return globSync("**/*.mlir", { cwd: folder })
    .filter((path) => !HARDWARE.test(path) && !ROW_MAJOR.test(path))
    .sort()
    .flatMap((path) => {
      const file = join(folder, path);
      const programs = programsOf(path, readFileSync(file, "utf8"), dirname(file));
      // The sparse tests can be lowered to plain loops, or to calls to a library.
      const plain = programs.find(({ stages }) => stages.join().includes("runtime-library=false"));
      return plain ?? programs.slice(0, 1);
    });
}
