import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { describeEnding, type FileBytes, MAX_MODEL_BYTES } from "#client";
import { createNodeEngine } from "#client/node.ts";
import { cannot } from "./errors.ts";
import { filesAt, isMissing, isModel, openPayload, readInput } from "./files.ts";

/** What a shell reports for a process that aborted. */
const ABORTED = 134;

function save(path: string, bytes: Uint8Array): void {
  try {
    // A tree of dumps has folders of its own.
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, bytes);
  } catch (error) {
    cannot("write", path)(error);
  }
}

/** A large input that no other argument names, so that nothing writes to it. */
async function modelAt(
  input: string | null,
  values: string[],
): Promise<{ name: string; data: Blob } | undefined> {
  if (input === null || !isModel(input)) return undefined;
  const namesakes = values.filter((path) => resolve(path) === resolve(input));
  return namesakes.length > 1 ? undefined : { name: input, data: await openPayload(input) };
}

export async function opt(args: string[]): Promise<number> {
  using engine = createNodeEngine(1);
  const { input, output, values, dumpFolder, readsStandardInput } =
    await engine.readCommandLine(args);
  const model = dumpFolder === null ? await modelAt(input, values) : undefined;
  const others = values.filter((path) => path !== model?.name);
  const inputs = new Map<string, Uint8Array>();
  // Reading a pipe that is meant for the output would never end.
  const readable = others.filter((path) => path !== "-" && (path !== output || path === input));
  for (const name of filesAt(readable)) inputs.set(name, await readInput(name, MAX_MODEL_BYTES));
  // The engine would say that there is no such file.
  if (input !== null && !model && !readsStandardInput && !inputs.has(input) && !isMissing(input))
    inputs.set(input, await readInput(input, MAX_MODEL_BYTES));
  const outputs = others.filter((path) => existsSync(dirname(path)));
  const files: FileBytes[] = [
    ...[...outputs, model?.name ?? "."].map((path) => ({ name: `${dirname(path)}/`, data: "" })),
    ...Array.from(inputs, ([name, data]) => ({ name, data })),
  ];
  if (dumpFolder !== null && outputs.includes(dumpFolder)) outputs.push(`${dumpFolder}/`);

  const written: { name: string; bytes: Uint8Array }[] = [];
  const ending = await engine.opt(args, {
    files,
    blob: model,
    outputs: [...inputs.keys(), ...outputs],
    ...(readsStandardInput && { stdin: await readInput("-", MAX_MODEL_BYTES) }),
    onOutput(event) {
      if (event.type === "write") process[event.stream].write(event.bytes);
      else written.push(event);
    },
  });
  for (const { name, bytes } of written) {
    const read = inputs.get(name);
    if (!read || Buffer.compare(bytes, read) !== 0) save(name, bytes);
  }
  if (ending.type === "exit") return ending.status;
  process.stderr.write(`mlir-explorer: ${describeEnding(ending, Infinity)}\n`);
  return ending.type === "crash" ? ABORTED : 1;
}
