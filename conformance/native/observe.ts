// Runs a function under mlir-runner on many inputs, and reads what it gives.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdtempDisposableSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Slot, withDriver } from "./driver.ts";
import { lower } from "./lower.ts";
import type { Interface } from "./signature.ts";
import { firstError, type Native, NotRunnable, sharedLibraries, TIMEOUT_SECONDS } from "./tools.ts";
import { decode, encode, placementOf, type Type, type Value } from "./values.ts";

/** What fresh memory holds in the two runs of an input: as floats, large numbers of both signs. */
const FILLS = [0x55, 0xd6];
/** By wait status. The driver exits with 3 when it has no more memory to give. */
const ENDINGS: Record<number, string> = {
  0: "returns",
  4: "traps",
  6: "fails a check",
  8: "divides by zero",
  9: "does not end",
  11: "touches memory that is not its own",
  25: "does not end",
  768: "runs out of memory",
};

export interface Input {
  values: Value[];
  /** What functions without a body return. */
  answer: number;
}

export interface Output extends Value {
  name: string;
  scalar: string;
}

export interface Behaviour {
  ending: string;
  outputs: Output[];
  printed: string;
}

/** One input, run with each fill. What differs between the two is undefined. */
export type Observation = [Behaviour, Behaviour];

const words = (numbers: number[]): Uint8Array =>
  new Uint8Array(BigInt64Array.from(numbers, BigInt).buffer);
const blob = (bytes: Uint8Array): Uint8Array[] => [words([bytes.length]), bytes];

function recordsOf(parameters: Type[], { values, answer }: Input): Uint8Array[] {
  if (values.length !== parameters.length) throw new NotRunnable("its parameters have changed");
  const blobs = parameters.flatMap((type, nth) => {
    const value = values[nth] as Value;
    const { offset, sizes, strides } = placementOf(type, value.sizes);
    const descriptor = blob(words([0, 0, offset, ...sizes, ...strides]));
    return [...blob(encode(type, value)), ...(type.kind === "value" ? [] : descriptor)];
  });
  return FILLS.flatMap((fill) => blob(Buffer.concat([words([fill, answer]), ...blobs])));
}

function readBehaviours(frames: Buffer, printed: string[], slots: Slot[]): Behaviour[] {
  const behaviours: Behaviour[] = [];
  let outputs: Output[] = [];
  let descriptor: number[] | undefined;
  for (let at = 0; at + 16 <= frames.length; ) {
    const slot = slots[Number(frames.readBigInt64LE(at))];
    const end = at + 16 + Number(frames.readBigUint64LE(at + 8));
    if (end > frames.length) break;
    const bytes = frames.subarray(at + 16, end);
    at = end;
    if (!slot) {
      const ending = ENDINGS[bytes.readInt32LE() & ~128] ?? "crashes";
      const text = (printed[behaviours.length] ?? "").replace(/base@ = \w+|-(?=nan)/g, "");
      behaviours.push({ ending, outputs, printed: text });
      [outputs, descriptor] = [[], undefined];
    } else if (slot.isBuffer && !descriptor) {
      descriptor = Array.from(new BigInt64Array(new Uint8Array(bytes).buffer), Number).slice(3);
    } else {
      const { name, type } = slot;
      const sizes = descriptor?.splice(0, type.sizes.length) ?? (type.sizes as number[]);
      const strides = descriptor ?? placementOf(type, sizes).strides;
      const where = { offset: 0, sizes: sizes.map((size) => Math.max(size, 0)), strides };
      outputs.push({ name, scalar: type.scalar, ...decode(type, where, bytes), sizes });
      descriptor = undefined;
    }
  }
  return behaviours;
}

/** There are fewer observations than inputs if several runs do not end. */
export async function observe(
  native: Native,
  text: string,
  face: Interface,
  inputs: Input[],
  verified: boolean,
): Promise<Observation[]> {
  const driven = withDriver(await lower(native, text, verified), face);
  using folder = mkdtempDisposableSync(join(tmpdir(), "mlir-explorer-"));
  const path = (name: string): string => join(folder.path, name);
  writeFileSync(path("module"), driven.text);
  writeFileSync(path("in"), Buffer.concat(inputs.flatMap((of) => recordsOf(face.parameters, of))));
  const stdio = [
    openSync(path("in"), "r"),
    ...["out", "errors", "frames"].map((name) => openSync(path(name), "w")),
  ];
  const args = [path("module"), "-e=driver.main", "-entry-point-result=void"];
  // LLVM splits coroutines only in a pipeline of optimizations.
  if (driven.text.includes("llvm.intr.coro")) args.push("-O0");
  const runner = spawn(join(native.tools, "mlir-runner"), [...args, sharedLibraries(native)], {
    stdio,
    timeout: TIMEOUT_SECONDS * 1000,
  });
  await once(runner, "close").finally(() => stdio.forEach(closeSync));
  const printed = readFileSync(path("out"), "latin1").split("\0");
  const runs = readBehaviours(readFileSync(path("frames")), printed, driven.slots);
  if (runs.length === 0)
    throw new NotRunnable(`mlir-runner: ${firstError(readFileSync(path("errors"), "utf8"))}`);
  return runs.flatMap((run, nth): Observation[] => (nth % 2 ? [] : [[run, runs[nth + 1] ?? run]]));
}
