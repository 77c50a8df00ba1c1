// What the tests of races and of GPU kernels share.
import { evaluate } from "#client/evaluate.ts";

const CONSTANTS = [0, 1, 2, 3, 4, 8, 16, 32, 64]
  .map((n) => `%c${n} = arith.constant ${n} : index\n%i${n} = arith.constant ${n} : i32`)
  .join("\n");

/** A function of a buffer `%a`, with the indices `%c0`, `%c1`... and the integers `%i0`, `%i1`... */
export const onBuffer = (size, body, rest = "") => `!m = memref<${size}xi32>
module attributes {gpu.container_module} {
func.func @main(%a: !m) {
${CONSTANTS}
${body}
return
}
${rest}
}`;

/** A kernel whose threads have `%t` and `%b` as their own and their block's number, and `%n` for `%t`. */
export const launch = (blocks, threads, body, clauses = "") => `
%blocks = arith.constant ${blocks} : index
%threads = arith.constant ${threads} : index
gpu.launch blocks(%b, %by, %bz) in (%gx = %blocks, %gy = %c1, %gz = %c1)
    threads(%t, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) ${clauses} {
  %n = arith.index_cast %t : index to i32
  ${body}
  gpu.terminator
}`;

export const range = (count) => Array.from({ length: count }, (_, at) => at);

/** Runs it on the buffer 0, 1, 2... An undefined element comes back as null. */
export async function runOnBuffer(engine, size, body, rest = "") {
  const given = JSON.stringify(range(size));
  const seen = await evaluate(engine, onBuffer(size, body, rest), { arguments: [given] });
  const text = seen.buffers.find(({ name }) => name === "%arg0")?.text ?? given;
  return { ...seen, race: wordsOf(seen.race), a: JSON.parse(text.replaceAll("undefined", "null")) };
}

/** A race on one line. */
export function wordsOf(race) {
  if (!race) return null;
  const accesses = race.accesses.map(
    ({ who, writes, op }) => `${who} ${writes ? "writes" : "reads"} by ${op}`,
  );
  return `${accesses.join(", ")}: ${race.element}`;
}
