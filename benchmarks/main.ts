// Prints the benchmark's tables as Markdown. See docs/performance.md.
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { parseArgs } from "node:util";
import { makeDocument } from "#client";
import { launch } from "./browser.ts";
import { crashingModel, example, model as generatedModel } from "./inputs.ts";
import { splitFlags } from "./invocation.ts";
import { hardware } from "./report.ts";
import type { Context, Named, Section } from "./section.ts";
import { checking } from "./sections/checking.ts";
import { editing } from "./sections/editing.ts";
import { features } from "./sections/features.ts";
import { gallery } from "./sections/gallery.ts";
import { growth } from "./sections/growth.ts";
import { keystroke } from "./sections/keystroke.ts";
import { logs } from "./sections/logs.ts";
import { model } from "./sections/model.ts";
import { nativeEngine } from "./sections/native.ts";
import { outline } from "./sections/outline.ts";
import { reducing } from "./sections/reducing.ts";
import { responsiveness } from "./sections/responsiveness.ts";
import { steps } from "./sections/steps.ts";
import { terminal } from "./sections/terminal.ts";
import { tracing } from "./sections/tracing.ts";
import { views } from "./sections/views.ts";
import { visit } from "./sections/visit.ts";
import { weights } from "./sections/weights.ts";

const SECTIONS: Record<string, Section> = {
  keystroke,
  gallery,
  model,
  steps,
  tracing,
  visit,
  responsiveness,
  growth,
  features,
  outline,
  checking,
  reducing,
  terminal,
  editing,
  views,
  logs,
  weights,
  native: nativeEngine,
};
const USAGE = `Usage: scripts/bench [--smoke] [--model FILE --model-flags FLAGS] [--kernel 'FILE FLAGS']
  [--crashing 'FILE FLAGS'] [--checked 'FILE FLAGS']... [SECTION...]
The sections are: ${Object.keys(SECTIONS).join(" ")}`;

function read(file: string, flags: string): Named {
  const document = makeDocument({ payload: readFileSync(file, "utf8"), flags });
  return { name: basename(file), document };
}

function readWithFlags(both: string): Named {
  const [file = ""] = splitFlags(both);
  return read(file, both.slice(file.length));
}

function readArguments(given: string[]): Omit<Context, "browser"> & { names: string[] } {
  // parseArgs refuses a separate value that begins with a dash, as these flags do.
  const at = given.indexOf("--model-flags");
  const { values, positionals } = parseArgs({
    args: at < 0 ? given : given.toSpliced(at, 2, `--model-flags=${given[at + 1] ?? ""}`),
    allowPositionals: true,
    options: {
      smoke: { type: "boolean", default: false },
      checked: { type: "string", multiple: true, default: [] },
      crashing: { type: "string" },
      kernel: { type: "string" },
      model: { type: "string" },
      "model-flags": { type: "string" },
    },
  });
  const { smoke, checked, crashing, kernel, model: file, "model-flags": flags } = values;
  const unknown = positionals.find((name) => !Object.hasOwn(SECTIONS, name));
  if (unknown) throw new Error(`There is no section '${unknown}'`);
  if (!file !== !flags) throw new Error("--model and --model-flags go together");
  return {
    plan: { smoke },
    checked,
    model:
      file && flags
        ? read(file, flags)
        : { name: "Generated TOSA model", document: generatedModel(smoke ? 2 : 200) },
    kernel: kernel ? readWithFlags(kernel) : example("02-matmul-to-llvm"),
    crashing: crashing
      ? readWithFlags(crashing)
      : { name: "Generated model with a crash", document: crashingModel(smoke ? 2 : 200) },
    names: positionals.length > 0 ? positionals : Object.keys(SECTIONS),
  };
}

function readArgumentsOrExit(): ReturnType<typeof readArguments> {
  try {
    return readArguments(process.argv.slice(2));
  } catch (error) {
    console.error(`${(error as Error).message}\n${USAGE}`);
    process.exit(2);
  }
}

const { names, ...options } = readArgumentsOrExit();
await using browser = await launch();
console.log(hardware(browser.version()));
for (const name of names) {
  const started = performance.now();
  try {
    await SECTIONS[name]?.({ ...options, browser });
    console.error(`==> Section ${name} took ${Math.round((performance.now() - started) / 1000)} s`);
  } catch (error) {
    console.log(`\n**The section ${name} failed.**`);
    console.error(error);
    process.exitCode = 1;
  }
}
